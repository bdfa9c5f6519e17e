bindery_internal_library(codegen
  SOURCES c_bindery.c c_names.c c_types.c c_values.c c_webgpu.c depfile.c header.c json.c map.c output.c packing.c
          table.c
  LINK bindery::wgsl bindery_base $<$<BOOL:${UNIX}>:m>)

# A shared front end does not export its UTF-8 decoder.
if(BUILD_SHARED_LIBS)
  target_sources(bindery_codegen PRIVATE ../wgsl/unicode.c)
endif()

# The files of exported pages.
set(page_files page.html page.css wgsl.js values.js renderer.js panel.js main.js)
list(TRANSFORM page_files PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/page/")
add_custom_command(OUTPUT page_files.inc DEPENDS embed.cmake ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.inc -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
target_sources(bindery_codegen PRIVATE page.c page_files.inc)
target_include_directories(bindery_codegen PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
