// A renderer on bare webgpu.h takes up Bindery in two steps: see backdrop.c, then flower.c.
// The app layer stands in for that renderer's platform code: all it lends is a device and a view.
#include "flower.h"
#include "renderer.h"

#include <bindery/app.h>

typedef struct renderer {
    WGPUDevice device;
    WGPUQueue queue;
    bd_gpu *stream;
    backdrop backdrop;
    flower flower;
} renderer;

static void render(const renderer *self, WGPUTextureView view, float time, const float size[2]) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(self->device, NULL);
    bd_frame *frame = bd_frame_begin(self->stream, &(bd_frame_desc){.encoder = encoder});

    const WGPURenderPassColorAttachment target = {.view = view,
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = WGPULoadOp_Clear,
                                                  .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
    backdrop_draw(&self->backdrop, self->queue, pass, time, size);
    flower_draw(&self->flower, frame, pass, time, size[0] / size[1]);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);

    // One call before the submit sends the streamed values, and one after it recycles their memory.
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    if (bd_frame_upload(frame))
        wgpuQueueSubmit(self->queue, 1, &commands);
    bd_frame_end(frame);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

static void stop(bd_gpu *platform, void *user) {
    (void)platform;
    const renderer *self = user;
    if (self->flower.pipeline)
        wgpuRenderPipelineRelease(self->flower.pipeline);
    backdrop_release(&self->backdrop);
    bd_gpu_destroy(self->stream);
}

static bool start(bd_gpu *platform, void *user) {
    renderer *self = user;
    const WGPUTextureFormat format = bd_gpu_target_format(platform);
    self->device = bd_gpu_device(platform);
    self->queue = bd_gpu_queue(platform);
    self->backdrop = backdrop_create(self->device, format);
    self->stream = bd_gpu_create(&(bd_gpu_desc){.device = self->device});
    self->flower = flower_create(self->stream, format);
    if (!self->flower.pipeline)
        stop(platform, self);
    return self->flower.pipeline != NULL;
}

static void draw(bd_frame *platform, const bd_input *input, void *user) {
    const renderer *self = user;
    WGPUTextureView view = bd_texture_raw_view(bd_frame_gpu(platform), bd_frame_target(platform));
    render(self, view, (float)input->time, (const float[2]){(float)input->width, (float)input->height});
    if (bd_gpu_error_count(self->stream))
        bd_app_quit(input->app, 1);
}

int main(int argc, char **argv) {
    renderer self = {0};
    return bd_app_run(&(bd_app_desc){.title = "Own device",
                                     .start = start,
                                     .draw = draw,
                                     .stop = stop,
                                     .user = &self,
                                     .argc = argc,
                                     .argv = argv});
}
