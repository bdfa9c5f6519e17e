// The built-in functions of constant expressions. Those that reinterpret bits are in packing.c.
#include "wgsl/evaluate.h"

#include <math.h>

#define PI 3.14159265358979323846

// The scalar types that a function takes, as bits.
enum {
    BOOLS = 1 << BD_SCALAR_BOOL,
    BITS = 1 << BD_SCALAR_I32 | 1 << BD_SCALAR_U32,
    REALS = 1 << BD_SCALAR_F32 | 1 << BD_SCALAR_F16 | 1 << BD_SCALAR_ABSTRACT_FLOAT,
    INTEGERS = BITS | 1 << BD_SCALAR_ABSTRACT_INT,
    NUMBERS = REALS | INTEGERS,
    SIGNED = NUMBERS & ~(1 << BD_SCALAR_U32),
};

enum {
    SCALARS_OR_VECTORS = 1 << BD_TYPE_SCALAR | 1 << BD_TYPE_VECTOR,
    VECTORS = 1 << BD_TYPE_VECTOR,
    MATRICES = 1 << BD_TYPE_MATRIX
};

// A call whose leading arguments have been converted to one `type`.
typedef struct call {
    bd_front *front;
    uint32_t token, word;
    bd_value *arguments;
    const bd_type *type;
    uint32_t rows;
} call;

typedef struct builtin {
    bd_value (*apply)(const call *);
    uint8_t argument_count;
    uint8_t alike; // How many of the first arguments share the type.
    uint8_t scalars, shapes;
    double (*real)(double); // For apply_real.
} builtin;

static const builtin *find_builtin(uint32_t word);

[[noreturn]] static void fail_arguments(const call *self) {
    bd_fail(self->front, self->token, "%s does not take arguments of these types; convert them",
            bd_words[self->word].text);
}

static double real_at(const call *self, int argument, uint32_t i) {
    return bd_component(&self->arguments[argument], i).real;
}

static bd_value make_reals(const call *self, const bd_type *type, const double *reals) {
    bd_number *numbers;
    const bd_value result = bd_new_value(self->front, self->token, type, &numbers);
    for (uint32_t i = 0; i < bd_facts(type)->scalar_count; i++)
        numbers[i] = bd_fit_real(self->front, type->scalar, reals[i]);
    return result;
}

static bd_value make_real(const call *self, double real) {
    return make_reals(self, bd_scalar_type(self->type->scalar), &real);
}

// Converts an argument that has a type of its own: a scalar, or with `or_vector` also one for each component.
static const bd_value *own_argument(const call *self, int index, bd_scalar scalar, bool or_vector) {
    bd_value *argument = &self->arguments[index];
    const bool vector = or_vector && argument->type->kind == BD_TYPE_VECTOR;
    *argument = bd_convert(self->front, *argument, bd_numeric_type(scalar, 1, vector ? self->rows : 1));
    return argument;
}

// ---- Component by component --------------------------------------------------------------------

static double degrees(double x) {
    return x * 180 / PI;
}

static double radians(double x) {
    return x * PI / 180;
}

static double fraction(double x) {
    return x - floor(x);
}

static double inverse_root(double x) {
    return x > 0 ? 1 / sqrt(x) : NAN;
}

static double saturate(double x) {
    return fmin(fmax(x, 0), 1);
}

static double smoothstep(double low, double high, double x) {
    const double t = low == high ? NAN : saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

static double real_component(const call *self, uint32_t i) {
    const builtin *function = find_builtin(self->word);
    const double a = real_at(self, 0, i);
    if (function->real)
        return function->real(a);
    switch (self->word) {
    case BD_WORD_atan2: return atan2(a, real_at(self, 1, i));
    case BD_WORD_pow: return pow(a, real_at(self, 1, i));
    case BD_WORD_step: return a <= real_at(self, 1, i);
    case BD_WORD_fma: return a * real_at(self, 1, i) + real_at(self, 2, i);
    case BD_WORD_mix: return a * (1 - real_at(self, 2, i)) + real_at(self, 1, i) * real_at(self, 2, i);
    case BD_WORD_smoothstep: return smoothstep(a, real_at(self, 1, i), real_at(self, 2, i));
    case BD_WORD_quantizeToF16: return bd_fit_real(self->front, BD_SCALAR_F16, a).real;
    default: return ldexp(a, (int)BD_MIN(BD_MAX(bd_component(&self->arguments[1], i).integer, -9999), 9999));
    }
}

static bd_value apply_real(const call *self) {
    if (self->word == BD_WORD_ldexp)
        own_argument(self, 1,
                     self->arguments[1].type->scalar == BD_SCALAR_ABSTRACT_INT ? BD_SCALAR_ABSTRACT_INT
                                                                               : BD_SCALAR_I32,
                     true);
    double reals[4] = {0};
    for (uint32_t i = 0; i < self->rows; i++)
        reals[i] = real_component(self, i);
    return make_reals(self, self->type, reals);
}

static bool less(const call *self, bd_number a, bd_number b) {
    return bd_arithmetic(self->front, BD_TOKEN_LESS, self->type->scalar, a, b).integer;
}

static bd_number ordered_component(const call *self, uint32_t i) {
    const bd_scalar scalar = self->type->scalar;
    const bd_number zero = {0}, a = self->arguments[0].numbers[i];
    if (self->word == BD_WORD_abs)
        return less(self, a, zero) ? bd_arithmetic(self->front, BD_TOKEN_MINUS, scalar, zero, a) : a;
    if (self->word == BD_WORD_sign)
        return bd_cast(self->front, (bd_number){.integer = less(self, zero, a) - less(self, a, zero)},
                       BD_SCALAR_I32, scalar);
    const bd_number b = self->arguments[1].numbers[i];
    if (self->word == BD_WORD_select)
        return bd_component(own_argument(self, 2, BD_SCALAR_BOOL, true), i).integer ? b : a;
    if (self->word != BD_WORD_clamp)
        return less(self, a, b) == (self->word == BD_WORD_min) ? a : b;
    const bd_number high = self->arguments[2].numbers[i];
    if (less(self, high, b))
        bd_fault(self->front, "is not defined, because the low bound is above the high one");
    return less(self, a, b) ? b : less(self, high, a) ? high : a;
}

static bd_value map(const call *self, bd_number (*component)(const call *, uint32_t)) {
    bd_number *numbers;
    const bd_value result = bd_new_value(self->front, self->token, self->type, &numbers);
    for (uint32_t i = 0; i < self->rows; i++)
        numbers[i] = component(self, i);
    return result;
}

static bd_value apply_ordered(const call *self) {
    return map(self, ordered_component);
}

// extractBits(e, offset, count) and insertBits(e, bits, offset, count)
static uint64_t field_component(const call *self, uint32_t bits, uint32_t i) {
    const bool inserts = self->word == BD_WORD_insertBits;
    const int64_t offset = own_argument(self, 1 + inserts, BD_SCALAR_U32, false)->numbers[0].integer;
    const int64_t count = own_argument(self, 2 + inserts, BD_SCALAR_U32, false)->numbers[0].integer;
    if (offset + count > 32) {
        bd_fault(self->front, "is not defined, because the offset and the count pass 32 bits");
        return 0;
    }
    const uint64_t mask = (UINT64_C(1) << count) - 1, field = (uint64_t)bits >> offset & mask;
    if (inserts)
        return (bits & ~(mask << offset)) | ((uint64_t)self->arguments[1].numbers[i].integer & mask)
                                                << offset;
    return self->type->scalar == BD_SCALAR_I32 && field > mask / 2 ? field | ~mask : field;
}

static uint64_t count_bits(const call *self, uint32_t bits) {
    uint32_t ones = 0, reversed = 0, lowest = 32, width = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        if (bits >> bit & 1) {
            ones++;
            reversed |= UINT32_C(1) << (31 - bit);
            lowest = BD_MIN(lowest, bit);
            width = bit + 1;
        }
    }
    switch (self->word) {
    case BD_WORD_countOneBits: return ones;
    case BD_WORD_reverseBits: return reversed;
    case BD_WORD_countLeadingZeros: return 32 - width;
    case BD_WORD_countTrailingZeros: return lowest;
    case BD_WORD_firstTrailingBit: return bits ? lowest : UINT32_MAX;
    default: return width - 1;
    }
}

static bd_number bits_component(const call *self, uint32_t i) {
    const int64_t integer = self->arguments[0].numbers[i].integer;
    // A negative number's first leading bit is the first that differs from its sign.
    const uint32_t bits =
        (uint32_t)(self->word == BD_WORD_firstLeadingBit && integer < 0 ? ~integer : integer);
    const bool field = self->word == BD_WORD_extractBits || self->word == BD_WORD_insertBits;
    return bd_fit_integer(self->type->scalar,
                          (uint32_t)(field ? field_component(self, bits, i) : count_bits(self, bits)));
}

static bd_value apply_bits(const call *self) {
    return map(self, bits_component);
}

// frexp and modf, which return a struct
static bd_value apply_split(const call *self) {
    const bool whole = self->word == BD_WORD_modf;
    const bd_scalar exponent =
        self->type->scalar == BD_SCALAR_ABSTRACT_FLOAT ? BD_SCALAR_ABSTRACT_INT : BD_SCALAR_I32;
    const bd_type *second = whole ? self->type : bd_numeric_type(exponent, 1, self->rows);
    bd_structure *pair = bd_begin_struct(self->front, whole ? "__modf_result" : "__frexp_result", 2);
    pair->members[0] = (bd_member){
        .name = "fract", .type = self->type, .size = self->type->size, .align = self->type->align};
    pair->members[1] = (bd_member){
        .name = whole ? "whole" : "exp", .type = second, .size = second->size, .align = second->align};
    bd_number *numbers;
    bd_finish_struct(self->front, self->token, pair);
    const bd_value result = bd_new_value(self->front, self->token, &pair->facts.type, &numbers);
    for (uint32_t i = 0; numbers && i < self->rows; i++) {
        int power = 0;
        numbers[i].real = whole ? modf(real_at(self, 0, i), &numbers[self->rows + i].real)
                                : frexp(real_at(self, 0, i), &power);
        if (!whole)
            numbers[self->rows + i].integer = power;
    }
    return result;
}

// ---- Whole vectors and matrices ----------------------------------------------------------------

// dot, and with other operators all and any
static bd_value apply_sum(const call *self) {
    const bd_scalar scalar = self->type->scalar;
    const bd_token_kind combine = self->word == BD_WORD_dot   ? BD_TOKEN_PLUS
                                  : self->word == BD_WORD_all ? BD_TOKEN_AND
                                                              : BD_TOKEN_OR;
    bd_number *sum;
    const bd_value result = bd_new_value(self->front, self->token, bd_scalar_type(scalar), &sum);
    for (uint32_t i = 0; i < self->rows; i++) {
        bd_number term = self->arguments[0].numbers[i];
        if (self->word == BD_WORD_dot)
            term = bd_arithmetic(self->front, BD_TOKEN_STAR, scalar, term, self->arguments[1].numbers[i]);
        *sum = i > 0 ? bd_arithmetic(self->front, combine, scalar, *sum, term) : term;
    }
    return result;
}

static double dot(const call *self, int a, int b) {
    double sum = 0;
    for (uint32_t i = 0; i < self->rows; i++)
        sum += real_at(self, a, i) * real_at(self, b, i);
    return sum;
}

static double length(const call *self) {
    double sum = 0;
    for (uint32_t i = 0; i < self->rows; i++)
        sum = hypot(sum, real_at(self, 0, i) - (self->word == BD_WORD_distance ? real_at(self, 1, i) : 0));
    return sum;
}

static bd_value apply_length(const call *self) {
    return make_real(self, length(self));
}

static double refract(const call *self, uint32_t i) {
    const double ratio = real_at(self, 2, 0), cosine = dot(self, 0, 1),
                 k = 1 - ratio * ratio * (1 - cosine * cosine);
    return k < 0 ? 0 : ratio * real_at(self, 0, i) - (ratio * cosine + sqrt(k)) * real_at(self, 1, i);
}

static double direction_component(const call *self, uint32_t i) {
    const double a = real_at(self, 0, i);
    switch (self->word) {
    case BD_WORD_normalize: return length(self) > 0 ? a / length(self) : NAN;
    case BD_WORD_faceForward: return dot(self, 1, 2) < 0 ? a : -a;
    case BD_WORD_reflect: return a - 2 * dot(self, 0, 1) * real_at(self, 1, i);
    case BD_WORD_refract: return refract(self, i);
    default:
        return real_at(self, 0, (i + 1) % 3) * real_at(self, 1, (i + 2) % 3) -
               real_at(self, 0, (i + 2) % 3) * real_at(self, 1, (i + 1) % 3);
    }
}

static bd_value apply_direction(const call *self) {
    if (self->word == BD_WORD_cross && self->rows != 3)
        fail_arguments(self);
    double reals[4] = {0};
    for (uint32_t i = 0; i < self->rows; i++)
        reals[i] = direction_component(self, i);
    return make_reals(self, self->type, reals);
}

static bd_value apply_transpose(const call *self) {
    const uint32_t columns = self->type->count;
    double reals[BD_MOST_COMPONENTS] = {0};
    for (uint32_t i = 0; i < columns * self->rows; i++)
        reals[i] = real_at(self, 0, i % columns * self->rows + i / columns);
    return make_reals(self, bd_numeric_type(self->type->scalar, self->rows, columns), reals);
}

// Laplace expansion along `column`, over the rows that are not in `used`.
static double expand(const call *self, uint32_t column, unsigned used) {
    double sum = column == self->rows, sign = 1;
    for (uint32_t row = 0; row < self->rows; row++) {
        if (!(used >> row & 1)) {
            sum += sign * real_at(self, 0, column * self->rows + row) *
                   expand(self, column + 1, used | 1u << row);
            sign = -sign;
        }
    }
    return sum;
}

static bd_value apply_determinant(const call *self) {
    if (self->type->count != self->rows)
        fail_arguments(self);
    return make_real(self, expand(self, 0, 0));
}

// ---- The table ---------------------------------------------------------------------------------

#define BUILTIN(name, ...) [BD_WORD_##name - BD_WORD_abs] = {__VA_ARGS__, NULL}
#define EACH(name, apply, count, scalars) BUILTIN(name, apply, count, count, scalars, SCALARS_OR_VECTORS)
#define REAL(name, function) \
    [BD_WORD_##name - BD_WORD_abs] = {apply_real, 1, 1, REALS, SCALARS_OR_VECTORS, function}

static const builtin builtins[] = {
    REAL(acos, acos),
    REAL(acosh, acosh),
    REAL(asin, asin),
    REAL(asinh, asinh),
    REAL(atan, atan),
    REAL(atanh, atanh),
    REAL(ceil, ceil),
    REAL(cos, cos),
    REAL(cosh, cosh),
    REAL(degrees, degrees),
    REAL(exp, exp),
    REAL(exp2, exp2),
    REAL(floor, floor),
    REAL(fract, fraction),
    REAL(inverseSqrt, inverse_root),
    REAL(log, log),
    REAL(log2, log2),
    REAL(radians, radians),
    REAL(round, rint),
    REAL(saturate, saturate),
    REAL(sin, sin),
    REAL(sinh, sinh),
    REAL(sqrt, sqrt),
    REAL(tan, tan),
    REAL(tanh, tanh),
    REAL(trunc, trunc),
    EACH(atan2, apply_real, 2, REALS),
    EACH(pow, apply_real, 2, REALS),
    EACH(step, apply_real, 2, REALS),
    EACH(fma, apply_real, 3, REALS),
    EACH(mix, apply_real, 3, REALS),
    EACH(smoothstep, apply_real, 3, REALS),
    EACH(quantizeToF16, apply_real, 1, 1 << BD_SCALAR_F32),
    BUILTIN(ldexp, apply_real, 2, 1, REALS, SCALARS_OR_VECTORS),
    EACH(abs, apply_ordered, 1, NUMBERS),
    EACH(sign, apply_ordered, 1, SIGNED),
    EACH(min, apply_ordered, 2, NUMBERS),
    EACH(max, apply_ordered, 2, NUMBERS),
    EACH(clamp, apply_ordered, 3, NUMBERS),
    BUILTIN(select, apply_ordered, 3, 2, NUMBERS | BOOLS, SCALARS_OR_VECTORS),
    EACH(countLeadingZeros, apply_bits, 1, BITS),
    EACH(countOneBits, apply_bits, 1, BITS),
    EACH(countTrailingZeros, apply_bits, 1, BITS),
    EACH(firstLeadingBit, apply_bits, 1, BITS),
    EACH(firstTrailingBit, apply_bits, 1, BITS),
    EACH(reverseBits, apply_bits, 1, BITS),
    BUILTIN(extractBits, apply_bits, 3, 1, BITS, SCALARS_OR_VECTORS),
    BUILTIN(insertBits, apply_bits, 4, 2, BITS, SCALARS_OR_VECTORS),
    EACH(frexp, apply_split, 1, REALS),
    EACH(modf, apply_split, 1, REALS),
    EACH(all, apply_sum, 1, BOOLS),
    EACH(any, apply_sum, 1, BOOLS),
    BUILTIN(dot, apply_sum, 2, 2, NUMBERS, VECTORS),
    EACH(length, apply_length, 1, REALS),
    EACH(distance, apply_length, 2, REALS),
    BUILTIN(normalize, apply_direction, 1, 1, REALS, VECTORS),
    BUILTIN(cross, apply_direction, 2, 2, REALS, VECTORS),
    BUILTIN(reflect, apply_direction, 2, 2, REALS, VECTORS),
    BUILTIN(refract, apply_direction, 3, 3, REALS, VECTORS),
    BUILTIN(faceForward, apply_direction, 3, 3, REALS, VECTORS),
    BUILTIN(transpose, apply_transpose, 1, 1, REALS, MATRICES),
    BUILTIN(determinant, apply_determinant, 1, 1, REALS, MATRICES),
};

static const builtin *find_builtin(uint32_t word) {
    return &builtins[word - BD_WORD_abs];
}

// The first type that the function takes and that `scalar` converts to, in WGSL's order of preference.
static bd_scalar choose_scalar(bd_scalar scalar, unsigned taken) {
    const bd_scalar choices[] = {scalar, BD_SCALAR_I32, BD_SCALAR_ABSTRACT_FLOAT, BD_SCALAR_F32};
    for (size_t i = 0; i < BD_COUNT(choices); i++)
        if (taken >> choices[i] & 1 && bd_common_scalar(scalar, choices[i]) == choices[i])
            return choices[i];
    return BD_SCALAR_NONE;
}

bd_value bd_call_builtin(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count) {
    call self = {front, callee->token, front->tokens.items[callee->token].value, arguments, NULL, 0};
    bd_value packed;
    if (bd_call_packing(front, callee, arguments, count, &packed))
        return packed;
    const builtin *function = find_builtin(self.word);
    if (count != function->argument_count)
        bd_fail(front, self.token, "%s takes %u arguments, but has %u", bd_words[self.word].text,
                function->argument_count, (unsigned)count);
    const bd_type *shape = arguments[0].type;
    bd_scalar scalar = shape->scalar;
    for (uint32_t i = 1; i < function->alike; i++)
        scalar = bd_common_scalar(scalar, arguments[i].type->scalar);
    scalar = choose_scalar(scalar, function->scalars);
    if (!scalar || !(function->shapes >> shape->kind & 1))
        fail_arguments(&self);
    self.rows = bd_rows(shape);
    self.type = bd_numeric_type(scalar, bd_columns(shape), self.rows);
    for (int i = 0; i < function->alike; i++) {
        if (i == 2 && (self.word == BD_WORD_mix || self.word == BD_WORD_refract))
            own_argument(&self, i, scalar, self.word == BD_WORD_mix);
        else
            arguments[i] = bd_convert(front, arguments[i], self.type);
    }
    return function->apply(&self);
}
