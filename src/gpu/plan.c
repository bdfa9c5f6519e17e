// From a list of needs to bind group layouts, a pipeline layout and a WebGPU pipeline.
#include "gpu/device.h"

typedef enum resource_class {
    UNIFORMS,
    STORAGE_BUFFERS,
    SAMPLERS,
    TEXTURES,
    STORAGE_TEXTURES,
    CLASS_COUNT
} resource_class;

static resource_class class_of(const WGPUBindGroupLayoutEntry *entry) {
    if (entry->buffer.type)
        return entry->buffer.type == WGPUBufferBindingType_Uniform ? UNIFORMS : STORAGE_BUFFERS;
    return entry->sampler.type ? SAMPLERS : entry->texture.sampleType ? TEXTURES : STORAGE_TEXTURES;
}

static bool check_counts(bd_gpu *gpu, const bd_need *needs, size_t count) {
    const WGPULimits *limits = &gpu->limits;
    const struct {
        const char *name;
        uint32_t limit;
    } classes[CLASS_COUNT] = {
        [UNIFORMS] = {"maxUniformBuffersPerShaderStage", limits->maxUniformBuffersPerShaderStage},
        [STORAGE_BUFFERS] = {"maxStorageBuffersPerShaderStage", limits->maxStorageBuffersPerShaderStage},
        [SAMPLERS] = {"maxSamplersPerShaderStage", limits->maxSamplersPerShaderStage},
        [TEXTURES] = {"maxSampledTexturesPerShaderStage", limits->maxSampledTexturesPerShaderStage},
        [STORAGE_TEXTURES] = {"maxStorageTexturesPerShaderStage", limits->maxStorageTexturesPerShaderStage},
    };
    uint32_t counts[BD_STAGE_COUNT][CLASS_COUNT] = {{0}};
    for (const bd_need *need = needs; need < needs + count; need++) {
        const resource_class kind = class_of(&need->entry.raw);
        const WGPUShaderStage stages = need->entry.raw.visibility;
        counts[BD_FIRST_STAGE][kind] += (stages & ~WGPUShaderStage_Fragment) != 0;
        counts[BD_FRAGMENT_STAGE][kind] += (stages & WGPUShaderStage_Fragment) != 0;
        if (BD_MAX(counts[BD_FIRST_STAGE][kind], counts[BD_FRAGMENT_STAGE][kind]) > classes[kind].limit)
            return bd_raise(gpu, BD_ERROR_LIMIT,
                            "%s is one too many for its stage: the device's %s is %u; merge some, or ask for "
                            "a higher limit",
                            bd_describe_binding(need->module, need->binding).text, classes[kind].name,
                            classes[kind].limit);
    }
    return true;
}

// Whether a buffer will be streamed is not known yet, so as many as the device allows get a dynamic
// offset, from the last group down, since that one usually changes fastest. A variant's own buffers, which
// have no key, are bound whole.
static void grant_dynamic_offsets(const bd_gpu *gpu, const bd_build *build, const bd_need *needs,
                                  bd_layout_entry *entries, size_t count) {
    uint32_t left[CLASS_COUNT] = {
        [UNIFORMS] = BD_MIN(gpu->limits.maxDynamicUniformBuffersPerPipelineLayout, BD_MOST_DYNAMIC_UNIFORMS),
        [STORAGE_BUFFERS] =
            BD_MIN(gpu->limits.maxDynamicStorageBuffersPerPipelineLayout, BD_MOST_DYNAMIC_STORAGE),
    };
    for (size_t group = 0; group < BD_MAX_GROUPS; group++) {
        for (size_t i = 0; build->supplied[group] && i < build->supplied[group]->count; i++) {
            const WGPUBindGroupLayoutEntry *entry = &build->supplied[group]->entries[i].raw;
            left[class_of(entry)] -= entry->buffer.hasDynamicOffset && left[class_of(entry)] > 0;
        }
    }
    for (size_t i = count; i-- > 0;) {
        entries[i] = needs[i].entry;
        uint32_t *budget = &left[class_of(&entries[i].raw)];
        if (*budget > 0 && !build->supplied[needs[i].binding->group] && entries[i].lane->slot.key) {
            entries[i].raw.buffer.hasDynamicOffset = true;
            (*budget)--;
        }
    }
}

static bool create_groups(bd_gpu *gpu, const bd_build *build, const bd_need *needs, size_t count,
                          bd_plan *plan) {
    const size_t size = (count + 1) * sizeof(bd_layout_entry);
    bd_layout_entry *entries = bd_allocate(&gpu->allocator, size);
    if (!entries)
        return bd_raise_memory(gpu);
    grant_dynamic_offsets(gpu, build, needs, entries, count);
    plan->group_count = count > 0 ? needs[count - 1].binding->group + 1 : 0;
    for (uint32_t group = plan->group_count; group < BD_MAX_GROUPS; group++)
        if (build->supplied[group])
            plan->group_count = group + 1;
    // An unused group below a used one gets an empty layout, and so an empty bind group.
    bool fine = true;
    for (size_t group = 0, next = 0; fine && group < plan->group_count; group++) {
        const size_t first = next;
        while (next < count && needs[next].binding->group == group)
            next++;
        if ((plan->groups[group] = build->supplied[group]))
            plan->groups[group]->references++;
        else
            fine = (plan->groups[group] =
                        bd_layout_acquire(gpu, entries + first, next - first, false, build->label)) != NULL;
    }
    bd_free(&gpu->allocator, entries, size);
    return fine;
}

static void create_pipeline(const bd_gpu *gpu, const bd_build *build,
                            const WGPUShaderModule modules[BD_STAGE_COUNT], bd_plan *plan) {
    if (build->compute) {
        plan->compute = wgpuDeviceCreateComputePipeline(
            gpu->device,
            &(WGPUComputePipelineDescriptor){
                .label = bd_string_view(build->label),
                .layout = plan->layout->raw,
                .compute = {.module = modules[BD_FIRST_STAGE],
                            .entryPoint = bd_string_view(build->entry_points[BD_FIRST_STAGE]->name),
                            .constantCount = build->constants[BD_FIRST_STAGE].count,
                            .constants = build->constants[BD_FIRST_STAGE].entries}});
        return;
    }
    WGPURenderPipelineDescriptor descriptor = build->render;
    WGPUFragmentState fragment;
    descriptor.label = bd_string_view(build->label);
    descriptor.layout = plan->layout->raw;
    descriptor.vertex.module = modules[BD_FIRST_STAGE];
    if (plan->fetches)
        descriptor.vertex.bufferCount = 0;
    if (descriptor.fragment) {
        fragment = *descriptor.fragment;
        fragment.module = modules[BD_FRAGMENT_STAGE];
        descriptor.fragment = &fragment;
    }
    plan->render = wgpuDeviceCreateRenderPipeline(gpu->device, &descriptor);
}

bool bd_plan_create(bd_gpu *gpu, const bd_build *build, const bd_need *needs, size_t need_count,
                    const WGPUShaderModule modules[BD_STAGE_COUNT], bd_plan *plan) {
    if (!check_counts(gpu, needs, need_count) || !create_groups(gpu, build, needs, need_count, plan))
        return false;
    const uint32_t immediate_size =
        build->immediate ? (uint32_t)bd_round_up(build->immediate->slot.min_size, 4) : 0;
    plan->layout = bd_pipeline_layout_acquire(gpu, plan->groups, plan->group_count, build->immediate_stages,
                                              immediate_size, build->label);
    if (!plan->layout || build->desc->layout_only)
        return plan->layout != NULL;
    bd_guard_begin(gpu);
    create_pipeline(gpu, build, modules, plan);
    return bd_guard_passed(gpu, "pipeline", build->label);
}

void bd_plan_free(bd_gpu *gpu, bd_plan *plan) {
    BD_RELEASE(gpu, RenderPipeline, plan->render);
    BD_RELEASE(gpu, ComputePipeline, plan->compute);
    bd_pipeline_layout_release(gpu, plan->layout);
    for (size_t i = 0; i < plan->group_count; i++)
        bd_layout_release(gpu, plan->groups[i]);
    *plan = (bd_plan){0};
}
