#include "codegen/output.h"

#include "base/memory.h"
#include "wgsl/types.h"
#include "wgsl/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *resize_within_limit(void *, void *block, size_t old_size, size_t new_size) {
    const bd_allocator system = {0};
    return new_size > BD_OUTPUT_LIMIT ? NULL : bd_resize(&system, block, old_size, new_size);
}

bd_text bd_output_create(void) {
    bd_text output = {.allocator.resize = resize_within_limit};
    bd_text_reserve(&output, (16 << 10) - 1); // From a power of two, doubling reaches the limit exactly.
    bd_text_add(&output, "");
    return output;
}

void bd_output_drain(bd_text *out) {
    enum { LONG_TEXT = 256 << 10 };
    if (out->size < LONG_TEXT || !out->sink || out->failed)
        return;
    out->failed = bd_text_length(out) + out->effort >= BD_OUTPUT_LIMIT || !out->sink(out);
    out->drained += out->size;
    out->data[out->size = 0] = '\0';
}

size_t bd_width(const char *string) {
    size_t width = 0;
    for (; *string; string++)
        width += !bd_utf8_continues(*string);
    return width;
}

void bd_add_spaces(bd_text *out, size_t count) {
    static const char spaces[] = "                                ";
    for (size_t piece; count > 0; count -= piece) {
        piece = BD_MIN(count, sizeof spaces - 1);
        bd_text_append(out, spaces, piece);
    }
}

void bd_add_c_characters(bd_text *out, const char *text, size_t size) {
    size_t start = 0;
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = (unsigned char)text[i];
        const bool quoted = byte == '"' || byte == '\\' || (byte == '?' && i > 0 && text[i - 1] == '?');
        if (!quoted && byte >= ' ' && byte <= '~')
            continue;
        bd_text_append(out, text + start, i - start);
        start = i + 1;
        if (quoted || byte == '\t')
            bd_text_append(out, (char[]){'\\', (char)(quoted ? byte : 't')}, 2);
        else // Octal, because a hexadecimal escape would swallow the digits after it.
            bd_text_append(
                out,
                (char[]){'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8), (char)('0' + byte % 8)},
                4);
    }
    bd_text_append(out, text + start, size - start);
}

void bd_add_c_string(bd_text *out, const char *string) {
    bd_text_add(out, "\"");
    bd_add_c_characters(out, string, strlen(string));
    bd_text_add(out, "\"");
}

enum { REPLACEMENT_CHARACTER = 0xfffd };

// A byte that is not UTF-8 reads as the replacement character.
static size_t next_point(const char *text, uint32_t *point) {
    *point = (unsigned char)*text;
    const size_t size = *point < 0x80 ? 1 : bd_utf8_decode(text, point);
    if (size == 0)
        *point = REPLACEMENT_CHARACTER;
    return BD_MAX(size, 1);
}

// Controls, line separators, and the marks that change the direction of the text after them.
static bool is_unprintable(uint32_t point) {
    return point < ' ' || (point >= 0x7f && point < 0xa0) || point == 0x61c || point == 0x200e ||
           point == 0x200f || (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) ||
           point == REPLACEMENT_CHARACTER;
}

void bd_add_json_string(bd_text *out, const char *string) {
    bd_text_add(out, "\"");
    const char *start = string;
    for (size_t size; *string && !out->failed; string += size) {
        uint32_t point;
        size = next_point(string, &point);
        const bool quoted = point == '"' || point == '\\';
        const bool starts_markup = point == '<' && (string[1] == '/' || string[1] == '!');
        if (!quoted && !starts_markup && !is_unprintable(point))
            continue;
        bd_text_append(out, start, (size_t)(string - start));
        start = string + size;
        if (quoted)
            bd_text_append(out, (char[]){'\\', *string}, 2);
        else
            bd_text_format(out, "\\u%04" PRIx32, point);
    }
    bd_text_append(out, start, (size_t)(string - start));
    bd_text_add(out, "\"");
}

void bd_add_plain(bd_text *out, const char *text, size_t size) {
    while (size > 0 && (text[size - 1] == '\\' || (unsigned char)text[size - 1] <= ' '))
        size--;
    size_t shown = out->size; // Up to the last character that may end a line.
    for (size_t i = 0, step; i < size; i += step) {
        uint32_t point;
        step = next_point(text + i, &point);
        const bool blank = point == ' ' || is_unprintable(point);
        if (point == '/' && i >= 2 && text[i - 1] == '?' && text[i - 2] == '?')
            bd_text_add(out, " "); // Or it would be the trigraph for a backslash.
        bd_text_append(out, blank ? " " : text + i, blank ? 1 : step);
        if (!blank && point != '\\')
            shown = out->size;
    }
    if (!out->failed && out->size > shown)
        out->data[out->size = shown] = '\0';
}

void bd_add_real(bd_text *out, double value, bool single) {
    const size_t effort = single ? 80 : 128; // The slowest try takes as long as that many bytes of a header.
    char digits[32];
    for (int precision = single ? 6 : 15; precision <= 17; precision++) {
        out->effort += effort;
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    bd_text_add(out, digits);
    if (!strpbrk(digits, ".e"))
        bd_text_add(out, ".0");
}

void bd_add_number(bd_text *out, bd_scalar scalar, bd_number number) {
    if (bd_is_real(scalar))
        bd_add_real(out, number.real, scalar != BD_SCALAR_ABSTRACT_FLOAT);
    else if (scalar == BD_SCALAR_BOOL)
        bd_text_add(out, number.integer ? "true" : "false");
    else
        bd_text_format(out, "%" PRId64, number.integer);
}

bd_number bd_override_default(const bd_override *override) {
    return bd_is_real(override->type->scalar) ? (bd_number){.real = override->default_value}
                                              : (bd_number){.integer = (int64_t) override->default_value};
}

void bd_add_stages(bd_text *out, uint32_t stages, const char *quote) {
    static const char *const names[] = {"vertex", "fragment", "compute"};
    const char *separator = "";
    for (size_t bit = 0; bit < BD_COUNT(names); bit++) {
        if (stages >> bit & 1) {
            bd_text_format(out, "%s%s%s%s", separator, quote, names[bit], quote);
            separator = ", ";
        }
    }
}

const char *bd_space_name(bd_space space) {
    static const char *const names[] = {[BD_SPACE_UNIFORM] = "uniform",
                                        [BD_SPACE_STORAGE] = "storage",
                                        [BD_SPACE_HANDLE] = "handle",
                                        [BD_SPACE_IMMEDIATE] = "immediate"};
    return names[space];
}

const char *bd_access_name(bd_access access) {
    static const char *const names[] = {
        [BD_ACCESS_READ] = "read", [BD_ACCESS_WRITE] = "write", [BD_ACCESS_READ_WRITE] = "read_write"};
    return names[access];
}

void bd_add_declaration(bd_text *out, const bd_binding *binding) {
    if (binding->space != BD_SPACE_IMMEDIATE)
        bd_text_format(out, "@group(%" PRIu32 ") @binding(%" PRIu32 ") ", binding->group, binding->binding);
    if (binding->space == BD_SPACE_HANDLE)
        bd_text_add(out, "var");
    else if (binding->space == BD_SPACE_STORAGE)
        bd_text_format(out, "var<storage, %s>", bd_access_name(binding->access));
    else
        bd_text_format(out, "var<%s>", bd_space_name(binding->space));
    bd_text_format(out, " %s: %s", binding->name, binding->type->name);
}
