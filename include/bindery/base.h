// What every layer of Bindery shares: the version, the allocator and the export macro.
#ifndef BINDERY_BASE_H
#define BINDERY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BD_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define BD_API __attribute__((visibility("default")))
#else
#define BD_API
#endif

// Where Bindery gets its memory. All zero means the C library's.
typedef struct bd_allocator {
    // Acts as realloc does: a NULL `block` allocates, a `new_size` of 0 frees, and a failure returns
    // NULL and leaves the block as it was. Blocks are aligned as malloc's are.
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} bd_allocator;

// Why a call failed, as a sentence for people. It is cut short if it does not fit.
typedef struct bd_message {
    char text[512];
} bd_message;

#endif
