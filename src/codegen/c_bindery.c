// What `--emit bindery` adds: the bd_shader, a slot and typed setters for each variable, and groups.
#include "codegen/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const space_names[] = {
    [BD_SPACE_UNIFORM] = "BD_SPACE_UNIFORM",
    [BD_SPACE_STORAGE] = "BD_SPACE_STORAGE",
    [BD_SPACE_HANDLE] = "BD_SPACE_HANDLE",
    [BD_SPACE_IMMEDIATE] = "BD_SPACE_IMMEDIATE",
};

// The word in `bd_texture`, `bd_pass_set_texture` and `bd_group_entry.texture`.
static const char *handle_word(const bd_binding *variable) {
    return variable->type->kind == BD_TYPE_SAMPLER ? "sampler" : "texture";
}

// Before C23, a pointer to an array does not convert to a pointer to a const array.
static bool may_point_to_array(bd_c_type type) {
    return type.rank > 1 || type.is_user_type;
}

// ---- Setters -----------------------------------------------------------------------------------

static void put_value_setter(bd_writer *writer, const bd_item *item, const char *slot) {
    const bd_type *wgsl_type = item->variable->type;
    const bd_c_type type = bd_c_type_of(writer, wgsl_type, false);
    if (writer->out->failed)
        return;
    BD_PUT(writer, "\nstatic inline void %s(bd_pass pass, const %s ", item->c_name, type.base);
    if (type.rank == 0 || (type.rank == 1 && wgsl_type->runtime_sized))
        BD_PUT(writer, "*value");
    else if (wgsl_type->runtime_sized)
        BD_PUT(writer, "value[]%s", strchr(type.extents, ']') + 1);
    else
        BD_PUT(writer, "value%s", type.extents);
    if (wgsl_type->runtime_sized)
        BD_PUT(writer, ", size_t count) {\n    bd_pass_set_array(pass, &%s, value, count);\n}\n", slot);
    else
        BD_PUT(writer, ") {\n    bd_pass_set_value(pass, &%s, value);\n}\n", slot);
    if (may_point_to_array(type))
        BD_PUT(
            writer,
            "#if defined(__GNUC__) && !defined(__cplusplus) // Take arrays that are not const, as C23 does.\n"
            "#define %s(...) (__extension__ %s(__VA_ARGS__))\n"
            "#endif\n",
            item->c_name, item->c_name);
}

const char *bd_put_setters(bd_writer *writer, const bd_item *item) {
    const bd_binding *variable = item->variable;
    const char *slot = bd_claim(writer, "%s_slot", item->name);
    BD_PUT(writer, "\nstatic const bd_slot %s = {\n    ", slot);
    bd_add_c_string(writer->out, item->name);
    BD_PUT(writer,
           ", UINT64_C(0x%016" PRIx64 "), %" PRIu32 ", %" PRIu32 ", %s, %" PRIu32 ", %" PRIu32 ", %" PRIu32
           "};\n",
           variable->key, variable->group, variable->binding, space_names[variable->space],
           variable->min_size, variable->tail_offset, variable->tail_stride);

    if (variable->space == BD_SPACE_HANDLE) {
        const char *word = handle_word(variable);
        BD_PUT(writer, "\nstatic inline void %s(bd_pass pass, bd_%s %s) {\n", item->c_name, word, word);
        BD_PUT(writer, "    bd_pass_set_%s(pass, &%s, %s);\n}\n", word, slot, word);
        return slot;
    }
    put_value_setter(writer, item, slot);
    if (variable->space != BD_SPACE_IMMEDIATE) {
        BD_PUT(writer, "\nstatic inline void %s(bd_pass pass, bd_range range) {\n",
               bd_claim(writer, "set_%s_buffer", item->name));
        BD_PUT(writer, "    bd_pass_set_buffer(pass, &%s, range);\n}\n", slot);
    }
    return slot;
}

// ---- Groups ------------------------------------------------------------------------------------

// A variable of a group. The binding comes first, so that bd_compare_slots can order these too.
typedef struct grouped {
    const bd_binding *variable;
    const char *slot;
    const char *member, *range_member;
} grouped;

static bool takes_value(const bd_binding *variable) {
    return variable->space != BD_SPACE_HANDLE && !variable->type->runtime_sized;
}

static void put_group_struct(bd_writer *writer, const char *name, grouped *members, size_t count) {
    const char **names = bd_writer_take(writer, count, sizeof *names);
    if (!names)
        return;
    for (size_t i = 0; i < count; i++)
        names[i] = members[i].variable->name;
    bd_claim_members(writer, names, count);
    BD_PUT(writer, "typedef struct %s {\n", name);
    for (size_t i = 0; i < count; i++) {
        const bd_binding *variable = members[i].variable;
        members[i].member = names[i];
        if (variable->space == BD_SPACE_HANDLE) {
            BD_PUT(writer, "    bd_%s %s;\n", handle_word(variable), names[i]);
            continue;
        }
        if (takes_value(variable)) {
            const bd_c_type type = bd_c_type_of(writer, variable->type, false);
            BD_PUT(writer, "    const %s *%s;", may_point_to_array(type) ? "void" : type.base, names[i]);
            if (type.rank > 0 || type.is_user_type)
                BD_PUT(writer, " // %s%s", type.base, type.extents);
            BD_PUT(writer, "\n");
        }
        members[i].range_member = bd_claim_member(writer, bd_string(writer, "%s_buffer", variable->name));
        BD_PUT(writer, "    bd_range %s;\n", members[i].range_member);
    }
    BD_PUT(writer, "} %s;\n", name);
}

static void put_group(bd_writer *writer, grouped *members, size_t count) {
    const uint32_t group = members[0].variable->group;
    const char *name = bd_claim(writer, "group%" PRIu32, group);
    BD_PUT(writer,
           "\n// This file's part of @group(%" PRIu32
           "), for bd_pass_set_group. A member left zero stays unset.\n",
           group);
    put_group_struct(writer, name, members, count);
    BD_PUT(writer, "\nstatic inline bd_group %s(bd_gpu *gpu, const %s *group) {\n",
           bd_claim(writer, "create_group%" PRIu32, group), name);
    BD_PUT(writer, "    bd_group_entry entries[%zu];\n    memset(entries, 0, sizeof entries);\n", count);
    for (size_t i = 0; i < count && !writer->out->failed; i++) {
        const grouped *member = &members[i];
        BD_PUT(writer, "    entries[%zu].slot = &%s;\n", i, member->slot);
        if (takes_value(member->variable))
            BD_PUT(writer, "    entries[%zu].value = group->%s;\n", i, member->member);
        if (member->range_member)
            BD_PUT(writer, "    entries[%zu].range = group->%s;\n", i, member->range_member);
        else
            BD_PUT(writer, "    entries[%zu].%s = group->%s;\n", i, handle_word(member->variable),
                   member->member);
    }
    BD_PUT(writer, "    return bd_group_create(gpu, ");
    bd_add_c_string(writer->out, name);
    BD_PUT(writer, ", entries, %zu);\n}\n", count);
}

void bd_put_groups(bd_writer *writer, const bd_item *variables, const char *const *slots, size_t count) {
    grouped *members = bd_writer_take(writer, count, sizeof *members);
    if (!members)
        return;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        if (variables[i].variable->space != BD_SPACE_IMMEDIATE)
            members[total++] = (grouped){.variable = variables[i].variable, .slot = slots[i]};
    qsort(members, total, sizeof *members, bd_compare_slots);
    for (size_t first = 0, end = 0; first < total; first = end) {
        while (end < total && members[end].variable->group == members[first].variable->group)
            end++;
        put_group(writer, members + first, end - first);
    }
}

// ---- The shader --------------------------------------------------------------------------------

// Files are named without their folders, so that the header is the same wherever it is made.
void bd_put_shader(bd_writer *writer, const char *name, const char *source) {
    const bd_module *module = writer->module;
    const char *origins = module->origin_count > 0 ? bd_claim(writer, "origins") : "NULL";
    if (module->origin_count > 0) {
        BD_PUT(writer, "\n// Where the lines of %s came from, for error messages.\n", source);
        BD_PUT(writer, "static const bd_origin %s[] = {\n", origins);
        for (size_t i = 0; i < module->origin_count; i++) {
            BD_PUT(writer, "    {%" PRIu32 ", ", module->origins[i].line);
            bd_add_c_string(writer->out, bd_os_file_name(module->origins[i].file));
            BD_PUT(writer, ", %" PRIu32 "},\n", module->origins[i].file_line);
        }
        BD_PUT(writer, "};\n");
    }
    BD_PUT(writer, "\nstatic const bd_shader %s = {", name);
    bd_add_c_string(writer->out, bd_os_file_name(module->name));
    BD_PUT(writer, ", %s, %s, %zu, 0};\n", source, origins, module->origin_count);
}
