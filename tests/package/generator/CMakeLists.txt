# A program that needs only the generated structs. With BINDERY_SOURCE it builds the generator itself.
cmake_minimum_required(VERSION 4.4)
project(structs C)

if(BINDERY_SOURCE)
  set(BINDERY_GPU OFF)
  add_subdirectory("${BINDERY_SOURCE}" bindery)
else()
  find_package(bindery REQUIRED COMPONENTS wgsl)
endif()
add_executable(structs main.c)
bindery_add_shaders(structs SHADERS triangle.wgsl EMIT structs)
