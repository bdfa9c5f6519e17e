// Text made from a valid module: C headers, depfiles, JSON and layout tables.
//
// Each function appends to `out` and takes its scratch memory from the allocator of `out`. If memory
// runs out, `out` is left `failed`. The same module and options always give the same bytes.
#ifndef BD_CODEGEN_CODEGEN_H
#define BD_CODEGEN_CODEGEN_H

#include "base/text.h"

#include <bindery/wgsl.h>

// A short input can name a long thing many times, so output has a limit of its own.
enum { BD_OUTPUT_LIMIT = 128 << 20 };

// An empty text that fails instead of growing past BD_OUTPUT_LIMIT.
bd_text bd_output_create(void);

// Each level adds to those before it.
typedef enum bd_emit { BD_EMIT_STRUCTS, BD_EMIT_WEBGPU, BD_EMIT_BINDERY } bd_emit;

typedef struct bd_renaming {
    const char *from, *to;
} bd_renaming;

typedef struct bd_header_desc {
    bd_emit emit;
    const char *prefix;          // Of the root file. Default: as for an included one.
    const bd_renaming *prefixes; // From the end of a file's path to its prefix. Default: its stem.
    size_t prefix_count;
    const bd_renaming *types; // From a vector or matrix, as `vec3f`, to the user's C type.
    size_t type_count;
    const char *const *includes; // The headers that declare those types.
    size_t include_count;
} bd_header_desc;

// Whether every name in `desc` can stand in C. The other functions rely on it.
bool bd_header_check(const bd_header_desc *desc, bd_message *why);
void bd_header_write(const bd_module *module, const bd_header_desc *desc, bd_text *out);

// A rule for Make and Ninja by which `target` depends on every file of the module. False if a path
// holds a line break, which that syntax cannot spell.
bool bd_depfile_write(const bd_module *module, const char *target, bd_text *out);

void bd_json_write(const bd_module *module, bd_text *out);
void bd_table_write(const bd_module *module, bd_text *out);

#endif
