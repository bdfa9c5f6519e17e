// What is in the scene and how it moves: an island of columns, under a ring of floating stones.
#ifndef LIT_SCENE_WORLD_H
#define LIT_SCENE_WORLD_H

#include "shapes.h"

#include "common.wgsl.h"

typedef enum lit_finish {
    LIT_SAND,
    LIT_IVORY,
    LIT_CORAL,
    LIT_JADE,
    LIT_LAPIS,
    LIT_GOLD,
    LIT_RUBY,
    LIT_FINISHES
} lit_finish;

typedef struct lit_thing {
    lit_finish finish;
    lit_shape shape;
    uint32_t number;
    float position[3], size, shade;
    float sway[2]; // The cosine and sine of its phase.
} lit_thing;

// Where everything is at one time, as cosines and sines.
typedef struct lit_moment {
    float wave[2], orbit[2];
} lit_moment;

// Fills `things`, sorted by finish and shape, and returns the island's radius.
float lit_world_arrange(lit_thing *things, uint32_t count);

lit_moment lit_world_moment(float time);
void lit_world_place(const lit_thing *thing, const lit_moment *now, common_Object *object);
common_Object lit_world_ground(float radius);
common_Sun lit_world_sun(float radius);
common_Camera lit_world_camera(float radius, float time, float aspect);

#endif
