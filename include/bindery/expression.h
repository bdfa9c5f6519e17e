// A scalar WGSL expression in the time `t`, such as `0.35 * sin(t)`.
//
// The front end parses and evaluates it as it does a shader's constants, with `t` as an f32. A part
// that depends on `t` must be a scalar; any other part may be any constant expression.
#ifndef BINDERY_EXPRESSION_H
#define BINDERY_EXPRESSION_H

#include <bindery/wgsl.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BD_MAX_EXPRESSION_SIZE = 1024 }; // In bytes.

typedef enum bd_term_kind {
    BD_TERM_NUMBER, // A part that does not depend on `t`, worked out.
    BD_TERM_TIME,
    BD_TERM_OPERATOR,
    BD_TERM_FUNCTION,
    BD_TERM_CONVERSION, // Written as `f32(...)`, or made by WGSL from an abstract number.
} bd_term_kind;

// An expression as a tree, for writing it in another language.
typedef struct bd_term {
    bd_term_kind kind;
    bd_scalar scalar; // Of its result.
    bd_number number;
    const char *name; // Of an operator or function, as WGSL spells it.
    const struct bd_term *operands;
    size_t operand_count;
} bd_term;

typedef struct bd_expression {
    bd_term root; // A BD_TERM_NUMBER unless it depends on `t`.
} bd_expression;

typedef struct bd_expression_desc {
    const char *text;
    size_t size;             // 0 means that `text` ends in NUL.
    const bd_module *module; // Its scalar, vector and matrix constants may be named. It may be NULL.
    bd_allocator allocator;
} bd_expression_desc;

// NULL, with the reason, if the text is no such expression or memory ran out. `why` may be NULL.
BD_API bd_expression *bd_expression_create(const bd_expression_desc *desc, bd_message *why);
BD_API void bd_expression_destroy(bd_expression *expression);

// A bool gives 0 or 1. False, with `number` untouched, where any part has no value, as `1 / t` at 0.
// One thread at a time evaluates an expression.
BD_API bool bd_expression_evaluate(bd_expression *expression, double time, double *number);

#ifdef __cplusplus
}
#endif

#endif
