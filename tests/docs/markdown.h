// A page of the manual, as the pieces that its test cares about.
#ifndef BD_TESTS_DOCS_MARKDOWN_H
#define BD_TESTS_DOCS_MARKDOWN_H

#include "support/support.h"

typedef enum piece_kind {
    PIECE_PROSE, // A line of text.
    PIECE_BLOCK, // A fenced block: ```WORD NAME, and its text.
    PIECE_NOTE,  // <!-- test: WORD TEXT -->
} piece_kind;

typedef struct piece {
    piece_kind kind;
    const char *place;              // As `docs/gpu.md:12`.
    const char *word, *name, *text; // Never NULL.
    struct piece *next;
} piece;

const piece *read_page(const char *path);

// A path that is given from the page's own folder.
const char *beside_page(const char *page, const char *path);

// Where the first link in `text` leads, or NULL. `*rest` is what follows it.
const char *find_link(const char *text, const char **rest);

bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);

// Takes the first line off `*text`, and returns it without its line end. NULL when none is left.
char *take_line(const char **text);

#endif
