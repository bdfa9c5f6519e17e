// Constant expressions and types, which WGSL writes with one grammar.
//
// A wrong type fails the module at once. Arithmetic that has no result, such as a division by zero,
// calls bd_fault and goes on, because with an override in it that is no fault of the shader's.
#ifndef BD_WGSL_EVALUATE_H
#define BD_WGSL_EVALUATE_H

#include "wgsl/types.h"

enum { BD_MOST_COMPONENTS = 16 }; // A mat4x4's.

// ---- evaluate.c --------------------------------------------------------------------------------

// Every declaration that the expression names must have its value.
bd_value bd_evaluate(bd_front *front, uint32_t expression);

// What an operation's result inherits from its operands so far.
typedef struct bd_operation {
    uint32_t token;
    uint8_t flags;
    bool opaque;
} bd_operation;

// An operand must be numbers, or opaque.
bd_value bd_evaluate_operand(bd_front *front, bd_operation *operation, uint32_t expression);

// An unknown extension's type is bd_opaque_type.
const bd_type *bd_evaluate_type(bd_front *front, uint32_t expression);

// Each fails unless the value is of that kind, or opaque.
void bd_require_numbers(bd_front *front, const bd_value *value);
const bd_type *bd_require_type(bd_front *front, const bd_value *value);
uint32_t bd_require_word(bd_front *front, const bd_value *value, bd_role role, const char *what);

// Records that the expression from `first_token` on has this value, and returns it as if so written.
bd_value bd_note_fold(bd_front *front, uint32_t first_token, bd_value value);

// A constant integer from `least` up, which `what` names in messages.
uint32_t bd_require_integer(bd_front *front, const bd_value *value, uint32_t least, const char *what);

// ---- convert.c ---------------------------------------------------------------------------------

void bd_fault(bd_front *front, const char *fault);

// A value whose numbers the caller fills. It is opaque, and they are NULL, if a composite is too large.
bd_value bd_new_value(bd_front *front, uint32_t token, const bd_type *type, bd_number **numbers);

// The nearest number that the scalar type holds. Concrete integers wrap; a real that overflows is a fault.
bd_number bd_fit_real(bd_front *front, bd_scalar scalar, double real);
bd_number bd_fit_integer(bd_scalar scalar, int64_t integer);

// What i32(e), f32(e) and their kin do.
bd_number bd_cast(bd_front *front, bd_number number, bd_scalar from, bd_scalar to);

// The scalar type that both convert to by themselves, or BD_SCALAR_NONE.
bd_scalar bd_common_scalar(bd_scalar a, bd_scalar b);

// The scalar type at the bottom of arrays, matrices and vectors; BD_SCALAR_NONE for a struct.
bd_scalar bd_leaf_scalar(const bd_type *type);

// The same shape of arrays, matrices and vectors, around another scalar type.
const bd_type *bd_with_scalar(bd_front *front, uint32_t token, const bd_type *type, bd_scalar scalar);

// The automatic conversions, which fail on a type that does not convert.
bd_value bd_convert(bd_front *front, bd_value value, const bd_type *type);
bd_value bd_convert_scalars(bd_front *front, bd_value value, bd_scalar scalar);
bd_value bd_concretize(bd_front *front, bd_value value);

// Component i, where a scalar stands for every component.
static inline bd_number bd_component(const bd_value *value, uint32_t i) {
    return value->numbers[value->type->kind == BD_TYPE_SCALAR ? 0 : i];
}

// ---- One file each -----------------------------------------------------------------------------

// literal.c
bd_number bd_read_literal(bd_front *front, uint32_t token, bd_scalar *scalar);

// specifier.c: a predeclared name with its template arguments.
bd_value bd_specify(bd_front *front, uint32_t token, const bd_value *arguments, uint32_t count);

// construct.c: `callee` is a type, or a word such as `vec3` whose type follows from the arguments.
bd_value bd_construct(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count);

// The same for an array or a struct with arguments, which it evaluates from the node `first` on.
// `type` is NULL for an array whose type follows from them.
bd_value bd_construct_composite(bd_front *front, bd_operation *operation, const bd_type *type,
                                uint32_t first);

// access.c
bd_value bd_take_element(bd_front *front, bd_value whole, bd_value index);
bd_value bd_take_member(bd_front *front, uint32_t token, bd_value whole);

// operators.c
bd_value bd_apply_unary(bd_front *front, uint32_t token, bd_value operand);
bd_value bd_apply_binary(bd_front *front, uint32_t token, bd_value left, bd_value right);
bd_number bd_arithmetic(bd_front *front, bd_token_kind operation, bd_scalar scalar, bd_number a, bd_number b);

// builtins.c: `callee` is a word; bitcast's also has the type to cast to.
bd_value bd_call_builtin(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count);

// packing.c: false if `callee` is none of the functions that reinterpret bits.
bool bd_call_packing(bd_front *front, const bd_value *callee, const bd_value *arguments, uint32_t count,
                     bd_value *result);

#endif
