bindery_program(moving_triangle SOURCES main.c LINK bindery::app)
bindery_add_shaders(moving_triangle SHADERS triangle.wgsl)
