// Browsers refuse a derivative, as in textureSample, where neighbouring pixels may take different
// paths; wgpu-native 27 accepts it. The full analysis is the compiler's. This finds the plain case:
// in a fragment entry point, a condition on its inputs or on a `let` made from them.
#include "wgsl/review.h"

typedef struct walker {
    bd_reviewer *reviewer;
    const bd_front *front;
    const bd_token *tokens;
    bool *varies; // For each local.
} walker;

static bool derives(const walker *self, uint32_t token) {
    const uint32_t symbol = self->tokens[token].value;
    if (self->tokens[token].kind != BD_TOKEN_NAME || self->tokens[token + 1].kind != BD_TOKEN_OPEN_PAREN)
        return false;
    if (self->front->meanings[symbol]) {
        const bd_declaration *callee = self->front->declarations[self->front->meanings[symbol]];
        return callee->kind == BD_DECLARATION_FUNCTION && callee->routine->derives;
    }
    return symbol < BD_WORD_COUNT && bd_words[symbol].stage == BD_STAGE_FRAGMENT;
}

static bool calls_own_function(const walker *self, uint32_t token) {
    const uint32_t meaning =
        self->tokens[token].kind == BD_TOKEN_NAME ? self->front->meanings[self->tokens[token].value] : 0;
    return meaning && self->tokens[token + 1].kind == BD_TOKEN_OPEN_PAREN &&
           self->front->declarations[meaning]->kind == BD_DECLARATION_FUNCTION;
}

// What the shader's own function makes of its arguments is not looked into.
static bool mentions_varying(const walker *self, uint32_t first, uint32_t end) {
    for (uint32_t token = first; token < end; token++) {
        if (calls_own_function(self, token))
            token = self->tokens[token + 1].value;
        else if (self->tokens[token].kind == BD_TOKEN_LOCAL ? self->varies[self->tokens[token].value]
                                                            : derives(self, token))
            return true;
    }
    return false;
}

// `divergent` says that only some pixels enter the block. Returns whether only some of them return.
static bool walk_block(const walker *self, uint32_t open, bool divergent) {
    bool returns = false, chain_diverges = false;
    uint32_t statement = open + 1;
    for (uint32_t token = statement; token < self->tokens[open].value; token++) {
        const bd_token_kind kind = self->tokens[token].kind;
        if (kind == BD_TOKEN_OPEN_BRACE) {
            const bool continues_chain = self->tokens[statement].kind == BD_TOKEN_ELSE && chain_diverges;
            chain_diverges = continues_chain || mentions_varying(self, statement, token);
            returns |= walk_block(self, token, divergent || returns || chain_diverges);
            token = self->tokens[token].value;
        } else if ((divergent || returns) && derives(self, token)) {
            bd_review_warn(self->reviewer, self->tokens[token].offset,
                           "'%.*s' takes derivatives in non-uniform control flow, which browsers refuse; "
                           "call it before the branch, or use textureSampleLevel",
                           BD_SPELL(self->front, token));
        }
        if (kind == BD_TOKEN_OPEN_BRACE || kind == BD_TOKEN_SEMICOLON)
            statement = token + 1;
        returns |= kind == BD_TOKEN_RETURN && divergent;
    }
    return returns;
}

void bd_review_uniformity(bd_reviewer *reviewer) {
    const bd_front *front = reviewer->front;
    if (front->token_counts[BD_TOKEN_DIAGNOSTIC] > 0)
        return;
    walker self = {reviewer, front, front->tokens.items, NULL};
    for (uint32_t i = 1, local = 1; i < front->declaration_end; i++) {
        const bd_declaration *function = front->declarations[i];
        if (function->stage != BD_STAGE_FRAGMENT || !function->routine->derives)
            continue;
        if (!self.varies && !(self.varies = BD_ARENA_NEW(&reviewer->arena, bool, front->local_end))) {
            reviewer->out_of_memory = true;
            return;
        }
        for (; local < front->local_end && front->locals[local].name < function->tokens.end; local++) {
            const bd_local *value = &front->locals[local];
            self.varies[local] =
                value->kind == BD_LOCAL_PARAMETER ||
                (value->kind == BD_LOCAL_LET &&
                 mentions_varying(&self, value->initializer, bd_argument_end(front, value->initializer)));
        }
        walk_block(&self, function->routine->body, false);
    }
}
