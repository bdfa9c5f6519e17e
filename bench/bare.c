#include "bare.h"

#include <stdlib.h>

#define KINDS(X) \
    X(Buffer)    \
    X(BindGroupLayout) X(BindGroup) X(ShaderModule) X(PipelineLayout) X(RenderPipeline) X(ComputePipeline)
#define RELEASER(Kind)                         \
    static void release_##Kind(void *handle) { \
        wgpu##Kind##Release(handle);           \
    }
KINDS(RELEASER)

struct bench_kept {
    void *handle;
    void (*release)(void *handle);
};

static const bd_allocator heap = {0};

static void *keep(bench_run *run, void (*release)(void *handle), void *handle) {
    if (!BD_ARRAY_PUSH(&heap, run->kept, (struct bench_kept){handle, release}))
        abort();
    return handle;
}

void *bare_allocate(bench_run *run, size_t size) {
    return keep(run, free, bench_allocate(size));
}

void bare_release(bench_run *run) {
    for (size_t i = run->kept.count; i-- > 0;)
        run->kept.items[i].release(run->kept.items[i].handle);
    BD_ARRAY_FREE(&heap, run->kept);
}

static WGPUStringView view_of(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

// ---- Resources ---------------------------------------------------------------------------------

WGPUBuffer bare_buffer(bench_run *run, WGPUBufferUsage usage, size_t size, const void *data) {
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        run->device, &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = size});
    if (data)
        wgpuQueueWriteBuffer(run->queue, buffer, 0, data, size);
    return keep(run, release_Buffer, buffer);
}

WGPUBindGroupLayout bare_layout(bench_run *run, const WGPUBindGroupLayoutEntry *entries, size_t count) {
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = count, .entries = entries};
    return keep(run, release_BindGroupLayout, wgpuDeviceCreateBindGroupLayout(run->device, &descriptor));
}

WGPUBindGroup bare_group(bench_run *run, WGPUBindGroupLayout layout, const WGPUBindGroupEntry *entries,
                         size_t count) {
    const WGPUBindGroupDescriptor descriptor = {.layout = layout, .entryCount = count, .entries = entries};
    return keep(run, release_BindGroup, wgpuDeviceCreateBindGroup(run->device, &descriptor));
}

bare_values bare_values_create(bench_run *run, WGPUBindGroupLayoutEntry entry, size_t count) {
    const uint64_t size = entry.buffer.minBindingSize;
    const bool uniform = entry.buffer.type == WGPUBufferBindingType_Uniform;
    entry.buffer.hasDynamicOffset = true;
    bare_values values = {.layout = bare_layout(run, &entry, 1),
                          .stride = (uint32_t)bd_round_up(size, BARE_OFFSET_STEP)};
    values.size = count * values.stride;
    values.memory = bare_allocate(run, values.size);
    values.buffer =
        bare_buffer(run, uniform ? WGPUBufferUsage_Uniform : WGPUBufferUsage_Storage, values.size, NULL);
    values.group =
        bare_group(run, values.layout,
                   &(WGPUBindGroupEntry){.binding = entry.binding, .buffer = values.buffer, .size = size}, 1);
    return values;
}

void bare_values_send(bench_run *run, const bare_values *values) {
    wgpuQueueWriteBuffer(run->queue, values->buffer, 0, values->memory, values->size);
}

static void on_mapped(WGPUMapAsyncStatus, WGPUStringView, void *mapped, void *) {
    *(bool *)mapped = true;
}

void bare_map(WGPUBuffer buffer, WGPUMapMode mode, size_t size, bool *mapped) {
    *mapped = false;
    wgpuBufferMapAsync(buffer, mode, 0, size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = mapped});
}

void bare_ring_create(bench_run *run, bare_ring *ring, size_t size) {
    const WGPUBufferDescriptor descriptor = {
        .usage = WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc, .size = size, .mappedAtCreation = true};
    *ring = (bare_ring){.size = size};
    for (size_t i = 0; i < BENCH_IN_FLIGHT; i++) {
        ring->buffers[i] = keep(run, release_Buffer, wgpuDeviceCreateBuffer(run->device, &descriptor));
        ring->mapped[i] = true;
    }
}

void *bare_ring_open(bench_run *run, bare_ring *ring) {
    while (!ring->mapped[ring->turn])
        wgpuDevicePoll(run->device, true, NULL);
    return wgpuBufferGetMappedRange(ring->buffers[ring->turn], 0, ring->size);
}

WGPUBuffer bare_ring_close(bare_ring *ring) {
    wgpuBufferUnmap(ring->buffers[ring->turn]);
    return ring->buffers[ring->turn];
}

void bare_ring_recall(bare_ring *ring) {
    bare_map(ring->buffers[ring->turn], WGPUMapMode_Write, ring->size, &ring->mapped[ring->turn]);
    ring->turn = (ring->turn + 1) % BENCH_IN_FLIGHT;
}

// ---- Pipelines ---------------------------------------------------------------------------------

WGPUShaderModule bare_module(bench_run *run, const char *source) {
    WGPUShaderSourceWGSL code = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = view_of(source)};
    const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &code.chain};
    return keep(run, release_ShaderModule, wgpuDeviceCreateShaderModule(run->device, &descriptor));
}

WGPUPipelineLayout bare_pipeline_layout(bench_run *run, const WGPUBindGroupLayout groups[2],
                                        uint32_t immediate_size) {
    WGPUPipelineLayoutExtras extras = {
        .chain.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras,
        .pushConstantRangeCount = 1,
        .pushConstantRanges = &(WGPUPushConstantRange){.stages = BARE_BOTH_STAGES, .end = immediate_size}};
    return keep(run, release_PipelineLayout,
                wgpuDeviceCreatePipelineLayout(
                    run->device,
                    &(WGPUPipelineLayoutDescriptor){.nextInChain = immediate_size ? &extras.chain : NULL,
                                                    .bindGroupLayoutCount = groups[1] ? 2 : groups[0] != NULL,
                                                    .bindGroupLayouts = groups}));
}

WGPURenderPipeline bare_pipeline_unkept(bench_run *run, const bare_pipeline_desc *desc) {
    const bd_override_value *override = desc->fragment_override;
    const WGPUConstantEntry constant = {.key = view_of(override ? override->name : NULL),
                                        .value = override ? override->value : 0};
    const WGPUVertexBufferLayout corners = {.stepMode = WGPUVertexStepMode_Vertex,
                                            .arrayStride = sizeof(float[2]),
                                            .attributeCount = 1,
                                            .attributes =
                                                &(WGPUVertexAttribute){.format = WGPUVertexFormat_Float32x2}};
    const WGPUFragmentState fragment = {.module = desc->module,
                                        .entryPoint = view_of(desc->fragment),
                                        .constantCount = override != NULL,
                                        .constants = &constant,
                                        .targetCount = 1,
                                        .targets =
                                            &(WGPUColorTargetState){.format = WGPUTextureFormat_RGBA8Unorm,
                                                                    .writeMask = WGPUColorWriteMask_All}};
    const WGPURenderPipelineDescriptor descriptor = {.layout = desc->layout,
                                                     .vertex = {.module = desc->module,
                                                                .entryPoint = view_of(desc->vertex),
                                                                .bufferCount = desc->corners,
                                                                .buffers = &corners},
                                                     .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                                     .multisample = {.count = 1, .mask = UINT32_MAX},
                                                     .fragment = &fragment};
    return wgpuDeviceCreateRenderPipeline(run->device, &descriptor);
}

WGPURenderPipeline bare_pipeline(bench_run *run, const bare_pipeline_desc *desc) {
    return keep(run, release_RenderPipeline, bare_pipeline_unkept(run, desc));
}

WGPUComputePipeline bare_compute_pipeline(bench_run *run, WGPUShaderModule module, const char *entry_point,
                                          WGPUBindGroupLayout groups[2]) {
    const WGPUComputePipelineDescriptor descriptor = {
        .layout = bare_pipeline_layout(run, groups, 0),
        .compute = {.module = module, .entryPoint = view_of(entry_point)}};
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(run->device, &descriptor);
    return keep(run, release_ComputePipeline, pipeline);
}

// ---- Frames ------------------------------------------------------------------------------------

WGPUCommandEncoder bare_begin(bench_run *run) {
    if (run->submits >= BENCH_IN_FLIGHT)
        wgpuDevicePoll(run->device, true, &run->tickets[run->submits % BENCH_IN_FLIGHT]);
    return wgpuDeviceCreateCommandEncoder(run->device, NULL);
}

void bare_submit(bench_run *run, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    run->tickets[run->submits++ % BENCH_IN_FLIGHT] = wgpuQueueSubmitForIndex(run->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

WGPUTextureView bare_target(bench_run *run) {
    return run->target_view ? run->target_view
                            : (run->target_view = bd_texture_raw_view(run->gpu, run->target));
}

WGPURenderPassEncoder bare_begin_pass(bench_run *run, WGPUCommandEncoder encoder, bool keep_target) {
    const WGPURenderPassColorAttachment attachment = {.view = bare_target(run),
                                                      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                      .loadOp =
                                                          keep_target ? WGPULoadOp_Load : WGPULoadOp_Clear,
                                                      .storeOp = WGPUStoreOp_Store};
    return wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
}

void bare_end_pass(WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}
