// A hash table whose items hold their own link, as their first member.
#ifndef BD_GPU_TABLE_H
#define BD_GPU_TABLE_H

#include <bindery/base.h>

typedef struct bd_link {
    struct bd_link *next;
    uint64_t hash;
} bd_link;

typedef struct bd_table {
    bd_link **buckets;
    size_t count, capacity;
} bd_table;

// The chain that holds every item with this hash, and perhaps others.
static inline bd_link *bd_table_chain(const bd_table *table, uint64_t hash) {
    return table->capacity ? table->buckets[hash & (table->capacity - 1)] : NULL;
}

bool bd_table_insert(bd_table *table, const bd_allocator *allocator, bd_link *item);
void bd_table_remove(bd_table *table, const bd_link *item);

// The table must be empty.
void bd_table_free(bd_table *table, const bd_allocator *allocator);

// Removes each item for which `drop` returns true. It may free that item.
void bd_table_sweep(bd_table *table, const bd_allocator *allocator, bool (*drop)(bd_link *item, void *user),
                    void *user);

#endif
