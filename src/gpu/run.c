// A run of batched draws. It writes its records into the rest of the stream's open page, and the
// variant binds that whole page once, so a record's index in the page is all that a draw needs.
#include "gpu/record.h"

#include <string.h>

void bd_run_carry(bd_gpu *gpu, uint64_t shortcuts) {
    for (; shortcuts; shortcuts &= shortcuts - 1) {
        const unsigned index = bd_lowest_bit(shortcuts);
        const bd_lane *lane = gpu->pass.shortcut_lanes[index];
        memcpy(gpu->recorder.record + gpu->recorder.shortcuts[index].record_offset, lane->value,
               lane->value_size);
    }
}

// The run will take the rest of the page, so the values that stay outside it go first.
static bool stream_other_values(bd_gpu *gpu, const bd_build *build, uint64_t batched) {
    for (const bd_need *need = build->needs; need < build->needs + build->need_count; need++) {
        bd_lane *lane = need->entry.lane;
        if (lane->state == BD_LANE_KEPT && lane->pass == gpu->pass.id && !(lane->shortcut_bit & batched) &&
            !bd_lane_stream(gpu, lane, lane->value, lane->value_size))
            return false;
    }
    return true;
}

bool bd_run_open(bd_gpu *gpu, const bd_build *build, const bd_variant *variant) {
    bd_recorder *recorder = &gpu->recorder;
    bd_pass_state *pass = &gpu->pass;
    uint64_t batched = 0;
    for (uint32_t candidates = variant->candidates; candidates; candidates &= candidates - 1) {
        const unsigned index = bd_lowest_bit(candidates);
        const uint64_t bit = build->batcher.candidates[index].lane->shortcut_bit;
        recorder->shortcuts[bd_lowest_bit(bit)].record_offset = variant->offsets[index];
        batched |= bit;
    }
    // Setters write the next record before there is a draw for it, so there is always one to spare.
    const uint32_t stride = variant->stride;
    const bd_streamed room = stream_other_values(gpu, build, batched)
                                 ? bd_stream_take(gpu, 2 * (uint64_t)stride, stride)
                                 : (bd_streamed){0};
    if (!room.buffer)
        return false;
    const uint32_t size = (uint32_t)BD_MIN(room.buffer->size, BD_LARGEST_CHUNK);
    bd_pass_feed(gpu, &pass->records, room.buffer, size);
    if (!bd_pass_bind_plan(gpu, build, &variant->plan))
        return false;

    const uint32_t index = (uint32_t)room.offset / stride;
    pass->run = (bd_run){.variant = variant,
                         .segment = room.staged.memory,
                         .index = index,
                         .first_command = pass->recording.commands.count,
                         .counted = 1};
    recorder->batched = batched;
    recorder->stride = stride;
    recorder->record = room.staged.memory;
    recorder->last_record = recorder->record + (size_t)(size / stride - 1 - index) * stride;
    bd_run_carry(gpu, batched);
    return true;
}

void bd_run_end_segment(bd_gpu *gpu) {
    bd_recorder *recorder = &gpu->recorder;
    bd_run *run = &gpu->pass.run;
    if (recorder->record == run->segment)
        return;
    const uint32_t bytes = (uint32_t)(recorder->record - run->segment);
    const uint32_t draws = bytes == recorder->stride ? 1 : bytes / (uint32_t)recorder->stride;
    const bd_mesh mesh = recorder->mesh;
    recorder->mesh = BD_NO_MESH;
    run->segment = recorder->record;
    run->draws += draws;
    run->index += draws;
    gpu->pass.draws += draws - 1; // The first was counted when it began the segment.
    if (run->variant->kind == BD_VARIANT_PLAIN)
        bd_record_draw(gpu, mesh, draws, run->index - draws);
}

static bool has_draws_to_merge(const bd_pass_state *pass) {
    return pass->recording.commands.count - pass->run.first_command >= BD_FEWEST_FETCHED_DRAWS;
}

void bd_run_interrupt_open(bd_gpu *gpu) {
    bd_run_end_segment(gpu);
    if (has_draws_to_merge(&gpu->pass))
        bd_run_close_open(gpu);
    gpu->pass.run.first_command = gpu->pass.recording.commands.count;
}

void bd_run_close_open(bd_gpu *gpu) {
    bd_recorder *recorder = &gpu->recorder;
    bd_pass_state *pass = &gpu->pass;
    bd_run_end_segment(gpu);
    bd_page *page = bd_stream_page(gpu);
    page->used = (uint64_t)(recorder->record - page->staged.memory);
    if (pass->run.draws > pass->run.counted)
        bd_batcher_count(gpu, &((bd_pipeline_object *)pass->pipeline.object)->build->batcher,
                         recorder->batched, pass->run.draws - pass->run.counted);
    gpu->stats.draws_batched += pass->run.draws;
    bd_lanes_absorb(pass, recorder->batched);
    const bd_variant *variant = pass->run.variant;
    pass->run.variant = NULL;
    recorder->batched = 0;
    recorder->record = recorder->last_record = NULL;
    if (has_draws_to_merge(pass))
        bd_fetch_merge(gpu, variant);
}
