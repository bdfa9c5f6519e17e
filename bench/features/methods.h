// Each feature's methods: Bindery's first, then the baselines. The job is a count, as a uint32_t.
#ifndef BENCH_FEATURES_METHODS_H
#define BENCH_FEATURES_METHODS_H

#include "bare.h"

static inline uint32_t count_of(const bench_run *run) {
    return *(const uint32_t *)run->job;
}

// transfers.c
extern const bench_method adjacent_writes, adjacent_writes_bare, scattered_writes, scattered_writes_bare;
extern const bench_method separate_writes, separate_writes_bare;
extern const bench_method upload, upload_staged, upload_bare, upload_mapped_bare;
extern const bench_method tiles, tiles_bare, readback, readback_bare;

// drawing.c
extern const bench_method paths, objects_bare, immediates, immediates_bare, group_each, group_each_bare;
extern const bench_method vertices, vertices_bare, storage, storage_bare;
extern const bench_method passes, passes_bare, pipelines, pipelines_bare;

// passes.c
extern const bench_method dispatches, dispatches_bare, empty_frames, empty_frames_bare;

#endif
