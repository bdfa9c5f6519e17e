// Every kind of texture and sampler, views, uploads, copies and mip levels.
#include "gpu/patch.h"

#include <string.h>

#define TEXTURE(type) "@group(0) @binding(0) var t: " type "; @group(0) @binding(1) var s: sampler;"

// Texels whose red channel counts up from `first`.
static bd_texture counting(test_rig *rig, bd_texture_desc desc, size_t count, uint32_t first) {
    uint32_t *texels = bd_test_allocate(count * sizeof *texels);
    for (uint32_t i = 0; i < count; i++)
        texels[i] = first + i;
    desc.data = texels;
    desc.data_size = count * sizeof *texels;
    return bd_texture_create(rig->gpu, &desc);
}

// The red channel, from 0 to 255, of an expression that reads `t` and `s`.
static uint32_t red_of(test_rig *rig, const char *type, const char *expression, bd_texture texture,
                       bd_sampler_desc sampler) {
    probe run = probe_begin(
        rig, bd_test_format(PROBE(TEXTURE("%s"), "out[0] = u32(round(%s.r * 255));"), type, expression),
        (bd_pipeline_desc){0});
    bd_pass_set_texture(run.pass, rig_slot(rig, &run.shader, "t"), texture);
    bd_pass_set_sampler(run.pass, rig_slot(rig, &run.shader, "s"), bd_sampler_create(rig->gpu, &sampler));
    return probe_end(rig, &run)[0];
}

static const bd_sampler_desc LINEAR;

static void each_dimension_is_sampled(void **state) {
    test_rig *rig = *state;
    const bd_texture line =
        counting(rig, (bd_texture_desc){.width = 4, .dimension = WGPUTextureViewDimension_1D}, 4, 10);
    const bd_texture array = counting(rig, (bd_texture_desc){.width = 1, .layers = 3}, 3, 20);
    const bd_texture cube =
        counting(rig, (bd_texture_desc){.width = 1, .dimension = WGPUTextureViewDimension_Cube}, 6, 30);
    const bd_texture cubes = counting(
        rig, (bd_texture_desc){.width = 1, .layers = 12, .dimension = WGPUTextureViewDimension_CubeArray}, 12,
        40);
    const bd_texture volume = counting(
        rig,
        (bd_texture_desc){.width = 2, .height = 2, .layers = 2, .dimension = WGPUTextureViewDimension_3D}, 8,
        60);
    const bd_sampler_desc nearest = {.filter = WGPUFilterMode_Nearest};
    assert_int_equal(red_of(rig, "texture_1d<f32>", "textureLoad(t, 2, 0)", line, LINEAR), 12);
    assert_int_equal(
        red_of(rig, "texture_2d_array<f32>", "textureSampleLevel(t, s, vec2f(), 2, 0.0)", array, LINEAR), 22);
    assert_int_equal(
        red_of(rig, "texture_cube<f32>", "textureSampleLevel(t, s, vec3f(0, -1, 0), 0.0)", cube, nearest),
        33);
    assert_int_equal(red_of(rig, "texture_cube_array<f32>",
                            "textureSampleLevel(t, s, vec3f(0, 0, 1), 1, 0.0)", cubes, nearest),
                     50);
    assert_int_equal(
        red_of(rig, "texture_3d<f32>", "textureSampleLevel(t, s, vec3f(0, 1, 1), 0.0)", volume, LINEAR), 66);
    const bd_texture layer = bd_texture_view(rig->gpu, array, &(bd_view_desc){.first_layer = 1, .layers = 1});
    assert_int_equal(red_of(rig, "texture_2d<f32>", "textureLoad(t, vec2i(), 0)", layer, LINEAR), 21);
}

static void samplers_filter_and_wrap(void **state) {
    test_rig *rig = *state;
    const bd_texture texture = bd_texture_create(
        rig->gpu, &(bd_texture_desc){.width = 2, .data = (uint32_t[]){0, 200}, .data_size = 8});
    const char *between = "textureSampleLevel(t, s, vec2f(0.375, 0), 0.0)",
               *beyond = "textureSampleLevel(t, s, vec2f(1.25, 0), 0.0)";
    assert_int_equal(red_of(rig, "texture_2d<f32>", between, texture, LINEAR), 50);
    assert_int_equal(
        red_of(rig, "texture_2d<f32>", between, texture, (bd_sampler_desc){.filter = WGPUFilterMode_Nearest}),
        0);
    assert_int_equal(red_of(rig, "texture_2d<f32>", beyond, texture, LINEAR), 200);
    assert_int_equal(
        red_of(rig, "texture_2d<f32>", beyond, texture, (bd_sampler_desc){.address = WGPUAddressMode_Repeat}),
        0);
}

static void an_unfilterable_format_is_loaded_freely_and_sampled_once_it_is_listed(void **state) {
    test_rig *rig = *state;
    const bd_texture texture = bd_texture_create(
        rig->gpu, &(bd_texture_desc){
                      .width = 1, .format = WGPUTextureFormat_R32Float, .data = &(float){4}, .data_size = 4});
    assert_int_equal(red_of(rig, "texture_2d<f32>", "textureLoad(t, vec2i(), 0)", texture, LINEAR), 4 * 255);
    probe run = probe_begin(
        rig, PROBE(TEXTURE("texture_2d<f32>"), "out[0] = u32(textureSampleLevel(t, s, vec2f(), 0.0).r);"),
        (bd_pipeline_desc){.unfiltered = BD_LIST("t"), .unfiltered_count = 1});
    bd_pass_set_texture(run.pass, rig_slot(rig, &run.shader, "t"), texture);
    bd_pass_set_sampler(run.pass, rig_slot(rig, &run.shader, "s"),
                        bd_sampler_create(rig->gpu, &(bd_sampler_desc){.filter = WGPUFilterMode_Nearest}));
    assert_words(probe_end(rig, &run), 4);
}

static void a_storage_texture_is_written_and_then_read_in_one_pass(void **state) {
    test_rig *rig = *state;
    const bd_texture texture =
        bd_texture_create(rig->gpu, &(bd_texture_desc){.width = 2,
                                                       .format = WGPUTextureFormat_R32Uint,
                                                       .usage = WGPUTextureUsage_StorageBinding |
                                                                WGPUTextureUsage_TextureBinding});
    probe run = probe_begin(rig,
                            PROBE("@group(0) @binding(0) var t: texture_storage_2d<r32uint, write>;",
                                  "textureStore(t, vec2i(1, 0), vec4u(42)); out[1] = 1;"),
                            (bd_pipeline_desc){0});
    bd_pass_set_texture(run.pass, rig_slot(rig, &run.shader, "t"), texture);
    bd_pass_dispatch(run.pass, 1, 1, 1);
    const bd_shader reader =
        rig_shader(rig, PROBE(TEXTURE("texture_2d<u32>"), "out[0] = textureLoad(t, vec2i(1, 0), 0).r;"));
    bd_pass_set_pipeline(run.pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &reader}));
    bd_pass_set_texture(run.pass, rig_slot(rig, &reader, "t"), texture);
    assert_words(probe_end(rig, &run), 42, 1);
}

static uint32_t read_red(test_rig *rig, bd_region region) {
    uint8_t texel[4];
    region.width = region.height = region.layers = 1;
    assert_true(bd_texture_read(rig->gpu, &region, texel, sizeof texel));
    return texel[0];
}

static void each_generated_level_is_the_mean_of_the_one_above(void **state) {
    test_rig *rig = *state;
    const bd_texture odd =
        counting(rig, (bd_texture_desc){.width = 5, .height = 3, .layers = 2, .mips = BD_ALL_MIPS}, 30, 0);
    assert_int_equal(bd_texture_describe(rig->gpu, odd).mips, 3);
    assert_int_equal(read_red(rig, (bd_region){.texture = odd, .mip = 2}), 7);
    assert_int_equal(read_red(rig, (bd_region){.texture = odd, .mip = 2, .layer = 1}), 22);
    const bd_texture volume = counting(
        rig, (bd_texture_desc){.width = 3, .layers = 3, .dimension = WGPUTextureViewDimension_3D, .mips = 2},
        9, 0);
    assert_int_equal(read_red(rig, (bd_region){.texture = volume, .mip = 1}), 4);

    // Half of the light is 188 in sRGB, not 128.
    const bd_texture srgb =
        bd_texture_create(rig->gpu, &(bd_texture_desc){.width = 2,
                                                       .mips = 2,
                                                       .format = WGPUTextureFormat_RGBA8UnormSrgb,
                                                       .data = (uint32_t[]){0, 255},
                                                       .data_size = 8});
    assert_int_in_range(read_red(rig, (bd_region){.texture = srgb, .mip = 1}), 187, 189);
}

static void a_level_is_drawn_to_while_another_is_sampled_and_lower_ones_follow(void **state) {
    test_rig *rig = *state;
    const bd_texture texture =
        bd_texture_create(rig->gpu, &(bd_texture_desc){.width = 4, .height = 4, .mips = 3});
    const bd_texture top = bd_texture_view(rig->gpu, texture, &(bd_view_desc){.mips = 1});
    const bd_shader shader =
        rig_shader(rig, RIG_COVER TEXTURE("texture_2d<f32>") "@fragment fn main() -> @location(0) vec4f { "
                                                             "return textureLoad(t, vec2i(), 0) / 2; }");
    bd_frame *frame = bd_frame_begin(rig->gpu, NULL);
    bd_pass_end(bd_pass_begin(frame, &(bd_pass_desc){.target = top, .clear = {0.8, 0, 0, 1}}));
    const bd_pass pass = bd_pass_begin(
        frame, &(bd_pass_desc){
                   .target = bd_texture_view(rig->gpu, texture, &(bd_view_desc){.first_mip = 1, .mips = 1})});
    bd_pass_set_pipeline(pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader}));
    bd_pass_set_texture(pass, rig_slot(rig, &shader, "t"), top);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    bd_pass_end(pass);
    assert_true(bd_texture_generate_mips(
        rig->gpu, bd_texture_view(rig->gpu, texture, &(bd_view_desc){.first_mip = 1})));
    bd_frame_end(frame);
    assert_int_equal(read_red(rig, (bd_region){.texture = texture, .mip = 2}), 102);
}

static void uploads_and_copies_land_in_recording_order(void **state) {
    test_rig *rig = *state;
    const bd_texture source = counting(rig, (bd_texture_desc){.width = 3, .height = 2}, 6, 1);
    const bd_buffer buffer = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 512});
    bd_frame *frame = rig_frame(rig);
    bd_pass_end(bd_pass_begin(frame, NULL));
    bd_frame_copy_texture(frame, &(bd_region){.texture = source},
                          &(bd_region){.texture = rig->target, .x = 10});
    bd_texture_write(rig->gpu, &(bd_region){.texture = source, .x = 1, .width = 1}, (uint32_t[]){50, 60}, 8);
    bd_frame_copy_to_buffer(frame, &(bd_region){.texture = source}, (bd_range){.buffer = buffer});
    bd_frame_copy_to_texture(frame, (bd_range){.buffer = buffer},
                             &(bd_region){.texture = rig->target, .x = 20, .width = 3, .height = 2});
    bd_frame_end(frame);
    const bd_test_image *image = rig_read(rig, rig->target);
    assert_int_equal(bd_test_pixel(image, 11, 1)[0], 5);
    assert_int_equal(bd_test_pixel(image, 21, 1)[0], 60);
    assert_int_equal(bd_test_pixel(image, 22, 1)[0], 6);
}

static void a_texture_follows_the_size_of_the_frames_target(void **state) {
    test_rig *rig = *state;
    const bd_texture half = bd_texture_create(rig->gpu, &(bd_texture_desc){.follow_target = 2});
    const bd_shader shader = rig_shader(
        rig, RIG_COVER TEXTURE("texture_2d<f32>") "@fragment fn main() -> @location(0) vec4f { return "
                                                  "vec4f(vec2f(textureDimensions(t)) / 255, 0, 1); }");
    const bd_pipeline pipeline = rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader});
    const bd_group group = bd_group_create(
        rig->gpu, NULL, &(bd_group_entry){.slot = rig_slot(rig, &shader, "t"), .texture = half}, 1);
    for (uint32_t width = 20; width <= 60; width += 40) {
        const bd_texture target =
            bd_texture_create(rig->gpu, &(bd_texture_desc){.width = width, .height = 10});
        bd_frame *frame = bd_frame_begin(rig->gpu, &(bd_frame_desc){.target = target});
        const bd_pass pass = bd_pass_begin(frame, NULL);
        bd_pass_set_pipeline(pass, pipeline);
        bd_pass_set_group(pass, group);
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
        bd_pass_end(pass);
        bd_frame_end(frame);
        assert_pixel(rig_read(rig, target), 0, 0, (int)width / 2, 5, 0);
    }
}

static void a_shadow_pass_shares_a_group_that_holds_its_own_target(void **state) {
    test_rig *rig = *state;
    const bd_shader shader = rig_shader(
        rig, PATCH_DECLARATIONS
        "@group(0) @binding(1) var map: texture_depth_2d; @group(0) @binding(2) var test: sampler_comparison;"
        "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return "
        "vec4f(textureSampleCompare(map, test, at.xy / 64, 0.5)); }");
    const bd_texture map = bd_texture_create(
        rig->gpu,
        &(bd_texture_desc){.width = RIG_SIDE, .height = RIG_SIDE, .format = WGPUTextureFormat_Depth32Float});
    const bd_group_entry entries[] = {
        {.slot = rig_slot(rig, &shader, "map"), .texture = map},
        {.slot = rig_slot(rig, &shader, "test"),
         .sampler = bd_sampler_create(rig->gpu, &(bd_sampler_desc){.compare = WGPUCompareFunction_Less})}};
    const bd_group group = bd_group_create(rig->gpu, "scene", entries, 2);
    painter brush = {.slot = rig_slot(rig, &shader, "item")};
    bd_frame *frame = rig_frame(rig);
    bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.depth_only = true, .depth.texture = map});
    bd_pass_set_group(pass, group);
    brush.pipeline = rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader,
                                                           .no_fragment = true,
                                                           .depth.format = WGPUTextureFormat_Depth32Float});
    paint(pass, &brush, (patch){.box = {0, 0, 32, 64}, .depth = 0.25f});
    bd_pass_end(pass);
    pass = bd_pass_begin(frame, NULL);
    bd_pass_set_group(pass, group);
    brush.pipeline = rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader});
    paint(pass, &brush, (patch){.box = WHOLE});
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 10, 10, 0, 0, 0);
    assert_pixel(image, 50, 10, 255, 255, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_dimension_is_sampled),
        RIG_TEST(samplers_filter_and_wrap),
        RIG_TEST(an_unfilterable_format_is_loaded_freely_and_sampled_once_it_is_listed),
        RIG_TEST(a_storage_texture_is_written_and_then_read_in_one_pass),
        RIG_TEST(each_generated_level_is_the_mean_of_the_one_above),
        RIG_TEST(a_level_is_drawn_to_while_another_is_sampled_and_lower_ones_follow),
        RIG_TEST(uploads_and_copies_land_in_recording_order),
        RIG_TEST(a_texture_follows_the_size_of_the_frames_target),
        RIG_TEST(a_shadow_pass_shares_a_group_that_holds_its_own_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
