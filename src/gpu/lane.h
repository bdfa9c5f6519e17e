// A lane is what one slot holds during a pass. There is one for each key, which pipelines and groups
// point to, so sharing a slot shares its value and a draw looks nothing up.
#ifndef BD_GPU_LANE_H
#define BD_GPU_LANE_H

#include "gpu/resources.h"
#include "gpu/table.h"

// The bit, beside one for each group, that says the immediates must be sent again.
enum { BD_DIRTY_IMMEDIATES = 1 << BD_MAX_GROUPS };

typedef enum bd_lane_state {
    BD_LANE_FAILED,   // Its setter reported an error, so draws that need it are dropped in silence.
    BD_LANE_KEPT,     // A value that is only in `value` so far.
    BD_LANE_STREAMED, // A value that is in the stream, and in `value` too unless it is large.
    BD_LANE_CLONED,   // A value in a buffer of its own, for a shader to write.
    BD_LANE_RESOURCE,
} bd_lane_state;

typedef struct bd_lane {
    bd_link link;
    bd_slot slot;
    uint32_t dirty_bit;

    uint64_t pass; // The rest holds only in this pass.
    bd_lane_state state;
    uint64_t shortcut_bit; // 0 if it has none.
    bd_reference resource;
    uint64_t offset, size;
    bd_staged staged;

    unsigned char *value;
    size_t value_size, value_capacity;
} bd_lane;

// NULL after an error.
bd_lane *bd_lane_find(bd_gpu *gpu, const bd_slot *slot);
bd_lane *bd_lane_of_binding(bd_gpu *gpu, const bd_binding *binding);
void bd_lanes_free(bd_gpu *gpu);

// As `'camera' (@group(1) @binding(0), scene.wgsl:14)`.
bd_message bd_describe_binding(const bd_module *module, const bd_binding *binding);

// The same for a slot, with its place if some live shader declares it.
bd_message bd_describe_slot(bd_gpu *gpu, const bd_slot *slot);

// Checks that a resource can feed the slot, as far as the slot alone tells. After an error, `lane`
// is still set if the slot is good, and `resource` is not.
bd_feed bd_feed_buffer(bd_gpu *gpu, const bd_slot *slot, bd_range range);
bd_feed bd_feed_handle(bd_gpu *gpu, const bd_slot *slot, bd_kind kind, uint64_t id);

#endif
