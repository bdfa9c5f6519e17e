bindery_program(bench_view SOURCES main.c LINK bench_support bindery_commands)
target_compile_definitions(bench_view PRIVATE "EXAMPLES=\"${PROJECT_SOURCE_DIR}/examples\"")
