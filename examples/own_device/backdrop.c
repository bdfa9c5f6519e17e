// The first step: adopt only the generated header (`--emit webgpu`). It gives the struct, the layouts
// and the bind group, and this file needs no Bindery library.
#include "renderer.h"

#include "backdrop.wgsl.h"

backdrop backdrop_create(WGPUDevice device, WGPUTextureFormat format) {
    WGPUShaderModule module = backdrop_create_module(device);
    WGPUPipelineLayout layout = backdrop_create_pipeline_layout(device);
    WGPUBindGroupLayout group_layout = backdrop_create_group0_layout(device);
    const WGPUBufferDescriptor buffer = {.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                         .size = sizeof(backdrop_Pond)};
    backdrop self = {.pipeline = create_pipeline(device, module, layout, format),
                     .buffer = wgpuDeviceCreateBuffer(device, &buffer)};
    self.group = backdrop_create_bind_group0(device, group_layout,
                                             &(backdrop_group0_resources){.pond.buffer = self.buffer});
    wgpuBindGroupLayoutRelease(group_layout);
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
    return self;
}

void backdrop_draw(const backdrop *self, WGPUQueue queue, WGPURenderPassEncoder pass, float time,
                   const float size[2]) {
    const backdrop_Pond pond = {.color = {0.04f, 0.24f, 0.28f}, .time = time, .size = {size[0], size[1]}};
    wgpuQueueWriteBuffer(queue, self->buffer, 0, &pond, sizeof pond);
    wgpuRenderPassEncoderSetPipeline(pass, self->pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, backdrop_pond_GROUP, self->group, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
}

void backdrop_release(const backdrop *self) {
    wgpuBindGroupRelease(self->group);
    wgpuBufferRelease(self->buffer);
    wgpuRenderPipelineRelease(self->pipeline);
}
