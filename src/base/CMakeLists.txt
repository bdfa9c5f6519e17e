bindery_internal_library(base SOURCES arena.c file.c memory.c nearest.c text.c)

if(WIN32)
  target_sources(bindery_base PRIVATE os_windows.c)
else()
  target_sources(bindery_base PRIVATE os_posix.c)
  target_compile_definitions(bindery_base PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
  target_link_libraries(bindery_base PRIVATE Threads::Threads)
endif()
