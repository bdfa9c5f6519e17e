// What the user asks for, by an option or by a tag such as `@range(0, 1)` in a comment.
#ifndef BD_CLI_WISH_H
#define BD_CLI_WISH_H

#include "cli/scene.h"

typedef struct bd_wish {
    const char *text; // NULL if there is no such wish. A tag's is in the source, and does not end in NUL.
    size_t size;
    const char *word; // The flag, or the tag's name.
    const char *at;   // A tag's `@`; NULL for an option.
} bd_wish;

// A tag in the comment of the declaration at `place`.
bd_wish bd_find_tag(const bd_module *module, bd_place place, const char *name);

// The last use of the option with this `NAME=`, else the declaration's tag. An option with no name
// wins over the tag if it is `general`.
bd_wish bd_find_wish(const bd_scene *scene, bd_option_kind kind, const char *name, bd_place place,
                     bool general);

// The rest of that comment, on one line.
void bd_add_note(bd_text *out, const bd_module *module, bd_place place);

// Warns of each tag that is nearly one of Bindery's.
void bd_check_tags(const bd_module *module, bd_place place);

// The user's file and line for a byte of the source.
bd_origin bd_origin_at(const bd_module *module, const char *at);

// Each prints an error and returns false.
bool bd_fail_at(const bd_module *module, bd_place place, const char *format, ...) BD_PRINTF(3, 4);
bool bd_fail_wish(const bd_module *module, const bd_wish *wish, const char *format, ...) BD_PRINTF(3, 4);

// A value that depends on `t`.
typedef struct bd_varying_value {
    size_t position;
    bd_expression *expression;
} bd_varying_value;

// Comma-separated expressions. All zero is an empty list.
typedef struct bd_values {
    BD_ARRAY(double) numbers; // 0 for one that depends on `t`.
    BD_ARRAY(bd_varying_value) varying;
} bd_values;

// Free `values` whether or not it succeeds.
bool bd_values_read(bd_values *values, const bd_module *module, const char *text, size_t size,
                    bd_message *why);
void bd_values_free(bd_values *values);

// These leave their results alone if there is no wish, and print an error if it is not from `least`
// to `most` constant numbers, from 1 to `most` whole numbers of at least `floor`, or one of `names`.
bool bd_wish_numbers(const bd_module *module, const bd_wish *wish, double *numbers, size_t least,
                     size_t most);
bool bd_wish_counts(const bd_module *module, const bd_wish *wish, uint32_t *counts, size_t most,
                    uint32_t floor);
bool bd_wish_word(const bd_module *module, const bd_wish *wish, const char *const *names, size_t *position);

#endif
