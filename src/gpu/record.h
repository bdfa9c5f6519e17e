// Adding commands to the open pass. An unbatched draw does this several times, so it is inline.
#ifndef BD_GPU_RECORD_H
#define BD_GPU_RECORD_H

#include "gpu/device.h"

#include <string.h>

static inline void bd_run_end_segment(bd_gpu *gpu) {
    if (gpu->pass.run.variant)
        bd_run_end_open_segment(gpu);
}

static inline void bd_run_close(bd_gpu *gpu) {
    if (gpu->pass.run.variant)
        bd_run_close_open(gpu);
}

static inline bd_command *bd_recording_add(bd_gpu *gpu, uint32_t kind) {
    bd_recording *recording = &gpu->pass.recording;
    bd_command *command = &recording->overflow;
    if (BD_ARRAY_RESERVE(&gpu->allocator, recording->commands, 1))
        command = &recording->commands.items[recording->commands.count++];
    else
        bd_frame_spoil(gpu);
    command->kind = kind;
    return command;
}

// A new command, to be filled in. It comes after the run's draws so far.
static inline bd_command *bd_pass_record(bd_gpu *gpu, uint32_t kind) {
    bd_run_end_segment(gpu);
    return bd_recording_add(gpu, kind);
}

// Stores bytes for a command, and gives its `offset`.
static inline size_t bd_recording_store(bd_gpu *gpu, const void *data, size_t size) {
    bd_recording *recording = &gpu->pass.recording;
    const size_t first = recording->words.count, count = (size + 3) / 4;
    if (!BD_ARRAY_RESERVE(&gpu->allocator, recording->words, count + 1))
        return bd_frame_spoil(gpu), 0;
    if (size > 0) {
        recording->words.items[first + count - 1] = 0;
        memcpy(&recording->words.items[first], data, size);
    }
    recording->words.count += count;
    return first;
}

// The run must have no draws waiting.
static inline void bd_record_draw(bd_gpu *gpu, bd_mesh mesh, uint32_t instances, uint32_t first_instance) {
    const bool indexed = mesh.base & 1;
    uint32_t *numbers = bd_recording_add(gpu, indexed ? BD_COMMAND_DRAW_INDEXED : BD_COMMAND_DRAW)->numbers;
    numbers[0] = (uint32_t)mesh.extent;
    numbers[1] = instances;
    numbers[2] = (uint32_t)(mesh.extent >> 32);
    numbers[3] = indexed ? (uint32_t)(mesh.base >> 32) : first_instance;
    numbers[4] = first_instance;
}

#endif
