// Finding an order of a struct's members that leaves less padding.
#ifndef BD_CODEGEN_PACKING_H
#define BD_CODEGEN_PACKING_H

#include "base/arena.h"

#include <bindery/wgsl.h>

typedef struct bd_packing {
    const bd_member **order; // NULL if memory ran out.
    uint64_t size;
    bool suits_uniform; // In this order the members keep the uniform address space's stricter rules.
} bd_packing;

// A good order, though not always the best. A runtime-sized array stays last.
bd_packing bd_pack_members(const bd_type *type, bd_arena *arena);

#endif
