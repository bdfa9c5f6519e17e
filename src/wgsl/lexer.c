// From text to tokens. Names become symbols here, and template lists are told from comparisons.
#include "wgsl/front.h"
#include "wgsl/scan.h"
#include "wgsl/unicode.h"

#include <string.h>

enum { LETTER = 1, DIGIT = 2, HEX_LETTER = 4, BLANK = 8, LONGEST_PROBE = 160 };

#define L LETTER
#define H (LETTER | HEX_LETTER)
#define D DIGIT
#define B BLANK
// clang-format off
static const uint8_t classes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, B, B, B, B, B, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    B, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, D, D, D, D, D, D, D, D, D, D, 0, 0, 0, 0, 0, 0,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, 0, 0, 0, 0, L,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, 0, 0, 0, 0, 0,
};
// clang-format on
#undef L
#undef H
#undef D
#undef B

static bool is(char byte, unsigned class) {
    return classes[(unsigned char)byte] & class;
}

static const char *skip(const char *at, unsigned class) {
    while (is(*at, class))
        at++;
    return at;
}

static size_t offset_of(const bd_front *front, const char *at) {
    return (size_t)(at - front->module.source);
}

// ---- Symbols -----------------------------------------------------------------------------------

static constexpr uint32_t SYMBOL_BITS = 0xffffff;

// An open-addressed table of symbols plus one. It starts as a copy of the one that holds the words.
// Above a name's symbol stands the top of its hash, so that most other names are told apart unread.
typedef struct symbol_table {
    uint32_t *slots;
    uint32_t mask;
    uint32_t limit; // The symbol count at which it grows.
} symbol_table;

static const char *symbol_text(const bd_front *front, uint32_t symbol, size_t *size) {
    if (symbol < BD_WORD_COUNT) {
        *size = bd_words[symbol].size;
        return bd_words[symbol].text;
    }
    const bd_range name = front->names.items[symbol - BD_WORD_COUNT];
    *size = name.end - name.first;
    return front->module.source + name.first;
}

static void grow(bd_front *front, symbol_table *table) {
    const size_t slot_count = ((size_t)table->mask + 1) * 2;
    BD_RESERVE(front, front->symbol_slots, slot_count);
    table->slots = memset(front->symbol_slots.items, 0, slot_count * sizeof(uint32_t));
    table->mask = (uint32_t)slot_count - 1;
    table->limit = (uint32_t)slot_count / 2;
    for (uint32_t symbol = 0; symbol < bd_symbol_count(front); symbol++) {
        size_t size;
        const char *text = symbol_text(front, symbol, &size);
        const uint32_t hash = bd_name_hash(text, size);
        uint32_t slot = hash;
        while (table->slots[slot & table->mask])
            slot++;
        table->slots[slot & table->mask] = (hash & ~SYMBOL_BITS) | (symbol + 1);
    }
}

static bool spells(const bd_front *front, uint32_t symbol, const char *text, size_t size) {
    size_t known_size;
    const char *known = symbol_text(front, symbol, &known_size);
    return known_size == size && bd_load_head(known, size) == bd_load_head(text, size) &&
           (size <= 8 || memcmp(known, text, size) == 0);
}

static uint32_t intern(bd_front *front, symbol_table *table, const char *text, size_t size) {
    const uint32_t hash = bd_name_hash(text, size);
    uint32_t slot = hash;
    for (uint32_t entry; (entry = table->slots[slot & table->mask]) != 0; slot++) {
        if ((entry <= BD_WORD_COUNT || (entry ^ hash) <= SYMBOL_BITS) &&
            spells(front, (entry & SYMBOL_BITS) - 1, text, size))
            return (entry & SYMBOL_BITS) - 1;
        // Chance never makes a run this long in a table that is half empty.
        if (slot - hash == LONGEST_PROBE)
            bd_fail_budget(front);
    }
    const uint32_t symbol = bd_symbol_count(front), offset = (uint32_t)offset_of(front, text);
    BD_PUSH(front, front->names, (bd_range){offset, offset + (uint32_t)size});
    table->slots[slot & table->mask] = (hash & ~SYMBOL_BITS) | (symbol + 1);
    if (bd_symbol_count(front) == table->limit)
        grow(front, table);
    return symbol;
}

// ---- Comments, names and numbers ---------------------------------------------------------------

static size_t decode(bd_front *front, const char *at, uint32_t *point) {
    const size_t size = bd_utf8_decode(at, point);
    if (size == 0)
        bd_fail_offset(front, offset_of(front, at), "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                       (unsigned char)*at);
    if (*point == 0 && offset_of(front, at) < front->module.source_size)
        bd_fail_offset(front, offset_of(front, at), "WGSL cannot hold a NUL byte; remove it");
    return size;
}

static const char *skip_line_comment(bd_front *front, const char *at) {
    for (;;) {
        // Eight bytes at a time while all are from ' ' to DEL.
        for (uint64_t bytes;
             bytes = bd_load_bytes(at), !((bytes | (bytes - BD_EACH_BYTE(' '))) & BD_EACH_BYTE(0x80));)
            at += 8;
        while ((signed char)*at >= ' ')
            at++;
        if (*at == '\n')
            return at;
        uint32_t point;
        const size_t size = decode(front, at, &point);
        if (point == 0 || bd_breaks_line(point))
            return at;
        at += size;
    }
}

static const char *skip_block_comment(bd_front *front, const char *start) {
    const char *at = start + 2;
    for (size_t depth = 1; depth > 0;) {
        while ((signed char)*at > 0 && *at != '*' && *at != '/')
            at++;
        if ((at[0] == '/' && at[1] == '*') || (at[0] == '*' && at[1] == '/')) {
            depth = at[0] == '/' ? depth + 1 : depth - 1;
            at += 2;
            continue;
        }
        uint32_t point;
        at += decode(front, at, &point);
        if (point == 0)
            bd_fail_offset(front, offset_of(front, start),
                           "this comment never ends; comments nest, so each '/*' needs its own '*/'");
    }
    return at;
}

static const char *skip_unicode_name(bd_front *front, const char *at) {
    while ((unsigned char)*at >= 0x80) {
        uint32_t point;
        const size_t size = decode(front, at, &point);
        if (bd_classify(point) == BD_NAME_NEVER)
            break;
        at = skip(at + size, LETTER | DIGIT);
    }
    return at;
}

// For a character that starts no ASCII token: the end of the blank, or `at` if a name starts here.
static const char *skip_unicode_blank(bd_front *front, const char *at) {
    uint32_t point;
    const size_t size = decode(front, at, &point);
    if (bd_breaks_line(point) || point == 0x200e || point == 0x200f)
        return at + size;
    if (point == '#')
        bd_fail_offset(front, offset_of(front, at), "'#' starts a directive only at the start of a line");
    if (point == '?')
        bd_fail_offset(front, offset_of(front, at),
                       "WGSL has no '?:'; write select(if_false, if_true, condition)");
    if (bd_classify(point) != BD_NAME_STARTS)
        bd_fail_offset(front, offset_of(front, at),
                       "the character '%.*s' (U+%04X) has no meaning in WGSL; remove it", (int)size, at,
                       (unsigned)point);
    return at;
}

// number: digits ('.' digits?)? exponent? suffix?, or the same after '0x' with 'p' for 'e'
static const char *skip_number(bd_front *front, const char *start, unsigned *kind) {
    const bool hex = start[0] == '0' && (start[1] | ' ') == 'x';
    const unsigned digit = hex ? DIGIT | HEX_LETTER : DIGIT;
    const char *digits = hex ? start + 2 : start, *at = skip(digits, digit);
    const bool point = *at == '.';
    if (point)
        at = skip(at + 1, digit);
    bool wrong = at - digits == point;
    const bool exponent = (*at | ' ') == (hex ? 'p' : 'e');
    if (exponent) {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        wrong |= !is(*at, DIGIT);
        at = skip(at, DIGIT);
    }
    const bool real_suffix = (*at == 'f' || *at == 'h') && (!hex || exponent);
    if (real_suffix || (!point && !exponent && (*at == 'i' || *at == 'u')))
        at++;
    if (wrong || is(*at, LETTER | DIGIT))
        bd_fail_offset(front, offset_of(front, start),
                       "'%.*s' is not a number; write it like 12, 12u, 0x1f, 1.5 or 2e-3f",
                       (int)BD_MIN(skip(at, LETTER | DIGIT) - start, 40), start);
    if (!point && !exponent && start[0] == '0' && is(start[1], DIGIT))
        bd_fail_offset(front, offset_of(front, start), "a whole number cannot start with 0; remove the zero");
    *kind = point || exponent || real_suffix ? BD_TOKEN_REAL : BD_TOKEN_INTEGER;
    return at;
}

// ---- Template lists ----------------------------------------------------------------------------
//
// A '<' after a name opens a template list if a '>' follows in the same brackets, with no '&&',
// '||', '=', ';', ':' or '{' between. The candidates and the open brackets form a stack that is
// linked through the tokens' values; `top` is 0 when it is empty.

static uint32_t drop_candidates(const bd_token *tokens, uint32_t top) {
    while (tokens[top].kind == BD_TOKEN_LESS)
        top = tokens[top].value;
    return top;
}

// ---- Tokens ------------------------------------------------------------------------------------

// What an operator's first character makes alone, before '=' and when doubled.
static const struct {
    uint8_t alone, with_equals, doubled;
} operators[128] = {
    ['*'] = {BD_TOKEN_STAR, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['/'] = {BD_TOKEN_SLASH, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['%'] = {BD_TOKEN_PERCENT, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['+'] = {BD_TOKEN_PLUS, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['-'] = {BD_TOKEN_MINUS, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['^'] = {BD_TOKEN_XOR, BD_TOKEN_COMPOUND_ASSIGN, 0},
    ['&'] = {BD_TOKEN_AND, BD_TOKEN_COMPOUND_ASSIGN, BD_TOKEN_AND_AND},
    ['|'] = {BD_TOKEN_OR, BD_TOKEN_COMPOUND_ASSIGN, BD_TOKEN_OR_OR},
    ['<'] = {BD_TOKEN_LESS, BD_TOKEN_LESS_EQUAL, BD_TOKEN_SHIFT_LEFT},
    ['>'] = {BD_TOKEN_GREATER, BD_TOKEN_GREATER_EQUAL, BD_TOKEN_SHIFT_RIGHT},
    ['!'] = {BD_TOKEN_BANG, BD_TOKEN_NOT_EQUAL, 0},
    ['='] = {BD_TOKEN_ASSIGN, BD_TOKEN_EQUAL, 0},
};

typedef struct lexer {
    bd_front *front;
    bd_token *tokens;
    const char *at;
    uint32_t count, top;
} lexer;

// Adds the token that runs from `at` to `end`.
static inline void add(lexer *self, unsigned kind, const char *end, uint32_t value) {
    self->tokens[self->count++] =
        (bd_token){kind & 0xff, (uint32_t)offset_of(self->front, self->at) & 0xffffff, value};
    self->front->token_counts[kind]++;
    self->at = end;
}

static inline void add_sized(lexer *self, unsigned kind, const char *end) {
    add(self, kind, end, (uint32_t)(end - self->at));
}

// Adds a token of one character, after which the stack of candidates is `top`.
static inline void add_mark(lexer *self, unsigned kind, uint32_t top) {
    add(self, kind, self->at + 1, 1);
    self->top = top;
}

static inline void push_mark(lexer *self, unsigned kind) {
    add(self, kind, self->at + 1, self->top);
    self->top = self->count - 1;
}

static inline void close_bracket(lexer *self, unsigned kind) {
    add_mark(self, kind, self->tokens[drop_candidates(self->tokens, self->top)].value);
}

static inline void scan_operator(lexer *self) {
    const char *at = self->at;
    const unsigned char first = (unsigned char)*at;
    unsigned kind = operators[first].alone;
    if (at[1] == '=') {
        kind = operators[first].with_equals, at++;
    } else if (at[1] == at[0] && operators[first].doubled) {
        kind = operators[first].doubled, at++;
        if (kind >= BD_TOKEN_AND_AND)
            self->top = drop_candidates(self->tokens, self->top);
        else if (at[1] == '=')
            kind = BD_TOKEN_COMPOUND_ASSIGN, at++;
    } else if (at[1] == '>' && first == '-') {
        kind = BD_TOKEN_ARROW, at++;
    }
    if (kind == BD_TOKEN_ASSIGN || kind == BD_TOKEN_COMPOUND_ASSIGN)
        self->top = 0;
    add_sized(self, kind, at + 1);
}

static inline void scan_number(lexer *self) {
    unsigned kind;
    const char *end = skip_number(self->front, self->at, &kind);
    add_sized(self, kind, end);
}

// Takes a token or a comment that starts with ASCII punctuation. False if none starts here.
static inline bool scan_punctuation(lexer *self) {
    const char *at = self->at;
    switch (*at) {
    case ',': add_mark(self, BD_TOKEN_COMMA, self->top); return true;
    case '@': add_mark(self, BD_TOKEN_AT, self->top); return true;
    case '~': add_mark(self, BD_TOKEN_TILDE, self->top); return true;
    case '}': add_mark(self, BD_TOKEN_CLOSE_BRACE, 0); return true;
    case '{': add_mark(self, BD_TOKEN_OPEN_BRACE, 0); return true;
    case ';': add_mark(self, BD_TOKEN_SEMICOLON, 0); return true;
    case ':': add_mark(self, BD_TOKEN_COLON, 0); return true;
    case '(': push_mark(self, BD_TOKEN_OPEN_PAREN); return true;
    case '[': push_mark(self, BD_TOKEN_OPEN_BRACKET); return true;
    case ')': close_bracket(self, BD_TOKEN_CLOSE_PAREN); return true;
    case ']': close_bracket(self, BD_TOKEN_CLOSE_BRACKET); return true;
    case '.':
        if (is(at[1], DIGIT))
            return false;
        add_mark(self, BD_TOKEN_DOT, self->top);
        return true;
    case '/':
        if (at[1] != '/' && at[1] != '*')
            break;
        self->at = at[1] == '/' ? skip_line_comment(self->front, at) : skip_block_comment(self->front, at);
        return true;
    case '<':
        if (at[1] == '<' || at[1] == '=' || self->tokens[self->count - 1].kind > BD_TOKEN_NAME)
            break;
        push_mark(self, BD_TOKEN_LESS);
        return true;
    case '>':
        if (self->tokens[self->top].kind != BD_TOKEN_LESS)
            break;
        self->tokens[self->top].kind = BD_TOKEN_OPEN_TEMPLATE;
        add_mark(self, BD_TOKEN_CLOSE_TEMPLATE, self->tokens[self->top].value);
        return true;
    default:
        if ((unsigned char)*at >= BD_COUNT(operators) || !operators[(unsigned char)*at].alone)
            return false;
    }
    scan_operator(self);
    return true;
}

// Returns the number of tokens, with the unused first.
static uint32_t scan(bd_front *front, symbol_table *table, bd_token *tokens) {
    lexer self = {front, tokens, front->module.source, 1, 0};
    for (;;) {
        const char *start = self.at = skip(self.at, BLANK);
        if (!is(*start, LETTER)) {
            if (scan_punctuation(&self))
                continue;
            if (is(*start, DIGIT) || *start == '.') {
                scan_number(&self);
                continue;
            }
            if (offset_of(front, start) == front->module.source_size)
                return self.count;
            if ((self.at = skip_unicode_blank(front, start)) != start)
                continue;
        }
        const char *end = skip(start, LETTER | DIGIT);
        if ((unsigned char)*end >= 0x80)
            end = skip_unicode_name(front, end);
        const uint32_t symbol = intern(front, table, start, (size_t)(end - start));
        add(&self, BD_MIN(symbol, BD_TOKEN_NAME), end, symbol);
    }
}

static void resize_tokens(bd_front *front, size_t capacity) {
    bd_token *tokens = bd_resize(&front->arena.allocator, front->tokens.items,
                                 front->tokens.capacity * sizeof *tokens, capacity * sizeof *tokens);
    if (!tokens)
        bd_fail_memory(front);
    front->tokens.items = tokens;
    front->tokens.capacity = capacity;
}

void bd_lex(bd_front *front) {
    const size_t size = front->module.source_size;
    uint32_t slots[BD_WORD_SLOT_COUNT];
    symbol_table table = {memcpy(slots, bd_word_slots, sizeof slots), BD_WORD_SLOT_COUNT - 1,
                          BD_WORD_SLOT_COUNT / 2};
    front->names.count = 0;
    BD_RESERVE(front, front->names, 64); // So that a small shader allocates once.
    memset(front->token_counts, 0, sizeof front->token_counts);

    // With room for a token in every byte the loop needs no check, and untouched memory is free.
    resize_tokens(front, size + 2);
    bd_token *tokens = front->tokens.items;
    tokens[0] = (bd_token){.kind = BD_TOKEN_END};
    const uint32_t count = scan(front, &table, tokens);
    tokens[count] = (bd_token){BD_TOKEN_END, (count > 1 ? bd_token_end(front, count - 1) : 0) & 0xffffff, 0};
    front->tokens.count = count + 1;
    BD_ARRAY_FREE(&front->arena.allocator, front->symbol_slots);
    bd_spend_bytes(front, front->tokens.count * sizeof *tokens + front->names.count * sizeof(bd_range));
    if (size > 1 << 20)
        resize_tokens(front, front->tokens.count);
}
