// Function bodies. They get no tree: the parser follows their scopes and records the names they use.
#include "wgsl/parser.h"

static void parse_statement(bd_parser *parser);

// ---- Scopes ------------------------------------------------------------------------------------

// Returns what leave_scope needs.
static uint32_t enter_scope(bd_parser *parser) {
    const uint32_t outer = parser->scope_start;
    parser->scope_start = parser->local_count;
    return outer;
}

static void leave_scope(bd_parser *parser, uint32_t outer) {
    while (parser->top_local >= parser->scope_start) {
        const bd_local *local = &parser->front->locals[parser->top_local];
        parser->front->meanings[parser->tokens[local->name].value] = local->shadowed;
        parser->top_local = local->below;
    }
    parser->scope_start = outer;
}

static bd_local *declare(bd_parser *parser, bd_local_kind kind, uint32_t name) {
    bd_front *front = parser->front;
    uint32_t *meaning = &front->meanings[parser->tokens[name].value];
    if (*meaning >= BD_MEANS_LOCAL + parser->scope_start)
        bd_fail(front, name, "'%.*s' is already declared in this scope; rename one of them",
                BD_SPELL(front, name));
    bd_local *local = &front->locals[parser->local_count];
    *local = (bd_local){
        .kind = kind & 0xff, .name = name & 0xffffff, .shadowed = *meaning, .below = parser->top_local};
    parser->top_local = parser->local_count++;
    *meaning = BD_MEANS_LOCAL + parser->top_local;
    return local;
}

// ---- Simple statements -------------------------------------------------------------------------

static const bd_declaration *add_constant(bd_parser *parser, void (*parse)(bd_parser *, bd_declaration *)) {
    bd_declaration *constant = *parser->next_constant = bd_begin_declaration(parser);
    parse(parser, constant);
    parser->next_constant = &constant->definition->next_constant;
    return constant;
}

// optionally_typed_ident: ident (':' type_specifier)?
static uint32_t parse_local_name(bd_parser *parser) {
    const uint32_t name = bd_parse_new_name(parser);
    if (bd_accept(parser, BD_TOKEN_COLON))
        bd_parse_type(parser);
    return name;
}

// let_statement: 'let' optionally_typed_ident '=' expression
static void parse_let(bd_parser *parser) {
    parser->next++;
    const uint32_t name = parse_local_name(parser);
    const uint32_t initializer = bd_expect(parser, BD_TOKEN_ASSIGN, "'='") + 1;
    bd_parse_expression(parser);
    declare(parser, BD_LOCAL_LET, name)->initializer = initializer;
}

// variable_statement: 'var' template_list? optionally_typed_ident ('=' expression)?
static void parse_variable(bd_parser *parser) {
    parser->next++;
    uint32_t qualifiers[2];
    bd_parse_qualifiers(parser, qualifiers);
    const uint32_t name = parse_local_name(parser), space = name - 2;
    if (parser->tokens[name - 1].kind == BD_TOKEN_CLOSE_TEMPLATE &&
        parser->tokens[space].kind == BD_TOKEN_NAME && parser->tokens[space].value != BD_WORD_function)
        bd_fail(parser->front, space,
                "a variable in a function is in the 'function' address space; "
                "declare this one outside the function");
    if (bd_accept(parser, BD_TOKEN_ASSIGN))
        bd_parse_expression(parser);
    else if (bd_here(parser) == name + 1)
        bd_fail_expected(parser, "':' and a type, or '=' and a value");
    declare(parser, BD_LOCAL_VAR, name);
}

// update_statement: call_phrase | '_' '=' expression
//                 | lhs_expression (('=' | compound_assignment_operator) expression | '++' | '--')
static void parse_update(bd_parser *parser) {
    if (bd_sees(parser, BD_TOKEN_NAME) &&
        (parser->next[1].kind == BD_TOKEN_OPEN_PAREN || parser->next[1].kind == BD_TOKEN_OPEN_TEMPLATE)) {
        bd_parse_call(parser);
        return;
    }
    if (bd_accept(parser, BD_TOKEN_UNDERSCORE)) {
        bd_expect(parser, BD_TOKEN_ASSIGN, "'='");
        bd_parse_expression(parser);
        return;
    }
    bd_parse_target(parser);
    const bd_token *sign = parser->next;
    if (bd_accept(parser, BD_TOKEN_ASSIGN) || bd_accept(parser, BD_TOKEN_COMPOUND_ASSIGN))
        bd_parse_expression(parser);
    else if ((sign->kind == BD_TOKEN_PLUS || sign->kind == BD_TOKEN_MINUS) && sign[1].kind == sign->kind &&
             sign[1].offset == sign->offset + 1)
        parser->next += 2;
    else
        bd_fail_expected(parser, "an assignment, '++', '--' or a call");
}

// for_init: let_statement | variable_statement | const_decl | update_statement
static void parse_declaration_or_update(bd_parser *parser) {
    if (bd_sees(parser, BD_TOKEN_LET)) {
        parse_let(parser);
    } else if (bd_sees(parser, BD_TOKEN_VAR)) {
        parse_variable(parser);
    } else if (bd_sees(parser, BD_TOKEN_CONST)) {
        const bd_declaration *constant = add_constant(parser, bd_parse_const);
        declare(parser, BD_LOCAL_CONST, constant->name)->constant = constant;
    } else {
        parse_update(parser);
    }
}

// jump_statement: 'break' | 'continue' | 'return' expression?
static void parse_jump(bd_parser *parser, bool allowed, const char *fault) {
    if (!allowed)
        bd_fail(parser->front, bd_here(parser), "'%.*s' %s", BD_SPELL(parser->front, bd_here(parser)),
                parser->in_continuing ? "cannot leave a 'continuing' block; end the block with 'break if'"
                                      : fault);
    parser->next++;
}

static void parse_return(bd_parser *parser) {
    const uint32_t keyword = bd_here(parser);
    parse_jump(parser, !parser->in_continuing, "");
    parser->returned = true;
    const bool has_value = !bd_sees(parser, BD_TOKEN_SEMICOLON);
    if (has_value)
        bd_parse_expression(parser);
    if (has_value != (parser->function->type != 0))
        bd_fail(parser->front, keyword,
                has_value ? "'%.*s' returns a value but has no return type; add '-> type'"
                          : "'%.*s' has a return type, so 'return' needs a value",
                BD_SPELL(parser->front, parser->function->name));
}

// ---- Blocks ------------------------------------------------------------------------------------

static void parse_statement_attributes(bd_parser *parser) {
    if (bd_sees(parser, BD_TOKEN_AT))
        bd_check_attributes(parser, bd_parse_attributes(parser), BD_SITE_STATEMENT, "a statement");
}

// block: attribute* '{' statement* ending? '}', in the current scope
static void parse_block(bd_parser *parser, void (*parse_ending)(bd_parser *)) {
    parse_statement_attributes(parser);
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_BRACE, "'{'");
    const bool unreachable = parser->unreachable;
    while (!bd_sees(parser, BD_TOKEN_CLOSE_BRACE) && !bd_sees(parser, BD_TOKEN_CONTINUING) &&
           !bd_sees(parser, BD_TOKEN_END) &&
           !(bd_sees(parser, BD_TOKEN_BREAK) && parser->next[1].kind == BD_TOKEN_IF))
        parse_statement(parser);
    parser->unreachable = unreachable;
    if (parse_ending && !bd_sees(parser, BD_TOKEN_CLOSE_BRACE))
        parse_ending(parser);
    bd_close(parser, open, BD_TOKEN_CLOSE_BRACE, "'}'");
}

// compound_statement: block, in a scope of its own
static void parse_compound(bd_parser *parser, void (*parse_ending)(bd_parser *)) {
    const uint32_t outer = enter_scope(parser);
    parse_block(parser, parse_ending);
    leave_scope(parser, outer);
}

// if_statement: 'if' expression compound_statement ('else' 'if' expression compound_statement)*
//               ('else' compound_statement)?
static void parse_if(bd_parser *parser) {
    const uint32_t first = bd_here(parser);
    for (uint32_t count = 1; bd_accept(parser, BD_TOKEN_IF); count++) {
        bd_note_chain(parser, first, count);
        bd_parse_expression(parser);
        parse_compound(parser, NULL);
        if (!bd_accept(parser, BD_TOKEN_ELSE))
            return;
    }
    parse_compound(parser, NULL);
}

// case_selectors: ('default' | expression) (',' ('default' | expression))* ','?
static unsigned parse_selectors(bd_parser *parser) {
    unsigned defaults = 0;
    do {
        if (bd_accept(parser, BD_TOKEN_DEFAULT))
            defaults++;
        else
            bd_parse_expression(parser);
    } while (bd_accept(parser, BD_TOKEN_COMMA) && !bd_sees(parser, BD_TOKEN_COLON) &&
             !bd_sees(parser, BD_TOKEN_OPEN_BRACE) && !bd_sees(parser, BD_TOKEN_AT));
    return defaults;
}

// switch_statement: 'switch' expression attribute* '{' (('case' case_selectors | 'default') ':'?
// compound_statement)+ '}'
static void parse_switch(bd_parser *parser) {
    const uint32_t keyword = bd_expect(parser, BD_TOKEN_SWITCH, "'switch'");
    bd_parse_expression(parser);
    parse_statement_attributes(parser);
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_BRACE, "'{'");
    const bool could_break = parser->can_break;
    parser->can_break = true;
    unsigned defaults = 0;
    while (bd_sees(parser, BD_TOKEN_CASE) || bd_sees(parser, BD_TOKEN_DEFAULT)) {
        defaults += parser->next++->kind == BD_TOKEN_CASE ? parse_selectors(parser) : 1;
        bd_accept(parser, BD_TOKEN_COLON);
        parse_compound(parser, NULL);
    }
    parser->can_break = could_break;
    bd_close(parser, open, BD_TOKEN_CLOSE_BRACE, "'case', 'default' or '}'");
    if (defaults != 1)
        bd_fail(parser->front, keyword, "a switch needs exactly one 'default', but this one has %u",
                defaults);
}

// break_if_statement: 'break' 'if' expression ';'
static void parse_break_if(bd_parser *parser) {
    bd_expect(parser, BD_TOKEN_BREAK, "'}'");
    bd_expect(parser, BD_TOKEN_IF, "'if'");
    bd_parse_expression(parser);
    bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
}

// continuing_statement: 'continuing' attribute* '{' statement* break_if_statement? '}'
static void parse_continuing(bd_parser *parser) {
    bd_expect(parser, BD_TOKEN_CONTINUING, "'continuing' or '}'");
    parser->can_break = parser->can_continue = false;
    parser->in_continuing = true;
    parse_compound(parser, parse_break_if);
}

// for_header: '(' for_init? ';' expression? ';' update_statement? ')'
static void parse_for_header(bd_parser *parser) {
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_PAREN, "'('");
    if (!bd_sees(parser, BD_TOKEN_SEMICOLON))
        parse_declaration_or_update(parser);
    bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
    parser->in_loop = true;
    if (!bd_sees(parser, BD_TOKEN_SEMICOLON))
        bd_parse_expression(parser);
    bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
    if (!bd_sees(parser, BD_TOKEN_CLOSE_PAREN))
        parse_update(parser);
    bd_close(parser, open, BD_TOKEN_CLOSE_PAREN, "')'");
}

// loop_statement: ('for' for_header | 'while' expression) compound_statement
//               | 'loop' attribute* '{' statement* continuing_statement? '}'
static void parse_loop(bd_parser *parser) {
    const bool in_loop = parser->in_loop, can_break = parser->can_break, can_continue = parser->can_continue,
               in_continuing = parser->in_continuing;
    const bd_token_kind keyword = parser->next++->kind;
    const uint32_t outer = enter_scope(parser);
    if (keyword == BD_TOKEN_FOR)
        parse_for_header(parser);
    parser->in_loop = parser->can_break = parser->can_continue = true;
    if (keyword == BD_TOKEN_WHILE)
        bd_parse_expression(parser);
    parse_compound(parser, keyword == BD_TOKEN_LOOP ? parse_continuing : NULL);
    leave_scope(parser, outer);
    parser->in_loop = in_loop;
    parser->can_break = can_break;
    parser->can_continue = can_continue;
    parser->in_continuing = in_continuing;
}

// statement: attribute* (if_statement | switch_statement | loop_statement) | compound_statement
//          | (for_init | jump_statement | 'discard' | const_assert)? ';'
static void parse_statement(bd_parser *parser) {
    const bool attributed = bd_sees(parser, BD_TOKEN_AT);
    parse_statement_attributes(parser);
    switch (parser->next->kind) {
    case BD_TOKEN_IF: parse_if(parser); return;
    case BD_TOKEN_SWITCH: parse_switch(parser); return;
    case BD_TOKEN_FOR:
    case BD_TOKEN_WHILE:
    case BD_TOKEN_LOOP: parse_loop(parser); return;
    case BD_TOKEN_OPEN_BRACE: parse_compound(parser, NULL); return;
    default: break;
    }
    if (attributed)
        bd_fail_expected(parser, "a block, 'if', 'switch' or a loop after the attribute");
    const bd_token_kind kind = parser->next->kind;
    switch (kind) {
    case BD_TOKEN_SEMICOLON: break;
    case BD_TOKEN_RETURN: parse_return(parser); break;
    case BD_TOKEN_BREAK: parse_jump(parser, parser->can_break, "must stand in a loop or a switch"); break;
    case BD_TOKEN_CONTINUE: parse_jump(parser, parser->can_continue, "must stand in a loop"); break;
    case BD_TOKEN_DISCARD:
        parser->function->routine->discards = bd_expect(parser, BD_TOKEN_DISCARD, "'discard'");
        break;
    case BD_TOKEN_CONST_ASSERT: add_constant(parser, bd_parse_assertion); break;
    default: parse_declaration_or_update(parser); break;
    }
    parser->unreachable |= kind == BD_TOKEN_RETURN || kind == BD_TOKEN_BREAK || kind == BD_TOKEN_CONTINUE ||
                           kind == BD_TOKEN_DISCARD;
    bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
}

// Parameters come into scope only here, after the whole header, and share the body's scope.
void bd_parse_body(bd_parser *parser, bd_declaration *function) {
    parser->function = function;
    parser->next_constant = &function->routine->first_constant;
    const uint32_t outer = enter_scope(parser);
    for (uint32_t i = function->fields.first; i < function->fields.end; i++)
        declare(parser, BD_LOCAL_PARAMETER, parser->front->typed_names[i].name)->position =
            i - function->fields.first;
    parse_statement_attributes(parser);
    function->routine->body = bd_here(parser);
    parser->returned = false;
    parse_block(parser, NULL);
    if (function->type && !parser->returned)
        bd_fail(parser->front, bd_here(parser) - 1,
                "'%.*s' has a return type but never returns a value; add 'return'",
                BD_SPELL(parser->front, function->name));
    leave_scope(parser, outer);
}
