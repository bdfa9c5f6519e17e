// Times several ways of doing one job in the same run, and checks that they give the same bytes.
#ifndef BENCH_H
#define BENCH_H

#include "base/memory.h"

#include <bindery/app.h>

enum { BENCH_SIDE = 512, BENCH_IN_FLIGHT = 3, BENCH_MAX_METHODS = 8 };

// ---- The command line --------------------------------------------------------------------------

typedef struct bench_topic {
    const char *name; // On the command line.
    const char *title;
} bench_topic;

typedef struct bench_options {
    double seconds;  // For each method of each case.
    uint32_t count;  // In place of each topic's own counts, unless it is 0.
    uint64_t topics; // A bit for each that was chosen.
} bench_options;

// Ends the program after --help or a mistake. `counted` says what --count counts.
bench_options bench_read_options(int argc, char **argv, const char *counted, size_t topic_count,
                                 const bench_topic *(*topic)(size_t index));

// ---- Methods -----------------------------------------------------------------------------------

// One method at work on one job. All that it makes through `gpu` or bare.h is released for it.
typedef struct bench_run {
    const void *job;
    void *state; // The method's own: `state_size` zeroed bytes.
    int variant;

    bd_gpu *gpu;
    WGPUDevice device;
    WGPUQueue queue;
    bool software;
    bd_texture target;
    WGPUTextureView target_view; // Taken by bare_target, since Bindery checks more once it is.

    // What is compared between methods: these buffers, or else the target.
    const bd_buffer *results;
    size_t result_count, result_size;

    uint64_t tickets[BENCH_IN_FLIGHT], submits;
    BD_ARRAY(struct bench_kept) kept;
} bench_run;

typedef struct bench_method {
    const char *name;
    bool (*start)(bench_run *run);                // False if the device cannot do the job this way.
    void (*frame)(bench_run *run, uint32_t tick); // What it gives depends on the tick alone.
    size_t state_size;
    int variant;

    // wgpu's cost for every pass grows with the most buffers that its device ever had, so a method
    // that makes thousands gets a device of its own, where it cannot slow the others.
    bool own_device;
} bench_method;

typedef struct bench_timing {
    double frame_seconds; // The median of the rounds. 0 if the method did not run.
    double cpu_seconds;   // The calling thread's, for the mean frame.
    bd_stats stats;
} bench_timing;

// Prints the adapter's name and how times are taken. Close the device that this gives at the very
// end: it keeps the driver loaded while each comparison opens and closes its own.
bd_device *bench_introduce(void);
void bench_print_heading(const char *title, const char *counted);

// Times the methods, whose list ends in NULL, and prints a row for each. The first is the one that
// the others are compared with. False after an error, or if any result is blank or differs.
bool bench_compare(const bench_method *const *methods, const void *job, uint32_t count, double seconds,
                   bench_timing timings[BENCH_MAX_METHODS]);

// Zeroed. Ends the program if there is no memory.
void *bench_allocate(size_t size);

// ---- Targets -----------------------------------------------------------------------------------

// Either how many times as fast Bindery must be, or how many times the baseline's time it may take.
typedef struct bench_goal {
    double times_as_fast, times_the_time;
} bench_goal;

void bench_print_goal_heading(void);
void bench_print_goal(const char *title, uint32_t count, const char *baseline, bench_goal goal,
                      double share_of_time);

#endif
