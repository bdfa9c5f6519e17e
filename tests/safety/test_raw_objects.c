// Mistakes made with raw WebGPU handles, behind Bindery's back. On their own they abort wgpu-native.
#include "safety/scene.h"

static const float BLUE[] = {0, 0, 1, 1};

static WGPUBuffer raw_buffer(const test_scene *scene, WGPUBufferUsage usage, bool mapped) {
    return wgpuDeviceCreateBuffer(
        bd_gpu_device(scene->gpu),
        &(WGPUBufferDescriptor){.usage = usage, .size = 512, .mappedAtCreation = mapped});
}

static bd_buffer import(const test_scene *scene, WGPUBufferUsage usage, bool mapped) {
    WGPUBuffer raw = raw_buffer(scene, usage, mapped);
    const bd_buffer buffer = bd_buffer_import(scene->gpu, raw, "theirs");
    wgpuBufferRelease(raw);
    return buffer;
}

static void paint_from(test_scene *scene, bd_buffer buffer) {
    bd_pass_set_buffer(scene_pass(scene), scene->tint, (bd_range){.buffer = buffer});
    bd_pass_draw(scene->pass, &COVER);
    scene_end_pass(scene);
}

static void a_destroyed_buffer_drops_the_frame_but_not_other_writes(void **state) {
    test_scene *scene = *state;
    const bd_buffer theirs = import(scene, WGPUBufferUsage_Uniform, false),
                    other = scene_buffer(scene, 16, 0);
    paint_from(scene, theirs);
    bd_buffer_write(scene->gpu, other, 0, BLUE, sizeof BLUE);
    wgpuBufferDestroy(bd_buffer_raw(scene->gpu, theirs));
    EXPECT(assert_false(scene_end(scene)), STALE_HANDLE, "buffer \"theirs\"", "wgpuBufferDestroy");
    EXPECT((paint_from(scene, theirs), scene_end(scene)), STALE_HANDLE, "buffer \"theirs\"");
    paint_from(scene, other);
    assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 0, 0, 255);
    scene_end(scene);
}

static void a_buffer_destroyed_together_with_its_handle(void **state) {
    test_scene *scene = *state;
    const bd_buffer theirs = import(scene, WGPUBufferUsage_Uniform, false);
    WGPUBuffer raw = bd_buffer_raw(scene->gpu, theirs);
    paint_from(scene, theirs);
    bd_buffer_destroy(scene->gpu, theirs);
    wgpuBufferDestroy(raw);
    EXPECT(scene_end(scene), STALE_HANDLE, "buffer \"theirs\"", "after bd_frame_end");
}

static void a_write_to_a_destroyed_buffer(void **state) {
    test_scene *scene = *state;
    const bd_buffer buffer = scene_buffer(scene, 16, 0);
    scene_frame(scene);
    bd_buffer_write(scene->gpu, buffer, 0, BLUE, sizeof BLUE);
    wgpuBufferDestroy(bd_buffer_raw(scene->gpu, buffer));
    EXPECT(scene_end(scene), STALE_HANDLE, "buffer \"data\"");
    EXPECT(assert_false(bd_buffer_write(scene->gpu, buffer, 0, BLUE, sizeof BLUE)), STALE_HANDLE,
           "buffer \"data\"");
}

static void a_destroyed_texture(void **state) {
    test_scene *scene = *state;
    const bd_texture texture = scene_texture(scene, (bd_texture_desc){0});
    const bd_texture chain = scene_texture(scene, (bd_texture_desc){.mips = 2});
    scene_begin(scene, &(bd_pass_desc){.target = texture});
    wgpuTextureDestroy(bd_texture_raw(scene->gpu, texture));
    EXPECT(scene_end(scene), STALE_HANDLE, "texture \"image\"", "wgpuTextureDestroy");
    wgpuTextureDestroy(bd_texture_raw(scene->gpu, chain));
    EXPECT(bd_texture_generate_mips(scene->gpu, chain), STALE_HANDLE, "texture \"image\"");
}

static void a_buffer_left_mapped_is_unmapped_and_keeps_its_writes(void **state) {
    test_scene *scene = *state;
    const WGPUBufferUsage usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst;
    EXPECT((paint_from(scene, import(scene, usage, true)), assert_true(scene_end(scene))), MAPPED,
           "\"theirs\"", "wgpuBufferUnmap");
    for (int in_frame = 0; in_frame < 2; in_frame++) {
        const bd_buffer theirs = import(scene, usage, true);
        if (in_frame)
            scene_frame(scene);
        bd_buffer_write(scene->gpu, theirs, 0, BLUE, sizeof BLUE);
        paint_from(scene, theirs);
        EXPECT(assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 0, 0, 255), MAPPED, "\"theirs\"");
    }
    EXPECT(bd_buffer_write(scene->gpu,
                           import(scene, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, false), 0, BLUE,
                           16),
           MAPPED, "\"theirs\"", "can be mapped");
}

static void a_raw_object_imported_twice_lasts_until_both_are_destroyed(void **state) {
    test_scene *scene = *state;
    const bd_buffer first = bd_buffer_create(scene->gpu, &(bd_buffer_desc){"data", 16, .data = BLUE});
    const bd_buffer second = bd_buffer_import(scene->gpu, bd_buffer_raw(scene->gpu, first), NULL);
    bd_buffer_destroy(scene->gpu, first);
    paint_from(scene, second);
    assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 0, 0, 255);
    bd_buffer_destroy(scene->gpu, second);
    EXPECT(paint_from(scene, second), STALE_HANDLE, "\"data\"");
}

static void paint_from_raw_group(test_scene *scene, uint64_t size, uint32_t offset, size_t offset_count) {
    const WGPUBindGroupLayoutEntry entry = {
        .visibility = WGPUShaderStage_Fragment,
        .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}};
    const bd_pipeline pipeline =
        rig_pipeline(scene->rig, &(bd_pipeline_desc){.shader = &scene->shader,
                                                     .layouts[0] = &(WGPUBindGroupLayoutDescriptor){
                                                         .entryCount = 1, .entries = &entry}});
    const WGPUBindGroupEntry held = {.buffer = raw_buffer(scene, WGPUBufferUsage_Uniform, false),
                                     .size = size};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        bd_gpu_device(scene->gpu),
        &(WGPUBindGroupDescriptor){.layout = bd_pipeline_raw_group_layout(scene->gpu, pipeline, 0),
                                   .entryCount = 1,
                                   .entries = &held});
    bd_pass_set_pipeline(scene_pass(scene), pipeline);
    bd_pass_set_raw_group(scene->pass, 0, group, &offset, offset_count);
    wgpuBindGroupRelease(group);
    wgpuBufferRelease(held.buffer);
    bd_pass_draw(scene->pass, &COVER);
    scene_end(scene);
}

static void a_raw_group_that_does_not_fit(void **state) {
    test_scene *scene = *state;
    EXPECT(paint_from_raw_group(scene, 16, 16, 1), MISALIGNED, "@group(0) @binding(0)", "offset of 16",
           "256");
    EXPECT(paint_from_raw_group(scene, 16, 0, 0), LAYOUT_MISMATCH, "0 dynamic offsets", "has 1");
    EXPECT(paint_from_raw_group(scene, 16, 1024, 1), WEBGPU, "dropped", "1024", "overrun");
    EXPECT(paint_from_raw_group(scene, 8, 0, 1), WEBGPU, "dropped", "8", "16");
}

static void faulty_commands_on_a_raw_encoder(void **state) {
    test_scene *scene = *state;
    wgpuRenderPassEncoderDraw(bd_pass_enter_raw(scene_begin(scene, NULL)), 3, 1, 0, 0);
    bd_pass_leave_raw(scene->pass);
    EXPECT(assert_false(scene_end(scene)), WEBGPU, "dropped", "pipeline");

    WGPUComputePassEncoder left_open =
        wgpuCommandEncoderBeginComputePass(bd_frame_raw(scene_frame(scene)), NULL);
    EXPECT(assert_false(scene_end(scene)), WEBGPU, "dropped", "locked");
    wgpuComputePassEncoderRelease(left_open);

    wgpuCommandBufferRelease(wgpuCommandEncoderFinish(bd_frame_raw(scene_frame(scene)), NULL));
    EXPECT(assert_false(scene_end(scene)), WEBGPU, "dropped", "ended");
}

static void an_encoder_of_the_users_out_of_turn(void **state) {
    test_scene *scene = *state;
    const bd_frame_desc own = {scene->rig->target,
                               wgpuDeviceCreateCommandEncoder(bd_gpu_device(scene->gpu), NULL)};
    EXPECT(bd_frame_end(bd_frame_begin(scene->gpu, &own)), UNBALANCED, "bd_frame_upload");
    scene->frame = bd_frame_begin(scene->gpu, &own);
    EXPECT((bd_frame_flush(scene->frame), bd_frame_upload(scene->frame)), UNBALANCED, "cannot be flushed");
    bd_frame_upload(scene->frame = bd_frame_begin(scene->gpu, &own));
    EXPECT(scene_begin(scene, NULL), UNBALANCED, "after bd_frame_upload");

    wgpuCommandBufferRelease(wgpuCommandEncoderFinish(own.encoder, NULL));
    scene->frame = bd_frame_begin(scene->gpu, &own);
    EXPECT((bd_pass_end(bd_pass_begin(scene->frame, NULL)), bd_frame_upload(scene->frame)), WEBGPU, "pass",
           "ended");
    wgpuCommandEncoderRelease(own.encoder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_destroyed_buffer_drops_the_frame_but_not_other_writes),
        SCENE_TEST(a_buffer_destroyed_together_with_its_handle),
        SCENE_TEST(a_write_to_a_destroyed_buffer),
        SCENE_TEST(a_destroyed_texture),
        SCENE_TEST(a_buffer_left_mapped_is_unmapped_and_keeps_its_writes),
        SCENE_TEST(a_raw_object_imported_twice_lasts_until_both_are_destroyed),
        SCENE_TEST(a_raw_group_that_does_not_fit),
        SCENE_TEST(faulty_commands_on_a_raw_encoder),
        SCENE_TEST(an_encoder_of_the_users_out_of_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
