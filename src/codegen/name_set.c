#include "codegen/name_set.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

static uint64_t hash_name(const char *name) {
    const uint64_t hash = bd_hash_bytes(0, name, strlen(name));
    return hash ? hash : 1;
}

// The entry with that hash, or the free one where it would go.
static uint64_t *find(const bd_name_set *set, uint64_t hash) {
    size_t index = (size_t)((hash >> 32) * set->capacity >> 32);
    while (set->hashes[index] && set->hashes[index] != hash)
        index = index + 1 < set->capacity ? index + 1 : 0;
    return &set->hashes[index];
}

bool bd_name_set_has(const bd_name_set *set, const char *name) {
    return set->count > 0 && *find(set, hash_name(name));
}

// At most three quarters of the entries are ever taken.
bool bd_name_set_reserve(bd_name_set *set, size_t extra) {
    const size_t needed = ((set->count + extra) / 3 + 1) * 4;
    if (needed <= set->capacity)
        return true;
    bd_name_set larger = *set;
    larger.capacity = BD_MAX(needed, set->capacity * 2) + 32;
    larger.hashes = bd_allocate(&set->allocator, larger.capacity * sizeof *larger.hashes);
    if (!larger.hashes)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->hashes[i])
            *find(&larger, set->hashes[i]) = set->hashes[i];
    bd_name_set_free(set);
    *set = larger;
    return true;
}

bool bd_name_set_add(bd_name_set *set, const char *name) {
    if (!bd_name_set_reserve(set, 1))
        return false;
    const uint64_t hash = hash_name(name);
    uint64_t *entry = find(set, hash);
    set->count += !*entry;
    *entry = hash;
    return true;
}

void bd_name_set_free(bd_name_set *set) {
    bd_free(&set->allocator, set->hashes, set->capacity * sizeof *set->hashes);
    *set = (bd_name_set){.allocator = set->allocator};
}
