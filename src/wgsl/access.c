// Parts of constants: whole[index], whole.member and swizzles.
#include "wgsl/evaluate.h"

#include <string.h>

static bd_value part_of(bd_value whole, const bd_type *type, size_t first) {
    whole.type = type;
    whole.numbers += first;
    return whole;
}

bd_value bd_take_element(bd_front *front, bd_value whole, bd_value index) {
    if (!whole.type->element)
        bd_fail(front, whole.token, "%s cannot be indexed; only arrays, vectors and matrices can",
                whole.type->name);
    if (index.type->kind != BD_TYPE_SCALAR || !bd_is_integer(index.type->scalar))
        bd_fail(front, index.token, "an index must be an integer, but this is %s", index.type->name);
    int64_t position = index.numbers[0].integer;
    if (position < 0 || position >= whole.type->count) {
        if (!(index.flags & BD_VALUE_OVERRIDDEN))
            bd_fail(front, index.token, "index %lld is outside %s, whose indices are 0 to %u",
                    (long long)position, whole.type->name, (unsigned)whole.type->count - 1);
        bd_fault(front, "is out of range");
        position = 0;
    }
    return part_of(whole, whole.type->element,
                   (size_t)position * bd_facts(whole.type->element)->scalar_count);
}

static bd_value swizzle(bd_front *front, uint32_t token, bd_value whole) {
    const char *text = bd_token_text(front, token), *letters = strchr("xyzw", *text) ? "xyzw" : "rgba";
    const uint32_t size = bd_token_size(front, token);
    bd_number *numbers;
    const bd_value result =
        bd_new_value(front, token, bd_numeric_type(whole.type->scalar, 1, BD_MIN(size, 4)), &numbers);
    for (uint32_t i = 0; i < size; i++) {
        const char *letter = memchr(letters, text[i], whole.type->count);
        if (!letter || size > 4)
            bd_fail(front, token, "%s has no component '%.*s'", whole.type->name, BD_SPELL(front, token));
        numbers[i] = whole.numbers[letter - letters];
    }
    return result;
}

bd_value bd_take_member(bd_front *front, uint32_t token, bd_value whole) {
    if (whole.type->kind == BD_TYPE_VECTOR)
        return swizzle(front, token, whole);
    bd_spend(front, whole.type->member_count * (1 + bd_token_size(front, token) / 16));
    size_t first = 0;
    for (size_t i = 0; i < whole.type->member_count; i++) {
        const bd_member *member = &whole.type->members[i];
        if (bd_token_is(front, token, member->name))
            return part_of(whole, member->type, first);
        first += bd_facts(member->type)->scalar_count;
    }
    bd_fail(front, token, "%s has no member '%.*s'", whole.type->name, BD_SPELL(front, token));
}
