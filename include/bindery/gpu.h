// The GPU layer: pipelines, resources, frames and passes on a WGPUDevice.
//
// Zero means the sensible default in every descriptor, and descriptors are copied. A faulty call
// reports an error (bindery/error.h) and is dropped: creation returns a handle whose `id` is 0, and
// other calls return false. Anything may be destroyed at any time, and destroying handle 0 does
// nothing. Raw WebGPU handles that Bindery gives out are borrowed. One thread at a time uses a bd_gpu.
#ifndef BINDERY_GPU_H
#define BINDERY_GPU_H

#include <bindery/error.h>
#include <bindery/webgpu.h>
#include <bindery/wgsl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bd_gpu bd_gpu;
typedef struct bd_frame bd_frame;

// clang-format off
typedef struct bd_buffer { uint64_t id; } bd_buffer;
typedef struct bd_texture { uint64_t id; } bd_texture; // A texture, or a view of part of one.
typedef struct bd_sampler { uint64_t id; } bd_sampler;
typedef struct bd_group { uint64_t id; } bd_group;
typedef struct bd_pipeline { uint64_t id; } bd_pipeline;
typedef struct bd_queries { uint64_t id; } bd_queries;
typedef struct bd_readback { uint64_t id; } bd_readback;
typedef struct bd_pass { struct bd_recorder *recorder; uint64_t id; } bd_pass;
// clang-format on

enum {
    BD_MAX_TARGETS = 8,         // No WebGPU device has more colour attachments,
    BD_MAX_GROUPS = 8,          // bind groups,
    BD_MAX_VERTEX_BUFFERS = 16, // or vertex buffers.
};

// ---- The device --------------------------------------------------------------------------------

typedef struct bd_gpu_desc {
    WGPUDevice device;     // Bindery takes a reference, and leaves its callbacks alone.
    WGPUInstance instance; // Needed for blocking reads, except on wgpu-native.

    // The device's. Without it, batching assumes an old software driver, and leaves alone the fragment
    // stages whose derivatives depend on a changing uniform.
    WGPUAdapter adapter;
    WGPUTextureFormat target_format; // Of the default target. Default: RGBA8Unorm.

    // Hears every error, inside the faulty call, and must not call Bindery. Default: each distinct
    // error is printed once to stderr.
    void (*on_error)(const bd_error *error, void *user);
    void *user;
    bd_allocator allocator;
} bd_gpu_desc;

BD_API bd_gpu *bd_gpu_create(const bd_gpu_desc *desc);

// Releases all that the bd_gpu made. Its frames and passes must not be used afterwards.
BD_API void bd_gpu_destroy(bd_gpu *gpu);

BD_API WGPUDevice bd_gpu_device(const bd_gpu *gpu);
BD_API WGPUQueue bd_gpu_queue(const bd_gpu *gpu);
BD_API WGPUTextureFormat bd_gpu_target_format(const bd_gpu *gpu);

// How many errors there have been, repeats included.
BD_API uint64_t bd_gpu_error_count(const bd_gpu *gpu);

// Sends an error of your own down the same path. After BD_ERROR_DEVICE_LOST nothing is submitted.
BD_API void bd_gpu_report(bd_gpu *gpu, bd_error_code code, const char *message);

// Blocks until the GPU has finished all that was submitted.
BD_API void bd_gpu_wait(bd_gpu *gpu);

typedef enum bd_batching {
    BD_BATCHING_ON,       // Draws are merged, and shader variants compiled when they are first needed.
    BD_BATCHING_PREPARED, // Nothing is compiled during a pass: see bd_pipeline_prepare.
    BD_BATCHING_OFF,      // Every draw binds its values by dynamic offset.
} bd_batching;

BD_API void bd_gpu_set_batching(bd_gpu *gpu, bd_batching batching);

typedef struct bd_stats {
    // In the last frame that ended.
    uint64_t draws_asked;
    uint64_t draws_issued;  // Calls to WebGPU; a multi-draw is one.
    uint64_t draws_batched; // Of those asked, how many needed no binding of their own values.
    uint64_t dispatches;
    uint64_t pipelines_bound, groups_bound;
    uint64_t bytes_uploaded, copies; // Copies are those that carry the uploads.
    uint64_t buffers_created, groups_created, variants_compiled;
    char unbatched[256]; // Why the longest run of changing values was not batched; "" if none.

    // Now.
    uint64_t live_objects; // Handles, cached bind groups and layouts, and chunks of memory.
    uint64_t staging_bytes, stream_bytes;
} bd_stats;

BD_API bd_stats bd_gpu_stats(const bd_gpu *gpu);

// ---- Shaders -----------------------------------------------------------------------------------

// A generated header defines one of these; bd_shader_load makes one at run time.
typedef struct bd_shader {
    const char *name;
    const char *source; // Composed WGSL.
    const bd_origin *origins;
    size_t origin_count;
    uint64_t id; // Of a loaded shader, whose other fields are NULL.
} bd_shader;

BD_API bd_shader bd_shader_load(bd_gpu *gpu, const bd_module_desc *desc);

// Swaps the source of a loaded or generated shader in all its pipelines. If the new source has an
// error or another interface, the old one stays. It may not be called while a pass is open.
BD_API bool bd_shader_reload(bd_gpu *gpu, const bd_shader *shader, const bd_module_desc *desc);

// The shader's reflection, until it is reloaded or destroyed.
BD_API const bd_module *bd_shader_module(bd_gpu *gpu, const bd_shader *shader);
BD_API WGPUShaderModule bd_shader_raw(bd_gpu *gpu, const bd_shader *shader);

// Pipelines that were made from it go on working.
BD_API void bd_shader_destroy(bd_gpu *gpu, const bd_shader *shader);

// A shader variable as setters name it. A generated header defines one for each variable. Its
// fields are those of the bd_binding, and two variables are the same slot if their keys are equal.
typedef struct bd_slot {
    const char *name;
    uint64_t key;
    uint32_t group, binding;
    bd_space space;
    uint32_t min_size, tail_offset, tail_stride;
} bd_slot;

// The slot of a variable, by name; its `key` is 0 if there is none. It lasts as long as the bd_gpu.
BD_API bd_slot bd_shader_slot(bd_gpu *gpu, const bd_shader *shader, const char *name);

// ---- Buffers -----------------------------------------------------------------------------------

typedef struct bd_buffer_desc {
    const char *label;
    uint64_t size;
    const void *data;      // `size` bytes to start with. Default: zeros.
    WGPUBufferUsage usage; // Default: every use on the GPU, and copies both ways.
    bool mapped;           // Start mapped: fill bd_buffer_mapping, then call bd_buffer_unmap.
} bd_buffer_desc;

typedef struct bd_range {
    bd_buffer buffer;
    uint64_t offset;
    uint64_t size; // 0 means to the end.
} bd_range;

BD_API bd_buffer bd_buffer_create(bd_gpu *gpu, const bd_buffer_desc *desc);

// Takes a reference. The buffer must stay unmapped and undestroyed while Bindery uses it. One that has a
// handle already gives that handle again, which then lasts until it is destroyed once more.
BD_API bd_buffer bd_buffer_import(bd_gpu *gpu, WGPUBuffer buffer, const char *label);
BD_API void bd_buffer_destroy(bd_gpu *gpu, bd_buffer buffer);
BD_API WGPUBuffer bd_buffer_raw(bd_gpu *gpu, bd_buffer buffer);
BD_API void *bd_buffer_mapping(bd_gpu *gpu, bd_buffer buffer);
BD_API bool bd_buffer_unmap(bd_gpu *gpu, bd_buffer buffer);

// Takes effect in recording order. It is refused if the open pass has used the buffer already.
// `offset` is a multiple of 4, and so is `size` unless the write reaches the buffer's end.
BD_API bool bd_buffer_write(bd_gpu *gpu, bd_buffer buffer, uint64_t offset, const void *data, size_t size);

// The staging belt: as bd_buffer_write, but you write straight into the mapped memory that this
// returns, before the frame is flushed or ends. Write all of it, and do not read it.
BD_API void *bd_frame_stage(bd_frame *frame, bd_buffer buffer, uint64_t offset, size_t size);

// ---- Textures and samplers ---------------------------------------------------------------------

#define BD_ALL_MIPS UINT32_MAX

typedef struct bd_texture_desc {
    const char *label;
    uint32_t width, height; // The height's default is 1.
    uint32_t layers;        // Or the depth of a 3D texture. Default: 1, or 6 for a cube.

    // In place of a width and height: always the size of the frame's target, divided by this.
    // The contents are lost when that size changes. Before any frame has had a target, it is 1 by 1.
    uint32_t follow_target;
    WGPUTextureViewDimension dimension; // Default: 2D, or a 2D array if there are several layers.
    WGPUTextureFormat format;           // Default: RGBA8Unorm with `data`, else the default target's.
    uint32_t mips;                      // Default: 1. With `data`, the lower levels are generated.
    uint32_t samples;                   // Default: 1.
    WGPUTextureUsage usage;             // Default: sampling, copies and drawing, as far as they apply.
    const void *data;                   // Level 0 of every layer, tightly packed.
    size_t data_size;
} bd_texture_desc;

typedef struct bd_view_desc {
    const char *label;
    uint32_t first_mip, mips; // A count of 0 means all the rest.
    uint32_t first_layer, layers;
    WGPUTextureViewDimension dimension; // Default: 2D for one layer, else the texture's.
    WGPUTextureAspect aspect;           // Default: all as a target, depth in a shader.
} bd_view_desc;

// A box of texels. Levels and layers count from the start of the view.
typedef struct bd_region {
    bd_texture texture;
    uint32_t mip;
    uint32_t x, y, layer;
    uint32_t width, height, layers; // 0 means to the edge.
} bd_region;

typedef struct bd_texture_info {
    uint32_t width, height, layers, mips, samples;
    WGPUTextureFormat format;
} bd_texture_info;

BD_API bd_texture bd_texture_create(bd_gpu *gpu, const bd_texture_desc *desc);

// As bd_buffer_import.
BD_API bd_texture bd_texture_import(bd_gpu *gpu, WGPUTexture texture, const char *label);

// Part of a texture, usable wherever a texture is. It ends when either of them is destroyed.
BD_API bd_texture bd_texture_view(bd_gpu *gpu, bd_texture texture, const bd_view_desc *desc);
BD_API void bd_texture_destroy(bd_gpu *gpu, bd_texture texture);
BD_API bd_texture_info bd_texture_describe(bd_gpu *gpu, bd_texture texture);
BD_API WGPUTexture bd_texture_raw(bd_gpu *gpu, bd_texture texture);
BD_API WGPUTextureView bd_texture_raw_view(bd_gpu *gpu, bd_texture texture);

// Uploads tightly packed rows, in recording order. It is refused if the open pass has used the texture.
BD_API bool bd_texture_write(bd_gpu *gpu, const bd_region *region, const void *data, size_t size);

// Fills each lower level from the one above it, in recording order.
BD_API bool bd_texture_generate_mips(bd_gpu *gpu, bd_texture texture);

typedef struct bd_sampler_desc {
    const char *label;
    WGPUFilterMode filter; // Default: linear. It serves for the three below, unless they are set.
    WGPUFilterMode magnify, minify;
    WGPUMipmapFilterMode between_mips;
    WGPUAddressMode address; // Default: clamp to the edge. It serves for the three below.
    WGPUAddressMode address_u, address_v, address_w;
    WGPUCompareFunction compare; // Makes a sampler_comparison.
    float lowest_mip;
    const float *highest_mip; // Default: 32.
    uint16_t anisotropy;
} bd_sampler_desc;

BD_API bd_sampler bd_sampler_create(bd_gpu *gpu, const bd_sampler_desc *desc);

// Takes a reference. WebGPU cannot be asked how a sampler filters or compares, so `desc` says it.
BD_API bd_sampler bd_sampler_import(bd_gpu *gpu, WGPUSampler sampler, const bd_sampler_desc *desc);
BD_API void bd_sampler_destroy(bd_gpu *gpu, bd_sampler sampler);
BD_API WGPUSampler bd_sampler_raw(bd_gpu *gpu, bd_sampler sampler);

// ---- Groups ------------------------------------------------------------------------------------

// What feeds one slot: set the field that suits it. An entry with none set is passed over.
typedef struct bd_group_entry {
    const bd_slot *slot;
    const void *value; // The slot's `min_size` bytes, copied into a buffer that the group owns.
    bd_range range;
    bd_texture texture;
    bd_sampler sampler;
} bd_group_entry;

// Bindings that are checked once and set in one call. Any pipeline with those slots can use them.
BD_API bd_group bd_group_create(bd_gpu *gpu, const char *label, const bd_group_entry *entries, size_t count);
BD_API void bd_group_destroy(bd_gpu *gpu, bd_group group);

// ---- Pipelines ---------------------------------------------------------------------------------

typedef struct bd_override_value {
    const char *name;
    double value;
} bd_override_value;

typedef struct bd_stage_desc {
    const bd_shader *shader; // Default: the pipeline's.
    const char *entry_point; // Default: the shader's only one for this stage.
    const bd_override_value *overrides;
    size_t override_count;
} bd_stage_desc;

typedef struct bd_vertex_input {
    const char *name;
    uint32_t buffer, offset;
    WGPUVertexFormat format; // Default: the input's own type.
} bd_vertex_input;

typedef struct bd_vertex_buffer {
    uint32_t stride; // Default: to the end of its last input.
    bool per_instance;
} bd_vertex_buffer;

// Only ALPHA multiplies the colour by its alpha.
typedef enum bd_blend { BD_BLEND_NONE, BD_BLEND_ALPHA, BD_BLEND_PREMULTIPLIED, BD_BLEND_ADD } bd_blend;

typedef struct bd_target_desc {
    WGPUTextureFormat format; // Default: the default target's.
    bd_blend blend;
    const WGPUBlendState *custom_blend; // In place of `blend`.
    WGPUColorWriteMask masked;          // The channels that are not written.
} bd_target_desc;

typedef struct bd_depth_desc {
    WGPUTextureFormat format;    // Default: no depth or stencil.
    WGPUCompareFunction compare; // Default: less.
    bool read_only;              // Test depth without writing it.
    int32_t bias;
    float bias_slope, bias_clamp;
    WGPUStencilFaceState stencil;              // Default: always pass, and keep.
    const WGPUStencilFaceState *stencil_back;  // Default: as `stencil`.
    uint8_t stencil_unread, stencil_unwritten; // The bits that are masked out.
} bd_depth_desc;

typedef struct bd_pipeline_desc {
    const char *label;
    const bd_shader *shader; // For every stage that names none of its own.
    bd_stage_desc vertex, fragment, compute;

    // Default: one buffer with every input tightly packed, as the generated vertex struct is.
    const bd_vertex_input *inputs;
    size_t input_count;
    bd_vertex_buffer buffers[BD_MAX_VERTEX_BUFFERS];

    WGPUPrimitiveState primitive;           // Default: triangle lists, not culled.
    bd_target_desc targets[BD_MAX_TARGETS]; // One for each @location that the fragment stage writes.
    bd_depth_desc depth;
    uint32_t samples; // Default: 1.
    bool alpha_to_coverage;
    bool no_fragment; // Leave out the fragment stage although the shader has one.

    // Make only the bindings. You make a pipeline of your own on bd_pipeline_raw_layout, and set
    // both in a pass: see bd_pass_bind.
    bool layout_only;

    // What WGSL cannot say: the textures that are unfilterable and the samplers that do not filter.
    const char *const *unfiltered;
    size_t unfiltered_count;

    // A group whose layout you supply is checked against the shader, and fed by bd_pass_set_raw_group.
    const WGPUBindGroupLayoutDescriptor *layouts[BD_MAX_GROUPS];
} bd_pipeline_desc;

// A compute pipeline if `compute` is set or the shader has only compute entry points; else a render one.
BD_API bd_pipeline bd_pipeline_create(bd_gpu *gpu, const bd_pipeline_desc *desc);
BD_API void bd_pipeline_destroy(bd_gpu *gpu, bd_pipeline pipeline);

// Compiles now the variant that batches draws between which these uniforms change. `instanced` is
// for draws that have instances of their own. False, with the reason, if they cannot be batched.
BD_API bool bd_pipeline_prepare(bd_gpu *gpu, bd_pipeline pipeline, const bd_slot *const *changing,
                                size_t count, bool instanced, bd_message *why);

BD_API WGPURenderPipeline bd_pipeline_raw(bd_gpu *gpu, bd_pipeline pipeline);
BD_API WGPUComputePipeline bd_pipeline_raw_compute(bd_gpu *gpu, bd_pipeline pipeline);
BD_API WGPUPipelineLayout bd_pipeline_raw_layout(bd_gpu *gpu, bd_pipeline pipeline);
BD_API WGPUBindGroupLayout bd_pipeline_raw_group_layout(bd_gpu *gpu, bd_pipeline pipeline, uint32_t group);

// ---- Frames ------------------------------------------------------------------------------------

typedef struct bd_frame_desc {
    bd_texture target; // The default target of its passes. A frame needs none.

    // Record into this encoder of yours. Call bd_frame_upload before you submit it, and
    // bd_frame_end after. Keep no raw pass open across a call other than bd_pass_adopt's own.
    WGPUCommandEncoder encoder;
} bd_frame_desc;

// One recording and one submission. `desc` may be NULL. With three frames in flight it waits for
// the oldest, where the platform can wait. Every call takes the NULL that a failure returns.
BD_API bd_frame *bd_frame_begin(bd_gpu *gpu, const bd_frame_desc *desc);

// Submits the frame, unless the encoder is yours. False if WebGPU refused it.
BD_API bool bd_frame_end(bd_frame *frame);

// Submits what is recorded so far, and goes on.
BD_API bool bd_frame_flush(bd_frame *frame);

// With an encoder of your own: submits the uploads that its commands read.
BD_API bool bd_frame_upload(bd_frame *frame);

BD_API bd_gpu *bd_frame_gpu(const bd_frame *frame);
BD_API bd_texture bd_frame_target(bd_frame *frame);

// The real encoder, between passes, for commands of your own. Ask again after each call to Bindery.
BD_API WGPUCommandEncoder bd_frame_raw(bd_frame *frame);

// These come between passes, and take effect in recording order. The source gives the size. In a
// buffer, each row of texels starts a multiple of 256 bytes after the last.
BD_API bool bd_frame_copy_buffer(bd_frame *frame, bd_range from, bd_buffer to, uint64_t offset);
BD_API bool bd_frame_copy_texture(bd_frame *frame, const bd_region *from, const bd_region *to);
BD_API bool bd_frame_copy_to_texture(bd_frame *frame, bd_range from, const bd_region *to);
BD_API bool bd_frame_copy_to_buffer(bd_frame *frame, const bd_region *from, bd_range to);
BD_API bool bd_frame_clear_buffer(bd_frame *frame, bd_range range);

// ---- Reading back ------------------------------------------------------------------------------

// Copies the data as it is at this point of the frame, without stalling it. Texels come tightly packed.
BD_API bd_readback bd_frame_read_buffer(bd_frame *frame, bd_range range);
BD_API bd_readback bd_frame_read_texture(bd_frame *frame, const bd_region *region);

// Whether the bytes have arrived, which is a frame or two later.
BD_API bool bd_readback_ready(bd_gpu *gpu, bd_readback readback);

// Copies the bytes out, blocking if they are not ready, and destroys the readback.
BD_API bool bd_readback_take(bd_gpu *gpu, bd_readback readback, void *data, size_t size);
BD_API void bd_readback_destroy(bd_gpu *gpu, bd_readback readback);

// The blocking forms, for tools and tests. They flush the open frame, if there is one.
BD_API bool bd_buffer_read(bd_gpu *gpu, bd_buffer buffer, uint64_t offset, void *data, size_t size);
BD_API bool bd_texture_read(bd_gpu *gpu, const bd_region *region, void *data, size_t size);

// ---- Queries -----------------------------------------------------------------------------------

BD_API bd_queries bd_queries_create(bd_gpu *gpu, const char *label, WGPUQueryType type, uint32_t count);
BD_API void bd_queries_destroy(bd_gpu *gpu, bd_queries queries);
BD_API WGPUQuerySet bd_queries_raw(bd_gpu *gpu, bd_queries queries);

// Each result is a uint64_t: samples that passed, or ticks of bd_gpu_tick_nanoseconds.
BD_API bool bd_frame_resolve_queries(bd_frame *frame, bd_queries queries, uint32_t first, uint32_t count,
                                     bd_range to);
BD_API double bd_gpu_tick_nanoseconds(const bd_gpu *gpu);

// ---- Passes ------------------------------------------------------------------------------------

typedef struct bd_attachment {
    bd_texture texture; // A view of one level and one layer, if it has more.
    bd_texture resolve; // Where a multisampled texture is resolved to.
    WGPUColor clear;
    bool keep;    // Start from what it holds instead of clearing it.
    bool discard; // Its contents are not needed after the pass.
} bd_attachment;

typedef struct bd_depth_attachment {
    bd_texture texture;
    const float *clear; // Default: 1.
    uint32_t clear_stencil;
    bool keep, discard;
    bool read_only; // It is kept, and shaders may sample it during the pass.
} bd_depth_attachment;

typedef struct bd_pass_desc {
    const char *label; // Default: its number in the frame, as "#1".
    bool compute;      // A compute pass, which has no targets.

    // Shorthand for `targets[0]`, whose texture defaults to the frame's target.
    bd_texture target;
    WGPUColor clear;
    bool keep;

    bd_attachment targets[BD_MAX_TARGETS];
    bd_depth_attachment depth;
    bool depth_only; // No colour target, not even the default.

    bd_queries occlusion;
    bd_queries timestamps; // The pass's start goes in `first_timestamp`, and its end in the next.
    uint32_t first_timestamp;
} bd_pass_desc;

// `desc` may be NULL. Calls on a pass that failed to begin do nothing.
BD_API bd_pass bd_pass_begin(bd_frame *frame, const bd_pass_desc *desc);

// Records into a render pass that you began on the frame's encoder. bd_pass_end leaves it open.
BD_API bd_pass bd_pass_adopt(bd_frame *frame, WGPURenderPassEncoder encoder);
BD_API void bd_pass_end(bd_pass pass);

BD_API void bd_pass_set_pipeline(bd_pass pass, bd_pipeline pipeline);

// What generated setters call. A value is copied at once. Whatever is set stays set, for every
// pipeline with that slot, until the pass ends.
static inline void bd_pass_set_value(bd_pass pass, const bd_slot *slot, const void *value);

// For a variable that is or ends in a runtime-sized array of `count` elements.
BD_API void bd_pass_set_array(bd_pass pass, const bd_slot *slot, const void *value, size_t count);
BD_API void bd_pass_set_buffer(bd_pass pass, const bd_slot *slot, bd_range range);
BD_API void bd_pass_set_texture(bd_pass pass, const bd_slot *slot, bd_texture texture);
BD_API void bd_pass_set_sampler(bd_pass pass, const bd_slot *slot, bd_sampler sampler);
BD_API void bd_pass_set_group(bd_pass pass, bd_group group);

// Sets part of a streamed value by its path, as `lights[2].color`, with a number for each scalar.
// The rest keeps what this pass set before, or is zero.
BD_API void bd_pass_set_path(bd_pass pass, const bd_shader *shader, const char *path, const double *numbers,
                             size_t count);

// Feeds a group whose layout you supplied. Bindery takes a reference.
BD_API void bd_pass_set_raw_group(bd_pass pass, uint32_t index, WGPUBindGroup group, const uint32_t *offsets,
                                  size_t offset_count);

BD_API void bd_pass_set_vertices(bd_pass pass, uint32_t index, bd_range range);
BD_API void bd_pass_set_indices(bd_pass pass, bd_range range, WGPUIndexFormat format);

// Sets vertices or indices that last for this frame, and returns the mapped memory to write them
// into before the pass ends. Do not read it. NULL after an error.
BD_API void *bd_pass_stream_vertices(bd_pass pass, uint32_t index, size_t size);
BD_API void *bd_pass_stream_indices(bd_pass pass, size_t count, WGPUIndexFormat format);

typedef struct bd_rectangle {
    uint32_t x, y, width, height;
} bd_rectangle;

typedef struct bd_viewport {
    float x, y, width, height;
    const float *depths; // The nearest and the farthest. Default: 0 and 1.
} bd_viewport;

BD_API void bd_pass_set_viewport(bd_pass pass, const bd_viewport *viewport);
BD_API void bd_pass_set_scissor(bd_pass pass, bd_rectangle scissor); // It is clipped to the target.
BD_API void bd_pass_set_blend_constant(bd_pass pass, WGPUColor color);
BD_API void bd_pass_set_stencil_reference(bd_pass pass, uint32_t reference);

typedef struct bd_draw {
    uint32_t vertex_count, first_vertex;
} bd_draw;

typedef struct bd_indexed_draw {
    uint32_t index_count, first_index;
    int32_t base_vertex;
} bd_indexed_draw;

// A count of zero draws nothing.
static inline void bd_pass_draw(bd_pass pass, const bd_draw *draw);
static inline void bd_pass_draw_indexed(bd_pass pass, const bd_indexed_draw *draw);
BD_API void bd_pass_draw_instances(bd_pass pass, const bd_draw *draw, uint32_t count, uint32_t first);
BD_API void bd_pass_draw_indexed_instances(bd_pass pass, const bd_indexed_draw *draw, uint32_t count,
                                           uint32_t first);

// The GPU reads the arguments from `buffer`, as WebGPU lays them out.
BD_API void bd_pass_draw_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset);
BD_API void bd_pass_draw_indexed_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset);

// Counts are of workgroups.
BD_API void bd_pass_dispatch(bd_pass pass, uint32_t x, uint32_t y, uint32_t z);
BD_API void bd_pass_dispatch_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset);

BD_API void bd_pass_begin_occlusion(bd_pass pass, uint32_t query);
BD_API void bd_pass_end_occlusion(bd_pass pass);

// Names a stretch of the pass in a graphics debugger.
BD_API void bd_pass_push_label(bd_pass pass, const char *label);
BD_API void bd_pass_pop_label(bd_pass pass);

// Entering encodes what is pending and gives the real encoder, whose state you may overwrite.
// Leaving makes Bindery bind all of its own state again.
BD_API WGPURenderPassEncoder bd_pass_enter_raw(bd_pass pass);
BD_API WGPUComputePassEncoder bd_pass_enter_raw_compute(bd_pass pass);
BD_API void bd_pass_leave_raw(bd_pass pass);

// In an adopted pass: binds the current pipeline's groups on your encoder now, for a draw that you
// issue yourself. If it returns false, skip that draw.
BD_API bool bd_pass_bind(bd_pass pass);

#ifdef __cplusplus
}
#endif

#include <bindery/gpu_inline.h>

#endif
