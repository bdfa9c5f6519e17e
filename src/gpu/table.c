#include "gpu/table.h"

#include "base/memory.h"

enum { SMALLEST_TABLE = 64 };

static void link_item(bd_table *table, bd_link *item) {
    bd_link **bucket = &table->buckets[item->hash & (table->capacity - 1)];
    item->next = *bucket;
    *bucket = item;
}

static bool resize(bd_table *table, const bd_allocator *allocator, size_t capacity) {
    bd_table resized = {.count = table->count, .capacity = capacity};
    if (capacity > 0 && !(resized.buckets = bd_allocate(allocator, capacity * sizeof(bd_link *))))
        return false;
    for (size_t i = 0; capacity > 0 && i < table->capacity; i++) {
        for (bd_link *item = table->buckets[i], *next; item; item = next) {
            next = item->next;
            link_item(&resized, item);
        }
    }
    bd_free(allocator, table->buckets, table->capacity * sizeof(bd_link *));
    *table = resized;
    return true;
}

bool bd_table_insert(bd_table *table, const bd_allocator *allocator, bd_link *item) {
    if (table->count * 2 >= table->capacity &&
        !resize(table, allocator, BD_MAX(table->capacity * 2, SMALLEST_TABLE)))
        return false;
    link_item(table, item);
    table->count++;
    return true;
}

void bd_table_remove(bd_table *table, const bd_link *item) {
    bd_link **place = &table->buckets[item->hash & (table->capacity - 1)];
    while (*place != item)
        place = &(*place)->next;
    *place = item->next;
    table->count--;
}

void bd_table_free(bd_table *table, const bd_allocator *allocator) {
    resize(table, allocator, 0);
}

void bd_table_sweep(bd_table *table, const bd_allocator *allocator, bool (*drop)(bd_link *item, void *user),
                    void *user) {
    for (size_t i = 0; i < table->capacity; i++) {
        for (bd_link **place = &table->buckets[i]; *place;) {
            bd_link *next = (*place)->next;
            if (drop(*place, user)) {
                *place = next;
                table->count--;
            } else {
                place = &(*place)->next;
            }
        }
    }
    if (table->count == 0)
        bd_table_free(table, allocator);
    else if (table->capacity > SMALLEST_TABLE && table->count * 16 < table->capacity)
        resize(table, allocator, table->capacity / 2);
}
