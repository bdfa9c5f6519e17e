// Bind groups: checked and made on first use, and kept until they are stale or idle.
#include "base/hash.h"
#include "gpu/device.h"

#include <string.h>

enum { SWEEP_INTERVAL = 16 };

// ---- Whether a resource suits its entry --------------------------------------------------------

static bool refuse(bd_gpu *gpu, const bd_layout_entry *entry, const bd_object *object, const char *needs,
                   const char *has, const char *mend) {
    return bd_raise_in_draw(gpu, BD_ERROR_WRONG_RESOURCE, "%s needs %s, but %s \"%s\" is %s; %s",
                            bd_describe_lane(gpu, entry->lane).text, needs, bd_kind_name(object->kind),
                            object->label, has, mend);
}

static bool check_sampler(bd_gpu *gpu, const bd_layout_entry *entry, const bd_sampler_object *sampler) {
    const WGPUSamplerBindingType type = entry->raw.sampler.type;
    if (sampler->compares != (type == WGPUSamplerBindingType_Comparison))
        return sampler->compares ? refuse(gpu, entry, &sampler->object, "a plain sampler",
                                          "one that compares", "leave out .compare")
                                 : refuse(gpu, entry, &sampler->object, "a sampler that compares",
                                          "a plain one", "set .compare");
    return !sampler->filters || type != WGPUSamplerBindingType_NonFiltering ||
           refuse(gpu, entry, &sampler->object,
                  "a sampler that does not filter, for its texture cannot be filtered", "linear",
                  "set .filter to WGPUFilterMode_Nearest");
}

static bool check_sampled(bd_gpu *gpu, const bd_layout_entry *entry, const bd_texture_object *texture) {
    const bd_format *format = texture->root->format;
    const WGPUTextureSampleType type = entry->raw.texture.sampleType;
    const bool stencil = bd_texture_reads_stencil(texture),
               depth = format->traits & BD_FORMAT_DEPTH && !stencil;
    const bd_scalar scalar = stencil ? BD_SCALAR_U32 : format->scalar;
    const bd_scalar wanted = type == WGPUTextureSampleType_Sint   ? BD_SCALAR_I32
                             : type == WGPUTextureSampleType_Uint ? BD_SCALAR_U32
                                                                  : BD_SCALAR_F32;
    if (entry->raw.texture.multisampled != (texture->root->samples > 1))
        return texture->root->samples > 1 ? refuse(gpu, entry, &texture->object, "one sample a texel",
                                                   "multisampled", "resolve it first")
                                          : refuse(gpu, entry, &texture->object, "a multisampled texture",
                                                   "not", "set .samples to 4");
    if (type == WGPUTextureSampleType_Depth && !depth)
        return refuse(gpu, entry, &texture->object, "a depth texture", format->name,
                      "give it a depth format");
    if (scalar != wanted)
        return refuse(gpu, entry, &texture->object,
                      wanted == BD_SCALAR_F32   ? "float texels"
                      : wanted == BD_SCALAR_I32 ? "Sint texels"
                                                : "Uint texels",
                      format->name, "change the format or the declaration");
    if (type == WGPUTextureSampleType_Float && !(format->traits & BD_FORMAT_FILTERS) &&
        (depth || !gpu->filters_float32))
        return refuse(gpu, entry, &texture->object, "a format that can be filtered", format->name,
                      "list the variable in the pipeline's .unfiltered");
    return true;
}

static bool check_texture(bd_gpu *gpu, const bd_layout_entry *entry, const bd_texture_object *texture) {
    const bool storage = entry->raw.storageTexture.access != WGPUStorageTextureAccess_BindingNotUsed;
    const WGPUTextureUsage usage =
        storage ? WGPUTextureUsage_StorageBinding : WGPUTextureUsage_TextureBinding;
    const WGPUTextureViewDimension dimension =
        storage ? entry->raw.storageTexture.viewDimension : entry->raw.texture.viewDimension;
    if (!(texture->root->usage & usage))
        return bd_texture_check_usage(gpu, texture, usage, bd_describe_lane(gpu, entry->lane).text);
    if (texture->dimension != dimension)
        return refuse(gpu, entry, &texture->object, bd_view_dimension_name(dimension),
                      bd_view_dimension_name(texture->dimension),
                      "set .dimension on the texture, or on a view of it");
    if (!storage)
        return check_sampled(gpu, entry, texture);
    if (texture->root->format->format != entry->raw.storageTexture.format)
        return refuse(gpu, entry, &texture->object, bd_format_find(entry->raw.storageTexture.format)->name,
                      texture->root->format->name, "change the format or the declaration");
    return texture->part.mips == 1 ||
           refuse(gpu, entry, &texture->object, "one mip level", "several", "pass a view with .mips = 1");
}

static bool fill_entry(bd_gpu *gpu, const bd_layout_entry *entry, const bd_bound_resource *resource,
                       WGPUBindGroupEntry *raw) {
    *raw = (WGPUBindGroupEntry){
        .binding = entry->raw.binding, .offset = resource->offset, .size = resource->size};
    if (entry->kind == BD_KIND_BUFFER) {
        raw->buffer = ((const bd_buffer_object *)resource->object)->raw;
        return true;
    }
    if (entry->kind == BD_KIND_SAMPLER) {
        const bd_sampler_object *sampler = (const bd_sampler_object *)resource->object;
        raw->sampler = sampler->raw;
        return check_sampler(gpu, entry, sampler);
    }
    bd_texture_object *texture = (bd_texture_object *)resource->object;
    return check_texture(gpu, entry, texture) && (raw->textureView = bd_texture_shader_view(gpu, texture));
}

// ---- The cache ---------------------------------------------------------------------------------

static size_t size_of(size_t count) {
    return sizeof(bd_cached_group) + count * sizeof(bd_bound_resource);
}

static void destroy_group(bd_gpu *gpu, bd_cached_group *group) {
    BD_RELEASE(gpu, BindGroup, group->raw);
    bd_free(&gpu->allocator, group, size_of(group->count));
}

static bd_cached_group *create_group(bd_gpu *gpu, const bd_layout *layout, uint64_t hash) {
    bd_cache *cache = &gpu->cache;
    for (size_t i = 0; i < layout->count; i++)
        if (!fill_entry(gpu, &layout->entries[i], &cache->key.items[i], &cache->entries.items[i]))
            return NULL;
    bd_cached_group *group = bd_allocate(&gpu->allocator, size_of(layout->count));
    if (!group)
        return bd_raise_memory(gpu), NULL;
    *group = (bd_cached_group){.link.hash = hash, .layout_serial = layout->serial, .count = layout->count};
    for (size_t i = 0; i < layout->count; i++) {
        group->resources[i] = cache->key.items[i];
        group->resources[i].object->cached = true;
    }
    bd_guard_begin(gpu);
    group->raw =
        wgpuDeviceCreateBindGroup(gpu->device, &(WGPUBindGroupDescriptor){.layout = layout->raw,
                                                                          .entryCount = layout->count,
                                                                          .entries = cache->entries.items});
    gpu->stats.groups_created++;
    if (bd_guard_passed(gpu, "a bind group in pass", gpu->pass.label) &&
        (bd_table_insert(&cache->groups, &gpu->allocator, &group->link) || bd_raise_memory(gpu)))
        return group;
    destroy_group(gpu, group);
    return NULL;
}

bd_cached_group *bd_cache_find(bd_gpu *gpu, const bd_layout *layout) {
    const bd_bound_resource *key = gpu->cache.key.items;
    uint64_t hash = bd_hash_mix(0, layout->serial);
    for (size_t i = 0; i < layout->count; i++)
        hash = bd_hash_mix(hash, key[i].serial + (key[i].offset << 24) + (key[i].size << 40));
    bd_link *link = bd_table_chain(&gpu->cache.groups, hash);
    while (link && (link->hash != hash || !bd_group_holds((bd_cached_group *)link, layout, key)))
        link = link->next;
    bd_cached_group *group = link ? (bd_cached_group *)link : create_group(gpu, layout, hash);
    if (group)
        group->submission = gpu->submission;
    return group;
}

static bool drop_group(bd_link *link, void *gpu) {
    destroy_group(gpu, (bd_cached_group *)link);
    return true;
}

static bool drop_if_dead(bd_link *link, void *user) {
    const bd_gpu *gpu = user;
    const bd_cached_group *group = (const bd_cached_group *)link;
    bool dead = gpu->submission - group->submission >= BD_IDLE_LIFETIME;
    for (size_t i = 0; !dead && gpu->cache.stale && i < group->count; i++)
        dead = group->resources[i].object->serial != group->resources[i].serial;
    return dead && drop_group(link, user);
}

static void sweep(bd_gpu *gpu) {
    bd_table_sweep(&gpu->cache.groups, &gpu->allocator, drop_if_dead, gpu);
    gpu->cache.stale = false;
}

void bd_cache_age(bd_gpu *gpu) {
    if (gpu->cache.stale || gpu->submission % SWEEP_INTERVAL == 0)
        sweep(gpu);
}

void bd_cache_drop_stale(bd_gpu *gpu) {
    if (gpu->cache.stale && !gpu->frame)
        sweep(gpu);
}

void bd_cache_free(bd_gpu *gpu) {
    bd_table_sweep(&gpu->cache.groups, &gpu->allocator, drop_group, gpu);
    BD_ARRAY_FREE(&gpu->allocator, gpu->cache.key);
    BD_ARRAY_FREE(&gpu->allocator, gpu->cache.entries);
}
