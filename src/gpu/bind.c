// Before a draw or dispatch: recording the pipeline, groups and immediates that are not bound yet.
#include "gpu/record.h"

#include <string.h>

static bool fits_pass(bd_gpu *gpu, bd_build *build) {
    const bd_pass_state *pass = &gpu->pass;
    const bool fits =
        (build->compute == pass->compute ||
         bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                          "pipeline \"%s\" needs a %s pass; see .compute in bd_pass_desc", build->label,
                          build->compute ? "compute" : "render")) &&
        (pass->compute || pass->adopted || build->desc->layout_only || bd_targets_accept(gpu, build));
    build->fitted_pass = fits ? pass->id : 0;
    return fits;
}

void bd_pass_set_pipeline(bd_pass handle, bd_pipeline pipeline) {
    bd_gpu *gpu = bd_pass_enter(handle, __func__);
    if (!gpu)
        return;
    bd_pass_state *pass = &gpu->pass;
    bd_pipeline_object *found = bd_object_find(gpu, BD_KIND_PIPELINE, pipeline.id, __func__);
    if (found && pass->pipeline.id == pipeline.id)
        return;
    bd_run_close(gpu);
    bd_build *build = found ? found->build : NULL;
    const bool fits = build && (build->fitted_pass == pass->id || fits_pass(gpu, build));
    pass->pipeline = fits ? (bd_reference){&found->object, pipeline.id} : (bd_reference){0};
    pass->pipeline_failed = !fits;
    if (fits && build->geometry_key != pass->geometry_key) {
        pass->geometry_key = build->geometry_key;
        pass->vertices_checked = pass->indices_checked = false;
    }
}

bd_build *bd_pass_build(bd_gpu *gpu) {
    const bd_reference pipeline = gpu->pass.pipeline;
    if (pipeline.object && pipeline.object->id == pipeline.id)
        return ((bd_pipeline_object *)pipeline.object)->build;
    if (pipeline.object)
        bd_raise_in_draw(gpu, BD_ERROR_STALE_HANDLE,
                         "its pipeline was destroyed after it was set; set another");
    else if (!gpu->pass.pipeline_failed)
        bd_raise_in_draw(gpu, BD_ERROR_NO_PIPELINE, "no pipeline is set; call bd_pass_set_pipeline first");
    return NULL;
}

bd_message bd_describe_lane(bd_gpu *gpu, const bd_lane *lane) {
    const bd_build *build = ((const bd_pipeline_object *)gpu->pass.pipeline.object)->build;
    for (const bd_need *need = build->needs; need < build->needs + build->need_count; need++)
        if (need->entry.lane == lane)
            return bd_describe_binding(need->module, need->binding);
    return bd_describe_slot(gpu, &lane->slot);
}

static bool report_unset(bd_gpu *gpu, const bd_lane *lane) {
    // The usual cause is the setter of another shader, whose variable has this slot and another layout.
    for (size_t i = 0; i < gpu->lanes.capacity; i++) {
        for (const bd_link *link = gpu->lanes.buckets[i]; link; link = link->next) {
            const bd_lane *other = (const bd_lane *)link;
            if (other->pass == gpu->pass.id && other->dirty_bit == lane->dirty_bit &&
                other->slot.binding == lane->slot.binding)
                return bd_raise_in_draw(gpu, BD_ERROR_NOT_SET,
                                        "%s was not set in this pass; '%s' was, in the same slot, but has "
                                        "another type; use this shader's setter",
                                        bd_describe_lane(gpu, lane).text, other->slot.name);
        }
    }
    return bd_raise_in_draw(
        gpu, BD_ERROR_NOT_SET,
        "%s was not set in this pass; call its setter, or set a group that holds it, before the %s",
        bd_describe_lane(gpu, lane).text, gpu->pass.compute ? "dispatch" : "draw");
}

static bool is_set(bd_gpu *gpu, const bd_lane *lane) {
    return lane->pass == gpu->pass.id ? lane->state != BD_LANE_FAILED : report_unset(gpu, lane);
}

// Makes the lane's resource ready for this entry.
static bool resolve(bd_gpu *gpu, const bd_layout_entry *entry) {
    bd_lane *lane = entry->lane;
    if (!is_set(gpu, lane) ||
        (lane->state == BD_LANE_KEPT && !bd_lane_stream(gpu, lane, lane->value, lane->value_size)))
        return false;
    if (lane->state == BD_LANE_STREAMED && entry->use == BD_USE_WRITE) {
        bd_buffer_object *clone = bd_stream_clone(gpu, lane->staged, lane->size);
        if (!clone)
            return false;
        lane->state = BD_LANE_CLONED;
        lane->resource = (bd_reference){&clone->object, clone->object.id};
        lane->offset = 0;
    }
    bd_object *object = lane->resource.object;
    if (object->id != lane->resource.id)
        return bd_raise_in_draw(gpu, BD_ERROR_STALE_HANDLE,
                                "%s holds %s \"%s\", which was destroyed; set another",
                                bd_describe_lane(gpu, lane).text, bd_kind_name(object->kind),
                                object->former_id == lane->resource.id ? object->label : "?");
    if (object->kind != entry->kind)
        return bd_raise_in_draw(gpu, BD_ERROR_WRONG_RESOURCE, "%s needs a %s, but was given %s \"%s\"",
                                bd_describe_lane(gpu, lane).text, bd_kind_name(entry->kind),
                                bd_kind_name(object->kind), object->label);
    if (entry->kind == BD_KIND_SAMPLER ||
        (object->scope == gpu->pass.scope && object->scope_use == entry->use))
        return true;
    return entry->kind == BD_KIND_BUFFER
               ? bd_scope_use_buffer(gpu, (bd_buffer_object *)object, entry->use, lane)
               : bd_scope_use_texture(gpu, (bd_texture_object *)object, entry->use, lane);
}

void bd_pass_feed(bd_gpu *gpu, bd_lane *lane, bd_buffer_object *buffer, uint64_t size) {
    if (lane->pass == gpu->pass.id && lane->resource.id == buffer->object.id && lane->size == size)
        return;
    *lane = (bd_lane){.slot.name = "",
                      .pass = gpu->pass.id,
                      .state = BD_LANE_RESOURCE,
                      .resource = {&buffer->object, buffer->object.id},
                      .size = size};
    gpu->pass.dirty = UINT32_MAX;
}

static void record_group(bd_gpu *gpu, uint32_t index, WGPUBindGroup group, size_t first_word,
                         size_t offset_count) {
    bd_command *command = bd_pass_record(gpu, BD_COMMAND_GROUP + index);
    command->raw = group;
    command->offset = first_word;
    command->detail = (uint32_t)offset_count;
    gpu->pass.groups_bound++;
}

static bool bind_group(bd_gpu *gpu, uint32_t index, const bd_layout *layout) {
    bd_bound_group *bound = &gpu->pass.groups[index];
    bd_bound_resource *key = gpu->cache.key.items;
    bd_recording *recording = &gpu->pass.recording;
    if (!BD_ARRAY_RESERVE(&gpu->allocator, recording->words, BD_MOST_OFFSETS))
        return bd_frame_spoil(gpu), false;
    // The offsets go straight after the recording's words, and become part of them if they are new.
    const uint32_t *before = recording->words.items + bound->first_word;
    uint32_t *offsets = recording->words.items + recording->words.count;
    size_t offset_count = 0;
    bool same = bound->layout_serial == layout->serial;
    for (size_t i = 0; i < layout->count; i++) {
        const bd_layout_entry *entry = &layout->entries[i];
        if (!resolve(gpu, entry))
            return false;
        const bd_lane *lane = entry->lane;
        key[i] = (bd_bound_resource){lane->resource.object, lane->resource.object->serial, lane->offset,
                                     lane->size};
        if (entry->raw.buffer.hasDynamicOffset) {
            key[i].offset = 0;
            same = same && before[offset_count] == lane->offset;
            offsets[offset_count++] = (uint32_t)lane->offset;
        }
    }
    bd_cached_group *group = bound->cached && bd_group_holds(bound->cached, layout, key)
                                 ? bound->cached
                                 : bd_cache_find(gpu, layout);
    if (!group)
        return false;
    if (!same || group != bound->cached) {
        bound->cached = group;
        bound->first_word = recording->words.count;
        recording->words.count += offset_count;
        record_group(gpu, index, group->raw, bound->first_word, offset_count);
    }
    return true;
}

// The commonest change to a bound group: its one entry is a streamed uniform, which has a new value.
static bool has_only_a_new_value(const bd_gpu *gpu, const bd_bound_group *bound, const bd_layout *layout) {
    const bd_layout_entry *entry = layout->entries;
    return bound->layout_serial == layout->serial && layout->count == 1 && !layout->supplied &&
           entry->lane->state == BD_LANE_KEPT && entry->raw.buffer.hasDynamicOffset &&
           entry->raw.buffer.type == WGPUBufferBindingType_Uniform && !gpu->pass.compute;
}

// Unless that value opens another page, the group needs nothing but its new offset.
static bool move_group(bd_gpu *gpu, uint32_t index, const bd_layout *layout) {
    bd_bound_group *bound = &gpu->pass.groups[index];
    bd_lane *lane = layout->entries[0].lane;
    if (!bd_lane_stream(gpu, lane, lane->value, lane->value_size))
        return false;
    const bd_bound_resource *held = bound->cached->resources;
    if (held->serial != lane->resource.object->serial || held->size != lane->size)
        return bind_group(gpu, index, layout);
    bound->first_word = bd_recording_store(gpu, &(uint32_t){(uint32_t)lane->offset}, sizeof(uint32_t));
    record_group(gpu, index, bound->cached->raw, bound->first_word, 1);
    return true;
}

static bool bind_raw_group(bd_gpu *gpu, uint32_t index, const bd_layout *layout) {
    const bd_raw_group *group = &gpu->pass.raw_groups[index];
    if (!group->raw)
        return bd_raise_in_draw(gpu, BD_ERROR_NOT_SET,
                                "group %u has a layout that you supplied, and was not set in this pass; call "
                                "bd_pass_set_raw_group",
                                index);
    size_t count = 0;
    for (const bd_layout_entry *entry = layout->entries; entry < layout->entries + layout->count; entry++) {
        if (!entry->raw.buffer.hasDynamicOffset || count++ >= group->offset_count || gpu->spoiled)
            continue;
        const uint32_t offset = gpu->pass.recording.words.items[group->first_word + count - 1];
        const uint32_t align = entry->raw.buffer.type == WGPUBufferBindingType_Uniform
                                   ? gpu->limits.minUniformBufferOffsetAlignment
                                   : gpu->limits.minStorageBufferOffsetAlignment;
        if (offset % align != 0)
            return bd_raise_in_draw(
                gpu, BD_ERROR_MISALIGNED,
                "@group(%u) @binding(%u) has a dynamic offset of %u, but the device needs a multiple of %u; "
                "space the values that far apart",
                index, entry->raw.binding, offset, align);
    }
    if (count != group->offset_count)
        return bd_raise_in_draw(
            gpu, BD_ERROR_LAYOUT_MISMATCH,
            "group %u was given %zu dynamic offsets, but its layout has %zu; give one for each "
            "entry with .hasDynamicOffset",
            index, group->offset_count, count);
    gpu->pass.groups[index].cached = NULL;
    record_group(gpu, index, group->raw, group->first_word, count);
    return true;
}

static bool bind_immediates(bd_gpu *gpu, const bd_build *build) {
    const bd_lane *lane = build->immediate;
    if (!is_set(gpu, lane))
        return false;
    bd_command *command = bd_pass_record(gpu, BD_COMMAND_IMMEDIATES);
    command->detail = (uint32_t)build->immediate_stages;
    command->offset = bd_recording_store(gpu, lane->value, lane->value_size);
    command->size = bd_round_up(lane->value_size, 4);
    gpu->pass.dirty &= ~(uint32_t)BD_DIRTY_IMMEDIATES;
    return true;
}

bool bd_pass_bind_plan(bd_gpu *gpu, const bd_build *build, const bd_plan *plan) {
    bd_pass_state *pass = &gpu->pass;
    void *pipeline = plan->render ? (void *)plan->render : (void *)plan->compute;
    if (pipeline != pass->bound_pipeline || !pipeline) {
        pass->bound_pipeline = pipeline;
        bd_pass_record(gpu, BD_COMMAND_PIPELINE)->raw = pipeline;
        pass->dirty |= BD_DIRTY_IMMEDIATES;
        gpu->stats.pipelines_bound += pipeline != NULL;
    }
    for (uint32_t index = 0; index < plan->group_count; index++) {
        const bd_layout *layout = plan->groups[index];
        bd_bound_group *bound = &pass->groups[index];
        // Each dispatch is a usage scope of its own, so it looks at its groups afresh.
        if (bound->layout_serial == layout->serial && !(pass->dirty >> index & 1) &&
            (!pass->compute || layout->supplied))
            continue;
        if (!(has_only_a_new_value(gpu, bound, layout) ? move_group(gpu, index, layout)
              : layout->supplied                       ? bind_raw_group(gpu, index, layout)
                                                       : bind_group(gpu, index, layout)))
            return false;
        bound->layout_serial = layout->serial;
        pass->dirty &= ~(1U << index);
    }
    return (!build->immediate || !(pass->dirty & BD_DIRTY_IMMEDIATES) || bind_immediates(gpu, build)) &&
           (build->written_buffers < 2 || bd_scope_check_aliases(gpu, build));
}
