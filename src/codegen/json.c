// A module's reflection as JSON, with one line for each binding, member or other declaration.
#include "codegen/output.h"

#include <inttypes.h>

static void add_field(bd_text *out, const char *key, const char *value) {
    if (value) {
        bd_text_format(out, ", \"%s\": ", key);
        bd_add_json_string(out, value);
    }
}

static void open_object(bd_text *out, const char *name) {
    bd_text_add(out, "{\"name\": ");
    bd_add_json_string(out, name);
}

// Starts item `index` of a list whose items stand on lines of their own.
static void start_line(bd_text *out, size_t index, size_t indent) {
    bd_output_drain(out);
    bd_text_add(out, index > 0 ? ",\n" : "\n");
    bd_add_spaces(out, indent);
}

static void add_type(bd_text *out, const bd_type *type) {
    open_object(out, type->name);
    if (type->size > 0)
        bd_text_format(out, ", \"size\": %" PRIu32 ", \"align\": %" PRIu32, type->size, type->align);
    if (type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_MATRIX) {
        if (type->count > 0)
            bd_text_format(out, ", \"count\": %" PRIu32, type->count);
        else
            bd_text_add(out, ", \"count\": null");
        bd_text_format(out, ", \"stride\": %" PRIu32 ", \"element\": ", type->stride);
        if (!out->failed)
            add_type(out, type->element);
    }
    bd_text_add(out, "}");
}

static void close_with_type(bd_text *out, const bd_type *type) {
    bd_text_add(out, ", \"type\": ");
    add_type(out, type);
    bd_text_add(out, "}");
}

static void add_variables(bd_text *out, const char *key, const bd_binding *variables, size_t count) {
    bd_text_format(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count && !out->failed; i++) {
        const bd_binding *variable = &variables[i];
        start_line(out, i, 4);
        open_object(out, variable->name);
        if (variable->space != BD_SPACE_IMMEDIATE)
            bd_text_format(out, ", \"group\": %" PRIu32 ", \"binding\": %" PRIu32, variable->group,
                           variable->binding);
        add_field(out, "space", bd_space_name(variable->space));
        if (variable->space == BD_SPACE_STORAGE)
            add_field(out, "access", bd_access_name(variable->access));
        bd_text_format(out, ", \"min_binding_size\": %" PRIu32 ", \"stages\": [", variable->min_size);
        bd_add_stages(out, variable->stages, "\"");
        bd_text_add(out, "]");
        close_with_type(out, variable->type);
    }
    bd_text_add(out, count > 0 ? "\n  ]" : "]");
}

static void add_structs(bd_text *out, const bd_module *module) {
    bd_text_add(out, ",\n  \"structs\": {");
    for (size_t i = 0; i < module->struct_count && !out->failed; i++) {
        const bd_type *type = module->structs[i];
        start_line(out, i, 4);
        bd_add_json_string(out, type->name);
        bd_text_format(
            out, ": {\"size\": %" PRIu32 ", \"align\": %" PRIu32 ", \"host_shareable\": %s, \"members\": [",
            type->size, type->align, type->host_shareable ? "true" : "false");
        for (size_t j = 0; j < type->member_count && !out->failed; j++) {
            const bd_member *member = &type->members[j];
            start_line(out, j, 6);
            open_object(out, member->name);
            bd_text_format(out, ", \"offset\": %" PRIu32 ", \"size\": %" PRIu32 ", \"align\": %" PRIu32,
                           member->offset, member->size, member->align);
            close_with_type(out, member->type);
        }
        bd_text_add(out, "\n    ]}");
    }
    bd_text_add(out, module->struct_count > 0 ? "\n  }" : "}");
}

// Returns the number after the last that it wrote.
static const bd_number *add_value(bd_text *out, const bd_type *type, const bd_number *numbers) {
    if (type->kind == BD_TYPE_SCALAR) {
        bd_add_number(out, type->scalar, *numbers);
        return numbers + 1;
    }
    const bool is_struct = type->kind == BD_TYPE_STRUCT;
    bd_text_add(out, "[");
    for (size_t i = 0; i < (is_struct ? type->member_count : type->count) && !out->failed; i++) {
        bd_text_add(out, i > 0 ? ", " : "");
        numbers = add_value(out, is_struct ? type->members[i].type : type->element, numbers);
    }
    bd_text_add(out, "]");
    return numbers;
}

static void add_constants(bd_text *out, const bd_module *module) {
    size_t room = BD_MOST_NUMBERS;
    bd_text_add(out, ",\n  \"constants\": [");
    for (size_t i = 0; i < module->constant_count && !out->failed; i++) {
        const bd_constant *constant = &module->constants[i];
        const bool scalar = constant->type->kind == BD_TYPE_SCALAR;
        start_line(out, i, 4);
        open_object(out, constant->name);
        if (scalar || constant->number_count <= room) {
            room -= scalar ? 0 : constant->number_count;
            bd_text_add(out, ", \"value\": ");
            add_value(out, constant->type, constant->numbers);
        }
        close_with_type(out, constant->type);
    }
    bd_text_add(out, module->constant_count > 0 ? "\n  ]" : "]");
}

static void add_overrides(bd_text *out, const bd_module *module) {
    bd_text_add(out, ",\n  \"overrides\": [");
    for (size_t i = 0; i < module->override_count && !out->failed; i++) {
        const bd_override *override = &module->overrides[i];
        start_line(out, i, 4);
        open_object(out, override->name);
        if (override->has_id)
            bd_text_format(out, ", \"id\": %" PRIu32, override->id);
        bd_text_format(out, ", \"required\": %s", override->required ? "true" : "false");
        if (override->has_default) {
            bd_text_add(out, ", \"default\": ");
            bd_add_number(out, override->type->scalar, bd_override_default(override));
        }
        close_with_type(out, override->type);
    }
    bd_text_add(out, module->override_count > 0 ? "\n  ]" : "]");
}

static void add_varyings(bd_text *out, const char *key, const bd_varying *varyings, size_t count) {
    bd_text_format(out, ",\n     \"%s\": [", key);
    for (size_t i = 0; i < count && !out->failed; i++) {
        const bd_varying *varying = &varyings[i];
        start_line(out, i, 7);
        open_object(out, varying->name);
        add_field(out, "builtin", varying->builtin);
        if (!varying->builtin)
            bd_text_format(out, ", \"location\": %" PRIu32, varying->location);
        if (varying->blend_source > 0)
            bd_text_format(out, ", \"blend_src\": %" PRIu32, varying->blend_source);
        add_field(out, "interpolation", varying->interpolation);
        add_field(out, "sampling", varying->sampling);
        close_with_type(out, varying->type);
    }
    bd_text_add(out, "]");
}

static void add_name(bd_text *out, size_t index, const char *name) {
    bd_text_add(out, index > 0 ? ", " : "");
    bd_add_json_string(out, name);
}

static void add_uses(bd_text *out, const bd_entry_point *entry_point) {
    add_field(out, "immediate", entry_point->immediate ? entry_point->immediate->name : NULL);
    bd_text_add(out, ",\n     \"bindings\": [");
    for (size_t i = 0; i < entry_point->binding_count; i++)
        add_name(out, i, entry_point->bindings[i]->name);
    bd_text_add(out, "], \"overrides\": [");
    for (size_t i = 0; i < entry_point->override_count; i++)
        add_name(out, i, entry_point->overrides[i]->name);
    bd_text_add(out, "], \"samplings\": [");
    for (size_t i = 0; i < entry_point->sampling_count; i++) {
        bd_text_add(out, i > 0 ? ", {\"texture\": " : "{\"texture\": ");
        bd_add_json_string(out, entry_point->samplings[i].texture->name);
        add_field(out, "sampler", entry_point->samplings[i].sampler->name);
        bd_text_add(out, "}");
    }
    bd_text_add(out, "]");
}

static void add_entry_points(bd_text *out, const bd_module *module) {
    bd_text_add(out, ",\n  \"entry_points\": [");
    for (size_t i = 0; i < module->entry_point_count && !out->failed; i++) {
        const bd_entry_point *entry_point = &module->entry_points[i];
        start_line(out, i, 4);
        open_object(out, entry_point->name);
        bd_text_add(out, ", \"stage\": ");
        bd_add_stages(out, entry_point->stage, "\"");
        for (size_t axis = 0; entry_point->stage == BD_STAGE_COMPUTE && axis < 3; axis++) {
            bd_text_add(out, axis == 0 ? ", \"workgroup_size\": [" : ", ");
            if (entry_point->workgroup_size[axis] > 0)
                bd_text_format(out, "%" PRIu32, entry_point->workgroup_size[axis]);
            else
                bd_text_add(out, "null");
            bd_text_add(out, axis == 2 ? "]" : "");
        }
        add_uses(out, entry_point);
        add_varyings(out, "inputs", entry_point->inputs, entry_point->input_count);
        add_varyings(out, "outputs", entry_point->outputs, entry_point->output_count);
        bd_text_add(out, "}");
    }
    bd_text_add(out, module->entry_point_count > 0 ? "\n  ]" : "]");
}

void bd_json_write(const bd_module *module, bd_text *out) {
    bd_text_add(out, "{\n  \"extensions\": [");
    for (size_t i = 0; i < module->extension_count; i++)
        add_name(out, i, module->extensions[i]);
    bd_text_add(out, "]");
    add_variables(out, "bindings", module->bindings, module->binding_count);
    add_variables(out, "immediates", module->immediates, module->immediate_count);
    add_structs(out, module);
    add_constants(out, module);
    add_overrides(out, module);
    add_entry_points(out, module);
    bd_text_add(out, "\n}\n");
}
