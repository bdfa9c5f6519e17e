// The layout of a module for people: its variables, and for each struct a table and a map of its bytes.
#include "base/memory.h"
#include "codegen/output.h"
#include "codegen/packing.h"
#include "wgsl/types.h"

#include <inttypes.h>
#include <string.h>

enum {
    ROW_BYTES = 16,
    LONGEST_RUN = 4, // Of rows that one member, or one stretch of padding, gets in the map.
    WIDEST_NAME = 32,
    LINE_WIDTH = 100,
};

// What the table needs to know about a struct beyond its type.
typedef struct facts {
    uint64_t data_size;     // Its size without any padding, however deep.
    bool in_buffer;         // A variable holds it.
    bool in_uniform;        // A uniform does,
    bool nested_in_uniform; // inside something else.
} facts;

typedef struct table {
    const bd_module *module;
    bd_text *out;
    facts *facts; // For each of the module's structs.
} table;

// ---- Facts -------------------------------------------------------------------------------------

static facts *facts_within(const table *state, const bd_type *type) {
    const size_t index = bd_struct_index(type);
    return index == SIZE_MAX ? NULL : &state->facts[index];
}

static uint64_t data_size(const table *state, const bd_type *type) {
    if (type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_MATRIX)
        return BD_MAX(type->count, 1) * data_size(state, type->element);
    const facts *known = facts_within(state, type);
    return known ? known->data_size : type->size;
}

static void mark_held(const table *state, const bd_type *type, bool in_uniform, bool nested) {
    facts *known = facts_within(state, type);
    if (known) {
        known->in_buffer = true;
        known->in_uniform |= in_uniform;
        known->nested_in_uniform |= in_uniform && (nested || type->kind == BD_TYPE_ARRAY);
    }
}

static void gather_facts(const table *state) {
    const bd_module *module = state->module;
    facts *all = state->facts;
    for (size_t i = 0; i < module->struct_count; i++) {
        const bd_type *type = module->structs[i];
        for (size_t j = 0; j < type->member_count; j++)
            all[i].data_size += data_size(state, type->members[j].type);
    }
    for (size_t i = 0; i < module->binding_count; i++)
        mark_held(state, module->bindings[i].type, module->bindings[i].space == BD_SPACE_UNIFORM, false);
    for (size_t i = 0; i < module->immediate_count; i++)
        mark_held(state, module->immediates[i].type, false, false);
    // Each struct comes after those that it holds, so one pass backwards reaches them all.
    for (size_t i = module->struct_count; i-- > 0;)
        for (size_t j = 0; all[i].in_buffer && j < module->structs[i]->member_count; j++)
            mark_held(state, module->structs[i]->members[j].type, all[i].in_uniform, true);
}

// ---- The map of bytes --------------------------------------------------------------------------

static char letter_of(size_t member) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return letters[member % (sizeof letters - 1)];
}

// The last member that starts at or before `offset`.
static size_t member_at(const bd_type *type, uint64_t offset) {
    size_t low = 0, high = type->member_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(type->members[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

// Of `count` bytes from `offset` in a value, marks in `row` those that hold data. A `letter` of 0
// gives each member its own.
static void paint(const bd_type *type, uint64_t offset, uint64_t count, char *row, char letter) {
    const uint64_t end = BD_MIN(offset + count, type->size);
    for (uint64_t at = offset, next; at < end; at = next) {
        char *cell = row + (at - offset);
        if (type->kind == BD_TYPE_STRUCT) {
            const size_t index = member_at(type, at);
            const bd_member *member = &type->members[index];
            next = index + 1 < type->member_count ? BD_MIN(member[1].offset, end) : end;
            paint(member->type, at - member->offset, next - at, cell,
                  (char)(letter ? letter : letter_of(index)));
        } else if (type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_MATRIX) {
            next = BD_MIN(bd_round_up(at + 1, type->stride), end);
            paint(type->element, at % type->stride, next - at, cell, letter);
        } else {
            next = end;
            memset(cell, letter, (size_t)(end - at));
        }
    }
}

// Where the member's data, or the padding after it, that `offset` lies in starts and ends.
static void stretch_at(const bd_type *type, uint64_t offset, uint64_t *start, uint64_t *end) {
    *start = 0;
    *end = type->size;
    if (type->kind != BD_TYPE_STRUCT)
        return;
    const size_t index = member_at(type, offset);
    const bd_member *member = &type->members[index];
    const uint64_t data_end = (uint64_t)member->offset + member->type->size;
    *start = offset < data_end ? member->offset : data_end;
    *end = offset < data_end ? data_end : index + 1 < type->member_count ? member[1].offset : type->size;
}

static void add_map(bd_text *out, const bd_type *type) {
    bd_text_add(out, "\n");
    for (uint64_t offset = 0; offset < type->size && !out->failed; offset += ROW_BYTES) {
        uint64_t start, end;
        stretch_at(type, offset, &start, &end);
        const uint64_t last_row = (end - 1) / ROW_BYTES * ROW_BYTES;
        if (offset >= start + (LONGEST_RUN - 2) * ROW_BYTES && last_row > offset + ROW_BYTES) {
            bd_text_format(out, "%10s  (%" PRIu64 " more rows)\n", "", (last_row - offset) / ROW_BYTES);
            offset = last_row;
        }
        char row[ROW_BYTES];
        const size_t count = (size_t)BD_MIN(type->size - offset, ROW_BYTES);
        memset(row, '.', sizeof row);
        paint(type, offset, count, row, type->kind == BD_TYPE_STRUCT ? '\0' : 'a');
        bd_text_format(out, "%10" PRIu64 " ", offset);
        for (size_t i = 0; i < count; i += 4) {
            bd_text_add(out, " ");
            bd_text_append(out, row + i, BD_MIN(count - i, 4));
        }
        bd_text_add(out, "\n");
    }
}

// ---- Structs -----------------------------------------------------------------------------------

static void add_place(const table *state, bd_place place) {
    const char *name = bd_os_file_name(state->module->files[place.file].path);
    bd_text_add(state->out, "  (");
    bd_add_plain(state->out, name, strlen(name));
    bd_text_format(state->out, ":%" PRIu32 ")\n", place.line);
}

static void add_sizes(const table *state, const bd_type *type) {
    const uint64_t padding = type->size - data_size(state, type);
    bd_text_format(state->out, "%" PRIu32 " bytes%s, ", type->size,
                   type->runtime_sized ? " with one element" : "");
    if (padding > 0)
        bd_text_format(state->out, "%" PRIu64 " of them padding", padding);
    else
        bd_text_add(state->out, "no padding");
}

static void add_padded(bd_text *out, const char *name, size_t width) {
    bd_text_add(out, name);
    bd_add_spaces(out, width - BD_MIN(bd_width(name), width) + 2);
}

static void add_members(bd_text *out, const bd_type *type) {
    size_t width = strlen("member");
    for (size_t i = 0; i < type->member_count; i++)
        width = BD_MAX(width, BD_MIN(bd_width(type->members[i].name), WIDEST_NAME));
    bd_text_add(out, "\n    offset    size  align     ");
    add_padded(out, "member", width);
    bd_text_add(out, "type\n");
    for (size_t i = 0; i < type->member_count && !out->failed; i++) {
        const bd_member *member = &type->members[i];
        const uint32_t end = member->offset + member->type->size;
        const uint32_t next = i + 1 < type->member_count ? member[1].offset : type->size;
        bd_text_format(out, "%10" PRIu32 " %7" PRIu32 " %6" PRIu32 "  %c  ", member->offset,
                       member->type->size, member->align, letter_of(i));
        add_padded(out, member->name, width);
        bd_text_add(out, member->type->name);
        if (member->type->kind == BD_TYPE_ARRAY || member->type->kind == BD_TYPE_MATRIX)
            bd_text_format(out, ", stride %" PRIu32, member->type->stride);
        bd_text_add(out, "\n");
        if (end < next)
            bd_text_format(out, "%10" PRIu32 " %7" PRIu32 "         .  (padding)\n", end, next - end);
    }
}

static void add_smaller_order(bd_text *out, const bd_type *type, const facts *known, bd_arena *scratch) {
    const bd_packing packing = bd_pack_members(type, scratch);
    out->failed |= !packing.order;
    if (!packing.order || packing.size >= type->size || (known->in_uniform && !packing.suits_uniform) ||
        (known->nested_in_uniform && packing.size % 16 != 0))
        return;
    bd_text_format(out, "\n    In this order it takes %" PRIu64 " bytes, %" PRIu64 " fewer:", packing.size,
                   type->size - packing.size);
    size_t column = LINE_WIDTH;
    for (size_t i = 0; i < type->member_count; i++) {
        const char *name = packing.order[i]->name;
        if (column + bd_width(name) + 2 > LINE_WIDTH) {
            bd_text_add(out, "\n     ");
            column = 5;
        }
        bd_text_format(out, " %s%s", name, i + 1 < type->member_count ? "," : "\n");
        column += bd_width(name) + 2;
    }
}

static void add_struct(const table *state, const bd_type *type) {
    bd_output_drain(state->out);
    bd_text_format(state->out, "%sstruct %s", bd_text_length(state->out) > 0 ? "\n" : "", type->name);
    add_place(state, type->place);
    bd_text_add(state->out, "    ");
    add_sizes(state, type);
    bd_text_format(state->out, ", aligned to %" PRIu32 "\n", type->align);
    add_members(state->out, type);
    add_map(state->out, type);
    bd_arena scratch = {.allocator = state->out->allocator};
    add_smaller_order(state->out, type, facts_within(state, type), &scratch);
    bd_arena_free(&scratch);
}

// ---- Variables ---------------------------------------------------------------------------------

static void add_variable(const table *state, const bd_binding *variable) {
    bd_text *out = state->out;
    const bd_type *type = variable->type;
    bd_output_drain(out);
    bd_add_declaration(out, variable);
    add_place(state, variable->place);
    bd_text_add(out, "    ");
    if (variable->tail_stride > 0)
        bd_text_format(
            out, "at least %" PRIu32 " bytes, with an element every %" PRIu32 " from offset %" PRIu32 "; ",
            variable->min_size, variable->tail_stride, variable->tail_offset);
    else if (variable->space != BD_SPACE_HANDLE)
        bd_text_format(out, "%" PRIu32 " bytes; ", variable->min_size);
    bd_text_add(out, variable->stages ? "used by " : "used by no entry point");
    bd_add_stages(out, variable->stages, "");
    bd_text_add(out, "\n");
    // A struct's padding is shown with the struct.
    if (variable->space != BD_SPACE_HANDLE && !facts_within(state, type) &&
        data_size(state, type) < type->size) {
        add_map(out, type);
        bd_text_add(out, "\n");
    }
}

void bd_table_write(const bd_module *module, bd_text *out) {
    bd_arena arena = {.allocator = out->allocator};
    const table state = {module, out, BD_ARENA_NEW(&arena, facts, module->struct_count)};
    if (state.facts)
        gather_facts(&state);
    else
        out->failed = true;
    const size_t start = bd_text_length(out);
    for (size_t i = 0; i < module->binding_count && !out->failed; i++)
        add_variable(&state, &module->bindings[i]);
    for (size_t i = 0; i < module->immediate_count && !out->failed; i++)
        add_variable(&state, &module->immediates[i]);
    // Structs that only pass between functions have no layout that matters. A file with no entry
    // points is there to be included, so any of its structs might end up in a buffer.
    for (size_t i = 0; i < module->struct_count && !out->failed; i++) {
        const bd_type *type = module->structs[i];
        if (type->host_shareable && (facts_within(&state, type)->in_buffer || module->entry_point_count == 0))
            add_struct(&state, type);
    }
    if (bd_text_length(out) == start)
        bd_text_add(out, "This shader takes no data through bindings or immediates.\n");
    bd_arena_free(&arena);
}
