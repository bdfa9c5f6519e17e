set(lit_scene "${PROJECT_SOURCE_DIR}/examples/lit_scene")
bindery_program(bench_draws
  SOURCES by_hand.c main.c scene.c with_bindery.c "${lit_scene}/scene.c" "${lit_scene}/shapes.c"
          "${lit_scene}/world.c"
  LINK bench_support)
target_include_directories(bench_draws PRIVATE "${PROJECT_SOURCE_DIR}/examples")
bindery_add_shaders(bench_draws
  SHADERS plain.wgsl skinned.wgsl sprite.wgsl "${lit_scene}/lit.wgsl" "${lit_scene}/shadow.wgsl")
