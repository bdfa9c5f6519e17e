// Blocks and growing arrays from a bd_allocator.
#ifndef BD_BASE_MEMORY_H
#define BD_BASE_MEMORY_H

#include <bindery/base.h>

#define BD_COUNT(array) (sizeof(array) / sizeof *(array))
#define BD_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BD_MAX(a, b) ((a) > (b) ? (a) : (b))

// `step` need not be a power of two.
static inline uint64_t bd_round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

void *bd_resize(const bd_allocator *allocator, void *block, size_t old_size, size_t new_size);

// A zeroed block, or NULL.
void *bd_allocate(const bd_allocator *allocator, size_t size);
void bd_free(const bd_allocator *allocator, void *block, size_t size);

// A growing array. All zero is an empty one.
#define BD_ARRAY(Type)          \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may well be pointers.
#define BD_ITEM_SIZE(array) sizeof((array).items[0])

// Makes room for `extra` more items. False means that memory ran out, and the array is as it was.
#define BD_ARRAY_RESERVE(allocator, array, extra)                                                 \
    ((array).capacity - (array).count >= (extra) ||                                               \
     bd_array_grow(allocator, &(array).items, &(array).capacity, (array).count + (size_t)(extra), \
                   BD_ITEM_SIZE(array)))

// Appends an item, and gives false if memory ran out.
#define BD_ARRAY_PUSH(allocator, array, ...) \
    (BD_ARRAY_RESERVE(allocator, array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

#define BD_ARRAY_FREE(allocator, array)                                                               \
    (bd_free(allocator, (array).items, (array).capacity * BD_ITEM_SIZE(array)), (array).items = NULL, \
     (array).count = (array).capacity = 0)

// `items` is the address of the array's pointer.
bool bd_array_grow(const bd_allocator *allocator, void *items, size_t *capacity, size_t needed,
                   size_t item_size);

#endif
