#include "codegen/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

typedef struct bd_map_entry {
    uint64_t hash; // Of the scope and name. Where names are equal, it tells scopes apart.
    const char *name;
    void *value; // NULL in a free entry.
} bd_map_entry;

static bd_map_entry entry_of(const void *scope, const char *name, void *value) {
    name = name ? name : "";
    return (bd_map_entry){bd_hash_bytes((uintptr_t)scope, name, strlen(name)), name, value};
}

static bd_map_entry *find(const bd_map *map, bd_map_entry wanted) {
    for (size_t index = (size_t)wanted.hash;; index++) {
        bd_map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->value || (entry->hash == wanted.hash && strcmp(entry->name, wanted.name) == 0))
            return entry;
    }
}

void *bd_map_get(const bd_map *map, const void *scope, const char *name) {
    return map->count > 0 ? find(map, entry_of(scope, name, NULL))->value : NULL;
}

static bool grow(bd_map *map) {
    bd_map larger = *map;
    larger.capacity = BD_MAX(map->capacity * 2, 32);
    larger.entries = bd_allocate(&map->allocator, larger.capacity * sizeof(bd_map_entry));
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *find(&larger, map->entries[i]) = map->entries[i];
    bd_map_free(map);
    *map = larger;
    return true;
}

bool bd_map_put(bd_map *map, const void *scope, const char *name, void *value) {
    if (map->count >= map->capacity / 4 * 3 && !grow(map))
        return false;
    const bd_map_entry wanted = entry_of(scope, name, value);
    bd_map_entry *entry = find(map, wanted);
    map->count += !entry->value;
    *entry = wanted;
    return true;
}

void bd_map_free(bd_map *map) {
    bd_free(&map->allocator, map->entries, map->capacity * sizeof(bd_map_entry));
    *map = (bd_map){.allocator = map->allocator};
}
