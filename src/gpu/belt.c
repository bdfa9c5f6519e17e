#include "gpu/belt.h"

#include "gpu/device.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

uint64_t bd_chunk_size(uint64_t size) {
    // Few distinct sizes make reuse likely. Past the largest usual chunk they come in eighths.
    uint64_t power = BD_SMALLEST_CHUNK;
    while (power < size)
        power *= 2;
    return power <= BD_LARGEST_CHUNK ? power : bd_round_up(size, power / 8);
}

static void destroy_chunk(bd_gpu *gpu, bd_chunk *chunk) {
    bd_mailbox_destroy(chunk->mapped);
    BD_RELEASE(gpu, Buffer, chunk->buffer);
}

static bool create_chunk(bd_gpu *gpu, uint64_t size, bool upload, bd_chunk *chunk) {
    *chunk = (bd_chunk){.size = size, .mapped = bd_mailbox_create(0)};
    if (!chunk->mapped)
        return bd_raise_memory(gpu);
    bd_guard_begin(gpu);
    chunk->buffer = wgpuDeviceCreateBuffer(
        gpu->device,
        &(WGPUBufferDescriptor){.label = bd_string_view("bindery staging"),
                                .usage = upload ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc
                                                : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                .size = size,
                                .mappedAtCreation = upload});
    gpu->stats.buffers_created++;
    if (bd_guard_passed(gpu, "buffer", "bindery staging"))
        return true;
    destroy_chunk(gpu, chunk);
    return false;
}

static uint64_t fitting_size(const bd_gpu *gpu, uint64_t size) {
    return BD_MIN(bd_chunk_size(size), BD_MAX(size, gpu->limits.maxBufferSize));
}

static bd_staged take_chunk(bd_gpu *gpu, uint64_t size) {
    bd_chunks *chunks = &gpu->belt.uploads;
    bd_chunk *chunk = NULL;
    if (!bd_device_lives(gpu))
        return (bd_staged){0};
    // A chunk rests for as long as it could be in flight, however soon the GPU was done with it. So
    // how many there are depends on the load alone, and a steady load never needs another.
    for (size_t i = 0; i < chunks->count && !chunk; i++) {
        bd_chunk *candidate = &chunks->items[i];
        if (candidate->size == size && gpu->submission - candidate->submission >= BD_IN_FLIGHT &&
            bd_mailbox_answer(candidate->mapped) == BD_ANSWER_YES)
            chunk = candidate;
    }
    if (!chunk) {
        if (!BD_ARRAY_RESERVE(&gpu->allocator, *chunks, 1))
            return bd_raise_memory(gpu), (bd_staged){0};
        if (!create_chunk(gpu, size, true, &chunks->items[chunks->count]))
            return (bd_staged){0};
        chunk = &chunks->items[chunks->count++];
    }
    chunk->submission = gpu->submission;
    return (bd_staged){.memory = wgpuBufferGetMappedRange(chunk->buffer, 0, (size_t)size),
                       .buffer = chunk->buffer};
}

bd_staged bd_belt_take(bd_gpu *gpu, uint64_t size, uint64_t align) {
    bd_belt *belt = &gpu->belt;
    uint64_t offset = (belt->open.offset + align - 1) & ~(align - 1);
    if (!belt->open.memory || offset + size > belt->open_size) {
        if (size >= BD_SMALLEST_CHUNK)
            return take_chunk(gpu, fitting_size(gpu, size));
        belt->open_size = fitting_size(gpu, BD_MIN(belt->taken, BD_LARGEST_CHUNK));
        belt->open = take_chunk(gpu, belt->open_size);
        if (!belt->open.memory)
            return belt->open;
        offset = 0;
    }
    belt->open.offset = offset + size;
    belt->taken += size;
    return (bd_staged){.memory = belt->open.memory + offset, .buffer = belt->open.buffer, .offset = offset};
}

void bd_staged_fill(bd_staged staged, const void *data, size_t size) {
    const unsigned char *from = data;
    size_t done = 0;
#ifdef __SSE2__
    // Only the GPU reads this, so a copy too large for the cache goes around it. Reading from four pages
    // at once keeps more loads in flight.
    enum { LINE = 64, PAGE = 4096, BLOCK = 4 * PAGE };
    for (; size > BD_LARGEST_CHUNK && (uintptr_t)staged.memory % 16 == 0 && size - done >= BLOCK;
         done += BLOCK)
        for (size_t line = done; line < done + PAGE; line += LINE)
            for (size_t page = 0; page < BLOCK; page += PAGE)
                for (size_t at = line + page; at < line + page + LINE; at += 16)
                    _mm_stream_si128((void *)(staged.memory + at),
                                     _mm_loadu_si128((const void *)(from + at)));
    if (done > 0)
        _mm_sfence();
#endif
    memcpy(staged.memory + done, from + done, size - done);
}

void bd_belt_close(bd_gpu *gpu) {
    bd_belt *belt = &gpu->belt;
    for (size_t i = 0; i < belt->uploads.count; i++)
        if (belt->uploads.items[i].submission == gpu->submission)
            wgpuBufferUnmap(belt->uploads.items[i].buffer);
    belt->open = (bd_staged){0};
    belt->taken = 0;
}

static void drop_idle(bd_gpu *gpu, bd_chunks *chunks, uint64_t lifetime) {
    size_t kept = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        if (gpu->submission - chunks->items[i].submission >= lifetime)
            destroy_chunk(gpu, &chunks->items[i]);
        else
            chunks->items[kept++] = chunks->items[i];
    }
    chunks->count = kept;
}

void bd_belt_recall(bd_gpu *gpu) {
    bd_belt *belt = &gpu->belt;
    for (size_t i = 0; i < belt->uploads.count && !gpu->lost; i++) {
        const bd_chunk *chunk = &belt->uploads.items[i];
        if (chunk->submission == gpu->submission)
            bd_mailbox_map(chunk->mapped, chunk->buffer, WGPUMapMode_Write, chunk->size);
    }
    drop_idle(gpu, &belt->uploads, BD_IDLE_LIFETIME);
    drop_idle(gpu, &belt->downloads, BD_IDLE_LIFETIME);
}

bool bd_belt_lend(bd_gpu *gpu, uint64_t size, bd_chunk *chunk) {
    bd_chunks *spare = &gpu->belt.downloads;
    size = size < BD_SMALLEST_CHUNK ? bd_round_up(size, 1024) : fitting_size(gpu, size);
    for (size_t i = spare->count; i-- > 0;) {
        if (spare->items[i].size == size) {
            *chunk = spare->items[i];
            spare->items[i] = spare->items[--spare->count];
            return true;
        }
    }
    return create_chunk(gpu, size, false, chunk);
}

void bd_belt_return(bd_gpu *gpu, bd_chunk chunk, bool mapped) {
    chunk.submission = gpu->submission;
    if (mapped && !gpu->lost) {
        bd_guard_begin(gpu);
        wgpuBufferUnmap(chunk.buffer);
        if (!bd_guard_end(gpu) && BD_ARRAY_PUSH(&gpu->allocator, gpu->belt.downloads, chunk))
            return;
    }
    destroy_chunk(gpu, &chunk);
}

void bd_belt_free(bd_gpu *gpu) {
    drop_idle(gpu, &gpu->belt.uploads, 0);
    drop_idle(gpu, &gpu->belt.downloads, 0);
    BD_ARRAY_FREE(&gpu->allocator, gpu->belt.uploads);
    BD_ARRAY_FREE(&gpu->allocator, gpu->belt.downloads);
}
