bindery_program(swarm SOURCES main.c LINK bindery::app)
bindery_add_shaders(swarm SHADERS swarm.wgsl)
