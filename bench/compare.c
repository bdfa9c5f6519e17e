#include "bare.h"
#include "base/os.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

static constexpr int ROUNDS = 7;
// Enough that filling and draining the queue is a small part of a burst.
static constexpr int BURST_FRAMES = 8;
// A slow method sits out once it has used this many times its seconds.
static constexpr int OVERTIME = 6;
// Timed frames come after it, so what they leave behind cannot pass for it.
static constexpr int CHECKED_TICK = 100;

typedef struct contender {
    const bench_method *method;
    bd_device *device;
    bench_run run;
    bool running;
    uint32_t tick;
    double samples[ROUNDS];
    size_t sample_count;
    double seconds, cpu_seconds, frames;
} contender;

void *bench_allocate(size_t size) {
    void *block = calloc(1, BD_MAX(size, 1));
    if (!block) {
        fprintf(stderr, "there is no memory for %zu bytes\n", size);
        exit(1);
    }
    return block;
}

// A faulty frame would repeat its error thousands of times, and its timing means nothing.
static void on_error(const bd_error *error, void *) {
    fprintf(stderr, "%s: %s\n", bd_error_name(error->code), error->message);
    fflush(NULL);
    _Exit(1);
}

static bd_device *open_device(void) {
    return bd_device_open(&(bd_device_desc){.on_error = on_error});
}

static void start(contender *self, const bench_method *method, const void *job, bd_device *shared) {
    bd_device *device = method->own_device ? open_device() : shared;
    bd_gpu *gpu = bd_gpu_create(&(bd_gpu_desc){.device = device->device,
                                               .instance = device->instance,
                                               .adapter = device->adapter,
                                               .on_error = on_error});
    const bd_texture target =
        bd_texture_create(gpu, &(bd_texture_desc){.width = BENCH_SIDE, .height = BENCH_SIDE});
    *self = (contender){.method = method,
                        .device = device,
                        .tick = CHECKED_TICK + 1,
                        .run = {.job = job,
                                .state = bench_allocate(method->state_size),
                                .variant = method->variant,
                                .gpu = gpu,
                                .device = device->device,
                                .queue = bd_gpu_queue(gpu),
                                .software = device->software,
                                .target = target}};
    self->running = method->start(&self->run);
    bd_frame_end(bd_frame_begin(gpu, NULL)); // Sends what it uploaded.
    bd_device_check(device);
}

static void stop(contender *self) {
    wgpuDevicePoll(self->run.device, true, NULL);
    bare_release(&self->run);
    bd_gpu_destroy(self->run.gpu);
    free(self->run.state);
    if (self->method->own_device)
        bd_device_close(self->device);
}

// ---- Timing ------------------------------------------------------------------------------------

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Frames back to back, from an idle GPU until it is idle again: no work escapes the clock.
static void burst(contender *self, double seconds, bool timed) {
    const double cpu_began = thread_seconds(), began = bd_os_seconds();
    double frames = 0, elapsed = 0;
    do {
        self->method->frame(&self->run, self->tick++);
        elapsed = bd_os_seconds() - began;
    } while (elapsed < (++frames < BURST_FRAMES ? 2 * seconds : seconds / ROUNDS));
    const double cpu_seconds = thread_seconds() - cpu_began;
    wgpuDevicePoll(self->run.device, true, NULL);
    elapsed = bd_os_seconds() - began;
    bd_device_check(self->device);
    if (timed) {
        self->samples[self->sample_count++] = elapsed / frames;
        self->seconds += elapsed;
        self->cpu_seconds += cpu_seconds;
        self->frames += frames;
    }
}

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bench_timing summarise(contender *self) {
    const size_t count = self->sample_count;
    qsort(self->samples, count, sizeof *self->samples, by_value);
    return (bench_timing){.frame_seconds = (self->samples[(count - 1) / 2] + self->samples[count / 2]) / 2,
                          .cpu_seconds = self->cpu_seconds / self->frames,
                          .stats = bd_gpu_stats(self->run.gpu)};
}

// ---- Checking ----------------------------------------------------------------------------------

typedef struct result {
    uint32_t *words;
    size_t count;
} result;

static result take_result(contender *self) {
    bench_run *run = &self->run;
    self->method->frame(run, CHECKED_TICK);
    const size_t size = run->results ? run->result_count * run->result_size : BENCH_SIDE * BENCH_SIDE * 4;
    const result taken = {bench_allocate(size), size / 4};
    if (!run->results)
        bd_texture_read(run->gpu, &(bd_region){.texture = run->target}, taken.words, size);
    for (size_t i = 0; run->results && i < run->result_count; i++)
        bd_buffer_read(run->gpu, run->results[i], 0, taken.words + i * run->result_size / 4,
                       run->result_size);
    bd_device_check(self->device);
    return taken;
}

static bool results_agree(contender *contenders, size_t count) {
    const result wanted = take_result(&contenders[0]);
    size_t zeros = 0;
    while (zeros < wanted.count && wanted.words[zeros] == 0)
        zeros++;
    bool agree = zeros < wanted.count;
    if (!agree)
        fprintf(stderr, "FAILED: the result of \"%s\" is blank\n", contenders[0].method->name);
    for (size_t i = 1; i < count; i++) {
        if (!contenders[i].running)
            continue;
        const result got = take_result(&contenders[i]);
        size_t different = got.count == wanted.count ? 0 : wanted.count;
        for (size_t word = 0; got.count == wanted.count && word < got.count; word++)
            different += got.words[word] != wanted.words[word];
        if (different) {
            fprintf(stderr, "FAILED: \"%s\" and \"%s\" differ in %zu of %zu pixels or words\n",
                    contenders[0].method->name, contenders[i].method->name, different, wanted.count);
            agree = false;
        }
        free(got.words);
    }
    free(wanted.words);
    return agree;
}

// ---- Reporting ---------------------------------------------------------------------------------

bd_device *bench_introduce(void) {
    bd_device *device = open_device();
    printf("Adapter: %s.\n\n"
           "The target is %d by %d, with %d frames in flight. Methods take turns at bursts of frames.\n"
           "A frame's time is the median over %d rounds, or fewer for a slow method. CPU time is the\n"
           "calling thread's mean, with any wait that the driver spends spinning.\n",
           device->name, BENCH_SIDE, BENCH_SIDE, BENCH_IN_FLIGHT, ROUNDS);
    return device;
}

void bench_print_heading(const char *title, const char *counted) {
    printf("\n### %s\n\n| %s | Method | Frame, ms | CPU, ms | Time against the first | Draws issued |\n"
           "|--:|---|--:|--:|--:|--:|\n",
           title, counted);
}

static void print_row(uint32_t count, const char *name, const bench_timing *timing, double first_seconds) {
    printf("| %u | %s | ", count, name);
    if (timing->frame_seconds > 0)
        printf("%.3f | %.3f | %.2f |", timing->frame_seconds * 1e3, timing->cpu_seconds * 1e3,
               timing->frame_seconds / first_seconds);
    else
        printf("not on this device | | |");
    if (timing->stats.draws_asked)
        printf(" %" PRIu64, timing->stats.draws_issued);
    printf(" |\n");
    fflush(stdout);
}

void bench_print_goal_heading(void) {
    printf("\n### Targets\n\n| Benchmark | Count | Against | Target | Measured | "
           "|\n|---|--:|---|---|--:|---|\n");
}

void bench_print_goal(const char *title, uint32_t count, const char *baseline, bench_goal goal,
                      double share_of_time) {
    printf("| %s | %u | %s | ", title, count, baseline);
    if (goal.times_as_fast > 0)
        printf("at least %g times as fast | %.2f | %s |\n", goal.times_as_fast, 1 / share_of_time,
               1 / share_of_time >= goal.times_as_fast ? "met" : "**missed**");
    else
        printf("at most %g times the time | %.2f | %s |\n", goal.times_the_time, share_of_time,
               share_of_time <= goal.times_the_time ? "met" : "**missed**");
}

bool bench_compare(const bench_method *const *methods, const void *job, uint32_t count, double seconds,
                   bench_timing timings[BENCH_MAX_METHODS]) {
    bd_device *device = open_device();
    contender contenders[BENCH_MAX_METHODS];
    size_t total = 0;
    do
        start(&contenders[total], methods[total], job, device);
    while (++total < BENCH_MAX_METHODS && methods[total]);

    // Round 0 warms up. Each round starts with another method, so that none always follows the same one.
    const bool comparable = contenders[0].running;
    for (size_t round = 0; comparable && round <= ROUNDS; round++)
        for (size_t turn = 0; turn < total; turn++) {
            contender *next = &contenders[(round + turn) % total];
            if (next->running && next->seconds <= OVERTIME * seconds)
                burst(next, seconds, round > 0);
        }
    for (size_t i = 0; i < total; i++) {
        timings[i] = contenders[i].sample_count ? summarise(&contenders[i]) : (bench_timing){0};
        print_row(count, methods[i]->name, &timings[i], timings[0].frame_seconds);
    }

    const bool agree = !comparable || results_agree(contenders, total);
    for (size_t i = 0; i < total; i++)
        stop(&contenders[i]);
    bd_device_close(device);
    return agree;
}
