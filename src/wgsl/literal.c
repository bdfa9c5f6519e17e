// The values of literals. The lexer has checked their form.
#include "wgsl/evaluate.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned digit_value(char digit) {
    return (unsigned)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
}

// Gives a number past INT64_MAX if the true one is.
static uint64_t read_integer(const char *at, const char *end, unsigned base) {
    uint64_t value = 0;
    for (; at < end; at++) {
        if (value >> 56 && value > INT64_MAX / base)
            return UINT64_MAX;
        value = value * base + digit_value(*at);
    }
    return value;
}

// strtod gets the digits with no point among them, so the locale cannot matter.
static double read_real(const char *at, const char *end, bool hex) {
    enum { MOST_DIGITS = 780 }; // More cannot change which double is nearest, unless all are 0.
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    char text[MOST_DIGITS + 32], *digits = text + 2;
    long count = 0, scale = 0;
    bool after_point = false;
    for (; at < end && (*at | ' ') != (hex ? 'p' : 'e'); at++) {
        if (*at == '.') {
            after_point = true;
            continue;
        }
        scale -= after_point;
        if (count == MOST_DIGITS) {
            scale++;
            if (*at != '0')
                digits[count - 1] = '1';
        } else if (count > 0 || *at != '0') {
            digits[count++] = *at;
        }
    }
    scale *= hex ? 4 : 1;
    if (at < end) {
        const uint64_t written = read_integer(at + (at[1] == '-' || at[1] == '+' ? 2 : 1), end, 10);
        scale += (at[1] == '-' ? -1 : 1) * (long)BD_MIN(written, 1 << 30);
    }
    if (count == 0)
        return 0;
    // Both operands are exact, so the one rounding is right.
    const size_t power = (size_t)labs(scale);
    if (!hex && count <= 15 && power < BD_COUNT(powers)) {
        const double whole = (double)read_integer(digits, digits + count, 10);
        return scale < 0 ? whole / powers[power] : whole * powers[power];
    }
    text[0] = '0';
    text[1] = hex ? 'x' : '0';
    snprintf(digits + count, 24, "%c%ld", hex ? 'p' : 'e', scale);
    return strtod(text, NULL);
}

static bd_scalar real_scalar(const char *text, const char *end, bool hex) {
    // In a hexadecimal literal an `f` is a digit, unless an exponent came before it.
    while (hex && text < end && (*text | ' ') != 'p')
        text++;
    if (text == end || (end[-1] != 'f' && end[-1] != 'h'))
        return BD_SCALAR_ABSTRACT_FLOAT;
    return end[-1] == 'f' ? BD_SCALAR_F32 : BD_SCALAR_F16;
}

bd_number bd_read_literal(bd_front *front, uint32_t token, bd_scalar *scalar) {
    const bd_token literal = front->tokens.items[token];
    if (literal.kind < BD_TOKEN_NAME) {
        *scalar = BD_SCALAR_BOOL;
        return (bd_number){.integer = literal.kind == BD_TOKEN_TRUE};
    }
    const char *text = bd_token_text(front, token), *end = text + literal.value;
    const bool hex = literal.value > 2 && (text[1] | ' ') == 'x';
    text += hex ? 2 : 0;
    bd_number number;
    bool fits;
    if (literal.kind == BD_TOKEN_INTEGER) {
        *scalar = end[-1] == 'u' ? BD_SCALAR_U32 : end[-1] == 'i' ? BD_SCALAR_I32 : BD_SCALAR_ABSTRACT_INT;
        const uint64_t value = read_integer(text, end - (*scalar != BD_SCALAR_ABSTRACT_INT), hex ? 16 : 10);
        number = bd_fit_integer(*scalar, (int64_t)(value & INT64_MAX));
        fits = number.integer >= 0 && (uint64_t)number.integer == value;
    } else {
        *scalar = real_scalar(text, end, hex);
        if (*scalar == BD_SCALAR_F16 && !(front->features & BD_FEATURE_F16))
            bd_fail(front, token, "'%.*s' is an f16; add 'enable f16;' at the top of the file",
                    BD_SPELL(front, token));
        number =
            bd_fit_real(front, *scalar, read_real(text, end - (*scalar != BD_SCALAR_ABSTRACT_FLOAT), hex));
        fits = !front->fault;
    }
    if (!fits)
        bd_fail(front, token, "%.*s does not fit in %s", BD_SPELL(front, token),
                bd_scalar_type(*scalar)->name);
    return number;
}
