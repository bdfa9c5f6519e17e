bindery_program(lit_scene SOURCES main.c scene.c shapes.c world.c LINK bindery::app)
bindery_add_shaders(lit_scene SHADERS lit.wgsl shadow.wgsl)
