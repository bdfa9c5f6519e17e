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

// Where a vertex input lies in a vertex: `components` numbers of 32 bits, of the input's own kind.
typedef struct bd_batch_attribute {
    uint32_t offset, components;
} bd_batch_attribute;

// Where a fetching shader finds the three vertices of a triangle, and their record.
typedef struct bd_batch_triangle {
    uint32_t record;
    uint32_t first;       // Vertex, or index counted from the start of its buffer.
    uint32_t base_vertex; // Added to each index.
    uint32_t first_word;  // Where vertex 0 lies in its buffer, in words of 4 bytes.
} bd_batch_triangle;

enum { BD_BATCH_FETCH_BUFFERS = 3 };

// The vertex stage takes no vertex buffer, so that one plain draw of a triangle list can hold different
// meshes. It reads three storage buffers in the records' group: a bd_batch_triangle for each three of the
// draw's vertices, the meshes' vertices, and their indices.
typedef struct bd_batch_fetch {
    uint32_t binding;                     // The first of three in a row that the stages do not use.
    uint32_t stride;                      // Of the vertices. It and the offsets are multiples of 4.
    uint32_t index_size;                  // 2 or 4; 0 for draws without indices.
    const bd_batch_attribute *attributes; // For each of the entry point's inputs; a built-in's is not read.
} bd_batch_fetch;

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

    const bd_batch_fetch *fetch; // Optional. With it, `instance_bits` must be 0.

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
// another; if fetching meets an f16 input or `primitive_index`; or if the rewrite would pass a limit. Vertex
// buffers that step by instance are the caller's to rule out. The result does not refer to the modules. NULL
// means that memory ran out.
BD_API bd_batch *bd_batch_create(const bd_batch_desc *desc);
BD_API void bd_batch_destroy(bd_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
