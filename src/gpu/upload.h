// Writes to the user's buffers: when each lands, and how many become one copy.
#ifndef BD_GPU_UPLOAD_H
#define BD_GPU_UPLOAD_H

#include "gpu/resources.h"

typedef struct bd_copy {
    WGPUBuffer from, to;
    uint64_t from_offset, to_offset, size;
} bd_copy;

typedef struct bd_uploads {
    BD_ARRAY(bd_copy) copies[BD_ORDER_COUNT];
    BD_ARRAY(bd_buffer_object *) mirrors[BD_ORDER_COUNT]; // Those that may be dirty.
    uint64_t queued; // The weight of the writes that wait in WebGPU's queue for a submit.
} bd_uploads;

// Decides when a write to a resource lands, or refuses it.
bool bd_upload_order(bd_gpu *gpu, bd_object *object, bd_order *order);

void bd_upload_copy(bd_gpu *gpu, bd_order order, bd_staged from, WGPUBuffer to, uint64_t offset,
                    uint64_t size);

// Turns dirty mirrors into copies, and tells whether there are any copies.
bool bd_uploads_gather(bd_gpu *gpu, bd_order order);
void bd_uploads_encode(bd_gpu *gpu, bd_order order, WGPUCommandEncoder encoder);

// Counts a write that went to WebGPU's queue. Those hold memory until a submit, so enough of them cause one.
void bd_upload_queued(bd_gpu *gpu, uint64_t size);

// Gives a new buffer a mirror, if it is likely to gain from one. `data` may be NULL.
void bd_mirror_create(bd_gpu *gpu, bd_buffer_object *buffer, const void *data);

// For when something other than bd_buffer_write may change the buffer.
void bd_mirror_drop(bd_gpu *gpu, bd_buffer_object *buffer);

void bd_uploads_free(bd_gpu *gpu);

#endif
