// A set of names that keeps only their 64-bit hashes, so that a name need not outlive its use.
//
// A name whose hash is another's seems to be in the set. So a name that seems absent surely is.
#ifndef BD_CODEGEN_NAME_SET_H
#define BD_CODEGEN_NAME_SET_H

#include <bindery/base.h>

// Set the allocator and leave the rest zero.
typedef struct bd_name_set {
    bd_allocator allocator;
    uint64_t *hashes; // 0 in a free entry.
    size_t count, capacity;
} bd_name_set;

bool bd_name_set_has(const bd_name_set *set, const char *name);

// Each gives false if memory ran out. The first makes room for `extra` more names.
bool bd_name_set_reserve(bd_name_set *set, size_t extra);
bool bd_name_set_add(bd_name_set *set, const char *name);

void bd_name_set_free(bd_name_set *set);

#endif
