bindery_program(particles SOURCES main.c LINK bindery::app)
bindery_add_shaders(particles SHADERS motion.wgsl sparks.wgsl)
