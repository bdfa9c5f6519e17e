// An entry point's own interface: its inputs, its outputs and its workgroup size.
#include "wgsl/evaluate.h"

// Where a value crosses into or out of a stage.
enum { VERTEX_IN = 1, FRAGMENT_IN = 2, COMPUTE_IN = 4, VERTEX_OUT = 8, FRAGMENT_OUT = 16, OUT_SHIFT = 3 };

typedef struct builtin_value {
    uint16_t word;
    uint8_t crossings;
    uint8_t scalar, rows; // No rows means an array.
    uint8_t feature;
} builtin_value;

static const builtin_value builtin_values[] = {
    {BD_WORD_position, VERTEX_OUT | FRAGMENT_IN, BD_SCALAR_F32, 4, 0},
    {BD_WORD_global_invocation_id, COMPUTE_IN, BD_SCALAR_U32, 3, 0},
    {BD_WORD_vertex_index, VERTEX_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_instance_index, VERTEX_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_local_invocation_id, COMPUTE_IN, BD_SCALAR_U32, 3, 0},
    {BD_WORD_local_invocation_index, COMPUTE_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_workgroup_id, COMPUTE_IN, BD_SCALAR_U32, 3, 0},
    {BD_WORD_num_workgroups, COMPUTE_IN, BD_SCALAR_U32, 3, 0},
    {BD_WORD_front_facing, FRAGMENT_IN, BD_SCALAR_BOOL, 1, 0},
    {BD_WORD_frag_depth, FRAGMENT_OUT, BD_SCALAR_F32, 1, 0},
    {BD_WORD_sample_index, FRAGMENT_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_sample_mask, FRAGMENT_IN | FRAGMENT_OUT, BD_SCALAR_U32, 1, 0},
    {BD_WORD_clip_distances, VERTEX_OUT, BD_SCALAR_F32, 0, BD_FEATURE_CLIP_DISTANCES},
    {BD_WORD_primitive_index, FRAGMENT_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_view_index, VERTEX_IN | FRAGMENT_IN, BD_SCALAR_NONE, 1, 0},
    {BD_WORD_global_invocation_index, COMPUTE_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_workgroup_index, COMPUTE_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_subgroup_invocation_id, COMPUTE_IN | FRAGMENT_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_subgroup_size, COMPUTE_IN | FRAGMENT_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_subgroup_id, COMPUTE_IN, BD_SCALAR_U32, 1, 0},
    {BD_WORD_num_subgroups, COMPUTE_IN, BD_SCALAR_U32, 1, 0},
};

// The inputs or the outputs, as far as they are known.
typedef struct side {
    unsigned crossing;
    bd_varying *varyings;
    size_t count;
    uint32_t builtins_seen; // A bit for each row of builtin_values.
} side;

static const char *stage_name(unsigned stage) {
    return stage == BD_STAGE_VERTEX ? "vertex" : stage == BD_STAGE_FRAGMENT ? "fragment" : "compute";
}

static void read_builtin(bd_front *front, side *self, uint32_t token, bd_varying *varying) {
    const builtin_value *row = builtin_values, *end = row + BD_COUNT(builtin_values);
    while (row < end && row->word != front->tokens.items[token].value)
        row++;
    if (row == end && !(front->features & BD_FEATURE_UNKNOWN))
        bd_fail(front, token, "WGSL has no built-in value '%.*s'; check the spelling",
                BD_SPELL(front, token));
    varying->builtin = row == end ? bd_copy_token(front, token) : bd_words[row->word].text;
    if (row == end)
        return;
    const bool output = self->crossing >= VERTEX_OUT;
    const bd_type *type = varying->type,
                  *wanted = row->scalar && row->rows ? bd_numeric_type(row->scalar, 1, row->rows) : NULL;
    if (!(row->crossings & self->crossing))
        bd_fail(front, token, "'%s' is not an %s of a %s shader; remove it", varying->builtin,
                output ? "output" : "input",
                stage_name(output ? self->crossing >> OUT_SHIFT : self->crossing));
    if (row->feature & ~front->features)
        bd_fail(front, token, "add 'enable %s;' at the top of the file to use this", varying->builtin);
    if (row->rows ? wanted && type != wanted
                  : type->kind != BD_TYPE_ARRAY || type->element != bd_scalar_type(row->scalar) ||
                        type->count - 1 > 7)
        bd_fail(front, token, "'%s' must be %s, but is %s", varying->builtin,
                wanted ? wanted->name : "an array of one to eight f32", type->name);
    if (self->builtins_seen >> (row - builtin_values) & 1)
        bd_fail(front, token, "the entry point already has '%s'; remove one", varying->builtin);
    self->builtins_seen |= UINT32_C(1) << (row - builtin_values);
}

static void read_interpolation(bd_front *front, const bd_attribute *attribute, bd_varying *varying) {
    const uint32_t kind = front->tokens.items[attribute->arguments[0]].value;
    if (kind < BD_WORD_perspective || kind > BD_WORD_flat)
        bd_fail(front, attribute->arguments[0], "interpolation is 'perspective', 'linear' or 'flat'");
    if (kind != BD_WORD_flat && bd_is_integer(varying->type->scalar))
        bd_fail(front, attribute->arguments[0],
                "an integer cannot be interpolated; write @interpolate(flat)");
    varying->interpolation = bd_words[kind].text;
    if (attribute->argument_count == 1)
        return;
    const uint32_t sampling = front->tokens.items[attribute->arguments[1]].value;
    const bool flat = kind == BD_WORD_flat;
    if (sampling < (flat ? BD_WORD_first : BD_WORD_center) ||
        sampling > (flat ? BD_WORD_either : BD_WORD_sample))
        bd_fail(front, attribute->arguments[1], "the sampling of '%s' is %s", varying->interpolation,
                flat ? "'first' or 'either'" : "'center', 'centroid' or 'sample'");
    varying->sampling = bd_words[sampling].text;
}

static uint32_t read_integer(bd_front *front, const bd_attribute *attribute, const char *name) {
    const bd_value value = bd_evaluate(front, attribute->arguments[0]);
    return bd_require_integer(front, &value, 0, name);
}

static void read_blend_source(bd_front *front, const side *self, const bd_attribute *attribute,
                              bd_varying *varying) {
    if (!(front->features & BD_FEATURE_DUAL_SOURCE_BLENDING))
        bd_fail(front, attribute->tokens.first,
                "add 'enable dual_source_blending;' at the top of the file to use this");
    varying->blend_source = read_integer(front, attribute, "@blend_src");
    if (varying->blend_source > 1 || self->crossing != FRAGMENT_OUT)
        bd_fail(front, attribute->tokens.first, "@blend_src is 0 or 1, on an output of a fragment shader");
}

static void check_location(bd_front *front, const side *self, uint32_t token, const bd_varying *varying) {
    if (self->crossing == COMPUTE_IN)
        bd_fail(front, token, "a compute shader takes only built-in values; pass this one in a buffer");
    if (varying->type->kind > BD_TYPE_VECTOR || varying->type->scalar == BD_SCALAR_BOOL)
        bd_fail(front, token, "a @location holds a number or a vector of numbers, but this is %s",
                varying->type->name);
    bd_spend(front, self->count);
    for (const bd_varying *other = self->varyings; other < varying; other++)
        if (!other->builtin && other->location == varying->location &&
            other->blend_source == varying->blend_source)
            bd_fail(front, token, "'%s' already has @location(%u); give each its own", other->name,
                    (unsigned)other->location);
}

// `token` is where to report a fault that no attribute is to blame for.
static void add_varying(bd_front *front, side *self, bd_range attributes, uint32_t token, bd_varying given) {
    bd_varying *varying = &self->varyings[self->count++];
    *varying = given;
    bool located = false, invariant = false;
    bd_spend(front, attributes.end - attributes.first);
    for (const bd_attribute *attribute = front->attributes + attributes.first;
         attribute < front->attributes + attributes.end; attribute++) {
        switch (attribute->word) {
        case BD_WORD_builtin: read_builtin(front, self, attribute->arguments[0], varying); break;
        case BD_WORD_interpolate: read_interpolation(front, attribute, varying); break;
        case BD_WORD_blend_src: read_blend_source(front, self, attribute, varying); break;
        case BD_WORD_invariant: invariant = true; break;
        case BD_WORD_location:
            varying->location = read_integer(front, attribute, "@location");
            located = true;
            break;
        default: break;
        }
    }
    if (located == (varying->builtin != NULL))
        bd_fail(front, token,
                "an entry point's input or output needs either @location(n) or @builtin(name)%s",
                located ? ", not both" : "");
    if (invariant && varying->builtin != bd_words[BD_WORD_position].text)
        bd_fail(front, token, "@invariant belongs only on @builtin(position); remove it");
    if (varying->interpolation && !located)
        bd_fail(front, token, "@interpolate belongs only on a @location; remove it");
    if (located)
        check_location(front, self, token, varying);
}

// A parameter or a return value, which as a struct stands for its members.
static void add_value(bd_front *front, side *self, bd_range attributes, uint32_t token, bd_varying whole) {
    if (whole.type->kind != BD_TYPE_STRUCT || attributes.first < attributes.end) {
        add_varying(front, self, attributes, token, whole);
        return;
    }
    const bd_typed_name *field = bd_fields_of(front, whole.type);
    for (const bd_member *member = whole.type->members;
         member < whole.type->members + whole.type->member_count; member++, field++)
        add_varying(
            front, self, field->attributes, field->name,
            (bd_varying){
                .name = member->name, .type = member->type, .owner = whole.type, .place = member->place});
}

static void reflect_inputs(bd_front *front, const bd_declaration *function, bd_entry_point *entry_point) {
    const bd_typed_name *parameters = &front->typed_names[function->fields.first];
    const uint32_t count = function->fields.end - function->fields.first;
    const bd_type **types = BD_TAKE(front, const bd_type *, count);
    size_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = bd_evaluate_type(front, parameters[i].type);
        bd_spend(front, types[i]->member_count);
        most += BD_MAX(types[i]->member_count, 1);
    }
    side inputs = {.crossing = function->stage, .varyings = BD_TAKE(front, bd_varying, most)};
    for (uint32_t i = 0; i < count; i++)
        add_value(front, &inputs, parameters[i].attributes, parameters[i].name,
                  (bd_varying){.name = bd_copy_token(front, parameters[i].name),
                               .type = types[i],
                               .place = bd_place_of(front, parameters[i].name)});
    entry_point->inputs = inputs.varyings;
    entry_point->input_count = inputs.count;
}

static void reflect_outputs(bd_front *front, const bd_declaration *function, bd_entry_point *entry_point) {
    const bd_type *type = function->type ? bd_evaluate_type(front, function->type) : NULL;
    side outputs = {.crossing = (unsigned)function->stage << OUT_SHIFT,
                    .varyings = BD_TAKE(front, bd_varying, type ? BD_MAX(type->member_count, 1) : 0)};
    if (type) {
        const uint32_t token = front->nodes[function->type].token;
        if (function->stage == BD_STAGE_COMPUTE)
            bd_fail(front, token, "a compute shader returns nothing; write its results to a storage buffer");
        add_value(front, &outputs, function->routine->result_attributes, token,
                  (bd_varying){.name = "", .type = type, .place = entry_point->place});
    }
    if (function->stage == BD_STAGE_VERTEX && !(outputs.builtins_seen & 1))
        bd_fail(front, function->name, "the vertex shader '%s' must return a @builtin(position) vec4f",
                entry_point->name);
    entry_point->outputs = outputs.varyings;
    entry_point->output_count = outputs.count;
}

static void reflect_workgroup_size(bd_front *front, const bd_declaration *function,
                                   bd_entry_point *entry_point) {
    const bd_attribute *attribute = bd_find_attribute(front, function->attributes, BD_WORD_workgroup_size);
    if (!attribute)
        bd_fail(front, function->name, "the compute shader '%s' needs a @workgroup_size", entry_point->name);
    bd_scalar scalar = BD_SCALAR_ABSTRACT_INT;
    for (uint32_t axis = 0; axis < 3; axis++) {
        entry_point->workgroup_size[axis] = 1;
        if (axis >= attribute->argument_count)
            continue;
        const bd_value value = bd_evaluate(front, attribute->arguments[axis]);
        if (value.flags & BD_VALUE_OVERRIDDEN && value.kind == BD_VALUE_NUMBERS &&
            bd_is_integer(value.type->scalar) && value.type->kind == BD_TYPE_SCALAR) {
            entry_point->workgroup_size_overridden = true;
            entry_point->workgroup_size[axis] =
                value.flags & BD_VALUE_UNSET ? 0 : (uint32_t)BD_MAX(value.numbers[0].integer, 0);
        } else {
            entry_point->workgroup_size[axis] = bd_require_integer(front, &value, 1, "a workgroup's size");
        }
        scalar = bd_common_scalar(scalar, value.type->scalar);
        if (!scalar)
            bd_fail(front, value.token, "a workgroup's sizes must be all i32 or all u32; convert this one");
    }
}

static void refuse_stage(bd_front *front, const bd_entry_point *entry_point, uint32_t token, bd_stage only) {
    if (token && entry_point->stage != only)
        bd_fail(front, token, "'%.*s' works only in a %s shader, but the %s shader '%s' reaches it%s",
                BD_SPELL(front, token), stage_name(only), stage_name(entry_point->stage), entry_point->name,
                bd_token_is(front, token, "textureSample") ? "; use textureSampleLevel" : "");
}

void bd_reflect_entry_point(bd_front *front, const bd_declaration *function, bd_entry_point *entry_point) {
    *entry_point = (bd_entry_point){.name = bd_copy_token(front, function->name),
                                    .stage = function->stage,
                                    .place = bd_place_of(front, function->name)};
    reflect_inputs(front, function, entry_point);
    reflect_outputs(front, function, entry_point);
    if (function->stage == BD_STAGE_COMPUTE)
        reflect_workgroup_size(front, function, entry_point);
    refuse_stage(front, entry_point, function->routine->derives, BD_STAGE_FRAGMENT);
    refuse_stage(front, entry_point, function->routine->discards, BD_STAGE_FRAGMENT);
    refuse_stage(front, entry_point, function->routine->synchronizes, BD_STAGE_COMPUTE);
}
