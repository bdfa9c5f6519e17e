# A parent project that has a WebGPU target of its own, and fetches Bindery from REPOSITORY.
cmake_minimum_required(VERSION 4.4)
project(parent C)

add_library(parents_webgpu INTERFACE)
target_link_libraries(parents_webgpu INTERFACE "${WEBGPU_LIBRARY}")
target_include_directories(parents_webgpu SYSTEM INTERFACE "${WEBGPU_INCLUDE_DIR}")
set(BINDERY_WEBGPU_TARGET parents_webgpu)

include(FetchContent)
FetchContent_Declare(bindery GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(bindery)

add_executable(triangle main.c)
target_link_libraries(triangle PRIVATE bindery::app)
bindery_add_shaders(triangle SHADERS triangle.wgsl)
