#include "wgsl/hazards.h"

#include <string.h>

static bool points_into_composite(const bd_front *front, uint32_t token) {
    const bd_token *tokens = front->tokens.items;
    const uint32_t end = bd_argument_end(front, token);
    bool accesses = false;
    for (uint32_t i = token; i < end; i++)
        accesses |= tokens[i].kind == BD_TOKEN_DOT || tokens[i].kind == BD_TOKEN_OPEN_BRACKET;
    return tokens[token].kind == BD_TOKEN_AND && accesses;
}

uint32_t bd_next_hazard(const bd_front *front, const bd_declaration *declaration, uint32_t *use,
                        const char **message) {
    while (*use < declaration->uses.end) {
        const bd_use *call = &front->uses[(*use)++];
        if (!call->declaration || front->declarations[call->declaration]->kind != BD_DECLARATION_FUNCTION)
            continue;
        *message = "wgpu-native 27 aborts on a pointer to a member or an element that is passed to a "
                   "function; copy it to a local 'var', pass that, and copy it back";
        for (uint32_t i = 0, token = call->token + 2u; i < call->argument_count;
             i++, token = bd_argument_end(front, token) + 1)
            if (points_into_composite(front, token))
                return token;
    }
    return 0;
}

bool bd_module_would_abort(const bd_module *module, const bd_entry_point *entry_point, bd_message *why) {
    const bd_front *front = bd_front_of(module);
    if (!module->valid || !entry_point)
        return false;
    const size_t size = 2 * front->declaration_end * sizeof(uint32_t);
    uint32_t *marks = bd_allocate(&front->arena.allocator, size), root = 1, token = 0;
    if (!marks)
        return !bd_explain(why, "%s: out of memory", module->name);
    while (!front->declarations[root]->stage || front->declarations[root]->entry_point != entry_point)
        root++;
    size_t steps = 0;
    uint32_t *reached = marks + front->declaration_end;
    const char *message = NULL;
    for (size_t i = 0, count = bd_reach(front, root, marks, reached, &steps); i < count && !token; i++) {
        uint32_t use = front->declarations[reached[i]]->uses.first;
        token = bd_next_hazard(front, front->declarations[reached[i]], &use, &message);
    }
    bd_free(&front->arena.allocator, marks, size);
    if (token) {
        const bd_spot spot = bd_spot_at(front, &(bd_cursor){0}, front->tokens.items[token].offset);
        bd_explain(why, "%s:%u: %s", spot.file, (unsigned)spot.line, message);
    }
    return token != 0;
}
