#include "gpu/device.h"

#include <inttypes.h>

enum { MOST_QUERIES = 4096, RESOLVE_ALIGNMENT = 256 };

static bool check_desc(bd_gpu *gpu, const char *label, WGPUQueryType type, uint32_t count) {
    if (type != WGPUQueryType_Occlusion && type != WGPUQueryType_Timestamp)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "query set \"%s\" needs WGPUQueryType_Occlusion or WGPUQueryType_Timestamp", label);
    if (count == 0 || count > MOST_QUERIES)
        return bd_raise(gpu, BD_ERROR_LIMIT, "query set \"%s\" has %u queries, but WebGPU allows 1 to %d",
                        label, count, MOST_QUERIES);
    if (type == WGPUQueryType_Timestamp && !wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_TimestampQuery))
        return bd_raise(
            gpu, BD_ERROR_FEATURE,
            "query set \"%s\" needs WGPUFeatureName_TimestampQuery; ask for it when the device is made",
            label);
    return true;
}

static bool allocate(bd_gpu *gpu, bd_queries_object *queries) {
    if (!(queries->writes = bd_allocate(&gpu->allocator, queries->count * sizeof *queries->writes)))
        return bd_raise_memory(gpu);
    bd_guard_begin(gpu);
    queries->raw = wgpuDeviceCreateQuerySet(
        gpu->device, &(WGPUQuerySetDescriptor){.label = bd_string_view(queries->object.label),
                                               .type = queries->type,
                                               .count = queries->count});
    return bd_guard_passed(gpu, "query set", queries->object.label);
}

bd_queries bd_queries_create(bd_gpu *gpu, const char *label, WGPUQueryType type, uint32_t count) {
    bd_queries_object *queries =
        bd_accepts(gpu, gpu, __func__) ? bd_object_create(gpu, BD_KIND_QUERIES, label) : NULL;
    if (!queries)
        return (bd_queries){0};
    queries->type = type;
    queries->count = count;
    if (!check_desc(gpu, queries->object.label, type, count) || !allocate(gpu, queries))
        return bd_object_destroy(gpu, queries), (bd_queries){0};
    return (bd_queries){queries->object.id};
}

void bd_queries_finish(bd_gpu *gpu, bd_object *object) {
    bd_queries_object *queries = (bd_queries_object *)object;
    bd_free(&gpu->allocator, queries->writes, queries->count * sizeof *queries->writes);
    BD_RELEASE(gpu, QuerySet, queries->raw);
}

void bd_queries_destroy(bd_gpu *gpu, bd_queries queries) {
    bd_object_destroy_handle(gpu, BD_KIND_QUERIES, queries.id);
}

WGPUQuerySet bd_queries_raw(bd_gpu *gpu, bd_queries handle) {
    bd_queries_object *queries = bd_object_enter(gpu, BD_KIND_QUERIES, handle.id, __func__);
    if (!queries)
        return NULL;
    queries->object.exposed = true;
    return queries->raw;
}

static bool check_range(bd_gpu *gpu, const bd_queries_object *queries, uint32_t first, uint32_t count) {
    return (first <= queries->count && count <= queries->count - first) ||
           bd_raise_in_pass(gpu, BD_ERROR_OUT_OF_RANGE,
                            "%u queries from %u reach past the %u of query set \"%s\"; make it larger", count,
                            first, queries->count, queries->object.label);
}

bool bd_queries_claim(bd_gpu *gpu, bd_queries_object *queries, WGPUQueryType type, uint32_t first,
                      uint32_t count) {
    if (queries->type != type)
        return bd_raise_in_pass(
            gpu, BD_ERROR_QUERY, "query set \"%s\" must be made with WGPUQueryType_%s for this use",
            queries->object.label, type == WGPUQueryType_Occlusion ? "Occlusion" : "Timestamp");
    if (!check_range(gpu, queries, first, count))
        return false;
    for (uint32_t i = first; i < first + count; i++) {
        if (queries->writes[i].pass == gpu->pass.id)
            return bd_raise_in_pass(gpu, BD_ERROR_QUERY,
                                    "query %u of \"%s\" is used twice in one pass; use another", i,
                                    queries->object.label);
        queries->writes[i] = (struct bd_query_write){gpu->pass.id, gpu->submission};
    }
    return true;
}

void bd_queries_forget(bd_gpu *gpu) {
    size_t cursor = 0;
    for (bd_queries_object *queries; (queries = bd_object_next(gpu, BD_KIND_QUERIES, &cursor));)
        for (uint32_t i = 0; i < queries->count; i++)
            if (queries->writes[i].submission == gpu->submission)
                queries->writes[i] = (struct bd_query_write){0};
}

bool bd_frame_resolve_queries(bd_frame *frame, bd_queries handle, uint32_t first, uint32_t count,
                              bd_range to) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_queries_object *queries = gpu ? bd_object_find(gpu, BD_KIND_QUERIES, handle.id, __func__) : NULL;
    if (!queries || !check_range(gpu, queries, first, count))
        return false;
    const bd_span span = bd_buffer_span(gpu, to, WGPUBufferUsage_QueryResolve, RESOLVE_ALIGNMENT, __func__);
    if (!span.buffer)
        return false;
    if (span.size < count * sizeof(uint64_t))
        return bd_raise(
            gpu, BD_ERROR_TOO_SMALL,
            "%u queries of \"%s\" take %zu bytes, but buffer \"%s\" has %" PRIu64 "; make it larger", count,
            queries->object.label, count * sizeof(uint64_t), span.buffer->object.label, span.size);
    // On Vulkan, the device waits for ever for a query that was never written.
    for (uint32_t i = first; i < first + count && !queries->object.exposed; i++)
        if (!queries->writes[i].pass)
            return bd_raise(
                gpu, BD_ERROR_QUERY,
                "query %u of \"%s\" is resolved but was never written; resolve only those that a pass used",
                i, queries->object.label);
    if (count > 0) {
        WGPUBuffer written = bd_buffer_written_by_gpu(gpu, span.buffer);
        wgpuCommandEncoderResolveQuerySet(bd_frame_encoder(gpu), queries->raw, first, count, written,
                                          span.offset);
    }
    return true;
}
