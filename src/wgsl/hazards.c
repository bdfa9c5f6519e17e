#include "wgsl/hazards.h"

static bool ends_value(bd_token token) {
    return token.kind == BD_TOKEN_COMMA || token.kind == BD_TOKEN_CLOSE_PAREN ||
           token.kind == BD_TOKEN_SEMICOLON;
}

// Whether the argument at `token` is `&name.member` or `&name[index]`, in any parentheses, or a `let` of one.
static bool is_inner_pointer(const bd_front *front, uint32_t token) {
    enum { MOST_STEPS = 64 };
    const bd_token *tokens = front->tokens.items;
    for (int step = 0; step < MOST_STEPS; step++) {
        if (tokens[token].kind == BD_TOKEN_OPEN_PAREN && ends_value(tokens[tokens[token].value + 1])) {
            token++;
            continue;
        }
        const bool address = tokens[token].kind == BD_TOKEN_AND;
        uint32_t open = 0;
        for (; address && step < MOST_STEPS && tokens[token].kind > BD_TOKEN_LOCAL; token++, step++)
            open += tokens[token].kind == BD_TOKEN_OPEN_PAREN;
        if (tokens[token].kind != BD_TOKEN_NAME && tokens[token].kind != BD_TOKEN_LOCAL)
            return false;
        uint32_t after = token + 1;
        for (; open > 0 && tokens[after].kind == BD_TOKEN_CLOSE_PAREN; open--)
            after++;
        if (!ends_value(tokens[after]))
            return address &&
                   (tokens[after].kind == BD_TOKEN_DOT || tokens[after].kind == BD_TOKEN_OPEN_BRACKET);
        if (tokens[token].kind != BD_TOKEN_LOCAL || front->locals[tokens[token].value].kind != BD_LOCAL_LET)
            return false;
        token = front->locals[tokens[token].value].initializer;
    }
    return false;
}

uint32_t bd_next_inner_pointer(const bd_front *front, const bd_declaration *declaration, uint32_t *use) {
    while (front->token_counts[BD_TOKEN_AND] > 0 && *use < declaration->uses.end) {
        const bd_use *call = &front->uses[(*use)++];
        if (!call->declaration || call->unreachable ||
            front->declarations[call->declaration]->kind != BD_DECLARATION_FUNCTION)
            continue;
        for (uint32_t i = 0, token = call->token + 2u; i < call->argument_count;
             i++, token = bd_argument_end(front, token) + 1)
            if (is_inner_pointer(front, token))
                return token;
    }
    return 0;
}

// Sets `*token` to an inner pointer that the entry point reaches, or to 0. False if memory ran out.
static bool find_reached_pointer(const bd_front *front, const bd_entry_point *entry_point, uint32_t *token) {
    const size_t size = 2 * sizeof(uint32_t) * front->declaration_end;
    uint32_t *marks = bd_allocate(&front->arena.allocator, size);
    if (!marks)
        return false;
    const uint32_t root = bd_function_of(front, entry_point);
    uint32_t *reached = marks + front->declaration_end;
    size_t steps = 0;
    for (size_t i = 0, count = bd_reach(front, root, marks, reached, &steps); i < count && !*token; i++) {
        uint32_t use = front->declarations[reached[i]]->uses.first;
        *token = bd_next_inner_pointer(front, front->declarations[reached[i]], &use);
    }
    bd_free(&front->arena.allocator, marks, size);
    return true;
}

bool bd_module_would_abort(const bd_module *module, const bd_entry_point *entry_point, bd_message *why) {
    const bd_front *front = bd_front_of(module);
    if (!module->valid)
        return false;
    const bool overlong = front->longest_chain > BD_LONGEST_NAGA_CHAIN;
    uint32_t token = overlong ? front->longest_chain_token : 0;
    if (!token && entry_point && front->token_counts[BD_TOKEN_AND] > 0 &&
        !find_reached_pointer(front, entry_point, &token))
        return !bd_explain(why, "%s: memory ran out while checking '%s'", module->name, entry_point->name);
    if (token) {
        const bd_spot spot = bd_spot_at(front, &(bd_cursor){0}, front->tokens.items[token].offset);
        bd_explain(why, "%s:%u: %s", spot.file, (unsigned)spot.line,
                   overlong ? BD_LONG_CHAIN_MESSAGE : BD_INNER_POINTER_MESSAGE);
    }
    return token != 0;
}
