// What the parts of the header generator share. header.c decides what goes where, and the c_*.c
// files write it.
#ifndef BD_CODEGEN_WRITER_H
#define BD_CODEGEN_WRITER_H

#include "base/arena.h"
#include "codegen/name_set.h"
#include "codegen/output.h"

typedef enum bd_item_kind : uint8_t {
    BD_ITEM_STAGE_STRUCT, // One of inputs or outputs, which only some shaders also keep in memory.
    BD_ITEM_STRUCT,
    BD_ITEM_CONSTANT,
    BD_ITEM_OVERRIDE,
    BD_ITEM_VARIABLE,
    BD_ITEM_ENTRY_POINT,
} bd_item_kind;

// A WGSL declaration that the header carries over.
typedef struct bd_item {
    bd_item_kind kind;
    bool stored : 1; // A struct that a variable, a constant or another struct holds.
    bool written : 1;
    bool holds_user_type : 1; // A struct with one of the user's math types somewhere inside.
    uint16_t file;            // The one whose section holds it.
    uint32_t offset;          // Of its name in the source.
    const char *name;
    union {
        const bd_type *type;
        const bd_constant *constant;
        const bd_override *override;
        const bd_binding *variable;
        const bd_entry_point *entry_point;
    };
    const char *c_name; // Of the struct, the constant, the variable's setter or the vertex struct.
} bd_item;

typedef struct bd_writer {
    const bd_module *module;
    const bd_header_desc *desc;
    bd_text *out;        // Any failure marks it `failed`.
    const char *prefix;  // Of the section that is being written.
    size_t number_count; // How many scalars its constants have had so far.

    bd_arena arena;
    bd_text scratch, wanted;
    bd_name_set names;   // The C names that are taken at file scope,
    bd_name_set members; // and in the struct that is being written.
    bd_item **structs;   // For each of the module's structs, its item or NULL.

    uint64_t hash; // Of the section's text,
    size_t hashed; // as far as this in `out`.

    const bd_type **user_types; // For each of `desc->types`, the WGSL type once it has been used.
} bd_writer;

// Once there is enough new text, takes it into the section's hash, after which it may be drained.
void bd_writer_settle(bd_writer *writer);

#define BD_PUT(writer, ...) (bd_text_format((writer)->out, __VA_ARGS__), bd_writer_settle(writer))

// ---- c_names.c ---------------------------------------------------------------------------------
// A name lasts as long as the writer's arena. After a failure it is "".

bool bd_is_identifier(const char *text);
bool bd_is_prefix(const char *text);
bool bd_reserve_names(bd_writer *writer);

// The prefix that a file has by default.
const char *bd_prefix_of(bd_writer *writer, const char *path);

const char *bd_string(bd_writer *writer, const char *format, ...) BD_PRINTF(2, 3);

// Takes a name at file scope: the prefix, an underscore and the formatted text, made unique.
const char *bd_claim(bd_writer *writer, const char *format, ...) BD_PRINTF(2, 3);

// Starts a struct, and turns the wanted names of its members into legal and unique ones, in place.
// Those that are legal already stay.
void bd_claim_members(bd_writer *writer, const char **names, size_t count);
const char *bd_claim_member(bd_writer *writer, const char *wanted);
bool bd_is_free_member(const bd_writer *writer, const char *name);

// Zeroed items in the writer's arena, or NULL after marking the failure.
void *bd_writer_take(bd_writer *writer, size_t count, size_t size);

// ---- c_types.c ---------------------------------------------------------------------------------

// A type as C spells it: `base name extents`.
typedef struct bd_c_type {
    const char *base;
    const char *extents; // As "[3][4]". It lasts until the writer next makes a name or a type.
    size_t rank;
    bool is_user_type;
} bd_c_type;

// `plain` leaves out the user's math types.
bd_c_type bd_c_type_of(bd_writer *writer, const bd_type *type, bool plain);

// The struct that a type is, or is an array of. NULL if there is none, or C has no such struct.
bd_item *bd_struct_within(const bd_writer *writer, const bd_type *type);

// The user's comment on a declaration, as lines of their own.
void bd_put_comment(bd_writer *writer, bd_place place, const char *indent);

// Writes first the structs that it holds, and each struct only once.
void bd_put_struct(bd_writer *writer, bd_item *item);
void bd_put_vertex_structs(bd_writer *writer, bd_item *item);

// ---- c_values.c --------------------------------------------------------------------------------

void bd_put_constant(bd_writer *writer, const bd_item *item);
void bd_put_override(bd_writer *writer, const bd_item *item);
void bd_put_variable_numbers(bd_writer *writer, const bd_item *item);
void bd_put_workgroup_size(bd_writer *writer, const bd_item *item);
void bd_put_source(bd_writer *writer, const char *name);
void bd_add_f16_helpers(bd_text *out);

// ---- c_webgpu.c --------------------------------------------------------------------------------

void bd_put_vertex_layout(bd_writer *writer, const bd_item *item);
void bd_put_module_function(bd_writer *writer, const char *source);
void bd_put_layouts(bd_writer *writer);
void bd_add_webgpu_range(bd_text *out);

// Orders pointers to bindings by group, binding and place, for qsort.
int bd_compare_slots(const void *first, const void *second);

// ---- c_bindery.c -------------------------------------------------------------------------------

// Returns the name of the variable's bd_slot. The second takes those names, in the variables' order.
const char *bd_put_setters(bd_writer *writer, const bd_item *item);
void bd_put_groups(bd_writer *writer, const bd_item *variables, const char *const *slots, size_t count);
void bd_put_shader(bd_writer *writer, const char *name, const char *source);

#endif
