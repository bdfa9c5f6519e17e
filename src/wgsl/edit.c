#include "wgsl/edit.h"

#include "wgsl/scan.h"

#include <stdlib.h>

typedef struct owned_source {
    bd_source source;
    bd_text text;
} owned_source;

bd_editor bd_editor_begin(const bd_front *front) {
    return (bd_editor){.front = front, .texts.allocator = front->arena.allocator};
}

bd_range bd_bytes_of(const bd_front *front, bd_range tokens) {
    return (bd_range){front->tokens.items[tokens.first].offset, bd_token_end(front, tokens.end - 1)};
}

void bd_edit_bytes(bd_editor *editor, bd_range bytes, const char *format, ...) {
    const uint32_t first = (uint32_t)editor->texts.size;
    va_list arguments;
    va_start(arguments, format);
    bd_text_format_list(&editor->texts, format, arguments);
    va_end(arguments);
    if (!BD_ARRAY_PUSH(&editor->texts.allocator, editor->edits,
                       (bd_edit){bytes, {first, (uint32_t)editor->texts.size}, editor->reason}))
        editor->texts.failed = true;
    editor->reason = NULL;
}

static int compare_edits(const void *left, const void *right) {
    const bd_edit *a = left, *b = right;
    const bool a_inserts = a->bytes.first == a->bytes.end, b_inserts = b->bytes.first == b->bytes.end;
    if (a->bytes.first != b->bytes.first)
        return a->bytes.first < b->bytes.first ? -1 : 1;
    if (a_inserts != b_inserts)
        return a_inserts ? -1 : 1;
    if (a->bytes.end != b->bytes.end)
        return a->bytes.end > b->bytes.end ? -1 : 1;
    return (a->text.first > b->text.first) - (a->text.first < b->text.first);
}

void bd_editor_apply(bd_editor *editor, bd_text *out) {
    const bd_module *module = &editor->front->module;
    out->failed |= editor->texts.failed;
    if (editor->edits.count > 1)
        qsort(editor->edits.items, editor->edits.count, sizeof(bd_edit), compare_edits);
    bd_text_reserve(out, module->source_size + editor->texts.size);
    size_t done = 0;
    for (size_t i = 0; i < editor->edits.count && !out->failed; i++) {
        const bd_edit *edit = &editor->edits.items[i];
        if (edit->bytes.first < done)
            continue;
        bd_text_append(out, module->source + done, edit->bytes.first - done);
        bd_text_append(out, editor->texts.data + edit->text.first, edit->text.end - edit->text.first);
        for (uint32_t lines =
                 bd_count_lines(module->source + edit->bytes.first, edit->bytes.end - edit->bytes.first);
             lines > 0; lines--)
            bd_text_add(out, "\n");
        done = edit->bytes.end;
    }
    bd_text_append(out, module->source + done, module->source_size - done);
    bd_editor_free(editor);
}

bd_source *bd_editor_finish(bd_editor *editor) {
    bd_text text = {.allocator = editor->texts.allocator};
    bd_editor_apply(editor, &text);
    owned_source *owned = text.failed ? NULL : bd_allocate(&text.allocator, sizeof *owned);
    if (!owned) {
        bd_text_free(&text);
        return NULL;
    }
    *owned = (owned_source){{text.data, text.size}, text};
    return &owned->source;
}

void bd_editor_free(bd_editor *editor) {
    BD_ARRAY_FREE(&editor->texts.allocator, editor->edits);
    bd_text_free(&editor->texts);
}

void bd_source_destroy(bd_source *source) {
    if (!source)
        return;
    bd_text text = ((owned_source *)source)->text;
    bd_free(&text.allocator, source, sizeof(owned_source));
    bd_text_free(&text);
}
