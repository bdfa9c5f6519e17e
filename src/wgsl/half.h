// IEEE 754 binary16, which ISO C has no type for.
#ifndef BD_WGSL_HALF_H
#define BD_WGSL_HALF_H

#include <math.h>
#include <stdint.h>

#define BD_HALF_MAX 65504.0

// Rounds to nearest, ties to even. What is too large becomes infinity.
static inline uint16_t bd_half_from_double(double value) {
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    const double magnitude = fabs(value);
    if (!(magnitude < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    // Below 2^-14 the spacing stays 2^-24. A significand that rounds up carries into the exponent.
    const int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    return (uint16_t)(sign |
                      (((unsigned)(exponent + 14) << 10) + (unsigned)rint(ldexp(magnitude, 10 - exponent))));
}

static inline double bd_half_to_double(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double magnitude = exponent == 0   ? ldexp(fraction, -24)
                             : exponent < 31 ? ldexp(1024 + fraction, exponent - 25)
                                             : (double)(fraction ? NAN : INFINITY);
    return bits & 0x8000 ? -magnitude : magnitude;
}

#endif
