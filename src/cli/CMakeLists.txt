bindery_program(bindery SOURCES check.c cli.c gen.c layout.c main.c LINK bindery_codegen)
add_executable(bindery::cli ALIAS bindery)

# `view` and `export`.
target_sources(bindery PRIVATE request.c wish.c scene.c scene_resources.c scene_values.c export.c export_scene.c)
target_link_libraries(bindery PRIVATE $<$<BOOL:${UNIX}>:m>)

if(TARGET bindery::app)
  target_sources(bindery PRIVATE check_gpu.c view.c view_staging.c view_watch.c)
  target_link_libraries(bindery PRIVATE bindery::app)
else()
  target_sources(bindery PRIVATE check_no_gpu.c view_no_gpu.c)
endif()
