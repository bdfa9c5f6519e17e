// Attributes: their arguments, and where each may stand.
#include "wgsl/parser.h"

#include "base/nearest.h"

typedef struct attribute_rule {
    uint16_t word;
    uint8_t sites;
    uint8_t fewest, most; // Arguments.
    bool takes_names;     // They are names with a meaning of their own, not expressions.
} attribute_rule;

enum { IO = BD_SITE_MEMBER | BD_SITE_VARYING };

static const attribute_rule rules[] = {
    {BD_WORD_group, BD_SITE_VAR, 1, 1, false},
    {BD_WORD_binding, BD_SITE_VAR, 1, 1, false},
    {BD_WORD_location, IO, 1, 1, false},
    {BD_WORD_builtin, IO, 1, 2, true},
    {BD_WORD_compute, BD_SITE_FUNCTION, 0, 0, false},
    {BD_WORD_workgroup_size, BD_SITE_FUNCTION, 1, 3, false},
    {BD_WORD_fragment, BD_SITE_FUNCTION, 0, 0, false},
    {BD_WORD_vertex, BD_SITE_FUNCTION, 0, 0, false},
    {BD_WORD_interpolate, IO, 1, 2, true},
    {BD_WORD_align, BD_SITE_MEMBER, 1, 1, false},
    {BD_WORD_size, BD_SITE_MEMBER, 1, 1, false},
    {BD_WORD_id, BD_SITE_OVERRIDE, 1, 1, false},
    {BD_WORD_invariant, IO, 0, 0, false},
    {BD_WORD_blend_src, BD_SITE_MEMBER, 1, 1, false},
    {BD_WORD_must_use, BD_SITE_FUNCTION, 0, 0, false},
    {BD_WORD_subgroup_size, BD_SITE_FUNCTION, 1, 1, false},
    {BD_WORD_diagnostic, BD_SITE_FUNCTION | BD_SITE_STATEMENT, 0, 0, true},
};

static const attribute_rule *find_rule(uint32_t word) {
    for (size_t i = 0; i < BD_COUNT(rules); i++)
        if (rules[i].word == word)
            return &rules[i];
    return NULL;
}

[[noreturn]] static void fail_unknown(bd_front *front, uint32_t token) {
    bd_nearest nearest = {.wanted = bd_token_text(front, token), .wanted_size = bd_token_size(front, token)};
    for (size_t i = 0; i < BD_COUNT(rules); i++)
        bd_nearest_offer(&nearest, bd_words[rules[i].word].text);
    if (nearest.best)
        bd_fail(front, token, "WGSL has no attribute @%.*s; did you mean @%s?", BD_SPELL(front, token),
                nearest.best);
    bd_fail(front, token, "WGSL has no attribute @%.*s; remove it", BD_SPELL(front, token));
}

// diagnostic_control: '(' severity ',' ident ('.' ident)? ','? ')'
void bd_parse_diagnostic_control(bd_parser *parser) {
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_PAREN, "'('");
    if (!bd_sees(parser, BD_TOKEN_NAME) || parser->next->value < BD_WORD_error ||
        parser->next->value > BD_WORD_off)
        bd_fail_expected(parser, "'error', 'warning', 'info' or 'off'");
    parser->next++;
    bd_expect(parser, BD_TOKEN_COMMA, "','");
    bd_expect(parser, BD_TOKEN_NAME, "a rule's name");
    if (bd_accept(parser, BD_TOKEN_DOT))
        bd_expect(parser, BD_TOKEN_NAME, "a rule's name");
    bd_accept(parser, BD_TOKEN_COMMA);
    bd_close(parser, open, BD_TOKEN_CLOSE_PAREN, "')'");
}

// arguments: '(' (argument (',' argument)* ','?)? ')'
static void parse_arguments(bd_parser *parser, bd_attribute *attribute, bool takes_names) {
    const uint32_t open = bd_open(parser, BD_TOKEN_OPEN_PAREN, "'('");
    while (!bd_sees(parser, BD_TOKEN_CLOSE_PAREN)) {
        const uint32_t argument = takes_names ? bd_expect(parser, BD_TOKEN_NAME, "a name")
                                              : bd_parse_tree(parser, bd_parse_expression);
        if (attribute->argument_count < BD_COUNT(attribute->arguments))
            attribute->arguments[attribute->argument_count] = argument;
        attribute->argument_count++;
        if (!bd_accept(parser, BD_TOKEN_COMMA))
            break;
    }
    bd_close(parser, open, BD_TOKEN_CLOSE_PAREN, "',' or ')'");
}

// attribute: '@' ident arguments? | '@' 'diagnostic' diagnostic_control
static void parse_attribute(bd_parser *parser, bd_attribute *attribute) {
    bd_front *front = parser->front;
    *attribute = (bd_attribute){.tokens.first = bd_expect(parser, BD_TOKEN_AT, "'@'")};
    if (bd_accept(parser, BD_TOKEN_DIAGNOSTIC)) {
        attribute->word = BD_WORD_diagnostic;
        bd_parse_diagnostic_control(parser);
    } else {
        const uint32_t name = bd_expect(parser, BD_TOKEN_NAME, "an attribute's name");
        const attribute_rule *rule = find_rule(parser->tokens[name].value);
        attribute->word = rule ? rule->word : 0;
        if (!rule && !(front->features & BD_FEATURE_UNKNOWN))
            fail_unknown(front, name);
        if (bd_sees(parser, BD_TOKEN_OPEN_PAREN) && (!rule || rule->most > 0))
            parse_arguments(parser, attribute, rule && rule->takes_names);
        if (rule && (attribute->argument_count < rule->fewest || attribute->argument_count > rule->most))
            bd_fail(front, name, "@%s takes %s, but has %u", bd_words[rule->word].text,
                    rule->most == 1   ? "one argument"
                    : rule->most == 2 ? "one or two arguments"
                                      : "one to three arguments",
                    (unsigned)attribute->argument_count);
    }
    attribute->tokens.end = bd_here(parser);
}

bd_range bd_parse_attributes(bd_parser *parser) {
    bd_front *front = parser->front;
    const uint32_t first = front->attribute_count;
    while (bd_sees(parser, BD_TOKEN_AT))
        parse_attribute(parser, &front->attributes[front->attribute_count++]);
    return (bd_range){first, front->attribute_count};
}

void bd_check_attributes(bd_parser *parser, bd_range attributes, bd_site site, const char *site_name) {
    uint32_t seen = 0;
    for (uint32_t i = attributes.first; i < attributes.end; i++) {
        bd_attribute *attribute = &parser->front->attributes[i];
        attribute->on_statement = site == BD_SITE_STATEMENT;
        const attribute_rule *rule = find_rule(attribute->word);
        if (!rule)
            continue;
        const char *name = bd_words[rule->word].text;
        const uint32_t bit = UINT32_C(1) << (rule - rules);
        if (!(rule->sites & site))
            bd_fail(parser->front, attribute->tokens.first, "@%s cannot stand on %s; remove it", name,
                    site_name);
        if (seen & bit && rule->word != BD_WORD_diagnostic)
            bd_fail(parser->front, attribute->tokens.first, "@%s is given twice; remove one", name);
        seen |= bit;
    }
}
