// Building strings and messages.
#ifndef BD_BASE_TEXT_H
#define BD_BASE_TEXT_H

#include <bindery/base.h>

#include <stdarg.h>

#define BD_PRINTF(format_index, first_index) __attribute__((format(__printf__, format_index, first_index)))

// A growing string that always ends in NUL. All zero is an empty one, whose `data` is NULL. Once
// memory runs out it stays `failed` and takes nothing more, so writers check once, at the end.
typedef struct bd_text {
    bd_allocator allocator;
    char *data;
    size_t size, capacity;
    bool failed;

    // So that a long text need not be held whole, its writer may hand the start of it to a sink.
    bool (*sink)(struct bd_text *text);
    size_t drained; // The bytes that came before `data`.
    size_t effort;  // Slow work that a limit on its length counts as this many more bytes.
} bd_text;

static inline size_t bd_text_length(const bd_text *text) {
    return text->drained + text->size;
}

// Makes room for `extra` more bytes and a NUL.
bool bd_text_reserve(bd_text *text, size_t extra);
void bd_text_append(bd_text *text, const char *data, size_t size);
void bd_text_add(bd_text *text, const char *string);
void bd_text_format(bd_text *text, const char *format, ...) BD_PRINTF(2, 3);
void bd_text_format_list(bd_text *text, const char *format, va_list arguments) BD_PRINTF(2, 0);
void bd_text_free(bd_text *text);

static inline bool bd_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// The size of the code point at the start of a text that ends in NUL, or 0 if it is not UTF-8.
size_t bd_utf8_decode(const char *text, uint32_t *point);

// Fills `why`, which may be NULL, and returns false, so that a failure is one `return`.
bool bd_explain(bd_message *why, const char *format, ...) BD_PRINTF(2, 3);

#endif
