// Follows the chosen variables through one stage: into helpers, pointers, locals and loops.
//
// Function bodies have no tree, so this reads their tokens. Callers come before their callees, and a
// local is declared before it is used, so one pass sees where every name's value came from.
#include "wgsl/batch.h"

// More than this, held where a loop might use it, costs about as much as reading it in the loop.
enum { HARMLESS_BYTES = 32 };

// One mention of a chosen variable, or of a local that stands for it, with all that is applied to it:
// the whole of `(*p).lights[i].color`.
typedef struct path {
    bd_range tokens;
    const bd_type *type;
    bool pointer;
    bool indexed; // An array or a matrix, by something other than a literal.
} path;

typedef struct tracer {
    bd_batch_plan *plan;
    bd_batch_trace *trace;
    const bd_front *front;
    const bd_token *tokens;
    bool fragment, guards_derivatives;

    bd_range loop;      // The tokens that the latest outermost loop repeats.
    uint32_t some_loop; // A loop's keyword, or 0 if the stage has none.
    // Matrices, arrays and structs that went where they cannot be followed, and the variable of one.
    uint64_t escaped_bytes;
    uint32_t escaped;
} tracer;

#define DECLINE(self, token, variable, ...)                                     \
    bd_batch_decline((self)->plan, (self)->front, (self)->tokens[token].offset, \
                     (self)->front->declarations[variable]->definition->binding->name, __VA_ARGS__)

// ---- Paths -------------------------------------------------------------------------------------

// After such a token `&` and `*` are binary, and `(` starts a call's arguments.
static bool ends_operand(bd_token token) {
    return (token.kind >= BD_TOKEN_NAME && token.kind <= BD_TOKEN_REAL) || token.kind == BD_TOKEN_TRUE ||
           token.kind == BD_TOKEN_FALSE || token.kind == BD_TOKEN_CLOSE_PAREN ||
           token.kind == BD_TOKEN_CLOSE_BRACKET || token.kind == BD_TOKEN_CLOSE_TEMPLATE;
}

static const bd_member *find_member(const tracer *self, const bd_type *type, uint32_t name) {
    for (size_t i = 0; i < type->member_count; i++)
        if (self->tokens[bd_fields_of(self->front, type)[i].name].value == self->tokens[name].value)
            return &type->members[i];
    return NULL;
}

static bool is_composite(const bd_type *type) {
    return type->kind > BD_TYPE_VECTOR;
}

// A part of a vector keeps the vector's type, since only composites matter here.
static bool take_access(const tracer *self, path *found) {
    const uint32_t next = found->tokens.end;
    if (self->tokens[next].kind == BD_TOKEN_DOT) {
        const bd_member *member = find_member(self, found->type, next + 1);
        found->type = member ? member->type : found->type;
        found->tokens.end += 2;
    } else if (self->tokens[next].kind == BD_TOKEN_OPEN_BRACKET) {
        found->tokens.end = self->tokens[next].value + 1;
        if (is_composite(found->type) && found->type->element) {
            found->type = found->type->element;
            found->indexed |=
                self->tokens[next + 1].kind != BD_TOKEN_INTEGER || found->tokens.end != next + 3;
        }
    } else {
        return false;
    }
    found->pointer = false;
    return true;
}

static bool take_prefix(const tracer *self, path *found) {
    const bd_token *before = &self->tokens[found->tokens.first - 1];
    if (ends_operand(before[-1]))
        return false;
    if (before->kind == BD_TOKEN_OPEN_PAREN && before->value == found->tokens.end)
        found->tokens.end++;
    else if (before->kind == BD_TOKEN_AND || before->kind == BD_TOKEN_STAR)
        found->pointer = before->kind == BD_TOKEN_AND;
    else
        return false;
    found->tokens.first--;
    return true;
}

static path follow(const tracer *self, uint32_t token, const bd_type *type, bool pointer) {
    path found = {.tokens = {token, token + 1}, .type = type, .pointer = pointer};
    while (take_access(self, &found) || take_prefix(self, &found)) {
    }
    return found;
}

// ---- Reads -------------------------------------------------------------------------------------

// A fragment shader runs faster from a copy than from the array, unless it indexes the copy at run time.
static void choose_copy(tracer *self, uint32_t token, uint32_t variable, const path *found) {
    bd_batch_trace *trace = self->trace;
    if (found->pointer || found->indexed)
        return;
    const bd_type *type = self->front->declarations[variable]->definition->value.type;
    const bd_member *member =
        self->tokens[token + 1].kind == BD_TOKEN_DOT ? find_member(self, type, token + 2) : NULL;
    uint32_t index = 0;
    while (index < trace->copy_count &&
           (trace->copies[index].variable != variable || trace->copies[index].member != member))
        index++;
    if (index == trace->copy_count) {
        const uint32_t size = BD_MAX((member ? member->type : type)->size, 4);
        if (size > BD_BATCH_COPY_BYTES - trace->copied_bytes)
            return;
        trace->copied_bytes += size;
        trace->copies[trace->copy_count++] = (bd_batch_copy){variable, member};
    }
    trace->notes[token].copy = index + 1;
}

// Passes a pointer or a composite on to the parameter or local that takes all of it.
static void hand_on(tracer *self, uint32_t variable, const path *found) {
    if (!found->pointer && !is_composite(found->type))
        return;
    const uint32_t before = self->tokens[found->tokens.first - 1].kind,
                   after = self->tokens[found->tokens.end].kind;
    const uint32_t receiver = self->trace->notes[found->tokens.first].receiver;
    if (receiver &&
        (after == BD_TOKEN_COMMA || after == BD_TOKEN_CLOSE_PAREN || after == BD_TOKEN_SEMICOLON)) {
        bd_batch_note *note = &self->trace->notes[receiver];
        note->variable = variable;
        note->part = found->type;
        note->pointers += found->pointer;
    } else if (!found->pointer && before != BD_TOKEN_STAR &&
               after != BD_TOKEN_STAR) { // A product uses it up.
        self->escaped = variable;
        self->escaped_bytes += found->type->size;
    }
}

// Looks at a name, which may or may not lead to a chosen variable.
static bool trace_name(tracer *self, uint32_t token, bool in_loop) {
    const bd_batch_trace *trace = self->trace;
    uint32_t variable = trace->notes[token].declaration;
    path found;
    if (self->tokens[token].kind == BD_TOKEN_LOCAL) {
        const bd_batch_note *local = &trace->notes[self->front->locals[self->tokens[token].value].name];
        variable = local->variable;
        if (!variable)
            return true;
        found = follow(self, token, local->part, local->pointers > 0);
    } else if (trace->roles[variable].key) {
        found = follow(self, token, self->front->declarations[variable]->definition->value.type, false);
        if (self->fragment)
            choose_copy(self, token, variable, &found);
    } else {
        return true;
    }
    if (self->fragment && in_loop)
        return DECLINE(self, token, variable,
                       "the fragment stage reads it inside a loop, which is slower from an array than from a "
                       "uniform; read the scalars and vectors that the loop needs into 'let's before it");
    hand_on(self, variable, &found);
    return true;
}

// ---- Statements --------------------------------------------------------------------------------

// The first token of that kind from `token` on, outside any brackets.
static uint32_t skip_to(const tracer *self, uint32_t token, bd_token_kind kind) {
    while (self->tokens[token].kind != kind)
        token = (bd_token_opens(self->tokens[token]) ? self->tokens[token].value : token) + 1;
    return token;
}

static void trace_loop(tracer *self, uint32_t keyword) {
    self->some_loop = keyword;
    if (keyword < self->loop.end)
        return;
    const bool has_start = self->tokens[keyword].kind == BD_TOKEN_FOR;
    self->loop = (bd_range){has_start ? skip_to(self, keyword + 2, BD_TOKEN_SEMICOLON) : keyword,
                            self->tokens[skip_to(self, keyword, BD_TOKEN_OPEN_BRACE)].value};
}

// Whether these tokens may depend on the record. Anything that can be assigned may, as may a call's result.
static bool may_depend(const tracer *self, uint32_t first, uint32_t end) {
    const bd_batch_trace *trace = self->trace;
    for (uint32_t token = first; token < end; token++) {
        const uint32_t index = trace->notes[token].declaration;
        if (self->tokens[token].kind == BD_TOKEN_LOCAL) {
            const bd_local *local = &self->front->locals[self->tokens[token].value];
            if (local->kind == BD_LOCAL_VAR || trace->notes[local->name].dependent)
                return true;
        } else if (index) {
            const bd_declaration *named = self->front->declarations[index];
            if (trace->roles[index].key || named->kind == BD_DECLARATION_FUNCTION ||
                named->space == BD_WORD_private)
                return true;
        }
    }
    return false;
}

static void give(tracer *self, uint32_t value, uint32_t end, uint32_t name) {
    bd_batch_note *notes = self->trace->notes;
    notes[value].receiver = name;
    notes[name].values++;
    notes[name].dependent |= self->guards_derivatives && may_depend(self, value, end);
}

static bool check_derivative(const tracer *self, uint32_t name) {
    const bd_token *token = &self->tokens[name];
    if (!self->guards_derivatives || token->kind != BD_TOKEN_NAME || self->trace->notes[name].declaration ||
        token->value >= BD_WORD_COUNT || bd_words[token->value].stage != BD_STAGE_FRAGMENT ||
        token[1].kind != BD_TOKEN_OPEN_PAREN || !may_depend(self, name + 2, token[1].value))
        return true;
    return bd_batch_decline(
        self->plan, self->front, token->offset, self->plan->first->name,
        "this driver would get %s wrong at the edges of triangles; update it, or work out "
        "the arguments in the vertex stage",
        bd_words[token->value].text);
}

static void trace_local(tracer *self, uint32_t keyword) {
    const bd_token *tokens = self->tokens;
    const uint32_t name = (bd_token_opens(tokens[keyword + 1]) ? tokens[keyword + 1].value : keyword) + 1;
    const uint32_t next =
        tokens[name + 1].kind == BD_TOKEN_COLON ? bd_type_end(self->front, name + 2) : name + 1;
    if (tokens[next].kind == BD_TOKEN_ASSIGN)
        give(self, next + 1, skip_to(self, next, BD_TOKEN_SEMICOLON), name);
}

static void trace_call(tracer *self, uint32_t name, bool in_loop) {
    const uint32_t callee = self->trace->notes[name].declaration;
    if (!callee || self->front->declarations[callee]->kind != BD_DECLARATION_FUNCTION ||
        self->tokens[name + 1].kind != BD_TOKEN_OPEN_PAREN)
        return;
    self->trace->roles[callee].in_loop |= in_loop;
    const bd_range fields = self->front->declarations[callee]->fields;
    for (uint32_t field = fields.first, token = name + 2;
         field < fields.end && token < self->tokens[name + 1].value;
         field++, token = bd_argument_end(self->front, token) + 1)
        give(self, token, bd_argument_end(self->front, token), self->front->typed_names[field].name);
}

// A pointer parameter has one address space, so it cannot take both a record and a uniform.
static bool trace_parameters(tracer *self, uint32_t index) {
    const bd_declaration *function = self->front->declarations[index];
    for (uint32_t field = function->fields.first; field < function->fields.end; field++) {
        const uint32_t name = self->front->typed_names[field].name;
        const bd_batch_note *note = &self->trace->notes[name];
        if (note->pointers > 0 && note->pointers < note->values)
            return DECLINE(
                self, name, note->variable,
                "the parameter '%.*s' points both to it and to a variable that is not batched; pass "
                "the value instead of a pointer",
                BD_SPELL(self->front, name));
        self->trace->roles[index].cloned |= note->pointers > 0;
    }
    return true;
}

static bool trace_function(tracer *self, uint32_t index) {
    const bd_declaration *function = self->front->declarations[index];
    self->loop = (bd_range){0};
    for (uint32_t token = function->routine->body; token < function->tokens.end; token++) {
        const bool in_loop =
            self->trace->roles[index].in_loop || (token >= self->loop.first && token < self->loop.end);
        switch (self->tokens[token].kind) {
        case BD_TOKEN_FOR:
        case BD_TOKEN_WHILE:
        case BD_TOKEN_LOOP: trace_loop(self, token); break;
        case BD_TOKEN_LET:
        case BD_TOKEN_VAR: trace_local(self, token); break;
        case BD_TOKEN_NAME:
        case BD_TOKEN_LOCAL:
            trace_call(self, token, in_loop);
            if (!trace_name(self, token, in_loop) || !check_derivative(self, token))
                return false;
            break;
        default: break;
        }
    }
    return true;
}

// ---- The stage ---------------------------------------------------------------------------------

// One draw's subgroups hold only its own invocations; a merged draw's would not.
static bool refuse_subgroups(const tracer *self, const bd_declaration *function) {
    for (uint32_t i = function->uses.first; i < function->uses.end; i++) {
        const bd_use *use = &self->front->uses[i];
        const bd_token name = self->tokens[use->token];
        if (!use->declaration && name.value >= BD_WORD_subgroupAdd && name.value <= BD_WORD_quadSwapY)
            return bd_batch_decline(self->plan, self->front, name.offset, self->plan->first->name,
                                    "%s would mix the invocations of several draws",
                                    bd_words[name.value].text);
    }
    return true;
}

static void choose_variable(const tracer *self, uint32_t index) {
    const bd_binding *binding = self->front->declarations[index]->definition->binding;
    for (uint32_t key = 0; binding && key < self->plan->desc->key_count; key++)
        if (binding->key == self->plan->desc->keys[key]) {
            self->trace->roles[index].key = key + 1;
            self->trace->variables[key] = index;
            self->trace->reads = true;
        }
}

// Marks what the entry point reaches, and the chosen variables among it.
static void mark_reached(const tracer *self) {
    const bd_front *front = self->front;
    bd_batch_role *roles = self->trace->roles;
    roles[self->trace->function].reached = true;
    for (uint32_t i = front->declaration_end - 1; i-- > 0;) {
        const bd_declaration *declaration = front->declarations[front->order[i]];
        if (!roles[front->order[i]].reached)
            continue;
        for (uint32_t need = declaration->needs.first; need < declaration->needs.end; need++)
            roles[front->needs[need]].reached = true;
        if (declaration->kind == BD_DECLARATION_VAR)
            choose_variable(self, front->order[i]);
    }
}

static bool is_reached_function(const tracer *self, uint32_t index) {
    return self->trace->roles[index].reached &&
           self->front->declarations[index]->kind == BD_DECLARATION_FUNCTION;
}

static void mark_cloned(const tracer *self) {
    const bd_front *front = self->front;
    bd_batch_role *roles = self->trace->roles;
    for (const uint32_t *index = front->order; index < front->order + front->declaration_end - 1; index++) {
        const bd_range needs = front->declarations[*index]->needs;
        for (uint32_t i = needs.first; i < needs.end && is_reached_function(self, *index); i++)
            roles[*index].cloned |= roles[front->needs[i]].cloned || roles[front->needs[i]].key;
    }
    roles[self->trace->function].cloned = true;
}

bool bd_batch_trace_stage(bd_batch_plan *plan, bd_batch_stage stage, bd_batch_trace *trace) {
    const bd_front *front = bd_front_of(stage.module);
    *trace = (bd_batch_trace){.front = front,
                              .entry_point = stage.entry_point,
                              .function = bd_function_of(front, stage.entry_point)};
    trace->notes = BD_ARENA_NEW(&plan->scratch, bd_batch_note, front->tokens.count);
    trace->roles = BD_ARENA_NEW(&plan->scratch, bd_batch_role, front->declaration_end);
    trace->variables = BD_ARENA_NEW(&plan->scratch, uint32_t, plan->desc->key_count);
    if (!trace->notes || !trace->roles || !trace->variables)
        return false;
    for (uint32_t i = 0; i < front->declarations[front->declaration_end - 1]->uses.end; i++)
        trace->notes[front->uses[i].token].declaration = front->uses[i].declaration;

    tracer self = {.plan = plan,
                   .trace = trace,
                   .front = front,
                   .tokens = front->tokens.items,
                   .fragment = stage.entry_point->stage == BD_STAGE_FRAGMENT};
    mark_reached(&self);
    self.guards_derivatives = plan->desc->helpers_read_zeros && self.fragment && trace->reads;
    for (uint32_t i = front->declaration_end - 1; i-- > 0;) {
        const uint32_t index = front->order[i];
        if (is_reached_function(&self, index) &&
            !(refuse_subgroups(&self, front->declarations[index]) && trace_parameters(&self, index) &&
              trace_function(&self, index)))
            return false;
    }
    if (self.fragment && self.some_loop && self.escaped_bytes > HARMLESS_BYTES)
        return DECLINE(
            &self, self.some_loop, self.escaped,
            "the fragment stage keeps a matrix, array or struct of it where this loop may read it, "
            "which is slower from an array than from a uniform; keep only scalars and vectors of it");
    mark_cloned(&self);
    return true;
}
