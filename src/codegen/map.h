// Hash tables: a map from an address to a pointer, and a set of names.
#ifndef BD_CODEGEN_MAP_H
#define BD_CODEGEN_MAP_H

#include <bindery/base.h>

// Set the allocator and leave the rest zero. Use one table as a map or as a set, not as both.
typedef struct bd_map {
    bd_allocator allocator;
    struct bd_map_entry *entries;
    size_t count, capacity;
} bd_map;

// NULL if there is none.
void *bd_map_get(const bd_map *map, const void *key);

// `value` must not be NULL. False if memory ran out.
bool bd_map_put(bd_map *map, const void *key, void *value);

bool bd_map_has_name(const bd_map *set, const char *name);

// The name is borrowed. False if memory ran out.
bool bd_map_add_name(bd_map *set, const char *name);

void bd_map_free(bd_map *map);

#endif
