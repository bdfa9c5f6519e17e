// Vertex and index buffers: setting them, streaming them, and how far a draw may read in them.
#include "gpu/record.h"

#include <inttypes.h>

static bd_geometry owned(bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, uint64_t align,
                         const char *call) {
    const bd_span span = bd_buffer_span(gpu, range, usage, align, call);
    if (!span.buffer)
        return (bd_geometry){.failed = true};
    return (bd_geometry){
        .buffer = {&span.buffer->object, range.buffer.id}, .offset = span.offset, .size = span.size};
}

static bd_geometry streamed(bd_gpu *gpu, uint64_t size, void **memory) {
    bd_run_close(gpu);
    const bd_streamed room = bd_stream_take(gpu, BD_MIN(size, UINT64_MAX / 2) + (size == 0), 16);
    *memory = room.staged.memory;
    if (!room.buffer)
        return (bd_geometry){.failed = true};
    return (bd_geometry){
        .buffer = {&room.buffer->object, room.buffer->object.id}, .offset = room.offset, .size = size};
}

static bool same(const bd_geometry *a, const bd_geometry *b) {
    return a->buffer.id == b->buffer.id && a->offset == b->offset && a->size == b->size &&
           a->failed == b->failed;
}

// ---- Setting -----------------------------------------------------------------------------------

static bd_gpu *enter_vertices(bd_pass pass, uint32_t index, const char *call) {
    bd_gpu *gpu = bd_pass_enter_render(pass, call);
    if (!gpu || index < BD_MAX_VERTEX_BUFFERS)
        return gpu;
    bd_raise_in_pass(gpu, BD_ERROR_OUT_OF_RANGE, "there is no vertex buffer %u; the last is %d", index,
                     BD_MAX_VERTEX_BUFFERS - 1);
    return NULL;
}

static void put_vertices(bd_gpu *gpu, uint32_t index, bd_geometry geometry) {
    if (same(&gpu->pass.vertices[index], &geometry))
        return;
    bd_run_interrupt(gpu);
    gpu->pass.vertices[index] = geometry;
    gpu->pass.vertices_checked = false;
}

void bd_pass_set_vertices(bd_pass pass, uint32_t index, bd_range range) {
    bd_gpu *gpu = enter_vertices(pass, index, __func__);
    if (gpu)
        put_vertices(gpu, index, owned(gpu, range, WGPUBufferUsage_Vertex, 4, __func__));
}

void *bd_pass_stream_vertices(bd_pass pass, uint32_t index, size_t size) {
    bd_gpu *gpu = enter_vertices(pass, index, __func__);
    void *memory = NULL;
    if (gpu)
        put_vertices(gpu, index, streamed(gpu, size, &memory));
    return memory;
}

// 0 after an error.
static uint64_t index_size(bd_gpu *gpu, WGPUIndexFormat format) {
    if (format == WGPUIndexFormat_Uint16 || format == WGPUIndexFormat_Uint32)
        return format == WGPUIndexFormat_Uint16 ? 2 : 4;
    return bd_raise_in_pass(gpu, BD_ERROR_BAD_ARGUMENT,
                            "indices need WGPUIndexFormat_Uint16 or WGPUIndexFormat_Uint32");
}

static void put_indices(bd_gpu *gpu, bd_geometry geometry, WGPUIndexFormat format) {
    bd_pass_state *pass = &gpu->pass;
    if (same(&pass->indices, &geometry) && pass->index_format == format)
        return;
    bd_run_interrupt(gpu);
    pass->indices = geometry;
    pass->index_format = format;
    pass->indices_checked = pass->indices_bound = false;
}

void bd_pass_set_indices(bd_pass pass, bd_range range, WGPUIndexFormat format) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (!gpu)
        return;
    const uint64_t size = index_size(gpu, format);
    put_indices(
        gpu, size ? owned(gpu, range, WGPUBufferUsage_Index, size, __func__) : (bd_geometry){.failed = true},
        format);
}

void *bd_pass_stream_indices(bd_pass pass, size_t count, WGPUIndexFormat format) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (!gpu)
        return NULL;
    void *memory = NULL;
    const uint64_t size = index_size(gpu, format);
    put_indices(
        gpu, size ? streamed(gpu, BD_MIN(count, UINT32_MAX) * size, &memory) : (bd_geometry){.failed = true},
        format);
    return memory;
}

// ---- Binding -----------------------------------------------------------------------------------

static bool use(bd_gpu *gpu, const bd_geometry *geometry, const char *role) {
    bd_object *object = geometry->buffer.object;
    if (object->id != geometry->buffer.id)
        return bd_raise_in_draw(gpu, BD_ERROR_STALE_HANDLE,
                                "%s buffer \"%s\" was destroyed after it was set; set another", role,
                                object->former_id == geometry->buffer.id ? object->label : "?");
    return bd_scope_use_buffer(gpu, (bd_buffer_object *)object, BD_USE_READ, NULL);
}

// The run has no draws waiting, and must stay open.
static bd_command *record(bd_gpu *gpu, uint32_t kind, const bd_geometry *geometry) {
    bd_command *command = bd_recording_add(gpu, kind);
    command->raw = ((const bd_buffer_object *)geometry->buffer.object)->raw;
    command->offset = geometry->offset;
    command->size = BD_MAX(geometry->size, 1); // wgpu-native aborts on 0.
    return command;
}

static uint64_t count_vertices(const bd_geometry *geometry, const bd_vertex_need *need) {
    return geometry->size < need->reach ? 0 : (geometry->size - need->reach) / need->stride + 1;
}

bool bd_pass_bind_vertices(bd_gpu *gpu, const bd_build *build) {
    bd_pass_state *pass = &gpu->pass;
    pass->vertex_limit = pass->instance_limit = UINT32_MAX;
    // A pipeline numbers only the buffers that it reads, so none of the others needs to be set.
    for (uint32_t index = 0, slot = 0; index < build->vertex_buffer_count; index++) {
        const bd_vertex_need *need = &build->vertex_buffers[index];
        const bd_geometry *geometry = &pass->vertices[index];
        if (!need->input)
            continue;
        if (!geometry->buffer.object)
            return !geometry->failed && bd_raise_in_draw(gpu, BD_ERROR_NOT_SET,
                                                         "vertex buffer %u, which feeds '%s', was not set in "
                                                         "this pass; call bd_pass_set_vertices",
                                                         index, need->input);
        if (!use(gpu, geometry, "vertex"))
            return false;
        if (!same(&pass->bound_vertices[slot], geometry)) {
            pass->bound_vertices[slot] = *geometry;
            record(gpu, BD_COMMAND_VERTICES + slot, geometry);
        }
        slot++;
        uint64_t *limit = need->per_instance ? &pass->instance_limit : &pass->vertex_limit;
        *limit = BD_MIN(*limit, count_vertices(geometry, need));
    }
    return pass->vertices_checked = true;
}

static void record_indices(bd_gpu *gpu) {
    const bd_pass_state *pass = &gpu->pass;

    // wgpu-native zeroes the unwritten bytes of what is bound, and aborts if they start inside a word.
    // Binding the start of that word first has all of it zeroed.
    if (pass->indices.offset % 4 != 0) {
        const bd_geometry word = {
            .buffer = pass->indices.buffer, .offset = pass->indices.offset - 2, .size = 2};
        record(gpu, BD_COMMAND_INDICES, &word)->detail = pass->index_format;
    }
    record(gpu, BD_COMMAND_INDICES, &pass->indices)->detail = pass->index_format;
}

bool bd_pass_bind_indices(bd_gpu *gpu, const bd_build *build) {
    bd_pass_state *pass = &gpu->pass;
    const WGPUPrimitiveState *primitive = &build->render.primitive;
    const bool strips = primitive->topology == WGPUPrimitiveTopology_LineStrip ||
                        primitive->topology == WGPUPrimitiveTopology_TriangleStrip;
    const bool wide = pass->index_format == WGPUIndexFormat_Uint32;
    if (!pass->indices.buffer.object)
        return !pass->indices.failed &&
               bd_raise_in_draw(gpu, BD_ERROR_NOT_SET,
                                "no index buffer was set in this pass; call bd_pass_set_indices");
    if (strips && primitive->stripIndexFormat != pass->index_format)
        return bd_raise_in_draw(gpu, BD_ERROR_VERTEX_LAYOUT,
                                "pipeline \"%s\" draws strips, so its .primitive.stripIndexFormat must be "
                                "WGPUIndexFormat_Uint%d, as the indices are",
                                build->label, wide ? 32 : 16);
    if (!use(gpu, &pass->indices, "index"))
        return false;
    if (!pass->indices_bound)
        record_indices(gpu);
    pass->index_limit = BD_MIN(pass->indices.size >> (wide ? 2 : 1), UINT32_MAX);
    return pass->indices_checked = pass->indices_bound = true;
}

bool bd_pass_fail_vertex_range(bd_gpu *gpu, const bd_build *build, bool per_instance, uint64_t end) {
    const char *unit = per_instance ? "instances" : "vertices";
    for (uint32_t index = 0; index < build->vertex_buffer_count; index++) {
        const bd_vertex_need *need = &build->vertex_buffers[index];
        const bd_geometry *geometry = &gpu->pass.vertices[index];
        if (need->input && need->per_instance == per_instance && count_vertices(geometry, need) < end)
            return bd_raise_in_draw(gpu, BD_ERROR_OUT_OF_RANGE,
                                    "it needs %" PRIu64
                                    " %s, but buffer \"%s\", which feeds '%s', holds %" PRIu64
                                    " of %u bytes each; draw fewer, or set a larger range",
                                    end, unit, geometry->buffer.object->label, need->input,
                                    count_vertices(geometry, need), need->stride);
    }
    return bd_raise_in_draw(gpu, BD_ERROR_OUT_OF_RANGE,
                            "it reaches %" PRIu64 " %s, which is more than 32 bits can number", end, unit);
}
