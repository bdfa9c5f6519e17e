// From the variables that a pipeline's entry points use to the entries of its layouts.
#include "gpu/device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static WGPUShaderStage visibility_of(bd_stage stage) {
    return stage == BD_STAGE_VERTEX     ? WGPUShaderStage_Vertex
           : stage == BD_STAGE_FRAGMENT ? WGPUShaderStage_Fragment
                                        : WGPUShaderStage_Compute;
}

static bd_message describe(const bd_need *need) {
    return bd_describe_binding(need->module, need->binding);
}

// ---- Filtering ---------------------------------------------------------------------------------

static bool is_listed(const bd_build *build, const bd_binding *binding) {
    for (size_t i = 0; i < build->desc->unfiltered_count; i++)
        if (strcmp(build->desc->unfiltered[i], binding->name) == 0)
            return true;
    return false;
}

static bool check_listed(bd_gpu *gpu, const bd_build *build) {
    const bd_program *fragment = build->programs[BD_FRAGMENT_STAGE];
    for (size_t i = 0; i < build->desc->unfiltered_count; i++) {
        const char *name = build->desc->unfiltered[i];
        bd_message why;
        if (!bd_module_find_binding(build->programs[BD_FIRST_STAGE]->module, name, &why) &&
            !(fragment && bd_module_find_binding(fragment->module, name, &why)))
            return bd_raise(gpu, BD_ERROR_UNKNOWN_NAME, "pipeline \"%s\", in .unfiltered: %s", build->label,
                            why.text);
    }
    return true;
}

// Whether `test` holds for some call of the pipeline that samples with this texture or sampler.
static bool any_sampling(const bd_build *build, const bd_binding *binding,
                         bool (*test)(const bd_build *, const bd_sampling *)) {
    for (size_t stage = 0; stage < BD_STAGE_COUNT && build->entry_points[stage]; stage++) {
        const bd_entry_point *entry_point = build->entry_points[stage];
        for (size_t i = 0; i < entry_point->sampling_count; i++) {
            const bd_sampling *sampling = &entry_point->samplings[i];
            if ((sampling->texture->key == binding->key || sampling->sampler->key == binding->key) &&
                test(build, sampling))
                return true;
        }
    }
    return false;
}

static bool forbids_filtering(const bd_build *build, const bd_sampling *sampling) {
    const bd_type *type = sampling->texture->type;
    return type->texture.kind == BD_TEXTURE_DEPTH || type->scalar != BD_SCALAR_F32 ||
           is_listed(build, sampling->texture) || is_listed(build, sampling->sampler);
}

static bool filters(const bd_build *build, const bd_sampling *sampling) {
    return !any_sampling(build, sampling->sampler, forbids_filtering);
}

// A float texture is declared filterable only if something filters it, so the rest take any float format.
static WGPUTextureSampleType sample_type(const bd_build *build, const bd_binding *binding) {
    const bd_type *type = binding->type;
    if (type->texture.kind == BD_TEXTURE_DEPTH)
        return WGPUTextureSampleType_Depth;
    if (type->scalar == BD_SCALAR_I32 || type->scalar == BD_SCALAR_U32)
        return type->scalar == BD_SCALAR_I32 ? WGPUTextureSampleType_Sint : WGPUTextureSampleType_Uint;
    return any_sampling(build, binding, filters) ? WGPUTextureSampleType_Float
                                                 : WGPUTextureSampleType_UnfilterableFloat;
}

// ---- Entries -----------------------------------------------------------------------------------

static bool fill_buffer(bd_gpu *gpu, bd_build *build, bd_need *need) {
    const bd_binding *binding = need->binding;
    const bool uniform = binding->space == BD_SPACE_UNIFORM,
               written = !uniform && binding->access != BD_ACCESS_READ;
    const uint64_t limit =
        uniform ? gpu->limits.maxUniformBufferBindingSize : gpu->limits.maxStorageBufferBindingSize;
    if (binding->min_size > limit)
        return bd_raise(gpu, BD_ERROR_LIMIT,
                        "%s has %u bytes, but the device's max%sBufferBindingSize is %" PRIu64 "; %s",
                        describe(need).text, binding->min_size, uniform ? "Uniform" : "Storage", limit,
                        uniform ? "declare it var<storage>" : "ask for a higher limit");
    need->entry.kind = BD_KIND_BUFFER;
    need->entry.use = written ? BD_USE_WRITE : BD_USE_READ;
    need->entry.raw.buffer =
        (WGPUBufferBindingLayout){.type = uniform   ? WGPUBufferBindingType_Uniform
                                          : written ? WGPUBufferBindingType_Storage
                                                    : WGPUBufferBindingType_ReadOnlyStorage,
                                  .minBindingSize = binding->min_size};
    build->written_buffers += written;
    return true;
}

static bool fill_storage_texture(bd_gpu *gpu, bd_need *need) {
    static const struct {
        WGPUStorageTextureAccess access;
        bd_use use;
    } ACCESSES[] = {
        [BD_ACCESS_READ] = {WGPUStorageTextureAccess_ReadOnly, BD_USE_STORAGE_READ},
        [BD_ACCESS_WRITE] = {WGPUStorageTextureAccess_WriteOnly, BD_USE_STORAGE_WRITE},
        [BD_ACCESS_READ_WRITE] = {WGPUStorageTextureAccess_ReadWrite, BD_USE_WRITE},
    };
    const bd_type *type = need->binding->type;
    const bd_format *format = bd_format_of_wgsl(type->texture.format);
    if (!format)
        return bd_raise(gpu, BD_ERROR_FEATURE, "%s has format %s, which webgpu.h lacks; use another",
                        describe(need).text, type->texture.format);
    need->entry.use = ACCESSES[type->texture.access].use;
    need->entry.raw.storageTexture =
        (WGPUStorageTextureBindingLayout){.access = ACCESSES[type->texture.access].access,
                                          .format = format->format,
                                          .viewDimension = bd_view_dimension(type->texture.dimension)};
    return true;
}

bool bd_check_slot_numbers(bd_gpu *gpu, const bd_module *module, const bd_binding *binding) {
    const uint32_t groups = BD_MIN(gpu->limits.maxBindGroups, BD_MAX_GROUPS);
    if (binding->group >= groups || binding->binding >= gpu->limits.maxBindingsPerBindGroup)
        return bd_raise(
            gpu, BD_ERROR_LIMIT,
            "%s is out of reach: the device's maxBindGroups is %u and its maxBindingsPerBindGroup "
            "%u; use lower numbers",
            bd_describe_binding(module, binding).text, groups, gpu->limits.maxBindingsPerBindGroup);
    return true;
}

static bool fill_entry(bd_gpu *gpu, bd_build *build, bd_need *need) {
    const bd_binding *binding = need->binding;
    const bd_type *type = binding->type;
    if (!bd_check_slot_numbers(gpu, need->module, binding) ||
        !(need->entry.lane = bd_lane_of_binding(gpu, binding)))
        return false;
    need->entry.raw.binding = binding->binding;
    need->entry.use = BD_USE_READ;
    if (binding->space != BD_SPACE_HANDLE)
        return fill_buffer(gpu, build, need);
    if (type->kind == BD_TYPE_SAMPLER) {
        need->entry.kind = BD_KIND_SAMPLER;
        need->entry.raw.sampler.type = type->comparison ? WGPUSamplerBindingType_Comparison
                                       : any_sampling(build, binding, forbids_filtering)
                                           ? WGPUSamplerBindingType_NonFiltering
                                           : WGPUSamplerBindingType_Filtering;
        return true;
    }
    if (type->kind != BD_TYPE_TEXTURE || type->texture.kind == BD_TEXTURE_EXTERNAL)
        return bd_raise(gpu, BD_ERROR_FEATURE,
                        "%s is a %s, which webgpu.h cannot bind; use a texture_2d or a buffer",
                        describe(need).text, type->name);
    need->entry.kind = BD_KIND_TEXTURE;
    if (type->texture.kind == BD_TEXTURE_STORAGE)
        return fill_storage_texture(gpu, need);
    need->entry.raw.texture =
        (WGPUTextureBindingLayout){.sampleType = sample_type(build, binding),
                                   .viewDimension = bd_view_dimension(type->texture.dimension),
                                   .multisampled = type->texture.multisampled};
    return true;
}

// ---- Merging the stages ------------------------------------------------------------------------

static int by_slot(const void *first, const void *second) {
    const bd_need *a = first, *b = second;
    const uint64_t keys[][2] = {{a->binding->group, b->binding->group},
                                {a->binding->binding, b->binding->binding},
                                {a->entry.raw.visibility, b->entry.raw.visibility}};
    for (size_t i = 0; i < BD_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool check_agreement(bd_gpu *gpu, const bd_build *build, const bd_need *a, const bd_need *b) {
    return (a->binding->key == b->binding->key && a->binding->access == b->binding->access) ||
           bd_raise(gpu, BD_ERROR_SLOT_CONFLICT,
                    "pipeline \"%s\": %s, a %s, and %s, a %s, share a slot but differ in layout, address "
                    "space or access; move one of them",
                    build->label, describe(a).text, a->binding->type->name, describe(b).text,
                    b->binding->type->name);
}

static bool merge_immediates(bd_gpu *gpu, bd_build *build) {
    bd_need first = {0};
    for (size_t stage = 0; stage < BD_STAGE_COUNT && build->entry_points[stage]; stage++) {
        const bd_need need = {.module = build->programs[stage]->module,
                              .binding = build->entry_points[stage]->immediate};
        if (!need.binding)
            continue;
        if (first.binding && !check_agreement(gpu, build, &first, &need))
            return false;
        first = need;
        build->immediate_stages |= visibility_of(build->entry_points[stage]->stage);
    }
    if (first.binding && first.binding->min_size > gpu->immediate_limit)
        return bd_raise(gpu, BD_ERROR_LIMIT,
                        "%s has %u bytes, but the device allows %u of immediates; use a uniform",
                        describe(&first).text, first.binding->min_size, gpu->immediate_limit);
    return !first.binding || (build->immediate = bd_lane_of_binding(gpu, first.binding));
}

bool bd_build_needs(bd_gpu *gpu, bd_build *build) {
    const bd_entry_point *fragment = build->entry_points[BD_FRAGMENT_STAGE];
    bd_need *needs = BD_BUILD_NEW(gpu, build, bd_need,
                                  build->entry_points[BD_FIRST_STAGE]->binding_count +
                                      (fragment ? fragment->binding_count : 0));
    if (!(build->needs = needs) || !check_listed(gpu, build))
        return false;
    size_t count = 0;
    for (size_t stage = 0; stage < BD_STAGE_COUNT && build->entry_points[stage]; stage++) {
        const bd_entry_point *entry_point = build->entry_points[stage];
        for (size_t i = 0; i < entry_point->binding_count; i++)
            needs[count++] = (bd_need){.module = build->programs[stage]->module,
                                       .binding = entry_point->bindings[i],
                                       .entry.raw.visibility = visibility_of(entry_point->stage)};
    }
    qsort(needs, count, sizeof *needs, by_slot);
    for (size_t i = 0; i < count; i++) {
        bd_need *last = build->need_count > 0 ? &needs[build->need_count - 1] : NULL;
        if (last && last->binding->group == needs[i].binding->group &&
            last->binding->binding == needs[i].binding->binding) {
            if (!check_agreement(gpu, build, last, &needs[i]))
                return false;
            last->entry.raw.visibility |= needs[i].entry.raw.visibility;
        } else {
            needs[build->need_count] = needs[i];
            if (!fill_entry(gpu, build, &needs[build->need_count++]))
                return false;
        }
    }
    return merge_immediates(gpu, build);
}
