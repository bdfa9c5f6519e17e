// Generating mip levels, by drawing each from the one above it.
#include "gpu/device.h"

// Each texel is the mean of the area that it covers, which takes three texels along an odd side.
// Loading instead of sampling serves unfilterable formats too, and still decodes sRGB.
static const char SOURCE[] =
    "@group(0) @binding(0) var flat_level: texture_2d<f32>;\n"
    "@group(0) @binding(1) var deep_level: texture_3d<f32>;\n"
    "struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) slice: u32 }\n"
    "@vertex fn cover(@builtin(vertex_index) i: u32, @builtin(instance_index) slice: u32) -> Corner {\n"
    "  return Corner(vec4f(f32(i & 1u) * 4 - 1, f32(i >> 1u) * 4 - 1, 0, 1), slice);\n"
    "}\n"
    "fn weight(size: u32, texel: u32, tap: u32) -> f32 {\n"
    "  let scale = f32(size) / f32(max(size / 2, 1));\n"
    "  let source = f32(texel * 2 + tap);\n"
    "  return max(min(source + 1, f32(texel + 1) * scale) - max(source, f32(texel) * scale), 0) / scale;\n"
    "}\n"
    "@fragment fn shrink_flat(corner: Corner) -> @location(0) vec4f {\n"
    "  let size = textureDimensions(flat_level);\n"
    "  let at = vec2u(corner.at.xy);\n"
    "  var sum = vec4f();\n"
    "  for (var y = 0u; y < 2 + size.y % 2; y++) { for (var x = 0u; x < 2 + size.x % 2; x++) {\n"
    "    sum += textureLoad(flat_level, min(at * 2 + vec2u(x, y), size - 1), 0)\n"
    "      * weight(size.x, at.x, x) * weight(size.y, at.y, y);\n"
    "  } }\n"
    "  return sum;\n"
    "}\n"
    "@fragment fn shrink_deep(corner: Corner) -> @location(0) vec4f {\n"
    "  let size = textureDimensions(deep_level);\n"
    "  let at = vec3u(vec2u(corner.at.xy), corner.slice);\n"
    "  var sum = vec4f();\n"
    "  for (var i = 0u; i < 27; i++) {\n"
    "    let tap = vec3u(i % 3, i / 3 % 3, i / 9);\n"
    "    sum += textureLoad(deep_level, min(at * 2 + tap, size - 1), 0)\n"
    "      * weight(size.x, at.x, tap.x) * weight(size.y, at.y, tap.y) * weight(size.z, at.z, tap.z);\n"
    "  }\n"
    "  return sum;\n"
    "}\n";

static WGPUTextureViewDimension dimension_of(const bd_mip_pipeline *mips) {
    return mips->volume ? WGPUTextureViewDimension_3D : WGPUTextureViewDimension_2D;
}

static void create_pipeline(WGPUDevice device, bd_mip_pipeline *mips) {
    const WGPUBindGroupLayoutEntry entry = {.binding = mips->volume,
                                            .visibility = WGPUShaderStage_Fragment,
                                            .texture = {.sampleType = WGPUTextureSampleType_UnfilterableFloat,
                                                        .viewDimension = dimension_of(mips)}};
    mips->layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &entry});
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &mips->layout});
    WGPUShaderModule module = bd_create_wgsl_module(device, "bindery mips", SOURCE);
    const WGPUColorTargetState target = {.format = mips->format, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment = {.module = module,
                                        .entryPoint =
                                            bd_string_view(mips->volume ? "shrink_deep" : "shrink_flat"),
                                        .targetCount = 1,
                                        .targets = &target};
    mips->pipeline = wgpuDeviceCreateRenderPipeline(
        device, &(WGPURenderPipelineDescriptor){
                    .layout = layout,
                    .vertex = {.module = module, .entryPoint = bd_string_view("cover")},
                    .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                    .multisample = {.count = 1, .mask = UINT32_MAX},
                    .fragment = &fragment,
                });
    wgpuShaderModuleRelease(module);
    wgpuPipelineLayoutRelease(layout);
}

static void release_pipeline(bd_gpu *gpu, bd_mip_pipeline *mips) {
    BD_RELEASE(gpu, RenderPipeline, mips->pipeline);
    BD_RELEASE(gpu, BindGroupLayout, mips->layout);
}

static const bd_mip_pipeline *find_pipeline(bd_gpu *gpu, const bd_texture_object *root) {
    bd_mip_pipeline wanted = {.format = root->format->format,
                              .volume = root->dimension == WGPUTextureViewDimension_3D};
    for (size_t i = 0; i < gpu->mip_pipelines.count; i++)
        if (gpu->mip_pipelines.items[i].format == wanted.format &&
            gpu->mip_pipelines.items[i].volume == wanted.volume)
            return &gpu->mip_pipelines.items[i];
    bd_guard_begin(gpu);
    create_pipeline(gpu->device, &wanted);
    if (bd_guard_passed(gpu, "the pipeline that makes levels of", root->object.label) &&
        (BD_ARRAY_PUSH(&gpu->allocator, gpu->mip_pipelines, wanted) || bd_raise_memory(gpu)))
        return &gpu->mip_pipelines.items[gpu->mip_pipelines.count - 1];
    release_pipeline(gpu, &wanted);
    return NULL;
}

static void draw_level(bd_gpu *gpu, WGPUCommandEncoder encoder, const bd_mip_pipeline *mips,
                       const bd_texture_object *root, uint32_t mip, uint32_t layer) {
    WGPUTextureView views[2];
    for (uint32_t i = 0; i < 2; i++)
        views[i] =
            wgpuTextureCreateView(root->raw, &(WGPUTextureViewDescriptor){.dimension = dimension_of(mips),
                                                                          .baseMipLevel = mip - 1 + i,
                                                                          .mipLevelCount = 1,
                                                                          .baseArrayLayer = layer,
                                                                          .arrayLayerCount = 1,
                                                                          .aspect = WGPUTextureAspect_All});
    const WGPUBindGroupEntry entry = {.binding = mips->volume, .textureView = views[0]};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu->device, &(WGPUBindGroupDescriptor){.layout = mips->layout, .entryCount = 1, .entries = &entry});
    gpu->stats.groups_created++;
    for (uint32_t slice = 0; slice < bd_mip_extent(root->depth, mip); slice++) {
        const WGPURenderPassColorAttachment target = {.view = views[1],
                                                      .depthSlice =
                                                          mips->volume ? slice : WGPU_DEPTH_SLICE_UNDEFINED,
                                                      .loadOp = WGPULoadOp_Clear,
                                                      .storeOp = WGPUStoreOp_Store};
        WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
            encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
        wgpuRenderPassEncoderSetPipeline(pass, mips->pipeline);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, slice);
        wgpuRenderPassEncoderEnd(pass);
        wgpuRenderPassEncoderRelease(pass);
    }
    wgpuBindGroupRelease(group);
    wgpuTextureViewRelease(views[0]);
    wgpuTextureViewRelease(views[1]);
}

bool bd_mips_generate(bd_gpu *gpu, const bd_texture_object *texture, bool at_once) {
    bd_texture_object *root = texture->root;
    const bd_subresources *part = &texture->part;
    if (part->mips == 1)
        return true;
    if (root->format->scalar != BD_SCALAR_F32 ||
        (root->format->traits & ~BD_FORMAT_FILTERS) != BD_FORMAT_RENDERS)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "levels of texture \"%s\" cannot be generated, because %s is not a float colour "
                        "format that can be drawn to; write each level with bd_texture_write",
                        root->object.label, root->format->name);
    bd_order order = BD_ORDER_EARLY;
    if (!bd_texture_check_usage(gpu, root, WGPUTextureUsage_RenderAttachment, "generating levels") ||
        !bd_texture_check_usage(gpu, root, WGPUTextureUsage_TextureBinding, "generating levels") ||
        (!at_once && !bd_upload_order(gpu, &root->object, &order)))
        return false;
    const bd_mip_pipeline *mips = find_pipeline(gpu, root);
    if (!mips)
        return false;
    WGPUCommandEncoder encoder = order == BD_ORDER_EARLY ? bd_encoder_create(gpu) : bd_frame_encoder(gpu);
    bd_guard_begin(gpu);
    for (uint32_t layer = part->first_layer; layer < part->first_layer + part->layers; layer++)
        for (uint32_t mip = part->first_mip + 1; mip < part->first_mip + part->mips; mip++)
            draw_level(gpu, encoder, mips, root, mip, layer);
    const bool drawn = bd_guard_passed(gpu, "to draw the levels of texture", root->object.label);
    return (order != BD_ORDER_EARLY || bd_submit_at_once(gpu, encoder)) && drawn;
}

bool bd_texture_generate_mips(bd_gpu *gpu, bd_texture handle) {
    const bd_texture_object *texture = bd_object_enter(gpu, BD_KIND_TEXTURE, handle.id, __func__);
    return texture && bd_mips_generate(gpu, texture, false);
}

void bd_mips_free(bd_gpu *gpu) {
    for (size_t i = 0; i < gpu->mip_pipelines.count; i++)
        release_pipeline(gpu, &gpu->mip_pipelines.items[i]);
    BD_ARRAY_FREE(&gpu->allocator, gpu->mip_pipelines);
}
