// Times the frame that `bindery view` records, beside the same shader driven by hand on bare webgpu.h.
#include "bare.h"
#include "cli/view_staging.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FLOATS = 12 };

typedef struct benchmark {
    bench_topic topic;
    const char *path, *settings[2];
    void (*fill)(float *uniform, float time); // What a program would write in place of the settings.
} benchmark;

typedef struct job {
    const benchmark *benchmark;
    bd_scene *scene;
} job;

static void fill_triangle(float *uniform, float time) {
    const float values[] = {
        0.9F, 0.4F, 0.2F, 1, 0.35F * (float)sin((double)time), 0.25F * (float)cos((double)(0.8F * time))};
    memcpy(uniform, values, sizeof values);
}

static void fill_dusk(float *uniform, float time) {
    const float values[] = {time,  0.2F, BENCH_SIDE, BENCH_SIDE, 0.05F, 0.09F,
                            0.26F, 0.6F, 1,          0.4F,       0.2F,  0.35F};
    memcpy(uniform, values, sizeof values);
}

static const benchmark benchmarks[] = {
    {{"triangle", "One triangle, moved by expressions"},
     EXAMPLES "/moving_triangle/triangle.wgsl",
     {"uniforms.color=0.9,0.4,0.2,1", "uniforms.offset=0.35*sin(t),0.25*cos(0.8*t)"},
     fill_triangle},
    {{"dusk", "A landscape in a fragment shader"}, EXAMPLES "/shaders/dusk.wgsl", {NULL}, fill_dusk},
};

// ---- The viewer --------------------------------------------------------------------------------

static bool start_viewer(bench_run *run) {
    return bd_staging_create(run->state, run->gpu, ((const job *)run->job)->scene);
}

static void viewer_frame(bench_run *run, uint32_t tick) {
    const bd_feeds feeds = {
        {[BD_FEED_TIME] = {tick / 60.0}, [BD_FEED_RESOLUTION] = {BENCH_SIDE, BENCH_SIDE}}};
    bd_frame *frame = bd_frame_begin(run->gpu, &(bd_frame_desc){.target = run->target});
    bd_staging_record(run->state, frame, &feeds, true);
    bd_frame_end(frame);
}

// ---- By hand -----------------------------------------------------------------------------------

typedef struct program {
    WGPURenderPipeline pipeline;
    WGPUBuffer buffer;
    WGPUBindGroup group;
} program;

static bool start_by_hand(bench_run *run) {
    const bd_scene *scene = ((const job *)run->job)->scene;
    const size_t size = sizeof(float[MOST_FLOATS]);
    const WGPUBindGroupLayoutEntry entry = bare_uniform(0, BARE_BOTH_STAGES, size);
    WGPUBindGroupLayout layout = bare_layout(run, &entry, 1);
    program *self = run->state;
    self->buffer = bare_buffer(run, WGPUBufferUsage_Uniform, size, NULL);
    self->group = bare_group(run, layout, &(WGPUBindGroupEntry){.buffer = self->buffer, .size = size}, 1);
    self->pipeline = bare_pipeline(
        run, &(bare_pipeline_desc){.module = bare_module(run, scene->module->source),
                                   .vertex = scene->steps->entries[0]->name,
                                   .fragment = scene->steps->entries[1]->name,
                                   .layout = bare_pipeline_layout(run, (WGPUBindGroupLayout[2]){layout}, 0)});
    return true;
}

static void frame_by_hand(bench_run *run, uint32_t tick) {
    const program *self = run->state;
    float uniform[MOST_FLOATS] = {0};
    ((const job *)run->job)->benchmark->fill(uniform, (float)(tick / 60.0));
    WGPUCommandEncoder encoder = bare_begin(run);
    wgpuQueueWriteBuffer(run->queue, self->buffer, 0, uniform, sizeof uniform);
    const WGPURenderPassColorAttachment target = {.view = bare_target(run),
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = WGPULoadOp_Clear,
                                                  .storeOp = WGPUStoreOp_Store,
                                                  .clearValue.a = 1};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
    wgpuRenderPassEncoderSetPipeline(pass, self->pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, self->group, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    bare_end_pass(pass);
    bare_submit(run, encoder);
}

// ---- Comparing ---------------------------------------------------------------------------------

static const bench_method viewer = {"bindery view", start_viewer, viewer_frame,
                                    .state_size = sizeof(bd_staging)};
static const bench_method by_hand = {"webgpu.h by hand", start_by_hand, frame_by_hand,
                                     .state_size = sizeof(program)};

static const bench_topic *topic_at(size_t index) {
    return &benchmarks[index].topic;
}

static bool compare(const benchmark *self, double seconds, bench_timing *timings) {
    bd_request request = {.shader.path = self->path};
    bool fine = true;
    for (size_t i = 0; i < BD_COUNT(self->settings) && self->settings[i]; i++)
        fine &= bd_request_add(&request, BD_OPTION_SET, self->settings[i], NULL);
    const job work = {self, bd_scene_create(&request, false)};
    bench_print_heading(self->topic.title, "Draws");
    fine = fine && work.scene &&
           bench_compare((const bench_method *const[]){&viewer, &by_hand, NULL}, &work, 1, seconds, timings);
    bd_scene_destroy(work.scene);
    bd_request_free(&request);
    return fine;
}

int main(int argc, char **argv) {
    static bench_timing timings[BD_COUNT(benchmarks)][BENCH_MAX_METHODS];
    const bench_options options =
        bench_read_options(argc, argv, "draws (ignored)", BD_COUNT(benchmarks), topic_at);
    bench_introduce();
    bool agree = true;
    for (size_t i = 0; i < BD_COUNT(benchmarks); i++)
        agree &= !(options.topics >> i & 1) || compare(&benchmarks[i], options.seconds, timings[i]);
    bench_print_goal_heading();
    for (size_t i = 0; i < BD_COUNT(benchmarks); i++)
        if (timings[i][1].frame_seconds > 0)
            bench_print_goal(benchmarks[i].topic.title, 1, by_hand.name, (bench_goal){.times_the_time = 1.1},
                             timings[i][0].frame_seconds / timings[i][1].frame_seconds);
    puts(agree ? "\nBoth gave the same pixels." : "\nFAILED: they did not give the same pixels.");
    return !agree;
}
