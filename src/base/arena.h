// Memory that is handed out in pieces and freed at once.
#ifndef BD_BASE_ARENA_H
#define BD_BASE_ARENA_H

#include <bindery/base.h>

// All zero is an empty arena on the C library's allocator.
typedef struct bd_arena {
    bd_allocator allocator;
    struct bd_arena_block *blocks;
    char *cursor;
    size_t left;
} bd_arena;

// Uninitialised memory, aligned to 8 bytes, or NULL.
void *bd_arena_take(bd_arena *arena, size_t size);

// Zeroed memory for `count` items, or NULL.
void *bd_arena_zeroed(bd_arena *arena, size_t count, size_t size);
#define BD_ARENA_NEW(arena, Type, count) ((Type *)bd_arena_zeroed(arena, count, sizeof(Type)))

void *bd_arena_copy(bd_arena *arena, const void *data, size_t size);

// A copy of `size` bytes with a NUL after them.
char *bd_arena_string(bd_arena *arena, const char *text, size_t size);

// The arena may itself live in one of its own pieces.
void bd_arena_free(bd_arena *arena);

#endif
