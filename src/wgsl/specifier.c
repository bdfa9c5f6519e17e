// What a predeclared name means, with or without a template list.
#include "wgsl/evaluate.h"

typedef struct specifier {
    uint32_t token;
    const bd_word *word;
    const bd_value *arguments;
    uint32_t count;
} specifier;

static void require_count(bd_front *front, const specifier *self, uint32_t fewest, uint32_t most,
                          const char *form) {
    if (self->count < fewest || self->count > most)
        bd_fail(front, self->token, "wrong number of template arguments; write %s%s", self->word->text, form);
}

[[noreturn]] static void fail_argument(bd_front *front, const specifier *self, const bd_type *type,
                                       const char *allowed) {
    bd_fail(front, self->arguments[0].token, "%s cannot hold %s; it takes %s", self->word->text, type->name,
            allowed);
}

// f32, vec3f, vec3<f32>, mat4x4<f32>
static const bd_type *specify_numeric(bd_front *front, const specifier *self) {
    const bd_word *word = self->word;
    if (word->scalar) {
        require_count(front, self, 0, 0, " alone");
        return bd_numeric_type(word->scalar, word->columns, word->rows);
    }
    require_count(front, self, 1, 1, "<type>");
    const bd_type *component = bd_require_type(front, self->arguments);
    if (bd_has_trait(component, BD_TRAIT_OPAQUE))
        return component;
    if (component->kind != BD_TYPE_SCALAR || (word->columns > 1 && !bd_is_real(component->scalar)))
        fail_argument(front, self, component, word->columns > 1 ? "f32 or f16" : "a scalar type");
    return bd_numeric_type(component->scalar, word->columns, word->rows);
}

// array<E>, array<E, N>
static const bd_type *specify_array(bd_front *front, const specifier *self) {
    require_count(front, self, 1, 2, "<type> or array<type, count>");
    const bd_type *element = bd_require_type(front, self->arguments);
    if (bd_has_trait(element,
                     BD_TRAIT_RUNTIME_COUNT | BD_TRAIT_OVERRIDE_COUNT | BD_TRAIT_HANDLE | BD_TRAIT_POINTER))
        fail_argument(front, self, element, "plain data whose size is a constant");
    if (self->count == 1)
        return bd_make_array(front, self->token, element, 0, BD_TRAIT_RUNTIME_COUNT);
    const bd_value *count = &self->arguments[1];
    if (count->kind == BD_VALUE_OPAQUE)
        return bd_make_array(front, self->token, element, 0, BD_TRAIT_OPAQUE);
    if (count->flags & BD_VALUE_OVERRIDDEN && count->type->kind == BD_TYPE_SCALAR &&
        bd_is_integer(count->type->scalar)) {
        const int64_t usual = count->flags & BD_VALUE_UNSET ? 0 : count->numbers[0].integer;
        const bool fits = usual > 0 && usual <= UINT32_MAX / 2 / element->size;
        return bd_make_array(front, self->token, element, fits ? (uint32_t)usual : 0,
                             BD_TRAIT_OVERRIDE_COUNT);
    }
    return bd_make_array(front, self->token, element, bd_require_integer(front, count, 1, "an array's count"),
                         0);
}

// atomic<u32>; an extension adds atomic<vec2u>
static const bd_type *specify_atomic(bd_front *front, const specifier *self) {
    require_count(front, self, 1, 1, "<u32> or atomic<i32>");
    const bd_type *held = bd_require_type(front, self->arguments);
    if (bd_has_trait(held, BD_TRAIT_OPAQUE))
        return held;
    if ((held->kind != BD_TYPE_SCALAR || !bd_is_integer(held->scalar)) &&
        (held != bd_numeric_type(BD_SCALAR_U32, 1, 2) || !(front->features & BD_FEATURE_WIDE_ATOMICS)))
        fail_argument(front, self, held, "u32 or i32");
    return bd_make_atomic(front, held);
}

// ptr<space, T>, ptr<storage, T, access>
static const bd_type *specify_pointer(bd_front *front, const specifier *self) {
    require_count(front, self, 2, 3, "<space, type> or ptr<storage, type, access>");
    const uint32_t space = bd_require_word(front, self->arguments, BD_ROLE_ADDRESS_SPACE, "an address space");
    bd_require_type(front, &self->arguments[1]);
    if (self->count == 3 &&
        bd_require_word(front, &self->arguments[2], BD_ROLE_ACCESS_MODE, "an access mode") && space &&
        space != BD_WORD_storage)
        bd_fail(front, self->arguments[2].token, "only a pointer to storage has an access mode; remove it");
    return &bd_pointer_type.type;
}

// texture_depth_2d, texture_2d<f32>, texture_storage_2d<format, access>
static const bd_type *specify_texture(bd_front *front, const specifier *self) {
    const bd_word *word = self->word;
    bd_type texture = {.kind = BD_TYPE_TEXTURE,
                       .scalar = BD_SCALAR_F32,
                       .texture = {.kind = word->texture_kind,
                                   .dimension = word->dimension,
                                   .multisampled = word->multisampled}};
    if (word->texture_kind == BD_TEXTURE_SAMPLED) {
        require_count(front, self, 1, 1, "<f32>");
        const bd_type *texel = bd_require_type(front, self->arguments);
        if (bd_has_trait(texel, BD_TRAIT_OPAQUE))
            return texel;
        if (texel->kind != BD_TYPE_SCALAR || texel->scalar == BD_SCALAR_BOOL ||
            texel->scalar == BD_SCALAR_F16)
            fail_argument(front, self, texel, "f32, i32 or u32");
        texture.scalar = texel->scalar;
        return bd_make_handle(front, &texture, (const char *[]){word->text, "<", texel->name, ">", NULL});
    }
    if (word->texture_kind == BD_TEXTURE_STORAGE) {
        require_count(front, self, 2, 2, "<format, access>");
        const uint32_t format =
            bd_require_word(front, self->arguments, BD_ROLE_TEXEL_FORMAT, "a texel format");
        const uint32_t access =
            bd_require_word(front, &self->arguments[1], BD_ROLE_ACCESS_MODE, "an access mode");
        if (!format || !access)
            return &bd_opaque_type.type;
        texture.scalar = bd_words[format].scalar;
        texture.texture.format = bd_words[format].text;
        texture.texture.access = bd_words[access].access;
        return bd_make_handle(
            front, &texture,
            (const char *[]){word->text, "<", bd_words[format].text, ", ", bd_words[access].text, ">", NULL});
    }
    require_count(front, self, 0, 0, " alone");
    return bd_make_handle(front, &texture, (const char *[]){word->text, NULL});
}

static const bd_type *specify_sampler(bd_front *front, const specifier *self, bool comparison) {
    require_count(front, self, 0, 0, " alone");
    return bd_make_handle(front, &(bd_type){.kind = BD_TYPE_SAMPLER, .comparison = comparison},
                          (const char *[]){self->word->text, NULL});
}

static const bd_type *specify_type(bd_front *front, const specifier *self) {
    if (self->word->role == BD_ROLE_NUMERIC_TYPE)
        return specify_numeric(front, self);
    switch (self->word - bd_words) {
    case BD_WORD_array: return specify_array(front, self);
    case BD_WORD_atomic: return specify_atomic(front, self);
    case BD_WORD_ptr: return specify_pointer(front, self);
    case BD_WORD_sampler: return specify_sampler(front, self, false);
    case BD_WORD_sampler_comparison: return specify_sampler(front, self, true);
    case BD_WORD_binding_array: return &bd_opaque_type.type;
    default: return specify_texture(front, self);
    }
}

bd_value bd_specify(bd_front *front, uint32_t token, const bd_value *arguments, uint32_t count) {
    const uint32_t symbol = front->tokens.items[token].value;
    const bd_role role = bd_symbol_role(symbol);
    if (role < BD_ROLE_NUMERIC_TYPE)
        return (bd_value){.token = token};
    const specifier self = {token, &bd_words[symbol], arguments, count};
    const bool infers = symbol == BD_WORD_array || (role == BD_ROLE_NUMERIC_TYPE && !self.word->scalar);
    if (role <= BD_ROLE_OTHER_TYPE && (count > 0 || !infers))
        return (bd_value){.kind = BD_VALUE_TYPE, .token = token, .type = specify_type(front, &self)};
    const bool casts = symbol == BD_WORD_bitcast;
    require_count(front, &self, casts, casts, casts ? "<type>" : " alone");
    return (bd_value){
        .kind = BD_VALUE_WORD, .token = token, .type = casts ? bd_require_type(front, arguments) : NULL};
}
