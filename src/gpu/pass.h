// The open pass: what the user has set, what has been bound for it, and the run of batched draws.
#ifndef BD_GPU_PASS_H
#define BD_GPU_PASS_H

#include "gpu/commands.h"
#include "gpu/pipeline.h"

#define BD_NO_PASS UINT64_MAX // A recorder's id while it takes no calls.
#define BD_NO_MESH ((bd_mesh){.base = UINT64_MAX})

// The descriptor of the real pass, kept until it is encoded.
typedef struct bd_targets {
    WGPURenderPassColorAttachment colors[BD_MAX_TARGETS];
    size_t color_count;
    WGPURenderPassDepthStencilAttachment depth;
    bd_formats formats;
    uint32_t width, height;
    bool read_only_depth;
    WGPUQuerySet occlusion, timestamps;
    uint32_t first_timestamp;
} bd_targets;

// A vertex or index buffer.
typedef struct bd_geometry {
    bd_reference buffer;
    uint64_t offset, size;
    bool failed; // Its setter reported an error.
} bd_geometry;

typedef struct bd_bound_group {
    uint64_t layout_serial; // 0 if nothing is bound.
    bd_cached_group *cached;
    size_t first_word; // Of its dynamic offsets, in the recording.
} bd_bound_group;

typedef struct bd_raw_group {
    WGPUBindGroup raw;
    size_t first_word, offset_count;
} bd_raw_group;

typedef struct bd_texture_use {
    bd_subresources part;
    bd_use use;
    size_t next; // Of the same root's uses; SIZE_MAX at the end.
} bd_texture_use;

// The part of a run that the inline calls do not touch. A segment is its draws of one mesh in a row.
typedef struct bd_run {
    const bd_variant *variant; // NULL if there is no run.
    unsigned char *segment;    // The segment's first record,
    uint32_t index;            // and that record's index in the page.
    uint32_t singles;          // With an instanced variant, the latest draws in a row of one instance.
    uint64_t draws;            // In the segments that have ended.
    size_t first_command;      // The first since it was last interrupted.
    uint64_t counted;          // How many of its draws the batcher has been told of.
} bd_run;

typedef struct bd_unbatched {
    const bd_build *build;
    const char *reason;
    uint64_t draws;
} bd_unbatched;

typedef struct bd_pass_state {
    uint64_t id;    // 0 if no pass is open.
    uint64_t scope; // The usage scope: the whole of a render pass, or one dispatch.
    uint64_t draws;
    bool compute, adopted, raw, dropped, has_raw_groups, in_query;
    uint32_t label_depth;
    bd_reference occlusion;

    // What the user has set.
    bd_reference pipeline;
    bool pipeline_failed;
    uint32_t dirty; // A bit for each group whose lanes changed, and BD_DIRTY_IMMEDIATES.
    uint64_t shortcuts_used;
    bd_geometry vertices[BD_MAX_VERTEX_BUFFERS], indices;
    WGPUIndexFormat index_format;
    bd_raw_group raw_groups[BD_MAX_GROUPS];

    // What the commands so far have bound, and how far draws may reach in it.
    const void *bound_pipeline;
    bd_bound_group groups[BD_MAX_GROUPS];
    bd_geometry bound_vertices[BD_MAX_VERTEX_BUFFERS];
    uint64_t geometry_key; // Of the pipeline that the next two speak of.
    bool vertices_checked, indices_checked, indices_bound;
    uint64_t vertex_limit, instance_limit, index_limit;
    size_t groups_bound;

    bd_run run;
    bd_targets targets;
    bd_encoding encoding;
    char label[BD_LABEL_SIZE];

    // These outlast the pass.
    bd_recording recording;
    BD_ARRAY(bd_texture_use) texture_uses;
    bd_lane *shortcut_lanes[BD_SHORTCUTS];
    bd_lane records; // Feeds a variant with the page that holds its run.
    bd_lane fetched[BD_BATCH_FETCH_BUFFERS];
    bd_unbatched unbatched;
} bd_pass_state;

static inline bool bd_pass_is_encoding(const bd_pass_state *pass) {
    return pass->encoding.render || pass->encoding.compute;
}

static inline unsigned bd_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

// ---- pass.c ------------------------------------------------------------------------------------

// The bd_gpu of a pass that takes calls, else NULL after an error. The second needs a render pass.
bd_gpu *bd_pass_enter(bd_pass pass, const char *call);
bd_gpu *bd_pass_enter_render(bd_pass pass, const char *call);

// Something is about to be destroyed, so the next draw must check all that it uses.
void bd_pass_distrust(bd_gpu *gpu);

// Ends the open pass. After bd_pass_drop, nothing more of it is encoded.
void bd_pass_close(bd_gpu *gpu);
void bd_pass_drop(bd_gpu *gpu);

// Gives back the recording's memory after a long lull.
void bd_pass_trim(bd_gpu *gpu);
void bd_pass_free(bd_gpu *gpu);

// ---- targets.c ---------------------------------------------------------------------------------

bool bd_targets_open(bd_gpu *gpu, const bd_pass_desc *desc);
bool bd_targets_accept(bd_gpu *gpu, const bd_build *build);

// ---- hazard.c ----------------------------------------------------------------------------------

// Notes a use in the present scope, unless it conflicts with another. `lane` is for the message, and may be
// NULL.
bool bd_scope_use_buffer(bd_gpu *gpu, bd_buffer_object *buffer, bd_use use, const bd_lane *lane);
bool bd_scope_use_texture(bd_gpu *gpu, bd_texture_object *texture, bd_use use, const bd_lane *lane);
void bd_scope_begin(bd_gpu *gpu);

// Whether the ranges that a draw writes are apart.
bool bd_scope_check_aliases(bd_gpu *gpu, const bd_build *build);

// ---- bind.c ------------------------------------------------------------------------------------

// The pipeline for a draw or dispatch, or NULL after an error.
bd_build *bd_pass_build(bd_gpu *gpu);

// Records what must be bound for this plan of the current pipeline.
bool bd_pass_bind_plan(bd_gpu *gpu, const bd_build *build, const bd_plan *plan);

// Points one of the pass's own lanes at the start of a buffer.
void bd_pass_feed(bd_gpu *gpu, bd_lane *lane, bd_buffer_object *buffer, uint64_t size);

// As the current pipeline declares it.
bd_message bd_describe_lane(bd_gpu *gpu, const bd_lane *lane);

// ---- geometry.c --------------------------------------------------------------------------------

// Binds the vertex buffers that the pipeline reads, or the index buffer, and works out the limits.
bool bd_pass_bind_vertices(bd_gpu *gpu, const bd_build *build);
bool bd_pass_bind_indices(bd_gpu *gpu, const bd_build *build);

// Reports that a draw reads further than a vertex buffer goes.
bool bd_pass_fail_vertex_range(bd_gpu *gpu, const bd_build *build, bool per_instance, uint64_t end);

// ---- run.c -------------------------------------------------------------------------------------

// Binds the variant and starts a run, whose first record holds the present values.
bool bd_run_open(bd_gpu *gpu, const bd_build *build, const bd_variant *variant);

// Fills in the values of the next record that were not set since the last draw.
void bd_run_carry(bd_gpu *gpu, uint64_t shortcuts);

// Each needs an open run. record.h has the forms that do not.
void bd_run_end_segment(bd_gpu *gpu);
void bd_run_interrupt_open(bd_gpu *gpu);
void bd_run_close_open(bd_gpu *gpu);

// ---- fetch.c -----------------------------------------------------------------------------------

enum { BD_FEWEST_FETCHED_DRAWS = 256 }; // Fewer are not worth compiling a variant.

// Whether a variant can fetch the pipeline's vertex inputs. `attributes`, if set, gets the place of each.
bool bd_fetch_describe(const bd_build *build, bd_batch_attribute *attributes);

// Makes one draw of the last draws of a run of this variant, which has just closed, if that pays.
void bd_fetch_merge(bd_gpu *gpu, const bd_variant *variant);

#endif
