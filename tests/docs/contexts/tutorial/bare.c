// On bare WebGPU, both draws see the second write.
#include "examples/own_device/pipeline.c"
#include "triangle.wgsl.h"

#include <expect.h>

int main(void) {
    bd_device *opened = bd_device_open(NULL);
    bd_gpu *gpu = opened->gpu;
    WGPUDevice device = opened->device;
    WGPUQueue queue = bd_gpu_queue(gpu);
    const bd_texture target = create_target(gpu);
#include "bare_objects.inc"

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPURenderPassEncoder pass = begin_bare_pass(encoder, bd_texture_raw_view(gpu, target));
    wgpuRenderPassEncoderSetPipeline(pass, create_pipeline(device, triangle_create_module(device),
                                                           pipeline_layout, bd_gpu_target_format(gpu)));
    const triangle_Uniforms left = {.color = {1, 0, 0, 1}, .offset = {-0.5f, 0}};
    const triangle_Uniforms right = {.color = {0, 1, 0, 1}, .offset = {0.5f, 0}};
#include "bare_draws.inc"
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(queue, 1, &commands);

    assert(pixel_is(gpu, target, 2, 4, 0x000000) && pixel_is(gpu, target, 6, 4, 0x00ff00));
    return finish(opened);
}
