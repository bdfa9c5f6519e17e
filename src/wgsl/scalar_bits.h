// A concrete scalar as the bits that stand for it in memory, and back.
#ifndef BD_WGSL_SCALAR_BITS_H
#define BD_WGSL_SCALAR_BITS_H

#include <bindery/wgsl.h>

#include "wgsl/half.h"

#include <string.h>

// The number must be in the type's range.
static inline uint32_t bd_scalar_to_bits(bd_scalar scalar, double number) {
    if (scalar == BD_SCALAR_F16)
        return bd_half_from_double(number);
    if (scalar != BD_SCALAR_F32)
        return (uint32_t)(int64_t)number;
    const float single = (float)number;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static inline double bd_scalar_from_bits(bd_scalar scalar, uint32_t bits) {
    if (scalar == BD_SCALAR_F16)
        return bd_half_to_double((uint16_t)bits);
    if (scalar != BD_SCALAR_F32)
        return scalar == BD_SCALAR_I32 && bits > INT32_MAX ? bits - 0x1p32 : bits;
    float single;
    memcpy(&single, &bits, sizeof single);
    return single;
}

#endif
