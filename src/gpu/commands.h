// A pass as it is recorded: commands that have been checked, and wait to be encoded.
#ifndef BD_GPU_COMMANDS_H
#define BD_GPU_COMMANDS_H

#include "base/memory.h"

#include <bindery/gpu.h>

// The kinds before BD_COMMAND_DRAW set state, each one piece of it.
typedef enum bd_command_kind {
    BD_COMMAND_PIPELINE,
    BD_COMMAND_IMMEDIATES,
    BD_COMMAND_GROUP,                                       // And one more for each further group.
    BD_COMMAND_VERTICES = BD_COMMAND_GROUP + BD_MAX_GROUPS, // And for each further buffer.
    BD_COMMAND_INDICES = BD_COMMAND_VERTICES + BD_MAX_VERTEX_BUFFERS,
    BD_COMMAND_VIEWPORT,
    BD_COMMAND_SCISSOR,
    BD_COMMAND_BLEND_CONSTANT,
    BD_COMMAND_STENCIL_REFERENCE,
    BD_COMMAND_DRAW,
    BD_COMMAND_DRAW_INDEXED,
    BD_COMMAND_DRAW_INDIRECT,
    BD_COMMAND_DRAW_INDEXED_INDIRECT,
    BD_COMMAND_DISPATCH,
    BD_COMMAND_DISPATCH_INDIRECT,
    BD_COMMAND_BEGIN_OCCLUSION,
    BD_COMMAND_END_OCCLUSION,
    BD_COMMAND_PUSH_LABEL,
    BD_COMMAND_POP_LABEL,
} bd_command_kind;

typedef struct bd_command {
    uint32_t kind;
    uint32_t detail; // An index format, the stages of immediates, or a count of dynamic offsets.
    union {
        uint32_t numbers[6]; // A draw's are in the order of its indirect arguments.
        float reals[6];
        struct {
            void *raw;
            uint64_t offset, size; // In the buffer `raw`, or else in the recording's words.
        };
    };
} bd_command;

typedef struct bd_recording {
    BD_ARRAY(bd_command) commands;
    BD_ARRAY(uint32_t) words;    // What does not fit in a command. They last as long as the pass.
    BD_ARRAY(bd_command) labels; // Those that are open on the encoder.
    size_t recent_peak;          // Of commands, and words.
    bd_command overflow;         // Takes commands once memory has run out.
} bd_recording;

// The real pass, once encoding has begun.
typedef struct bd_encoding {
    WGPURenderPassEncoder render;
    WGPUComputePassEncoder compute;
    bd_command state[BD_COMMAND_DRAW]; // What was last set on it,
    uint64_t state_set;                // with a bit for each piece that ever was.
    size_t groups_bound;
    bool in_query;
} bd_encoding;

// Encodes the commands so far. With `last`, the real pass ends after them, unless it is the user's.
void bd_encode(bd_gpu *gpu, bool last);

// Sets all state on the real pass again.
void bd_encode_restore(bd_gpu *gpu);

#endif
