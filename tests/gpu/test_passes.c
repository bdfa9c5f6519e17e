// The state of render passes, geometry, indirect work, queries and raw access.
#include "gpu/patch.h"

#include <string.h>

static bd_texture target_of(test_rig *rig, WGPUTextureFormat format, uint32_t samples) {
    return bd_texture_create(rig->gpu,
                             &(bd_texture_desc){.follow_target = 1, .format = format, .samples = samples});
}

static bd_buffer buffer_of(test_rig *rig, const void *data, size_t size) {
    return bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = size, .data = data});
}

static void depth_hides_what_is_farther_and_can_be_cleared_to_zero(void **state) {
    test_rig *rig = *state;
    const bd_texture depth = target_of(rig, WGPUTextureFormat_Depth32Float, 1);
    for (int reversed = 0; reversed < 2; reversed++) {
        const painter brush = painter_create(
            rig, (bd_pipeline_desc){.depth = {.format = WGPUTextureFormat_Depth32Float,
                                              .compare = reversed ? WGPUCompareFunction_Greater : 0}});
        bd_frame *frame = rig_frame(rig);
        const bd_pass pass = bd_pass_begin(
            frame, &(bd_pass_desc){.depth = {.texture = depth, .clear = reversed ? &(float){0} : NULL}});
        paint(pass, &brush, (patch){.box = WHOLE, .color = RED, .depth = 0.25f});
        paint(pass, &brush, (patch){.box = WHOLE, .color = GREEN, .depth = 0.75f});
        paint(pass, &brush, (patch){.box = WHOLE, .color = BLUE, .depth = 0.5f});
        assert_pixel(finish(rig, frame, pass), 5, 5, reversed ? 0 : 255, reversed ? 255 : 0, 0);
        const bd_readback readback =
            bd_frame_read_texture(frame = rig_frame(rig), &(bd_region){.texture = depth});
        float *all = bd_test_allocate(sizeof(float[RIG_SIDE][RIG_SIDE]));
        assert_true(bd_readback_take(rig->gpu, readback, all, sizeof(float[RIG_SIDE][RIG_SIDE])));
        bd_frame_end(frame);
        assert_float_equal(all[100], (reversed ? 0.75 : 0.25), 1e-6);
    }
}

static void a_stencil_masks_later_draws(void **state) {
    test_rig *rig = *state;
    const WGPUTextureFormat format = WGPUTextureFormat_Depth24PlusStencil8;
    const painter mark =
        painter_create(rig, (bd_pipeline_desc){.targets[0].masked = WGPUColorWriteMask_All,
                                               .depth = {.format = format,
                                                         .read_only = true,
                                                         .stencil.passOp = WGPUStencilOperation_Replace}});
    const painter fill = painter_create(
        rig, (bd_pipeline_desc){.depth = {.format = format, .stencil.compare = WGPUCompareFunction_Equal}});
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.depth.texture = target_of(rig, format, 1)});
    bd_pass_set_stencil_reference(pass, 7);
    paint(pass, &mark, (patch){.box = {0, 0, 16, 16}, .color = RED});
    paint(pass, &fill, (patch){.box = {8, 0, 56, 64}, .color = GREEN});
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 4, 4, 0, 0, 0);
    assert_pixel(image, 12, 4, 0, 255, 0);
    assert_pixel(image, 20, 4, 0, 0, 0);
}

static void each_blend_mixes_as_it_says(void **state) {
    test_rig *rig = *state;
    const WGPUBlendState scaled = {.color.srcFactor = WGPUBlendFactor_Constant};
    const struct {
        bd_target_desc target;
        int red, blue;
    } cases[] = {{{.blend = BD_BLEND_ALPHA}, 51, 153},
                 {{.blend = BD_BLEND_PREMULTIPLIED}, 204, 153},
                 {{.blend = BD_BLEND_ADD}, 204, 204},
                 {{.custom_blend = &scaled}, 102, 0}};
    for (size_t i = 0; i < 4; i++) {
        const painter brush = painter_create(rig, (bd_pipeline_desc){.targets = {cases[i].target}});
        bd_frame *frame = rig_frame(rig);
        const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0, 0, 0.8, 1}});
        bd_pass_set_blend_constant(pass, (WGPUColor){0.5, 0.5, 0.5, 1});
        paint(pass, &brush, (patch){.box = WHOLE, .color = {0.8f, 0, 0, 0.25f}});
        assert_pixel(finish(rig, frame, pass), 5, 5, cases[i].red, 0, cases[i].blue);
    }
}

static void culling_the_viewport_and_the_scissor_limit_a_draw(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){.primitive.cullMode = WGPUCullMode_Front});
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    paint(pass, &brush, (patch){.box = {64, 0, -64, 64}, .color = RED});
    bd_pass_set_viewport(pass, &(bd_viewport){.width = 32, .height = 64});
    bd_pass_set_scissor(pass, (bd_rectangle){.y = 16, .width = 1000, .height = 1000});
    paint(pass, &brush, (patch){.box = WHOLE, .color = GREEN});
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 20, 20, 0, 255, 0);
    assert_pixel(image, 20, 10, 0, 0, 0);
    assert_pixel(image, 40, 20, 0, 0, 0);
}

static void multisampled_edges_resolve_and_samples_can_be_loaded(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){.samples = 4});
    const bd_texture samples = target_of(rig, 0, 4);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(
        frame, &(bd_pass_desc){.targets = {{.texture = samples, .resolve = bd_frame_target(frame)}}});
    paint(pass, &brush, (patch){.box = {0, 0, 10.5f, 64}, .color = RED});
    assert_pixel(finish(rig, frame, pass), 10, 5, 128, 0, 0);
    probe run = probe_begin(
        rig,
        PROBE("@group(0) @binding(0) var t: texture_multisampled_2d<f32>;",
              "for (var i = 0; i < 4; i++) { out[0] += u32(textureLoad(t, vec2i(10, 5), i).r); }"),
        (bd_pipeline_desc){0});
    bd_pass_set_texture(run.pass, rig_slot(rig, &run.shader, "t"), samples);
    assert_words(probe_end(rig, &run), 2);
}

static void several_targets_are_written_at_once(void **state) {
    test_rig *rig = *state;
    const bd_shader shader =
        rig_shader(rig, RIG_COVER "struct Out { @location(0) color: vec4f, @location(2) id: u32 } @fragment "
                                  "fn main() -> Out { return Out(vec4f(0, 1, 0, 1), 77); }");
    const bd_texture ids = target_of(rig, WGPUTextureFormat_R32Uint, 1);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.targets[2].texture = ids});
    bd_pass_set_pipeline(
        pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader,
                                                    .targets[2].format = WGPUTextureFormat_R32Uint}));
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    assert_pixel(finish(rig, frame, pass), 5, 5, 0, 255, 0);
    assert_int_equal(bd_test_pixel(rig_read(rig, ids), 5, 5)[0], 77);
}

static const char POINTS[] =
    "struct Out { @builtin(position) at: vec4f, @location(0) color: vec4f }"
    "@vertex fn place(@location(0) at: vec2f, @location(3) color: vec4f, @builtin(instance_index) row: u32) "
    "-> Out {"
    "  return Out(vec4f((at.x + 0.5) / 32 - 1, 1 - (at.y + f32(row) + 0.5) / 32, 0, 1), color); }"
    "@fragment fn paint(in: Out) -> @location(0) vec4f { return in.color; }";

static void vertices_and_indices_stream(void **state) {
    test_rig *rig = *state;
    const bd_shader shader = rig_shader(rig, POINTS);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(
        pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader,
                                                    .primitive.topology = WGPUPrimitiveTopology_PointList}));
    for (int row = 0; row < 2; row++) {
        const float y = (float)row,
                    vertices[3][6] = {{0, y, 1, 0, 0, 1}, {1, y, 0, 1, 0, 1}, {2, y, 0, 0, 1, 1}};
        memcpy(bd_pass_stream_vertices(pass, 0, sizeof vertices), vertices, sizeof vertices);
        *(uint16_t *)bd_pass_stream_indices(pass, 1, WGPUIndexFormat_Uint16) = (uint16_t)row;
        bd_pass_draw_indexed(pass, &(bd_indexed_draw){.index_count = 1, .base_vertex = 1});
    }
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 0, 0, 0, 0, 0);
    assert_pixel(image, 1, 0, 0, 255, 0);
    assert_pixel(image, 2, 1, 0, 0, 255);
}

static void a_new_pipeline_measures_the_same_vertices_by_its_own_stride(void **state) {
    test_rig *rig = *state;
    const bd_shader shader = rig_shader(rig, POINTS);
    bd_pipeline_desc desc = {.shader = &shader, .primitive.topology = WGPUPrimitiveTopology_PointList};
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    const float vertices[2][6] = {{0, 0, 1, 0, 0, 1}, {1, 0, 0, 1, 0, 1}};
    memcpy(bd_pass_stream_vertices(pass, 0, sizeof vertices), vertices, sizeof vertices);
    for (uint32_t rows = 1; rows <= 2; rows++) {
        desc.buffers[0].stride = rows * (uint32_t)sizeof *vertices;
        bd_pass_set_pipeline(pass, rig_pipeline(rig, &desc));
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 2});
    }
    rig_expect_error(rig, BD_ERROR_OUT_OF_RANGE, "needs 2 vertices", "holds 1 of 48 bytes");
    assert_pixel(finish(rig, frame, pass), 1, 0, 0, 255, 0);
}

static void a_layout_of_the_users_feeds_instanced_and_indirect_draws(void **state) {
    test_rig *rig = *state;
    const bd_shader shader = rig_shader(rig, POINTS);
    const bd_vertex_input inputs[] = {{.name = "at"},
                                      {"unread", 0, 8, WGPUVertexFormat_Float32},
                                      {"color", 2, 0, WGPUVertexFormat_Unorm8x4}};
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(
        pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader,
                                                    .inputs = inputs,
                                                    .input_count = 3,
                                                    .buffers[2].per_instance = true,
                                                    .primitive.topology = WGPUPrimitiveTopology_PointList}));
    bd_pass_set_vertices(
        pass, 0, (bd_range){.buffer = buffer_of(rig, (float[]){0, 0, 9, 1, 0, 9, 2, 0, 9, 3, 0, 9}, 48)});
    bd_pass_set_vertices(
        pass, 2,
        (bd_range){.buffer = buffer_of(rig, (uint8_t[]){10, 0, 0, 0, 20, 0, 0, 0, 30, 0, 0, 0}, 12)});
    bd_pass_set_indices(pass, (bd_range){.buffer = buffer_of(rig, (uint32_t[]){3}, 4)},
                        WGPUIndexFormat_Uint32);
    bd_pass_draw_instances(pass, &(bd_draw){.vertex_count = 1}, 0, 0);
    bd_pass_draw_instances(pass, &(bd_draw){.vertex_count = 1, .first_vertex = 1}, 2, 1);
    const bd_buffer arguments = buffer_of(rig, (uint32_t[]){1, 1, 2, 0, 1, 2, 0, 0, 0}, 36);
    bd_pass_draw_indirect(pass, arguments, 0);
    bd_pass_draw_indexed_indirect(pass, arguments, 16);
    const bd_test_image *image = finish(rig, frame, pass);
    const int expected[3][4] = {{0, 0, 10, 10}, {0, 20, 0, 20}, {0, 30, 0, 0}};
    for (uint32_t i = 0; i < 12; i++)
        assert_pixel(image, i % 4, i / 4, expected[i / 4][i % 4], 0, 0);
}

static void an_indirect_dispatch_reads_its_size_from_a_buffer(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(rig,
                            "@group(0) @binding(0) var<storage, read_write> out: array<atomic<u32>>;"
                            "@compute @workgroup_size(2) fn main() { atomicAdd(&out[0], 1u); }",
                            (bd_pipeline_desc){0});
    bd_pass_dispatch_indirect(run.pass, buffer_of(rig, (uint32_t[]){0, 2, 3, 4}, 16), 4);
    bd_pass_dispatch(run.pass, 0, 1, 1);
    assert_words(probe_end(rig, &run), 2 * 24 + 2);
}

static void queries_count_samples_and_tell_the_time(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    const bd_queries occlusion = bd_queries_create(rig->gpu, "seen", WGPUQueryType_Occlusion, 2),
                     times = bd_queries_create(rig->gpu, "times", WGPUQueryType_Timestamp, 4);
    const bd_buffer results = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 512});
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.occlusion = occlusion, .timestamps = times});
    for (uint32_t i = 0; i < 2; i++) {
        bd_pass_begin_occlusion(pass, i);
        paint(pass, &brush, (patch){.box = {(float)i * 100, 0, 8, 8}});
        bd_pass_end_occlusion(pass);
    }
    bd_pass_end(pass);
    bd_pass_end(
        bd_pass_begin(frame, &(bd_pass_desc){.compute = true, .timestamps = times, .first_timestamp = 2}));
    bd_frame_resolve_queries(frame, occlusion, 0, 2, (bd_range){.buffer = results});
    bd_frame_resolve_queries(frame, times, 0, 4, (bd_range){.buffer = results, .offset = 256});
    bd_frame_end(frame);
    uint64_t values[64];
    assert_true(bd_buffer_read(rig->gpu, results, 0, values, sizeof values));
    assert_true(values[0] > 0 && values[1] == 0);
    assert_true(values[32] > 0 && values[33] > values[32] && values[35] >= values[34] &&
                bd_gpu_tick_nanoseconds(rig->gpu) > 0);
}

static void raw_access_may_overwrite_all_state_between_two_draws(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    const bd_shader shader =
        rig_shader(rig, RIG_COVER "@fragment fn main() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }");
    WGPURenderPipeline overlay =
        bd_pipeline_raw(rig->gpu, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &shader}));
    WGPUBindGroupLayout layout =
        wgpuDeviceCreateBindGroupLayout(rig->device->device, &(WGPUBindGroupLayoutDescriptor){0});
    WGPUBindGroup empty =
        wgpuDeviceCreateBindGroup(rig->device->device, &(WGPUBindGroupDescriptor){.layout = layout});
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    for (int i = 0; i < 40; i++) {
        paint(pass, &brush, (patch){.box = {(float)i, 0, 1, 64}, .color = RED});
        if (i != 3 && i != 30) // Once before batching starts, and once in a run.
            continue;
        WGPURenderPassEncoder raw = bd_pass_enter_raw(pass);
        wgpuRenderPassEncoderSetPipeline(raw, overlay);
        wgpuRenderPassEncoderSetBindGroup(raw, 0, empty, 0, NULL);
        wgpuRenderPassEncoderSetViewport(raw, 0, 0, 64, 8, 0, 1);
        wgpuRenderPassEncoderSetScissorRect(raw, 0, 0, 64, 8);
        wgpuRenderPassEncoderDraw(raw, 3, 1, 0, 0);
        bd_pass_leave_raw(pass);
    }
    const bd_test_image *image = finish(rig, frame, pass);
    for (uint32_t x = 0; x < 40; x++) {
        assert_pixel(image, x, 4, x > 30 ? 255 : 0, 0, x > 30 ? 0 : 255);
        assert_pixel(image, x, 50, 255, 0, 0);
    }
    wgpuBindGroupRelease(empty);
    wgpuBindGroupLayoutRelease(layout);
}

static void a_pass_with_more_bindings_than_lavapipe_survives_keeps_its_state(void **state) {
    test_rig *rig = *state;
    const painter brush =
        painter_create(rig, (bd_pipeline_desc){.depth.format = WGPUTextureFormat_Depth32Float});
    bd_gpu_set_batching(rig->gpu, BD_BATCHING_OFF);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(
        frame, &(bd_pass_desc){
                   .depth = {.texture = target_of(rig, WGPUTextureFormat_Depth32Float, 1), .discard = true}});
    bd_pass_push_label(pass, "long");
    bd_pass_set_scissor(pass, (bd_rectangle){.width = 32, .height = 64});
    paint(pass, &brush, (patch){.box = {0, 0, 8, 8}, .color = RED, .depth = 0.1f});
    for (int i = 0; i < 70000; i++)
        paint(pass, &brush, (patch){0});
    paint(pass, &brush, (patch){.box = WHOLE, .color = GREEN, .depth = 0.5f});
    bd_pass_pop_label(pass);
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 4, 4, 255, 0, 0);
    assert_pixel(image, 20, 4, 0, 255, 0);
    assert_pixel(image, 40, 4, 0, 0, 0);
}

static void what_a_pass_has_used_may_be_destroyed_before_it_ends(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    const bd_group group = bd_group_create(
        rig->gpu, NULL,
        &(bd_group_entry){.slot = brush.slot, .value = &(patch){.box = WHOLE, .color = GREEN}}, 1);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(pass, brush.pipeline);
    bd_pass_set_group(pass, group);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
    bd_group_destroy(rig->gpu, group);
    for (int i = 0; i < 20; i++)
        paint(pass, &brush, (patch){.box = {(float)i, 0, 1, 1}, .color = RED});
    bd_pipeline_destroy(rig->gpu, brush.pipeline);
    bd_shader_destroy(rig->gpu, &brush.shader);
    const bd_test_image *image = finish(rig, frame, pass);
    assert_pixel(image, 19, 0, 255, 0, 0);
    assert_pixel(image, 20, 0, 0, 255, 0);
}

static void a_pass_with_no_label_is_named_by_its_number_in_the_frame(void **state) {
    test_rig *rig = *state;
    for (int turn = 0; turn < 2; turn++) {
        bd_frame *frame = rig_frame(rig);
        bd_pass_end(bd_pass_begin(frame, &(bd_pass_desc){.label = "first"}));
        const bd_pass pass = bd_pass_begin(frame, NULL);
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
        finish(rig, frame, pass);
        rig_expect_error(rig, BD_ERROR_NO_PIPELINE, "draw 1 of pass \"#2\"");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(depth_hides_what_is_farther_and_can_be_cleared_to_zero),
        RIG_TEST(a_stencil_masks_later_draws),
        RIG_TEST(each_blend_mixes_as_it_says),
        RIG_TEST(culling_the_viewport_and_the_scissor_limit_a_draw),
        RIG_TEST(multisampled_edges_resolve_and_samples_can_be_loaded),
        RIG_TEST(several_targets_are_written_at_once),
        RIG_TEST(vertices_and_indices_stream),
        RIG_TEST(a_new_pipeline_measures_the_same_vertices_by_its_own_stride),
        RIG_TEST(a_layout_of_the_users_feeds_instanced_and_indirect_draws),
        RIG_TEST(an_indirect_dispatch_reads_its_size_from_a_buffer),
        RIG_TEST(queries_count_samples_and_tell_the_time),
        RIG_TEST(raw_access_may_overwrite_all_state_between_two_draws),
        RIG_TEST(a_pass_with_more_bindings_than_lavapipe_survives_keeps_its_state),
        RIG_TEST(what_a_pass_has_used_may_be_destroyed_before_it_ends),
        RIG_TEST(a_pass_with_no_label_is_named_by_its_number_in_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
