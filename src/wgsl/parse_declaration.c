// Directives and module-scope declarations.
#include "wgsl/parser.h"

#include "wgsl/extensions.h"

#include <string.h>

void bd_fail_expected(bd_parser *parser, const char *what) {
    bd_front *front = parser->front;
    const uint32_t token = bd_here(parser);
    if (bd_sees(parser, BD_TOKEN_END))
        bd_fail(front, token, "expected %s, but the text ends here", what);
    bd_fail(front, token, "expected %s, but found '%.*s'", what, BD_SPELL(front, token));
}

// ident, where it is being declared
uint32_t bd_parse_new_name(bd_parser *parser) {
    bd_front *front = parser->front;
    const uint32_t name = bd_here(parser);
    if (parser->next->kind < BD_TOKEN_NAME ||
        (bd_sees(parser, BD_TOKEN_NAME) && bd_symbol_role(parser->next->value) == BD_ROLE_RESERVED))
        bd_fail(front, name, "'%.*s' is a reserved word of WGSL; choose another name", BD_SPELL(front, name));
    bd_expect(parser, BD_TOKEN_NAME, "a name");
    if (memcmp(bd_token_text(front, name), "__", 2) == 0)
        bd_fail(front, name, "a name cannot start with two underscores; remove one");
    return name;
}

bd_declaration *bd_begin_declaration(bd_parser *parser) {
    bd_declaration *declaration = BD_TAKE(parser->front, bd_declaration, 1);
    *declaration = (bd_declaration){.tokens.first = bd_here(parser), .uses.first = parser->use_count};
    return declaration;
}

// Takes the keyword, and gives the declaration the part that its kind has.
static void parse_keyword(bd_parser *parser, bd_declaration *declaration, bd_declaration_kind kind) {
    parser->next++;
    declaration->kind = kind;
    if (kind == BD_DECLARATION_FUNCTION)
        *(declaration->routine = BD_TAKE(parser->front, bd_routine, 1)) = (bd_routine){0};
    else if (kind != BD_DECLARATION_STRUCT)
        *(declaration->definition = BD_TAKE(parser->front, bd_definition, 1)) = (bd_definition){0};
}

// optionally_typed_ident ('=' expression)?
static void parse_type_and_initializer(bd_parser *parser, bd_declaration *declaration) {
    if (bd_accept(parser, BD_TOKEN_COLON))
        declaration->type = bd_parse_tree(parser, bd_parse_type);
    if (bd_sees(parser, BD_TOKEN_ASSIGN) || declaration->kind == BD_DECLARATION_CONST || !declaration->type) {
        declaration->equals = bd_expect(parser, BD_TOKEN_ASSIGN, declaration->type ? "'='" : "':' or '='");
        declaration->initializer = bd_parse_tree(parser, bd_parse_expression);
    }
}

// const_decl: 'const' optionally_typed_ident '=' expression
void bd_parse_const(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_CONST);
    declaration->name = bd_parse_new_name(parser);
    parse_type_and_initializer(parser, declaration);
}

// override_decl: 'override' optionally_typed_ident ('=' expression)?
static void parse_override(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_OVERRIDE);
    declaration->name = bd_parse_new_name(parser);
    parse_type_and_initializer(parser, declaration);
}

// qualifiers: ('<' expression (',' expression)? ','? '>')?
void bd_parse_qualifiers(bd_parser *parser, uint32_t qualifiers[2]) {
    if (!bd_sees(parser, BD_TOKEN_OPEN_TEMPLATE))
        return;
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_TEMPLATE, "'<'");
    qualifiers[0] = bd_parse_tree(parser, bd_parse_expression);
    if (bd_accept(parser, BD_TOKEN_COMMA) && !bd_sees(parser, BD_TOKEN_CLOSE_TEMPLATE)) {
        qualifiers[1] = bd_parse_tree(parser, bd_parse_expression);
        bd_accept(parser, BD_TOKEN_COMMA);
    }
    bd_close(parser, open, BD_TOKEN_CLOSE_TEMPLATE, "'>'");
}

// global_variable_decl: 'var' qualifiers optionally_typed_ident ('=' expression)?
static void parse_variable(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_VAR);
    bd_parse_qualifiers(parser, declaration->definition->qualifiers);
    declaration->name = bd_parse_new_name(parser);
    parse_type_and_initializer(parser, declaration);
}

// type_alias_decl: 'alias' ident '=' type_specifier
static void parse_alias(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_ALIAS);
    declaration->name = bd_parse_new_name(parser);
    bd_expect(parser, BD_TOKEN_ASSIGN, "'='");
    declaration->type = bd_parse_tree(parser, bd_parse_type);
}

// const_assert: 'const_assert' expression
void bd_parse_assertion(bd_parser *parser, bd_declaration *declaration) {
    declaration->name = declaration->equals = bd_here(parser);
    parse_keyword(parser, declaration, BD_DECLARATION_ASSERTION);
    declaration->initializer = bd_parse_tree(parser, bd_parse_expression);
}

// typed_names: (attribute* ident ':' type_specifier (',' | before `close`))*
static bd_range parse_typed_names(bd_parser *parser, bd_token_kind close, bd_site site,
                                  const char *site_name) {
    const uint32_t first = parser->typed_name_count;
    while (!bd_sees(parser, close)) {
        bd_typed_name field = {.tokens.first = bd_here(parser)};
        field.attributes = bd_parse_attributes(parser);
        bd_check_attributes(parser, field.attributes, site, site_name);
        field.name = bd_parse_new_name(parser);
        bd_expect(parser, BD_TOKEN_COLON, "':' and a type");
        field.type = bd_parse_tree(parser, bd_parse_type);
        field.tokens.end = bd_here(parser);
        parser->front->typed_names[parser->typed_name_count++] = field;
        if (!bd_accept(parser, BD_TOKEN_COMMA))
            break;
    }
    return (bd_range){first, parser->typed_name_count};
}

// No local is in scope at a struct, so the bit that marks locals is free to mark its members.
static void check_member_names(bd_parser *parser, bd_range members) {
    bd_front *front = parser->front;
    for (uint32_t i = members.first; i < members.end; i++) {
        const uint32_t name = front->typed_names[i].name;
        uint32_t *meaning = &front->meanings[parser->tokens[name].value];
        if (*meaning & BD_MEANS_LOCAL)
            bd_fail(front, name, "the struct already has a member called '%.*s'; rename one of them",
                    BD_SPELL(front, name));
        *meaning |= BD_MEANS_LOCAL;
    }
    for (uint32_t i = members.first; i < members.end; i++)
        front->meanings[parser->tokens[front->typed_names[i].name].value] &= ~BD_MEANS_LOCAL;
}

// struct_decl: 'struct' ident '{' typed_names '}'
static void parse_struct(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_STRUCT);
    declaration->name = bd_parse_new_name(parser);
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_BRACE, "'{'");
    if (bd_sees(parser, BD_TOKEN_CLOSE_BRACE))
        bd_fail(parser->front, declaration->name, "a struct needs at least one member");
    declaration->fields =
        parse_typed_names(parser, BD_TOKEN_CLOSE_BRACE, BD_SITE_MEMBER, "a struct's member");
    bd_close(parser, open, BD_TOKEN_CLOSE_BRACE, "',' or '}'");
    check_member_names(parser, declaration->fields);
}

// function_decl: 'fn' ident '(' typed_names ')' ('->' attribute* type_specifier)? compound_statement
static void parse_function(bd_parser *parser, bd_declaration *declaration) {
    parse_keyword(parser, declaration, BD_DECLARATION_FUNCTION);
    declaration->name = bd_parse_new_name(parser);
    bd_routine *routine = declaration->routine;
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_PAREN, "'('");
    declaration->fields = parse_typed_names(parser, BD_TOKEN_CLOSE_PAREN, BD_SITE_VARYING, "a parameter");
    bd_close(parser, open, BD_TOKEN_CLOSE_PAREN, "',' or ')'");
    if (bd_accept(parser, BD_TOKEN_ARROW)) {
        routine->result_attributes = bd_parse_attributes(parser);
        bd_check_attributes(parser, routine->result_attributes, BD_SITE_VARYING, "a return type");
        declaration->type = bd_parse_tree(parser, bd_parse_type);
    }
    bd_parse_body(parser, declaration);
}

static void add_declaration(bd_parser *parser, bd_declaration *declaration) {
    bd_front *front = parser->front;
    if (declaration->kind != BD_DECLARATION_ASSERTION) {
        uint32_t *meaning = &front->meanings[parser->tokens[declaration->name].value];
        if (*meaning) {
            const bd_place earlier = bd_place_of(front, front->declarations[*meaning]->name);
            bd_fail(front, declaration->name, "'%.*s' is already declared at %s:%u; rename one of them",
                    BD_SPELL(front, declaration->name), front->module.files[earlier.file].path,
                    (unsigned)earlier.line);
        }
        *meaning = front->declaration_end;
    }
    front->declarations[front->declaration_end++] = declaration;
    front->kind_counts[declaration->kind]++;
}

// global_decl: attribute* (global_variable_decl ';' | override_decl ';' | function_decl)
//            | const_decl ';' | type_alias_decl ';' | const_assert ';' | struct_decl
static void parse_declaration(bd_parser *parser) {
    static const struct {
        void (*parse)(bd_parser *, bd_declaration *);
        const char *name;
        bd_site site;
        bool ends_in_brace;
    } forms[BD_TOKEN_NAME] = {
        [BD_TOKEN_VAR] = {parse_variable, "a variable", BD_SITE_VAR, false},
        [BD_TOKEN_OVERRIDE] = {parse_override, "an override", BD_SITE_OVERRIDE, false},
        [BD_TOKEN_CONST] = {bd_parse_const, "a const", BD_SITE_OTHER, false},
        [BD_TOKEN_ALIAS] = {parse_alias, "an alias", BD_SITE_OTHER, false},
        [BD_TOKEN_CONST_ASSERT] = {bd_parse_assertion, "a const_assert", BD_SITE_OTHER, false},
        [BD_TOKEN_STRUCT] = {parse_struct, "a struct", BD_SITE_OTHER, true},
        [BD_TOKEN_FN] = {parse_function, "a function", BD_SITE_FUNCTION, true},
    };
    bd_declaration *declaration = bd_begin_declaration(parser);
    declaration->attributes = bd_parse_attributes(parser);
    const bd_token_kind keyword = parser->next->kind;
    if (keyword == BD_TOKEN_LET)
        bd_fail(parser->front, bd_here(parser), "'let' belongs inside a function; write 'const' here");
    if (keyword >= BD_TOKEN_NAME || !forms[keyword].parse)
        bd_fail_expected(parser, "'fn', 'var', 'const', 'override', 'struct', 'alias' or 'const_assert'");
    bd_check_attributes(parser, declaration->attributes, forms[keyword].site, forms[keyword].name);
    forms[keyword].parse(parser, declaration);
    if (!forms[keyword].ends_in_brace)
        bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
    declaration->tokens.end = bd_here(parser);
    declaration->uses.end = parser->use_count;
    add_declaration(parser, declaration);
}

static uint32_t file_of_last_declaration(bd_parser *parser) {
    const bd_front *front = parser->front;
    const uint32_t name = front->declarations[front->declaration_end - 1]->name;
    return bd_place_at(front, &parser->declaration_cursor, parser->tokens[name].offset).file;
}

// global_directive: ('diagnostic' diagnostic_control | ('enable' | 'requires') ident (',' ident)* ','?) ';'
static void parse_directive(bd_parser *parser) {
    bd_front *front = parser->front;
    const uint32_t first = bd_here(parser);
    const bool late = front->declaration_end > 1;
    if (late && file_of_last_declaration(parser) == bd_place_of(front, first).file)
        bd_fail(front, first, "'%.*s' must come before every declaration; move it to the top of the file",
                BD_SPELL(front, first));
    if (parser->next++->kind == BD_TOKEN_DIAGNOSTIC) {
        bd_parse_diagnostic_control(parser);
    } else {
        do
            bd_expect(parser, BD_TOKEN_NAME, "a name");
        while (bd_accept(parser, BD_TOKEN_COMMA) && !bd_sees(parser, BD_TOKEN_SEMICOLON));
    }
    const uint32_t last = bd_expect(parser, BD_TOKEN_SEMICOLON, "';'");
    front->directives[front->directive_count++] = (bd_directive){{first, last + 1}, late};
}

static bd_parser begin(bd_front *front) {
    const uint32_t *counts = front->token_counts;
    const uint32_t values = counts[BD_TOKEN_VAR] + counts[BD_TOKEN_CONST];
    const uint32_t declarations = values + counts[BD_TOKEN_OVERRIDE] + counts[BD_TOKEN_ALIAS] +
                                  counts[BD_TOKEN_STRUCT] + counts[BD_TOKEN_FN] +
                                  counts[BD_TOKEN_CONST_ASSERT];
    uint32_t nodeless =
        counts[BD_TOKEN_CLOSE_PAREN] + counts[BD_TOKEN_CLOSE_BRACKET] + counts[BD_TOKEN_OPEN_BRACE];
    for (bd_token_kind keyword = 0; keyword < BD_TOKEN_NAME; keyword++)
        nodeless += keyword == BD_TOKEN_TRUE || keyword == BD_TOKEN_FALSE ? 0 : counts[keyword];
    for (bd_token_kind kind = BD_TOKEN_CLOSE_BRACE; kind <= BD_TOKEN_COMPOUND_ASSIGN; kind++)
        nodeless += counts[kind];
    front->meanings = memset(BD_TAKE(front, uint32_t, bd_symbol_count(front)), 0,
                             bd_symbol_count(front) * sizeof(uint32_t));
    front->uses = BD_TAKE(front, bd_use, counts[BD_TOKEN_NAME]);
    front->nodes = BD_TAKE(front, bd_node, front->tokens.count - nodeless);
    front->attributes = BD_TAKE(front, bd_attribute, counts[BD_TOKEN_AT]);
    front->typed_names = BD_TAKE(front, bd_typed_name, counts[BD_TOKEN_COLON]);
    front->locals = BD_TAKE(front, bd_local, 1 + values + counts[BD_TOKEN_LET] + counts[BD_TOKEN_COLON]);
    front->declarations = BD_TAKE(front, bd_declaration *, 2 + declarations);
    front->directives =
        BD_TAKE(front, bd_directive,
                counts[BD_TOKEN_ENABLE] + counts[BD_TOKEN_REQUIRES] + counts[BD_TOKEN_DIAGNOSTIC]);
    front->declaration_end = 1;
    front->directive_count = front->attribute_count = front->longest_chain = 0;
    memset(front->kind_counts, 0, sizeof front->kind_counts);
    return (bd_parser){.front = front,
                       .tokens = front->tokens.items,
                       .next = front->tokens.items + 1,
                       .node_count = 1,
                       .local_count = 1};
}

// translation_unit: global_directive* (global_decl | ';')*
void bd_parse(bd_front *front) {
    bd_parser parser = begin(front);
    front->features = bd_find_features(front);
    while (!bd_sees(&parser, BD_TOKEN_END)) {
        if (bd_sees(&parser, BD_TOKEN_ENABLE) || bd_sees(&parser, BD_TOKEN_REQUIRES) ||
            bd_sees(&parser, BD_TOKEN_DIAGNOSTIC))
            parse_directive(&parser);
        else if (!bd_accept(&parser, BD_TOKEN_SEMICOLON))
            parse_declaration(&parser);
    }
    front->local_end = parser.local_count;
}

uint32_t bd_parse_lone_expression(bd_front *front) {
    bd_parser parser = begin(front);
    const uint32_t root = bd_parse_tree(&parser, bd_parse_expression);
    bd_expect(&parser, BD_TOKEN_END, "an operator or the end of the expression");
    return root;
}
