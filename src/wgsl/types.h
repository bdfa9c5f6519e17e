// Making types, and what the front end knows of them beyond bd_type.
#ifndef BD_WGSL_TYPES_H
#define BD_WGSL_TYPES_H

#include "wgsl/front.h"

// What a type is or holds, at any depth.
typedef enum bd_trait {
    BD_TRAIT_BOOL = 1,
    BD_TRAIT_ABSTRACT = 2,
    BD_TRAIT_ATOMIC = 4,
    BD_TRAIT_RUNTIME_COUNT = 8,
    BD_TRAIT_OVERRIDE_COUNT = 16,
    BD_TRAIT_HANDLE = 32,
    BD_TRAIT_POINTER = 64,
    BD_TRAIT_OPAQUE = 128, // A type, count, size or alignment that Bindery cannot work out.
    BD_TRAIT_F16 = 256,
    BD_TRAIT_WIDE_ATOMIC = 512,
    BD_TRAITS_SHAREABLE = BD_TRAIT_ATOMIC | BD_TRAIT_RUNTIME_COUNT | BD_TRAIT_F16 | BD_TRAIT_WIDE_ATOMIC,
    BD_TRAITS_UNCONSTRUCTIBLE = BD_TRAIT_ATOMIC | BD_TRAIT_RUNTIME_COUNT | BD_TRAIT_OVERRIDE_COUNT |
                                BD_TRAIT_HANDLE | BD_TRAIT_POINTER,
} bd_trait;

// Every bd_type is the start of one of these.
typedef struct bd_type_facts {
    bd_type type;
    uint32_t scalar_count;
    uint32_t declaration; // A struct's; 0 for the results of frexp and modf.
    uint32_t index;       // A declared struct's, in the module's list.
    uint16_t traits;
    uint8_t natural_align; // Its alignment if no member had an @align, which is how naga 27 sees it.
    uint8_t depth;
} bd_type_facts;

static inline const bd_type_facts *bd_facts(const bd_type *type) {
    return (const bd_type_facts *)type;
}

static inline bool bd_has_trait(const bd_type *type, unsigned traits) {
    return bd_facts(type)->traits & traits;
}

// The type itself, or what its arrays hold.
static inline const bd_type *bd_innermost(const bd_type *type) {
    while (type->kind == BD_TYPE_ARRAY)
        type = type->element;
    return type;
}

// Where the module lists the struct that a type is, or is an array of; SIZE_MAX if it lists none.
static inline size_t bd_struct_index(const bd_type *type) {
    const bd_type_facts *facts = bd_facts(bd_innermost(type));
    return facts->declaration ? facts->index : SIZE_MAX;
}

// How the members of a declared struct are written.
static inline const bd_typed_name *bd_fields_of(const bd_front *front, const bd_type *type) {
    return &front->typed_names[front->declarations[bd_facts(type)->declaration]->fields.first];
}

// A scalar is 1 by 1 and a vector has one column. Equal numeric types have equal addresses.
const bd_type *bd_numeric_type(bd_scalar scalar, uint32_t columns, uint32_t rows);

static inline const bd_type *bd_scalar_type(bd_scalar scalar) {
    return bd_numeric_type(scalar, 1, 1);
}

static inline bool bd_is_numeric(const bd_type *type) {
    return type->kind <= BD_TYPE_MATRIX;
}

static inline uint32_t bd_columns(const bd_type *numeric) {
    return numeric->kind == BD_TYPE_MATRIX ? numeric->count : 1;
}

static inline uint32_t bd_rows(const bd_type *numeric) {
    return numeric->kind == BD_TYPE_MATRIX ? numeric->element->count : BD_MAX(numeric->count, 1);
}

static inline bool bd_is_real(bd_scalar scalar) {
    return scalar == BD_SCALAR_F32 || scalar == BD_SCALAR_F16 || scalar == BD_SCALAR_ABSTRACT_FLOAT;
}

static inline bool bd_is_integer(bd_scalar scalar) {
    return scalar == BD_SCALAR_I32 || scalar == BD_SCALAR_U32 || scalar == BD_SCALAR_ABSTRACT_INT;
}

extern const bd_type_facts bd_pointer_type, bd_opaque_type;

// Faults are reported at `token`. With a count of 0, `traits` says why there is none.
const bd_type *bd_make_array(bd_front *front, uint32_t token, const bd_type *element, uint32_t count,
                             unsigned traits);
const bd_type *bd_make_atomic(bd_front *front, const bd_type *held);

// `handle` gives the kind and the texture's or sampler's own fields; `parts` spell the name, up to a NULL.
const bd_type *bd_make_handle(bd_front *front, const bd_type *handle, const char *const *parts);

typedef struct bd_structure {
    bd_type_facts facts;
    bd_member members[];
} bd_structure;

// Between these two, give each member its name, type, size and alignment. The second places them.
bd_structure *bd_begin_struct(bd_front *front, const char *name, size_t count);
void bd_finish_struct(bd_front *front, uint32_t token, bd_structure *structure);

#endif
