bindery_program(bindery SOURCES check.c cli.c gen.c layout.c main.c LINK bindery_codegen)
add_executable(bindery::cli ALIAS bindery)
target_sources(bindery PRIVATE check_no_gpu.c)
