// Value constructors: T(), T(other) and T(parts...).
#include "wgsl/evaluate.h"

#include <string.h>

typedef struct call {
    uint32_t token;
    bd_value *arguments;
    uint32_t count;
} call;

[[noreturn]] static void fail_arguments(bd_front *front, const call *self, const char *type_name) {
    bd_fail(front, self->token, "%s cannot be made from these %u arguments; give one for each of its parts",
            type_name, (unsigned)self->count);
}

// Lays the arguments' numbers end to end.
static bd_value concatenate(bd_front *front, const call *self, const bd_type *type) {
    bd_number *numbers;
    const bd_value result = bd_new_value(front, self->token, type, &numbers);
    for (uint32_t i = 0; numbers && i < self->count; i++) {
        const bd_value *part = &self->arguments[i];
        if (part->kind == BD_VALUE_OPAQUE)
            return *part;
        memcpy(numbers, part->numbers, bd_facts(part->type)->scalar_count * sizeof *numbers);
        numbers += bd_facts(part->type)->scalar_count;
    }
    return result;
}

static bd_value construct_zero(bd_front *front, const call *self, const bd_type *type) {
    bd_number *numbers;
    const bd_value result = bd_new_value(front, self->token, type, &numbers);
    if (numbers)
        memset(numbers, 0, bd_facts(type)->scalar_count * sizeof *numbers);
    return result;
}

// One argument: of the same shape it is cast, and a scalar fills a vector.
static bd_value construct_from_one(bd_front *front, const call *self, const bd_type *type) {
    bd_value from = self->arguments[0];
    if (type->kind == BD_TYPE_VECTOR && from.type->kind == BD_TYPE_SCALAR)
        from = bd_convert_scalars(front, from, type->scalar);
    else if (from.type->kind != type->kind || from.type->count != type->count ||
             bd_rows(from.type) != bd_rows(type))
        fail_arguments(front, self, type->name);
    bd_number *numbers;
    const bd_value result = bd_new_value(front, self->token, type, &numbers);
    for (uint32_t i = 0; i < bd_facts(type)->scalar_count; i++)
        numbers[i] = bd_cast(front, bd_component(&from, i), from.type->scalar, type->scalar);
    return result;
}

// A vector takes scalars and vectors; a matrix takes all scalars or all columns.
static bd_value construct_numeric(bd_front *front, const call *self, const bd_type *type) {
    if (self->count == 1)
        return construct_from_one(front, self, type);
    uint64_t total = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const bd_type *part = self->arguments[i].type;
        const uint32_t rows = self->count == type->count ? bd_rows(type) : 1;
        if (part->kind > BD_TYPE_VECTOR || (type->kind == BD_TYPE_MATRIX && bd_rows(part) != rows))
            fail_arguments(front, self, type->name);
        self->arguments[i] = bd_convert_scalars(front, self->arguments[i], type->scalar);
        total += bd_rows(part);
    }
    if (total != bd_facts(type)->scalar_count)
        fail_arguments(front, self, type->name);
    return concatenate(front, self, type);
}

static bd_value construct_composite(bd_front *front, const call *self, const bd_type *type) {
    if (self->count != (type->element ? type->count : type->member_count))
        fail_arguments(front, self, type->name);
    for (uint32_t i = 0; i < self->count; i++)
        self->arguments[i] =
            bd_convert(front, self->arguments[i], type->element ? type->element : type->members[i].type);
    return concatenate(front, self, type);
}

// The argument whose scalars the others' convert to, if they can.
static const bd_type *widest_argument(const call *self) {
    const bd_type *widest = self->arguments[0].type;
    for (uint32_t i = 1; i < self->count; i++) {
        const bd_scalar scalar = bd_leaf_scalar(self->arguments[i].type);
        if (scalar != bd_leaf_scalar(widest) && bd_common_scalar(bd_leaf_scalar(widest), scalar) == scalar)
            widest = self->arguments[i].type;
    }
    return widest;
}

// vec3(...), mat2x2(...) and array(...)
static const bd_type *infer_type(bd_front *front, const call *self) {
    const bd_word *word = &bd_words[front->tokens.items[self->token].value];
    if (self->count == 0 && word->columns != 1)
        fail_arguments(front, self, word->text);
    if (word->role != BD_ROLE_NUMERIC_TYPE)
        return bd_make_array(front, self->token, widest_argument(self), self->count, 0);
    bd_scalar scalar = self->count > 0 ? widest_argument(self)->scalar : BD_SCALAR_ABSTRACT_INT;
    if (word->columns > 1)
        scalar = bd_common_scalar(scalar, BD_SCALAR_ABSTRACT_FLOAT);
    if (!scalar)
        fail_arguments(front, self, word->text);
    return bd_numeric_type(scalar, word->columns, word->rows);
}

bd_value bd_construct(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count) {
    const call self = {callee->token, arguments, count};
    const bd_type *type = callee->kind == BD_VALUE_TYPE ? callee->type : infer_type(front, &self);
    if (bd_has_trait(type, BD_TRAIT_OPAQUE))
        return (bd_value){.token = self.token};
    if (bd_has_trait(type, BD_TRAITS_UNCONSTRUCTIBLE))
        bd_fail(front, self.token, "there are no values of %s; it can only be a variable's type", type->name);
    if (count == 0)
        return construct_zero(front, &self, type);
    return bd_is_numeric(type) ? construct_numeric(front, &self, type)
                               : construct_composite(front, &self, type);
}
