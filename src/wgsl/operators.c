// Unary and binary operators on constants.
#include "wgsl/evaluate.h"

#include <math.h>

static const bd_number zero = {0};

static bd_number overflow(bd_front *front) {
    bd_fault(front, "does not fit in its integer type");
    return zero;
}

static bool product_overflows(int64_t a, int64_t b) {
    if (a == 0 || b == 0)
        return false;
    if ((a > 0) == (b > 0))
        return a > 0 ? a > INT64_MAX / b : a < INT64_MAX / b;
    return a > 0 ? b < INT64_MIN / a : a < INT64_MIN / b;
}

static bd_number divide(bd_front *front, bd_token_kind operation, bd_scalar scalar, int64_t a, int64_t b) {
    if (b == 0) {
        bd_fault(front, "is not defined, because it divides by zero");
        return zero;
    }
    if (b == -1 && a == (scalar == BD_SCALAR_I32 ? INT32_MIN : INT64_MIN))
        return overflow(front);
    return (bd_number){.integer = operation == BD_TOKEN_SLASH ? a / b : a % b};
}

// A left shift must not lose a bit or change the sign.
static bd_number shift(bd_front *front, bd_token_kind operation, bd_scalar scalar, int64_t a, int64_t b) {
    if (b >= 32 && scalar != BD_SCALAR_ABSTRACT_INT) {
        bd_fault(front, "is not defined, because it shifts by 32 bits or more");
        return zero;
    }
    if (operation == BD_TOKEN_SHIFT_RIGHT)
        return (bd_number){.integer = a < 0 ? ~(~a >> BD_MIN(b, 63)) : a >> BD_MIN(b, 63)};
    if (a != 0 && (b > 63 || (a < 0 ? ~a : a) > INT64_MAX >> b))
        return overflow(front);
    const int64_t shifted = a == 0 ? 0 : (int64_t)((uint64_t)a << b);
    return bd_fit_integer(scalar, shifted).integer == shifted ? (bd_number){.integer = shifted}
                                                              : overflow(front);
}

// i32 and u32 wrap around; an abstract integer must not overflow.
static bd_number integer_arithmetic(bd_front *front, bd_token_kind operation, bd_scalar scalar, int64_t a,
                                    int64_t b) {
    switch (operation) {
    case BD_TOKEN_PLUS:
        return (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b) ? overflow(front)
                                                               : bd_fit_integer(scalar, a + b);
    case BD_TOKEN_MINUS:
        return (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b) ? overflow(front)
                                                               : bd_fit_integer(scalar, a - b);
    case BD_TOKEN_STAR:
        if (scalar == BD_SCALAR_ABSTRACT_INT && product_overflows(a, b))
            return overflow(front);
        return bd_fit_integer(scalar, (int64_t)((uint64_t)a * (uint64_t)b));
    case BD_TOKEN_SLASH:
    case BD_TOKEN_PERCENT: return divide(front, operation, scalar, a, b);
    case BD_TOKEN_SHIFT_LEFT:
    case BD_TOKEN_SHIFT_RIGHT: return shift(front, operation, scalar, a, b);
    case BD_TOKEN_AND:
    case BD_TOKEN_AND_AND: return (bd_number){.integer = a & b};
    case BD_TOKEN_XOR: return (bd_number){.integer = a ^ b};
    default: return (bd_number){.integer = a | b};
    }
}

// a - b * trunc(a / b), with each step rounded as Dawn rounds it
static double remainder_of(bd_front *front, bd_scalar scalar, double a, double b) {
    const double quotient = bd_fit_real(front, scalar, b == 0 ? NAN : a / b).real;
    return a - bd_fit_real(front, scalar, b * trunc(quotient)).real;
}

static double real_arithmetic(bd_front *front, bd_token_kind operation, bd_scalar scalar, double a,
                              double b) {
    switch (operation) {
    case BD_TOKEN_PLUS: return a + b;
    case BD_TOKEN_MINUS: return a - b;
    case BD_TOKEN_STAR: return a * b;
    case BD_TOKEN_SLASH: return b == 0 ? NAN : a / b;
    default: return remainder_of(front, scalar, a, b);
    }
}

static bool compares(bd_token_kind operation) {
    return operation >= BD_TOKEN_LESS && operation <= BD_TOKEN_NOT_EQUAL;
}

static bool compare(bd_token_kind operation, bool less, bool greater) {
    switch (operation) {
    case BD_TOKEN_LESS: return less;
    case BD_TOKEN_GREATER: return greater;
    case BD_TOKEN_LESS_EQUAL: return !greater;
    case BD_TOKEN_GREATER_EQUAL: return !less;
    case BD_TOKEN_EQUAL: return !less && !greater;
    default: return less || greater;
    }
}

bd_number bd_arithmetic(bd_front *front, bd_token_kind operation, bd_scalar scalar, bd_number a,
                        bd_number b) {
    const bool real = bd_is_real(scalar);
    if (compares(operation))
        return (bd_number){.integer = compare(operation, real ? a.real < b.real : a.integer < b.integer,
                                              real ? a.real > b.real : a.integer > b.integer)};
    return real ? bd_fit_real(front, scalar, real_arithmetic(front, operation, scalar, a.real, b.real))
                : integer_arithmetic(front, operation, scalar, a.integer, b.integer);
}

bd_value bd_apply_unary(bd_front *front, uint32_t token, bd_value operand) {
    const bd_token_kind operation = front->tokens.items[token].kind;
    const bd_scalar scalar = operand.type->scalar;
    const bool allowed =
        operation == BD_TOKEN_BANG ? scalar == BD_SCALAR_BOOL
        : operation == BD_TOKEN_TILDE
            ? bd_is_integer(scalar)
            : operation == BD_TOKEN_MINUS && scalar != BD_SCALAR_BOOL && scalar != BD_SCALAR_U32;
    if (!allowed || operand.type->kind > BD_TYPE_VECTOR)
        bd_fail(front, token, "'%.*s' does not apply to a constant of %s", BD_SPELL(front, token),
                operand.type->name);
    bd_number *numbers;
    const bd_value result = bd_new_value(front, token, operand.type, &numbers);
    for (uint32_t i = 0; i < bd_rows(operand.type); i++) {
        const bd_number number = operand.numbers[i];
        if (bd_is_real(scalar))
            numbers[i].real = -number.real;
        else if (operation == BD_TOKEN_MINUS)
            numbers[i] = bd_arithmetic(front, operation, scalar, zero, number);
        else
            numbers[i] =
                bd_fit_integer(scalar, operation == BD_TOKEN_BANG ? !number.integer : ~number.integer);
    }
    return result;
}

static bool takes_scalar(bd_token_kind operation, bd_scalar scalar) {
    switch (operation) {
    case BD_TOKEN_AND_AND:
    case BD_TOKEN_OR_OR: return scalar == BD_SCALAR_BOOL;
    case BD_TOKEN_AND:
    case BD_TOKEN_OR: return scalar == BD_SCALAR_BOOL || bd_is_integer(scalar);
    case BD_TOKEN_XOR:
    case BD_TOKEN_SHIFT_LEFT:
    case BD_TOKEN_SHIFT_RIGHT: return bd_is_integer(scalar);
    case BD_TOKEN_EQUAL:
    case BD_TOKEN_NOT_EQUAL: return scalar != BD_SCALAR_NONE;
    default: return scalar > BD_SCALAR_BOOL;
    }
}

// The operand that has the shape of a result made component by component, or NULL if there is none.
static const bd_type *componentwise_shape(bd_token_kind operation, const bd_type *left,
                                          const bd_type *right) {
    const bd_type *larger = left->kind > right->kind ? left : right, *smaller = larger == left ? right : left;
    const bool same = bd_columns(left) == bd_columns(right) && bd_rows(left) == bd_rows(right);
    const bool spreads = smaller->kind == BD_TYPE_SCALAR && operation <= BD_TOKEN_MINUS;
    if (larger->kind == BD_TYPE_MATRIX)
        return (operation == BD_TOKEN_STAR
                    ? spreads
                    : same && (operation == BD_TOKEN_PLUS || operation == BD_TOKEN_MINUS))
                   ? larger
                   : NULL;
    return (same || spreads) && (operation < BD_TOKEN_AND_AND || larger->kind == BD_TYPE_SCALAR) ? larger
                                                                                                 : NULL;
}

// A vector is a row on the left of a matrix, and a column on its right.
static bd_value multiply_matrices(bd_front *front, uint32_t token, bd_value left, bd_value right) {
    const bd_scalar scalar = left.type->scalar;
    const uint32_t rows = left.type->kind == BD_TYPE_VECTOR ? 1 : bd_rows(left.type),
                   columns = bd_columns(right.type);
    bd_number *numbers;
    const bd_value result = bd_new_value(
        front, token,
        rows == 1 ? bd_numeric_type(scalar, 1, columns) : bd_numeric_type(scalar, columns, rows), &numbers);
    for (uint32_t i = 0; i < columns * rows; i++) {
        double sum = 0;
        for (uint32_t k = 0; k < left.type->count; k++)
            sum +=
                left.numbers[k * rows + i % rows].real * right.numbers[i / rows * left.type->count + k].real;
        numbers[i] = bd_fit_real(front, scalar, sum);
    }
    return result;
}

bd_value bd_apply_binary(bd_front *front, uint32_t token, bd_value left, bd_value right) {
    const bd_token_kind operation = front->tokens.items[token].kind;
    const bool shifts = operation == BD_TOKEN_SHIFT_LEFT || operation == BD_TOKEN_SHIFT_RIGHT;
    const bool numeric = bd_is_numeric(left.type) && bd_is_numeric(right.type);
    const bd_scalar scalar =
        shifts ? left.type->scalar : bd_common_scalar(left.type->scalar, right.type->scalar);
    const bd_type *shape = numeric ? componentwise_shape(operation, left.type, right.type) : NULL;
    const bool product =
        numeric && !shape && operation == BD_TOKEN_STAR && left.type->count == bd_rows(right.type);
    if (!takes_scalar(operation, scalar) || (!shape && !product))
        bd_fail(front, token, "'%.*s' does not apply to %s and %s; convert one of them",
                BD_SPELL(front, token), left.type->name, right.type->name);
    left = bd_convert_scalars(front, left, scalar);
    right = bd_convert_scalars(front, right, shifts ? BD_SCALAR_U32 : scalar);
    if (product)
        return multiply_matrices(front, token, left, right);
    bd_number *numbers;
    const bd_value result = bd_new_value(
        front, token,
        bd_numeric_type(compares(operation) ? BD_SCALAR_BOOL : scalar, bd_columns(shape), bd_rows(shape)),
        &numbers);
    for (uint32_t i = 0; i < bd_facts(shape)->scalar_count; i++)
        numbers[i] = bd_arithmetic(front, operation, scalar, bd_component(&left, i), bd_component(&right, i));
    return result;
}
