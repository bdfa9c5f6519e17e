cmake_minimum_required(VERSION 4.4)
project(triangle C)

find_package(bindery REQUIRED)
add_executable(triangle main.c)
target_link_libraries(triangle PRIVATE bindery::app)
bindery_add_shaders(triangle SHADERS triangle.wgsl)
