// The app layer's device and texture stand in for the renderer's own.
#include "fog.wgsl.h"

#include <expect.h>

static void draw_in_own_pass(bd_gpu *gpu, bd_pipeline pipeline, WGPUTexture texture) {
    WGPUQueue queue = bd_gpu_queue(gpu);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(bd_gpu_device(gpu), NULL);
#include "begin.inc"
    WGPURenderPassEncoder render_pass = begin_bare_pass(encoder, wgpuTextureCreateView(texture, NULL));
#include "adopt.inc"
    wgpuRenderPassEncoderEnd(render_pass);
    wgpuRenderPassEncoderRelease(render_pass);
#include "submit.inc"
}

int main(void) {
    bd_device *renderer = bd_device_open(NULL);
    WGPUDevice device = renderer->device;
    WGPUAdapter adapter = renderer->adapter;
    WGPUInstance instance = renderer->instance;
    const bd_texture screen = create_target(renderer->gpu);
    WGPUTexture texture = bd_texture_raw(renderer->gpu, screen);
#include "device.inc"
#include "frame.inc"
    assert(pixel_is(renderer->gpu, screen, 4, 4, 0xff0000));
    draw_in_own_pass(gpu, pipeline, texture);
    assert(pixel_is(renderer->gpu, screen, 4, 4, 0x00ff00) && bd_gpu_error_count(gpu) == 0);
    bd_gpu_destroy(gpu);
    return finish(renderer);
}
