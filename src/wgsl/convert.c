// Numbers from one scalar type to another, by a cast or by WGSL's automatic conversions.
#include "wgsl/evaluate.h"

#include "wgsl/half.h"

#include <float.h>

void bd_fault(bd_front *front, const char *fault) {
    if (!front->fault)
        front->fault = fault;
}

bd_value bd_new_value(bd_front *front, uint32_t token, const bd_type *type, bd_number **numbers) {
    const size_t count = bd_facts(type)->scalar_count;
    if (!bd_is_numeric(type)) {
        *numbers = NULL;
        if (count > front->numbers_left || bd_has_trait(type, BD_TRAIT_OPAQUE))
            return (bd_value){.token = token};
        front->numbers_left -= count;
    }
    *numbers = BD_TAKE(front, bd_number, count);
    return (bd_value){.kind = BD_VALUE_NUMBERS, .token = token, .type = type, .numbers = *numbers};
}

bd_number bd_fit_real(bd_front *front, bd_scalar scalar, double real) {
    // Each limit is halfway from the largest value to the next power of two.
    const double limit = scalar == BD_SCALAR_F32   ? 0x1.ffffffp127
                         : scalar == BD_SCALAR_F16 ? 65520
                                                   : HUGE_VAL;
    if (!(fabs(real) < limit)) {
        bd_fault(front, isnan(real) ? "is not defined for these values"
                                    : "is too large for its floating-point type");
        return (bd_number){.real = 0};
    }
    if (scalar == BD_SCALAR_F16)
        return (bd_number){.real = bd_half_to_double(bd_half_from_double(real))};
    return (bd_number){.real = scalar == BD_SCALAR_F32 ? (float)real : real};
}

bd_number bd_fit_integer(bd_scalar scalar, int64_t integer) {
    if (scalar == BD_SCALAR_ABSTRACT_INT)
        return (bd_number){.integer = integer};
    const int64_t bits = (uint32_t)integer;
    return (bd_number){.integer =
                           scalar == BD_SCALAR_I32 && bits > INT32_MAX ? bits - (INT64_C(1) << 32) : bits};
}

// A real goes toward zero, and stops at the nearest integer that both types hold.
static bd_number truncate_real(double real, bd_scalar from, bd_scalar to) {
    const double past = to == BD_SCALAR_I32 ? 0x1p31 : 0x1p32;
    const double most = from == BD_SCALAR_F32 ? past - past * FLT_EPSILON / 2 : past - 1;
    return (bd_number){.integer = (int64_t)fmin(fmax(real, to == BD_SCALAR_I32 ? -past : 0), most)};
}

bd_number bd_cast(bd_front *front, bd_number number, bd_scalar from, bd_scalar to) {
    if (to == BD_SCALAR_BOOL)
        return (bd_number){.integer = bd_is_real(from) ? number.real != 0 : number.integer != 0};
    if (bd_is_real(to))
        return bd_fit_real(front, to, bd_is_real(from) ? number.real : (double)number.integer);
    if (bd_is_real(from))
        return truncate_real(number.real, from, to);
    const bd_number fitted = bd_fit_integer(to, number.integer);
    if (from == BD_SCALAR_ABSTRACT_INT && fitted.integer != number.integer)
        bd_fault(front, to == BD_SCALAR_I32 ? "does not fit in i32" : "does not fit in u32");
    return fitted;
}

static bool scalar_converts(bd_scalar from, bd_scalar to) {
    return from == to || (from == BD_SCALAR_ABSTRACT_INT && to > BD_SCALAR_BOOL) ||
           (from == BD_SCALAR_ABSTRACT_FLOAT && bd_is_real(to));
}

bd_scalar bd_common_scalar(bd_scalar a, bd_scalar b) {
    return scalar_converts(a, b) ? b : scalar_converts(b, a) ? a : BD_SCALAR_NONE;
}

bd_scalar bd_leaf_scalar(const bd_type *type) {
    return bd_innermost(type)->scalar;
}

// Whether the types differ at most in their scalars.
static bool same_shape(const bd_type *a, const bd_type *b) {
    for (; a != b; a = a->element, b = b->element) {
        if (a->kind != b->kind || a->count != b->count)
            return false;
        if (!a->element)
            return a->kind == BD_TYPE_SCALAR;
    }
    return true;
}

const bd_type *bd_with_scalar(bd_front *front, uint32_t token, const bd_type *type, bd_scalar scalar) {
    if (type->kind == BD_TYPE_ARRAY)
        return bd_make_array(front, token, bd_with_scalar(front, token, type->element, scalar), type->count,
                             0);
    return bd_numeric_type(scalar, bd_columns(type), bd_rows(type));
}

bd_value bd_convert(bd_front *front, bd_value value, const bd_type *type) {
    if (value.type == type)
        return value;
    // Each call of frexp or modf makes a struct type of its own, so those cannot be compared.
    const bd_type *held = bd_innermost(type);
    if (value.kind == BD_VALUE_OPAQUE || bd_has_trait(type, BD_TRAIT_OPAQUE) ||
        (held->kind == BD_TYPE_STRUCT && !bd_facts(held)->declaration))
        return (bd_value){.token = value.token};
    const bd_scalar from = bd_leaf_scalar(value.type), to = bd_leaf_scalar(type);
    if (!same_shape(value.type, type) || !scalar_converts(from, to))
        bd_fail(front, value.token, "expected %s here, but this is %s; convert it", type->name,
                value.type->name);
    if (from == to) {
        value.type = type;
        return value;
    }
    bd_number *numbers;
    bd_value result = bd_new_value(front, value.token, type, &numbers);
    for (uint32_t i = 0; numbers && i < bd_facts(type)->scalar_count; i++)
        numbers[i] = bd_cast(front, value.numbers[i], from, to);
    result.flags = value.flags;
    return result;
}

bd_value bd_convert_scalars(bd_front *front, bd_value value, bd_scalar scalar) {
    const bd_scalar from = bd_leaf_scalar(value.type);
    if (from == scalar)
        return value;
    if (!scalar_converts(from, scalar))
        bd_fail(front, value.token, "expected %s values here, but this is %s; convert it",
                bd_scalar_type(scalar)->name, value.type->name);
    return bd_convert(front, value, bd_with_scalar(front, value.token, value.type, scalar));
}

bd_value bd_concretize(bd_front *front, bd_value value) {
    const bd_scalar scalar = value.kind == BD_VALUE_NUMBERS ? bd_leaf_scalar(value.type) : BD_SCALAR_NONE;
    if (scalar < BD_SCALAR_ABSTRACT_INT)
        return value;
    return bd_convert_scalars(front, value, scalar == BD_SCALAR_ABSTRACT_INT ? BD_SCALAR_I32 : BD_SCALAR_F32);
}
