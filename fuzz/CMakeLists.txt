# Every build compiles the target, so that it cannot go stale. fuzz/run links it with libFuzzer.
add_library(fuzz_wgsl OBJECT fuzz_wgsl.c)
bindery_target_defaults(fuzz_wgsl)
