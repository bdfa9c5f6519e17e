#include "gpu/upload.h"

#include "gpu/device.h"

#include <string.h>

enum {
    LARGEST_MIRROR = 4 << 20,
    LARGEST_FILLED_MIRROR = 1 << 20,   // A large buffer made with its data is seldom written again.
    LARGEST_MIRRORED_WRITE = 64 << 10, // Past this, copying twice costs more than a command saves.
    QUEUED_WRITE_WEIGHT = 64 << 10,
    QUEUED_WEIGHT_LIMIT = 32 << 20,
    WAITING_MIRROR_LIMIT = 4096,
};

bool bd_upload_order(bd_gpu *gpu, bd_object *object, bd_order *order) {
    const bd_pass_state *pass = &gpu->pass;
    *order = BD_ORDER_EARLY;
    if (!gpu->frame)
        return !object->exposed || bd_exposed_check(gpu, object);
    if (gpu->uploaded)
        return bd_raise(gpu, BD_ERROR_UNBALANCED,
                        "%s \"%s\" was written after bd_frame_upload; call bd_frame_end first",
                        bd_kind_name(object->kind), object->label);
    if (object->submission != gpu->submission && !object->exposed)
        return true;
    // Until its encoding starts, an open pass comes after all that goes into the encoder.
    if (pass->id &&
        (object->pass == pass->id || bd_pass_is_encoding(pass) || (object->exposed && pass->has_raw_groups)))
        return bd_raise_in_pass(
            gpu, BD_ERROR_WRITE_IN_PASS,
            "%s \"%s\" cannot be written now, because earlier draws %s it and would see the new "
            "data; write it before the pass, or stream the value with its setter",
            bd_kind_name(object->kind), object->label, object->pass == pass->id ? "use" : "may use");
    *order = BD_ORDER_RECORDED;
    object->submission = gpu->submission;
    return true;
}

void bd_upload_copy(bd_gpu *gpu, bd_order order, bd_staged from, WGPUBuffer to, uint64_t offset,
                    uint64_t size) {
    bd_uploads *uploads = &gpu->uploads;
    const size_t count = uploads->copies[order].count;
    bd_copy *last = count > 0 ? &uploads->copies[order].items[count - 1] : NULL;
    gpu->stats.bytes_uploaded += size;
    if (count > 0 && last->to == to && last->to_offset + last->size == offset && last->from == from.buffer &&
        last->from_offset + last->size == from.offset)
        last->size += size;
    else if (!BD_ARRAY_PUSH(&gpu->allocator, uploads->copies[order],
                            (bd_copy){from.buffer, to, from.offset, offset, size}))
        bd_frame_spoil(gpu);
}

void bd_upload_queued(bd_gpu *gpu, uint64_t size) {
    gpu->stats.bytes_uploaded += size;
    gpu->uploads.queued += BD_MAX(size, QUEUED_WRITE_WEIGHT);
    if (gpu->uploads.queued > QUEUED_WEIGHT_LIMIT) {
        gpu->uploads.queued = 0;
        bd_device_pace(gpu, gpu->ticket_at_once); // Or they would pile up behind a busy GPU.
        bd_submit_at_once(gpu, bd_encoder_create(gpu));
    }
}

// Sends `size` bytes, and zeros up to the next multiple of 4.
static bool send(bd_gpu *gpu, bd_order order, const bd_buffer_object *buffer, uint64_t offset,
                 const void *data, size_t size) {
    const size_t whole = size & ~(size_t)3;
    unsigned char tail[4] = {0};
    if (whole < size)
        memcpy(tail, (const char *)data + whole, size - whole);
    if (!gpu->frame || gpu->uploaded) {
        bd_guard_begin(gpu);
        if (whole > 0)
            wgpuQueueWriteBuffer(gpu->queue, buffer->raw, offset, data, whole);
        if (whole < size)
            wgpuQueueWriteBuffer(gpu->queue, buffer->raw, offset + whole, tail, sizeof tail);
        if (!bd_guard_passed(gpu, "a write to buffer", buffer->object.label))
            return false;
        bd_upload_queued(gpu, size);
        return true;
    }
    const bd_staged staged = bd_belt_take(gpu, bd_round_up(size, 4), 4);
    if (!staged.memory)
        return false;
    bd_staged_fill(staged, data, whole);
    if (whole < size)
        memcpy(staged.memory + whole, tail, sizeof tail);
    bd_upload_copy(gpu, order, staged, buffer->raw, offset, bd_round_up(size, 4));
    return true;
}

// ---- Mirrors -----------------------------------------------------------------------------------

// A part is a power of two, so that finding it takes no division, and not so small that sending it
// alone costs more than sending its neighbours too.
static unsigned part_shift(const bd_buffer_object *buffer) {
    unsigned shift = 13;
    while (buffer->capacity > UINT64_C(64) << shift)
        shift++;
    return shift;
}

static void flush_mirror(bd_gpu *gpu, bd_buffer_object *buffer) {
    bd_mirror *mirror = &buffer->mirror;
    const unsigned shift = part_shift(buffer);
    for (uint64_t dirty = mirror->dirty, part = 0; dirty && !gpu->lost;) {
        for (; !(dirty & 1); dirty >>= 1)
            part++;
        const uint64_t start = BD_MAX(part << shift, mirror->first);
        for (; dirty & 1; dirty >>= 1)
            part++;
        const uint64_t end = BD_MIN(part << shift, mirror->last);
        send(gpu, mirror->order, buffer, start, mirror->bytes + start, (size_t)(end - start));
    }
    mirror->dirty = 0;
}

void bd_mirror_create(bd_gpu *gpu, bd_buffer_object *buffer, const void *data) {
    if (!(buffer->usage & WGPUBufferUsage_CopyDst))
        return;
    buffer->mirror.blank = !data && buffer->size <= LARGEST_MIRROR;
    if (data && buffer->size <= LARGEST_FILLED_MIRROR &&
        buffer->usage & (WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage) &&
        (buffer->mirror.bytes = bd_allocate(&gpu->allocator, (size_t)buffer->capacity)))
        memcpy(buffer->mirror.bytes, data, (size_t)buffer->size);
}

void bd_mirror_drop(bd_gpu *gpu, bd_buffer_object *buffer) {
    if (buffer->mirror.bytes) {
        flush_mirror(gpu, buffer);
        bd_free(&gpu->allocator, buffer->mirror.bytes, (size_t)buffer->capacity);
    }
    buffer->mirror = (bd_mirror){0};
}

// False if the buffer has no mirror, or cannot keep it.
static bool write_mirror(bd_gpu *gpu, bd_order order, bd_span span, const void *data) {
    bd_buffer_object *buffer = span.buffer;
    bd_mirror *mirror = &buffer->mirror;
    if (span.size > LARGEST_MIRRORED_WRITE)
        return false;
    if (mirror->blank)
        *mirror = (bd_mirror){.bytes = bd_allocate(&gpu->allocator, (size_t)buffer->capacity)};
    if (!mirror->bytes)
        return false;
    if (mirror->order != order)
        flush_mirror(gpu, buffer);
    const uint64_t end = bd_round_up(span.offset + span.size, 4);
    if (!mirror->dirty) {
        if (!gpu->frame && gpu->uploads.mirrors[order].count >= WAITING_MIRROR_LIMIT)
            bd_uploads_gather(gpu, order);
        if (!BD_ARRAY_PUSH(&gpu->allocator, gpu->uploads.mirrors[order], buffer))
            return false;
        *mirror = (bd_mirror){.bytes = mirror->bytes, .first = span.offset, .order = order};
    }
    const unsigned shift = part_shift(buffer);
    mirror->dirty |= (UINT64_MAX << (span.offset >> shift)) & (UINT64_MAX >> (63 - ((end - 1) >> shift)));
    mirror->first = BD_MIN(mirror->first, span.offset);
    mirror->last = BD_MAX(mirror->last, end);
    memcpy(mirror->bytes + span.offset, data, (size_t)span.size);
    return true;
}

bool bd_uploads_gather(bd_gpu *gpu, bd_order order) {
    bd_uploads *uploads = &gpu->uploads;
    for (size_t i = 0; i < uploads->mirrors[order].count; i++)
        if (uploads->mirrors[order].items[i]->mirror.order == order)
            flush_mirror(gpu, uploads->mirrors[order].items[i]);
    uploads->mirrors[order].count = 0;
    return uploads->copies[order].count > 0;
}

void bd_uploads_encode(bd_gpu *gpu, bd_order order, WGPUCommandEncoder encoder) {
    bd_uploads *uploads = &gpu->uploads;
    for (size_t i = 0; i < uploads->copies[order].count && !gpu->spoiled; i++) {
        const bd_copy *copy = &uploads->copies[order].items[i];
        wgpuCommandEncoderCopyBufferToBuffer(encoder, copy->from, copy->from_offset, copy->to,
                                             copy->to_offset, copy->size);
        gpu->stats.copies++;
    }
    uploads->copies[order].count = 0;
}

void bd_uploads_free(bd_gpu *gpu) {
    for (int order = 0; order < BD_ORDER_COUNT; order++) {
        BD_ARRAY_FREE(&gpu->allocator, gpu->uploads.copies[order]);
        BD_ARRAY_FREE(&gpu->allocator, gpu->uploads.mirrors[order]);
    }
}

// ---- Public calls ------------------------------------------------------------------------------

static bd_span begin_write(bd_gpu *gpu, bd_range range, bd_order *order, const char *call) {
    const bd_span span = bd_buffer_span(gpu, range, WGPUBufferUsage_CopyDst, 4, call);
    const bool fine = span.buffer && bd_span_copy_size(gpu, span, call) &&
                      bd_upload_order(gpu, &span.buffer->object, order);
    return fine ? span : (bd_span){0};
}

// The user may put commands into their own encoder at any time, so ours cannot wait.
static void end_write(bd_gpu *gpu, bd_order order) {
    if (order == BD_ORDER_RECORDED && gpu->users_encoder)
        bd_frame_encoder(gpu);
}

bool bd_buffer_write(bd_gpu *gpu, bd_buffer buffer, uint64_t offset, const void *data, size_t size) {
    if (size == 0)
        return bd_object_enter(gpu, BD_KIND_BUFFER, buffer.id, __func__) != NULL;
    if (!bd_accepts(gpu, data, __func__))
        return false;
    bd_order order;
    const bd_span span = begin_write(gpu, (bd_range){buffer, offset, size}, &order, __func__);
    if (!span.buffer)
        return false;
    if (!write_mirror(gpu, order, span, data)) {
        bd_mirror_drop(gpu, span.buffer);
        if (!send(gpu, order, span.buffer, offset, data, size))
            return false;
    }
    end_write(gpu, order);
    return true;
}

void *bd_frame_stage(bd_frame *frame, bd_buffer buffer, uint64_t offset, size_t size) {
    bd_gpu *gpu = bd_frame_enter(frame, __func__);
    if (!gpu || (size == 0 && !bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                                        "bd_frame_stage was asked for 0 bytes; give the size of the write")))
        return NULL;
    bd_order order;
    const bd_span span = begin_write(gpu, (bd_range){buffer, offset, size}, &order, __func__);
    if (!span.buffer)
        return NULL;
    bd_mirror_drop(gpu, span.buffer);
    const uint64_t padded = bd_round_up(size, 4);
    const bd_staged staged = bd_belt_take(gpu, padded, padded % 16 ? 4 : 16);
    if (staged.memory) {
        memset(staged.memory + size, 0, (size_t)(padded - size));
        bd_upload_copy(gpu, order, staged, span.buffer->raw, offset, padded);
        end_write(gpu, order);
    }
    return staged.memory;
}
