#include "gpu/device.h"

static bd_feed feed_value(bd_gpu *gpu, const bd_group_entry *entry, const char *label) {
    const bd_buffer buffer =
        bd_buffer_create(gpu, &(bd_buffer_desc){.label = label,
                                                .size = entry->slot->min_size,
                                                .data = entry->value,
                                                .usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage});
    bd_feed feed = buffer.id ? bd_feed_buffer(gpu, entry->slot, (bd_range){.buffer = buffer}) : (bd_feed){0};
    feed.owned = true;
    if (!feed.resource.object)
        bd_buffer_destroy(gpu, buffer);
    return feed;
}

static bool add_entry(bd_gpu *gpu, bd_group_object *group, const bd_group_entry *entry) {
    const int given = (entry->value != NULL) + (entry->range.buffer.id != 0) + (entry->texture.id != 0) +
                      (entry->sampler.id != 0);
    if (given == 0)
        return true;
    if (!bd_lane_find(gpu, entry->slot))
        return false;
    if (given > 1 ||
        (entry->value && entry->slot->space != BD_SPACE_UNIFORM && entry->slot->space != BD_SPACE_STORAGE))
        return bd_raise(
            gpu, BD_ERROR_BAD_ARGUMENT,
            "group \"%s\" must give %s just the one value, buffer, texture or sampler that suits it",
            group->object.label, bd_describe_slot(gpu, entry->slot).text);
    const bd_feed feed =
        entry->value        ? feed_value(gpu, entry, group->object.label)
        : entry->texture.id ? bd_feed_handle(gpu, entry->slot, BD_KIND_TEXTURE, entry->texture.id)
        : entry->sampler.id ? bd_feed_handle(gpu, entry->slot, BD_KIND_SAMPLER, entry->sampler.id)
                            : bd_feed_buffer(gpu, entry->slot, entry->range);
    if (feed.resource.object)
        group->feeds.items[group->feeds.count++] = feed;
    return feed.resource.object != NULL;
}

bd_group bd_group_create(bd_gpu *gpu, const char *label, const bd_group_entry *entries, size_t count) {
    bd_group_object *group =
        bd_accepts(gpu, entries, __func__) ? bd_object_create(gpu, BD_KIND_GROUP, label) : NULL;
    if (!group)
        return (bd_group){0};
    bool fine = BD_ARRAY_RESERVE(&gpu->allocator, group->feeds, count) || bd_raise_memory(gpu);
    for (size_t i = 0; fine && i < count; i++)
        fine = add_entry(gpu, group, &entries[i]);
    return fine ? (bd_group){group->object.id} : (bd_object_destroy(gpu, group), (bd_group){0});
}

void bd_group_finish(bd_gpu *gpu, bd_object *object) {
    bd_group_object *group = (bd_group_object *)object;
    for (size_t i = 0; i < group->feeds.count; i++)
        if (group->feeds.items[i].owned)
            bd_object_destroy(gpu, group->feeds.items[i].resource.object);
    BD_ARRAY_FREE(&gpu->allocator, group->feeds);
}

void bd_group_destroy(bd_gpu *gpu, bd_group group) {
    bd_object_destroy_handle(gpu, BD_KIND_GROUP, group.id);
}
