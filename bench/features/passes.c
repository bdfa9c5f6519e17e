// Compute passes, and frames with nothing in them.
#include "methods.h"

#include "tally.wgsl.h"

typedef struct resources {
    bd_buffer values;
    bd_pipeline pipeline;
    WGPUComputePipeline bare_pipeline;
    WGPUBindGroup group;
    bare_values entries;
} resources;

static void create_values(bench_run *run, const void *data, size_t size) {
    resources *made = run->state;
    made->values = bd_buffer_create(run->gpu, &(bd_buffer_desc){.size = size, .data = data});
    run->results = &made->values;
    run->result_count = 1;
    run->result_size = size;
}

// ---- Dispatches --------------------------------------------------------------------------------

static tally_Entry entry_at(uint32_t tick, uint32_t index) {
    return (tally_Entry){.place = index, .value = tick * 0x9e3779b9 + index};
}

static bool start_dispatches(bench_run *run) {
    create_values(run, NULL, tally_values_size(count_of(run)));
    ((resources *)run->state)->pipeline =
        bd_pipeline_create(run->gpu, &(bd_pipeline_desc){.shader = &tally_shader});
    return true;
}

static void dispatch(bench_run *run, uint32_t tick) {
    const resources *made = run->state;
    bd_frame *frame = bd_frame_begin(run->gpu, NULL);
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.compute = true});
    bd_pass_set_pipeline(pass, made->pipeline);
    tally_set_values_buffer(pass, (bd_range){.buffer = made->values});
    for (uint32_t i = 0; i < count_of(run); i++) {
        const tally_Entry entry = entry_at(tick, i);
        tally_set_entry(pass, &entry);
        bd_pass_dispatch(pass, 1, 1, 1);
    }
    bd_pass_end(pass);
    bd_frame_end(frame);
}

static bool start_dispatches_bare(bench_run *run) {
    resources *made = run->state;
    create_values(run, NULL, tally_values_size(count_of(run)));
    WGPUBindGroupLayoutEntry entries[tally_GROUP0_ENTRIES];
    tally_describe_group0(entries);
    WGPUBindGroupLayout layout = bare_layout(run, entries, BD_COUNT(entries));
    made->group = bare_group(
        run, layout,
        &(WGPUBindGroupEntry){.buffer = bd_buffer_raw(run->gpu, made->values), .size = run->result_size}, 1);
    made->entries = bare_values_create(
        run, bare_uniform(tally_entry_BINDING, WGPUShaderStage_Compute, sizeof(tally_Entry)), count_of(run));
    made->bare_pipeline = bare_compute_pipeline(run, bare_module(run, tally_source), "store",
                                                (WGPUBindGroupLayout[2]){layout, made->entries.layout});
    return true;
}

static void dispatch_bare(bench_run *run, uint32_t tick) {
    const resources *made = run->state;
    WGPUCommandEncoder encoder = bare_begin(run);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, made->bare_pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, made->group, 0, NULL);
    for (uint32_t i = 0; i < count_of(run); i++) {
        const uint32_t offset = i * made->entries.stride;
        *(tally_Entry *)(made->entries.memory + offset) = entry_at(tick, i);
        wgpuComputePassEncoderSetBindGroup(pass, 1, made->entries.group, 1, &offset);
        wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    bare_values_send(run, &made->entries);
    bare_submit(run, encoder);
}

// ---- Empty frames ------------------------------------------------------------------------------

// They give nothing, so what is compared is that they leave a buffer alone.
static bool start_empty(bench_run *run) {
    create_values(run, run->job, sizeof(uint32_t));
    return true;
}

static void submit_empty(bench_run *run, uint32_t) {
    for (uint32_t i = 0; i < count_of(run); i++)
        bd_frame_end(bd_frame_begin(run->gpu, NULL));
}

static void submit_empty_bare(bench_run *run, uint32_t) {
    for (uint32_t i = 0; i < count_of(run); i++)
        bare_submit(run, bare_begin(run));
}

// clang-format off
const bench_method dispatches = {"bd_pass_dispatch", start_dispatches, dispatch, .state_size = sizeof(resources)};
const bench_method dispatches_bare = {"Dynamic offsets", start_dispatches_bare, dispatch_bare, .state_size = sizeof(resources)};
const bench_method empty_frames = {"bd_frame_begin", start_empty, submit_empty, .state_size = sizeof(resources)};
const bench_method empty_frames_bare = {"Bare submits", start_empty, submit_empty_bare, .state_size = sizeof(resources)};
// clang-format on
