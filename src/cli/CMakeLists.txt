# What the commands share, and the viewer's benchmark with them.
bindery_internal_library(commands SOURCES cli.c cover.c destination.c request.c wish.c scene.c scene_resources.c scene_values.c
                         LINK bindery_codegen $<$<BOOL:${UNIX}>:m>)

bindery_program(bindery SOURCES check.c export.c export_scene.c gen.c layout.c main.c LINK bindery_commands)
add_executable(bindery::cli ALIAS bindery)

if(TARGET bindery::app)
  target_sources(bindery_commands PRIVATE view_staging.c)
  target_link_libraries(bindery_commands PUBLIC bindery::app)
  target_sources(bindery PRIVATE check_gpu.c view.c view_watch.c)
else()
  target_sources(bindery PRIVATE check_no_gpu.c view_no_gpu.c)
endif()
