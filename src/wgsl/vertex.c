#include <bindery/vertex.h>

#include "base/memory.h"

// WebGPU has no format of three 16-bit components.
static uint32_t format_size(const bd_type *type) {
    return type->kind == BD_TYPE_VECTOR && type->scalar == BD_SCALAR_F16 && type->count == 3 ? 8 : type->size;
}

uint32_t bd_vertex_pack(const bd_entry_point *entry_point, uint32_t *offsets) {
    uint32_t end = 0;
    for (size_t i = 0; i < entry_point->input_count; i++) {
        if (entry_point->inputs[i].builtin)
            continue;
        const uint32_t size = format_size(entry_point->inputs[i].type);
        const uint32_t offset = (uint32_t)bd_round_up(end, size == 2 ? 2 : 4);
        if (offsets)
            offsets[i] = offset;
        end = offset + size;
    }
    return (uint32_t)bd_round_up(end, 4);
}
