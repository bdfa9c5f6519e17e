cmake_minimum_required(VERSION 4.4)
project(triangle CXX)

find_package(bindery 0.1 REQUIRED COMPONENTS app)
add_executable(triangle main.cpp)
set_target_properties(triangle PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(triangle PRIVATE -Wall -Wpedantic -Werror)
target_link_libraries(triangle PRIVATE bindery::app)
bindery_add_shaders(triangle SHADERS triangle.wgsl)
