// Binds names to module-scope declarations, which may come in any order, and sorts those.
#include "wgsl/front.h"

#include "base/nearest.h"

#include <string.h>

[[noreturn]] static void fail_undeclared(bd_front *front, const bd_declaration *user, uint32_t token) {
    if (bd_symbol_role(front->tokens.items[token].value) == BD_ROLE_RESERVED)
        bd_fail(front, token, "'%.*s' is a reserved word of WGSL, and means nothing", BD_SPELL(front, token));
    bd_nearest nearest = {.wanted = bd_token_text(front, token), .wanted_size = bd_token_size(front, token)};
    enum { MOST_CANDIDATES = 20000 };
    uint32_t local = front->local_end;
    while (local > 1 && front->locals[local - 1].name > token)
        local--;
    for (uint32_t offered = 0;
         --local > 0 && offered < MOST_CANDIDATES && front->locals[local].name > user->tokens.first;
         offered++)
        bd_nearest_offer(&nearest, bd_copy_token(front, front->locals[local].name));
    for (uint32_t i = 1; i < BD_MIN(front->declaration_end, MOST_CANDIDATES); i++)
        bd_nearest_offer(&nearest, bd_copy_token(front, front->declarations[i]->name));
    for (uint32_t word = 0; word < BD_WORD_COUNT; word++)
        if (bd_words[word].role > BD_ROLE_RESERVED)
            bd_nearest_offer(&nearest, bd_words[word].text);
    if (nearest.best && !bd_token_is(front, token, nearest.best))
        bd_fail(front, token, "nothing here declares '%.*s'; did you mean '%s'?", BD_SPELL(front, token),
                nearest.best);
    bd_fail(front, token, "nothing here declares '%.*s'; declare it, or include the file that does",
            BD_SPELL(front, token));
}

static void check_predeclared(bd_front *front, bd_declaration *user, uint32_t token, uint32_t symbol) {
    if (bd_symbol_role(symbol) <= BD_ROLE_RESERVED) {
        if (!(front->features & BD_FEATURE_UNKNOWN))
            fail_undeclared(front, user, token);
        return;
    }
    const bd_word *word = &bd_words[symbol];
    if (word->scalar == BD_SCALAR_F16 && !(front->features & BD_FEATURE_F16))
        bd_fail(front, token, "%s needs the f16 extension; add 'enable f16;' at the top of the file",
                word->text);
    if (word->stage && user->kind == BD_DECLARATION_FUNCTION)
        *(word->stage == BD_STAGE_FRAGMENT ? &user->routine->derives : &user->routine->synchronizes) = token;
}

// `last_users` has, for each declaration, the last one that was found to need it.
static uint32_t bind_uses(bd_front *front, uint32_t index, uint32_t need_count, uint32_t *last_users) {
    bd_declaration *user = front->declarations[index];
    user->needs.first = need_count;
    for (bd_use *use = front->uses + user->uses.first, *end = front->uses + user->uses.end; use < end;
         use++) {
        const uint32_t symbol = front->tokens.items[use->token].value, meaning = front->meanings[symbol];
        if (!meaning) {
            check_predeclared(front, user, use->token, symbol);
            continue;
        }
        use->declaration = meaning & 0xffffff;
        if (last_users[meaning] != index) {
            last_users[meaning] = index;
            front->needs[need_count++] = meaning;
        }
    }
    return user->needs.end = need_count;
}

[[noreturn]] static void fail_cycle(bd_front *front, const bd_declaration *again,
                                    const bd_declaration *through) {
    const bool calls = again->kind == BD_DECLARATION_FUNCTION && through->kind == BD_DECLARATION_FUNCTION;
    const char *fault = calls ? "calls itself" : "is defined by itself",
               *mend = calls ? "WGSL has no recursion, so use a loop" : "break the cycle";
    if (again == through)
        bd_fail(front, again->name, "'%.*s' %s; %s", BD_SPELL(front, again->name), fault, mend);
    bd_fail(front, again->name, "'%.*s' %s, through '%.*s'; %s", BD_SPELL(front, again->name), fault,
            BD_SPELL(front, through->name), mend);
}

// A depth-first search with a stack of its own, so that a chain of any length is safe. The stack
// grows down from the end of `order` as the result grows up from its start.
static void sort(bd_front *front, uint32_t *states) {
    enum { UNSEEN = 0, DONE = UINT32_MAX >> 1 };
    const uint32_t end = front->declaration_end;
    uint32_t *order = front->order = BD_TAKE(front, uint32_t, end);
    // For a declaration on the stack, one more than the index of its next need.
    memset(states, UNSEEN, end * sizeof *states);
    for (uint32_t root = 1, sorted = 0, top = end; root < end; root++) {
        for (uint32_t next = root; next != 0 || top < end;) {
            if (next != 0 && states[next] == UNSEEN) {
                order[--top] = next;
                states[next] = front->declarations[next]->needs.first + 1;
            } else if (next != 0 && states[next] != DONE) {
                fail_cycle(front, front->declarations[next], front->declarations[order[top]]);
            }
            if (top == end)
                break;
            const uint32_t current = order[top];
            next = states[current] <= front->declarations[current]->needs.end
                       ? front->needs[states[current]++ - 1]
                       : 0;
            if (next == 0) {
                states[current] = DONE;
                order[sorted++] = order[top++];
            }
        }
    }
}

void bd_bind(bd_front *front) {
    const uint32_t last = front->declaration_end - 1;
    front->needs = BD_TAKE(front, uint32_t, last > 0 ? front->declarations[last]->uses.end : 0);
    uint32_t *marks = memset(BD_TAKE(front, uint32_t, last + 1), 0, (last + 1) * sizeof *marks);
    for (uint32_t index = 1, need_count = 0; index <= last; index++)
        need_count = bind_uses(front, index, need_count, marks);
    sort(front, marks);
}
