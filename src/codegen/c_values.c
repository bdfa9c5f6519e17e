// The numbers and text of a header: constants, overrides, slots, workgroup sizes and the WGSL itself.
#include "codegen/writer.h"

#include "base/memory.h"
#include "wgsl/edit.h"
#include "wgsl/half.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

// ---- Constants ---------------------------------------------------------------------------------

static void put_literal(bd_writer *writer, bd_scalar scalar, bd_number number) {
    // The lowest integer has no literal: its digits alone overflow.
    if (scalar == BD_SCALAR_ABSTRACT_INT && number.integer == INT64_MIN)
        BD_PUT(writer, "INT64_MIN");
    else if (scalar == BD_SCALAR_I32 && number.integer == INT32_MIN)
        BD_PUT(writer, "INT32_MIN");
    else
        bd_add_number(writer->out, scalar, number);
    bd_text_add(writer->out, scalar == BD_SCALAR_U32                              ? "u"
                             : scalar == BD_SCALAR_F32 || scalar == BD_SCALAR_F16 ? "f"
                                                                                  : "");
}

static void put_define(bd_writer *writer, const char *name, bd_scalar scalar, bd_number number) {
    // A float's sign is in the same bit as an integer's.
    const bool negative = number.integer < 0;
    BD_PUT(writer, "#define %s %s", name, negative ? "(" : "");
    put_literal(writer, scalar, number);
    BD_PUT(writer, "%s\n", negative ? ")" : "");
}

// Where the writing of one initialiser stands.
typedef struct initialiser {
    bd_writer *writer;
    const bd_number *next;
    size_t line_start;
} initialiser;

static void put_separator(initialiser *state) {
    bd_text *out = state->writer->out;
    const bool wraps = bd_text_length(out) - state->line_start > LINE_WIDTH - 10;
    if (wraps)
        state->line_start = bd_text_length(out);
    bd_text_add(out, wraps ? ",\n    " : ", ");
}

static void put_scalar(initialiser *state, const bd_type *type) {
    const bd_number number = *state->next++;
    if (type->scalar == BD_SCALAR_F16) {
        BD_PUT(state->writer, "0x%04x", (unsigned)bd_half_from_double(number.real));
    } else if (type->scalar == BD_SCALAR_ABSTRACT_FLOAT) {
        put_literal(state->writer, BD_SCALAR_F32, (bd_number){.real = (float)number.real});
    } else {
        put_literal(state->writer, type->scalar, number);
    }
}

// C++17 has no designators, so a struct's padding is spelled out too.
static void put_initialiser(initialiser *state, const bd_type *type) {
    bd_text *out = state->writer->out;
    if (type->kind == BD_TYPE_SCALAR) {
        put_scalar(state, type);
        return;
    }
    const bool is_struct = type->kind == BD_TYPE_STRUCT;
    const size_t count = is_struct ? type->member_count : type->count;
    bd_text_add(out, "{");
    for (size_t i = 0; i < count && !out->failed; i++) {
        if (i > 0)
            put_separator(state);
        put_initialiser(state, is_struct ? type->members[i].type : type->element);
        if (is_struct && type->members[i].offset + type->members[i].type->size <
                             (i + 1 < count ? type->members[i + 1].offset : type->size))
            bd_text_add(out, ", {0}");
    }
    bd_text_add(out, "}");
}

static const bd_type *innermost(const bd_type *type) {
    while (type->kind != BD_TYPE_SCALAR && type->kind != BD_TYPE_STRUCT)
        type = type->element;
    return type;
}

// Why a vector, matrix, array or struct cannot be written, or NULL.
static const char *obstacle(const bd_writer *writer, const bd_constant *constant) {
    const bd_type *inner = innermost(constant->type);
    const bd_item *held = bd_struct_within(writer, inner);
    if (inner->kind == BD_TYPE_STRUCT && !held)
        return "its struct is not host-shareable";
    if (held && held->holds_user_type)
        return "it holds a mapped type";
    if (constant->number_count > BD_MOST_NUMBERS - writer->number_count)
        return "this file's constants hold too many numbers";
    for (size_t i = 0; i < constant->number_count; i++) {
        const bd_number number = constant->numbers[i];
        if (inner->scalar == BD_SCALAR_ABSTRACT_FLOAT && fabs(number.real) > FLT_MAX)
            return "it does not fit a float";
        if (inner->scalar == BD_SCALAR_ABSTRACT_INT && number.integer != (int32_t)number.integer)
            return "it does not fit an int32_t";
    }
    return NULL;
}

// A scalar is a macro, so that it can size an array or stand in a `case`.
void bd_put_constant(bd_writer *writer, const bd_item *item) {
    const bd_constant *constant = item->constant;
    if (constant->type->kind == BD_TYPE_SCALAR) {
        bd_put_comment(writer, constant->place, "");
        put_define(writer, item->c_name, constant->type->scalar, constant->numbers[0]);
        return;
    }
    const char *reason = obstacle(writer, constant);
    writer->number_count = BD_MIN(writer->number_count + constant->number_count, BD_MOST_NUMBERS);
    if (reason) {
        BD_PUT(writer, "// %s is left out: %s.\n", item->c_name, reason);
        return;
    }
    bd_put_comment(writer, constant->place, "");
    initialiser state = {writer, constant->numbers, bd_text_length(writer->out)};
    const bd_c_type type = bd_c_type_of(writer, constant->type, true);
    BD_PUT(writer, "static const %s %s%s = ", type.base, item->c_name, type.extents);
    put_initialiser(&state, constant->type);
    BD_PUT(writer, ";\n");
}

// ---- The interface -----------------------------------------------------------------------------

void bd_put_override(bd_writer *writer, const bd_item *item) {
    const bd_override *override = item->override;
    BD_PUT(writer, "\n");
    bd_put_comment(writer, override->place, "");
    BD_PUT(writer, "// override %s: %s%s\n", item->name, override->type->name,
           override->required ? ", which a pipeline must set" : "");
    BD_PUT(writer, "#define %s ", bd_claim(writer, "%s_KEY", item->name));
    bd_add_c_string(writer->out, override->has_id ? bd_string(writer, "%" PRIu32, override->id) : item->name);
    BD_PUT(writer, "\n");
    if (override->has_default)
        put_define(writer, bd_claim(writer, "%s_DEFAULT", item->name), override->type->scalar,
                   bd_override_default(override));
}

static void put_number(bd_writer *writer, const bd_item *item, const char *suffix, uint32_t number) {
    BD_PUT(writer, "#define %s %" PRIu32 "\n", bd_claim(writer, "%s_%s", item->name, suffix), number);
}

// A binding is never smaller than its minimum, and its size is a multiple of 4.
static void put_size_function(bd_writer *writer, const bd_item *item) {
    const bd_binding *variable = item->variable;
    const bool rounded = (variable->tail_offset | variable->tail_stride) % 4 != 0;
    const uint32_t fitting = (variable->min_size - variable->tail_offset) / variable->tail_stride;
    BD_PUT(writer, "\n// The bytes that `%s` takes with `count` elements.\n", item->name);
    BD_PUT(writer, "static inline size_t %s(size_t count) {\n", bd_claim(writer, "%s_size", item->name));
    BD_PUT(writer, "    return count > %" PRIu32 " ? %s", fitting, rounded ? "(" : "");
    if (variable->tail_offset > 0)
        BD_PUT(writer, "%" PRIu32 " + ", variable->tail_offset);
    BD_PUT(writer, "count * %" PRIu32 "%s : %" PRIu64 ";\n}\n", variable->tail_stride,
           rounded ? " + 3) / 4 * 4" : "", bd_round_up(variable->min_size, 4));
}

void bd_put_variable_numbers(bd_writer *writer, const bd_item *item) {
    const bd_binding *variable = item->variable;
    BD_PUT(writer, "\n");
    bd_put_comment(writer, variable->place, "");
    BD_PUT(writer, "// ");
    bd_add_declaration(writer->out, variable);
    BD_PUT(writer, "\n");
    if (variable->space != BD_SPACE_IMMEDIATE) {
        put_number(writer, item, "GROUP", variable->group);
        put_number(writer, item, "BINDING", variable->binding);
    }
    if (variable->tail_stride > 0)
        put_size_function(writer, item);
    else if (variable->space != BD_SPACE_HANDLE)
        put_number(writer, item, "SIZE", variable->min_size);
}

void bd_put_workgroup_size(bd_writer *writer, const bd_item *item) {
    static const char *const suffixes[] = {"WORKGROUP_X", "WORKGROUP_Y", "WORKGROUP_Z"};
    const bd_entry_point *entry_point = item->entry_point;
    if (entry_point->stage != BD_STAGE_COMPUTE)
        return;
    BD_PUT(writer, "\n// The workgroup size of `%s`%s.\n", item->name,
           entry_point->workgroup_size_overridden ? ", where its overrides have defaults and keep them" : "");
    for (size_t axis = 0; axis < 3; axis++)
        if (entry_point->workgroup_size[axis] > 0)
            put_number(writer, item, suffixes[axis], entry_point->workgroup_size[axis]);
}

// ---- Text --------------------------------------------------------------------------------------

// Each line of WGSL is a literal, or several if it is long.
static void put_source_line(bd_writer *writer, const char *line, size_t size) {
    bd_text *out = writer->out;
    do {
        const size_t piece = size > LINE_WIDTH + 20 ? LINE_WIDTH : size;
        bd_text_add(out, "\n    \"");
        bd_add_c_characters(out, line, piece);
        line += piece;
        size -= piece;
        bd_text_add(out, size > 0 ? "\"" : "\\n\"");
        bd_writer_settle(writer);
    } while (size > 0);
}

static void put_text(bd_writer *writer, const char *name, const char *text, size_t text_size) {
    BD_PUT(writer, "\nstatic const char %s[] =%s", name, text_size > 0 ? "" : " \"\"");
    for (const char *line = text, *end = line + text_size; line < end;) {
        const char *next = memchr(line, '\n', (size_t)(end - line));
        const size_t size = (size_t)((next ? next : end) - line);
        // A CR before the LF goes, unless another stands before it and would take its place.
        const bool crlf = size > 0 && line[size - 1] == '\r' && (size == 1 || line[size - 2] != '\r');
        put_source_line(writer, line, size - crlf);
        line = next ? next + 1 : end;
    }
    BD_PUT(writer, ";\n");
}

// Most shaders need no edit, and so no copy.
void bd_put_source(bd_writer *writer, const char *name) {
    const bd_module *module = writer->module;
    bd_editor editor = bd_editor_begin(bd_front_of(module));
    bd_edit_for_dialect(&editor, BD_DIALECT_AS_WRITTEN);
    if (editor.edits.count == 0 && !editor.texts.failed) {
        put_text(writer, name, module->source, module->source_size);
        return;
    }
    bd_source *edited = bd_editor_finish(&editor);
    if (edited)
        put_text(writer, name, edited->text, edited->size);
    writer->out->failed |= !edited;
    bd_source_destroy(edited);
}

void bd_add_f16_helpers(bd_text *out) {
    bd_text_add(
        out, "\n#ifndef BD_F16_DEFINED\n"
             "#define BD_F16_DEFINED\n"
             "\n"
             "// The bits of an f16.\n"
             "typedef uint16_t bd_f16;\n"
             "\n"
             "// Rounds to the nearest f16, and ties to even.\n"
             "static inline bd_f16 bd_f16_pack(float value) {\n"
             "    uint32_t bits;\n"
             "    memcpy(&bits, &value, sizeof bits);\n"
             "    const uint32_t sign = bits >> 16 & 0x8000, size = bits & 0x7fffffff;\n"
             "    if (size >= 0x47800000) // Infinity, or not a number.\n"
             "        return (sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00)) & 0xffff;\n"
             "    if (size <= 0x33000000) // At most half of the smallest f16.\n"
             "        return sign & 0xffff;\n"
             "    const bool normal = size >= 0x38800000;\n"
             "    const uint32_t digits = normal ? size - 0x38000000 : (size & 0x7fffff) | 0x800000;\n"
             "    const uint32_t dropped = normal ? 13 : 126 - (size >> 23);\n"
             "    const uint32_t rounding = (1u << (dropped - 1)) - 1 + (digits >> dropped & 1);\n"
             "    return (sign | (digits + rounding) >> dropped) & 0xffff;\n"
             "}\n"
             "\n"
             "static inline float bd_f16_unpack(bd_f16 half) {\n"
             "    const uint32_t size = half & 0x7fffu;\n"
             "    const bool normal = size >= 0x400; // If not, it is made normal by adding 2 to the -14.\n"
             "    const uint32_t bits = (size << 13) + (size >= 0x7c00 ? 0x70000000u : normal ? 0x38000000u "
             ": 0x38800000u);\n"
             "    float value;\n"
             "    memcpy(&value, &bits, sizeof value);\n"
             "    value -= normal ? 0.0f : 6.103515625e-5f;\n"
             "    return half & 0x8000 ? -value : value;\n"
             "}\n"
             "\n"
             "#endif\n");
}
