bindery_program(pulsing_quad SOURCES main.c LINK bindery::app)
bindery_add_shaders(pulsing_quad SHADERS quad.wgsl)
