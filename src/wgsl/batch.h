// The steps of the batching rewrite.
//
// Each stage is rewritten by itself, whether or not it shares a module with the other. It gets its own
// view of the records, its own copy of every function that depends on them, and a new entry point that
// finds the record and calls the copy of the old one. The rest of the module stays as it is, so other
// entry points keep their meaning.
#ifndef BD_WGSL_BATCH_H
#define BD_WGSL_BATCH_H

#include "wgsl/types.h"

#include <bindery/batch.h>

// The fragment stage copies this much of its record at entry, and reads the rest in place.
enum { BD_BATCH_COPY_BYTES = 256, BD_BATCH_MOST_COPIES = BD_BATCH_COPY_BYTES / 4 };

// What a stage's trace found out about one token.
typedef struct bd_batch_note {
    uint32_t declaration; // The module-scope declaration that it names, or 0.
    uint32_t copy;        // On a chosen variable: one more than the index of the copy that it reads, or 0.
    uint32_t receiver;    // On the start of an argument or initialiser: the name that takes the value.

    // On the name of a parameter or a local.
    uint32_t variable;   // The chosen variable that it points into or holds a matrix, array or struct of.
    const bd_type *part; // The type of that part.
    uint32_t values;     // How many arguments or initialisers it is given,
    uint32_t pointers;   // and how many of them point into a chosen variable.
    bool dependent;      // Its value may depend on the record. Only `helpers_read_zeros` sets it.
} bd_batch_note;

// The same for one declaration.
typedef struct bd_batch_role {
    uint32_t key; // Of a chosen variable: one more than the index of its key.
    bool reached;
    bool in_loop; // A function that some loop calls, through any others.
    bool cloned;  // A function that depends on the record.
} bd_batch_role;

// A chosen variable, or one member of it, in a private variable.
typedef struct bd_batch_copy {
    uint32_t variable;
    const bd_member *member; // NULL for all of it.
} bd_batch_copy;

typedef struct bd_batch_trace {
    const bd_front *front;
    const bd_entry_point *entry_point; // NULL for a fragment stage that is absent.
    uint32_t function;                 // The entry point's declaration.
    bd_batch_note *notes;              // For each token.
    bd_batch_role *roles;              // For each declaration.
    uint32_t *variables;               // For each key, the declaration that this stage uses, or 0.
    bool reads;                        // It uses a chosen variable.
    bd_batch_copy copies[BD_BATCH_MOST_COPIES];
    uint32_t copy_count, copied_bytes;
} bd_batch_trace;

// A step that returns false has either explained in `why` or run out of memory.
typedef struct bd_batch_plan {
    const bd_batch_desc *desc;
    bd_batch *batch;
    bd_arena scratch;
    bd_message why;
    const bd_binding *first; // The first key's variable, whose slot the records take.
    bd_batch_trace vertex, fragment;
    uint32_t location; // Of the varying that carries the record's index.
} bd_batch_plan;

// Says that `variable` is not batched "because" of something at `offset` of the source. Returns false.
bool bd_batch_decline(bd_batch_plan *plan, const bd_front *front, uint32_t offset, const char *variable,
                      const char *format, ...) BD_PRINTF(5, 6);

// Finds where a stage reads the chosen variables, and declines what would be wrong or slow.
bool bd_batch_trace_stage(bd_batch_plan *plan, bd_batch_stage stage, bd_batch_trace *trace);

// Declines a module in which a name that the rewrite needs is taken for good.
bool bd_batch_check_names(bd_batch_plan *plan, const bd_front *front);

// Writes one module, with whichever stages come from it. `out` may end up `failed`.
void bd_batch_write(bd_batch_plan *plan, const bd_front *front, bd_text *out);

// The token after the type that starts at `token`.
static inline uint32_t bd_type_end(const bd_front *front, uint32_t token) {
    const bd_token next = front->tokens.items[token + 1];
    return (next.kind == BD_TOKEN_OPEN_TEMPLATE ? next.value : token) + 1;
}

static inline const bd_varying *bd_find_builtin(const bd_varying *varyings, size_t count, uint32_t word) {
    for (size_t i = 0; i < count; i++)
        if (varyings[i].builtin == bd_words[word].text)
            return &varyings[i];
    return NULL;
}

#endif
