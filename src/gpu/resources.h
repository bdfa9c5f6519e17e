// The objects behind the handles of buffers, textures, samplers, groups, queries and readbacks.
#ifndef BD_GPU_RESOURCES_H
#define BD_GPU_RESOURCES_H

#include "gpu/belt.h"
#include "gpu/formats.h"
#include "gpu/object.h"

// ---- Buffers -----------------------------------------------------------------------------------

#define BD_EVERY_BUFFER_USE                                                                               \
    (WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | WGPUBufferUsage_Index | WGPUBufferUsage_Vertex | \
     WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect |                       \
     WGPUBufferUsage_QueryResolve)

// When a write lands: before all the submission's commands, or among them.
typedef enum bd_order { BD_ORDER_EARLY, BD_ORDER_RECORDED, BD_ORDER_COUNT } bd_order;

// A copy of a buffer that only the CPU writes. It lets scattered writes travel as one.
typedef struct bd_mirror {
    unsigned char *bytes;
    bool blank;           // It has no bytes yet, and the buffer is all zeros.
    uint64_t dirty;       // A bit for each sixty-fourth of the buffer that is yet to be sent,
    uint64_t first, last; // and the bounds of all that.
    bd_order order;
} bd_mirror;

typedef struct bd_buffer_object {
    bd_object object;
    WGPUBuffer raw;
    uint64_t size;     // As the user gave it.
    uint64_t capacity; // As WebGPU has it.
    WGPUBufferUsage usage;
    void *mapping;
    bd_mirror mirror;
} bd_buffer_object;

// A range that has been checked.
typedef struct bd_span {
    bd_buffer_object *buffer;
    uint64_t offset, size;
} bd_span;

bd_buffer_object *bd_buffer_allocate(bd_gpu *gpu, const char *label, uint64_t size, WGPUBufferUsage usage,
                                     bool mapped);

// Checks that the buffer is live, unmapped and has the usage, that the range lies in it, and that
// its offset is a multiple of `align`. Errors name `user`. After one, `buffer` is NULL.
bd_span bd_buffer_span(bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, uint64_t align, const char *user);

// The same checks, with no error.
bd_span bd_buffer_try_span(const bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, uint64_t align);

// The span's size as a copy needs it: a multiple of 4, taking in the padding at the buffer's end.
// 0 after an error.
uint64_t bd_span_copy_size(bd_gpu *gpu, bd_span span, const char *user);

// Each notes a command's use of the buffer, and gives its raw handle. Call the second before
// bd_frame_encoder.
WGPUBuffer bd_buffer_read_by_gpu(bd_gpu *gpu, bd_buffer_object *buffer);
WGPUBuffer bd_buffer_written_by_gpu(bd_gpu *gpu, bd_buffer_object *buffer);
void bd_buffer_finish(bd_gpu *gpu, bd_object *object);

// ---- Textures ----------------------------------------------------------------------------------

typedef struct bd_subresources {
    uint32_t first_mip, mips, first_layer, layers;
} bd_subresources;

// A texture is the view of all of itself, and the root of its other views.
typedef struct bd_texture_object {
    bd_object object;
    struct bd_texture_object *root, *next_view;
    bd_subresources part;
    WGPUTextureViewDimension dimension;
    WGPUTextureAspect aspect;
    WGPUTextureView shader_view, target_view; // Made on first use.

    // The rest is set in a root only.
    WGPUTexture raw;
    const bd_format *format;
    WGPUTextureUsage usage;
    uint32_t width, height, depth, samples;
    uint32_t follow_target;
    uint64_t uses_scope; // In that scope, its list of uses starts at `first_use`.
    size_t first_use;
} bd_texture_object;

// A region that has been checked, with the shape of its data.
typedef struct bd_box {
    bd_texture_object *root;
    WGPUTexelCopyTextureInfo where;
    WGPUExtent3D extent;
    uint64_t row_bytes, row_pitch; // Packed, and in a buffer.
    uint32_t rows;                 // Of blocks, in each layer.
} bd_box;

static inline uint32_t bd_mip_extent(uint32_t extent, uint32_t mip) {
    return BD_MAX(extent >> mip, 1);
}

// Each gives NULL after an error.
WGPUTextureView bd_texture_shader_view(bd_gpu *gpu, bd_texture_object *texture);
WGPUTextureView bd_texture_target_view(bd_gpu *gpu, bd_texture_object *texture);

// Whether shaders read the view's stencil.
bool bd_texture_reads_stencil(const bd_texture_object *texture);
bool bd_texture_check_usage(bd_gpu *gpu, const bd_texture_object *texture, WGPUTextureUsage usage,
                            const char *user);

// Resizes the textures that follow the frame's target.
void bd_textures_follow(bd_gpu *gpu, uint32_t width, uint32_t height);
void bd_texture_finish(bd_gpu *gpu, bd_object *object);

// Checks a region for a copy to or from bytes. `usage` is CopySrc or CopyDst. After an error, `root` is NULL.
bd_box bd_texture_box(bd_gpu *gpu, const bd_region *region, WGPUTextureUsage usage, const char *user);
void bd_box_copy_to_buffer(bd_gpu *gpu, const bd_box *box, WGPUBuffer buffer, uint64_t offset);

// With `at_once` the work is submitted now, ahead of any open frame, which must not have used the texture.
bool bd_texture_upload(bd_gpu *gpu, const bd_region *region, const void *data, size_t size, bool at_once);
bool bd_mips_generate(bd_gpu *gpu, const bd_texture_object *texture, bool at_once);

// The pipelines that draw lower levels, one for each format and dimension met so far.
typedef struct bd_mip_pipeline {
    WGPUTextureFormat format;
    bool volume;
    WGPURenderPipeline pipeline;
    WGPUBindGroupLayout layout;
} bd_mip_pipeline;

void bd_mips_free(bd_gpu *gpu);

// ---- Samplers, groups, queries and readbacks ---------------------------------------------------

typedef struct bd_sampler_object {
    bd_object object;
    WGPUSampler raw;
    bool filters, compares;
} bd_sampler_object;

void bd_sampler_finish(bd_gpu *gpu, bd_object *object);

// What a slot is fed with, other than a streamed value.
typedef struct bd_feed {
    struct bd_lane *lane;
    bd_reference resource;
    uint64_t offset, size;
    bool owned; // By the group that holds the feed.
} bd_feed;

typedef struct bd_group_object {
    bd_object object;
    BD_ARRAY(bd_feed) feeds;
} bd_group_object;

void bd_group_finish(bd_gpu *gpu, bd_object *object);

typedef struct bd_queries_object {
    bd_object object;
    WGPUQuerySet raw;
    WGPUQueryType type;
    uint32_t count;
    struct bd_query_write {
        uint64_t pass, submission; // The last that wrote the query; 0 if none has.
    } *writes;
} bd_queries_object;

// Checks that `count` queries from `first` can be written by the open pass, and notes that they are.
bool bd_queries_claim(bd_gpu *gpu, bd_queries_object *queries, WGPUQueryType type, uint32_t first,
                      uint32_t count);

// Forgets the writes of a submission that was dropped.
void bd_queries_forget(bd_gpu *gpu);
void bd_queries_finish(bd_gpu *gpu, bd_object *object);

typedef enum bd_readback_state {
    BD_READBACK_RECORDED,
    BD_READBACK_SUBMITTED,
    BD_READBACK_DROPPED
} bd_readback_state;

typedef struct bd_readback_object {
    bd_object object;
    bd_readback_state state;
    bd_chunk chunk;
    uint64_t row_bytes, row_pitch, rows;
} bd_readback_object;

// Asks for the bytes of this submission's readbacks, or drops them with it.
void bd_readbacks_send(bd_gpu *gpu, bool submitted);
void bd_readback_finish(bd_gpu *gpu, bd_object *object);

#endif
