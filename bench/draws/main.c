// Times Bindery's plain set-and-draw loop beside the same scenes written by hand on bare webgpu.h.
#include "scene.h"

#include <stdio.h>

enum { MAX_COUNTS = 3, MAX_TARGETS = 4 };

// What Bindery must reach against one baseline: at one count, or with 0 at each. With no baseline,
// it is about the cost of an object beside that at the first count.
typedef struct target {
    const bench_method *baseline;
    uint32_t count;
    bench_goal goal;
    bool software; // It holds for a driver that draws on the CPU, and the others for a real GPU.
} target;

typedef struct benchmark {
    bench_topic topic;
    scene_desc scene;
    uint32_t counts[MAX_COUNTS];
    const bench_method *methods[BENCH_MAX_METHODS];
    target targets[MAX_TARGETS + 1];
    uint32_t software_count; // In place of the counts, where they would take minutes.
} benchmark;

// clang-format off
#define BINDERY &batching_on, &batching_off
#define AS_FAST(times) .goal.times_as_fast = times
#define THE_TIME(times) .goal.times_the_time = times

static const benchmark benchmarks[] = {
    {{"one", "One mesh"}, {0}, {100, 10000, 100000},
     {BINDERY, &write_per_object, &staging_belt, &dynamic_offsets, &instancing},
     .targets = {{&write_per_object, 10000, AS_FAST(80)}, {&dynamic_offsets, 10000, AS_FAST(10)},
                 {&instancing, 10000, THE_TIME(1.3)}, {&dynamic_offsets, 10000, AS_FAST(10), .software = true}}},
    {{"interleaved", "Eight meshes interleaved"}, {.meshes = MESHES, .stretch_length = 1}, {100, 10000, 100000},
     {BINDERY, &write_per_object, &staging_belt, &dynamic_offsets, &first_instance, &multi_draw},
     .targets = {{&dynamic_offsets, 10000, AS_FAST(3)}, {&dynamic_offsets, 10000, AS_FAST(10), .software = true}}},
    {{"lit", "lit_scene, sorted by material and mesh"}, {0}, {10000},
     {&lit_batching_on, &lit_batching_off},
     .targets = {{&lit_batching_off, 10000, AS_FAST(5)}}},
    {{"fill", "Fill-heavy"}, {.heavy = true}, {10000},
     {BINDERY, &dynamic_offsets, &instancing},
     .targets = {{&dynamic_offsets, THE_TIME(1.1)}}, .software_count = 100},
    {{"few", "A few draws"}, {0}, {1, 10, 100},
     {BINDERY, &dynamic_offsets},
     .targets = {{&dynamic_offsets, THE_TIME(1.1)}}},
    {{"pipelines", "A new pipeline for every draw"}, {.pipelines = MAX_PIPELINES, .stretch_length = 1}, {100, 10000},
     {BINDERY, &dynamic_offsets},
     .targets = {{&dynamic_offsets, THE_TIME(1.1)}}},
    {{"textures", "A new texture for every draw"}, {.materials = MAX_MATERIALS, .stretch_length = 1}, {100, 10000},
     {BINDERY, &dynamic_offsets},
     .targets = {{&dynamic_offsets, THE_TIME(1.1)}}},
    {{"million", "A million objects"}, {0}, {10000, 1000000},
     {&batching_on, &instancing},
     .targets = {{NULL, 1000000, THE_TIME(1.5)}}},
    {{"materials", "100 materials and 10 pipelines, sorted"},
     {.pipelines = 10, .materials = 100, .by_material = true}, {10000},
     {BINDERY, &dynamic_offsets},
     .targets = {{&dynamic_offsets, THE_TIME(1)}}},
    {{"shuffled", "100 materials and 10 pipelines, shuffled"},
     {.pipelines = 10, .materials = 100, .by_material = true, .shuffled = true}, {10000},
     {BINDERY, &dynamic_offsets},
     .targets = {{&dynamic_offsets, THE_TIME(1)}}},
    {{"small", "Objects of 16 bytes"}, {.kind = OBJECT_SPRITE}, {10000},
     .methods = {BINDERY, &dynamic_offsets, &instancing}},
    {{"large", "Objects of 512 bytes"}, {.kind = OBJECT_SKINNED}, {10000},
     .methods = {BINDERY, &dynamic_offsets, &instancing}},
    {{"indexed", "Indexed meshes in separate buffers, 25 objects at a time"},
     {.meshes = MESHES, .stretch_length = 25, .separate_buffers = true}, {10000},
     .methods = {BINDERY, &dynamic_offsets, &instancing}},
    {{"rates", "A second variable that changes every 7 objects"}, {.stretch_length = 7, .layered = true}, {10000},
     .methods = {BINDERY, &dynamic_offsets}},
};
// clang-format on

typedef struct measurement {
    uint32_t count; // 0 if it was not taken.
    bench_timing timings[BENCH_MAX_METHODS];
} measurement;

static const bench_topic *topic_at(size_t index) {
    return &benchmarks[index].topic;
}

static bool measure(const benchmark *self, const bench_options *options, bool software,
                    measurement measurements[MAX_COUNTS]) {
    const uint32_t only[MAX_COUNTS] = {options->count ? options->count : software * self->software_count};
    const uint32_t *counts = only[0] ? only : self->counts;
    bool agree = true;
    bench_print_heading(self->topic.title, "Objects");
    for (size_t i = 0; i < MAX_COUNTS && counts[i]; i++) {
        scene world = scene_create(&self->scene, counts[i]);
        measurements[i].count = counts[i];
        agree &= bench_compare(self->methods, &world, counts[i], options->seconds, measurements[i].timings);
        scene_destroy(&world);
    }
    for (size_t i = 0; i < MAX_COUNTS; i++)
        if (measurements[i].timings[0].stats.unbatched[0])
            printf("\nNot batched at %u: %s\n", counts[i], measurements[i].timings[0].stats.unbatched);
    return agree;
}

static void print_target(const benchmark *self, const target *wanted, const measurement *taken,
                         const measurement *first) {
    const double seconds = taken->timings[0].frame_seconds;
    if (!wanted->baseline && taken != first)
        bench_print_goal(self->topic.title, taken->count, "Bindery at the first count, per object",
                         wanted->goal,
                         seconds / taken->count / (first->timings[0].frame_seconds / first->count));
    for (size_t i = 1; wanted->baseline && i < BENCH_MAX_METHODS; i++)
        if (self->methods[i] == wanted->baseline && taken->timings[i].frame_seconds > 0)
            bench_print_goal(self->topic.title, taken->count, wanted->baseline->name, wanted->goal,
                             seconds / taken->timings[i].frame_seconds);
}

static void print_targets(const benchmark *self, bool software, const measurement measurements[MAX_COUNTS]) {
    for (const target *wanted = self->targets; wanted->baseline || wanted->count; wanted++)
        for (const measurement *taken = measurements; taken < measurements + MAX_COUNTS; taken++)
            if (wanted->software == software && taken->count &&
                (!wanted->count || wanted->count == taken->count))
                print_target(self, wanted, taken, measurements);
}

int main(int argc, char **argv) {
    static measurement measurements[BD_COUNT(benchmarks)][MAX_COUNTS];
    const bench_options options = bench_read_options(argc, argv, "objects", BD_COUNT(benchmarks), topic_at);
    bd_device *device = bench_introduce();
    bool agree = true;
    for (size_t i = 0; i < BD_COUNT(benchmarks); i++)
        if (options.topics >> i & 1)
            agree &= measure(&benchmarks[i], &options, device->software, measurements[i]);

    bench_print_goal_heading();
    for (size_t i = 0; i < BD_COUNT(benchmarks); i++)
        print_targets(&benchmarks[i], device->software, measurements[i]);
    puts(agree ? "\nEvery method drew the same pixels."
               : "\nFAILED: the methods did not draw the same pixels.");
    bd_device_close(device);
    return !agree;
}
