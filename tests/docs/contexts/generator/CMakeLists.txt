cmake_minimum_required(VERSION 4.4)
project(game C)

find_package(bindery REQUIRED COMPONENTS gpu)
add_library(game OBJECT game.c)
target_link_libraries(game PRIVATE bindery::gpu)
include("${SAMPLE}")
