#include "base/arena.h"

#include "base/memory.h"

#include <string.h>

enum { SMALLEST_BLOCK = 4 << 10, LARGEST_BLOCK = 1 << 20 };

struct bd_arena_block {
    struct bd_arena_block *next;
    size_t size;
    uint64_t data[];
};

static bool add_block(bd_arena *arena, size_t needed) {
    const size_t usual = arena->blocks ? BD_MIN(arena->blocks->size * 2, LARGEST_BLOCK) : SMALLEST_BLOCK;
    const size_t size = BD_MAX(usual, sizeof(struct bd_arena_block) + needed);
    struct bd_arena_block *block = bd_resize(&arena->allocator, NULL, 0, size);
    if (!block)
        return false;
    block->next = arena->blocks;
    block->size = size;
    arena->blocks = block;
    arena->cursor = (char *)block->data;
    arena->left = size - sizeof *block;
    return true;
}

void *bd_arena_take(bd_arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        return NULL;
    size = (size + 7) & ~(size_t)7;
    if ((size > arena->left || !arena->cursor) && !add_block(arena, size))
        return NULL;
    void *piece = arena->cursor;
    arena->cursor += size;
    arena->left -= size;
    return piece;
}

void *bd_arena_zeroed(bd_arena *arena, size_t count, size_t size) {
    void *piece = count <= SIZE_MAX / size ? bd_arena_take(arena, count * size) : NULL;
    return piece ? memset(piece, 0, count * size) : NULL;
}

void *bd_arena_copy(bd_arena *arena, const void *data, size_t size) {
    void *piece = bd_arena_take(arena, size);
    return piece && size > 0 ? memcpy(piece, data, size) : piece;
}

char *bd_arena_string(bd_arena *arena, const char *text, size_t size) {
    char *copy = bd_arena_take(arena, size + 1);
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
