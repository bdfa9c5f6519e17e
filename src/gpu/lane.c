#include "gpu/lane.h"

#include "gpu/device.h"
#include "gpu/pipeline.h"

#include <inttypes.h>
#include <string.h>

static bd_slot slot_of(const bd_binding *binding) {
    return (bd_slot){.name = binding->name,
                     .key = binding->key,
                     .group = binding->group,
                     .binding = binding->binding,
                     .space = binding->space,
                     .min_size = binding->min_size,
                     .tail_offset = binding->tail_offset,
                     .tail_stride = binding->tail_stride};
}

static bd_lane *create_lane(bd_gpu *gpu, const bd_slot *slot) {
    const size_t name_size = strlen(slot->name) + 1;
    bd_lane *lane = bd_allocate(&gpu->allocator, sizeof *lane + name_size);
    if (lane) {
        lane->link.hash = slot->key;
        lane->slot = *slot;
        lane->slot.name = memcpy(lane + 1, slot->name, name_size);
        lane->dirty_bit = slot->space == BD_SPACE_IMMEDIATE ? BD_DIRTY_IMMEDIATES
                          : slot->group < BD_MAX_GROUPS     ? 1U << slot->group
                                                            : 0;
        if (bd_table_insert(&gpu->lanes, &gpu->allocator, &lane->link))
            return lane;
    }
    bd_free(&gpu->allocator, lane, sizeof *lane + name_size);
    return bd_raise_memory(gpu), NULL;
}

bd_lane *bd_lane_find(bd_gpu *gpu, const bd_slot *slot) {
    if (slot && slot->key && slot->name) {
        bd_link *link = bd_table_chain(&gpu->lanes, slot->key);
        while (link && link->hash != slot->key)
            link = link->next;
        bd_lane *lane = (bd_lane *)link;
        if (!lane && (slot->min_size > 0) == (slot->space != BD_SPACE_HANDLE))
            return create_lane(gpu, slot);
        if (lane && lane->slot.min_size == slot->min_size)
            return lane;
    }
    bd_raise_in_pass(gpu, BD_ERROR_BAD_ARGUMENT,
                     "a slot is NULL or empty; take it from a generated header or from bd_shader_slot");
    return NULL;
}

bd_lane *bd_lane_of_binding(bd_gpu *gpu, const bd_binding *binding) {
    const bd_slot slot = slot_of(binding);
    return bd_lane_find(gpu, &slot);
}

static bool free_lane(bd_link *link, void *user) {
    const bd_gpu *gpu = user;
    bd_lane *lane = (bd_lane *)link;
    bd_free(&gpu->allocator, lane->value, lane->value_capacity);
    bd_free(&gpu->allocator, lane, sizeof *lane + strlen(lane->slot.name) + 1);
    return true;
}

void bd_lanes_free(bd_gpu *gpu) {
    bd_table_sweep(&gpu->lanes, &gpu->allocator, free_lane, gpu);
}

// ---- Names -------------------------------------------------------------------------------------

static bd_message describe(const bd_slot *slot, const char *place) {
    bd_message text;
    if (slot->space == BD_SPACE_IMMEDIATE)
        bd_explain(&text, "'%s' (immediate%s)", slot->name, place);
    else
        bd_explain(&text, "'%s' (@group(%u) @binding(%u)%s)", slot->name, slot->group, slot->binding, place);
    return text;
}

bd_message bd_describe_binding(const bd_module *module, const bd_binding *binding) {
    const bd_slot slot = slot_of(binding);
    bd_message place;
    bd_explain(&place, ", %s:%u", module->files[binding->place.file].path, binding->place.line);
    return describe(&slot, place.text);
}

bd_message bd_describe_slot(bd_gpu *gpu, const bd_slot *slot) {
    size_t cursor = 0;
    for (const bd_shader_object *shader; (shader = bd_object_next(gpu, BD_KIND_SHADER, &cursor));) {
        const bd_module *module = shader->program ? shader->program->module : NULL;
        const bd_binding *binding = module ? bd_module_find_binding(module, slot->name, NULL) : NULL;
        if (binding && binding->key == slot->key)
            return bd_describe_binding(module, binding);
    }
    return describe(slot, "");
}

// ---- Feeds -------------------------------------------------------------------------------------

static bool check_size(bd_gpu *gpu, const bd_slot *slot, bd_span span, uint64_t bound) {
    const char *label = span.buffer->object.label;
    if (span.size < slot->min_size || bound > span.buffer->capacity - span.offset)
        return bd_raise_in_pass(gpu, BD_ERROR_TOO_SMALL,
                                "%s needs %" PRIu64 " bytes, but buffer \"%s\" has %" PRIu64
                                "%s; make it larger",
                                bd_describe_slot(gpu, slot).text, BD_MAX(slot->min_size, bound), label,
                                span.size, span.size < span.buffer->size ? " in that range" : "");
    if (bound > gpu->limits.maxStorageBufferBindingSize || span.offset > UINT32_MAX)
        return bd_raise_in_pass(
            gpu, BD_ERROR_LIMIT,
            "%s was given %" PRIu64 " bytes at offset %" PRIu64 " of buffer \"%s\", but the device's "
            "maxStorageBufferBindingSize is %" PRIu64 " and offsets end at 4 GiB; bind a smaller range",
            bd_describe_slot(gpu, slot).text, bound, span.offset, label,
            gpu->limits.maxStorageBufferBindingSize);
    return true;
}

bd_feed bd_feed_buffer(bd_gpu *gpu, const bd_slot *slot, bd_range range) {
    bd_feed feed = {.lane = bd_lane_find(gpu, slot)};
    if (!feed.lane)
        return feed;
    const bool uniform = slot->space == BD_SPACE_UNIFORM;
    if (!uniform && slot->space != BD_SPACE_STORAGE)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_RESOURCE,
                                "%s is not a uniform or storage variable, so it takes no buffer",
                                bd_describe_slot(gpu, slot).text),
               feed;
    const WGPUBufferUsage usage = uniform ? WGPUBufferUsage_Uniform : WGPUBufferUsage_Storage;
    const uint64_t align =
        uniform ? gpu->limits.minUniformBufferOffsetAlignment : gpu->limits.minStorageBufferOffsetAlignment;
    // Describing the slot is slow, so it is done only once the range is known to be bad.
    const bd_span span = bd_buffer_try_span(gpu, range, usage, align);
    if (!span.buffer)
        return bd_buffer_span(gpu, range, usage, align, bd_describe_slot(gpu, slot).text), feed;
    // A fixed-size variable is bound at its own size, so a large buffer passes no limit.
    const uint64_t bound = bd_round_up(slot->tail_stride ? span.size : slot->min_size, uniform ? 1 : 4);
    if (check_size(gpu, slot, span, bound)) {
        feed.resource = (bd_reference){&span.buffer->object, range.buffer.id};
        feed.offset = span.offset;
        feed.size = bound;
    }
    return feed;
}

bd_feed bd_feed_handle(bd_gpu *gpu, const bd_slot *slot, bd_kind kind, uint64_t id) {
    bd_feed feed = {.lane = bd_lane_find(gpu, slot)};
    if (!feed.lane)
        return feed;
    if (slot->space != BD_SPACE_HANDLE)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_RESOURCE, "%s takes a value or a buffer, not a %s",
                                bd_describe_slot(gpu, slot).text, bd_kind_name(kind)),
               feed;
    feed.resource = (bd_reference){bd_object_try(gpu, kind, id), id};
    if (!feed.resource.object)
        bd_object_find(gpu, kind, id, bd_describe_slot(gpu, slot).text);
    return feed;
}
