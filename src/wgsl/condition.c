// The conditions of #if and #elif: whole numbers, defined names, comparisons and logic.
#include "wgsl/compose.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(bd_line *line) {
    const char *at = line->spot.text + line->spot.offset;
    for (at += strspn(at, " \t"); at[0] == '/' && at[1] == '*';) {
        const char *end = at + 2;
        while (*end != '\n' && (end[0] != '*' || end[1] != '/'))
            end++;
        if (*end == '\n')
            break;
        at = end + 2 + strspn(end + 2, " \t");
    }
    line->spot.offset = (size_t)(at - line->spot.text);
    return at;
}

bool bd_line_accept(bd_line *line, const char *symbol) {
    const bool found = strncmp(skip_blanks(line), symbol, strlen(symbol)) == 0;
    line->spot.offset += found ? strlen(symbol) : 0;
    return found;
}

void bd_line_end(bd_line *line) {
    if (*skip_blanks(line) != '\n' && !bd_line_accept(line, "//"))
        bd_fail_spot(line->front, line->spot,
                     "the directive should end here; move the rest to a line of its own");
}

size_t bd_line_peek_name(bd_line *line) {
    const unsigned char *start = (const unsigned char *)skip_blanks(line), *at = start;
    while (*at == '_' || *at >= 0x80 || (*at >= '0' && *at <= '9') ||
           ((*at | ' ') >= 'a' && (*at | ' ') <= 'z'))
        at++;
    return (size_t)(at - start);
}

const bd_define *bd_find_define(bd_front *front, const bd_module_desc *desc, const char *name, size_t size) {
    bd_spend(front, desc->define_count);
    for (size_t i = desc->define_count; i-- > 0;)
        if (strncmp(desc->defines[i].name, name, size) == 0 && desc->defines[i].name[size] == '\0')
            return &desc->defines[i];
    return NULL;
}

static const char *read_name(bd_line *line, size_t *size) {
    *size = bd_line_peek_name(line);
    if (*size == 0)
        bd_fail_spot(line->front, line->spot, "expected a name or a number");
    line->spot.offset += *size;
    return line->spot.text + line->spot.offset - *size;
}

bool bd_read_defined(bd_line *line) {
    size_t size;
    const char *name = read_name(line, &size);
    return bd_find_define(line->front, line->desc, name, size) != NULL;
}

static bool spells(const char *text, size_t size, const char *word) {
    return size == strlen(word) && memcmp(text, word, size) == 0;
}

// `true`, `false`, or an integer as WGSL writes one.
static bool read_number(const char *text, size_t size, long long *number) {
    *number = spells(text, size, "true");
    if (*number || spells(text, size, "false"))
        return true;
    char *end;
    errno = 0;
    *number = strtoll(text, &end, size > 2 && (text[1] | ' ') == 'x' ? 16 : 10);
    return errno == 0 && end > text && end + (*end == 'u' || *end == 'i') == text + size;
}

static long long read_or(bd_line *line, unsigned depth);

static void close_paren(bd_line *line) {
    if (!bd_line_accept(line, ")"))
        bd_fail_spot(line->front, line->spot, "expected ')'");
}

// unary: '!' unary | '-' unary | '(' or ')' | 'defined' (name | '(' name ')') | number | name
static long long read_unary(bd_line *line, unsigned depth) {
    if (depth > 64)
        bd_fail_spot(line->front, line->spot, "this condition is nested deeper than the limit of 64");
    if (bd_line_accept(line, "!"))
        return !read_unary(line, depth + 1);
    if (bd_line_accept(line, "-"))
        return (long long)(0 - (unsigned long long)read_unary(line, depth + 1));
    long long number;
    if (bd_line_accept(line, "(")) {
        number = read_or(line, depth + 1);
        close_paren(line);
        return number;
    }
    const bd_spot spot = line->spot;
    size_t size;
    const char *name = read_name(line, &size);
    if (spells(name, size, "defined")) {
        const bool bracketed = bd_line_accept(line, "(");
        number = bd_read_defined(line);
        if (bracketed)
            close_paren(line);
        return number;
    }
    if (read_number(name, size, &number))
        return number;
    if (*name <= '9' && *name >= '0')
        bd_fail_spot(line->front, spot, "a condition takes only whole numbers of up to 64 bits");
    const bd_define *define = bd_find_define(line->front, line->desc, name, size);
    if (!define || !define->value)
        return define != NULL;
    if (!read_number(define->value, strlen(define->value), &number))
        bd_fail_spot(
            line->front, spot,
            "%s is defined as '%s', but a condition needs a whole number, true or false; or use #ifdef",
            define->name, define->value);
    return number;
}

// comparison: unary (('==' | '!=' | '<=' | '>=' | '<' | '>') unary)?
static long long read_comparison(bd_line *line, unsigned depth) {
    static const struct {
        const char *symbol;
        bool less, equal, greater;
    } comparisons[] = {{"==", 0, 1, 0}, {"!=", 1, 0, 1}, {"<=", 1, 1, 0},
                       {">=", 0, 1, 1}, {"<", 1, 0, 0},  {">", 0, 0, 1}};
    const long long left = read_unary(line, depth);
    for (size_t i = 0; i < BD_COUNT(comparisons); i++) {
        if (bd_line_accept(line, comparisons[i].symbol)) {
            const long long right = read_unary(line, depth);
            return left < right    ? comparisons[i].less
                   : left == right ? comparisons[i].equal
                                   : comparisons[i].greater;
        }
    }
    return left;
}

// and: comparison ('&&' comparison)*
static long long read_and(bd_line *line, unsigned depth) {
    long long value = read_comparison(line, depth);
    while (bd_line_accept(line, "&&"))
        value = read_comparison(line, depth) && value;
    return value;
}

// or: and ('||' and)*
static long long read_or(bd_line *line, unsigned depth) {
    long long value = read_and(line, depth);
    while (bd_line_accept(line, "||"))
        value = read_and(line, depth) || value;
    return value;
}

bool bd_read_condition(bd_line *line) {
    const size_t start = line->spot.offset;
    const bool truth = read_or(line, 0) != 0;
    bd_spend(line->front, 8 * (line->spot.offset - start));
    return truth;
}
