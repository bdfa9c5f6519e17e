#include "random_shaders.h"

#include "base/memory.h"

#include <string.h>

// ---- Variables ---------------------------------------------------------------------------------

static const char *roll_type(dice *random) {
    static const char *const types[] = {"f32",   "u32",     "i32",     "vec2f",   "vec3f",          "vec4f",
                                        "vec3u", "mat4x2f", "mat3x3f", "mat4x4f", "array<vec4f, 3>"};
    return types[roll(random, BD_COUNT(types))];
}

static void write_type(dice *random, unsigned variable, bd_text *out) {
    const uint32_t kind = roll(random, 8);
    if (kind < 3) {
        bd_text_format(out, "alias T%u = %s;", variable, kind == 0 ? "array<vec4f, 64>" : roll_type(random));
        return;
    }
    bd_text_format(out, "struct Inner%u { a: vec4f, @align(32) b: vec2f } struct T%u { ", variable, variable);
    for (unsigned member = 0, count = 1 + roll(random, 5); member < count; member++) {
        if (one_in(random, 8))
            bd_text_format(out, "m%u: Inner%u, ", member, variable);
        else
            bd_text_format(out, "m%u: %s, ", member, roll_type(random));
    }
    bd_text_add(out, "}");
}

void write_declarations(dice *random, bd_text *out) {
    // Bindings 16 apart in neighbouring groups share a setter's shortcut.
    static const unsigned slots[][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 16}, {2, 3}, {1, 1}, {1, 19}, {2, 0}};
    const uint32_t first = roll(random, BD_COUNT(slots));
    for (unsigned i = 0; i < VARIABLE_COUNT; i++) {
        const unsigned *slot = slots[(first + i) % BD_COUNT(slots)];
        write_type(random, i, out);
        bd_text_format(out, " @group(%u) @binding(%u) var<uniform> v%u: T%u;\n", slot[0], slot[1], i, i);
    }
    const unsigned group = roll(random, 3);
    bd_text_format(out,
                   "@group(%u) @binding(8) var image: texture_2d<f32>;\n"
                   "@group(%u) @binding(9) var image_sampler: sampler;\n",
                   group, group);
}

const bd_type *write_path(dice *random, const bd_type *type, const char *index, bd_text *out) {
    while (type->kind != BD_TYPE_SCALAR) {
        if (type->kind == BD_TYPE_STRUCT) {
            const bd_member *member = &type->members[roll(random, type->member_count)];
            bd_text_format(out, ".%s", member->name);
            type = member->type;
            continue;
        }
        const unsigned position = roll(random, type->count);
        if (type->kind == BD_TYPE_VECTOR)
            bd_text_format(out, ".%c", "xyzw"[position]);
        else if (index && one_in(random, 3))
            bd_text_format(out, "[(%s + %u) %% %u]", index, position, (unsigned)type->count);
        else
            bd_text_format(out, "[%u]", position);
        type = type->element;
    }
    return type;
}

// ---- Reading them ------------------------------------------------------------------------------

typedef struct author {
    dice *random;
    const bd_module *declarations;
    bd_text helpers, body; // Of the module and of the entry point being written.
    unsigned read_count;
    uint32_t used; // A bit for each variable that the module reads.
} author;

// A number from 0 to 1 out of `whole`, an expression of the variable's type.
static void write_scalar(author *self, unsigned variable, const char *whole, bd_text *out) {
    bd_text path = {0};
    bd_text_add(&path, whole);
    const bd_type *scalar =
        write_path(self->random, self->declarations->bindings[variable].type, "pick", &path);
    if (scalar->scalar == BD_SCALAR_F32)
        bd_text_add(out, path.data);
    else
        bd_text_format(out, "f32((%s >> 8) & 255) / 256", path.data);
    bd_text_free(&path);
}

// Mixes one variable into `sum`, in one of the ways that a shader can reach it.
static void write_read(author *self, unsigned variable, bool may_loop) {
    enum { DIRECT, HELPER, POINTER, COPY, ARGUMENT, LOOP, WAYS };
    const char *name = self->declarations->bindings[variable].name;
    const unsigned id = self->read_count++;
    const uint32_t way = roll(self->random, may_loop ? WAYS : LOOP);
    bd_text *body = &self->body, *helpers = &self->helpers;
    self->used |= 1U << variable;
    if (way == HELPER) {
        bd_text_format(helpers, "fn inner%u() -> f32 { return ", id);
        write_scalar(self, variable, name, helpers);
        bd_text_format(helpers, "; }\nfn outer%u() -> f32 { return inner%u(); }\n", id, id);
        bd_text_format(body, "    { let part = outer%u()", id);
    } else if (way == ARGUMENT) {
        bd_text_format(helpers, "fn take%u(given: T%u) -> f32 { return ", id, variable);
        write_scalar(self, variable, "given", helpers);
        bd_text_add(helpers, "; }\n");
        bd_text_format(body, "    { let part = take%u(%s)", id, name);
    } else {
        bd_text_add(body, way == LOOP ? "    for (var i = 0; i < 2; i++) { " : "    { ");
        if (way == POINTER || way == COPY)
            bd_text_format(body, "let local = %s%s; ", way == POINTER ? "&" : "", name);
        bd_text_add(body, "let part = ");
        write_scalar(self, variable, way == POINTER ? "(*local)" : way == COPY ? "local" : name, body);
    }
    bd_text_add(body, "; sum = fract(sum.yzwx + part * vec4f(1, 3, 5, 7)); }\n");
}

static void write_reads(author *self, uint32_t count, bool may_loop) {
    for (; count > 0; count--)
        write_read(self, roll(self->random, VARIABLE_COUNT), may_loop);
}

// ---- Entry points ------------------------------------------------------------------------------

typedef struct parameters {
    const char *rows[4][3]; // Attributes, name and type.
    size_t count;
} parameters;

static void add_parameter(parameters *list, const char *attributes, const char *name, const char *type) {
    memcpy(list->rows[list->count++], (const char *[]){attributes, name, type}, sizeof list->rows[0]);
}

// Writes some parameters as they are and the rest as the members of a struct, and gives the body their names.
static void write_inputs(author *self, const char *type, const parameters *list) {
    const char *const(*inputs)[3] = list->rows;
    const size_t count = list->count;
    const size_t packed = roll(self->random, count + 1);
    if (packed > 0)
        bd_text_format(&self->helpers, "struct %s { ", type);
    for (size_t i = 0; i < count; i++)
        bd_text_format(i < packed ? &self->helpers : &self->body, "%s %s: %s, ", inputs[i][0], inputs[i][1],
                       inputs[i][2]);
    if (packed > 0) {
        bd_text_add(&self->helpers, "}\n");
        bd_text_format(&self->body, "packed: %s", type);
    }
    bd_text_format(&self->body, ") -> %sResult {\n", type);
    for (size_t i = 0; i < packed; i++)
        bd_text_format(&self->body, "    let %s = packed.%s;\n", inputs[i][1], inputs[i][1]);
}

static void write_vertex(author *self, const random_shader *shader, const char *varying) {
    const bool sees_instance = !one_in(self->random, 3);
    parameters inputs = {0};
    if (shader->has_corners)
        add_parameter(&inputs, "@location(0)", "corner", "vec2f");
    else
        add_parameter(&inputs, "@builtin(vertex_index)", "vertex", "u32");
    if (sees_instance)
        add_parameter(&inputs, "@builtin(instance_index)", "instance", "u32");
    if (shader->has_shifts)
        add_parameter(&inputs, "@location(1)", "shift", "vec2f");

    bd_text *body = &self->body;
    bd_text_add(body, "@vertex fn vs(");
    write_inputs(self, "Vertex", &inputs);
    if (!shader->has_corners)
        bd_text_add(body, "    let corner = fract(f32(vertex) * vec2f(0.377, 0.713));\n");
    bd_text_format(body, "    pick = %s;\n    var sum = fract(f32(pick) * vec4f(0.11, 0.23, 0.37, 0.41));\n",
                   sees_instance ? "instance" : "u32(corner.x > 9)");
    write_reads(self, one_in(self->random, 10) ? 0 : 1 + roll(self->random, 3), true);
    bd_text_format(body, "    let position = vec4f(sum.xy * 2 - 1 + corner * 0.08%s, sum.z, 1);\n",
                   shader->has_shifts ? " + shift * 0.2" : "");
    bd_text_format(&self->helpers, "struct VertexResult { %s@builtin(position) position: vec4f, ",
                   one_in(self->random, 4) ? "@invariant " : "");
    if (varying) {
        bd_text_format(&self->helpers, "%s shade: vec4f ", varying);
        bd_text_add(body, "    if sum.w < 0.2 { return VertexResult(position, sum); }\n");
    }
    bd_text_add(&self->helpers, "}\n");
    bd_text_format(body, "    return VertexResult(position%s);\n}\n", varying ? ", sum.wzyx * corner.x" : "");
}

static void write_fragment(author *self, const char *varying) {
    parameters inputs = {0};
    add_parameter(&inputs, "@builtin(position)", "position", "vec4f");
    if (varying)
        add_parameter(&inputs, varying, "shade", "vec4f");
    if (one_in(self->random, 3))
        add_parameter(&inputs, "@builtin(front_facing)", "front", "bool");

    bd_text *body = &self->body;
    bd_text_add(body, "@fragment fn fs(");
    write_inputs(self, "Fragment", &inputs);
    bd_text_add(body, "    pick = u32(position.x);\n    var sum = vec4f(0.1, 0.3, 0.6, 0.9);\n");
    write_reads(self, roll(self->random, 4), one_in(self->random, 4));
    if (one_in(self->random, 2)) {
        const unsigned variable = roll(self->random, VARIABLE_COUNT);
        const bd_binding *binding = &self->declarations->bindings[variable];
        self->used |= 1U << variable;
        bd_text_format(body, "    if fract(f32(%s", binding->name);
        write_path(self->random, binding->type, NULL, body);
        bd_text_format(body,
                       ") / 3) < 0.2 { sum += textureSample(image, image_sampler, position.xy * %s / 4); }\n",
                       one_in(self->random, 2) ? "sum.xy" : "0.7");
    }
    // Helper invocations at a triangle's edge must find the record too.
    if (one_in(self->random, 3))
        bd_text_add(body, "    sum += fwidth(sum * position.y);\n");
    if (one_in(self->random, 4))
        bd_text_add(body, "    if sum.x < 0.1 { discard; }\n");
    const bool writes_depth = one_in(self->random, 5);
    bd_text_format(&self->helpers, "struct FragmentResult { @location(0) color: vec4f, %s}\n",
                   writes_depth ? "@builtin(frag_depth) depth: f32 " : "");
    bd_text_format(body, "    return FragmentResult(fract(sum%s) * 0.7 + 0.1%s);\n}\n",
                   varying ? " + shade" : "", writes_depth ? ", fract(sum.y)" : "");
}

// Puts the module together. It declares the variables that it reads, and some others.
static bd_text finish_module(author *self) {
    bd_text module = {0};
    const char *line = self->declarations->source;
    for (unsigned i = 0; i < VARIABLE_COUNT; i++) {
        const size_t size = strcspn(line, "\n") + 1;
        if (self->used >> i & 1 || one_in(self->random, 2))
            bd_text_append(&module, line, size);
        line += size;
    }
    bd_text_format(&module, "%svar<private> pick: u32;\n%s%s", line, self->helpers.data, self->body.data);
    bd_text_free(&self->helpers);
    bd_text_free(&self->body);
    self->used = 0;
    return module;
}

random_shader write_shader(dice *random, const bd_module *declarations) {
    static const char *const varyings[] = {NULL, "@location(0)", "@location(1) @interpolate(flat)",
                                           "@location(0) @interpolate(linear)"};
    const char *varying = varyings[roll(random, BD_COUNT(varyings))];
    author self = {.random = random, .declarations = declarations};
    random_shader shader = {.has_corners = !one_in(random, 4)};
    shader.has_shifts = shader.has_corners && one_in(random, 8);
    const bool two_modules = one_in(random, 3);
    write_vertex(&self, &shader, varying);
    if (two_modules)
        shader.vertex = finish_module(&self);
    write_fragment(&self, varying);
    *(two_modules ? &shader.fragment : &shader.vertex) = finish_module(&self);
    return shader;
}
