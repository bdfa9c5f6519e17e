# What each layer needs. Bindery's own build and the installed package both find it here.

function(bindery_find_base_dependencies)
  find_package(Threads REQUIRED)
endfunction()

# Makes the target bindery::NAME stand for `existing`, or else for a shared library found by its files.
function(bindery_import name existing)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADER;LIBRARY")
  if(TARGET bindery::${name})
    return()
  endif()
  add_library(bindery::${name} INTERFACE IMPORTED GLOBAL)
  if(TARGET "${existing}")
    target_link_libraries(bindery::${name} INTERFACE ${existing})
    return()
  endif()

  string(TOUPPER "BINDERY_${name}" stem)
  find_path(${stem}_INCLUDE_DIR NAMES ${arg_HEADER})
  find_library(${stem}_LIBRARY NAMES ${arg_LIBRARY} NAMES_PER_DIR)
  if(NOT ${stem}_INCLUDE_DIR OR NOT ${stem}_LIBRARY)
    list(GET arg_LIBRARY 0 library)
    message(FATAL_ERROR "Bindery cannot find the library ${library} or its header. Put the prefix that has "
                        "them on CMAKE_PREFIX_PATH; in Bindery's checkout, `make deps` installs one as .deps/.")
  endif()
  target_link_libraries(bindery::${name} INTERFACE "${${stem}_LIBRARY}")
  target_include_directories(bindery::${name} INTERFACE "${${stem}_INCLUDE_DIR}")
endfunction()

function(bindery_find_gpu_dependencies)
  if(NOT BINDERY_WEBGPU_TARGET)
    set(BINDERY_WEBGPU_TARGET webgpu)
  elseif(NOT TARGET ${BINDERY_WEBGPU_TARGET})
    message(FATAL_ERROR "BINDERY_WEBGPU_TARGET is '${BINDERY_WEBGPU_TARGET}', but there is no such target yet.")
  endif()
  bindery_import(webgpu ${BINDERY_WEBGPU_TARGET} HEADER webgpu/webgpu.h webgpu.h LIBRARY wgpu_native)
endfunction()

# CMake's own FindPNG also wants zlib's header, which a shared libpng does not need.
function(bindery_find_app_dependencies)
  bindery_import(glfw glfw HEADER GLFW/glfw3.h LIBRARY glfw glfw3dll glfw3)
  bindery_import(png PNG::PNG HEADER png.h LIBRARY png16 libpng16 png)
endfunction()
