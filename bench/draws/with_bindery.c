// The loop that every tutorial teaches: set an object's values, draw it, and go on to the next.
#include "bare.h"
#include "lit_scene/scene.h"
#include "scene.h"

typedef struct resources {
    bd_pipeline pipelines[MAX_PIPELINES];
    bd_range triangles, corners[MESHES], indices[MESHES];
    bd_texture pictures[MAX_MATERIALS];
    bd_group materials[MAX_MATERIALS];
    bd_sampler sampler;
} resources;

static bd_range range_of(bd_gpu *gpu, const void *data, size_t size) {
    return (bd_range){.buffer = bd_buffer_create(gpu, &(bd_buffer_desc){.data = data, .size = size})};
}

static bool start(bench_run *run) {
    const scene *world = run->job;
    const scene_desc *desc = &world->desc;
    resources *made = run->state;
    bd_gpu *gpu = run->gpu;
    bd_gpu_set_batching(gpu, (bd_batching)run->variant);
    for (uint32_t i = 0; i < BD_MAX(desc->pipelines, 1); i++) {
        const bd_override_value shade = scene_shade(i);
        made->pipelines[i] =
            bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = world->shader,
                                                        .vertex.entry_point = world->vertex,
                                                        .fragment = {.entry_point = world->fragment,
                                                                     .overrides = &shade,
                                                                     .override_count = desc->pipelines > 0}});
    }
    made->triangles = range_of(gpu, world->triangles, sizeof world->triangles);
    for (uint32_t i = 0; desc->separate_buffers && i < MESHES; i++) {
        made->corners[i] = range_of(gpu, world->meshes[i].corners, sizeof world->meshes[i].corners);
        made->indices[i] = range_of(gpu, world->meshes[i].indices, sizeof world->meshes[i].indices);
    }
    made->sampler = bd_sampler_create(gpu, &(bd_sampler_desc){0});
    for (uint32_t i = 0; i < desc->materials; i++) {
        float tint[4];
        scene_tint(world, i, tint);
        made->pictures[i] = scene_create_picture(gpu, i);
        if (desc->by_material)
            made->materials[i] = plain_create_group1(gpu, &(plain_group1){.tint = tint,
                                                                          .picture = made->pictures[i],
                                                                          .picture_sampler = made->sampler});
    }
    return true;
}

static void set_state(bd_pass pass, const scene *world, const resources *made, const stretch *next) {
    if (next->sets & SET_PIPELINE)
        bd_pass_set_pipeline(pass, made->pipelines[next->pipeline]);
    if (next->sets & SET_MATERIAL && world->desc.by_material)
        bd_pass_set_group(pass, made->materials[next->material]);
    else if (next->sets & SET_MATERIAL)
        plain_set_picture(pass, made->pictures[next->material]);
    if (next->sets & SET_BUFFERS && world->desc.separate_buffers) {
        bd_pass_set_vertices(pass, 0, made->corners[next->mesh]);
        bd_pass_set_indices(pass, made->indices[next->mesh], WGPUIndexFormat_Uint16);
    } else if (next->sets & SET_BUFFERS) {
        bd_pass_set_vertices(pass, 0, made->triangles);
    }
}

BENCH_INLINE void set_object(bd_pass pass, object_kind kind, motion now, uint32_t index) {
    if (kind == OBJECT_PLAIN) {
        const plain_Object object = plain_object(now, index);
        plain_set_object(pass, &object);
    } else if (kind == OBJECT_SPRITE) {
        const sprite_Object object = sprite_object(now, index);
        sprite_set_object(pass, &object);
    } else {
        skinned_Object object;
        skinned_object(now, index, &object);
        skinned_set_object(pass, &object);
    }
}

// `kind` and `indexed` are constants at each call, so the loop is the one that a user would write.
BENCH_INLINE void draw_objects(bd_pass pass, const scene *world, const resources *made, motion now,
                               object_kind kind, bool indexed) {
    const stretch *const end = world->stretches + world->stretch_count;
    for (const stretch *next = world->stretches; next < end; next++) {
        if (next->sets & ~SET_LAYER)
            set_state(pass, world, made, next);
        if (next->sets & SET_LAYER) {
            const plain_Layer layer = layer_of(now, next->first);
            plain_set_layer(pass, &layer);
        }
        const bd_draw draw = world->meshes[next->mesh].draw;
        for (uint32_t i = next->first, after = i + next->count; i < after; i++) {
            set_object(pass, kind, now, i);
            if (indexed)
                bd_pass_draw_indexed(pass, &(bd_indexed_draw){.index_count = draw.vertex_count});
            else
                bd_pass_draw(pass, &draw);
        }
    }
}

static void draw_frame(bench_run *run, uint32_t tick) {
    const scene *world = run->job;
    const resources *made = run->state;
    const motion now = motion_at(tick, world->radius);
    bd_frame *frame = bd_frame_begin(run->gpu, &(bd_frame_desc){.target = run->target});
    const bd_pass pass = bd_pass_begin(frame, NULL);
    if (world->desc.materials && !world->desc.by_material) {
        float tint[4];
        scene_tint(world, 0, tint);
        plain_set_tint(pass, tint);
        plain_set_picture_sampler(pass, made->sampler);
    }
    if (world->desc.kind == OBJECT_SPRITE)
        draw_objects(pass, world, made, now, OBJECT_SPRITE, false);
    else if (world->desc.kind == OBJECT_SKINNED)
        draw_objects(pass, world, made, now, OBJECT_SKINNED, false);
    else if (world->desc.separate_buffers)
        draw_objects(pass, world, made, now, OBJECT_PLAIN, true);
    else
        draw_objects(pass, world, made, now, OBJECT_PLAIN, false);
    bd_pass_end(pass);
    bd_frame_end(frame);
}

const bench_method batching_on = {"Bindery", start, draw_frame, sizeof(resources), .variant = BD_BATCHING_ON};
const bench_method batching_off = {"Bindery, batching off", start, draw_frame, sizeof(resources),
                                   .variant = BD_BATCHING_OFF};

// ---- The lit_scene example ---------------------------------------------------------------------

static bool start_lit(bench_run *run) {
    const uint32_t count = ((const scene *)run->job)->count;
    bd_gpu_set_batching(run->gpu, (bd_batching)run->variant);
    return lit_scene_create(run->state, run->gpu, bare_allocate(run, count * sizeof(lit_thing)), count);
}

static void draw_lit(bench_run *run, uint32_t tick) {
    bd_frame *frame = bd_frame_begin(run->gpu, &(bd_frame_desc){.target = run->target});
    lit_scene_draw(run->state, frame, (float)tick / 60, 1);
    bd_frame_end(frame);
}

const bench_method lit_batching_on = {"Bindery", start_lit, draw_lit, sizeof(lit_scene),
                                      .variant = BD_BATCHING_ON};
const bench_method lit_batching_off = {"Bindery, batching off", start_lit, draw_lit, sizeof(lit_scene),
                                       .variant = BD_BATCHING_OFF};
