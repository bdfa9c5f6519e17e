#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *bd_resize(const bd_allocator *allocator, void *block, size_t old_size, size_t new_size) {
    if (allocator->resize)
        return allocator->resize(allocator->user, block, old_size, new_size);
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

void *bd_allocate(const bd_allocator *allocator, size_t size) {
    void *block = bd_resize(allocator, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void bd_free(const bd_allocator *allocator, void *block, size_t size) {
    if (block)
        bd_resize(allocator, block, size, 0);
}

bool bd_array_grow(const bd_allocator *allocator, void *items, size_t *capacity, size_t needed,
                   size_t item_size) {
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    const size_t grown = BD_MAX(BD_MAX(needed, *capacity * 2), 8);
    void *block;
    memcpy(&block, items, sizeof block);
    block = bd_resize(allocator, block, *capacity * item_size, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
