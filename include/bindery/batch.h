// The rewrite behind batching: uniforms that change from draw to draw become an array of records,
// which the shader indexes by instance. bindery/gpu.h calls it by itself; it needs only libc.
#ifndef BINDERY_BATCH_H
#define BINDERY_BATCH_H

#include <bindery/wgsl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bd_batch_stage {
    const bd_module *module;
    const bd_entry_point *entry_point;
} bd_batch_stage;

typedef struct bd_batch_desc {
    bd_batch_stage vertex;
    bd_batch_stage fragment; // All zero if there is none. Its module may be the vertex stage's.

    // The bd_binding keys of the uniforms that go into each record. The first one's slot becomes a
    // read-only storage array of records, and the slots of the others fall free.
    const uint64_t *keys;
    size_t key_count;

    // The record's index is `instance_index >> instance_bits`. With 0 bits the shader sees instance
    // 0; otherwise it sees the low bits plus the first instance, which the record holds.
    uint32_t instance_bits;

    uint32_t max_inter_stage_variables; // The device's limit. Default: 16.
    uint32_t max_storage_buffers;       // The device's limit for one stage. Default: 8.

    // The driver's helper invocations read zeros from storage buffers, so decline a fragment stage
    // whose derivatives, or whose textureSample's coordinates, may depend on a record.
    bool helpers_read_zeros;

    bd_dialect dialect;
    bd_allocator allocator;
} bd_batch_desc;

typedef struct bd_batch {
    const char *declined; // Why these draws cannot or should not be batched. If set, nothing else is.

    // One pointer if both stages share a module. Entry points and overrides keep their names.
    const char *vertex_source, *fragment_source;
    uint32_t stages; // The bd_stage bits of those that read the array.

    uint32_t stride;                // Of the records.
    const uint32_t *offsets;        // Of each key's value in a record.
    bool has_first_instance;        // A record holds the draw's first instance, as a u32,
    uint32_t first_instance_offset; // here.
} bd_batch;

// Draws are declined if the fragment stage reads a chosen variable inside a loop, which would be slower;
// if a stage has a subgroup or quad operation; if a pointer parameter takes both a chosen variable and
// another; or if the rewrite would pass a limit. Vertex buffers that step by instance are the caller's
// to rule out. The result does not refer to the modules. NULL means that memory ran out.
BD_API bd_batch *bd_batch_create(const bd_batch_desc *desc);
BD_API void bd_batch_destroy(bd_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
