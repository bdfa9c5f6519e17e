bindery_internal_library(codegen
  SOURCES c_bindery.c c_names.c c_types.c c_values.c c_webgpu.c depfile.c header.c json.c name_set.c output.c packing.c
          page.c table.c
  LINK bindery::wgsl bindery_base $<$<BOOL:${UNIX}>:m>)

# A shared front end does not export its UTF-8 decoder.
if(BUILD_SHARED_LIBS)
  target_sources(bindery_codegen PRIVATE ../wgsl/unicode.c)
endif()
