// The renderer: a shadow pass and a lit pass. The benchmarks draw this same scene.
#ifndef LIT_SCENE_SCENE_H
#define LIT_SCENE_SCENE_H

#include "world.h"

typedef struct lit_scene {
    const lit_thing *things;
    uint32_t count;
    float radius;

    lit_meshes meshes;
    bd_texture shadow_map, color, depth;
    bd_group sun, materials[LIT_FINISHES];
    bd_pipeline shadow_pipeline, lit_pipeline;
} lit_scene;

// `things` is room for `count` of them, and must last as long as the scene.
bool lit_scene_create(lit_scene *scene, bd_gpu *gpu, lit_thing *things, uint32_t count);
void lit_scene_draw(const lit_scene *scene, bd_frame *frame, float time, float aspect);

#endif
