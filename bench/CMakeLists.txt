# What the GPU benchmarks share: the timing loop, and the plumbing of baselines on bare webgpu.h.
add_library(bench_support STATIC bare.c compare.c options.c)
bindery_target_defaults(bench_support)
target_include_directories(bench_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(bench_support PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(bench_support PUBLIC bindery::app bindery_base)
