// Lists what the host sees of the resolved declarations.
#include "wgsl/evaluate.h"

#include "base/hash.h"

#include <string.h>

static uint32_t evaluate_slot(bd_front *front, const bd_declaration *variable, uint32_t word,
                              const char *name) {
    const bd_attribute *attribute = bd_find_attribute(front, variable->attributes, word);
    if (!attribute)
        bd_fail(front, variable->name, "'%.*s' is fed by the host, so it needs %s(n)",
                BD_SPELL(front, variable->name), name);
    const bd_value value = bd_evaluate(front, attribute->arguments[0]);
    return bd_require_integer(front, &value, 0, name);
}

static bool is_immediate(const bd_declaration *variable) {
    return variable->space == BD_WORD_immediate || variable->space == BD_WORD_push_constant;
}

static bool has_slot(const bd_declaration *variable) {
    return !variable->space || variable->space == BD_WORD_uniform || variable->space == BD_WORD_storage;
}

static void reflect_binding(bd_front *front, bd_declaration *variable, bd_binding *binding) {
    const bd_type *type = variable->definition->value.type;
    *binding = (bd_binding){.name = bd_copy_token(front, variable->name),
                            .space = is_immediate(variable)               ? BD_SPACE_IMMEDIATE
                                     : !variable->space                   ? BD_SPACE_HANDLE
                                     : variable->space == BD_WORD_uniform ? BD_SPACE_UNIFORM
                                                                          : BD_SPACE_STORAGE,
                            .access = variable->access,
                            .type = type,
                            .min_size = type->size,
                            .place = bd_place_of(front, variable->name)};
    if (has_slot(variable)) {
        binding->group = evaluate_slot(front, variable, BD_WORD_group, "@group");
        binding->binding = evaluate_slot(front, variable, BD_WORD_binding, "@binding");
    }
    if (type->runtime_sized) {
        const bd_member *tail = type->members ? &type->members[type->member_count - 1] : NULL;
        binding->tail_offset = tail ? tail->offset : 0;
        binding->tail_stride = (tail ? tail->type : type)->stride;
    }
    const uint64_t slot = bd_hash_mix(bd_hash_mix(binding->space, type->fingerprint),
                                      (uint64_t)binding->group << 32 | binding->binding);
    binding->key = slot ? slot : 1;
    variable->definition->binding = binding;
}

static void refuse_slot(bd_front *front, const bd_declaration *variable) {
    for (uint32_t i = variable->attributes.first; i < variable->attributes.end; i++) {
        const bd_attribute *attribute = &front->attributes[i];
        if (attribute->word == BD_WORD_group || attribute->word == BD_WORD_binding)
            bd_fail(front, attribute->tokens.first,
                    "only uniforms, storage buffers, textures and samplers have a @%s; remove it",
                    bd_words[attribute->word].text);
    }
}

static void reflect_override(bd_front *front, bd_declaration *declaration, bd_override *override) {
    const bd_value *value = &declaration->definition->value;
    *override = (bd_override){.name = bd_copy_token(front, declaration->name),
                              .type = value->type,
                              .required = !declaration->initializer,
                              .has_default = !(value->flags & BD_VALUE_UNSET),
                              .place = bd_place_of(front, declaration->name)};
    if (override->has_default)
        override->default_value =
            bd_is_real(value->type->scalar) ? value->numbers[0].real : (double)value->numbers[0].integer;
    declaration->definition->override = override;
    const bd_attribute *attribute = bd_find_attribute(front, declaration->attributes, BD_WORD_id);
    if (!attribute)
        return;
    const bd_value id = bd_evaluate(front, attribute->arguments[0]);
    override->has_id = true;
    override->id = bd_require_integer(front, &id, 0, "@id");
    if (override->id > UINT16_MAX)
        bd_fail(front, id.token, "@id must be at most 65535, but is %u", (unsigned) override->id);
}

static void check_override_ids(bd_front *front) {
    const bd_module *module = &front->module;
    uint8_t *taken = NULL;
    for (const bd_override *override = module->overrides;
         override < module->overrides + module->override_count; override++) {
        if (!override->has_id)
            continue;
        if (!taken)
            taken = memset(bd_take(front, 65536 / 8), 0, 65536 / 8);
        if (taken[override->id / 8] >> override->id % 8 & 1)
            bd_fail_offset(front, override->place.offset,
                           "another override already has @id(%u); give each its own",
                           (unsigned) override->id);
        taken[override->id / 8] |= (uint8_t)(1 << override->id % 8);
    }
}

// Constants can share their numbers, so the list has a budget of its own: whoever prints it all is safe.
static bool exports(const bd_value *value, size_t *numbers_left) {
    if (value->kind != BD_VALUE_NUMBERS)
        return false;
    const bd_type *type = bd_innermost(value->type);
    const size_t count = bd_facts(value->type)->scalar_count;
    if (bd_is_numeric(value->type))
        return true;
    if (count > *numbers_left || (type->kind == BD_TYPE_STRUCT && !bd_facts(type)->declaration))
        return false;
    *numbers_left -= count;
    return true;
}

// Structs are resolved in the order of their needs, in which counting lines could take quadratic time.
static void place_struct(bd_front *front, const bd_declaration *declaration) {
    bd_structure *structure = declaration->structure;
    structure->facts.type.place = bd_place_of(front, declaration->name);
    for (size_t i = 0; i < structure->facts.type.member_count; i++)
        structure->members[i].place =
            bd_place_of(front, front->typed_names[declaration->fields.first + i].name);
}

void bd_reflect(bd_front *front) {
    bd_module *module = &front->module;
    size_t binding_count = 0, immediate_count = 0, entry_point_count = 0,
           numbers_left = (1 << 18) + module->source_size;
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        const bd_declaration *declaration = front->declarations[i];
        binding_count += declaration->kind == BD_DECLARATION_VAR && has_slot(declaration);
        immediate_count += is_immediate(declaration);
        entry_point_count += declaration->stage != 0;
        if (declaration->kind == BD_DECLARATION_STRUCT)
            place_struct(front, declaration);
    }
    front->cursor = (bd_cursor){0};
    bd_binding *bindings = BD_TAKE(front, bd_binding, binding_count + immediate_count),
               *immediates = bindings + binding_count;
    bd_constant *constants = BD_TAKE(front, bd_constant, front->kind_counts[BD_DECLARATION_CONST]);
    bd_override *overrides = BD_TAKE(front, bd_override, front->kind_counts[BD_DECLARATION_OVERRIDE]);
    bd_entry_point *entry_points = BD_TAKE(front, bd_entry_point, entry_point_count);
    module->bindings = bindings;
    module->immediates = immediates;
    module->constants = constants;
    module->overrides = overrides;
    module->entry_points = entry_points;

    for (uint32_t i = 1; i < front->declaration_end; i++) {
        bd_declaration *declaration = front->declarations[i];
        if (declaration->kind == BD_DECLARATION_VAR && has_slot(declaration)) {
            reflect_binding(front, declaration, &bindings[module->binding_count++]);
        } else if (declaration->kind == BD_DECLARATION_VAR) {
            refuse_slot(front, declaration);
            if (is_immediate(declaration))
                reflect_binding(front, declaration, &immediates[module->immediate_count++]);
        } else if (declaration->kind == BD_DECLARATION_CONST &&
                   exports(&declaration->definition->value, &numbers_left)) {
            const bd_value *value = &declaration->definition->value;
            constants[module->constant_count++] =
                (bd_constant){bd_copy_token(front, declaration->name), value->type, value->numbers,
                              bd_facts(value->type)->scalar_count, bd_place_of(front, declaration->name)};
        } else if (declaration->kind == BD_DECLARATION_OVERRIDE) {
            reflect_override(front, declaration, &overrides[module->override_count++]);
        } else if (declaration->stage) {
            declaration->routine->entry_point = &entry_points[module->entry_point_count++];
            bd_reflect_entry_point(front, declaration, declaration->routine->entry_point);
        }
    }
    check_override_ids(front);
}
