// The WGSL front end: text in, an exact description of the shader's host interface out.
//
//     bd_module *module = bd_module_create(&(bd_module_desc){.path = "scene.wgsl"});
//     if (module && module->valid) ... module->bindings[0].type->size ...
//     bd_module_destroy(module);
//
// It needs only libc and keeps no global state. A module never changes once it is made, so any
// number of threads may read it. Every pointer reached from a module lives until it is destroyed,
// and every string is UTF-8 and ends in NUL.
#ifndef BINDERY_WGSL_H
#define BINDERY_WGSL_H

#include <bindery/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Places ------------------------------------------------------------------------------------

// A file that went into a module. Files come after those that they include; the last is the root.
typedef struct bd_file {
    const char *path;
    const uint32_t *includes; // The files that it names directly, as indices into the module's.
    size_t include_count;
} bd_file;

// From `line` of a composed source up to the next origin, the text came from `file`.
typedef struct bd_origin {
    uint32_t line;
    const char *file;
    uint32_t file_line; // The line of `file` that `line` is. Both count from 1.
} bd_origin;

// Where a declaration's name stands.
typedef struct bd_place {
    uint32_t file;   // An index into the module's files.
    uint32_t line;   // In that file, from 1.
    uint32_t offset; // In bytes, in the module's composed source.
} bd_place;

typedef enum bd_severity { BD_SEVERITY_ERROR, BD_SEVERITY_WARNING } bd_severity;

typedef struct bd_diagnostic {
    bd_severity severity;
    const char *file;
    uint32_t line, column; // From 1, the column in code points; 0 if the fault has no place.
    const char *message;   // The fault, and the mend where there is one.
    const char *text;      // All of it for printing: `file:line:column: error: message`, the line, a caret.
} bd_diagnostic;

// ---- Types -------------------------------------------------------------------------------------

typedef enum bd_type_kind {
    BD_TYPE_SCALAR,
    BD_TYPE_VECTOR,
    BD_TYPE_MATRIX,
    BD_TYPE_ATOMIC,
    BD_TYPE_ARRAY,
    BD_TYPE_STRUCT,
    BD_TYPE_TEXTURE,
    BD_TYPE_SAMPLER,
    BD_TYPE_OTHER, // Pointers, and types of extensions that Bindery does not know.
} bd_type_kind;

typedef enum bd_scalar {
    BD_SCALAR_NONE,
    BD_SCALAR_BOOL,
    BD_SCALAR_I32,
    BD_SCALAR_U32,
    BD_SCALAR_F32,
    BD_SCALAR_F16,
    BD_SCALAR_ABSTRACT_INT,   // In constants only.
    BD_SCALAR_ABSTRACT_FLOAT, // In constants only.
} bd_scalar;

typedef enum bd_access { BD_ACCESS_READ, BD_ACCESS_WRITE, BD_ACCESS_READ_WRITE } bd_access;

typedef enum bd_texture_kind {
    BD_TEXTURE_SAMPLED,
    BD_TEXTURE_DEPTH,
    BD_TEXTURE_STORAGE,
    BD_TEXTURE_EXTERNAL,
} bd_texture_kind;

typedef enum bd_dimension {
    BD_DIMENSION_1D,
    BD_DIMENSION_2D,
    BD_DIMENSION_2D_ARRAY,
    BD_DIMENSION_CUBE,
    BD_DIMENSION_CUBE_ARRAY,
    BD_DIMENSION_3D,
} bd_dimension;

typedef struct bd_type bd_type;

typedef struct bd_member {
    const char *name;
    const bd_type *type;
    uint32_t offset;
    uint32_t size, align; // The type's, unless @size or @align says otherwise.
    bd_place place;
} bd_member;

// A type with its aliases resolved, laid out as the WGSL specification says.
struct bd_type {
    const char *name; // A struct's own name; else the short spelling, as `array<vec4f, 4>`.
    bd_type_kind kind;
    bd_scalar scalar; // Of a scalar, vector, matrix or atomic; what a texture's texels read as.
    uint32_t size;    // A runtime-sized array, alone or ending a struct, counts one element.
    uint32_t align;

    // Equal for types that hold the same scalars at the same offsets in the same size, whatever
    // they and their members are called; and for equal texture or sampler types. The same on
    // every machine.
    uint64_t fingerprint;

    // A vector's components, a matrix's columns or an array's elements.
    const bd_type *element;
    uint32_t count; // 0 for a runtime-sized array.
    uint32_t stride;

    // A struct.
    const bd_member *members;
    size_t member_count;
    bd_place place;

    bool host_shareable;
    bool runtime_sized; // It is, or ends in, a runtime-sized array.
    bool for_stages;    // A struct whose every member has a @location or a @builtin.
    bool comparison;    // A sampler_comparison.

    struct {
        bd_texture_kind kind;
        bd_dimension dimension;
        bool multisampled;
        bd_access access;   // Of a storage texture.
        const char *format; // Of a storage texture, as WGSL spells it: `rgba8unorm`.
    } texture;
};

// ---- The host interface ------------------------------------------------------------------------

typedef enum bd_stage { BD_STAGE_VERTEX = 1, BD_STAGE_FRAGMENT = 2, BD_STAGE_COMPUTE = 4 } bd_stage;

typedef enum bd_space { BD_SPACE_UNIFORM, BD_SPACE_STORAGE, BD_SPACE_HANDLE, BD_SPACE_IMMEDIATE } bd_space;

// A module-scope variable that the host feeds.
typedef struct bd_binding {
    const char *name;
    uint32_t group, binding; // Both 0 for an immediate, which has no slot.
    bd_space space;
    bd_access access;
    const bd_type *type;
    uint32_t min_size;    // The smallest binding that validates; 0 for a texture or sampler.
    uint32_t tail_offset; // Where a runtime-sized array starts,
    uint32_t tail_stride; // and its stride; 0 if there is none.
    uint32_t stages;      // The bd_stage bits of the entry points that statically use it.
    uint64_t key;         // A hash of group, binding, space and the type's fingerprint; never 0.
    bd_place place;
} bd_binding;

// A texture and the sampler that some call uses it with, also through function parameters.
typedef struct bd_sampling {
    const bd_binding *texture, *sampler;
} bd_sampling;

// An entry point's input or output, with structs flattened.
typedef struct bd_varying {
    const char *name; // The parameter's or member's; "" for a bare return value.
    const bd_type *type;
    const bd_type *owner; // The struct that it is a member of, or NULL.
    const char *builtin;  // As `position`; NULL if it has a location.
    uint32_t location;
    uint32_t blend_source;     // @blend_src, or 0.
    const char *interpolation; // `perspective`, `linear` or `flat`; NULL if not written.
    const char *sampling;      // As `centroid`; NULL if not written.
    bd_place place;
} bd_varying;

// One scalar of a constant: `integer` for bool and the integer types, else `real`.
typedef union bd_number {
    int64_t integer;
    double real;
} bd_number;

// A module-scope `const`.
typedef struct bd_constant {
    const char *name;
    const bd_type *type;
    const bd_number *numbers; // Every scalar in order: member by member, column by column.
    size_t number_count;
    bd_place place;
} bd_constant;

typedef struct bd_override {
    const char *name;
    const bd_type *type;
    bool has_id;
    uint32_t id;
    bool required;    // It has no initialiser, so a pipeline must give its value.
    bool has_default; // Its initialiser could be evaluated, with other overrides at their defaults.
    double default_value;
    bd_place place;
} bd_override;

typedef struct bd_entry_point {
    const char *name;
    bd_stage stage;
    uint32_t workgroup_size[3];        // With overrides at their defaults; 0 where one has none.
    bool workgroup_size_overridden;    // It depends on an override.
    const bd_binding *const *bindings; // What it statically uses, through any calls, in declaration order.
    size_t binding_count;
    const bd_binding *immediate; // NULL if it uses none.
    const bd_sampling *samplings;
    size_t sampling_count;
    const bd_override *const *overrides; // Those that it statically uses.
    size_t override_count;
    const bd_varying *inputs;
    size_t input_count;
    const bd_varying *outputs;
    size_t output_count;
    bd_place place;
} bd_entry_point;

// Everything that Bindery knows of a shader. Lists are in declaration order unless they say otherwise.
typedef struct bd_module {
    bool valid; // If false, only the name, the diagnostics and the files read so far are set.
    const char *name;
    const bd_diagnostic *diagnostics;
    size_t diagnostic_count;
    const bd_file *files;
    size_t file_count;

    // Plain WGSL: includes joined, conditions applied and defined constants written in.
    const char *source;
    size_t source_size;
    const bd_origin *origins;
    size_t origin_count;

    const char *const *extensions; // What `enable` names.
    size_t extension_count;
    const bd_type *const *structs; // Each after those that it holds.
    size_t struct_count;
    const bd_binding *bindings;
    size_t binding_count;
    const bd_binding *immediates;
    size_t immediate_count;
    const bd_constant *constants;
    size_t constant_count;
    const bd_override *overrides;
    size_t override_count;
    const bd_entry_point *entry_points;
    size_t entry_point_count;
} bd_module;

// ---- Making a module ---------------------------------------------------------------------------

// A name for #if and #ifdef. A module-scope `const` of that name takes `value` as its initialiser.
typedef struct bd_define {
    const char *name;
    const char *value; // NULL means 1 for a condition, and leaves a `const` alone.
} bd_define;

typedef struct bd_module_desc {
    const char *path;   // The file to read; with `source`, only its name and its place for includes.
    const char *source; // The text, if it is in memory already.
    size_t source_size; // 0 means that `source` ends in NUL.

    const char *const *include_paths; // Searched after the including file's own folder.
    size_t include_path_count;
    const bd_define *defines;
    size_t define_count;

    // Stands in for the file system. It returns the text of `path`, or NULL if there is none.
    // The text must last until the next call, or until bd_module_create returns.
    const char *(*read)(void *user, const char *path, size_t *size);
    void *user;

    // For a `source` that was composed earlier: where its lines came from.
    const bd_origin *origins;
    size_t origin_count;

    bd_allocator allocator;
} bd_module_desc;

// Composes, parses and reflects a shader. A fault in the shader gives a module that is not `valid`
// and says why. NULL means that memory ran out.
BD_API bd_module *bd_module_create(const bd_module_desc *desc);
BD_API void bd_module_destroy(bd_module *module);

// The binding or immediate of that name, or NULL with a message that suggests the nearest.
// Here and below, `why` may be NULL.
BD_API const bd_binding *bd_module_find_binding(const bd_module *module, const char *name, bd_message *why);

// The user's file and line for a line of the composed source, which counts from 1.
BD_API bd_origin bd_module_origin(const bd_module *module, uint32_t line);

// The comment after a declaration on its line, else the one on the lines just above it, without its
// outer markers. It points into the source and does not end in NUL. NULL if there is none.
BD_API const char *bd_module_comment(const bd_module *module, bd_place place, size_t *size);

// ---- Source for a compiler ---------------------------------------------------------------------

typedef enum bd_dialect {
    BD_DIALECT_AS_WRITTEN, // Immediates keep their spelling.
    BD_DIALECT_STANDARD,   // var<immediate>, for Dawn and browsers.
    BD_DIALECT_WGPU_27,    // var<push_constant>, for wgpu-native 27.
} bd_dialect;

// Text that a rewrite made. Free it with bd_source_destroy.
typedef struct bd_source {
    const char *text;
    size_t size;
} bd_source;

// The composed source with offsets pinned wherever a compiler is known to place members otherwise
// than the specification does. BD_DIALECT_WGPU_27 also rewrites valid WGSL that its compiler refuses.
// Every line keeps its number. NULL means that memory ran out.
BD_API bd_source *bd_module_translate(const bd_module *module, bd_dialect dialect);
BD_API void bd_source_destroy(bd_source *source);

// ---- Portability -------------------------------------------------------------------------------

// Warnings about a valid module. Free it with bd_review_destroy.
typedef struct bd_review {
    const bd_diagnostic *warnings;
    size_t warning_count;
} bd_review;

// Finds what wgpu-native 27 refuses, aborts on or lays out wrongly, and what passes a default limit
// of WebGPU. NULL means that memory ran out.
BD_API bd_review *bd_module_review(const bd_module *module);
BD_API void bd_review_destroy(bd_review *review);

// Whether wgpu-native 27 would abort the process on compiling the module in BD_DIALECT_WGPU_27, or a
// pipeline of this entry point, which may be NULL. If so, `why` gives the file, the line and the mend.
BD_API bool bd_module_would_abort(const bd_module *module, const bd_entry_point *entry_point,
                                  bd_message *why);

// ---- Values by path ----------------------------------------------------------------------------

// A part of a binding: what a path such as `lights[2].color` names.
typedef struct bd_field {
    const bd_binding *binding;
    const bd_type *type;
    uint64_t offset; // From the start of the binding.
} bd_field;

// Follows a path of members, indices and vector components (`.x`) from a variable's name. A wrong
// name gets a message that suggests the nearest path.
BD_API bool bd_module_find_field(const bd_module *module, const char *path, bd_field *field, bd_message *why);

// How many scalars a value of this type holds. A runtime-sized array counts one element.
BD_API uint64_t bd_type_scalar_count(const bd_type *type);

// Converts one number per scalar, in order, and stores them in `data`, which holds `size` bytes of
// the whole binding. A wrong count, a number out of its type's range or a field past `size` fails
// and changes nothing.
BD_API bool bd_field_write(const bd_field *field, void *data, size_t size, const double *numbers,
                           size_t count, bd_message *why);
BD_API bool bd_field_read(const bd_field *field, const void *data, size_t size, double *numbers, size_t count,
                          bd_message *why);

#ifdef __cplusplus
}
#endif

#endif
