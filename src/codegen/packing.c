#include "codegen/packing.h"

#include "base/memory.h"
#include "wgsl/layout.h"

#include <stdlib.h>

enum { UNIFORM_STEP = 16, MOST_ALIGNMENTS = 32 };

// The members of one alignment that are still to be placed.
typedef struct queue {
    const bd_member **next, **end;
} queue;

static uint64_t gap_after(const bd_member *member) {
    return bd_align_up(member->size, member->align) - member->size;
}

// Strictest alignment first. Among equals, those that leave no gap come first, in their own order.
static int compare_members(const void *first, const void *second) {
    const bd_member *a = *(const bd_member *const *)first, *b = *(const bd_member *const *)second;
    if (a->align != b->align)
        return a->align > b->align ? -1 : 1;
    if (gap_after(a) != gap_after(b))
        return gap_after(a) < gap_after(b) ? -1 : 1;
    return (a > b) - (a < b);
}

// The member that needs the least padding at `offset`; among equals, the most strictly aligned.
static const bd_member *take_best(queue *queues, size_t count, uint64_t offset) {
    queue *best = NULL;
    for (queue *candidate = queues; candidate < queues + count; candidate++)
        if (candidate->next < candidate->end && (!best || bd_align_up(offset, (*candidate->next)->align) <
                                                              bd_align_up(offset, (*best->next)->align)))
            best = candidate;
    return best ? *best->next++ : NULL;
}

bd_packing bd_pack_members(const bd_type *type, bd_arena *arena) {
    const size_t movable = type->member_count - type->runtime_sized;
    const bd_member **sorted = BD_ARENA_NEW(arena, const bd_member *, movable);
    bd_packing packing = {.order = BD_ARENA_NEW(arena, const bd_member *, type->member_count),
                          .suits_uniform = true};
    if (!sorted || !packing.order)
        return (bd_packing){0};
    for (size_t i = 0; i < movable; i++)
        sorted[i] = &type->members[i];
    qsort(sorted, movable, sizeof(const bd_member *), compare_members);
    queue queues[MOST_ALIGNMENTS];
    size_t queue_count = 0;
    for (size_t i = 0; i < movable; i++) {
        if (i == 0 || sorted[i]->align != sorted[i - 1]->align)
            queues[queue_count++].next = sorted + i;
        queues[queue_count - 1].end = sorted + i + 1;
    }

    uint64_t uniform_floor = 0; // In a uniform, a struct is followed by padding to a multiple of 16.
    for (size_t i = 0; i < type->member_count; i++) {
        const bd_member *best = take_best(queues, queue_count, packing.size);
        const bd_member *member = packing.order[i] = best ? best : &type->members[movable];
        const uint64_t offset = bd_align_up(packing.size, member->align);
        if (offset < uniform_floor || offset % bd_uniform_align(member->type) != 0)
            packing.suits_uniform = false;
        if (member->type->kind == BD_TYPE_STRUCT)
            uniform_floor = offset + bd_align_up(member->type->size, UNIFORM_STEP);
        packing.size = offset + member->size;
    }
    packing.size = bd_align_up(packing.size, type->align);
    return packing;
}
