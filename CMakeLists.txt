cmake_minimum_required(VERSION 4.4)
project(bindery VERSION 0.1.0 LANGUAGES C DESCRIPTION "Carries data from C to WebGPU shaders")

if((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "Bindery is written in C23 and needs GCC 16 or Clang 22, but ${CMAKE_C_COMPILER} is "
                      "version ${CMAKE_C_COMPILER_VERSION}. Set CC to a newer compiler, and use a new build folder.")
endif()

include(CMakeDependentOption)
option(BINDERY_GPU "Build bindery::gpu, which needs WebGPU" ON)
cmake_dependent_option(BINDERY_APP "Build bindery::app, which needs GLFW and libpng" ON BINDERY_GPU OFF)
cmake_dependent_option(BINDERY_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL} BINDERY_APP OFF)
option(BINDERY_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(BINDERY_WERROR "Treat warnings as errors" OFF)
set(BINDERY_PUBLIC_TESTS "${PROJECT_SOURCE_DIR}/../shared/public-tests" CACHE PATH
    "The test shaders of Tint and naga, which are checked if the folder exists")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

# GNU ld does not escape spaces in its list of dependencies, so in such a path every build would link again.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps")
include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/bindery_dependencies.cmake)
include(cmake/bindery_add_shaders.cmake)

bindery_find_base_dependencies()
set(folders src/base src/wgsl src/codegen)
if(BINDERY_GPU)
  bindery_find_gpu_dependencies()
  list(APPEND folders src/gpu)
endif()
if(BINDERY_APP)
  bindery_find_app_dependencies()
  list(APPEND folders src/app)
endif()
list(APPEND folders src/cli)
if(BINDERY_TESTS)
  find_package(cmocka CONFIG REQUIRED)
  enable_testing()
  list(APPEND folders examples bench bench/reflect bench/draws bench/features bench/view fuzz
       tests/support tests/base tests/wgsl tests/codegen tests/gpu tests/safety tests/batch tests/app tests/cli
       tests/viewer tests/examples tests/docs tests/package)
endif()

foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

if(BINDERY_INSTALL)
  include(cmake/install.cmake)
endif()
