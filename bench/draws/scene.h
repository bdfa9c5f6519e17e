// What is drawn, in a form that every method walks in the same way.
#ifndef BENCH_DRAWS_SCENE_H
#define BENCH_DRAWS_SCENE_H

#include "bench.h"
#include "motion.h"

#include "plain.wgsl.h"
#include "skinned.wgsl.h"
#include "sprite.wgsl.h"

enum { MESHES = 8, MAX_PIPELINES = 16, MAX_MATERIALS = 256, MAX_MESH_CORNERS = 5 };

typedef enum object_kind { OBJECT_PLAIN, OBJECT_SPRITE, OBJECT_SKINNED } object_kind;

// What a stretch may set before its draws.
enum { SET_PIPELINE = 1, SET_MATERIAL = 2, SET_BUFFERS = 4, SET_LAYER = 8 };

// A count of 0 is as 1, but that a scene with no materials binds none.
typedef struct scene_desc {
    object_kind kind;
    uint32_t meshes, pipelines, materials;
    uint32_t stretch_length; // After this many objects, all of those move on to the next. Default: never.
    bool by_material;        // Instead, each material has an equal share, and belongs to one pipeline.
    bool shuffled;           // The shares are dealt out at random.
    bool separate_buffers;   // Each mesh has a vertex and an index buffer of its own.
    bool layered;            // A second uniform changes with each stretch.
    bool heavy;              // Large triangles, whose fragment stage reads the object in a loop.
} scene_desc;

// Consecutive objects that differ only in their own values.
typedef struct stretch {
    uint32_t first, count;
    uint8_t mesh, pipeline, material;
    uint8_t sets; // What differs from the stretch before.
} stretch;

// A polygon. Its triangles are in the scene's `triangles`, and again as corners and indices.
typedef struct mesh {
    bd_draw draw;
    float corners[MAX_MESH_CORNERS][2];
    uint16_t indices[3 * (MAX_MESH_CORNERS - 2) + 1];
} mesh;

typedef struct scene {
    scene_desc desc;
    uint32_t count;
    stretch *stretches;
    uint32_t stretch_count;
    mesh meshes[MESHES];
    float triangles[MESHES * 3 * (MAX_MESH_CORNERS - 2)][2];

    const bd_shader *shader;
    const char *vertex, *fragment;
    const char *vertex_instanced, *fragment_instanced;
    uint32_t object_size;
    float radius;
} scene;

scene scene_create(const scene_desc *desc, uint32_t count);
void scene_destroy(scene *self);

bd_override_value scene_shade(uint32_t pipeline);
bd_texture scene_create_picture(bd_gpu *gpu, uint32_t material);
void scene_tint(const scene *self, uint32_t material, float tint[4]);

// ---- The values of one frame -------------------------------------------------------------------

BENCH_INLINE plain_Object plain_object(motion now, uint32_t index) {
    return (plain_Object){MOTION_MATRIX(now, index), MOTION_COLOR(index)};
}

// The radius is a power of two, so that a fused multiply and add gives the same corner.
BENCH_INLINE sprite_Object sprite_object(motion now, uint32_t index) {
    return (sprite_Object){
        {motion_x(now, index), motion_y(now, index)}, 0x1p-6f, index * 0x9e3779b9 | 0xff000000};
}

BENCH_INLINE void skinned_object(motion now, uint32_t index, skinned_Object *object) {
    plain_Object pose = plain_object(now, index);
    for (uint32_t bone = 0; bone < skinned_BONES; bone++) {
        memcpy(object->bones[bone], pose.model, sizeof pose.model);
        pose.model[3][0] += 0.001f;
    }
    for (uint32_t color = 0; color < skinned_COLORS; color++)
        memcpy(object->colors[color], pose.color, sizeof pose.color);
}

BENCH_INLINE plain_Layer layer_of(motion now, uint32_t index) {
    return (plain_Layer){{4 * motion_x(now, index), 4 * motion_y(now, index)}};
}

// ---- The methods -------------------------------------------------------------------------------

extern const bench_method batching_on, batching_off, lit_batching_on, lit_batching_off;
extern const bench_method write_per_object, staging_belt, dynamic_offsets, instancing, first_instance,
    multi_draw;

#endif
