#include "scene.h"

#include "lit.wgsl.h"
#include "shadow.wgsl.h"

#define DEPTH_FORMAT WGPUTextureFormat_Depth16Unorm
enum { SAMPLES = 4, SHADOW_SIDE = 1024 };

static const struct {
    lit_Material material;
    lit_pattern pattern;
} finishes[LIT_FINISHES] = {
    [LIT_SAND] = {{{0.42f, 0.27f, 0.19f}, 8, {0.26f, 0.15f, 0.11f}, 0}, LIT_TILES},
    [LIT_IVORY] = {{{0.80f, 0.74f, 0.64f}, 60, {0.42f, 0.30f, 0.22f}, 0}, LIT_MARBLE},
    [LIT_CORAL] = {{{0.62f, 0.09f, 0.045f}, 30, {0.75f, 0.17f, 0.07f}, 0}, LIT_STRIPES},
    [LIT_JADE] = {{{0.02f, 0.30f, 0.28f}, 90, {0.20f, 0.58f, 0.48f}, 0}, LIT_MARBLE},
    [LIT_LAPIS] = {{{0.015f, 0.07f, 0.22f}, 90, {0.10f, 0.22f, 0.42f}, 0}, LIT_MARBLE},
    [LIT_GOLD] = {{{1.00f, 0.62f, 0.16f}, 50, {0.90f, 0.48f, 0.10f}, 1}, LIT_STRIPES},
    [LIT_RUBY] = {{{0.70f, 0.02f, 0.08f}, 40, {0.90f, 0.12f, 0.22f}, 0.6f}, LIT_MARBLE},
};

// What never changes goes into groups, which are checked once here and set in one call.
static void create_groups(lit_scene *scene, bd_gpu *gpu) {
    const common_Sun sun = lit_world_sun(scene->radius);
    const bd_sampler comparing =
        bd_sampler_create(gpu, &(bd_sampler_desc){.compare = WGPUCompareFunction_LessEqual});
    scene->sun = common_create_group0(
        gpu, &(common_group0){.sun = &sun, .shadow_map = scene->shadow_map, .shadow_sampler = comparing});

    const bd_sampler repeating =
        bd_sampler_create(gpu, &(bd_sampler_desc){.address = WGPUAddressMode_Repeat});
    bd_texture patterns[LIT_PATTERNS];
    for (lit_pattern pattern = 0; pattern < LIT_PATTERNS; pattern++)
        patterns[pattern] = lit_pattern_create(gpu, pattern);
    for (lit_finish finish = 0; finish < LIT_FINISHES; finish++)
        scene->materials[finish] =
            lit_create_group2(gpu, &(lit_group2){.material = &finishes[finish].material,
                                                 .pattern = patterns[finishes[finish].pattern],
                                                 .pattern_sampler = repeating});
}

bool lit_scene_create(lit_scene *scene, bd_gpu *gpu, lit_thing *things, uint32_t count) {
    *scene = (lit_scene){.things = things, .count = count, .radius = lit_world_arrange(things, count)};
    scene->meshes = lit_meshes_create(gpu);
    scene->shadow_map = bd_texture_create(
        gpu, &(bd_texture_desc){.width = SHADOW_SIDE, .height = SHADOW_SIDE, .format = DEPTH_FORMAT});
    scene->color = bd_texture_create(gpu, &(bd_texture_desc){.follow_target = 1, .samples = SAMPLES});
    scene->depth = bd_texture_create(
        gpu, &(bd_texture_desc){.follow_target = 1, .samples = SAMPLES, .format = DEPTH_FORMAT});
    create_groups(scene, gpu);

    bd_pipeline_desc pipeline = {
        .shader = &shadow_shader, .primitive.cullMode = WGPUCullMode_Back, .depth.format = DEPTH_FORMAT};
    scene->shadow_pipeline = bd_pipeline_create(gpu, &pipeline);
    pipeline.shader = &lit_shader;
    pipeline.samples = SAMPLES;
    scene->lit_pipeline = bd_pipeline_create(gpu, &pipeline);
    return scene->shadow_pipeline.id && scene->lit_pipeline.id;
}

static void set_scene(const lit_scene *scene, bd_pass pass) {
    bd_pass_set_group(pass, scene->sun);
    bd_pass_set_vertices(pass, 0, scene->meshes.vertices);
    bd_pass_set_indices(pass, scene->meshes.indices, WGPUIndexFormat_Uint16);
}

// Both passes run this loop. The shadow pass passes over the materials, which its shader does not use.
static void draw_things(const lit_scene *scene, bd_pass pass, float time) {
    const lit_moment now = lit_world_moment(time);
    for (const lit_thing *thing = scene->things; thing < scene->things + scene->count; thing++) {
        if (thing == scene->things || thing->finish != thing[-1].finish)
            bd_pass_set_group(pass, scene->materials[thing->finish]);
        common_Object object;
        lit_world_place(thing, &now, &object);
        common_set_object(pass, &object);
        bd_pass_draw_indexed(pass, &scene->meshes.draws[thing->shape]);
    }
}

void lit_scene_draw(const lit_scene *scene, bd_frame *frame, float time, float aspect) {
    bd_pass pass = bd_pass_begin(
        frame, &(bd_pass_desc){.label = "shadows", .depth_only = true, .depth.texture = scene->shadow_map});
    bd_pass_set_pipeline(pass, scene->shadow_pipeline);
    set_scene(scene, pass);
    draw_things(scene, pass, time);
    bd_pass_end(pass);

    const common_Camera camera = lit_world_camera(scene->radius, time, aspect);
    const common_Object ground = lit_world_ground(scene->radius);
    const bd_attachment color = {.texture = scene->color,
                                 .resolve = bd_frame_target(frame),
                                 .clear = {0.867, 0.784, 0.72, 1},
                                 .discard = true};
    pass = bd_pass_begin(
        frame,
        &(bd_pass_desc){.label = "light", .targets = {color}, .depth = {scene->depth, .discard = true}});
    bd_pass_set_pipeline(pass, scene->lit_pipeline);
    set_scene(scene, pass);
    common_set_camera(pass, &camera);
    bd_pass_set_group(pass, scene->materials[LIT_SAND]);
    common_set_object(pass, &ground);
    bd_pass_draw_indexed(pass, &scene->meshes.draws[LIT_GROUND]);
    draw_things(scene, pass, time);
    bd_pass_end(pass);
}
