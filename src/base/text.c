#include "base/text.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

bool bd_text_reserve(bd_text *text, size_t extra) {
    if (!text->failed && text->capacity - text->size <= extra)
        text->failed = extra > SIZE_MAX / 4 || !bd_array_grow(&text->allocator, &text->data, &text->capacity,
                                                              text->size + extra + 1, 1);
    return !text->failed;
}

void bd_text_append(bd_text *text, const char *data, size_t size) {
    if (!bd_text_reserve(text, size))
        return;
    if (size > 0)
        memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void bd_text_add(bd_text *text, const char *string) {
    bd_text_append(text, string, strlen(string));
}

void bd_text_format_list(bd_text *text, const char *format, va_list arguments) {
    // Most formats only join strings, which takes printf several times as long. It gets what is left.
    const char *mark;
    for (; (mark = strchr(format, '%')) && mark[1] == 's'; format = mark + 2) {
        bd_text_append(text, format, (size_t)(mark - format));
        bd_text_add(text, va_arg(arguments, const char *));
    }
    if (!mark) {
        bd_text_add(text, format);
        return;
    }
    // Most pieces are short, so the first try nearly always fits.
    for (size_t needed = 128; bd_text_reserve(text, needed);) {
        const size_t room = text->capacity - text->size;
        va_list copy;
        va_copy(copy, arguments);
        const int written = vsnprintf(text->data + text->size, room, format, copy);
        va_end(copy);
        if (written >= 0 && (size_t)written < room) {
            text->size += (size_t)written;
            return;
        }
        text->data[text->size] = '\0';
        needed = (size_t)written; // An encoding error is -1, which no reserve satisfies.
    }
}

void bd_text_format(bd_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bd_text_format_list(text, format, arguments);
    va_end(arguments);
}

void bd_text_free(bd_text *text) {
    bd_free(&text->allocator, text->data, text->capacity);
    *text = (bd_text){.allocator = text->allocator};
}

bool bd_explain(bd_message *why, const char *format, ...) {
    if (why) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(why->text, sizeof why->text, format, arguments);
        va_end(arguments);
    }
    return false;
}

size_t bd_utf8_decode(const char *text, uint32_t *point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = *point = (unsigned char)*text;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead > 0xf4)
        return 0;
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *point &= 0x7fu >> size;
    for (size_t i = 1; i < size; i++) {
        if (!bd_utf8_continues(text[i]))
            return 0;
        *point = *point << 6 | ((unsigned char)text[i] & 0x3fu);
    }
    const bool surrogate = *point >= 0xd800 && *point <= 0xdfff;
    return *point >= smallest[size] && *point <= 0x10ffff && !surrogate ? size : 0;
}
