// Times each of Bindery's features through its public call, beside the same work on bare webgpu.h.
#include "methods.h"

#include <stdio.h>

// The methods of Bindery come first, and each has the goal against the baseline that follows them.
typedef struct benchmark {
    bench_topic topic;
    const char *counted;
    uint32_t count;
    const bench_method *methods[BENCH_MAX_METHODS];
    size_t baseline;
    bench_goal goal;
} benchmark;

// clang-format off
static const benchmark benchmarks[] = {
    {{"adjacent", "Adjacent writes of 64 bytes into one buffer"}, "Writes", 1000,
     {&adjacent_writes, &adjacent_writes_bare}, 1, {.times_as_fast = 2}},
    {{"scattered", "Scattered writes of 64 bytes into one buffer"}, "Writes", 1000,
     {&scattered_writes, &scattered_writes_bare}, 1, {.times_as_fast = 2}},
    {{"buffers", "A write of 64 bytes into each of many buffers"}, "Buffers", 1000,
     {&separate_writes, &separate_writes_bare}, 1, {.times_the_time = 1}},
    {{"upload", "One large upload"}, "MB", 64,
     {&upload, &upload_staged, &upload_bare, &upload_mapped_bare}, 2, {.times_the_time = 1}},
    {{"paths", "Values set by path"}, "Draws", 1000, .methods = {&paths, &objects_bare}},
    {{"vertices", "Streamed vertices"}, "Draws", 1000, .methods = {&vertices, &vertices_bare}},
    {{"storage", "Streamed storage arrays"}, "Draws", 1000, .methods = {&storage, &storage_bare}},
    {{"immediates", "Immediates"}, "Draws", 1000, .methods = {&immediates, &immediates_bare}},
    {{"groups", "A group for each draw"}, "Draws", 1000, .methods = {&group_each, &group_each_bare}},
    {{"dispatches", "Dispatches, each with a value of its own"}, "Dispatches", 1000,
     .methods = {&dispatches, &dispatches_bare}},
    {{"tiles", "Texture uploads of 16 by 16 texels"}, "Uploads", 256, .methods = {&tiles, &tiles_bare}},
    {{"readback", "Reads of 4 KB that do not stall"}, "Reads", 16, .methods = {&readback, &readback_bare}},
    {{"pipelines", "Pipelines created, drawn with and destroyed"}, "Pipelines", 4,
     .methods = {&pipelines, &pipelines_bare}},
    {{"passes", "Passes of one draw"}, "Passes", 100, .methods = {&passes, &passes_bare}},
    {{"empty", "Empty frames"}, "Frames", 1, .methods = {&empty_frames, &empty_frames_bare}},
};
// clang-format on

static const bench_topic *topic_at(size_t index) {
    return &benchmarks[index].topic;
}

static void print_targets(const benchmark *self, uint32_t count, const bench_timing *timings) {
    const double baseline = timings[self->baseline].frame_seconds;
    for (size_t i = 0; baseline > 0 && i < self->baseline; i++) {
        char title[128];
        snprintf(title, sizeof title, "%s, by %s", self->topic.title, self->methods[i]->name);
        bench_print_goal(title, count, self->methods[self->baseline]->name, self->goal,
                         timings[i].frame_seconds / baseline);
    }
}

int main(int argc, char **argv) {
    static bench_timing timings[BD_COUNT(benchmarks)][BENCH_MAX_METHODS];
    const bench_options options =
        bench_read_options(argc, argv, "writes, megabytes, draws and so on", BD_COUNT(benchmarks), topic_at);
    bd_device *device = bench_introduce();
    bool agree = true;
    for (size_t i = 0; i < BD_COUNT(benchmarks); i++) {
        if (!(options.topics >> i & 1))
            continue;
        const uint32_t count = options.count ? options.count : benchmarks[i].count;
        bench_print_heading(benchmarks[i].topic.title, benchmarks[i].counted);
        agree &= bench_compare(benchmarks[i].methods, &count, count, options.seconds, timings[i]);
    }

    // The targets are for a real GPU.
    if (!device->software && !options.count) {
        bench_print_goal_heading();
        for (size_t i = 0; i < BD_COUNT(benchmarks); i++)
            print_targets(&benchmarks[i], benchmarks[i].count, timings[i]);
    }
    puts(agree ? "\nEvery method gave the same bytes."
               : "\nFAILED: the methods did not give the same bytes.");
    bd_device_close(device);
    return !agree;
}
