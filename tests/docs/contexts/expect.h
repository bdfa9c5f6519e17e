// What the programs around the manual's fragments share. They draw to a target of 8 by 8 pixels.
#include <bindery/app.h>

#include <assert.h>

enum { SIDE = 8 };

// `color` is 0xRRGGBB.
static inline bool pixel_is(bd_gpu *gpu, bd_texture texture, uint32_t x, uint32_t y, int color) {
    uint8_t pixel[4];
    const bd_region region = {.texture = texture, .x = x, .y = y, .width = 1, .height = 1};
    return bd_texture_read(gpu, &region, pixel, sizeof pixel) &&
           (pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == color;
}

static inline bd_texture create_target(bd_gpu *gpu) {
    return bd_texture_create(gpu, &(bd_texture_desc){.width = SIDE, .height = SIDE});
}

static inline WGPURenderPassEncoder begin_bare_pass(WGPUCommandEncoder encoder, WGPUTextureView view) {
    const WGPURenderPassColorAttachment target = {.view = view,
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = WGPULoadOp_Clear,
                                                  .storeOp = WGPUStoreOp_Store};
    return wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
}

// The exit status.
static inline int finish(bd_device *device) {
    const bool fine = bd_device_check(device) && bd_gpu_error_count(device->gpu) == 0;
    bd_device_close(device);
    return !fine;
}
