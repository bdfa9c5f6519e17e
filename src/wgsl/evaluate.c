// Walks an expression's nodes in order with a stack of values.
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

static bd_value evaluate_name(bd_front *front, uint32_t token, const bd_value *arguments, uint32_t count) {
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

static bd_value evaluate_call(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count) {
    const bd_role role = callee->kind == BD_VALUE_WORD
                             ? bd_symbol_role(front->tokens.items[callee->token].value)
                             : BD_ROLE_NONE;
    if (role == BD_ROLE_CONST_FUNCTION)
        return bd_call_builtin(front, callee, arguments, count);
    if (callee->kind == BD_VALUE_NUMBERS || role > BD_ROLE_OTHER_TYPE)
        bd_fail(front, callee->token, "'%.*s' cannot be called in a constant expression",
                BD_SPELL(front, callee->token));
    return bd_construct(front, callee, arguments, count);
}

static bd_value part_of(bd_value whole, const bd_type *type, size_t first) {
    whole.type = type;
    whole.numbers += first;
    return whole;
}

static bd_value evaluate_index(bd_front *front, bd_value whole, bd_value index) {
    if (!whole.type->element)
        bd_fail(front, whole.token, "%s cannot be indexed; only arrays, vectors and matrices can",
                whole.type->name);
    if (index.type->kind != BD_TYPE_SCALAR || !bd_is_integer(index.type->scalar))
        bd_fail(front, index.token, "an index must be an integer, but this is %s", index.type->name);
    int64_t position = index.numbers[0].integer;
    if (position < 0 || position >= whole.type->count) {
        if (!(index.flags & BD_VALUE_OVERRIDDEN))
            bd_fail(front, index.token, "index %lld is outside %s, whose indices are 0 to %u",
                    (long long)position, whole.type->name, (unsigned)whole.type->count - 1);
        bd_fault(front, "is out of range");
        position = 0;
    }
    return part_of(whole, whole.type->element,
                   (size_t)position * bd_facts(whole.type->element)->scalar_count);
}

static bd_value evaluate_swizzle(bd_front *front, uint32_t token, bd_value whole) {
    const char *text = bd_token_text(front, token), *letters = strchr("xyzw", *text) ? "xyzw" : "rgba";
    const uint32_t size = bd_token_size(front, token);
    bd_number *numbers;
    const bd_value result =
        bd_new_value(front, token, bd_numeric_type(whole.type->scalar, 1, BD_MIN(size, 4)), &numbers);
    for (uint32_t i = 0; i < size; i++) {
        const char *letter = memchr(letters, text[i], whole.type->count);
        if (!letter || size > 4)
            bd_fail(front, token, "%s has no component '%.*s'", whole.type->name, BD_SPELL(front, token));
        numbers[i] = whole.numbers[letter - letters];
    }
    return result;
}

static bd_value evaluate_member(bd_front *front, uint32_t token, bd_value whole) {
    if (whole.type->kind == BD_TYPE_VECTOR)
        return evaluate_swizzle(front, token, whole);
    bd_spend(front, whole.type->member_count * (1 + bd_token_size(front, token) / 16));
    size_t first = 0;
    for (size_t i = 0; i < whole.type->member_count; i++) {
        const bd_member *member = &whole.type->members[i];
        if (bd_token_is(front, token, member->name))
            return part_of(whole, member->type, first);
        first += bd_facts(member->type)->scalar_count;
    }
    bd_fail(front, token, "%s has no member '%.*s'", whole.type->name, BD_SPELL(front, token));
}

static bool is_beyond_naga(const bd_front *front, const bd_node *node, const bd_value *operands) {
    if (node->kind == BD_NODE_BINARY)
        return operands[0].type->kind == BD_TYPE_MATRIX || operands[1].type->kind == BD_TYPE_MATRIX;
    const uint32_t symbol = front->tokens.items[node->token].value;
    return node->kind == BD_NODE_CALL && operands[0].kind == BD_VALUE_WORD &&
           bd_symbol_role(symbol) == BD_ROLE_CONST_FUNCTION && !bd_words[symbol].naga_evaluates;
}

// For every node that computes with numbers.
static bd_value evaluate_operation(bd_front *front, const bd_node *node, bd_value *operands) {
    unsigned flags = 0;
    bool opaque = false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (i > 0 || node->kind != BD_NODE_CALL)
            bd_require_numbers(front, &operands[i]);
        // Converting walks down a type's arrays.
        bd_spend(front, operands[i].kind == BD_VALUE_NUMBERS ? 4u * bd_facts(operands[i].type)->depth : 0);
        flags |= operands[i].flags;
        opaque |= operands[i].kind == BD_VALUE_OPAQUE;
    }
    if (!opaque && is_beyond_naga(front, node, operands))
        flags |= BD_VALUE_BEYOND_NAGA;
    bd_value result;
    if (opaque)
        result = (bd_value){0};
    else if (node->kind == BD_NODE_CALL)
        result = evaluate_call(front, operands, operands + 1, node->operand_count - 1u);
    else if (node->kind == BD_NODE_UNARY)
        result = bd_apply_unary(front, node->token, operands[0]);
    else if (node->kind == BD_NODE_BINARY)
        result = bd_apply_binary(front, node->token, operands[0], operands[1]);
    else if (node->kind == BD_NODE_INDEX)
        result = evaluate_index(front, operands[0], operands[1]);
    else
        result = evaluate_member(front, node->token, operands[0]);
    if (front->fault && !(flags & BD_VALUE_OVERRIDDEN))
        bd_fail(front, node->token, "the result of '%.*s' %s", BD_SPELL(front, node->token), front->fault);
    result.flags = (uint8_t)(front->fault ? flags | BD_VALUE_UNSET : flags);
    result.token = node->kind == BD_NODE_UNARY ? node->token : operands[0].token;
    front->fault = NULL;
    return result;
}

// Whether the left operand of && or || settles the result, so that the right one is not evaluated.
static bool settles(const bd_value *left, unsigned operation) {
    return left->kind == BD_VALUE_NUMBERS && left->type == bd_scalar_type(BD_SCALAR_BOOL) &&
           !(left->flags & BD_VALUE_OVERRIDDEN) && left->numbers[0].integer == (operation == BD_TOKEN_OR_OR);
}

bd_value bd_evaluate(bd_front *front, uint32_t expression) {
    const bd_node *const nodes = front->nodes, *node = nodes + nodes[expression].first;
    bd_spend(front, 4 * (size_t)(nodes + expression - node));
    for (bd_value *top = front->stack; node <= nodes + expression; node++, top++) {
        top -= node->operand_count;
        if (node->kind == BD_NODE_NAME)
            *top = evaluate_name(front, node->token, top, node->operand_count);
        else if (node->kind == BD_NODE_LITERAL)
            *top = evaluate_literal(front, node->token);
        else
            *top = evaluate_operation(front, node, top);
        while (node->guards && node < nodes + expression && settles(top, node->guards))
            for (const uint32_t first = node++->first; node->first != first;)
                node++;
    }
    return front->stack[0];
}

const bd_type *bd_evaluate_type(bd_front *front, uint32_t expression) {
    const bd_value value = bd_evaluate(front, expression);
    return bd_require_type(front, &value);
}
