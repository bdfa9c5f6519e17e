#include "gpu/layout.h"

#include "base/hash.h"
#include "gpu/device.h"

#include <string.h>

static uint64_t hash_entries(const bd_layout_entry *entries, size_t count, bool supplied) {
    uint64_t hash = supplied;
    for (size_t i = 0; i < count; i++)
        hash = bd_hash_mix(bd_hash_mix(hash, entries[i].raw.binding),
                           entries[i].lane ? entries[i].lane->slot.key : 0);
    return hash;
}

static bool same_entry(const bd_layout_entry *first, const bd_layout_entry *second) {
    const WGPUBindGroupLayoutEntry *a = &first->raw, *b = &second->raw;
    return first->lane == second->lane && a->binding == b->binding && a->visibility == b->visibility &&
           a->buffer.type == b->buffer.type && a->buffer.hasDynamicOffset == b->buffer.hasDynamicOffset &&
           a->buffer.minBindingSize == b->buffer.minBindingSize && a->sampler.type == b->sampler.type &&
           a->texture.sampleType == b->texture.sampleType &&
           a->texture.viewDimension == b->texture.viewDimension &&
           a->texture.multisampled == b->texture.multisampled &&
           a->storageTexture.access == b->storageTexture.access &&
           a->storageTexture.format == b->storageTexture.format &&
           a->storageTexture.viewDimension == b->storageTexture.viewDimension;
}

static size_t size_of(size_t count) {
    return sizeof(bd_layout) + count * sizeof(bd_layout_entry);
}

static bool create_raw(bd_gpu *gpu, bd_layout *layout, const char *label) {
    const size_t size = (layout->count + 1) * sizeof(WGPUBindGroupLayoutEntry);
    WGPUBindGroupLayoutEntry *entries = bd_allocate(&gpu->allocator, size);
    if (!entries)
        return bd_raise_memory(gpu);
    for (size_t i = 0; i < layout->count; i++)
        entries[i] = layout->entries[i].raw;
    bd_guard_begin(gpu);
    layout->raw = wgpuDeviceCreateBindGroupLayout(
        gpu->device, &(WGPUBindGroupLayoutDescriptor){
                         .label = bd_string_view(label), .entryCount = layout->count, .entries = entries});
    bd_free(&gpu->allocator, entries, size);
    return bd_guard_passed(gpu, "a bind group layout of pipeline", label);
}

bd_layout *bd_layout_acquire(bd_gpu *gpu, const bd_layout_entry *entries, size_t count, bool supplied,
                             const char *label) {
    const uint64_t hash = hash_entries(entries, count, supplied);
    for (bd_link *link = bd_table_chain(&gpu->layouts, hash); link; link = link->next) {
        bd_layout *layout = (bd_layout *)link;
        bool same = link->hash == hash && layout->count == count && layout->supplied == supplied;
        for (size_t i = 0; same && i < count; i++)
            same = same_entry(&layout->entries[i], &entries[i]);
        if (same)
            return layout->references++, layout;
    }

    bd_layout *layout = bd_allocate(&gpu->allocator, size_of(count));
    if (!layout)
        return bd_raise_memory(gpu), NULL;
    *layout = (bd_layout){.link.hash = hash,
                          .references = 1,
                          .serial = bd_next_serial(gpu),
                          .supplied = supplied,
                          .count = count};
    for (size_t i = 0; i < count; i++)
        layout->entries[i] = entries[i];
    if (create_raw(gpu, layout, label) &&
        ((BD_ARRAY_RESERVE(&gpu->allocator, gpu->cache.key, count + 1) &&
          BD_ARRAY_RESERVE(&gpu->allocator, gpu->cache.entries, count + 1) &&
          bd_table_insert(&gpu->layouts, &gpu->allocator, &layout->link)) ||
         bd_raise_memory(gpu)))
        return layout;
    BD_RELEASE(gpu, BindGroupLayout, layout->raw);
    bd_free(&gpu->allocator, layout, size_of(count));
    return NULL;
}

void bd_layout_release(bd_gpu *gpu, bd_layout *layout) {
    if (!layout || --layout->references > 0)
        return;
    bd_table_remove(&gpu->layouts, &layout->link);
    BD_RELEASE(gpu, BindGroupLayout, layout->raw);
    bd_free(&gpu->allocator, layout, size_of(layout->count));
}

// ---- Pipeline layouts --------------------------------------------------------------------------

static void destroy_pipeline_layout(bd_gpu *gpu, bd_pipeline_layout *layout) {
    BD_RELEASE(gpu, PipelineLayout, layout->raw);
    bd_free(&gpu->allocator, layout, sizeof *layout);
}

bd_pipeline_layout *bd_pipeline_layout_acquire(bd_gpu *gpu, bd_layout *const *groups, size_t count,
                                               WGPUShaderStage immediate_stages, uint32_t immediate_size,
                                               const char *label) {
    struct bd_pipeline_layout_key key = {.immediate_stages = immediate_stages,
                                         .immediate_size = immediate_size};
    WGPUBindGroupLayout raws[BD_MAX_GROUPS];
    for (size_t i = 0; i < count; i++) {
        // A supplied layout may leave sizes to the shader, and wgpu-native takes those from a pipeline only
        // when its layout differs from the last one's.
        key.groups[i] = groups[i]->supplied ? bd_next_serial(gpu) : groups[i]->serial;
        raws[i] = groups[i]->raw;
    }
    const uint64_t hash = bd_hash_bytes(0, &key, sizeof key);
    for (bd_link *link = bd_table_chain(&gpu->pipeline_layouts, hash); link; link = link->next) {
        bd_pipeline_layout *layout = (bd_pipeline_layout *)link;
        if (memcmp(&layout->key, &key, sizeof key) == 0)
            return layout->references++, layout;
    }

    bd_pipeline_layout *layout = bd_allocate(&gpu->allocator, sizeof *layout);
    if (!layout)
        return bd_raise_memory(gpu), NULL;
    *layout = (bd_pipeline_layout){.link.hash = hash, .references = 1, .key = key};
    bd_guard_begin(gpu);
    layout->raw = bd_native_create_layout(
        gpu->device, (WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = count, .bindGroupLayouts = raws},
        immediate_stages, immediate_size);
    if (bd_guard_passed(gpu, "the layout of pipeline", label) &&
        (bd_table_insert(&gpu->pipeline_layouts, &gpu->allocator, &layout->link) || bd_raise_memory(gpu)))
        return layout;
    destroy_pipeline_layout(gpu, layout);
    return NULL;
}

void bd_pipeline_layout_release(bd_gpu *gpu, bd_pipeline_layout *layout) {
    if (!layout || --layout->references > 0)
        return;
    bd_table_remove(&gpu->pipeline_layouts, &layout->link);
    destroy_pipeline_layout(gpu, layout);
}
