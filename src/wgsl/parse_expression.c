// Expressions and types. Each binary rule starts from a left operand that is already parsed.
#include "wgsl/parser.h"

#include "wgsl/evaluate.h"

// Trees that wait to become operands form a stack, in which `next` is the tree below.
static void keep_node(bd_parser *parser, bd_node_kind kind, uint32_t token, uint32_t operand_count) {
    bd_node *nodes = parser->front->nodes;
    uint32_t top = parser->node_count - 1, first = 0;
    for (uint32_t i = 0; i < operand_count; i++) {
        const uint32_t below = nodes[top].next;
        nodes[top].next = first;
        first = top;
        top = below;
    }
    nodes[parser->node_count++] = (bd_node){kind & 0xff, token & 0xffffff, first, top};
}

static inline void add_node(bd_parser *parser, bd_node_kind kind, uint32_t token, uint32_t operand_count) {
    if (parser->keeps_nodes)
        keep_node(parser, kind, token, operand_count);
}

static bool sees_from(const bd_parser *parser, bd_token_kind first, bd_token_kind last) {
    return parser->next->kind >= first && parser->next->kind <= last;
}

static uint32_t take(bd_parser *parser) {
    return (uint32_t)(parser->next++ - parser->tokens);
}

// list: (expression (',' expression)* ','?)?, between the bracket that comes next and `close`
static uint32_t parse_list(bd_parser *parser, bd_token_kind close, const char *expected) {
    bd_descend(parser);
    const uint32_t open = take(parser);
    uint32_t count = 0;
    while (!bd_sees(parser, close)) {
        bd_parse_expression(parser);
        count++;
        if (!bd_accept(parser, BD_TOKEN_COMMA))
            break;
    }
    bd_close(parser, open, close, expected);
    return count;
}

// Takes a name. A local's token is marked; any other name is recorded as a use, which is returned.
static inline bd_use *take_name(bd_parser *parser) {
    bd_token *token = parser->next;
    const uint32_t index = take(parser), meaning = parser->front->meanings[token->value];
    if (meaning & BD_MEANS_LOCAL) {
        token->kind = BD_TOKEN_LOCAL;
        token->value = meaning & ~BD_MEANS_LOCAL;
        return NULL;
    }
    bd_use *use = &parser->front->uses[parser->use_count++];
    *use =
        (bd_use){.token = index & 0xffffff, .in_loop = parser->in_loop, .unreachable = parser->unreachable};
    return use;
}

// template_elaborated_ident: ident ('<' list '>')?
static inline bd_use *parse_elaborated_name(bd_parser *parser) {
    const uint32_t token = bd_here(parser);
    bd_use *use = take_name(parser);
    uint32_t count = 0;
    if (bd_sees(parser, BD_TOKEN_OPEN_TEMPLATE)) {
        count = parse_list(parser, BD_TOKEN_CLOSE_TEMPLATE, "',' or '>'");
        if (count == 0)
            bd_fail(parser->front, token + 1, "a template list cannot be empty; fill it or remove it");
    }
    add_node(parser, BD_NODE_NAME, token, count);
    return use;
}

// type_specifier: template_elaborated_ident
void bd_parse_type(bd_parser *parser) {
    if (!bd_sees(parser, BD_TOKEN_NAME))
        bd_fail_expected(parser, "a type");
    parse_elaborated_name(parser);
}

// argument_expression_list: '(' list ')'
static void parse_arguments(bd_parser *parser, uint32_t callee, bd_use *use) {
    if (!use)
        bd_fail(parser->front, callee,
                "'%.*s' is a local value here, so it cannot be called; rename the local",
                BD_SPELL(parser->front, callee));
    const uint32_t count = parse_list(parser, BD_TOKEN_CLOSE_PAREN, "',' or ')'");
    use->called = true;
    use->argument_count = BD_MIN(count, 255) & 0xff;
    add_node(parser, BD_NODE_CALL, callee, count + 1);
}

// call_phrase: template_elaborated_ident argument_expression_list
void bd_parse_call(bd_parser *parser) {
    const uint32_t callee = bd_here(parser);
    bd_use *use = parse_elaborated_name(parser);
    if (!bd_sees(parser, BD_TOKEN_OPEN_PAREN))
        bd_fail_expected(parser, "'('");
    parse_arguments(parser, callee, use);
}

// component_or_swizzle_specifier: ('[' expression ']' | '.' ident)*
static inline void parse_accesses(bd_parser *parser) {
    for (;;) {
        if (bd_accept(parser, BD_TOKEN_DOT)) {
            add_node(parser, BD_NODE_MEMBER, bd_expect(parser, BD_TOKEN_NAME, "a member's name"), 1);
        } else if (bd_sees(parser, BD_TOKEN_OPEN_BRACKET)) {
            const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_BRACKET, "'['");
            bd_parse_expression(parser);
            bd_close(parser, open, BD_TOKEN_CLOSE_BRACKET, "']'");
            add_node(parser, BD_NODE_INDEX, open, 2);
        } else {
            return;
        }
    }
}

// literal: number | 'true' | 'false'
static void parse_literal(bd_parser *parser) {
    const bd_token literal = *parser->next;
    const uint32_t token = take(parser);
    // A body is not evaluated, so the literals there that can be at fault are checked now.
    if (!parser->keeps_nodes && literal.kind > BD_TOKEN_NAME &&
        (parser->front->module.source[literal.offset + literal.value - 1] == 'h' ||
         (literal.kind == BD_TOKEN_INTEGER && literal.value > 9))) {
        bd_scalar scalar;
        bd_read_literal(parser->front, token, &scalar);
    }
    add_node(parser, BD_NODE_LITERAL, token, 0);
}

// unary_expression: ('-' | '!' | '~' | '*' | '&') unary_expression
//                 | primary_expression component_or_swizzle_specifier
// primary_expression: template_elaborated_ident | call_phrase | literal | '(' expression ')'
static void parse_unary(bd_parser *parser) {
    const uint32_t token = bd_here(parser);
    const bd_token_kind kind = parser->next->kind;
    if (kind == BD_TOKEN_NAME) {
        bd_use *use = parse_elaborated_name(parser);
        if (bd_sees(parser, BD_TOKEN_OPEN_PAREN))
            parse_arguments(parser, token, use);
    } else if (kind == BD_TOKEN_INTEGER || kind == BD_TOKEN_REAL || kind == BD_TOKEN_TRUE ||
               kind == BD_TOKEN_FALSE) {
        parse_literal(parser);
    } else if (kind == BD_TOKEN_OPEN_PAREN) {
        bd_open(parser, BD_TOKEN_OPEN_PAREN, "'('");
        bd_parse_expression(parser);
        bd_close(parser, token, BD_TOKEN_CLOSE_PAREN, "')'");
    } else if (kind == BD_TOKEN_MINUS || kind == BD_TOKEN_BANG || kind == BD_TOKEN_TILDE ||
               kind == BD_TOKEN_STAR || kind == BD_TOKEN_AND) {
        bd_descend(parser);
        parser->next++;
        parse_unary(parser);
        parser->depth--;
        add_node(parser, BD_NODE_UNARY, token, 1);
        return;
    } else {
        bd_fail_expected(parser, "an expression");
    }
    parse_accesses(parser);
}

static inline void parse_operator_and_unary(bd_parser *parser) {
    const uint32_t token = take(parser);
    parse_unary(parser);
    add_node(parser, BD_NODE_BINARY, token, 2);
}

// multiplicative_expression: unary_expression (('*' | '/' | '%') unary_expression)*
static inline void finish_multiplicative(bd_parser *parser) {
    while (sees_from(parser, BD_TOKEN_STAR, BD_TOKEN_PERCENT))
        parse_operator_and_unary(parser);
}

// shift_expression: unary_expression ('<<' | '>>') unary_expression
//                 | multiplicative_expression (('+' | '-') multiplicative_expression)*
static inline void finish_shift(bd_parser *parser) {
    if (sees_from(parser, BD_TOKEN_SHIFT_LEFT, BD_TOKEN_SHIFT_RIGHT)) {
        parse_operator_and_unary(parser);
        return;
    }
    finish_multiplicative(parser);
    while (sees_from(parser, BD_TOKEN_PLUS, BD_TOKEN_MINUS)) {
        const uint32_t token = take(parser);
        parse_unary(parser);
        finish_multiplicative(parser);
        add_node(parser, BD_NODE_BINARY, token, 2);
    }
}

// relational_expression: shift_expression (('<' | '>' | '<=' | '>=' | '==' | '!=') shift_expression)?
static inline void finish_relational(bd_parser *parser) {
    finish_shift(parser);
    if (sees_from(parser, BD_TOKEN_LESS, BD_TOKEN_NOT_EQUAL)) {
        const uint32_t token = take(parser);
        parse_unary(parser);
        finish_shift(parser);
        add_node(parser, BD_NODE_BINARY, token, 2);
    }
}

// short_circuit_expression: relational_expression (('&&' relational_expression)* | ('||'
// relational_expression)*)
static void finish_short_circuit(bd_parser *parser) {
    finish_relational(parser);
    const bd_token_kind kind = parser->next->kind;
    while (kind >= BD_TOKEN_AND_AND && bd_sees(parser, kind)) {
        const uint32_t token = take(parser);
        parse_unary(parser);
        finish_relational(parser);
        add_node(parser, BD_NODE_BINARY, token, 2);
    }
}

static void note_operators(bd_parser *parser, uint32_t first) {
    uint32_t count = 0;
    for (uint32_t token = first; token < bd_here(parser); token++) {
        count += parser->tokens[token].kind >= BD_TOKEN_STAR;
        if (bd_token_opens(parser->tokens[token]))
            token = parser->tokens[token].value;
    }
    bd_note_chain(parser, first, count / 2);
}

// expression: short_circuit_expression
//           | unary_expression (('&' unary_expression)+ | ('|' unary_expression)+ | ('^' unary_expression)+)
void bd_parse_expression(bd_parser *parser) {
    parse_unary(parser);
    const bd_token_kind kind = parser->next->kind;
    if (kind < BD_TOKEN_STAR)
        return;
    const uint32_t first_operator = bd_here(parser);
    if (sees_from(parser, BD_TOKEN_AND, BD_TOKEN_XOR))
        while (bd_sees(parser, kind))
            parse_operator_and_unary(parser);
    else
        finish_short_circuit(parser);
    if (bd_here(parser) - first_operator > 1000)
        note_operators(parser, first_operator);
    if (parser->next->kind >= BD_TOKEN_STAR)
        bd_fail(parser->front, bd_here(parser),
                "WGSL gives '%.*s' no precedence against the operator before it; add parentheses",
                BD_SPELL(parser->front, bd_here(parser)));
}

// lhs_expression: ('*' | '&')* (ident | '(' lhs_expression ')') component_or_swizzle_specifier
void bd_parse_target(bd_parser *parser) {
    const uint32_t first = bd_here(parser);
    while (bd_sees(parser, BD_TOKEN_STAR) || bd_sees(parser, BD_TOKEN_AND))
        parser->next++;
    const uint32_t token = bd_here(parser);
    if (bd_sees(parser, BD_TOKEN_NAME)) {
        bd_use *use = take_name(parser);
        if (use)
            use->assigned = true;
        else if (token == first && sees_from(parser, BD_TOKEN_ASSIGN, BD_TOKEN_OR_OR) &&
                 parser->front->locals[parser->tokens[token].value].kind != BD_LOCAL_VAR)
            bd_fail(parser->front, token, "'%.*s' cannot be assigned to; declare it with 'var'",
                    BD_SPELL(parser->front, token));
    } else {
        bd_open(parser, BD_TOKEN_OPEN_PAREN, "a statement");
        bd_parse_target(parser);
        bd_close(parser, token, BD_TOKEN_CLOSE_PAREN, "')'");
    }
    parse_accesses(parser);
}

uint32_t bd_parse_tree(bd_parser *parser, void (*rule)(bd_parser *)) {
    parser->keeps_nodes = true;
    rule(parser);
    parser->keeps_nodes = false;
    parser->front->nodes[parser->node_count - 1].next = 0;
    return parser->node_count - 1;
}
