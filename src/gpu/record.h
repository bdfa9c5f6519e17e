// Adding commands and values to the open pass. An unbatched draw does this several times, so it is inline.
#ifndef BD_GPU_RECORD_H
#define BD_GPU_RECORD_H

#include "gpu/device.h"

#include <string.h>

// Comes before a change of state that the run can outlast. It may close the run all the same.
static inline void bd_run_interrupt(bd_gpu *gpu) {
    if (gpu->pass.run.variant)
        bd_run_interrupt_open(gpu);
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
    bd_run_interrupt(gpu);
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

// The page that served the last request, whose `used` the caller may move to take more or less.
static inline bd_page *bd_stream_page(bd_gpu *gpu) {
    bd_pages *pages = &gpu->stream.shared;
    return pages->open ? &pages->items[pages->open - 1] : NULL;
}

// `align` need not be a power of two.
static inline bd_streamed bd_stream_take(bd_gpu *gpu, uint64_t size, uint64_t align) {
    bd_page *page = bd_stream_page(gpu);
    uint64_t offset = 0;
    if (page) // A division is slow enough to matter here.
        offset =
            align & (align - 1) ? bd_round_up(page->used, align) : (page->used + align - 1) & ~(align - 1);
    // A page above the usual size holds one request, so all others lie within any binding limit.
    if (!page || offset + size > BD_MIN(page->buffer->size, BD_LARGEST_CHUNK)) {
        if (!(page = bd_stream_add_page(gpu, size)))
            return (bd_streamed){0};
        offset = 0;
    }
    page->used = offset + size;
    return (bd_streamed){
        .buffer = page->buffer,
        .offset = offset,
        .staged = {page->staged.memory + offset, page->staged.buffer, page->staged.offset + offset}};
}

// Copies a value into the stream, and points the lane at it.
static inline bool bd_lane_stream(bd_gpu *gpu, bd_lane *lane, const void *value, size_t size) {
    const WGPULimits *limits = &gpu->limits;
    const size_t padded = (size + 3) & ~(size_t)3;
    const bd_streamed room =
        bd_stream_take(gpu, padded,
                       lane->slot.space == BD_SPACE_UNIFORM ? limits->minUniformBufferOffsetAlignment
                                                            : limits->minStorageBufferOffsetAlignment);
    if (!room.buffer)
        return false;
    memcpy(room.staged.memory, value, size);
    if (padded > size)
        memset(room.staged.memory + size, 0, padded - size);
    lane->state = BD_LANE_STREAMED;
    lane->resource = (bd_reference){&room.buffer->object, room.buffer->object.id};
    lane->offset = room.offset;
    lane->size = padded;
    lane->staged = room.staged;
    return true;
}

// Tells the lanes of these shortcuts that they have new values.
static inline void bd_lanes_absorb(bd_pass_state *pass, uint64_t shortcuts) {
    for (; shortcuts; shortcuts &= shortcuts - 1) {
        bd_lane *lane = pass->shortcut_lanes[bd_lowest_bit(shortcuts)];
        lane->state = BD_LANE_KEPT;
        pass->dirty |= lane->dirty_bit;
    }
}

#endif
