// A renderer on bare webgpu.h, which makes its own pipelines, encoder and pass, and submits them.
#ifndef OWN_DEVICE_RENDERER_H
#define OWN_DEVICE_RENDERER_H

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

// Draws a strip with premultiplied alpha, from the module's `vertex_main` and `fragment_main`.
WGPURenderPipeline create_pipeline(WGPUDevice device, WGPUShaderModule module, WGPUPipelineLayout layout,
                                   WGPUTextureFormat format);

typedef struct backdrop {
    WGPURenderPipeline pipeline;
    WGPUBuffer buffer;
    WGPUBindGroup group;
} backdrop;

backdrop backdrop_create(WGPUDevice device, WGPUTextureFormat format);
void backdrop_draw(const backdrop *self, WGPUQueue queue, WGPURenderPassEncoder pass, float time,
                   const float size[2]);
void backdrop_release(const backdrop *self);

#endif
