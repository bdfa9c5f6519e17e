// Drawing with what `--emit webgpu` generates. Bindery only opens the device and holds the resources.
#include "raw.wgsl.h"

#include "support/support.h"

#include <bindery/app.h>

static WGPUStringView text(const char *string) {
    return (WGPUStringView){.data = string, .length = WGPU_STRLEN};
}

static WGPUBuffer buffer_of(bd_gpu *gpu, const void *data, size_t size) {
    return bd_buffer_raw(gpu, bd_buffer_create(gpu, &(bd_buffer_desc){.data = data, .size = size}));
}

static WGPURenderPipeline create_pipeline(WGPUDevice device) {
    WGPUShaderModule module = raw_create_module(device);
    WGPUPipelineLayout layout = raw_create_pipeline_layout(device);
    WGPUVertexAttribute attributes[raw_place_ATTRIBUTES];
    const WGPUVertexBufferLayout vertices = raw_place_vertex_layout(attributes);
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(
        device, &(WGPURenderPipelineDescriptor){
                    .layout = layout,
                    .vertex = {.module = module,
                               .entryPoint = text("place"),
                               .bufferCount = 1,
                               .buffers = &vertices,
                               .constantCount = 1,
                               .constants = &(WGPUConstantEntry){.key = text(raw_alpha_KEY), .value = 0.8}},
                    .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                    .multisample = {.count = 1, .mask = UINT32_MAX},
                    .fragment =
                        &(WGPUFragmentState){
                            .module = module,
                            .entryPoint = text("shade"),
                            .constantCount = 1,
                            .constants = &(WGPUConstantEntry){.key = text(raw_alpha_KEY), .value = 0.8},
                            .targetCount = 1,
                            .targets = &(WGPUColorTargetState){.format = WGPUTextureFormat_RGBA8Unorm,
                                                               .writeMask = WGPUColorWriteMask_All}},
                });
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
    return pipeline;
}

static void set_groups(WGPURenderPassEncoder pass, WGPUDevice device, const raw_group0_resources *first,
                       const raw_group2_resources *last) {
    WGPUBindGroupLayout layouts[] = {raw_create_group0_layout(device), raw_create_group1_layout(device),
                                     raw_create_group2_layout(device)};
    WGPUBindGroup groups[] = {raw_create_bind_group0(device, layouts[0], first),
                              raw_create_bind_group1(device, layouts[1]),
                              raw_create_bind_group2(device, layouts[2], last)};
    for (uint32_t i = 0; i < 3; i++) {
        wgpuRenderPassEncoderSetBindGroup(pass, i, groups[i], 0, NULL);
        wgpuBindGroupRelease(groups[i]);
        wgpuBindGroupLayoutRelease(layouts[i]);
    }
}

static void generated_layouts_and_groups_draw_the_right_pixels(void **) {
    bd_device *device = bd_device_open(NULL);
    assert_non_null(device);
    bd_gpu *gpu = device->gpu;
    const raw_place_vertex corners[] = {{0.5f, {-1, -1}}, {0.5f, {3, -1}}, {0.5f, {-1, 3}}};
    const bd_texture image = bd_texture_create(
        gpu, &(bd_texture_desc){.width = 1, .data = (uint8_t[]){0, 0, 153, 0}, .data_size = 4});
    const bd_texture target = bd_texture_create(gpu, &(bd_texture_desc){.width = 2});
    const raw_group0_resources first = {.shift.buffer = buffer_of(gpu, (float[]){1, 0}, raw_shift_SIZE)};
    const raw_group2_resources last = {
        .paint.buffer = buffer_of(gpu, &(raw_Paint){.green = 0.4f, .tint.red = 0.4f}, raw_paint_SIZE),
        .image = bd_texture_raw_view(gpu, image),
        .nearest = bd_sampler_raw(gpu, bd_sampler_create(gpu, &(bd_sampler_desc){0})),
    };
    WGPUBuffer vertices = buffer_of(gpu, corners, sizeof corners);
    WGPURenderPipeline pipeline = create_pipeline(device->device);

    bd_frame *frame = bd_frame_begin(gpu, NULL);
    const WGPURenderPassColorAttachment attachment = {.view = bd_texture_raw_view(gpu, target),
                                                      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                      .loadOp = WGPULoadOp_Clear,
                                                      .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        bd_frame_raw(frame),
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    set_groups(pass, device->device, &first, &last);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, vertices, 0, sizeof corners);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    wgpuRenderPipelineRelease(pipeline);
    assert_true(bd_frame_end(frame));

    uint8_t pixels[8];
    assert_true(bd_texture_read(gpu, &(bd_region){.texture = target}, pixels, sizeof pixels));
    assert_memory_equal(pixels, ((uint8_t[]){0, 0, 0, 0, 51, 102, 153, 204}), sizeof pixels);
    assert_true(bd_device_check(device));
    assert_int_equal(bd_gpu_error_count(gpu), 0);
    bd_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_layouts_and_groups_draw_the_right_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
