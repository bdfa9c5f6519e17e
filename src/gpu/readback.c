#include "gpu/device.h"

#include <inttypes.h>
#include <string.h>

static bd_readback_object *create(bd_gpu *gpu, const char *label, uint64_t row_bytes, uint64_t row_pitch,
                                  uint64_t rows) {
    bd_readback_object *readback = bd_object_create(gpu, BD_KIND_READBACK, label);
    if (!readback)
        return NULL;
    readback->object.submission = gpu->submission;
    readback->row_bytes = row_bytes;
    readback->row_pitch = row_pitch;
    readback->rows = rows;
    bd_chunk chunk;
    if ((BD_ARRAY_PUSH(&gpu->allocator, gpu->readbacks,
                       (bd_reference){&readback->object, readback->object.id}) ||
         bd_raise_memory(gpu)) &&
        bd_belt_lend(gpu, row_pitch * rows, &chunk)) {
        readback->chunk = chunk;
        return readback;
    }
    return bd_object_destroy(gpu, readback), NULL;
}

bd_readback bd_frame_read_buffer(bd_frame *frame, bd_range range) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    bd_span span = gpu ? bd_buffer_span(gpu, range, WGPUBufferUsage_CopySrc, 4, "a readback") : (bd_span){0};
    if (!span.buffer)
        return (bd_readback){0};
    // Reading a little too much does no harm.
    const uint64_t wanted = span.size;
    span.size = BD_MIN(bd_round_up(wanted, 4), span.buffer->capacity - span.offset);
    const bd_readback_object *readback = bd_span_copy_size(gpu, span, "a readback")
                                             ? create(gpu, span.buffer->object.label, wanted, span.size, 1)
                                             : NULL;
    if (!readback)
        return (bd_readback){0};
    wgpuCommandEncoderCopyBufferToBuffer(bd_frame_encoder(gpu), bd_buffer_read_by_gpu(gpu, span.buffer),
                                         span.offset, readback->chunk.buffer, 0, span.size);
    return (bd_readback){readback->object.id};
}

bd_readback bd_frame_read_texture(bd_frame *frame, const bd_region *region) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_box box =
        gpu ? bd_texture_box(gpu, region, WGPUTextureUsage_CopySrc, "a readback") : (bd_box){0};
    const bd_readback_object *readback =
        box.root ? create(gpu, box.root->object.label, box.row_bytes, box.row_pitch,
                          (uint64_t)box.rows * box.extent.depthOrArrayLayers)
                 : NULL;
    if (!readback)
        return (bd_readback){0};
    bd_box_copy_to_buffer(gpu, &box, readback->chunk.buffer, 0);
    return (bd_readback){readback->object.id};
}

void bd_readbacks_send(bd_gpu *gpu, bool submitted) {
    for (size_t i = 0; i < gpu->readbacks.count; i++) {
        const bd_reference reference = gpu->readbacks.items[i];
        bd_readback_object *readback = (bd_readback_object *)reference.object;
        if (reference.object->id != reference.id)
            continue;
        readback->state = submitted ? BD_READBACK_SUBMITTED : BD_READBACK_DROPPED;
        if (submitted)
            bd_mailbox_map(readback->chunk.mapped, readback->chunk.buffer, WGPUMapMode_Read,
                           readback->chunk.size);
    }
    gpu->readbacks.count = 0;
}

static bd_answer arrival(const bd_readback_object *readback) {
    return readback->state == BD_READBACK_SUBMITTED ? bd_mailbox_answer(readback->chunk.mapped)
           : readback->state == BD_READBACK_DROPPED ? BD_ANSWER_NO
                                                    : BD_ANSWER_PENDING;
}

bool bd_readback_ready(bd_gpu *gpu, bd_readback handle) {
    const bd_readback_object *readback = bd_object_enter(gpu, BD_KIND_READBACK, handle.id, __func__);
    if (readback && readback->state == BD_READBACK_SUBMITTED && arrival(readback) == BD_ANSWER_PENDING)
        bd_device_pace(gpu, 0);
    return readback && arrival(readback) != BD_ANSWER_PENDING;
}

static bool wait_for(bd_gpu *gpu, const bd_readback_object *readback) {
    if (readback->state == BD_READBACK_RECORDED && !bd_frame_flush(gpu->frame))
        return false;
    // Waiting for its own submission alone leaves later frames running.
    if (arrival(readback) == BD_ANSWER_PENDING &&
        gpu->submission - readback->object.submission <= BD_IN_FLIGHT)
        bd_device_pace(gpu, gpu->tickets[readback->object.submission % BD_IN_FLIGHT]);
    for (const uint64_t errors = gpu->reporter.count; arrival(readback) == BD_ANSWER_PENDING;
         bd_gpu_wait(gpu))
        if (gpu->lost || gpu->reporter.count != errors)
            return false;
    return arrival(readback) == BD_ANSWER_YES ||
           bd_raise(gpu, BD_ERROR_WEBGPU,
                    "the readback of \"%s\" never arrived, because its frame was dropped",
                    readback->object.label);
}

bool bd_readback_take(bd_gpu *gpu, bd_readback handle, void *data, size_t size) {
    bd_readback_object *readback =
        bd_accepts(gpu, data, __func__) ? bd_object_find(gpu, BD_KIND_READBACK, handle.id, __func__) : NULL;
    if (!readback)
        return false;
    const uint64_t needed = readback->row_bytes * readback->rows;
    const bool arrived = (size >= needed ||
                          bd_raise(gpu, BD_ERROR_TOO_SMALL,
                                   "the readback of \"%s\" has %" PRIu64 " bytes, but there is room for %zu; "
                                   "give it more",
                                   readback->object.label, needed, size)) &&
                         wait_for(gpu, readback) && bd_device_lives(gpu);
    if (arrived) {
        const char *bytes =
            wgpuBufferGetConstMappedRange(readback->chunk.buffer, 0, (size_t)readback->chunk.size);
        for (uint64_t row = 0; row < readback->rows; row++)
            memcpy((char *)data + row * readback->row_bytes, bytes + row * readback->row_pitch,
                   (size_t)readback->row_bytes);
    }
    bd_object_destroy(gpu, readback);
    return arrived;
}

void bd_readback_finish(bd_gpu *gpu, bd_object *object) {
    const bd_readback_object *readback = (bd_readback_object *)object;
    if (readback->chunk.buffer)
        bd_belt_return(gpu, readback->chunk, arrival(readback) == BD_ANSWER_YES);
}

void bd_readback_destroy(bd_gpu *gpu, bd_readback readback) {
    bd_object_destroy_handle(gpu, BD_KIND_READBACK, readback.id);
}

// Reads a region if there is one, else a range, in the open frame or in one of its own.
static bool read_now(bd_gpu *gpu, const bd_region *region, bd_range range, void *data, size_t size) {
    const bool own_frame = !gpu->frame;
    const bd_stats last_stats = gpu->last_stats;
    bd_frame *frame = own_frame ? bd_frame_begin(gpu, NULL) : gpu->frame;
    const bd_readback readback =
        region ? bd_frame_read_texture(frame, region) : bd_frame_read_buffer(frame, range);
    if (own_frame) {
        bd_frame_end(frame);
        gpu->last_stats = last_stats;
    }
    if (!readback.id || !gpu->lost)
        return readback.id && bd_readback_take(gpu, readback, data, size);
    bd_readback_destroy(gpu, readback);
    return false;
}

bool bd_buffer_read(bd_gpu *gpu, bd_buffer buffer, uint64_t offset, void *data, size_t size) {
    return bd_accepts(gpu, data, __func__) &&
           (size == 0 || read_now(gpu, NULL, (bd_range){buffer, offset, size}, data, size));
}

bool bd_texture_read(bd_gpu *gpu, const bd_region *region, void *data, size_t size) {
    return bd_accepts(gpu, region ? data : NULL, __func__) &&
           read_now(gpu, region, (bd_range){0}, data, size);
}
