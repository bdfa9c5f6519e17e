#include "wgsl/front.h"

#include "wgsl/scan.h"

#include <string.h>

enum {
    BASE_BYTES = 48 << 20,
    BYTES_PER_SOURCE_BYTE = 32,
    MOST_BYTES = 352 << 20,
    STEPS = 60 << 20,
    BASE_NUMBERS = 1 << 20,
};

bd_front *bd_front_create(const bd_allocator *allocator, size_t expected_source_size) {
    // One block holds all of an ordinary module.
    bd_arena arena = {.allocator = *allocator};
    if (!bd_arena_reserve(&arena, (12 << 10) + 12 * BD_MIN(expected_source_size, 64 << 10)))
        return NULL;
    bd_front *front = bd_arena_take(&arena, sizeof *front);
    *front = (bd_front){.module = {.name = "", .source = ""},
                        .arena = arena,
                        .bytes_left = BASE_BYTES,
                        .steps_left = STEPS,
                        .numbers_left = BASE_NUMBERS,
                        .file_text.allocator = *allocator,
                        .draft.allocator = *allocator};
    return front;
}

void bd_module_destroy(bd_module *module) {
    if (!module)
        return;
    bd_front *front = (bd_front *)module;
    bd_text_free(&front->file_text);
    bd_text_free(&front->draft);
    BD_ARRAY_FREE(&front->arena.allocator, front->diagnostics);
    BD_ARRAY_FREE(&front->arena.allocator, front->tokens);
    BD_ARRAY_FREE(&front->arena.allocator, front->names);
    BD_ARRAY_FREE(&front->arena.allocator, front->symbol_slots);
    BD_ARRAY_FREE(&front->arena.allocator, front->pairs);
    BD_ARRAY_FREE(&front->arena.allocator, front->folds);
    bd_arena_free(&front->arena);
}

void bd_front_set_source(bd_front *front, const char *text, size_t size) {
    if (size > BD_MAX_SOURCE_SIZE)
        bd_fail_spot(front, (bd_spot){.file = front->module.name},
                     "the shader is larger than the limit of 16 MiB; split it into several");
    front->bytes_left = BD_MIN(front->bytes_left + BYTES_PER_SOURCE_BYTE * size, MOST_BYTES);
    front->numbers_left = BD_MAX(front->numbers_left, size);
    front->module.source = text;
    front->module.source_size = size;
    front->cursor = (bd_cursor){0};
}

void bd_front_copy_source(bd_front *front, bd_text *draft) {
    if (!bd_text_reserve(draft, 0))
        bd_fail_memory(front);
    char *copy = bd_take(front, draft->size + BD_PADDING);
    memcpy(copy, draft->data, draft->size);
    memset(copy + draft->size, 0, BD_PADDING);
    bd_front_set_source(front, copy, draft->size);
    bd_text_free(draft);
}

void bd_fail_memory(bd_front *front) {
    front->out_of_memory = true;
    longjmp(front->escape, 1);
}

void bd_fail_budget(bd_front *front) {
    bd_fail_spot(front, (bd_spot){.file = front->module.name},
                 "reflecting this shader passes the limit on time or memory; split it, so that it has fewer "
                 "entry points, declarations or includes");
}

char *bd_copy_text(bd_front *front, const char *text, size_t size) {
    bd_spend_bytes(front, size + 1);
    char *copy = bd_arena_string(&front->arena, text, size);
    if (!copy)
        bd_fail_memory(front);
    return copy;
}

uint32_t bd_token_size(const bd_front *front, uint32_t token) {
    bd_token found = front->tokens.items[token];
    if (found.kind == BD_TOKEN_LOCAL)
        found = front->tokens.items[front->locals[found.value].name];
    if (found.kind > BD_TOKEN_NAME)
        return bd_token_opens(found) || found.kind == BD_TOKEN_LESS ? 1 : found.value;
    if (found.value < BD_WORD_COUNT)
        return bd_words[found.value].size;
    const bd_range name = front->names.items[found.value - BD_WORD_COUNT];
    return name.end - name.first;
}

bool bd_token_is(const bd_front *front, uint32_t token, const char *text) {
    const size_t size = bd_token_size(front, token);
    return strncmp(text, bd_token_text(front, token), size) == 0 && text[size] == '\0';
}

const char *bd_copy_token(bd_front *front, uint32_t token) {
    return bd_copy_text(front, bd_token_text(front, token), bd_token_size(front, token));
}

uint32_t bd_argument_end(const bd_front *front, uint32_t token) {
    for (;; token++) {
        const bd_token found = front->tokens.items[token];
        if (bd_token_opens(found))
            token = found.value;
        else if (found.kind == BD_TOKEN_COMMA || found.kind == BD_TOKEN_CLOSE_PAREN ||
                 found.kind == BD_TOKEN_CLOSE_TEMPLATE || found.kind == BD_TOKEN_SEMICOLON)
            return token;
    }
}
