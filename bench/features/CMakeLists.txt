bindery_program(bench_features SOURCES drawing.c main.c passes.c transfers.c LINK bench_support)
bindery_add_shaders(bench_features SHADERS immediate.wgsl shapes.wgsl tally.wgsl)
