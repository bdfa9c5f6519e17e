bindery_program(bench_reflect SOURCES bench_reflect.c LINK bindery::wgsl bindery_base)
