// The state behind a bd_module, and the steps that fill it.
//
//     text --compose--> source --lex--> tokens --parse--> declarations --resolve--> types and values
//          --reflect--> the module's lists
//
// A step that finds a fault records it and jumps to `escape`, so no caller checks a result. All
// memory belongs to the front, and nothing leaks.
#ifndef BD_WGSL_FRONT_H
#define BD_WGSL_FRONT_H

#include "base/arena.h"
#include "base/memory.h"
#include "base/text.h"
#include "wgsl/syntax.h"

#include <setjmp.h>

// The limits that docs/wgsl.md states.
enum {
    BD_MAX_SOURCE_SIZE = (16 << 20) - 16, // Offsets and token indices have 24 bits.
    BD_MAX_NESTING = 256,                 // Of blocks, brackets and unary operators together.
    BD_MAX_TYPE_DEPTH = 255,
    BD_MAX_INCLUDE_DEPTH = 200,
    BD_MAX_FILES = 4096,
    BD_MAX_WARNINGS = 100,
};

// A position that remembers its line, so that places found in source order cost one pass in all.
typedef struct bd_cursor {
    uint32_t offset, lines_before;
} bd_cursor;

typedef struct bd_front {
    bd_module module; // First, so that a module's address is its front's.
    bd_arena arena;
    jmp_buf escape;
    bool out_of_memory;
    size_t bytes_left, steps_left, numbers_left; // What keeps a small input from costing much.

    bd_text file_text, draft; // Scratch for reading and composing.
    BD_ARRAY(bd_diagnostic) diagnostics;
    bd_file *files;
    const uint32_t *origin_files; // For each origin, the index of its file.
    bd_cursor cursor;

    BD_ARRAY(bd_token) tokens;
    uint32_t token_counts[BD_TOKEN_KIND_COUNT];
    BD_ARRAY(bd_range) names;        // The bytes of symbol BD_WORD_COUNT + i.
    BD_ARRAY(uint32_t) symbol_slots; // Scratch for the lexer, once its first table is full.
    uint32_t *meanings;              // For each symbol, its module-scope declaration or 0.

    bd_node *nodes;
    bd_attribute *attributes;
    bd_typed_name *typed_names;
    bd_use *uses;
    bd_local *locals;
    bd_declaration **declarations; // In source order, from 1 up to declaration_end.
    uint32_t declaration_end;
    uint32_t kind_counts[BD_DECLARATION_ASSERTION + 1];
    bd_directive *directives;
    uint32_t directive_count;
    uint32_t attribute_count, local_end;
    uint32_t longest_chain, longest_chain_token; // In `else if`s, or in pairs of operators.
    uint32_t features;                           // bd_feature bits.

    uint32_t *order; // The declarations, each after those that it names; declaration_end - 1 of them.
    uint32_t *needs;
    BD_ARRAY(bd_pair) pairs;
    BD_ARRAY(bd_fold) folds;
    const char *fault; // What went wrong in the arithmetic of the node being evaluated.
} bd_front;

// What the directives switch on.
typedef enum bd_feature {
    BD_FEATURE_F16 = 1,
    BD_FEATURE_CLIP_DISTANCES = 2,
    BD_FEATURE_DUAL_SOURCE_BLENDING = 4,
    BD_FEATURE_WIDE_ATOMICS = 8,
    BD_FEATURE_UNKNOWN = 16, // Names and attributes that Bindery does not know may be the extension's.
} bd_feature;

static inline const bd_front *bd_front_of(const bd_module *module) {
    return (const bd_front *)module;
}

static inline uint32_t bd_symbol_count(const bd_front *front) {
    return BD_WORD_COUNT + (uint32_t)front->names.count;
}

// ---- Lifetime and budgets (front.c) ------------------------------------------------------------

// An empty front, or NULL. Set `escape` before any step; free it with bd_module_destroy.
bd_front *bd_front_create(const bd_allocator *allocator, size_t expected_source_size);

// Makes text the module's source, and grants budgets in proportion to it. It must be followed by
// BD_PADDING zeros and last as long as the front. The second copies `draft` to that end, and frees it.
void bd_front_set_source(bd_front *front, const char *text, size_t size);
void bd_front_copy_source(bd_front *front, bd_text *draft);

[[noreturn]] void bd_fail_memory(bd_front *front);
[[noreturn]] void bd_fail_budget(bd_front *front);

static inline void bd_spend_bytes(bd_front *front, size_t size) {
    if (size > front->bytes_left)
        bd_fail_budget(front);
    front->bytes_left -= size;
}

// Uninitialised memory that lasts as long as the front.
static inline void *bd_take(bd_front *front, size_t size) {
    bd_spend_bytes(front, size);
    void *piece = bd_arena_take(&front->arena, size);
    if (!piece)
        bd_fail_memory(front);
    return piece;
}
#define BD_TAKE(front, Type, count) ((Type *)bd_take(front, sizeof(Type) * (count)))

// Accounts for work that can grow faster than the source.
static inline void bd_spend(bd_front *front, size_t steps) {
    if (steps > front->steps_left)
        bd_fail_budget(front);
    front->steps_left -= steps;
}

// A moment to go back to, once what was worked out since is no longer needed.
typedef struct bd_mark {
    const struct bd_arena_block *blocks;
    char *cursor;
    size_t numbers_left, fold_count;
} bd_mark;

static inline bd_mark bd_mark_memory(const bd_front *front) {
    return (bd_mark){front->arena.blocks, front->arena.cursor, front->numbers_left, front->folds.count};
}

// Gives back what bd_take gave since the mark, whose bytes stay as they are until taken again. It
// moves the mark up instead if the arena has grown since, or a fold may point into them.
static inline void bd_rewind(bd_front *front, bd_mark *mark) {
    if (front->arena.blocks != mark->blocks || front->folds.count != mark->fold_count) {
        *mark = bd_mark_memory(front);
        return;
    }
    const size_t size = bd_arena_give_back(&front->arena, mark->cursor);
    front->bytes_left += size;
    front->numbers_left = mark->numbers_left;
    bd_spend(front, size / 16); // Their budget no longer bounds the time that filling them took.
}

// Appends to one of the front's growing arrays.
#define BD_RESERVE(front, array, extra) \
    (BD_ARRAY_RESERVE(&(front)->arena.allocator, array, extra) ? (void)0 : bd_fail_memory(front))
#define BD_PUSH(front, array, ...) \
    (BD_ARRAY_PUSH(&(front)->arena.allocator, array, __VA_ARGS__) ? (void)0 : bd_fail_memory(front))

char *bd_copy_text(bd_front *front, const char *text, size_t size);

// ---- Reading tokens (front.c) ------------------------------------------------------------------

static inline const char *bd_token_text(const bd_front *front, uint32_t token) {
    return front->module.source + front->tokens.items[token].offset;
}

uint32_t bd_token_size(const bd_front *front, uint32_t token);

// The offset just past a token.
static inline uint32_t bd_token_end(const bd_front *front, uint32_t token) {
    return front->tokens.items[token].offset + bd_token_size(front, token);
}

// A token as the arguments of "%.*s".
#define BD_SPELL(front, token) (int)BD_MIN(bd_token_size(front, token), 120), bd_token_text(front, token)

bool bd_token_is(const bd_front *front, uint32_t token, const char *text);
const char *bd_copy_token(bd_front *front, uint32_t token);

// The `,`, `;` or closing bracket that ends the argument or initialiser that starts at `token`.
uint32_t bd_argument_end(const bd_front *front, uint32_t token);

// The attribute of that word among `attributes`, or NULL.
static inline const bd_attribute *bd_find_attribute(const bd_front *front, bd_range attributes,
                                                    uint32_t word) {
    for (uint32_t i = attributes.first; i < attributes.end; i++)
        if (front->attributes[i].word == word)
            return &front->attributes[i];
    return NULL;
}

// ---- Places and faults (report.c) --------------------------------------------------------------

bd_place bd_place_at(const bd_front *front, bd_cursor *cursor, uint32_t offset);

// Ask in source order: each call counts the lines from the last one's token.
static inline bd_place bd_place_of(bd_front *front, uint32_t token) {
    return bd_place_at(front, &front->cursor, front->tokens.items[token].offset);
}

// Where a diagnostic points: `offset` in `text`, which is on `line` of `file`. Line 0 is nowhere.
typedef struct bd_spot {
    const char *file;
    uint32_t line;
    const char *text;
    size_t offset;
} bd_spot;

bd_spot bd_spot_at(const bd_front *front, bd_cursor *cursor, uint32_t offset);

// Fills a diagnostic with strings from `arena`. False means that memory ran out.
bool bd_diagnose(bd_arena *arena, bd_diagnostic *diagnostic, bd_severity severity, bd_spot spot,
                 const char *format, va_list arguments) BD_PRINTF(5, 0);

[[noreturn]] void bd_fail_spot(bd_front *front, bd_spot spot, const char *format, ...) BD_PRINTF(3, 4);
[[noreturn]] void bd_fail_offset(bd_front *front, size_t offset, const char *format, ...) BD_PRINTF(3, 4);
[[noreturn]] void bd_fail(bd_front *front, uint32_t token, const char *format, ...) BD_PRINTF(3, 4);
void bd_warn(bd_front *front, uint32_t token, const char *format, ...) BD_PRINTF(3, 4);

// ---- The steps ---------------------------------------------------------------------------------

// Sets the module's name, files, source and origins.
void bd_compose(bd_front *front, const bd_module_desc *desc);

// Writes defined constants into a parsed source and moves late directives to its top. True means
// that it changed, and must be lexed and parsed again.
bool bd_amend(bd_front *front, const bd_module_desc *desc);

void bd_lex(bd_front *front);
void bd_parse(bd_front *front);

// Parses a source that is one expression, and returns its root. Its names mean what is predeclared,
// unless `meanings` is pointed at a declaration; there is room for declarations[1].
uint32_t bd_parse_lone_expression(bd_front *front);

// Binds each use to its declaration, and sets `order` and `needs`.
void bd_bind(bd_front *front);

// Gives every declaration its type or value.
void bd_resolve(bd_front *front);

// Lists the bindings, constants, overrides and entry points.
void bd_reflect(bd_front *front);
void bd_reflect_entry_point(bd_front *front, const bd_declaration *function, bd_entry_point *entry_point);

// Finds what each entry point statically uses.
void bd_trace_usage(bd_front *front);

// The index of the declaration of one of the module's entry points.
uint32_t bd_function_of(const bd_front *front, const bd_entry_point *entry_point);

// Lists `root` and every declaration that it needs, through any others, and returns how many there are.
// Both arrays have declaration_end items; `marks` starts as zeros and can serve once for each root.
size_t bd_reach(const bd_front *front, uint32_t root, uint32_t *marks, uint32_t *reached, size_t *steps);

#endif
