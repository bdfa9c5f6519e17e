bindery_program(own_device SOURCES backdrop.c flower.c main.c pipeline.c LINK bindery::app)
bindery_add_shaders(own_device SHADERS backdrop.wgsl EMIT webgpu)
bindery_add_shaders(own_device SHADERS flower.wgsl)
