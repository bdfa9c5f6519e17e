// Mappable buffers that go round: filled by one side, read by the other, and then mapped again.
#ifndef BD_GPU_BELT_H
#define BD_GPU_BELT_H

#include "base/memory.h"
#include "gpu/mailbox.h"

enum {
    BD_IN_FLIGHT = 3,       // Submissions that may be unfinished, the open one included.
    BD_IDLE_LIFETIME = 120, // Submissions after which unused memory and bind groups are given back.
    BD_SMALLEST_CHUNK = 64 << 10,
    BD_LARGEST_CHUNK = 8 << 20, // Unless one request is larger.
};

typedef struct bd_chunk {
    WGPUBuffer buffer;
    uint64_t size;
    uint64_t submission; // The last that used it.
    bd_mailbox *mapped;
} bd_chunk;

// Mapped memory, and where a copy command finds it.
typedef struct bd_staged {
    unsigned char *memory;
    WGPUBuffer buffer;
    uint64_t offset;
} bd_staged;

typedef BD_ARRAY(bd_chunk) bd_chunks;

typedef struct bd_belt {
    bd_chunks uploads;
    bd_chunks downloads; // Spare ones: a readback owns its chunk.
    bd_staged open;      // The rest of the chunk that small requests share.
    uint64_t open_size;
    uint64_t taken; // By small requests in this submission.
} bd_belt;

// The size of chunk that serves a request.
uint64_t bd_chunk_size(uint64_t size);

// Memory that stays mapped until the submission is closed. `align` is a power of two, 4 or more.
// After an error its `memory` is NULL.
bd_staged bd_belt_take(bd_gpu *gpu, uint64_t size, uint64_t align);

// Copies data to the start of the memory.
void bd_staged_fill(bd_staged staged, const void *data, size_t size);

// The first comes before the submit, and the second after.
void bd_belt_close(bd_gpu *gpu);
void bd_belt_recall(bd_gpu *gpu);

// An unmapped chunk for the GPU to write and the CPU to read, and its return.
bool bd_belt_lend(bd_gpu *gpu, uint64_t size, bd_chunk *chunk);
void bd_belt_return(bd_gpu *gpu, bd_chunk chunk, bool mapped);

void bd_belt_free(bd_gpu *gpu);

#endif
