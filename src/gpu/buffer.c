#include "gpu/device.h"

#include <inttypes.h>
#include <string.h>

static const char *usage_name(WGPUBufferUsage usage) {
    const struct {
        WGPUBufferUsage usage;
        const char *name;
    } names[] = {
        {WGPUBufferUsage_CopySrc, "CopySrc"},   {WGPUBufferUsage_CopyDst, "CopyDst"},
        {WGPUBufferUsage_Index, "Index"},       {WGPUBufferUsage_Vertex, "Vertex"},
        {WGPUBufferUsage_Uniform, "Uniform"},   {WGPUBufferUsage_Storage, "Storage"},
        {WGPUBufferUsage_Indirect, "Indirect"}, {WGPUBufferUsage_QueryResolve, "QueryResolve"},
    };
    size_t i = 0;
    while (i + 1 < BD_COUNT(names) && names[i].usage != usage)
        i++;
    return names[i].name;
}

static bd_error_code find_fault(const bd_buffer_object *buffer, bd_range range, WGPUBufferUsage usage,
                                uint64_t align) {
    if (!buffer)
        return BD_ERROR_STALE_HANDLE;
    if (!(buffer->usage & usage))
        return BD_ERROR_USAGE;
    if (buffer->mapping || buffer->usage & (WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite))
        return BD_ERROR_MAPPED;
    if (range.offset & (align - 1))
        return BD_ERROR_MISALIGNED;
    return range.offset >= buffer->size || range.size > buffer->size - range.offset ? BD_ERROR_OUT_OF_RANGE
                                                                                    : BD_OK;
}

bd_span bd_buffer_try_span(const bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, uint64_t align) {
    bd_buffer_object *buffer = bd_object_try(gpu, BD_KIND_BUFFER, range.buffer.id);
    if (find_fault(buffer, range, usage, align) != BD_OK)
        return (bd_span){0};
    return (bd_span){buffer, range.offset, range.size ? range.size : buffer->size - range.offset};
}

bd_span bd_buffer_span(bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, uint64_t align, const char *user) {
    const bd_span span = bd_buffer_try_span(gpu, range, usage, align);
    const bd_buffer_object *buffer =
        span.buffer ? NULL : bd_object_find(gpu, BD_KIND_BUFFER, range.buffer.id, user);
    if (!buffer)
        return span;
    const char *label = buffer->object.label;
    const bd_error_code code = find_fault(buffer, range, usage, align);
    if (code == BD_ERROR_USAGE)
        bd_raise_in_pass(
            gpu, code,
            "%s needs WGPUBufferUsage_%s, which buffer \"%s\" lacks; add it where the buffer is created",
            user, usage_name(usage), label);
    else if (code == BD_ERROR_MAPPED && buffer->mapping)
        bd_raise_in_pass(gpu, code,
                         "%s was given buffer \"%s\", which is still mapped; call bd_buffer_unmap first",
                         user, label);
    else if (code == BD_ERROR_MAPPED)
        bd_raise_in_pass(
            gpu, code,
            "%s was given buffer \"%s\", which can be mapped, and WebGPU cannot tell whether it is; "
            "use bd_frame_stage to upload and bd_frame_read_buffer to read back",
            user, label);
    else if (code == BD_ERROR_MISALIGNED)
        bd_raise_in_pass(gpu, code,
                         "%s needs an offset that is a multiple of %" PRIu64
                         ", but the offset in buffer \"%s\" is %" PRIu64 "; round it to that multiple",
                         user, align, label, range.offset);
    else if (range.size == 0)
        bd_raise_in_pass(gpu, code,
                         "%s was given offset %" PRIu64 ", but buffer \"%s\" ends at %" PRIu64
                         "; use a lower offset",
                         user, range.offset, label, buffer->size);
    else
        bd_raise_in_pass(gpu, code,
                         "%s was given %" PRIu64 " bytes at offset %" PRIu64
                         ", but buffer \"%s\" ends at %" PRIu64 "; make it larger, or use less",
                         user, range.size, range.offset, label, buffer->size);
    return span;
}

uint64_t bd_span_copy_size(bd_gpu *gpu, bd_span span, const char *user) {
    const uint64_t padded = bd_round_up(span.size, 4);
    if (padded == span.size ||
        (span.offset + span.size == span.buffer->size && span.offset + padded <= span.buffer->capacity))
        return padded;
    return bd_raise_in_pass(gpu, BD_ERROR_MISALIGNED,
                            "%s needs a size that is a multiple of 4, but was given %" PRIu64
                            " bytes of buffer \"%s\"; round it up",
                            user, span.size, span.buffer->object.label);
}

bd_buffer_object *bd_buffer_allocate(bd_gpu *gpu, const char *label, uint64_t size, WGPUBufferUsage usage,
                                     bool mapped) {
    bd_cache_drop_stale(gpu);
    bd_buffer_object *buffer = bd_object_create(gpu, BD_KIND_BUFFER, label);
    if (!buffer)
        return NULL;
    buffer->size = size;
    buffer->capacity = bd_round_up(size, 16);
    buffer->usage = usage;
    bd_guard_begin(gpu);
    buffer->raw = wgpuDeviceCreateBuffer(
        gpu->device, &(WGPUBufferDescriptor){.label = bd_string_view(buffer->object.label),
                                             .usage = usage,
                                             .size = buffer->capacity,
                                             .mappedAtCreation = mapped});
    gpu->stats.buffers_created++;
    if (!bd_guard_passed(gpu, "buffer", buffer->object.label))
        return bd_object_destroy(gpu, buffer), NULL;
    if (mapped)
        buffer->mapping = wgpuBufferGetMappedRange(buffer->raw, 0, (size_t)buffer->capacity);
    return buffer;
}

static bool check_desc(bd_gpu *gpu, const bd_buffer_desc *desc) {
    const char *label = desc->label ? desc->label : "unnamed";
    if (desc->size == 0)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT, "buffer \"%s\" has a .size of 0; give its size in bytes",
                        label);
    if (desc->size > (gpu->limits.maxBufferSize & ~UINT64_C(15)))
        return bd_raise(gpu, BD_ERROR_LIMIT,
                        "buffer \"%s\" has %" PRIu64 " bytes, but the device's maxBufferSize is %" PRIu64
                        "; split it, or ask for a higher limit",
                        label, desc->size, gpu->limits.maxBufferSize);
    if (desc->usage & ~BD_EVERY_BUFFER_USE)
        return bd_raise(
            gpu, BD_ERROR_BAD_ARGUMENT,
            "buffer \"%s\" has a .usage that is for mapping, or is unknown; use bd_frame_stage to "
            "upload and bd_frame_read_buffer to read back",
            label);
    return true;
}

static bool unmap(bd_gpu *gpu, bd_buffer_object *buffer) {
    buffer->mapping = NULL;
    bd_guard_begin(gpu);
    wgpuBufferUnmap(buffer->raw);
    if (!bd_guard_passed(gpu, "to unmap buffer", buffer->object.label))
        return false;
    bd_upload_queued(gpu, buffer->size);
    return true;
}

bd_buffer bd_buffer_create(bd_gpu *gpu, const bd_buffer_desc *desc) {
    if (!bd_accepts(gpu, desc, __func__) || !check_desc(gpu, desc))
        return (bd_buffer){0};
    const WGPUBufferUsage usage = desc->usage ? desc->usage : BD_EVERY_BUFFER_USE;
    bd_buffer_object *buffer =
        bd_buffer_allocate(gpu, desc->label, desc->size, usage, desc->data || desc->mapped);
    if (!buffer)
        return (bd_buffer){0};
    if (desc->data)
        memcpy(buffer->mapping, desc->data, (size_t)desc->size);
    if (!desc->mapped) {
        if (desc->data && !unmap(gpu, buffer))
            return bd_object_destroy(gpu, buffer), (bd_buffer){0};
        bd_mirror_create(gpu, buffer, desc->data);
    }
    return (bd_buffer){buffer->object.id};
}

bd_buffer bd_buffer_import(bd_gpu *gpu, WGPUBuffer raw, const char *label) {
    if (!bd_accepts(gpu, raw, __func__))
        return (bd_buffer){0};
    const bd_object *known = bd_exposed_share(gpu, raw);
    if (known)
        return (bd_buffer){known->id};
    bd_buffer_object *buffer = bd_object_create(gpu, BD_KIND_BUFFER, label);
    if (!buffer)
        return (bd_buffer){0};
    wgpuBufferAddRef(raw);
    buffer->raw = raw;
    buffer->size = buffer->capacity = wgpuBufferGetSize(raw);
    buffer->usage = wgpuBufferGetUsage(raw);
    if (!bd_object_expose(gpu, &buffer->object))
        return bd_object_destroy(gpu, buffer), (bd_buffer){0};
    return (bd_buffer){buffer->object.id};
}

void bd_buffer_finish(bd_gpu *gpu, bd_object *object) {
    bd_buffer_object *buffer = (bd_buffer_object *)object;
    if (!gpu->frame) // No recording waits for its writes.
        buffer->mirror.dirty = 0;
    bd_mirror_drop(gpu, buffer);
    BD_RELEASE(gpu, Buffer, buffer->raw);
}

void bd_buffer_destroy(bd_gpu *gpu, bd_buffer buffer) {
    bd_object_destroy_handle(gpu, BD_KIND_BUFFER, buffer.id);
}

WGPUBuffer bd_buffer_raw(bd_gpu *gpu, bd_buffer handle) {
    bd_buffer_object *buffer = bd_object_enter(gpu, BD_KIND_BUFFER, handle.id, __func__);
    if (!buffer)
        return NULL;
    bd_mirror_drop(gpu, buffer);
    return bd_object_expose(gpu, &buffer->object) ? buffer->raw : NULL;
}

static bd_buffer_object *find_mapped(bd_gpu *gpu, bd_buffer handle, const char *call) {
    bd_buffer_object *buffer = bd_object_enter(gpu, BD_KIND_BUFFER, handle.id, call);
    if (!buffer || buffer->mapping)
        return buffer;
    bd_raise(gpu, BD_ERROR_MAPPED,
             "%s was given buffer \"%s\", which is not mapped; create it with .mapped, or use bd_frame_stage",
             call, buffer->object.label);
    return NULL;
}

void *bd_buffer_mapping(bd_gpu *gpu, bd_buffer handle) {
    const bd_buffer_object *buffer = find_mapped(gpu, handle, __func__);
    return buffer && bd_device_lives(gpu) ? buffer->mapping : NULL;
}

bool bd_buffer_unmap(bd_gpu *gpu, bd_buffer handle) {
    bd_buffer_object *buffer = find_mapped(gpu, handle, __func__);
    return buffer && unmap(gpu, buffer);
}
