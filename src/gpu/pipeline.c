// A pipeline's handle: a copy of its descriptor, kept so that it can be built again from new source.
#include "gpu/device.h"

#include <stdckdint.h>
#include <string.h>

// Copies into the pipeline's arena, and remembers a failure so that the caller checks once.
typedef struct copy_job {
    bd_arena *arena;
    bool no_memory, no_pointer;
} copy_job;

static void *copy_items(copy_job *job, const void *items, size_t count, size_t size) {
    job->no_pointer |= count > 0 && !items;
    if (count == 0 || !items)
        return NULL;
    size_t bytes;
    void *copy = ckd_mul(&bytes, count, size) ? NULL : bd_arena_copy(job->arena, items, bytes);
    job->no_memory |= !copy;
    return copy;
}

static const void *copy_optional(copy_job *job, const void *item, size_t size) {
    return copy_items(job, item, item != NULL, size);
}

static const char *copy_name(copy_job *job, const char *name) {
    return copy_items(job, name, name ? strlen(name) + 1 : 1, 1);
}

static void copy_stage(copy_job *job, bd_stage_desc *stage) {
    bd_override_value *overrides =
        copy_items(job, stage->overrides, stage->override_count, sizeof *overrides);
    for (size_t i = 0; overrides && i < stage->override_count; i++)
        overrides[i].name = copy_name(job, overrides[i].name);
    stage->overrides = overrides;
    stage->entry_point = stage->entry_point ? copy_name(job, stage->entry_point) : NULL;
    stage->shader = NULL;
}

static bool copy_desc(bd_gpu *gpu, bd_pipeline_object *pipeline, const bd_pipeline_desc *given) {
    copy_job job = {.arena = &pipeline->arena};
    bd_pipeline_desc *desc = &pipeline->desc;
    pipeline->arena.allocator = gpu->allocator;
    *desc = *given;
    desc->label = pipeline->object.label;
    desc->shader = NULL;
    desc->primitive.nextInChain = NULL;
    copy_stage(&job, &desc->vertex);
    copy_stage(&job, &desc->fragment);
    copy_stage(&job, &desc->compute);

    bd_vertex_input *inputs = copy_items(&job, desc->inputs, desc->input_count, sizeof *inputs);
    for (size_t i = 0; inputs && i < desc->input_count; i++)
        inputs[i].name = copy_name(&job, inputs[i].name);
    desc->inputs = inputs;
    const char **unfiltered = copy_items(&job, desc->unfiltered, desc->unfiltered_count, sizeof *unfiltered);
    for (size_t i = 0; unfiltered && i < desc->unfiltered_count; i++)
        unfiltered[i] = copy_name(&job, unfiltered[i]);
    desc->unfiltered = unfiltered;

    for (size_t i = 0; i < BD_MAX_TARGETS; i++)
        desc->targets[i].custom_blend =
            copy_optional(&job, desc->targets[i].custom_blend, sizeof(WGPUBlendState));
    desc->depth.stencil_back = copy_optional(&job, desc->depth.stencil_back, sizeof(WGPUStencilFaceState));
    for (size_t i = 0; i < BD_MAX_GROUPS; i++) {
        WGPUBindGroupLayoutDescriptor *layout =
            copy_items(&job, desc->layouts[i], desc->layouts[i] != NULL, sizeof *layout);
        if (layout)
            layout->entries = copy_items(&job, layout->entries, layout->entryCount, sizeof *layout->entries);
        desc->layouts[i] = layout;
    }
    if (job.no_pointer)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "pipeline \"%s\" has a NULL name, or a NULL list with a count above 0", desc->label);
    return !job.no_memory || bd_raise_memory(gpu);
}

static bool is_given(const bd_stage_desc *stage) {
    return stage->shader || stage->entry_point || stage->override_count > 0;
}

static uint32_t stages_of(const bd_module *module) {
    uint32_t stages = 0;
    for (size_t i = 0; i < module->entry_point_count; i++)
        stages |= module->entry_points[i].stage;
    return stages;
}

static bd_program *find_program(bd_gpu *gpu, const bd_pipeline_desc *desc, const bd_stage_desc *stage) {
    const bd_shader *shader = stage->shader ? stage->shader : desc->shader;
    if (!shader)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT, "pipeline \"%s\" has no shader; set .shader",
                        desc->label ? desc->label : "unnamed"),
               NULL;
    const bd_shader_object *found = bd_shader_find(gpu, shader, "bd_pipeline_create");
    return found ? found->program : NULL;
}

// Which stages the pipeline has, and each one's program.
static bool find_programs(bd_gpu *gpu, const bd_pipeline_desc *desc, bool *compute,
                          bd_program *programs[BD_STAGE_COUNT]) {
    const bool renders = is_given(&desc->vertex) || is_given(&desc->fragment);
    *compute = is_given(&desc->compute);
    if (*compute && renders) {
        bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                 "pipeline \"%s\" has .compute beside .vertex or .fragment; make two pipelines",
                 desc->label ? desc->label : "unnamed");
        return false;
    }
    if (!(programs[BD_FIRST_STAGE] = find_program(gpu, desc, *compute ? &desc->compute : &desc->vertex)))
        return false;
    *compute |= !renders && stages_of(programs[BD_FIRST_STAGE]->module) == BD_STAGE_COMPUTE;
    if (*compute || desc->no_fragment || (!desc->shader && !is_given(&desc->fragment)))
        return true;
    bd_program *fragment = find_program(gpu, desc, &desc->fragment);
    if (fragment && (is_given(&desc->fragment) || stages_of(fragment->module) & BD_STAGE_FRAGMENT))
        programs[BD_FRAGMENT_STAGE] = fragment;
    return fragment != NULL;
}

bd_pipeline bd_pipeline_create(bd_gpu *gpu, const bd_pipeline_desc *desc) {
    bool compute;
    bd_program *programs[BD_STAGE_COUNT] = {0};
    if (!bd_accepts(gpu, desc, __func__) || !find_programs(gpu, desc, &compute, programs))
        return (bd_pipeline){0};
    bd_pipeline_object *pipeline = bd_object_create(
        gpu, BD_KIND_PIPELINE, desc->label ? desc->label : programs[BD_FIRST_STAGE]->module->name);
    if (pipeline && copy_desc(gpu, pipeline, desc) &&
        (pipeline->build = bd_build_create(gpu, pipeline, compute, programs)))
        return (bd_pipeline){pipeline->object.id};
    bd_object_destroy(gpu, pipeline);
    return (bd_pipeline){0};
}

void bd_pipeline_finish(bd_gpu *gpu, bd_object *object) {
    bd_pipeline_object *pipeline = (bd_pipeline_object *)object;
    bd_build_destroy(gpu, pipeline->build);
    bd_arena_free(&pipeline->arena);
}

void bd_pipeline_destroy(bd_gpu *gpu, bd_pipeline pipeline) {
    bd_object_destroy_handle(gpu, BD_KIND_PIPELINE, pipeline.id);
}

static const bd_plan *find_plan(bd_gpu *gpu, bd_pipeline handle, const char *call) {
    static const bd_plan NONE;
    const bd_pipeline_object *pipeline = bd_object_enter(gpu, BD_KIND_PIPELINE, handle.id, call);
    return pipeline ? &pipeline->build->plan : &NONE;
}

// wgpu-native aborts when a NULL pipeline is set, so the reason for one is reported.
static const bd_plan *find_pipeline(bd_gpu *gpu, bd_pipeline handle, bool compute, const char *call) {
    const bd_plan *plan = find_plan(gpu, handle, call);
    if (plan->layout && (compute ? !plan->compute : !plan->render))
        bd_raise(gpu, BD_ERROR_BAD_ARGUMENT, "%s does not fit pipeline \"%s\"; call bd_pipeline_raw%s", call,
                 ((const bd_object *)bd_object_try(gpu, BD_KIND_PIPELINE, handle.id))->label,
                 plan->render    ? ""
                 : plan->compute ? "_compute"
                                 : "_layout");
    return plan;
}

WGPURenderPipeline bd_pipeline_raw(bd_gpu *gpu, bd_pipeline pipeline) {
    return find_pipeline(gpu, pipeline, false, __func__)->render;
}

WGPUComputePipeline bd_pipeline_raw_compute(bd_gpu *gpu, bd_pipeline pipeline) {
    return find_pipeline(gpu, pipeline, true, __func__)->compute;
}

WGPUPipelineLayout bd_pipeline_raw_layout(bd_gpu *gpu, bd_pipeline pipeline) {
    const bd_plan *plan = find_plan(gpu, pipeline, __func__);
    return plan->layout ? plan->layout->raw : NULL;
}

WGPUBindGroupLayout bd_pipeline_raw_group_layout(bd_gpu *gpu, bd_pipeline pipeline, uint32_t group) {
    const bd_plan *plan = find_plan(gpu, pipeline, __func__);
    if (plan->layout && group >= plan->group_count)
        bd_raise(gpu, BD_ERROR_OUT_OF_RANGE, "group %u was asked for, but the pipeline has %u groups", group,
                 plan->group_count);
    return group < plan->group_count ? plan->groups[group]->raw : NULL;
}
