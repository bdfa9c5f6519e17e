#include "wgsl/types.h"

#include "base/hash.h"
#include "wgsl/layout.h"

#include <string.h>

// A fingerprint is the sum of SCALAR_CODE * RADIX ^ (offset / 2) over the type's scalars, plus its
// size times SIZE_CODE. It depends on nothing but the bytes' meaning, and a type's follows from its
// parts' without a visit to each scalar.
#define RADIX UINT64_C(0x9e3779b97f4a7c15)
#define SIZE_CODE UINT64_C(0xd1342543de82ef95)
#define TAIL_CODE UINT64_C(0xaf251af3b0f025b5)
#define SCALAR_CODE(scalar) (UINT64_C(0xc2b2ae3d27d4eb4f) * (2 * (scalar) + 1) ^ UINT64_C(0x165667b19e3779f8))
#define SQUARE(x) ((x) * (x))
#define SHIFT(bytes)                        \
    ((bytes) == 2   ? RADIX                 \
     : (bytes) == 4 ? SQUARE(RADIX)         \
     : (bytes) == 8 ? SQUARE(SQUARE(RADIX)) \
                    : SQUARE(SQUARE(SQUARE(RADIX))))
#define SERIES(x, terms) \
    (1 + ((terms) > 1) * (x) + ((terms) > 2) * SQUARE(x) + ((terms) > 3) * SQUARE(x) * (x))

#define TRAITS(s)                                        \
    ((s) == BD_SCALAR_BOOL           ? BD_TRAIT_BOOL     \
     : (s) >= BD_SCALAR_ABSTRACT_INT ? BD_TRAIT_ABSTRACT \
     : (s) == BD_SCALAR_F16          ? BD_TRAIT_F16      \
                                     : 0)
#define WIDTH(s) ((s) == BD_SCALAR_F16 ? 2 : 4)
#define NUMERIC(s, columns, rows, spelling, bytes, ...)                                       \
    [(s) - 1][(columns) - 1][(rows) - 1] = {                                                  \
        .type = {.name = spelling,                                                            \
                 .scalar = (s),                                                               \
                 .size = (bytes),                                                             \
                 .align = BD_VECTOR_ALIGN(WIDTH(s), rows),                                    \
                 .host_shareable = !(TRAITS(s) & ~BD_TRAITS_SHAREABLE),                       \
                 .fingerprint = SCALAR_CODE(s) * SERIES(SHIFT(WIDTH(s)), rows) *              \
                                    SERIES(SHIFT(BD_VECTOR_ALIGN(WIDTH(s), rows)), columns) + \
                                SIZE_CODE * (bytes),                                          \
                 __VA_ARGS__},                                                                \
        .scalar_count = (columns) * (rows),                                                   \
        .natural_align = BD_VECTOR_ALIGN(WIDTH(s), rows),                                     \
        .traits = TRAITS(s),                                                                  \
        .depth = ((rows) > 1) + ((columns) > 1)}
#define VECTOR(s, rows, suffix)                                                                     \
    NUMERIC(s, 1, rows, "vec" #rows suffix, BD_VECTOR_SIZE(WIDTH(s), rows), .kind = BD_TYPE_VECTOR, \
            .element = &numeric_types[(s) - 1][0][0].type, .count = (rows), .stride = WIDTH(s))
#define MATRIX(s, columns, rows, suffix)                                                                \
    NUMERIC(s, columns, rows, "mat" #columns "x" #rows suffix, BD_MATRIX_SIZE(WIDTH(s), columns, rows), \
            .kind = BD_TYPE_MATRIX, .element = &numeric_types[(s) - 1][0][(rows) - 1].type,             \
            .count = (columns), .stride = BD_VECTOR_ALIGN(WIDTH(s), rows))
#define VECTORS(s, spelling, suffix)                                                    \
    NUMERIC(s, 1, 1, spelling, WIDTH(s), .kind = BD_TYPE_SCALAR), VECTOR(s, 2, suffix), \
        VECTOR(s, 3, suffix), VECTOR(s, 4, suffix)
#define COLUMNS(s, columns, suffix) \
    MATRIX(s, columns, 2, suffix), MATRIX(s, columns, 3, suffix), MATRIX(s, columns, 4, suffix)
#define MATRICES(s, suffix) COLUMNS(s, 2, suffix), COLUMNS(s, 3, suffix), COLUMNS(s, 4, suffix)

// NOLINTBEGIN(bugprone-branch-clone, misc-redundant-expression): the macros' arguments are constants.
static const bd_type_facts numeric_types[BD_SCALAR_ABSTRACT_FLOAT][4][4] = {
    VECTORS(BD_SCALAR_BOOL, "bool", "<bool>"),
    VECTORS(BD_SCALAR_I32, "i32", "i"),
    VECTORS(BD_SCALAR_U32, "u32", "u"),
    VECTORS(BD_SCALAR_F32, "f32", "f"),
    VECTORS(BD_SCALAR_F16, "f16", "h"),
    VECTORS(BD_SCALAR_ABSTRACT_INT, "AbstractInt", "<AbstractInt>"),
    VECTORS(BD_SCALAR_ABSTRACT_FLOAT, "AbstractFloat", "<AbstractFloat>"),
    MATRICES(BD_SCALAR_F32, "f"),
    MATRICES(BD_SCALAR_F16, "h"),
    MATRICES(BD_SCALAR_ABSTRACT_FLOAT, "<AbstractFloat>"),
};
// NOLINTEND(bugprone-branch-clone, misc-redundant-expression)

const bd_type_facts bd_pointer_type = {.type = {.kind = BD_TYPE_OTHER, .name = "ptr", .size = 4, .align = 4},
                                       .natural_align = 4,
                                       .traits = BD_TRAIT_POINTER};
const bd_type_facts bd_opaque_type = {
    .type = {.kind = BD_TYPE_OTHER, .name = "(unknown)", .size = 4, .align = 4},
    .natural_align = 4,
    .traits = BD_TRAIT_OPAQUE};

const bd_type *bd_numeric_type(bd_scalar scalar, uint32_t columns, uint32_t rows) {
    return &numeric_types[scalar - 1][columns - 1][rows - 1].type;
}

uint64_t bd_type_scalar_count(const bd_type *type) {
    return bd_facts(type)->scalar_count;
}

// RADIX ^ (bytes / 2)
static uint64_t shift(uint64_t bytes) {
    uint64_t result = 1;
    for (uint64_t power = RADIX; (bytes >>= 1) != 0; power *= power)
        result *= bytes & 1 ? power : 1;
    return result;
}

// 1 + x + ... + x ^ (terms - 1)
static uint64_t series(uint64_t x, uint32_t terms) {
    uint64_t sum = 0;
    for (uint64_t block = 1; terms != 0; terms >>= 1, block *= 1 + x, x *= x)
        sum = terms & 1 ? sum * x + block : sum;
    return sum;
}

static uint64_t scalars_of(const bd_type *type) {
    return type->fingerprint - SIZE_CODE * type->size;
}

static const char *join(bd_front *front, const char *const *parts) {
    size_t size = 0;
    for (const char *const *part = parts; *part; part++)
        size += strlen(*part);
    char *text = bd_take(front, size + 1), *end = text;
    for (; *parts; parts++)
        for (const char *at = *parts; *at; at++)
            *end++ = *at;
    *end = '\0';
    return text;
}

// Sets what follows from a composite's size, traits and deepest part.
static void finish(bd_front *front, uint32_t token, bd_type_facts *facts, uint64_t size, unsigned depth) {
    if (size > UINT32_MAX)
        bd_fail(front, token, "this type takes 4 GiB or more, which is past WGSL's limit; make it smaller");
    if (depth >= BD_MAX_TYPE_DEPTH)
        bd_fail(front, token, "this type is nested deeper than the limit of %d; flatten it",
                BD_MAX_TYPE_DEPTH);
    facts->depth = (uint8_t)(depth + 1);
    facts->type.size = (uint32_t)size;
    facts->type.fingerprint += SIZE_CODE * size;
    facts->type.runtime_sized = facts->traits & BD_TRAIT_RUNTIME_COUNT;
    facts->type.host_shareable = !(facts->traits & ~BD_TRAITS_SHAREABLE);
}

const bd_type *bd_make_array(bd_front *front, uint32_t token, const bd_type *element, uint32_t count,
                             unsigned traits) {
    char ending[16] = {[14] = '>'}, *start = ending + 14;
    for (uint32_t rest = count; rest > 0; rest /= 10)
        *--start = (char)('0' + rest % 10);
    const uint64_t stride = bd_array_stride(element);
    const uint32_t held = BD_MAX(count, 1);
    bd_type_facts *array = BD_TAKE(front, bd_type_facts, 1);
    *array =
        (bd_type_facts){.type = {.kind = BD_TYPE_ARRAY,
                                 .name = join(front, (const char *[]){"array<", element->name,
                                                                      count > 0 ? ", " : "", start, NULL}),
                                 .align = element->align,
                                 .fingerprint = scalars_of(element) * series(shift(stride), held) +
                                                (count > 0 ? 0 : TAIL_CODE * stride),
                                 .element = element,
                                 .count = count,
                                 .stride = (uint32_t)stride},
                        .scalar_count = bd_facts(element)->scalar_count * held,
                        .natural_align = bd_facts(element)->natural_align,
                        .traits = (uint16_t)(bd_facts(element)->traits | traits)};
    finish(front, token, array, bd_array_size(element, count), bd_facts(element)->depth);
    return &array->type;
}

const bd_type *bd_make_atomic(bd_front *front, const bd_type *held) {
    bd_type_facts *atomic = BD_TAKE(front, bd_type_facts, 1);
    *atomic = *bd_facts(held);
    atomic->type.kind = BD_TYPE_ATOMIC;
    atomic->type.name = join(front, (const char *[]){"atomic<", held->name, ">", NULL});
    atomic->traits |= held->kind == BD_TYPE_VECTOR ? BD_TRAIT_ATOMIC | BD_TRAIT_WIDE_ATOMIC : BD_TRAIT_ATOMIC;
    return &atomic->type;
}

const bd_type *bd_make_handle(bd_front *front, const bd_type *handle, const char *const *parts) {
    bd_type_facts *facts = BD_TAKE(front, bd_type_facts, 1);
    *facts = (bd_type_facts){.type = *handle, .traits = BD_TRAIT_HANDLE};
    facts->type.name = join(front, parts);
    facts->type.fingerprint = bd_hash_bytes(0, facts->type.name, strlen(facts->type.name));
    return &facts->type;
}

bd_structure *bd_begin_struct(bd_front *front, const char *name, size_t count) {
    bd_structure *structure = bd_take(front, sizeof *structure + count * sizeof(bd_member));
    structure->facts = (bd_type_facts){
        .type = {.kind = BD_TYPE_STRUCT, .name = name, .members = structure->members, .member_count = count}};
    return structure;
}

void bd_finish_struct(bd_front *front, uint32_t token, bd_structure *structure) {
    bd_type_facts *facts = &structure->facts;
    bd_member *members = structure->members;
    bd_struct_layout layout = BD_EMPTY_STRUCT;
    unsigned depth = 0;
    uint64_t last_offset = 0, weight = 1;
    for (bd_member *member = members; member < members + facts->type.member_count; member++) {
        const bd_type_facts *held = bd_facts(member->type);
        const uint64_t offset = bd_place_member(&layout, member->size, member->align);
        member->offset = (uint32_t)offset;
        weight *= shift(offset - last_offset);
        last_offset = offset;
        facts->type.fingerprint += scalars_of(member->type) * weight;
        facts->scalar_count += held->scalar_count;
        facts->natural_align = BD_MAX(facts->natural_align, held->natural_align);
        facts->traits |= held->traits;
        depth = BD_MAX(depth, held->depth);
    }
    facts->type.align = layout.align;
    finish(front, token, facts, bd_struct_size(layout), depth);
}
