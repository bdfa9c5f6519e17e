// From an offset in the composed source to the user's file and line, and to a message with a caret.
#include "wgsl/front.h"

#include "wgsl/scan.h"
#include "wgsl/unicode.h"

#include <stdio.h>
#include <string.h>

enum { EXCERPT_REACH = 100 }; // Bytes of a long line that are shown on each side of the caret.

static size_t find_origin(const bd_module *module, uint32_t line) {
    size_t low = 0, high = module->origin_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(module->origins[middle].line <= line ? &low : &high) = middle;
    }
    return low;
}

bd_origin bd_module_origin(const bd_module *module, uint32_t line) {
    if (module->origin_count == 0 || line < module->origins[0].line)
        return (bd_origin){line, module->name, line};
    const bd_origin *origin = &module->origins[find_origin(module, line)];
    return (bd_origin){line, origin->file, origin->file_line + (line - origin->line)};
}

bd_place bd_place_at(const bd_front *front, bd_cursor *cursor, uint32_t offset) {
    const bd_module *module = &front->module;
    if (offset >= cursor->offset)
        cursor->lines_before += bd_count_lines(module->source + cursor->offset, offset - cursor->offset);
    else
        cursor->lines_before -= bd_count_lines(module->source + offset, cursor->offset - offset);
    cursor->offset = offset;
    const uint32_t line = cursor->lines_before + 1;
    if (module->origin_count == 0)
        return (bd_place){0, line, offset};
    const size_t index = find_origin(module, line);
    const bd_origin *origin = &module->origins[index];
    return (bd_place){front->origin_files[index], origin->file_line + (line - origin->line), offset};
}

bd_spot bd_spot_at(const bd_front *front, bd_cursor *cursor, uint32_t offset) {
    const bd_module *module = &front->module;
    const bd_place place = bd_place_at(front, cursor, offset);
    return (bd_spot){module->file_count > 0 ? module->files[place.file].path : module->name, place.line,
                     module->source, offset};
}

// Appends text with `?` for each control character and each byte that is not UTF-8.
static void add_printable(bd_text *out, const char *text, const char *end) {
    while (text < end) {
        uint32_t point;
        const size_t size = bd_utf8_decode(text, &point);
        const bool printable = size > 0 && (point == '\t' || (point >= ' ' && point < 0x7f) || point >= 0xa0);
        bd_text_append(out, printable ? text : "?", printable ? size : 1);
        text += BD_MAX(size, 1);
    }
}

static uint32_t count_code_points(const char *text, const char *end) {
    uint32_t count = 0;
    for (; text < end; text++)
        count += !bd_utf8_continues(*text);
    return count;
}

static void add_excerpt(bd_text *out, const char *line, const char *at) {
    const char *start = at - line > EXCERPT_REACH ? at - EXCERPT_REACH : line, *end = at;
    while (start < at && bd_utf8_continues(*start))
        start++;
    while (*end && *end != '\n' && (end - at < EXCERPT_REACH || bd_utf8_continues(*end)))
        end++;
    bd_text_add(out, start > line ? "..." : "");
    add_printable(out, start, end);
    bd_text_add(out, *end && *end != '\n' ? "...\n" : "\n");
    bd_text_add(out, start > line ? "   " : "");
    for (; start < at; start++)
        if (!bd_utf8_continues(*start))
            bd_text_add(out, *start == '\t' ? "\t" : " ");
    bd_text_add(out, "^\n");
}

bool bd_diagnose(bd_arena *arena, bd_diagnostic *diagnostic, bd_severity severity, bd_spot spot,
                 const char *format, va_list arguments) {
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    *diagnostic = (bd_diagnostic){.severity = severity, .file = spot.file, .line = spot.line};

    bd_text out = {.allocator = arena->allocator};
    add_printable(&out, spot.file, spot.file + strlen(spot.file));
    const char *line = spot.text;
    if (spot.line > 0) {
        for (line += spot.offset; line > spot.text && line[-1] != '\n';)
            line--;
        diagnostic->column = count_code_points(line, spot.text + spot.offset) + 1;
        bd_text_format(&out, ":%u:%u", (unsigned)spot.line, (unsigned)diagnostic->column);
    }
    bd_text_add(&out, severity == BD_SEVERITY_ERROR ? ": error: " : ": warning: ");
    const size_t message_start = out.size;
    add_printable(&out, message, message + strlen(message));
    const size_t message_size = out.size - message_start;
    bd_text_add(&out, "\n");
    if (spot.line > 0)
        add_excerpt(&out, line, spot.text + spot.offset);
    if (!out.failed) {
        diagnostic->message = bd_arena_string(arena, out.data + message_start, message_size);
        diagnostic->text = bd_arena_string(arena, out.data, out.size);
    }
    bd_text_free(&out);
    return diagnostic->message && diagnostic->text;
}

BD_PRINTF(4, 0)
static void record(bd_front *front, bd_severity severity, bd_spot spot, const char *format,
                   va_list arguments) {
    bd_diagnostic diagnostic;
    if (!bd_diagnose(&front->arena, &diagnostic, severity, spot, format, arguments) ||
        !BD_ARRAY_PUSH(&front->arena.allocator, front->diagnostics, diagnostic))
        front->out_of_memory = true;
}

#define RECORD(severity, spot)                        \
    va_list arguments;                                \
    va_start(arguments, format);                      \
    record(front, severity, spot, format, arguments); \
    va_end(arguments)

void bd_fail_spot(bd_front *front, bd_spot spot, const char *format, ...) {
    RECORD(BD_SEVERITY_ERROR, spot);
    longjmp(front->escape, 1);
}

void bd_fail_offset(bd_front *front, size_t offset, const char *format, ...) {
    RECORD(BD_SEVERITY_ERROR, bd_spot_at(front, &front->cursor, (uint32_t)offset));
    longjmp(front->escape, 1);
}

void bd_fail(bd_front *front, uint32_t token, const char *format, ...) {
    RECORD(BD_SEVERITY_ERROR, bd_spot_at(front, &front->cursor, front->tokens.items[token].offset));
    longjmp(front->escape, 1);
}

void bd_warn(bd_front *front, uint32_t token, const char *format, ...) {
    if (front->diagnostics.count < BD_MAX_WARNINGS) {
        RECORD(BD_SEVERITY_WARNING, bd_spot_at(front, &front->cursor, front->tokens.items[token].offset));
    }
}
