// Memory that is handed out in pieces and freed at once.
#ifndef BD_BASE_ARENA_H
#define BD_BASE_ARENA_H

#include <bindery/base.h>

// All zero is an empty arena on the C library's allocator.
typedef struct bd_arena {
    bd_allocator allocator;
    struct bd_arena_block *blocks;
    char *cursor;
    size_t left; // Pieces come from the start of these bytes, and strings from their end.
    size_t next_size;
} bd_arena;

// Makes sure that the next `size` bytes come from one block. False means that memory ran out.
bool bd_arena_reserve(bd_arena *arena, size_t size);

// What bd_arena_take does when the current block is too small.
void *bd_arena_take_more(bd_arena *arena, size_t size);

// Uninitialised memory, aligned to 8 bytes, or NULL.
static inline void *bd_arena_take(bd_arena *arena, size_t size) {
    if (size >= (arena->left & ~(size_t)7))
        return bd_arena_take_more(arena, size);
    void *piece = arena->cursor;
    size = (size + 7) & ~(size_t)7;
    arena->cursor += size;
    arena->left -= size;
    return piece;
}

// Makes the pieces from `piece` on free again, and returns their size. No block may be newer than they are.
static inline size_t bd_arena_give_back(bd_arena *arena, char *piece) {
    const size_t size = (uintptr_t)arena->cursor - (uintptr_t)piece; // Both are NULL in an empty arena.
    arena->cursor = piece;
    arena->left += size;
    return size;
}

// Zeroed memory for `count` items, or NULL.
void *bd_arena_zeroed(bd_arena *arena, size_t count, size_t size);
#define BD_ARENA_NEW(arena, Type, count) ((Type *)bd_arena_zeroed(arena, count, sizeof(Type)))

void *bd_arena_copy(bd_arena *arena, const void *data, size_t size);

// A copy of `size` bytes with a NUL after them.
char *bd_arena_string(bd_arena *arena, const char *text, size_t size);

// The arena may itself live in one of its own pieces.
void bd_arena_free(bd_arena *arena);

#endif
