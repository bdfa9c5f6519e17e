// Layouts that the user supplied: checked for what would abort wgpu-native, then against the shader.
#include "gpu/device.h"

#include <inttypes.h>
#include <stdlib.h>

// Spells out the defaults, and leaves behind what is chained.
static bool normalise(bd_gpu *gpu, const bd_build *build, uint32_t group,
                      const WGPUBindGroupLayoutEntry *given, WGPUBindGroupLayoutEntry *entry) {
    const WGPUBufferBindingType buffer = given->buffer.type;
    const WGPUSamplerBindingType sampler = given->sampler.type;
    const WGPUTextureSampleType texture = given->texture.sampleType;
    const WGPUStorageTextureAccess storage = given->storageTexture.access;
    WGPUTextureViewDimension dimension =
        storage ? given->storageTexture.viewDimension : given->texture.viewDimension;
    dimension = dimension ? dimension : WGPUTextureViewDimension_2D;
    if ((buffer != 0) + (sampler != 0) + (texture != 0) + (storage != 0) != 1 ||
        (uint32_t)buffer > WGPUBufferBindingType_ReadOnlyStorage ||
        (uint32_t)sampler > WGPUSamplerBindingType_Comparison ||
        (uint32_t)texture > WGPUTextureSampleType_Uint ||
        (uint32_t)storage > WGPUStorageTextureAccess_ReadWrite || !bd_view_dimension_name(dimension) ||
        (storage && !bd_format_find(given->storageTexture.format)) ||
        given->visibility & ~(WGPUShaderStage_Vertex | WGPUShaderStage_Fragment | WGPUShaderStage_Compute))
        return bd_raise(
            gpu, BD_ERROR_BAD_ARGUMENT,
            "pipeline \"%s\": binding %u of .layouts[%u] must set just one of .buffer.type, .sampler.type, "
            ".texture.sampleType and .storageTexture.access, and hold only values that WebGPU defines",
            build->label, given->binding, group);
    *entry = (WGPUBindGroupLayoutEntry){.binding = given->binding, .visibility = given->visibility};
    if (buffer)
        entry->buffer = (WGPUBufferBindingLayout){
            .type = buffer == WGPUBufferBindingType_Undefined ? WGPUBufferBindingType_Uniform : buffer,
            .hasDynamicOffset = given->buffer.hasDynamicOffset != 0,
            .minBindingSize = given->buffer.minBindingSize};
    else if (sampler)
        entry->sampler.type =
            sampler == WGPUSamplerBindingType_Undefined ? WGPUSamplerBindingType_Filtering : sampler;
    else if (texture)
        entry->texture = (WGPUTextureBindingLayout){
            .sampleType = texture == WGPUTextureSampleType_Undefined ? WGPUTextureSampleType_Float : texture,
            .viewDimension = dimension,
            .multisampled = given->texture.multisampled != 0};
    else
        entry->storageTexture = (WGPUStorageTextureBindingLayout){
            .access =
                storage == WGPUStorageTextureAccess_Undefined ? WGPUStorageTextureAccess_WriteOnly : storage,
            .format = given->storageTexture.format,
            .viewDimension = dimension};
    return true;
}

static int by_binding(const void *first, const void *second) {
    const uint32_t a = ((const bd_layout_entry *)first)->raw.binding,
                   b = ((const bd_layout_entry *)second)->raw.binding;
    return (a > b) - (a < b);
}

static bool check_need(bd_gpu *gpu, const bd_build *build, const bd_layout *layout, const bd_need *need) {
    const bd_layout_entry *found =
        bsearch(&need->entry, layout->entries, layout->count, sizeof *found, by_binding);
    const WGPUBindGroupLayoutEntry *wanted = &need->entry.raw, *given = found ? &found->raw : NULL;
    const WGPUShaderStage missing = given ? wanted->visibility & ~given->visibility : 0;
    bd_message fault;
    if (!given)
        bd_explain(&fault, "has no such binding; add an entry");
    else if (missing)
        bd_explain(&fault, "hides it from a stage that uses it; add WGPUShaderStage_%s to its .visibility",
                   missing & WGPUShaderStage_Vertex     ? "Vertex"
                   : missing & WGPUShaderStage_Fragment ? "Fragment"
                                                        : "Compute");
    else if (given->buffer.type != wanted->buffer.type || !given->sampler.type != !wanted->sampler.type ||
             given->texture.viewDimension != wanted->texture.viewDimension ||
             given->texture.multisampled != wanted->texture.multisampled ||
             given->storageTexture.access != wanted->storageTexture.access ||
             given->storageTexture.format != wanted->storageTexture.format)
        bd_explain(&fault, "gives it another kind of resource than its %s; match the declaration",
                   need->binding->type->name);
    else if (given->buffer.minBindingSize != 0 &&
             given->buffer.minBindingSize < wanted->buffer.minBindingSize)
        bd_explain(&fault, "gives it a .minBindingSize of %" PRIu64 "; raise that to %" PRIu64,
                   given->buffer.minBindingSize, wanted->buffer.minBindingSize);
    else
        return true;
    return bd_raise(gpu, BD_ERROR_LAYOUT_MISMATCH, "pipeline \"%s\" uses %s, but .layouts[%u] %s",
                    build->label, bd_describe_binding(need->module, need->binding).text, need->binding->group,
                    fault.text);
}

static bool build_layout(bd_gpu *gpu, bd_build *build, uint32_t group) {
    const WGPUBindGroupLayoutDescriptor *desc = build->desc->layouts[group];
    if (group >= gpu->limits.maxBindGroups)
        return bd_raise(gpu, BD_ERROR_LIMIT,
                        "pipeline \"%s\" has .layouts[%u], but the device's maxBindGroups is %u",
                        build->label, group, gpu->limits.maxBindGroups);
    bd_layout_entry *entries = BD_BUILD_NEW(gpu, build, bd_layout_entry, desc->entryCount);
    if (!entries)
        return false;
    for (size_t i = 0; i < desc->entryCount; i++)
        if (!normalise(gpu, build, group, &desc->entries[i], &entries[i].raw))
            return false;
    qsort(entries, desc->entryCount, sizeof *entries, by_binding);
    return (build->supplied[group] = bd_layout_acquire(gpu, entries, desc->entryCount, true, build->label)) !=
           NULL;
}

bool bd_build_supplied_layouts(bd_gpu *gpu, bd_build *build) {
    for (uint32_t group = 0; group < BD_MAX_GROUPS; group++)
        if (build->desc->layouts[group] && !build_layout(gpu, build, group))
            return false;
    for (const bd_need *need = build->needs; need < build->needs + build->need_count; need++) {
        const bd_layout *layout = build->supplied[need->binding->group];
        if (layout && !check_need(gpu, build, layout, need))
            return false;
    }
    return true;
}
