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

static void require_constructible(bd_front *front, const call *self, const bd_type *type) {
    if (bd_has_trait(type, BD_TRAITS_UNCONSTRUCTIBLE))
        bd_fail(front, self->token, "there are no values of %s; it can only be a variable's type",
                type->name);
}

// Lays a part's numbers down, and returns where the next part's go.
static bd_number *append(bd_number *numbers, bd_value part) {
    memcpy(numbers, part.numbers, bd_facts(part.type)->scalar_count * sizeof *numbers);
    return numbers + bd_facts(part.type)->scalar_count;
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
    bd_number *numbers;
    const bd_value result = bd_new_value(front, self->token, type, &numbers);
    for (uint32_t i = 0; i < self->count; i++)
        numbers = append(numbers, self->arguments[i]);
    return result;
}

// `held`, or the part's scalar type if `held` converts to that.
static bd_scalar widen(bd_scalar held, const bd_value *part) {
    const bd_scalar common = bd_common_scalar(held, bd_leaf_scalar(part->type));
    return common ? common : held;
}

// vec3(...) and mat2x2(...)
static const bd_type *infer_type(bd_front *front, const call *self) {
    const bd_word *word = &bd_words[front->tokens.items[self->token].value];
    if (self->count == 0 && word->columns != 1)
        fail_arguments(front, self, word->text);
    bd_scalar scalar = self->count > 0 ? self->arguments[0].type->scalar : BD_SCALAR_ABSTRACT_INT;
    for (uint32_t i = 1; i < self->count; i++)
        scalar = widen(scalar, &self->arguments[i]);
    if (word->columns > 1)
        scalar = bd_common_scalar(scalar, BD_SCALAR_ABSTRACT_FLOAT);
    if (!scalar)
        fail_arguments(front, self, word->text);
    return bd_numeric_type(scalar, word->columns, word->rows);
}

bd_value bd_construct(bd_front *front, const bd_value *callee, bd_value *arguments, uint32_t count) {
    const call self = {callee->token, arguments, count};
    const bd_type *type = callee->kind == BD_VALUE_TYPE ? callee->type : infer_type(front, &self);
    require_constructible(front, &self, type);
    return count == 0 ? construct_zero(front, &self, type) : construct_numeric(front, &self, type);
}

// There can be millions of arguments, so each is evaluated, copied in and forgotten before the next.
bd_value bd_construct_composite(bd_front *front, bd_operation *operation, const bd_type *type,
                                uint32_t first) {
    const call self = {.token = operation->token, .count = bd_count_operands(front->nodes, first)};
    const bool infers = !type;
    bd_value part = bd_evaluate_operand(front, operation, first);
    if (infers)
        type = bd_make_array(front, self.token, operation->opaque ? &bd_opaque_type.type : part.type,
                             self.count, 0);
    require_constructible(front, &self, type);
    if (self.count != (type->element ? type->count : type->member_count))
        fail_arguments(front, &self, type->name);

    bd_number *numbers;
    bd_value whole = bd_new_value(front, self.token, type, &numbers);
    bd_number *end = numbers;
    const char *fault = NULL; // Put aside, so that the next argument does not take it for its own.
    bd_mark mark = bd_mark_memory(front);
    for (uint32_t i = 0, at = first; at; i++, at = front->nodes[at].next) {
        if (i > 0)
            part = bd_evaluate_operand(front, operation, at);
        const bd_scalar held =
            infers && part.kind == BD_VALUE_NUMBERS ? bd_leaf_scalar(type) : BD_SCALAR_NONE;
        const bd_scalar wider = held ? widen(held, &part) : held;
        if (wider != held) {
            type = bd_with_scalar(front, self.token, type, wider);
            for (bd_number *number = numbers; number != end; number++)
                *number = bd_cast(front, *number, held, wider);
            mark = bd_mark_memory(front);
        }
        part = bd_convert(front, part, type->element ? type->element : type->members[i].type);
        if (part.kind == BD_VALUE_OPAQUE)
            whole.kind = BD_VALUE_OPAQUE;
        if (whole.kind == BD_VALUE_NUMBERS)
            end = append(end, part);
        fault = fault ? fault : front->fault;
        front->fault = NULL;
        bd_rewind(front, &mark);
    }
    front->fault = fault;
    whole.type = type;
    return whole.kind == BD_VALUE_NUMBERS ? whole : (bd_value){0};
}
