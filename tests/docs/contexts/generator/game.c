// The brackets pass over the header that the page wrote beside this file.
#include <sky.wgsl.h>
#include <terrain.wgsl.h>

static_assert(sky_MAX_LIGHTS == 8, "DEFINES reaches the shader");
static_assert(sizeof(terrain_Terrain) == 4, "Each shader has its header");
