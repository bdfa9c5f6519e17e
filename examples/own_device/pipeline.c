#include "renderer.h"

WGPURenderPipeline create_pipeline(WGPUDevice device, WGPUShaderModule module, WGPUPipelineLayout layout,
                                   WGPUTextureFormat format) {
    const WGPUBlendComponent over = {.operation = WGPUBlendOperation_Add,
                                     .srcFactor = WGPUBlendFactor_One,
                                     .dstFactor = WGPUBlendFactor_OneMinusSrcAlpha};
    const WGPUColorTargetState target = {
        .format = format, .blend = &(WGPUBlendState){over, over}, .writeMask = WGPUColorWriteMask_All};
    const WGPURenderPipelineDescriptor descriptor = {
        .layout = layout,
        .vertex = {.module = module, .entryPoint = {"vertex_main", WGPU_STRLEN}},
        .primitive.topology = WGPUPrimitiveTopology_TriangleStrip,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &(WGPUFragmentState){.module = module,
                                         .entryPoint = {"fragment_main", WGPU_STRLEN},
                                         .targetCount = 1,
                                         .targets = &target}};
    return wgpuDeviceCreateRenderPipeline(device, &descriptor);
}
