// An expression in `t` is a source of its own, in which `t` is declared as an override is: the
// evaluator then marks what depends on it, and takes a fault there for a missing value.
#include <bindery/expression.h>

#include "base/nearest.h"
#include "wgsl/evaluate.h"

#include <string.h>

typedef struct formula {
    bd_expression expression; // First, so that an expression's address is its formula's.
    bd_front *front;
    uint32_t root;
    bd_number time;
} formula;

// ---- Names -------------------------------------------------------------------------------------

[[noreturn]] static void fail_unknown(bd_front *front, const bd_module *module, uint32_t token) {
    bd_nearest nearest = {.wanted = bd_token_text(front, token), .wanted_size = bd_token_size(front, token)};
    for (size_t i = 0; module && i < module->constant_count; i++)
        if (bd_is_numeric(module->constants[i].type))
            bd_nearest_offer(&nearest, module->constants[i].name);
    for (uint32_t word = 0; word < BD_WORD_COUNT; word++)
        if (bd_words[word].role == BD_ROLE_CONST_FUNCTION)
            bd_nearest_offer(&nearest, bd_words[word].text);
    if (nearest.best)
        bd_fail(front, token, "'%.*s' is unknown; did you mean '%s'?", BD_SPELL(front, token), nearest.best);
    bd_fail(front, token,
            "'%.*s' is unknown; use 't' for the time, WGSL's functions or the shader's constants",
            BD_SPELL(front, token));
}

// An opaque value if the name is neither `t` nor a constant of the module.
static bd_value look_up(formula *self, const bd_module *module, uint32_t token) {
    if (bd_token_is(self->front, token, "t"))
        return (bd_value){.kind = BD_VALUE_NUMBERS,
                          .flags = BD_VALUE_OVERRIDDEN,
                          .type = bd_scalar_type(BD_SCALAR_F32),
                          .numbers = &self->time};
    for (size_t i = 0; module && i < module->constant_count; i++) {
        const bd_constant *constant = &module->constants[i];
        if (!bd_is_numeric(constant->type) || !bd_token_is(self->front, token, constant->name))
            continue;
        bd_number *numbers;
        const bd_value value = bd_new_value(self->front, token, constant->type, &numbers);
        memcpy(numbers, constant->numbers, constant->number_count * sizeof *numbers);
        return value;
    }
    return (bd_value){0};
}

static void declare_names(formula *self, const bd_module *module) {
    bd_front *front = self->front;
    front->declarations = BD_TAKE(front, bd_declaration *, self->root + 1);
    for (uint32_t node = 1; node <= self->root; node++) {
        const uint32_t token = front->nodes[node].token, symbol = front->tokens.items[token].value;
        if (front->nodes[node].kind != BD_NODE_NAME || front->meanings[symbol])
            continue;
        const bd_value value = look_up(self, module, token);
        if (value.kind == BD_VALUE_NUMBERS) {
            front->declarations[node] = BD_TAKE(front, bd_declaration, 1);
            bd_definition *definition = BD_TAKE(front, bd_definition, 1);
            *definition = (bd_definition){.value = value};
            *front->declarations[node] =
                (bd_declaration){.kind = BD_DECLARATION_CONST, .definition = definition};
            front->meanings[symbol] = node;
        } else if (bd_symbol_role(symbol) <= BD_ROLE_RESERVED) {
            fail_unknown(front, module, token);
        }
    }
}

// ---- The tree ----------------------------------------------------------------------------------

static void convert(bd_front *front, bd_term *term, bd_scalar scalar) {
    if (term->kind == BD_TERM_NUMBER) {
        term->number = bd_cast(front, term->number, term->scalar, scalar);
        term->scalar = scalar;
        front->fault = NULL;
        return;
    }
    bd_term *operand = BD_TAKE(front, bd_term, 1);
    *operand = *term;
    *term = (bd_term){.kind = BD_TERM_CONVERSION,
                      .scalar = scalar,
                      .name = bd_scalar_type(scalar)->name,
                      .operands = operand,
                      .operand_count = 1};
}

// WGSL converts an abstract operand to the floating-point type that its operation works in.
static void convert_operands(bd_front *front, const bd_term *term, bd_term *operands) {
    const bool compares = term->scalar == BD_SCALAR_BOOL && term->operand_count == 2;
    const bd_scalar wanted =
        compares ? bd_common_scalar(operands[0].scalar, operands[1].scalar) : term->scalar;
    for (size_t i = 0; i < term->operand_count && bd_is_real(wanted); i++)
        if (operands[i].scalar >= BD_SCALAR_ABSTRACT_INT && operands[i].scalar != wanted)
            convert(front, &operands[i], wanted);
}

static bd_term make_term(bd_front *front, uint32_t index) {
    const bd_node *node = &front->nodes[index];
    const bd_value value = bd_evaluate(front, index);
    bd_require_numbers(front, &value);
    if (value.kind != BD_VALUE_NUMBERS || value.type->kind != BD_TYPE_SCALAR)
        bd_fail(front, value.token, "expected a scalar, but here is %s; give each component by itself",
                value.type ? value.type->name : "a larger value");
    bd_term term = {.kind = BD_TERM_NUMBER, .scalar = value.type->scalar};
    if (!(value.flags & BD_VALUE_OVERRIDDEN)) {
        term.number = value.numbers[0];
        return term;
    }

    const bool calls = node->kind == BD_NODE_CALL;
    const uint32_t symbol = front->tokens.items[node->token].value;
    term.kind = node->kind == BD_NODE_NAME                         ? BD_TERM_TIME
                : !calls                                           ? BD_TERM_OPERATOR
                : bd_symbol_role(symbol) == BD_ROLE_CONST_FUNCTION ? BD_TERM_FUNCTION
                                                                   : BD_TERM_CONVERSION;
    term.name = bd_copy_token(front, node->token);
    const uint32_t first = calls ? front->nodes[node->operand].next : node->operand;
    term.operand_count = bd_count_operands(front->nodes, first);
    bd_term *operands = BD_TAKE(front, bd_term, term.operand_count);
    for (uint32_t i = 0, at = first; at; i++, at = front->nodes[at].next)
        operands[i] = make_term(front, at);
    if (term.kind == BD_TERM_OPERATOR || (term.kind == BD_TERM_FUNCTION && symbol != BD_WORD_bitcast))
        convert_operands(front, &term, operands);
    term.operands = operands;
    return term;
}

static formula *try_parse(bd_front *front, const bd_expression_desc *desc, size_t size) {
    if (setjmp(front->escape))
        return NULL;
    formula *self = BD_TAKE(front, formula, 1);
    *self = (formula){.front = front};
    bd_text_append(&front->draft, desc->text, size);
    bd_front_copy_source(front, &front->draft);
    front->features = BD_FEATURE_F16;
    bd_lex(front);
    self->root = bd_parse_lone_expression(front);
    declare_names(self, desc->module);
    self->expression.root = make_term(front, self->root);
    return self;
}

bd_expression *bd_expression_create(const bd_expression_desc *desc, bd_message *why) {
    const size_t size = desc->size > 0 ? desc->size : strlen(desc->text);
    if (size > BD_MAX_EXPRESSION_SIZE) {
        bd_explain(why, "an expression can have %d bytes, but this has %zu", BD_MAX_EXPRESSION_SIZE, size);
        return NULL;
    }
    bd_front *front = bd_front_create(&desc->allocator, size);
    formula *self = front ? try_parse(front, desc, size) : NULL;
    if (self)
        return &self->expression;
    const bool explained = front && !front->out_of_memory;
    bd_explain(why, "%s",
               explained ? front->diagnostics.items[front->diagnostics.count - 1].message : "out of memory");
    bd_module_destroy(front ? &front->module : NULL);
    return NULL;
}

void bd_expression_destroy(bd_expression *expression) {
    if (expression)
        bd_module_destroy(&((formula *)expression)->front->module);
}

// ---- Evaluating --------------------------------------------------------------------------------

static bool try_evaluate(formula *self, double time, double *number) {
    bd_front *front = self->front;
    if (setjmp(front->escape))
        return false;
    front->fault = NULL;
    self->time = bd_fit_real(front, BD_SCALAR_F32, time);
    const bool time_fits = !front->fault;
    front->fault = NULL;
    const bd_value value = bd_evaluate(front, self->root);
    if (!time_fits || value.flags & BD_VALUE_UNSET)
        return false;
    *number = bd_is_real(value.type->scalar) ? value.numbers[0].real : (double)value.numbers[0].integer;
    return true;
}

// Each evaluation has an arena of its own and the same budgets, so any number of them cost no memory.
bool bd_expression_evaluate(bd_expression *expression, double time, double *number) {
    formula *self = (formula *)expression;
    bd_front *front = self->front;
    const bd_arena arena = front->arena;
    const size_t bytes = front->bytes_left, steps = front->steps_left, numbers = front->numbers_left;
    front->arena = (bd_arena){.allocator = arena.allocator};
    const bool defined = try_evaluate(self, time, number);
    bd_arena_free(&front->arena);
    front->arena = arena;
    front->folds.count = 0; // They point into the freed arena, and nothing rewrites an expression.
    front->bytes_left = bytes;
    front->steps_left = steps;
    front->numbers_left = numbers;
    return defined;
}
