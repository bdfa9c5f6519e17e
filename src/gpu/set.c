// The setters: what each slot holds for the draws that follow.
#include "gpu/record.h"

#include <inttypes.h>
#include <string.h>

static void join_pass(const bd_gpu *gpu, bd_lane *lane) {
    if (lane->pass != gpu->pass.id) {
        lane->pass = gpu->pass.id;
        lane->state = BD_LANE_FAILED;
        lane->shortcut_bit = 0;
    }
}

// For a change that no run can carry.
static void change_state(bd_gpu *gpu, bd_lane *lane, bd_lane_state state) {
    bd_run_close(gpu);
    join_pass(gpu, lane);
    lane->state = state;
    gpu->recorder.changed &= ~lane->shortcut_bit;
    gpu->pass.dirty |= lane->dirty_bit;
}

// ---- Values ------------------------------------------------------------------------------------

// Keeps the first `value_size` bytes, and zeroes those that it adds.
static bool resize_value(bd_gpu *gpu, bd_lane *lane, size_t size) {
    if (size > lane->value_capacity &&
        !bd_array_grow(&gpu->allocator, &lane->value, &lane->value_capacity, size + 3, 1))
        return bd_raise_memory(gpu);
    if (size > lane->value_size)
        memset(lane->value + lane->value_size, 0, size - lane->value_size);
    lane->value_size = size;
    return true;
}

static void seat(bd_gpu *gpu, bd_lane *lane, unsigned index, bool changed) {
    lane->shortcut_bit = UINT64_C(1) << index;
    gpu->pass.shortcuts_used |= lane->shortcut_bit;
    gpu->pass.shortcut_lanes[index] = lane;
    gpu->recorder.shortcuts[index] = (bd_shortcut){.key = lane->slot.key, .value = lane->value};
    gpu->recorder.changed =
        (gpu->recorder.changed & ~lane->shortcut_bit) | (changed ? lane->shortcut_bit : 0);
}

// The inline setter tries only a slot's own shortcut, for which shaders with other types in that slot
// compete. The one being set takes it, and the loser gets a spare: slower to set, but batched all the same.
static void grant_shortcut(bd_gpu *gpu, bd_lane *lane) {
    bd_pass_state *pass = &gpu->pass;
    const unsigned own = bd_shortcut_index(&lane->slot);
    if (lane->slot.tail_stride || lane->slot.min_size > BD_LARGEST_KEPT_VALUE ||
        (!lane->shortcut_bit && pass->shortcuts_used == UINT64_MAX))
        return;
    if (!lane->shortcut_bit) {
        unsigned spare = own;
        while (pass->shortcuts_used >> spare & 1)
            spare = (spare + BD_SHORTCUTS - 1) % BD_SHORTCUTS;
        seat(gpu, lane, spare, true);
    }
    if (pass->shortcut_lanes[own] != lane && !pass->run.variant) {
        seat(gpu, pass->shortcut_lanes[own], bd_lowest_bit(lane->shortcut_bit),
             gpu->recorder.changed >> own & 1);
        seat(gpu, lane, own, true);
    }
}

// Says that `lane->value` has new contents.
static void publish(bd_gpu *gpu, bd_lane *lane) {
    join_pass(gpu, lane);
    grant_shortcut(gpu, lane);
    if (!lane->shortcut_bit)
        change_state(gpu, lane, BD_LANE_KEPT);
    gpu->recorder.changed |= lane->shortcut_bit;
    bd_run_carry(gpu, lane->shortcut_bit & gpu->recorder.batched);
}

static bool check_array_size(bd_gpu *gpu, const bd_slot *slot, uint64_t size) {
    return size <= gpu->limits.maxStorageBufferBindingSize ||
           bd_raise_in_pass(gpu, BD_ERROR_LIMIT,
                            "%s would have %" PRIu64
                            " bytes, but the device's maxStorageBufferBindingSize is %" PRIu64
                            "; use fewer elements, or ask for a higher limit",
                            bd_describe_slot(gpu, slot).text, size, gpu->limits.maxStorageBufferBindingSize);
}

static bool takes_values(bd_gpu *gpu, const bd_slot *slot) {
    return slot->space != BD_SPACE_HANDLE ||
           bd_raise_in_pass(gpu, BD_ERROR_WRONG_RESOURCE, "%s takes a texture or a sampler, not a value",
                            bd_describe_slot(gpu, slot).text);
}

static bool store_value(bd_gpu *gpu, bd_lane *lane, const bd_slot *slot, const void *value, uint64_t size) {
    if (size < slot->min_size)
        return bd_raise_in_pass(
            gpu, BD_ERROR_TOO_SMALL,
            "%s was given %" PRIu64
            " bytes, but WebGPU binds no fewer than %u; pad the array, and pass its true length in a uniform",
            bd_describe_slot(gpu, slot).text, size, slot->min_size);
    if (!value)
        return bd_raise_in_pass(gpu, BD_ERROR_BAD_ARGUMENT, "%s was given a NULL value",
                                bd_describe_slot(gpu, slot).text);
    if (size > BD_LARGEST_KEPT_VALUE) {
        change_state(gpu, lane, BD_LANE_FAILED);
        lane->value_size = 0;
        return check_array_size(gpu, slot, size) && bd_lane_stream(gpu, lane, value, (size_t)size);
    }
    if (!resize_value(gpu, lane, (size_t)size))
        return false;
    memcpy(lane->value, value, (size_t)size);
    publish(gpu, lane);
    return true;
}

// With `count` NULL, the value has the slot's least size.
static void set_value(bd_pass pass, const bd_slot *slot, const void *value, const size_t *count) {
    bd_gpu *gpu = bd_pass_enter(pass, "a setter");
    bd_lane *lane = gpu ? bd_lane_find(gpu, slot) : NULL;
    if (!lane)
        return;
    const uint64_t size =
        count ? slot->tail_offset + (uint64_t)BD_MIN(*count, UINT32_MAX) * slot->tail_stride : slot->min_size;
    const bool suits =
        !count || slot->tail_stride ||
        bd_raise_in_pass(gpu, BD_ERROR_WRONG_RESOURCE, "%s has no runtime-sized array; use bd_pass_set_value",
                         bd_describe_slot(gpu, slot).text);
    if (!suits || !takes_values(gpu, slot) || !store_value(gpu, lane, slot, value, size))
        change_state(gpu, lane, BD_LANE_FAILED);
}

void bd_recorder_set_value(bd_pass pass, const bd_slot *slot, const void *value) {
    if (!bd_value_is_kept(slot, value) || !bd_recorder_keep(pass, slot, value))
        set_value(pass, slot, value, NULL);
}

void bd_pass_set_array(bd_pass pass, const bd_slot *slot, const void *value, size_t count) {
    set_value(pass, slot, value, &count);
}

// Makes `lane->value` hold what this pass has set, or zeros, and reach as far as the field.
static bool prepare_for_field(bd_gpu *gpu, bd_lane *lane, const bd_field *field) {
    const bd_slot *slot = &lane->slot;
    const bool has_value =
        lane->pass == gpu->pass.id && (gpu->recorder.changed & lane->shortcut_bit ||
                                       (lane->state != BD_LANE_FAILED && lane->state != BD_LANE_RESOURCE));
    if (has_value && lane->value_size == 0)
        return bd_raise_in_pass(
            gpu, BD_ERROR_LIMIT,
            "%s was set whole with more than %d bytes, so no part of it can be changed; keep it in a buffer",
            bd_describe_slot(gpu, slot).text, BD_LARGEST_KEPT_VALUE);
    if (!has_value)
        lane->value_size = 0;
    uint64_t size = BD_MAX(lane->value_size, slot->min_size);
    if (slot->tail_stride && field->offset >= slot->tail_offset)
        size = BD_MAX(size, slot->tail_offset +
                                bd_round_up(field->offset + 1 - slot->tail_offset, slot->tail_stride));
    return check_array_size(gpu, slot, size) && resize_value(gpu, lane, (size_t)size);
}

void bd_pass_set_path(bd_pass pass, const bd_shader *handle, const char *path, const double *numbers,
                      size_t count) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    const bd_shader_object *shader = gpu && bd_accepts(gpu, numbers ? path : NULL, __func__)
                                         ? bd_shader_find(gpu, handle, __func__)
                                         : NULL;
    if (!shader)
        return;
    bd_field field;
    bd_message why;
    if (!bd_module_find_field(shader->program->module, path, &field, &why)) {
        bd_raise_in_pass(gpu, BD_ERROR_UNKNOWN_NAME, "%s", why.text);
        return;
    }
    bd_lane *lane = bd_lane_of_binding(gpu, field.binding);
    if (!lane || !prepare_for_field(gpu, lane, &field))
        return;
    if (bd_field_write(&field, lane->value, lane->value_size, numbers, count, &why)) {
        publish(gpu, lane);
    } else {
        bd_raise_in_pass(gpu, BD_ERROR_BAD_VALUE, "'%s': %s", path, why.text);
        change_state(gpu, lane, BD_LANE_FAILED);
    }
}

// ---- Resources ---------------------------------------------------------------------------------

static void apply(bd_gpu *gpu, const bd_feed *feed) {
    bd_lane *lane = feed->lane;
    if (!lane ||
        (lane->pass == gpu->pass.id && lane->state == BD_LANE_RESOURCE &&
         !(gpu->recorder.changed & lane->shortcut_bit) && feed->resource.object &&
         lane->resource.id == feed->resource.id && lane->offset == feed->offset && lane->size == feed->size))
        return;
    change_state(gpu, lane, feed->resource.object ? BD_LANE_RESOURCE : BD_LANE_FAILED);
    lane->resource = feed->resource;
    lane->offset = feed->offset;
    lane->size = feed->size;
}

void bd_pass_set_buffer(bd_pass pass, const bd_slot *slot, bd_range range) {
    bd_gpu *gpu = bd_pass_enter(pass, "a setter");
    const bd_feed feed = gpu ? bd_feed_buffer(gpu, slot, range) : (bd_feed){0};
    apply(gpu, &feed);
}

static void set_handle(bd_pass pass, const bd_slot *slot, bd_kind kind, uint64_t id) {
    bd_gpu *gpu = bd_pass_enter(pass, "a setter");
    const bd_feed feed = gpu ? bd_feed_handle(gpu, slot, kind, id) : (bd_feed){0};
    apply(gpu, &feed);
}

void bd_pass_set_texture(bd_pass pass, const bd_slot *slot, bd_texture texture) {
    set_handle(pass, slot, BD_KIND_TEXTURE, texture.id);
}

void bd_pass_set_sampler(bd_pass pass, const bd_slot *slot, bd_sampler sampler) {
    set_handle(pass, slot, BD_KIND_SAMPLER, sampler.id);
}

void bd_pass_set_group(bd_pass pass, bd_group handle) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    const bd_group_object *group = gpu ? bd_object_find(gpu, BD_KIND_GROUP, handle.id, __func__) : NULL;
    for (size_t i = 0; group && i < group->feeds.count; i++)
        apply(gpu, &group->feeds.items[i]);
}

void bd_pass_set_raw_group(bd_pass pass, uint32_t index, WGPUBindGroup group, const uint32_t *offsets,
                           size_t offset_count) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    if (!gpu || !bd_accepts(gpu, group, __func__))
        return;
    if (!offsets && offset_count > 0) {
        bd_accepts(gpu, offsets, __func__);
        return;
    }
    if (index >= BD_MAX_GROUPS) {
        bd_raise_in_pass(gpu, BD_ERROR_OUT_OF_RANGE, "there is no group %u; the last is %d", index,
                         BD_MAX_GROUPS - 1);
        return;
    }
    bd_run_close(gpu);
    bd_raw_group *raw = &gpu->pass.raw_groups[index];
    wgpuBindGroupAddRef(group);
    BD_RELEASE(gpu, BindGroup, raw->raw);
    *raw = (bd_raw_group){.raw = group,
                          .first_word = bd_recording_store(gpu, offsets, offset_count * sizeof *offsets),
                          .offset_count = offset_count};
    gpu->pass.dirty |= 1U << index;
    gpu->pass.has_raw_groups = true;
}
