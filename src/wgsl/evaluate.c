// Walks an expression's tree from left to right. Each bracket can add four calls of evaluate_chain, so
// the steps with large frames are kept out of line.
#include "wgsl/evaluate.h"

#include <string.h>

void bd_require_numbers(bd_front *front, const bd_value *value) {
    if (value->kind != BD_VALUE_NUMBERS && value->kind != BD_VALUE_OPAQUE)
        bd_fail(front, value->token, "'%.*s' is not a value; to call it, add '(...)'",
                BD_SPELL(front, value->token));
}

const bd_type *bd_require_type(bd_front *front, const bd_value *value) {
    if (value->kind == BD_VALUE_TYPE)
        return value->type;
    if (value->kind == BD_VALUE_OPAQUE)
        return &bd_opaque_type.type;
    const bd_role role =
        value->kind == BD_VALUE_WORD ? bd_symbol_role(front->tokens.items[value->token].value) : BD_ROLE_NONE;
    if (role >= BD_ROLE_NUMERIC_TYPE && role <= BD_ROLE_OTHER_TYPE)
        bd_fail(front, value->token, "'%.*s' needs a template list here, such as '<f32>'",
                BD_SPELL(front, value->token));
    bd_fail(front, value->token, "expected a type, but '%.*s' is not one", BD_SPELL(front, value->token));
}

uint32_t bd_require_word(bd_front *front, const bd_value *value, bd_role role, const char *what) {
    const uint32_t symbol = front->tokens.items[value->token].value;
    if (value->kind == BD_VALUE_OPAQUE)
        return 0;
    if (value->kind != BD_VALUE_WORD || bd_symbol_role(symbol) != role)
        bd_fail(front, value->token, "expected %s, but here '%.*s' is not one", what,
                BD_SPELL(front, value->token));
    return symbol;
}

bd_value bd_note_fold(bd_front *front, uint32_t first_token, bd_value value) {
    value.flags = 0;
    BD_PUSH(front, front->folds, (bd_fold){first_token, value});
    return value;
}

// A value's token is its expression's first, but for parentheses.
static uint32_t argument_start(const bd_front *front, uint32_t token) {
    const bd_token *tokens = front->tokens.items;
    while (tokens[token - 1].kind == BD_TOKEN_OPEN_PAREN && tokens[token - 2].kind != BD_TOKEN_NAME)
        token--;
    return token;
}

uint32_t bd_require_integer(bd_front *front, const bd_value *value, uint32_t least, const char *what) {
    bd_require_numbers(front, value);
    if (value->kind == BD_VALUE_OPAQUE)
        bd_fail(front, value->token, "Bindery cannot work out %s; write it as a plain number", what);
    if (value->type->kind != BD_TYPE_SCALAR || !bd_is_integer(value->type->scalar))
        bd_fail(front, value->token, "%s must be an integer, but this is %s; convert it with u32(...)", what,
                value->type->name);
    if (value->flags & BD_VALUE_OVERRIDDEN)
        bd_fail(front, value->token, "%s cannot depend on an override; use a 'const'", what);
    const int64_t integer = value->numbers[0].integer;
    const int64_t most = value->type->scalar == BD_SCALAR_U32 ? UINT32_MAX : INT32_MAX;
    if (integer < least || integer > most)
        bd_fail(front, value->token, "%s must be from %u to %lld, but is %lld", what, (unsigned)least,
                (long long)most, (long long)integer);
    if (value->flags & BD_VALUE_BEYOND_NAGA)
        bd_note_fold(front, argument_start(front, value->token), *value);
    return (uint32_t)integer;
}

static bd_value evaluate_literal(bd_front *front, uint32_t token) {
    // The shortest literals are the commonest, and take no memory.
    static const bd_number digits[] = {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}};
    bd_scalar scalar;
    const bd_number read = bd_read_literal(front, token, &scalar);
    const bd_number *number = (uint64_t)read.integer < BD_COUNT(digits)
                                  ? &digits[read.integer]
                                  : memcpy(BD_TAKE(front, bd_number, 1), &read, sizeof read);
    return (bd_value){
        .kind = BD_VALUE_NUMBERS, .token = token, .type = bd_scalar_type(scalar), .numbers = number};
}

static bd_value evaluate_name(bd_front *front, const bd_node *node) {
    bd_value arguments[3]; // No type takes more, and bd_specify looks at the count first.
    uint32_t count = 0;
    for (uint32_t at = node->operand; at; at = front->nodes[at].next, count++)
        arguments[BD_MIN(count, BD_COUNT(arguments) - 1)] = bd_evaluate(front, at);
    const uint32_t token = node->token;
    const bd_token name = front->tokens.items[token];
    const bd_declaration *declaration;
    if (name.kind == BD_TOKEN_LOCAL)
        declaration =
            front->locals[name.value].kind == BD_LOCAL_CONST ? front->locals[name.value].constant : NULL;
    else if (front->meanings[name.value])
        declaration = front->declarations[front->meanings[name.value]];
    else
        return bd_specify(front, token, arguments, count);
    if (!declaration || declaration->kind == BD_DECLARATION_VAR ||
        declaration->kind == BD_DECLARATION_FUNCTION)
        bd_fail(front, token, "'%.*s' is %s, but a type or a constant expression is needed here",
                BD_SPELL(front, token),
                declaration && declaration->kind == BD_DECLARATION_FUNCTION
                    ? "the shader's own function"
                    : "known only when the shader runs");
    if (count > 0)
        bd_fail(front, token, "'%.*s' is declared by the shader, and takes no template list",
                BD_SPELL(front, token));
    bd_value value = declaration->kind == BD_DECLARATION_STRUCT
                         ? (bd_value){.kind = BD_VALUE_TYPE, .type = &declaration->structure->facts.type}
                         : declaration->definition->value;
    value.token = token;
    return value;
}

static void admit(bd_front *front, bd_operation *operation, const bd_value *operand) {
    bd_require_numbers(front, operand);
    // Converting walks down a type's arrays.
    bd_spend(front, 3 + (operand->kind == BD_VALUE_NUMBERS ? 4u * bd_facts(operand->type)->depth : 0));
    operation->flags |= operand->flags;
    operation->opaque |= operand->kind == BD_VALUE_OPAQUE;
}

bd_value bd_evaluate_operand(bd_front *front, bd_operation *operation, uint32_t expression) {
    const bd_value operand = bd_evaluate(front, expression);
    admit(front, operation, &operand);
    return operand;
}

// A fault in an operation's arithmetic is the shader's, unless an override has a part in it.
static bd_value conclude(bd_front *front, const bd_node *node, bd_operation operation, bd_value result) {
    if (front->fault && !(operation.flags & BD_VALUE_OVERRIDDEN))
        bd_fail(front, node->token, "the result of '%.*s' %s", BD_SPELL(front, node->token), front->fault);
    result.flags = front->fault ? operation.flags | BD_VALUE_UNSET : operation.flags;
    result.token = operation.token;
    front->fault = NULL;
    return result;
}

// For every callee but an array or a struct with arguments.
static bd_value call(bd_front *front, bd_operation *operation, const bd_value *callee, uint32_t first) {
    const uint32_t count = bd_count_operands(front->nodes, first), held = BD_MIN(count, BD_MOST_COMPONENTS);
    bd_value *arguments = BD_TAKE(front, bd_value, held);
    for (uint32_t i = 0, at = first; at; i++, at = front->nodes[at].next)
        arguments[BD_MIN(i, held - 1)] = bd_evaluate_operand(front, operation, at);
    if (operation->opaque)
        return (bd_value){0};
    const uint32_t symbol = front->tokens.items[callee->token].value;
    const bd_role role = callee->kind == BD_VALUE_WORD ? bd_symbol_role(symbol) : BD_ROLE_NONE;
    if (callee->kind == BD_VALUE_NUMBERS || (role > BD_ROLE_OTHER_TYPE && role != BD_ROLE_CONST_FUNCTION))
        bd_fail(front, callee->token, "'%.*s' cannot be called in a constant expression",
                BD_SPELL(front, callee->token));
    if (count > held)
        bd_fail(front, callee->token, "'%.*s' cannot take %u arguments", BD_SPELL(front, callee->token),
                (unsigned)count);
    if (role != BD_ROLE_CONST_FUNCTION)
        return bd_construct(front, callee, arguments, count);
    operation->flags |= bd_words[symbol].naga_evaluates ? 0 : BD_VALUE_BEYOND_NAGA;
    return bd_call_builtin(front, callee, arguments, count);
}

[[gnu::noinline]] static bd_value evaluate_call(bd_front *front, const bd_node *node) {
    const bd_node *name = &front->nodes[node->operand];
    const bd_value callee = evaluate_name(front, name);
    const bool typed = callee.kind == BD_VALUE_TYPE;
    bd_operation operation = {.token = node->token,
                              .opaque = callee.kind == BD_VALUE_OPAQUE ||
                                        (typed && bd_has_trait(callee.type, BD_TRAIT_OPAQUE))};
    const bool composite =
        typed ? !bd_is_numeric(callee.type)
              : callee.kind == BD_VALUE_WORD && front->tokens.items[node->token].value == BD_WORD_array;
    const bd_value result = composite && name->next && !operation.opaque
                                ? bd_construct_composite(front, &operation, callee.type, name->next)
                                : call(front, &operation, &callee, name->next);
    return conclude(front, node, operation, result);
}

// Makes an operator's, an index's or a member's first operand its result. `second` may be NULL.
[[gnu::noinline]] static void apply_link(bd_front *front, const bd_node *node, bd_value *first,
                                         const bd_value *second) {
    const bd_value left = *first, right = second ? *second : left;
    bd_operation operation = {.token = node->kind == BD_NODE_UNARY ? node->token : left.token};
    admit(front, &operation, &left);
    if (second)
        admit(front, &operation, &right);
    bd_value result;
    if (operation.opaque) {
        result = (bd_value){0};
    } else if (node->kind == BD_NODE_BINARY) {
        if (left.type->kind == BD_TYPE_MATRIX || right.type->kind == BD_TYPE_MATRIX)
            operation.flags |= BD_VALUE_BEYOND_NAGA;
        result = bd_apply_binary(front, node->token, left, right);
    } else if (node->kind == BD_NODE_UNARY) {
        result = bd_apply_unary(front, node->token, left);
    } else if (node->kind == BD_NODE_INDEX) {
        result = bd_take_element(front, left, right);
    } else {
        result = bd_take_member(front, node->token, left);
    }
    *first = conclude(front, node, operation, result);
}

// Whether the left operand of && or || settles the result, so that the right one is not evaluated.
static bool settles(const bd_value *left, bd_token_kind operation) {
    return operation >= BD_TOKEN_AND_AND && left->kind == BD_VALUE_NUMBERS &&
           left->type == bd_scalar_type(BD_SCALAR_BOOL) && !(left->flags & BD_VALUE_OVERRIDDEN) &&
           left->numbers[0].integer == (operation == BD_TOKEN_OR_OR);
}

// Gives back what went into a scalar, a vector or a matrix, whose type is static and numbers few.
static void keep_only(bd_front *front, bd_mark *mark, bd_value *value) {
    if (value->kind != BD_VALUE_NUMBERS || !bd_is_numeric(value->type))
        return;
    const size_t size = bd_facts(value->type)->scalar_count * sizeof(bd_number);
    bd_rewind(front, mark);
    value->numbers = memmove(bd_take(front, size), value->numbers, size);
}

// Goes down the first operands, and then up again one link at a time.
[[gnu::noinline]] static bd_value evaluate_chain(bd_front *front, uint32_t root) {
    const bd_node *const nodes = front->nodes;
    uint32_t at = root;
    while (nodes[at].kind > BD_NODE_CALL)
        at = nodes[at].operand;
    bd_mark mark = bd_mark_memory(front);
    bd_value value =
        nodes[at].kind == BD_NODE_CALL ? evaluate_call(front, &nodes[at]) : bd_evaluate(front, at);
    for (;;) {
        keep_only(front, &mark, &value);
        if (at == root)
            return value;
        const uint32_t second = nodes[at].next;
        at = (second ? second : at) + 1;
        if (!second) {
            apply_link(front, &nodes[at], &value, NULL);
        } else if (!settles(&value, front->tokens.items[nodes[at].token].kind)) {
            const bd_value right = bd_evaluate(front, second);
            apply_link(front, &nodes[at], &value, &right);
        }
    }
}

bd_value bd_evaluate(bd_front *front, uint32_t expression) {
    const bd_node *node = &front->nodes[expression];
    return node->kind == BD_NODE_NAME      ? evaluate_name(front, node)
           : node->kind == BD_NODE_LITERAL ? evaluate_literal(front, node->token)
                                           : evaluate_chain(front, expression);
}

const bd_type *bd_evaluate_type(bd_front *front, uint32_t expression) {
    const bd_value value = bd_evaluate(front, expression);
    return bd_require_type(front, &value);
}
