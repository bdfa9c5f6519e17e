// The plumbing of baselines on bare webgpu.h. What these calls make lasts as long as the run.
#ifndef BENCH_BARE_H
#define BENCH_BARE_H

#include "bench.h"

#if __has_include(<webgpu/wgpu.h>)
#include <webgpu/wgpu.h>
#else
#include <wgpu.h>
#endif

// WebGPU's default limits.
enum { BARE_OFFSET_STEP = 256, BARE_MAX_STORAGE = 128 << 20, BARE_MAX_BUFFER = 256 << 20 };

// Lavapipe maps memory for each bind group that exists and for each that a pass sets, and crashes at
// the kernel's limit of some 65,000 mappings. Two methods' groups and one pass, each of this many, fit.
enum { BARE_SOFTWARE_GROUPS = 16384 };

#define BARE_BOTH_STAGES (WGPUShaderStage_Vertex | WGPUShaderStage_Fragment)

void *bare_allocate(bench_run *run, size_t size); // Zeroed.
void bare_release(bench_run *run);

// ---- Resources ---------------------------------------------------------------------------------

// It can be written to as well. `data` may be NULL.
WGPUBuffer bare_buffer(bench_run *run, WGPUBufferUsage usage, size_t size, const void *data);
WGPUBindGroupLayout bare_layout(bench_run *run, const WGPUBindGroupLayoutEntry *entries, size_t count);
WGPUBindGroup bare_group(bench_run *run, WGPUBindGroupLayout layout, const WGPUBindGroupEntry *entries,
                         size_t count);

// Values that are gathered in `memory`, sent in one write, and bound by dynamic offset.
typedef struct bare_values {
    WGPUBindGroupLayout layout;
    WGPUBindGroup group;
    WGPUBuffer buffer;
    unsigned char *memory;
    uint32_t stride;
    size_t size;
} bare_values;

// `entry` gives the binding, the stages, the type and one value's size.
bare_values bare_values_create(bench_run *run, WGPUBindGroupLayoutEntry entry, size_t count);
void bare_values_send(bench_run *run, const bare_values *values);

static inline void bare_values_bind(const bare_values *values, WGPURenderPassEncoder pass, uint32_t group,
                                    uint32_t index) {
    const uint32_t offset = index * values->stride;
    wgpuRenderPassEncoderSetBindGroup(pass, group, values->group, 1, &offset);
}

static inline WGPUBindGroupLayoutEntry bare_uniform(uint32_t binding, WGPUShaderStage stages, size_t size) {
    return (WGPUBindGroupLayoutEntry){
        .binding = binding,
        .visibility = stages,
        .buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = size}};
}

// Mapped memory that goes round: a buffer for each frame in flight.
typedef struct bare_ring {
    WGPUBuffer buffers[BENCH_IN_FLIGHT];
    bool mapped[BENCH_IN_FLIGHT];
    size_t size, turn;
} bare_ring;

void bare_ring_create(bench_run *run, bare_ring *ring, size_t size);
void *bare_ring_open(bench_run *run, bare_ring *ring);
WGPUBuffer bare_ring_close(bare_ring *ring); // Gives the buffer to copy from.
void bare_ring_recall(bare_ring *ring);      // After the submit.

// Sets `mapped` once the buffer is.
void bare_map(WGPUBuffer buffer, WGPUMapMode mode, size_t size, bool *mapped);

// ---- Pipelines ---------------------------------------------------------------------------------

typedef struct bare_pipeline_desc {
    WGPUShaderModule module;
    const char *vertex, *fragment;
    WGPUPipelineLayout layout;
    bool corners; // Location 0 is a vec2f from a vertex buffer.
    const bd_override_value *fragment_override;
} bare_pipeline_desc;

WGPUShaderModule bare_module(bench_run *run, const char *source);
WGPUPipelineLayout bare_pipeline_layout(bench_run *run, const WGPUBindGroupLayout groups[2],
                                        uint32_t immediate_size);
WGPURenderPipeline bare_pipeline(bench_run *run, const bare_pipeline_desc *desc);
WGPURenderPipeline bare_pipeline_unkept(bench_run *run, const bare_pipeline_desc *desc); // Yours to release.
WGPUComputePipeline bare_compute_pipeline(bench_run *run, WGPUShaderModule module, const char *entry_point,
                                          WGPUBindGroupLayout groups[2]);

// ---- Frames ------------------------------------------------------------------------------------

// Waits until fewer than BENCH_IN_FLIGHT frames are in flight.
WGPUCommandEncoder bare_begin(bench_run *run);
void bare_submit(bench_run *run, WGPUCommandEncoder encoder);

WGPUTextureView bare_target(bench_run *run);

// On the run's target, which it clears to zeros unless told to keep it.
WGPURenderPassEncoder bare_begin_pass(bench_run *run, WGPUCommandEncoder encoder, bool keep_target);
void bare_end_pass(WGPURenderPassEncoder pass);

#endif
