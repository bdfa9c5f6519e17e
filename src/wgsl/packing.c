// The built-in functions that reinterpret bits: bitcast, and those that pack vectors into a u32.
#include "wgsl/evaluate.h"

#include "wgsl/scalar_bits.h"

typedef enum lane_kind { LANE_HALF, LANE_NORMALIZED, LANE_WRAPPED, LANE_CLAMPED } lane_kind;

// How a u32 holds a vector.
typedef struct packing {
    uint16_t pack, unpack, dot; // The words of its functions, or 0.
    uint8_t lanes;
    bool is_signed;
    lane_kind kind;
} packing;

static const packing packings[] = {
    {BD_WORD_pack2x16float, BD_WORD_unpack2x16float, 0, 2, false, LANE_HALF},
    {BD_WORD_pack2x16snorm, BD_WORD_unpack2x16snorm, 0, 2, true, LANE_NORMALIZED},
    {BD_WORD_pack2x16unorm, BD_WORD_unpack2x16unorm, 0, 2, false, LANE_NORMALIZED},
    {BD_WORD_pack4x8snorm, BD_WORD_unpack4x8snorm, 0, 4, true, LANE_NORMALIZED},
    {BD_WORD_pack4x8unorm, BD_WORD_unpack4x8unorm, 0, 4, false, LANE_NORMALIZED},
    {BD_WORD_pack4xI8, BD_WORD_unpack4xI8, BD_WORD_dot4I8Packed, 4, true, LANE_WRAPPED},
    {BD_WORD_pack4xU8, BD_WORD_unpack4xU8, BD_WORD_dot4U8Packed, 4, false, LANE_WRAPPED},
    {BD_WORD_pack4xI8Clamp, 0, 0, 4, true, LANE_CLAMPED},
    {BD_WORD_pack4xU8Clamp, 0, 0, 4, false, LANE_CLAMPED},
};

static const bd_type *vector_of(const packing *format) {
    const bd_scalar integer = format->is_signed ? BD_SCALAR_I32 : BD_SCALAR_U32;
    return bd_numeric_type(format->kind <= LANE_NORMALIZED ? BD_SCALAR_F32 : integer, 1, format->lanes);
}

static int64_t largest_lane(const packing *format) {
    return (INT64_C(1) << (32 / format->lanes - format->is_signed)) - 1;
}

static int64_t pack_lane(bd_front *front, const packing *format, bd_number number) {
    const int64_t most = largest_lane(format), least = format->is_signed ? -most - 1 : 0;
    switch (format->kind) {
    case LANE_HALF: return bd_half_from_double(bd_fit_real(front, BD_SCALAR_F16, number.real).real);
    case LANE_NORMALIZED:
        return (int64_t)floor(0.5 + (double)most * fmin(fmax(number.real, -format->is_signed), 1));
    case LANE_CLAMPED: return BD_MIN(BD_MAX(number.integer, least), most);
    default: return number.integer;
    }
}

static bd_number unpack_lane(bd_front *front, const packing *format, int64_t packed, uint32_t index) {
    const int64_t range = INT64_C(1) << 32 / format->lanes,
                  bits = packed >> 32 / format->lanes * index & (range - 1);
    const int64_t lane = bits > largest_lane(format) ? bits - range : bits;
    if (format->kind == LANE_WRAPPED)
        return (bd_number){.integer = lane};
    return bd_fit_real(front, BD_SCALAR_F32,
                       format->kind == LANE_HALF ? bd_half_to_double((uint16_t)lane)
                                                 : fmax((double)lane / (double)largest_lane(format), -1));
}

static bd_value apply(bd_front *front, uint32_t token, const packing *format, const bd_value *arguments) {
    const uint32_t word = front->tokens.items[token].value, width = 32u / format->lanes;
    const bd_type *vector = vector_of(format), *u32 = bd_scalar_type(BD_SCALAR_U32);
    const bd_number *from = bd_convert(front, arguments[0], word == format->pack ? vector : u32).numbers;
    bd_number *numbers;
    const bd_value result = bd_new_value(front, token,
                                         word == format->pack  ? u32
                                         : word == format->dot ? vector->element
                                                               : vector,
                                         &numbers);
    numbers[0].integer = 0;
    for (uint32_t i = 0; i < format->lanes; i++) {
        if (word == format->pack)
            numbers[0].integer |= (pack_lane(front, format, from[i]) & ((1 << width) - 1)) << width * i;
        else if (word == format->unpack)
            numbers[i] = unpack_lane(front, format, from->integer, i);
        else
            numbers[0].integer +=
                unpack_lane(front, format, from->integer, i).integer *
                unpack_lane(front, format, bd_convert(front, arguments[1], u32).numbers->integer, i).integer;
    }
    return result;
}

static bd_value bitcast(bd_front *front, const bd_value *callee, bd_value from) {
    const bd_type *to = callee->type;
    if (bd_has_trait(to, BD_TRAIT_OPAQUE))
        return (bd_value){.token = callee->token};
    if (from.type->kind <= BD_TYPE_VECTOR) {
        const bool stays_unsigned =
            from.type->scalar == BD_SCALAR_ABSTRACT_INT && to->scalar == BD_SCALAR_U32;
        from = stays_unsigned && from.numbers[0].integer >= 0 ? bd_convert_scalars(front, from, BD_SCALAR_U32)
                                                              : bd_concretize(front, from);
    }
    if (from.type->kind > BD_TYPE_VECTOR || to->kind > BD_TYPE_VECTOR || !from.type->host_shareable ||
        !to->host_shareable || from.type->size != to->size)
        bd_fail(front, callee->token,
                "%s cannot be bitcast to %s; both must be numbers or vectors of one size", from.type->name,
                to->name);
    uint32_t words[4] = {0};
    const bd_scalar source = from.type->scalar;
    for (uint32_t i = 0, step = bd_scalar_type(source)->size; i < bd_rows(from.type); i++) {
        const double number = bd_is_real(source) ? from.numbers[i].real : (double)from.numbers[i].integer;
        words[i * step / 4] |= bd_scalar_to_bits(source, number) << i * step % 4 * 8;
    }
    bd_number *numbers;
    const bd_value result = bd_new_value(front, callee->token, to, &numbers);
    for (uint32_t i = 0, step = bd_scalar_type(to->scalar)->size; i < bd_rows(to); i++) {
        const double number = bd_scalar_from_bits(to->scalar, words[i * step / 4] >> i * step % 4 * 8);
        numbers[i] = bd_is_real(to->scalar) ? bd_fit_real(front, to->scalar, number)
                                            : (bd_number){.integer = (int64_t)number};
    }
    return result;
}

bool bd_call_packing(bd_front *front, const bd_value *callee, const bd_value *arguments, uint32_t count,
                     bd_value *result) {
    const uint32_t word = front->tokens.items[callee->token].value;
    const packing *format = NULL;
    for (size_t i = 0; i < BD_COUNT(packings); i++)
        if (word == packings[i].pack || word == packings[i].unpack || word == packings[i].dot)
            format = &packings[i];
    if (!format && word != BD_WORD_bitcast)
        return false;
    if (count != (format && word == format->dot ? 2 : 1))
        bd_fail(front, callee->token, "%s cannot take %u arguments", bd_words[word].text, (unsigned)count);
    *result = format ? apply(front, callee->token, format, arguments) : bitcast(front, callee, arguments[0]);
    return true;
}
