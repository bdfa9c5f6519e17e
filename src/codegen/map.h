// A hash table from a name in a scope to a pointer.
#ifndef BD_CODEGEN_MAP_H
#define BD_CODEGEN_MAP_H

#include <bindery/base.h>

// Set the allocator and leave the rest zero. Names are borrowed. A scope or a name may be NULL.
typedef struct bd_map {
    bd_allocator allocator;
    struct bd_map_entry *entries;
    size_t count, capacity;
} bd_map;

// NULL if there is none.
void *bd_map_get(const bd_map *map, const void *scope, const char *name);

// `value` must not be NULL. False if memory ran out.
bool bd_map_put(bd_map *map, const void *scope, const char *name, void *value);
void bd_map_free(bd_map *map);

#endif
