// Shaders, and the pipelines that are built from them.
#ifndef BD_GPU_PIPELINE_H
#define BD_GPU_PIPELINE_H

#include "base/arena.h"
#include "gpu/layout.h"

#include <bindery/batch.h>

// ---- Shaders -----------------------------------------------------------------------------------

// One version of a shader's source, reflected and compiled.
typedef struct bd_program {
    size_t references;
    bd_module *module;
    WGPUShaderModule raw;
} bd_program;

typedef struct bd_shader_object {
    bd_object object;
    bd_program *program;
    bd_arena arena;
    const char *name, *source; // Of a generated shader, as its header has them.
} bd_shader_object;

// Each gives NULL after an error. A generated shader is compiled when it is first found.
bd_shader_object *bd_shader_find(bd_gpu *gpu, const bd_shader *shader, const char *call);
bd_program *bd_program_create(bd_gpu *gpu, const bd_module_desc *desc);

void bd_program_release(bd_gpu *gpu, bd_program *program);
void bd_shader_finish(bd_gpu *gpu, bd_object *object);

// ---- Pipelines ---------------------------------------------------------------------------------

enum { BD_FIRST_STAGE, BD_FRAGMENT_STAGE, BD_STAGE_COUNT }; // The first is vertex or compute.

// A variable that the pipeline's entry points use.
typedef struct bd_need {
    const bd_module *module;
    const bd_binding *binding;
    bd_layout_entry entry;
} bd_need;

// A WebGPU pipeline and its layouts: the user's own shader, or a variant of it.
typedef struct bd_plan {
    WGPURenderPipeline render;
    WGPUComputePipeline compute;
    bool fetches; // Its shader reads vertices as storage, so it has no vertex buffers.
    uint32_t group_count;
    bd_layout *groups[BD_MAX_GROUPS];
    bd_pipeline_layout *layout;
} bd_plan;

// What a pipeline draws to, and what a pass offers.
typedef struct bd_formats {
    WGPUTextureFormat colors[BD_MAX_TARGETS], depth;
    uint32_t samples;
} bd_formats;

typedef struct bd_vertex_need {
    const char *input; // One that it feeds; NULL if the buffer is not used.
    uint32_t stride;
    uint32_t reach; // From the start of a vertex to the end of its last input.
    bool per_instance;
} bd_vertex_need;

enum { BD_MOST_CANDIDATES = 32, BD_MOST_VARIANTS = 8, BD_INSTANCE_BITS = 12 };

typedef enum bd_variant_kind {
    BD_VARIANT_PLAIN,
    BD_VARIANT_INSTANCED, // For draws that have instances of their own.
    // For one draw of many meshes, with no indices or with those of 16 or 32 bits. Their records are laid
    // out as a plain variant's.
    BD_VARIANT_FETCHING,
    BD_VARIANT_FETCHING_16,
    BD_VARIANT_FETCHING_32,
} bd_variant_kind;

// The shader rewritten so that some uniforms come from an array of records.
typedef struct bd_variant {
    uint32_t candidates; // A bit for each that its records hold.
    bd_variant_kind kind;
    const char *declined; // If set, there is nothing more.
    bd_plan plan;
    uint32_t stride;
    uint32_t offsets[BD_MOST_CANDIDATES];
    bool has_first_instance;
    uint32_t first_instance_offset;
} bd_variant;

// What a pipeline has learnt of how its uniforms change. Counts fade from frame to frame.
typedef struct bd_batcher {
    struct bd_candidate {
        bd_lane *lane;
        uint64_t changes;
    } *candidates;
    size_t candidate_count;
    uint64_t draws;
    uint64_t frame_number, pass; // Of its last draw.
    uint32_t wanted, refused;    // Bits of candidates.
    const char *refusal;
    uint64_t unbatched_draws; // In that pass.
    bd_variant *variants[BD_MOST_VARIANTS];
    size_t variant_count;
} bd_batcher;

// All that follows from a pipeline's descriptor and the present source of its shaders.
typedef struct bd_build {
    // What setting it and drawing with it read comes first and together, for the cache's sake.
    bool compute, writes_depth_or_stencil;
    bd_formats formats;
    uint64_t fitted_pass;  // The last whose kind and targets it was found to suit.
    uint64_t geometry_key; // Equal for pipelines that ask the same of vertex and index buffers.
    bd_lane *immediate;
    size_t written_buffers;
    bd_plan plan;
    bd_batcher batcher;

    bd_arena arena;
    const bd_pipeline_desc *desc;
    const char *label;
    bd_program *programs[BD_STAGE_COUNT];
    const bd_entry_point *entry_points[BD_STAGE_COUNT];
    struct {
        WGPUConstantEntry *entries;
        size_t count;
    } constants[BD_STAGE_COUNT];

    bd_need *needs; // In order of group and binding.
    size_t need_count;
    WGPUShaderStage immediate_stages;
    bd_layout *supplied[BD_MAX_GROUPS];

    WGPURenderPipelineDescriptor render; // With no layout or modules.
    bd_vertex_need vertex_buffers[BD_MAX_VERTEX_BUFFERS];
    uint32_t vertex_buffer_count;
} bd_build;

typedef struct bd_pipeline_object {
    bd_object object;
    bd_build *build;
    bd_arena arena;
    bd_pipeline_desc desc; // A deep copy, without its shaders.
} bd_pipeline_object;

// NULL after an error. The fragment stage's program may be NULL.
bd_build *bd_build_create(bd_gpu *gpu, const bd_pipeline_object *pipeline, bool compute,
                          bd_program *const programs[BD_STAGE_COUNT]);
void bd_build_destroy(bd_gpu *gpu, bd_build *build);
void bd_pipeline_finish(bd_gpu *gpu, bd_object *object);

// Zeroed memory that lasts as long as the build, or NULL after an error.
#define BD_BUILD_NEW(gpu, build, Type, count) ((Type *)bd_build_take(gpu, build, count, sizeof(Type)))
void *bd_build_take(bd_gpu *gpu, bd_build *build, size_t count, size_t size);

// Whether the device has the variable's group and binding.
bool bd_check_slot_numbers(bd_gpu *gpu, const bd_module *module, const bd_binding *binding);

// The steps of a build. Each returns false after an error.
bool bd_build_needs(bd_gpu *gpu, bd_build *build);
bool bd_build_supplied_layouts(bd_gpu *gpu, bd_build *build);
bool bd_build_vertex_state(bd_gpu *gpu, bd_build *build);
bool bd_build_output_state(bd_gpu *gpu, bd_build *build);
bool bd_build_batcher(bd_gpu *gpu, bd_build *build);

// Lays out these needs, and compiles a pipeline of these modules. Free the plan whatever happens.
bool bd_plan_create(bd_gpu *gpu, const bd_build *build, const bd_need *needs, size_t need_count,
                    const WGPUShaderModule modules[BD_STAGE_COUNT], bd_plan *plan);
void bd_plan_free(bd_gpu *gpu, bd_plan *plan);

// ---- Batching ----------------------------------------------------------------------------------

// Notes a draw before which the `changed` shortcuts were set, and picks its variant; NULL for none.
// `obstacle`, if set, is why this draw cannot be batched.
const bd_variant *bd_batcher_choose(bd_gpu *gpu, bd_build *build, uint64_t changed, bool instanced,
                                    const char *obstacle);

// The fetching variant that reads a plain one's records; NULL for none.
const bd_variant *bd_batcher_fetching(bd_gpu *gpu, bd_build *build, const bd_variant *plain,
                                      uint32_t index_size);

// Notes `draws` more draws, before each of which the `changed` shortcuts were set.
void bd_batcher_count(const bd_gpu *gpu, bd_batcher *batcher, uint64_t changed, uint64_t draws);

// Writes the reason for the longest unbatched run so far into the frame's statistics.
void bd_batcher_explain(bd_gpu *gpu);

// Rewrites and compiles. A failure gives a declined variant, or NULL if memory ran out.
bd_variant *bd_variant_create(bd_gpu *gpu, bd_build *build, uint32_t candidates, bd_variant_kind kind);

#endif
