// WGSL types as C types: declarators, and structs whose padding is explicit and whose layout is asserted.
#include "codegen/writer.h"

#include "base/memory.h"
#include "wgsl/types.h"

#include <bindery/vertex.h>

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_COMMENT = 4000, // Bytes. Several declarations can share one comment, so it needs a limit.
    WIDEST_COLUMN = 48,
    MALLOC_ALIGNMENT = 16,
};

// An abstract number takes the type that WGSL would give it.
static const char *const scalar_names[] = {
    [BD_SCALAR_BOOL] = "bool",
    [BD_SCALAR_I32] = "int32_t",
    [BD_SCALAR_U32] = "uint32_t",
    [BD_SCALAR_F32] = "float",
    [BD_SCALAR_F16] = "bd_f16",
    [BD_SCALAR_ABSTRACT_INT] = "int32_t",
    [BD_SCALAR_ABSTRACT_FLOAT] = "float",
};

bd_item *bd_struct_within(const bd_writer *writer, const bd_type *type) {
    const size_t index = bd_struct_index(type);
    return index == SIZE_MAX ? NULL : writer->structs[index];
}

static const char *user_type(bd_writer *writer, const bd_type *type) {
    for (size_t i = writer->desc->type_count;
         (type->kind == BD_TYPE_VECTOR || type->kind == BD_TYPE_MATRIX) && i-- > 0;) {
        if (strcmp(writer->desc->types[i].from, type->name) == 0) {
            writer->user_types[i] = type;
            return writer->desc->types[i].to;
        }
    }
    return NULL;
}

// A header can hold millions of these, which printf would take seconds over.
static void add_extent(bd_text *text, uint32_t count) {
    char spelling[sizeof "[4294967295]"], *const end = spelling + sizeof spelling, *start = end;
    *--start = ']';
    for (; count > 0; count /= 10)
        *--start = (char)('0' + count % 10);
    *--start = '[';
    bd_text_append(text, start, (size_t)(end - start));
}

bd_c_type bd_c_type_of(bd_writer *writer, const bd_type *type, bool plain) {
    bd_c_type spelling = {0};
    bd_text *extents = &writer->scratch;
    extents->size = 0;
    // Only a vector of three leaves a gap in an array. A fourth component fills it, which the user's
    // type for that vector would not do.
    for (bool widened = false; !spelling.base; type = type->element) {
        spelling.base = plain || widened ? NULL : user_type(writer, type);
        spelling.is_user_type = spelling.base;
        if (spelling.base)
            break;
        if (type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_MATRIX || type->kind == BD_TYPE_VECTOR) {
            add_extent(extents, widened ? 4 : BD_MAX(type->count, 1));
            spelling.rank++;
            widened = type->stride > type->element->size;
            plain = plain || type->kind == BD_TYPE_MATRIX;
        } else if (type->kind == BD_TYPE_STRUCT) {
            spelling.base = bd_struct_within(writer, type)->c_name;
        } else {
            spelling.base = scalar_names[type->scalar];
        }
    }
    writer->out->failed |= extents->failed;
    spelling.extents = spelling.rank > 0 && !extents->failed ? extents->data : "";
    return spelling;
}

// ---- Comments ----------------------------------------------------------------------------------

static size_t line_size(const char *text, size_t size) {
    const char *end = memchr(text, '\n', size);
    return end ? (size_t)(end - text) : size;
}

static void put_comment_lines(bd_writer *writer, const char *text, size_t size, const char *indent) {
    for (size_t start = 0, end; start < size; start = end + 1) {
        end = start + line_size(text + start, size - start);
        // Lines after the first still have their markers.
        if (start > 0) {
            start += strspn(text + start, " \t");
            start += strspn(text + start, text[start] == '*' ? "*" : "/");
        }
        start = BD_MIN(start + strspn(text + start, " \t\r"), end);
        BD_PUT(writer, "%s//%s", indent, start < end ? " " : "");
        bd_add_plain(writer->out, text + start, end - start);
        BD_PUT(writer, "\n");
    }
}

void bd_put_comment(bd_writer *writer, bd_place place, const char *indent) {
    size_t size = 0;
    const char *text = writer->out->failed ? NULL : bd_module_comment(writer->module, place, &size);
    if (text && size <= LONGEST_COMMENT)
        put_comment_lines(writer, text, size, indent);
}

// ---- Structs -----------------------------------------------------------------------------------

// A struct to write. A vertex struct has one made up for it.
typedef struct record {
    const char *name;
    const bd_member *members;
    size_t count;
    uint32_t size, align;
    uint32_t line; // Where it is declared. A comment there is the struct's, and no member's.
    bool runtime_sized;
    bool plain;

    const char **names; // Of the members, in C.
    size_t padding_count;
    size_t width; // Of the widest declaration, which the comments after them line up with.
    bool holds_user_type;
} record;

static size_t declaration_width(bd_c_type type, const char *name) {
    return bd_width(type.base) + bd_width(name) + strlen(type.extents);
}

static void measure_members(bd_writer *writer, record *fields) {
    size_t total = 0;
    for (size_t i = 0; i < fields->count && !writer->out->failed; i++) {
        const bd_item *inner = bd_struct_within(writer, fields->members[i].type);
        const bd_c_type type = bd_c_type_of(writer, fields->members[i].type, fields->plain);
        const size_t width = declaration_width(type, fields->names[i]);
        writer->out->failed |= (total += width) > BD_OUTPUT_LIMIT / 2; // Each also has its comment.
        fields->width = width <= WIDEST_COLUMN ? BD_MAX(fields->width, width) : fields->width;
        fields->holds_user_type |= type.is_user_type || (inner && inner->holds_user_type);
    }
}

static void put_padding(bd_writer *writer, record *fields, uint32_t from, uint32_t to) {
    if (from >= to)
        return;
    const char *name;
    do
        name = bd_string(writer, "_pad%zu", fields->padding_count++);
    while (!writer->out->failed && !bd_is_free_member(writer, name));
    BD_PUT(writer, "    uint8_t %s[%" PRIu32 "];\n", name, to - from);
}

// Padding after a runtime-sized array would let compilers take its length of 1 for the truth, so
// such a struct reaches WGSL's size by its alignment, as far as malloc can honour that.
static uint32_t tail_alignment(const record *fields) {
    const bd_member *last = &fields->members[fields->count - 1];
    return fields->runtime_sized && last->offset + last->type->size < fields->size ? fields->align : 0;
}

static void put_members(bd_writer *writer, record *fields) {
    uint32_t end = 0;
    for (size_t i = 0; i < fields->count && !writer->out->failed; i++) {
        const bd_member *member = &fields->members[i];
        put_padding(writer, fields, end, member->offset);
        end = member->offset + member->type->size;
        if (member->place.line != fields->line)
            bd_put_comment(writer, member->place, "    ");
        const bd_c_type type = bd_c_type_of(writer, member->type, fields->plain);
        const size_t width = declaration_width(type, fields->names[i]);
        BD_PUT(writer, "    ");
        if (i == 0 && tail_alignment(fields) > 4)
            BD_PUT(writer, "alignas(%" PRIu32 ") ", BD_MIN(tail_alignment(fields), MALLOC_ALIGNMENT));
        BD_PUT(writer, "%s %s%s; ", type.base, fields->names[i], type.extents);
        bd_add_spaces(writer->out, fields->width - BD_MIN(width, fields->width));
        BD_PUT(writer, "// %s\n", member->type->name);
    }
    if (!fields->runtime_sized)
        put_padding(writer, fields, end, fields->size);
}

static void put_record(bd_writer *writer, record *fields) {
    fields->names = bd_writer_take(writer, fields->count, sizeof *fields->names);
    if (!fields->names)
        return;
    for (size_t i = 0; i < fields->count; i++)
        fields->names[i] = fields->members[i].name;
    bd_claim_members(writer, fields->names, fields->count);
    measure_members(writer, fields);

    BD_PUT(writer, "typedef struct %s {\n", fields->name);
    put_members(writer, fields);
    BD_PUT(writer, "} %s;\n", fields->name);

    const char *message = fields->holds_user_type ? "WGSL layout: is a mapped type aligned more strictly?"
                          : fields->plain         ? "vertex layout"
                                                  : "WGSL layout";
    BD_PUT(writer, "static_assert(sizeof(%s) %s %" PRIu32 ", \"%s\");\n", fields->name,
           tail_alignment(fields) > MALLOC_ALIGNMENT ? "<=" : "==", fields->size, message);
    for (size_t i = 0; i < fields->count && !writer->out->failed; i++)
        BD_PUT(writer, "static_assert(offsetof(%s, %s) == %" PRIu32 ", \"%s\");\n", fields->name,
               fields->names[i], fields->members[i].offset, message);
}

void bd_put_struct(bd_writer *writer, bd_item *item) {
    if (item->written)
        return;
    item->written = true;
    const bd_type *type = item->type;
    for (size_t i = 0; i < type->member_count; i++) {
        bd_item *inner = bd_struct_within(writer, type->members[i].type);
        if (inner)
            bd_put_struct(writer, inner);
    }
    record fields = {.name = item->c_name,
                     .members = type->members,
                     .count = type->member_count,
                     .line = type->place.line,
                     .size = type->size,
                     .align = type->align,
                     .runtime_sized = type->runtime_sized};
    BD_PUT(writer, "\n");
    bd_put_comment(writer, type->place, "");
    put_record(writer, &fields);
    item->holds_user_type = fields.holds_user_type;
}

// ---- Vertices ----------------------------------------------------------------------------------

// Its members are plain arrays, since math types are often aligned too strictly to pack.
static void put_packed(bd_writer *writer, const char *name, const bd_entry_point *source) {
    uint32_t *offsets = bd_writer_take(writer, source->input_count, sizeof *offsets);
    bd_member *members = bd_writer_take(writer, source->input_count, sizeof *members);
    if (!offsets || !members)
        return;
    record fields = {
        .name = name, .members = members, .size = bd_vertex_pack(source, offsets), .plain = true};
    for (size_t i = 0; i < source->input_count; i++) {
        const bd_varying *input = &source->inputs[i];
        if (!input->builtin)
            members[fields.count++] =
                (bd_member){.name = input->name, .type = input->type, .offset = offsets[i]};
    }
    put_record(writer, &fields);
}

// Writes a parameter's struct packed and returns its name, unless it has none or is stored with padding.
static const char *put_parameter(bd_writer *writer, const bd_entry_point *part) {
    bd_item *item = part->inputs->owner ? bd_struct_within(writer, part->inputs->owner) : NULL;
    if (!item || item->stored)
        return NULL;
    if (!item->written) {
        item->written = true;
        item->c_name = bd_claim(writer, "%s", item->name);
        BD_PUT(writer, "\n// `%s` as a vertex buffer holds it: tightly packed.\n", item->name);
        put_packed(writer, item->c_name, part);
    }
    return item->c_name;
}

void bd_put_vertex_structs(bd_writer *writer, bd_item *item) {
    const bd_entry_point *entry_point = item->entry_point;
    if (entry_point->stage != BD_STAGE_VERTEX || bd_vertex_pack(entry_point, NULL) == 0)
        return;
    const char *only_struct = NULL;
    size_t parameters = 0; // That a buffer feeds.
    for (size_t i = 0; i < entry_point->input_count;) {
        const bd_varying *input = &entry_point->inputs[i];
        const bd_entry_point part = {.inputs = input,
                                     .input_count = input->owner ? input->owner->member_count : 1};
        if (bd_vertex_pack(&part, NULL) > 0) {
            only_struct = put_parameter(writer, &part);
            parameters++;
        }
        i += part.input_count;
    }
    item->c_name = bd_claim(writer, "%s_vertex", item->name);
    BD_PUT(writer, "\n// One element of the vertex buffer of `%s`: its inputs, tightly packed.\n",
           item->name);
    if (parameters == 1 && only_struct)
        BD_PUT(writer, "typedef %s %s;\n", only_struct, item->c_name);
    else
        put_packed(writer, item->c_name, entry_point);
}
