// The stream: data that lasts for one submission. It is written into mapped memory and reaches a
// page on the device in one copy. The queue orders that copy after all earlier reads of the page, so
// every frame uses the same pages and the same bind groups; only the mapped memory rotates.
#ifndef BD_GPU_STREAM_H
#define BD_GPU_STREAM_H

#include "gpu/belt.h"
#include "gpu/resources.h"
#include "gpu/upload.h"

typedef struct bd_page {
    bd_buffer_object *buffer;
    bd_staged staged;
    uint64_t used, sent;
    uint64_t submission;
} bd_page;

typedef struct bd_pages {
    bd_page *items;
    size_t count, capacity;
    size_t open; // How many this submission uses.
} bd_pages;

typedef struct bd_stream {
    bd_pages shared;
    bd_pages writable;   // Each holds one value that a shader writes, which may share no buffer.
    uint64_t first_size; // Of the first page, fitted to recent submissions.
    uint64_t recent_peak;
    uint32_t quiet; // Submissions in a row that used little of it.
} bd_stream;

// Room in the stream. After an error its `buffer` is NULL.
typedef struct bd_streamed {
    bd_buffer_object *buffer;
    uint64_t offset;
    bd_staged staged;
} bd_streamed;

// Opens a page with room for `needed` bytes, or gives NULL after an error. record.h takes room from it.
bd_page *bd_stream_add_page(bd_gpu *gpu, uint64_t needed);

// A buffer of its own that starts with what was staged, or NULL after an error.
bd_buffer_object *bd_stream_clone(bd_gpu *gpu, bd_staged staged, uint64_t size);

// Queues the copies of all that has been taken since the last call.
void bd_stream_send(bd_gpu *gpu, bd_order order);

// Sends the rest, and fits the stream to the load.
void bd_stream_close(bd_gpu *gpu);
void bd_stream_free(bd_gpu *gpu);

#endif
