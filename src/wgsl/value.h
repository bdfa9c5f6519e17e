// What an expression evaluates to.
#ifndef BD_WGSL_VALUE_H
#define BD_WGSL_VALUE_H

#include <bindery/wgsl.h>

typedef enum bd_value_kind {
    BD_VALUE_OPAQUE,  // It involves an unknown extension, or is too large to hold. Anything goes.
    BD_VALUE_NUMBERS, // `numbers` of `type`.
    BD_VALUE_TYPE,
    BD_VALUE_WORD, // A built-in function, an enumerant or a type that lacks its template list.
} bd_value_kind;

typedef enum bd_value_flag {
    BD_VALUE_OVERRIDDEN = 1,  // It depends on an override, so a fault in its arithmetic only makes it UNSET.
    BD_VALUE_UNSET = 2,       // Its type is right, but its numbers mean nothing.
    BD_VALUE_BEYOND_NAGA = 4, // naga 27 could not have evaluated it.
} bd_value_flag;

typedef struct bd_value {
    uint8_t kind;
    uint8_t flags;
    uint32_t token; // Where to report a fault. A word's symbol is this token's.
    const bd_type *type;
    const bd_number *numbers;
} bd_value;

// An expression that naga 27 cannot evaluate, and the value to write in its place.
typedef struct bd_fold {
    uint32_t first_token;
    bd_value value;
} bd_fold;

#endif
