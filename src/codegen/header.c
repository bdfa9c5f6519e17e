// The plan of a generated header.
//
// Each WGSL file gets a section, which holds what that file declares, under that file's prefix. A last
// section holds what depends on the whole shader: its text and its layouts. A header has the sections
// of all its files, so it never relies on another generated file being present or fresh. When two
// headers meet in one C file, guards keep the first copy of a section and check that the second is
// the same. So a section's text must depend on nothing but its own file's declarations.
//
// A struct of a stage's inputs or outputs has a buffer's padding only if the shader stores it; a vertex
// buffer filled with that would be misread. As this depends on the shader, each gets a section to itself.
#include "codegen/writer.h"

#include "base/hash.h"
#include "base/memory.h"
#include "wgsl/types.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Options -----------------------------------------------------------------------------------

static bool is_size(char digit) {
    return digit >= '2' && digit <= '4';
}

static bool is_vector_or_matrix(const char *name) {
    const size_t size = strlen(name);
    if (size == strlen("vec2f") && strncmp(name, "vec", 3) == 0)
        return is_size(name[3]) && strchr("fhiu", name[4]);
    return size == strlen("mat2x2f") && strncmp(name, "mat", 3) == 0 && is_size(name[3]) && name[4] == 'x' &&
           is_size(name[5]) && strchr("fh", name[6]);
}

static bool is_made_of(const char *text, const char *punctuation) {
    for (const char *at = text; *at; at++)
        if (!strchr(punctuation, *at) && !bd_is_identifier((char[]){'_', *at, '\0'}))
            return false;
    return *text;
}

static bool is_header_name(const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return *name && !strchr(name, '"') && !strstr(name, "??") && name[strlen(name) - 1] != '\\';
}

bool bd_header_check(const bd_header_desc *desc, bd_message *why) {
    for (size_t i = 0; i <= desc->prefix_count; i++) {
        const char *prefix = i < desc->prefix_count ? desc->prefixes[i].to : desc->prefix;
        if (prefix && !bd_is_prefix(prefix))
            return bd_explain(why, "the prefix '%s' is %s", prefix,
                              bd_is_identifier(prefix)
                                  ? "reserved; choose another"
                                  : "not a C identifier; use letters, digits and underscores");
    }
    for (size_t i = 0; i < desc->type_count; i++) {
        if (!is_vector_or_matrix(desc->types[i].from))
            return bd_explain(
                why, "'%s' cannot be mapped; name a vector or matrix in its short form, as vec3f or mat4x4f",
                desc->types[i].from);
        if (!is_made_of(desc->types[i].to, ": <>,"))
            return bd_explain(why, "'%s' is not the name of a C or C++ type; give it one with a typedef",
                              desc->types[i].to);
    }
    for (size_t i = 0; i < desc->include_count; i++)
        if (!is_header_name(desc->includes[i]))
            return bd_explain(
                why, "'%s' cannot stand in an #include; give the header's name alone, as cglm/cglm.h",
                desc->includes[i]);
    return true;
}

static bool path_ends_with(const char *path, const char *end) {
    const size_t size = strlen(path), end_size = strlen(end);
    return size >= end_size && strcmp(path + size - end_size, end) == 0 &&
           (size == end_size || strchr("/\\", path[size - end_size - 1]));
}

static const char *prefix_of_file(bd_writer *writer, size_t file) {
    const bd_header_desc *desc = writer->desc;
    const char *path = writer->module->files[file].path;
    if (desc->prefix && file + 1 == writer->module->file_count)
        return desc->prefix;
    for (size_t i = desc->prefix_count; i-- > 0;)
        if (path_ends_with(path, desc->prefixes[i].from))
            return desc->prefixes[i].to;
    return bd_prefix_of(writer, path);
}

// ---- What goes in which section ----------------------------------------------------------------

typedef struct plan {
    bd_item *items;
    size_t count;
} plan;

// WGSL has no order, but C has. What uses a struct from a later file moves to that file's section.
static void move_after(const bd_writer *writer, bd_item *item, const bd_type *used) {
    bd_item *inner = bd_struct_within(writer, used);
    if (inner) {
        item->file = BD_MAX(item->file, inner->file);
        inner->stored = true;
    }
}

static bd_item *add_item(plan *all, bd_place place, bd_item item) {
    static_assert(BD_MAX_FILES <= UINT16_MAX);
    item.file = (uint16_t)place.file;
    item.offset = place.offset;
    all->items[all->count] = item;
    return &all->items[all->count++];
}

static void add_structs(const bd_writer *writer, plan *all) {
    for (size_t i = 0; i < writer->module->struct_count; i++) {
        const bd_type *type = writer->module->structs[i];
        if (!type->host_shareable)
            continue;
        writer->structs[i] =
            add_item(all, type->place,
                     (bd_item){.kind = type->for_stages ? BD_ITEM_STAGE_STRUCT : BD_ITEM_STRUCT,
                               .name = type->name,
                               .type = type});
        for (size_t j = 0; j < type->member_count; j++)
            move_after(writer, writer->structs[i], type->members[j].type);
    }
}

static void add_variables(const bd_writer *writer, plan *all, const bd_binding *variables, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const bd_binding *variable = &variables[i];
        move_after(
            writer,
            add_item(all, variable->place,
                     (bd_item){.kind = BD_ITEM_VARIABLE, .name = variable->name, .variable = variable}),
            variable->type);
    }
}

static int compare_items(const void *first, const void *second) {
    const bd_item *a = first, *b = second;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Lists every item, by section, then by kind, then as they were declared.
static plan make_plan(bd_writer *writer) {
    const bd_module *module = writer->module;
    const size_t most = module->struct_count + module->constant_count + module->override_count +
                        module->binding_count + module->immediate_count + module->entry_point_count;
    plan all = {.items = bd_writer_take(writer, most, sizeof(bd_item))};
    writer->structs = bd_writer_take(writer, module->struct_count, sizeof(bd_item *));
    if (!writer->structs)
        return all;
    add_structs(writer, &all);
    for (size_t i = 0; i < module->constant_count; i++) {
        const bd_constant *constant = &module->constants[i];
        move_after(
            writer,
            add_item(&all, constant->place,
                     (bd_item){.kind = BD_ITEM_CONSTANT, .name = constant->name, .constant = constant}),
            constant->type);
    }
    for (size_t i = 0; i < module->override_count; i++) {
        const bd_override *override = &module->overrides[i];
        add_item(&all, override->place,
                 (bd_item){.kind = BD_ITEM_OVERRIDE, .name = override->name, .override = override});
    }
    add_variables(writer, &all, module->bindings, module->binding_count);
    add_variables(writer, &all, module->immediates, module->immediate_count);
    for (size_t i = 0; i < module->entry_point_count; i++) {
        const bd_entry_point *entry_point = &module->entry_points[i];
        add_item(
            &all, entry_point->place,
            (bd_item){.kind = BD_ITEM_ENTRY_POINT, .name = entry_point->name, .entry_point = entry_point});
    }
    qsort(all.items, all.count, sizeof(bd_item), compare_items);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].kind <= BD_ITEM_STRUCT)
            writer->structs[bd_struct_index(all.items[i].type)] = &all.items[i];
    // Growing the set would hold two copies of it. An override takes two names, and a variable up to six.
    const size_t names = all.count + module->override_count + 5 * module->binding_count;
    writer->out->failed |= !bd_name_set_reserve(&writer->names, names + 32);
    return all;
}

// ---- Sections ----------------------------------------------------------------------------------

// The names that users expect most are taken first, so that in a clash a lesser one gives way.
static void claim_names(bd_writer *writer, bd_item *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].kind <= BD_ITEM_CONSTANT)
            items[i].c_name = bd_claim(writer, "%s", items[i].name);
    for (size_t i = 0; i < count; i++)
        if (items[i].kind == BD_ITEM_VARIABLE && writer->desc->emit >= BD_EMIT_BINDERY)
            items[i].c_name = bd_claim(writer, "set_%s", items[i].name);
}

// Writes an item that leaves no name for later ones, so the memory that it takes can go at once.
static void put_alone(bd_writer *writer, bd_item *item) {
    const bd_arena lasting = writer->arena;
    writer->arena = (bd_arena){.allocator = lasting.allocator};
    if (item->kind == BD_ITEM_CONSTANT)
        bd_put_constant(writer, item);
    else if (item->kind == BD_ITEM_OVERRIDE)
        bd_put_override(writer, item);
    else
        bd_put_struct(writer, item);
    bd_arena_free(&writer->arena);
    writer->arena = lasting;
}

static void put_variables(bd_writer *writer, const bd_item *items, size_t count) {
    const bool setters = writer->desc->emit >= BD_EMIT_BINDERY;
    const char **slots = bd_writer_take(writer, count, sizeof *slots);
    for (size_t i = 0; i < count && !writer->out->failed; i++) {
        bd_put_variable_numbers(writer, &items[i]);
        if (setters)
            slots[i] = bd_put_setters(writer, &items[i]);
    }
    if (setters)
        bd_put_groups(writer, items, slots, count);
}

static void put_entry_point(bd_writer *writer, bd_item *item) {
    bd_put_workgroup_size(writer, item);
    bd_put_vertex_structs(writer, item);
    if (writer->desc->emit >= BD_EMIT_WEBGPU)
        bd_put_vertex_layout(writer, item);
}

// Writes a run of items of one kind.
static void put_items(bd_writer *writer, bd_item *items, size_t count) {
    if (items->kind == BD_ITEM_VARIABLE) {
        put_variables(writer, items, count);
        return;
    }
    if (items->kind == BD_ITEM_CONSTANT)
        BD_PUT(writer, "\n");
    for (bd_item *item = items; item < items + count && !writer->out->failed; item++)
        (item->kind == BD_ITEM_ENTRY_POINT ? put_entry_point : put_alone)(writer, item);
}

static void hash_and_drain(bd_writer *writer) {
    bd_text *out = writer->out;
    if (out->failed)
        return;
    writer->hash = bd_hash_bytes(writer->hash, out->data + writer->hashed, out->size - writer->hashed);
    bd_output_drain(out);
    writer->hashed = out->size;
}

// Pieces are measured from the section's start, so that its hash does not depend on what came before it.
void bd_writer_settle(bd_writer *writer) {
    enum { PIECE = 4096 };
    if (writer->out->size >= writer->hashed + PIECE)
        hash_and_drain(writer);
}

// A section stands in a guard whose value is the hash of its text.
static void open_section(bd_writer *writer, const char *title, const char *path, const char *guard) {
    const char *name = bd_os_file_name(path);
    BD_PUT(writer, "\n// ---- %s ", title);
    bd_add_plain(writer->out, name, strlen(name));
    BD_PUT(writer, " ----\n\n#ifndef %s\n", guard);
    hash_and_drain(writer);
    writer->hash = 0;
}

static void close_section(bd_writer *writer, const char *path, const char *guard) {
    BD_PUT(writer, "\n#define %s ", guard);
    hash_and_drain(writer);
    const uint64_t hash = writer->hash;
    const char *name = bd_os_file_name(path);
    BD_PUT(writer,
           "0x%016" PRIx64 "u\n#elif %s != 0x%016" PRIx64 "u\n#error \"Another header has a different ", hash,
           guard, hash);
    bd_add_c_characters(writer->out, name, strlen(name));
    BD_PUT(writer, ". Use the same options for both, or another --prefix.\"\n#endif\n");
}

static void write_file_section(bd_writer *writer, bd_item *items, size_t count) {
    writer->number_count = 0;
    claim_names(writer, items, count);
    // A declaration's name is in the guard, so that two files with one stem can meet in a C file.
    const char *path = writer->module->files[items->file].path,
               *guard = bd_claim(writer, "%s_GUARD", items->name);
    open_section(writer, "Declared in", path, guard);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].kind == items[first].kind)
            end++;
        put_items(writer, items + first, end - first);
    }
    close_section(writer, path, guard);
}

static void write_sections(bd_writer *writer) {
    const bd_module *module = writer->module;
    const plan all = make_plan(writer);
    const char *shader = NULL, *root_prefix = prefix_of_file(writer, module->file_count - 1);
    for (size_t file = 0, first = 0, end = 0; file < module->file_count && !writer->out->failed;
         file++, first = end) {
        writer->prefix = prefix_of_file(writer, file);
        // Every file sets this name aside, so that its section is the same whether or not it is the root.
        const char *own = bd_claim(writer, "shader");
        shader = !shader && strcmp(writer->prefix, root_prefix) == 0 ? own : shader;
        while (end < all.count && all.items[end].file == file)
            end++;
        for (; first < end && all.items[first].kind == BD_ITEM_STAGE_STRUCT; first++)
            if (all.items[first].stored)
                write_file_section(writer, all.items + first, 1);
        if (end > first)
            write_file_section(writer, all.items + first, end - first);
    }
    if (writer->out->failed)
        return;
    const char *source = bd_claim(writer, "source"), *guard = bd_claim(writer, "GUARD");
    open_section(writer, "The whole of", module->name, guard);
    bd_put_source(writer, source);
    if (writer->desc->emit >= BD_EMIT_BINDERY)
        bd_put_shader(writer, shader, source);
    if (writer->desc->emit >= BD_EMIT_WEBGPU) {
        bd_put_module_function(writer, source);
        bd_put_layouts(writer);
    }
    close_section(writer, module->name, guard);
}

// ---- Around the sections -----------------------------------------------------------------------

static bool enables_f16(const bd_module *module) {
    for (size_t i = 0; i < module->extension_count; i++)
        if (strcmp(module->extensions[i], "f16") == 0)
            return true;
    return false;
}

static void add_includes(const bd_writer *writer, bd_text *out) {
    const bd_header_desc *desc = writer->desc;
    if (desc->emit == BD_EMIT_BINDERY)
        bd_text_add(out, "#include <bindery/gpu.h>\n\n");
    if (desc->emit == BD_EMIT_WEBGPU)
        bd_text_add(out, "#ifdef __has_include\n"
                         "#if __has_include(<webgpu/webgpu.h>)\n"
                         "#include <webgpu/webgpu.h>\n"
                         "#endif\n"
                         "#endif\n"
                         "#ifndef WEBGPU_H_\n"
                         "#include <webgpu.h>\n"
                         "#endif\n\n");
    bd_text_add(out, "#include <assert.h>\n#include <stdalign.h>\n#include <stdbool.h>\n"
                     "#include <stddef.h>\n#include <stdint.h>\n");
    if (enables_f16(writer->module) || desc->emit >= BD_EMIT_WEBGPU)
        bd_text_add(out, "#include <string.h>\n");
    for (size_t i = 0; i < desc->include_count; i++)
        bd_text_format(out, "%s#include \"%s\"\n", i == 0 ? "\n" : "", desc->includes[i]);
}

static void add_user_type_checks(const bd_writer *writer, bd_text *out) {
    const char *gap = "\n";
    for (size_t i = 0; i < writer->desc->type_count; i++) {
        const bd_type *type = writer->user_types[i];
        const char *name = writer->desc->types[i].to;
        if (type) {
            bd_text_format(out,
                           "%sstatic_assert(sizeof(%s) == %" PRIu32
                           ", \"%s cannot stand for %s, which has %" PRIu32 " bytes\");\n",
                           gap, name, type->size, name, type->name, type->size);
            gap = "";
        }
    }
}

static void add_preamble(const bd_writer *writer, bd_text *out) {
    const char *name = bd_os_file_name(writer->module->name);
    bd_text_add(out, BD_HEADER_START);
    bd_add_plain(out, name, strlen(name));
    bd_text_add(out, ". Edit the WGSL, not this file.\n"
                     "// Headers that share a WGSL file share its section, and a guard checks that their "
                     "copies agree.\n\n");
    add_includes(writer, out);
    bd_text_add(out, "\n#ifdef __GNUC__\n"
                     "#pragma GCC diagnostic push\n"
                     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
                     "#pragma GCC diagnostic ignored \"-Wshadow\"\n"
                     "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
                     "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                     "#endif\n");
    if (enables_f16(writer->module))
        bd_add_f16_helpers(out);
    if (writer->desc->emit >= BD_EMIT_WEBGPU)
        bd_add_webgpu_range(out);
}

// Memory from `source` that runs out once `left` bytes are held.
typedef struct budget {
    bd_allocator source;
    size_t left;
} budget;

static void *resize_within_budget(void *user, void *block, size_t old_size, size_t new_size) {
    budget *self = user;
    const size_t available = self->left + old_size;
    void *resized = new_size <= available ? bd_resize(&self->source, block, old_size, new_size) : NULL;
    if (resized || new_size == 0)
        self->left = available - new_size;
    return resized;
}

void bd_header_write(const bd_module *module, const bd_header_desc *desc, bd_text *out) {
    // Every name is kept until the end, so names are limited as the text is.
    budget memory = {out->allocator, BD_OUTPUT_LIMIT};
    const bd_allocator allocator = {resize_within_budget, &memory};
    bd_writer writer = {.module = module,
                        .desc = desc,
                        .out = out,
                        .arena.allocator = allocator,
                        .scratch.allocator = allocator,
                        .wanted.allocator = allocator,
                        .names.allocator = allocator,
                        .members.allocator = allocator};
    writer.user_types = bd_writer_take(&writer, desc->type_count, sizeof(const bd_type *));
    add_preamble(&writer, out);
    if (bd_reserve_names(&writer))
        write_sections(&writer);
    if (!out->failed)
        add_user_type_checks(&writer, out);
    bd_text_add(out, "\n#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif\n");
    bd_text_free(&writer.scratch);
    bd_text_free(&writer.wanted);
    bd_name_set_free(&writer.names);
    bd_name_set_free(&writer.members);
    bd_arena_free(&writer.arena);
}
