// What the three parts of the parser share.
#ifndef BD_WGSL_PARSER_H
#define BD_WGSL_PARSER_H

#include "wgsl/front.h"

// While a local is in scope, its symbol's meaning is this plus its index.
#define BD_MEANS_LOCAL UINT32_C(0x80000000)

// The arrays are sized from the lexer's counts of tokens, so appending needs no check.
typedef struct bd_parser {
    bd_front *front;
    bd_token *tokens;
    bd_token *next;
    uint32_t depth;
    bd_cursor declaration_cursor; // The front's would go to and fro at each late directive.

    bool keeps_nodes; // False in a function's body, where only uses are recorded.
    uint32_t node_count, use_count, typed_name_count;

    uint32_t local_count, top_local, scope_start;
    bd_declaration *function;
    bd_declaration **next_constant; // Where the next const or assertion in its body is linked.
    bool returned, unreachable, in_loop, can_break, can_continue, in_continuing;
} bd_parser;

// Where an attribute may stand.
typedef enum bd_site {
    BD_SITE_VAR = 1,
    BD_SITE_OVERRIDE = 2,
    BD_SITE_FUNCTION = 4,
    BD_SITE_MEMBER = 8,
    BD_SITE_VARYING = 16, // A parameter or a return type.
    BD_SITE_STATEMENT = 32,
    BD_SITE_OTHER = 64,
} bd_site;

[[noreturn]] void bd_fail_expected(bd_parser *parser, const char *what);

static inline uint32_t bd_here(const bd_parser *parser) {
    return (uint32_t)(parser->next - parser->tokens);
}

static inline bool bd_sees(const bd_parser *parser, bd_token_kind kind) {
    return parser->next->kind == kind;
}

static inline bool bd_accept(bd_parser *parser, bd_token_kind kind) {
    if (!bd_sees(parser, kind))
        return false;
    parser->next++;
    return true;
}

// Returns the token's index.
static inline uint32_t bd_expect(bd_parser *parser, bd_token_kind kind, const char *what) {
    if (!bd_sees(parser, kind))
        bd_fail_expected(parser, what);
    return (uint32_t)(parser->next++ - parser->tokens);
}

static inline void bd_descend(bd_parser *parser) {
    if (++parser->depth > BD_MAX_NESTING)
        bd_fail(parser->front, bd_here(parser),
                "this is nested deeper than the limit of %d; name the inner parts and use the names",
                BD_MAX_NESTING);
}

// Every pair of brackets goes through these two, which bound the recursion and link the pair.
static inline uint32_t bd_open(bd_parser *parser, bd_token_kind kind, const char *what) {
    bd_descend(parser);
    return bd_expect(parser, kind, what);
}

static inline void bd_close(bd_parser *parser, uint32_t open, bd_token_kind kind, const char *what) {
    parser->tokens[open].value = bd_expect(parser, kind, what);
    parser->depth--;
}

static inline void bd_note_chain(bd_parser *parser, uint32_t token, uint32_t length) {
    if (length > parser->front->longest_chain) {
        parser->front->longest_chain = length;
        parser->front->longest_chain_token = token;
    }
}

// parse_expression.c
void bd_parse_expression(bd_parser *parser);
void bd_parse_type(bd_parser *parser);
void bd_parse_call(bd_parser *parser);
void bd_parse_target(bd_parser *parser);

// Parses with `rule` and keeps the tree, whose root it returns.
uint32_t bd_parse_tree(bd_parser *parser, void (*rule)(bd_parser *));

// parse_attribute.c
bd_range bd_parse_attributes(bd_parser *parser);
void bd_check_attributes(bd_parser *parser, bd_range attributes, bd_site site, const char *site_name);
void bd_parse_diagnostic_control(bd_parser *parser);

// parse_statement.c
void bd_parse_body(bd_parser *parser, bd_declaration *function);

// parse_declaration.c
uint32_t bd_parse_new_name(bd_parser *parser);
bd_declaration *bd_begin_declaration(bd_parser *parser);
void bd_parse_const(bd_parser *parser, bd_declaration *declaration);
void bd_parse_assertion(bd_parser *parser, bd_declaration *declaration);
void bd_parse_qualifiers(bd_parser *parser, uint32_t qualifiers[2]);

#endif
