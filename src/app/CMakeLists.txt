if(NOT TARGET bindery::gpu)
  return()
endif()
bindery_library(app SOURCES device.c native.c LINK bindery::gpu)
