#include "base/arena.h"

#include "base/memory.h"

#include <stdckdint.h>
#include <string.h>

enum { SMALLEST_BLOCK = 4 << 10, LARGEST_BLOCK = 1 << 20 };

struct bd_arena_block {
    struct bd_arena_block *next;
    size_t size;
    uint64_t data[];
};

static char *add_block(bd_arena *arena, size_t size) {
    struct bd_arena_block *block =
        size <= SIZE_MAX / 4 ? bd_resize(&arena->allocator, NULL, 0, sizeof *block + size) : NULL;
    if (!block)
        return NULL;
    block->next = arena->blocks;
    block->size = sizeof *block + size;
    arena->blocks = block;
    return (char *)block->data;
}

bool bd_arena_reserve(bd_arena *arena, size_t size) {
    if (size < (arena->left & ~(size_t)7))
        return true;
    size = BD_MAX(BD_MAX(size, arena->next_size), SMALLEST_BLOCK);
    size = size <= SIZE_MAX / 4 ? (size + 8) & ~(size_t)7 : size;
    char *data = add_block(arena, size);
    if (!data)
        return false;
    arena->cursor = data;
    arena->left = size;
    arena->next_size = BD_MIN(size * 2, LARGEST_BLOCK);
    return true;
}

void *bd_arena_take_more(bd_arena *arena, size_t size) {
    // A large piece gets a block of its own, so that the rest of the current one is not lost.
    if (size >= LARGEST_BLOCK / 16)
        return add_block(arena, size);
    return bd_arena_reserve(arena, size) ? bd_arena_take(arena, size) : NULL;
}

void *bd_arena_zeroed(bd_arena *arena, size_t count, size_t size) {
    size_t bytes;
    void *piece = ckd_mul(&bytes, count, size) ? NULL : bd_arena_take(arena, bytes);
    return piece ? memset(piece, 0, bytes) : NULL;
}

void *bd_arena_copy(bd_arena *arena, const void *data, size_t size) {
    void *piece = bd_arena_take(arena, size);
    return piece && size > 0 ? memcpy(piece, data, size) : piece;
}

char *bd_arena_string(bd_arena *arena, const char *text, size_t size) {
    char *copy;
    if (size < arena->left) {
        arena->left -= size + 1;
        copy = arena->cursor + arena->left;
    } else {
        copy = bd_arena_take(arena, size + 1);
    }
    if (copy) {
        memcpy(copy, text, size);
        copy[size] = '\0';
    }
    return copy;
}

void bd_arena_free(bd_arena *arena) {
    const bd_allocator allocator = arena->allocator;
    struct bd_arena_block *block = arena->blocks;
    *arena = (bd_arena){.allocator = allocator};
    while (block) {
        struct bd_arena_block *next = block->next;
        bd_free(&allocator, block, block->size);
        block = next;
    }
}
