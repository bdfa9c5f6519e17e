#include "codegen/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

typedef struct bd_map_entry {
    uint64_t hash; // No two addresses have the same, so a map need not keep its keys.
    union {        // NULL in a free entry.
        void *value;
        const char *name;
    };
} bd_map_entry;

static uint64_t hash_address(const void *key) {
    return bd_hash_mix(bd_hash_mix(0, (uintptr_t)key), 0);
}

static uint64_t hash_name(const char *name) {
    return bd_hash_bytes(0, name, strlen(name));
}

// The entry with that hash, and in a set that name; else the free one where it would go.
static bd_map_entry *find(const bd_map *map, uint64_t hash, const char *name) {
    for (size_t index = (size_t)hash;; index++) {
        bd_map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->value || (entry->hash == hash && (!name || strcmp(entry->name, name) == 0)))
            return entry;
    }
}

static bool grow(bd_map *map) {
    bd_map larger = *map;
    larger.capacity = BD_MAX(map->capacity * 2, 32);
    larger.entries = bd_allocate(&map->allocator, larger.capacity * sizeof(bd_map_entry));
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->entries[i].value)
            continue;
        size_t index = (size_t)map->entries[i].hash;
        while (larger.entries[index & (larger.capacity - 1)].value)
            index++;
        larger.entries[index & (larger.capacity - 1)] = map->entries[i];
    }
    bd_map_free(map);
    *map = larger;
    return true;
}

static bool put(bd_map *map, bd_map_entry wanted, const char *name) {
    if (map->count >= map->capacity / 4 * 3 && !grow(map))
        return false;
    bd_map_entry *entry = find(map, wanted.hash, name);
    map->count += !entry->value;
    *entry = wanted;
    return true;
}

void *bd_map_get(const bd_map *map, const void *key) {
    return map->count > 0 ? find(map, hash_address(key), NULL)->value : NULL;
}

bool bd_map_put(bd_map *map, const void *key, void *value) {
    return put(map, (bd_map_entry){.hash = hash_address(key), .value = value}, NULL);
}

bool bd_map_has_name(const bd_map *set, const char *name) {
    return set->count > 0 && find(set, hash_name(name), name)->name;
}

bool bd_map_add_name(bd_map *set, const char *name) {
    return put(set, (bd_map_entry){.hash = hash_name(name), .name = name}, name);
}

void bd_map_free(bd_map *map) {
    bd_free(&map->allocator, map->entries, map->capacity * sizeof(bd_map_entry));
    *map = (bd_map){.allocator = map->allocator};
}
