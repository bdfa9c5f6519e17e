// Bindery inside someone else's renderer: their encoder, their pass, their objects and layouts.
#include "gpu/patch.h"

static void submit(const test_rig *rig, bd_frame *frame, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    assert_true(bd_frame_upload(frame));
    wgpuQueueSubmit(bd_gpu_queue(rig->gpu), 1, &commands);
    assert_true(bd_frame_end(frame));
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

static void a_frame_records_into_the_users_encoder_and_texture(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    WGPUBuffer raw = wgpuDeviceCreateBuffer(
        rig->device->device,
        &(WGPUBufferDescriptor){.size = sizeof(patch),
                                .usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst});
    const bd_buffer buffer = bd_buffer_import(rig->gpu, raw, "theirs");
    wgpuBufferRelease(raw);
    const bd_texture target =
        bd_texture_import(rig->gpu, bd_texture_raw(rig->gpu, rig->target), "their target");
    for (int i = 0; i < 5; i++) {
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->device->device, NULL);
        bd_frame *frame = bd_frame_begin(rig->gpu, &(bd_frame_desc){.target = target, .encoder = encoder});
        bd_buffer_write(rig->gpu, buffer, 0, &(patch){.box = {8, 0, 8, 8}, .color = {0, (float)i / 5, 0, 1}},
                        sizeof(patch));
        const bd_pass pass = bd_pass_begin(frame, NULL);
        paint(pass, &brush, (patch){.box = WHOLE, .color = {(float)i / 5, 0, 0, 1}});
        bd_pass_set_buffer(pass, brush.slot, (bd_range){.buffer = buffer});
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
        bd_pass_end(pass);
        submit(rig, frame, encoder);
        const bd_test_image *image = rig_read(rig, rig->target);
        assert_pixel(image, 4, 4, i * 51, 0, 0);
        assert_pixel(image, 12, 4, 0, i * 51, 0);
    }
}

static void the_stream_alone_feeds_the_users_pipeline_in_the_users_pass(void **state) {
    test_rig *rig = *state;
    const painter layout = painter_create(rig, (bd_pipeline_desc){.layout_only = true});
    WGPUShaderModule module = bd_shader_raw(rig->gpu, &layout.shader);
    const WGPUFragmentState fragment = {.module = module,
                                        .entryPoint = {"paint", WGPU_STRLEN},
                                        .targetCount = 1,
                                        .targets =
                                            &(WGPUColorTargetState){.format = WGPUTextureFormat_RGBA8Unorm,
                                                                    .writeMask = WGPUColorWriteMask_All}};
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(
        rig->device->device,
        &(WGPURenderPipelineDescriptor){.layout = bd_pipeline_raw_layout(rig->gpu, layout.pipeline),
                                        .vertex = {.module = module, .entryPoint = {"place", WGPU_STRLEN}},
                                        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                        .multisample = {.count = 1, .mask = UINT32_MAX},
                                        .fragment = &fragment});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->device->device, NULL);
    const WGPURenderPassColorAttachment color = {.view = bd_texture_raw_view(rig->gpu, rig->target),
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Clear,
                                                 .storeOp = WGPUStoreOp_Store};
    bd_frame *frame = bd_frame_begin(rig->gpu, &(bd_frame_desc){.encoder = encoder});
    WGPURenderPassEncoder raw = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &color});
    const bd_pass pass = bd_pass_adopt(frame, raw);
    wgpuRenderPassEncoderSetPipeline(raw, pipeline);
    bd_pass_set_pipeline(pass, layout.pipeline);
    for (int i = 0; i < 20; i++) {
        bd_pass_set_value(pass, layout.slot,
                          &(patch){.box = {(float)i, 0, 1, 1}, .color = {(float)i / 51, 0, 0, 1}});
        assert_true(bd_pass_bind(pass));
        wgpuRenderPassEncoderDraw(raw, 6, 1, 0, 0);
    }
    // Bindery's own draws, batched, go into the same pass.
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    for (int i = 0; i < 20; i++)
        paint(pass, &brush, (patch){.box = {(float)i, 1, 1, 1}, .color = {0, (float)i / 51, 0, 1}});
    bd_pass_end(pass);
    wgpuRenderPassEncoderEnd(raw);
    wgpuRenderPassEncoderRelease(raw);
    submit(rig, frame, encoder);
    wgpuRenderPipelineRelease(pipeline);
    const bd_test_image *image = rig_read(rig, rig->target);
    for (uint32_t x = 0; x < 20; x++) {
        assert_pixel(image, x, 0, (int)x * 5, 0, 0);
        assert_pixel(image, x, 1, 0, (int)x * 5, 0);
    }
}

static void a_supplied_layout_takes_the_users_bind_group(void **state) {
    test_rig *rig = *state;
    const WGPUBindGroupLayoutEntry entry = {
        .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment | WGPUShaderStage_Compute,
        .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}};
    const WGPUBindGroupLayoutDescriptor desc = {.entryCount = 1, .entries = &entry};
    const painter brush = painter_create(rig, (bd_pipeline_desc){.layouts = {&desc}});
    const bd_buffer buffer = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 512});
    bd_buffer_write(rig->gpu, buffer, 256, &(patch){.box = WHOLE, .color = GREEN}, sizeof(patch));
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        rig->device->device,
        &(WGPUBindGroupDescriptor){.layout = bd_pipeline_raw_group_layout(rig->gpu, brush.pipeline, 0),
                                   .entryCount = 1,
                                   .entries = &(WGPUBindGroupEntry){.buffer = bd_buffer_raw(rig->gpu, buffer),
                                                                    .size = sizeof(patch)}});
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(pass, brush.pipeline);
    bd_pass_set_raw_group(pass, 0, group, &(uint32_t){256}, 1);
    wgpuBindGroupRelease(group);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
    assert_pixel(finish(rig, frame, pass), 5, 5, 0, 255, 0);
}

static void pipelines_with_the_same_needs_share_a_layout(void **state) {
    test_rig *rig = *state;
    const painter first = painter_create(rig, (bd_pipeline_desc){0});
    const painter second = painter_create(rig, (bd_pipeline_desc){.targets[0].blend = BD_BLEND_ADD});
    assert_ptr_equal(bd_pipeline_raw_layout(rig->gpu, first.pipeline),
                     bd_pipeline_raw_layout(rig->gpu, second.pipeline));
    bd_pipeline_destroy(rig->gpu, first.pipeline);
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    paint(pass, &second, (patch){.box = WHOLE, .color = GREEN});
    assert_pixel(finish(rig, frame, pass), 5, 5, 0, 255, 0);
}

static void a_supplied_layout_with_no_size_takes_each_shaders_own(void **state) {
    test_rig *rig = *state;
    const WGPUBindGroupLayoutEntry entry = {.visibility = WGPUShaderStage_Compute,
                                            .buffer.type = WGPUBufferBindingType_Uniform};
    const WGPUBindGroupLayoutDescriptor layout = {.entryCount = 1, .entries = &entry};
    probe run = probe_begin(rig, PROBE("@group(0) @binding(0) var<uniform> u: vec4u;", "out[0] = u.w;"),
                            (bd_pipeline_desc){.layouts = {&layout}});
    const bd_shader small =
        rig_shader(rig, PROBE("@group(0) @binding(0) var<uniform> u: u32;", "out[1] = u;"));
    const bd_pipeline pipeline =
        rig_pipeline(rig, &(bd_pipeline_desc){.shader = &small, .layouts = {&layout}});
    const bd_buffer buffer =
        bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 16, .data = (uint32_t[]){1, 2, 3, 4}});
    for (uint64_t size = 16; size >= 4; size /= 4) {
        WGPUBindGroup group = wgpuDeviceCreateBindGroup(
            rig->device->device,
            &(WGPUBindGroupDescriptor){
                .layout = bd_pipeline_raw_group_layout(rig->gpu, pipeline, 0),
                .entryCount = 1,
                .entries = &(WGPUBindGroupEntry){.buffer = bd_buffer_raw(rig->gpu, buffer), .size = size}});
        bd_pass_set_raw_group(run.pass, 0, group, NULL, 0);
        wgpuBindGroupRelease(group);
        bd_pass_dispatch(run.pass, 1, 1, 1);
        bd_pass_set_pipeline(run.pass, pipeline);
    }
    assert_words(probe_end(rig, &run), 4, 1);
}

static void raw_commands_fall_between_binderys_in_order(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(rig, PROBE("", "out[0] += 1; out[1] += 1;"), (bd_pipeline_desc){0});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    wgpuComputePassEncoderDispatchWorkgroups(bd_pass_enter_raw_compute(run.pass), 1, 1, 1);
    bd_pass_leave_raw(run.pass);
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_end(run.pass);
    WGPUBuffer raw = bd_buffer_raw(rig->gpu, run.out);
    wgpuCommandEncoderClearBuffer(bd_frame_raw(run.frame), raw, 4, 8);
    bd_buffer_write(rig->gpu, run.out, 8, &(uint32_t){9}, 4);
    bd_frame_end(run.frame);
    assert_true(bd_buffer_read(rig->gpu, run.out, 0, run.results, 12));
    assert_words(run.results, 3, 0, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_frame_records_into_the_users_encoder_and_texture),
        RIG_TEST(the_stream_alone_feeds_the_users_pipeline_in_the_users_pass),
        RIG_TEST(a_supplied_layout_takes_the_users_bind_group),
        RIG_TEST(pipelines_with_the_same_needs_share_a_layout),
        RIG_TEST(a_supplied_layout_with_no_size_takes_each_shaders_own),
        RIG_TEST(raw_commands_fall_between_binderys_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
