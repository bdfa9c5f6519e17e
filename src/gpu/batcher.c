// Deciding which of a pipeline's uniforms go into records. The rule counts how often each changes
// and times nothing, so the same calls always give the same frames.
#include "gpu/device.h"

#include <stdio.h>

enum {
    FEWEST_CHANGES = 8, // Below this, compiling a variant is not worth its hitch.
    // Costs, in the time that copying one byte takes.
    REBINDING_COST = 3072,
    CARRYING_COST = 128, // Of taking a value into a record that was not set for that draw, beside its size.
};

static const char TOO_FEW[] = "its uniforms change too seldom for batching to pay";

bool bd_build_batcher(bd_gpu *gpu, bd_build *build) {
    bd_batcher *batcher = &build->batcher;
    if (!(batcher->candidates =
              BD_BUILD_NEW(gpu, build, struct bd_candidate, BD_MIN(build->need_count, BD_MOST_CANDIDATES))))
        return false;
    for (const bd_need *need = build->needs; need < build->needs + build->need_count; need++)
        if (need->binding->space == BD_SPACE_UNIFORM && !build->supplied[need->binding->group] &&
            batcher->candidate_count < BD_MOST_CANDIDATES)
            batcher->candidates[batcher->candidate_count++] = (struct bd_candidate){.lane = need->entry.lane};
    return true;
}

// Whether the rebinding that a record saves outweighs copying the value for the draws that left it
// alone. `leniency` keeps a value that is near the line from going in and out.
static bool pays(const bd_batcher *batcher, const struct bd_candidate *candidate, uint64_t leniency) {
    const uint64_t carried = batcher->draws - BD_MIN(candidate->changes, batcher->draws);
    return candidate->changes * leniency >= FEWEST_CHANGES &&
           candidate->changes * leniency * REBINDING_COST >=
               carried * (candidate->lane->slot.min_size + CARRYING_COST);
}

static void begin_frame(const bd_gpu *gpu, bd_batcher *batcher) {
    for (size_t i = 0; i < batcher->candidate_count; i++) {
        if (batcher->draws > 0 && !pays(batcher, &batcher->candidates[i], 4))
            batcher->wanted &= ~(1U << i);
        batcher->candidates[i].changes /= 4;
    }
    batcher->draws /= 4;
    batcher->frame_number = gpu->frame_number;
}

static bool was_set(const bd_gpu *gpu, const bd_lane *lane, uint64_t changed) {
    return lane->shortcut_bit & changed && lane->pass == gpu->pass.id;
}

void bd_batcher_count(const bd_gpu *gpu, bd_batcher *batcher, uint64_t changed, uint64_t draws) {
    batcher->draws += draws;
    for (size_t i = 0; i < batcher->candidate_count; i++)
        if (was_set(gpu, batcher->candidates[i].lane, changed))
            batcher->candidates[i].changes += draws;
}

// The variant for exactly these candidates, compiled now if that is allowed; else any that holds them.
static const bd_variant *find_variant(bd_gpu *gpu, bd_build *build, uint32_t candidates, bd_variant_kind kind,
                                      bool may_compile) {
    const bd_batcher *batcher = &build->batcher;
    const bd_variant *wider = NULL;
    for (size_t i = 0; i < batcher->variant_count; i++) {
        const bd_variant *variant = batcher->variants[i];
        if (variant->kind == kind && variant->candidates == candidates)
            return variant;
        if (variant->kind == kind && !variant->declined && (variant->candidates & candidates) == candidates &&
            (!wider || variant->stride < wider->stride))
            wider = variant;
    }
    return may_compile && batcher->variant_count < BD_MOST_VARIANTS
               ? bd_variant_create(gpu, build, candidates, kind)
               : wider;
}

static bd_variant_kind kind_for(bool instanced) {
    return instanced ? BD_VARIANT_INSTANCED : BD_VARIANT_PLAIN;
}

const bd_variant *bd_batcher_fetching(bd_gpu *gpu, bd_build *build, const bd_variant *plain,
                                      uint32_t index_size) {
    const bd_variant_kind kind = BD_VARIANT_FETCHING + index_size / 2;
    const bd_variant *variant =
        find_variant(gpu, build, plain->candidates, kind, gpu->batching == BD_BATCHING_ON);
    return variant && !variant->declined && variant->candidates == plain->candidates ? variant : NULL;
}

static bool is_streamed(const bd_gpu *gpu, const bd_batcher *batcher, uint32_t candidates) {
    for (size_t i = 0; i < batcher->candidate_count; i++) {
        const bd_lane *lane = batcher->candidates[i].lane;
        if (candidates >> i & 1 && !(was_set(gpu, lane, UINT64_MAX) &&
                                     (lane->state == BD_LANE_KEPT || lane->state == BD_LANE_STREAMED)))
            return false;
    }
    return true;
}

// The variant for this draw, or NULL with the reason. `paying` has the changed candidates that would pay.
static const bd_variant *pick(bd_gpu *gpu, bd_build *build, uint32_t changed, uint32_t paying,
                              bd_variant_kind kind, const char **reason) {
    bd_batcher *batcher = &build->batcher;
    const bool may_compile = gpu->batching == BD_BATCHING_ON;
    const uint32_t due = paying & ~batcher->wanted & ~batcher->refused;
    const bd_variant *variant =
        due ? find_variant(gpu, build, batcher->wanted | due, kind, may_compile) : NULL;
    if (variant && variant->declined) {
        batcher->refused |= due;
        batcher->refusal = variant->declined;
    } else if (variant) {
        batcher->wanted |= due;
    }

    variant = batcher->wanted ? find_variant(gpu, build, batcher->wanted, kind, may_compile) : NULL;
    if (variant && !variant->declined && is_streamed(gpu, batcher, variant->candidates))
        return variant;
    *reason =
        variant
            ? variant->declined ? variant->declined : "a uniform that is usually streamed came from a buffer"
        : changed & batcher->refused ? batcher->refusal
        : !batcher->wanted && !due   ? TOO_FEW
        : may_compile                ? "it has as many variants as are allowed"
                      : "no variant was prepared for the uniforms that change; call bd_pipeline_prepare";
    return NULL;
}

const bd_variant *bd_batcher_choose(bd_gpu *gpu, bd_build *build, uint64_t changed, bool instanced,
                                    const char *obstacle) {
    bd_batcher *batcher = &build->batcher;
    if (batcher->frame_number != gpu->frame_number)
        begin_frame(gpu, batcher);
    // A pass's first draw binds its values either way, so a chain of full-screen passes gains nothing.
    const bool first = batcher->pass != gpu->pass.id;
    batcher->pass = gpu->pass.id;
    if (first)
        batcher->unbatched_draws = 0;
    const char *reason = gpu->batching == BD_BATCHING_OFF ? "batching is switched off" : obstacle;
    batcher->draws += !reason;
    uint32_t changed_candidates = 0, paying = 0;
    for (size_t i = 0; i < batcher->candidate_count; i++) {
        struct bd_candidate *candidate = &batcher->candidates[i];
        if (!was_set(gpu, candidate->lane, changed))
            continue;
        candidate->changes += !reason && !first;
        changed_candidates |= 1U << i;
        paying |= (uint32_t)pays(batcher, candidate, 1) << i;
    }
    const bd_variant *variant =
        reason ? NULL : pick(gpu, build, changed_candidates, paying, kind_for(instanced), &reason);

    bd_unbatched *longest = &gpu->pass.unbatched;
    if (variant && longest->build == build &&
        longest->reason == TOO_FEW) // Those draws were the ones that it learnt from.
        *longest = (bd_unbatched){0};
    if (variant && changed_candidates & batcher->refused & ~variant->candidates)
        reason = batcher->refusal;
    if (reason && changed_candidates && ++batcher->unbatched_draws > BD_MAX(longest->draws, 1))
        *longest = (bd_unbatched){.build = build, .reason = reason, .draws = batcher->unbatched_draws};
    return variant;
}

void bd_batcher_explain(bd_gpu *gpu) {
    bd_unbatched *longest = &gpu->pass.unbatched;
    if (longest->build)
        snprintf(gpu->stats.unbatched, sizeof gpu->stats.unbatched, "pipeline \"%s\": %s",
                 longest->build->label, longest->reason);
    longest->build = NULL;
}

bool bd_pipeline_prepare(bd_gpu *gpu, bd_pipeline handle, const bd_slot *const *changing, size_t count,
                         bool instanced, bd_message *why) {
    const bd_pipeline_object *pipeline = bd_accepts(gpu, changing, __func__)
                                             ? bd_object_find(gpu, BD_KIND_PIPELINE, handle.id, __func__)
                                             : NULL;
    if (!pipeline)
        return bd_explain(why, "the call had an error");
    bd_batcher *batcher = &pipeline->build->batcher;
    uint32_t candidates = 0;
    for (size_t i = 0; i < count; i++) {
        const bd_lane *lane = bd_lane_find(gpu, changing[i]);
        size_t index = 0;
        while (index < batcher->candidate_count && batcher->candidates[index].lane != lane)
            index++;
        if (index == batcher->candidate_count)
            return bd_explain(why, "'%s' is not a uniform that the draws of pipeline \"%s\" stream",
                              lane ? lane->slot.name : "", pipeline->object.label);
        candidates |= 1U << index;
    }
    const bd_variant *variant =
        candidates ? find_variant(gpu, pipeline->build, candidates, kind_for(instanced), true) : NULL;
    if (!variant || variant->declined)
        return bd_explain(why, "%s",
                          variant      ? variant->declined
                          : candidates ? "the pipeline has as many variants as are allowed"
                                       : "no uniform was named");
    batcher->wanted = candidates;
    return true;
}
