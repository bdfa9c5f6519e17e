cmake_minimum_required(VERSION 3.21)
project(bindery VERSION 0.1.0 LANGUAGES C DESCRIPTION "Carries data from C to WebGPU shaders")

option(BINDERY_WERROR "Treat warnings as errors" OFF)
option(BINDERY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)
include(cmake/bindery_add_shaders.cmake OPTIONAL)
enable_testing()

set(BINDERY_PUBLIC_TESTS "${PROJECT_SOURCE_DIR}/../shared/public-tests" CACHE PATH
    "The test shaders of Tint and naga, which are checked if the folder exists")

foreach(folder src/base src/wgsl src/codegen src/gpu src/app src/cli examples
               bench bench/reflect bench/draws bench/features fuzz tests/support
               tests/base tests/wgsl tests/codegen tests/gpu tests/batch tests/app tests/cli tests/viewer
               tests/examples tests/docs tests/package)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
