// What -o writes: the last frame, a numbered file for each frame, or a video. Frames are read back
// one frame late and encoded on other threads, so drawing goes on meanwhile.
#ifndef BD_APP_OUTPUT_H
#define BD_APP_OUTPUT_H

#include "app/flags.h"

typedef struct bd_output bd_output;

bool bd_output_check_name(const char *path, bd_message *why);

// Finds out now, before anything is drawn, whether the output can be written. Calls that fail say
// why through `errors`, which must outlive the output, as must `options`.
bd_output *bd_output_open(const bd_options *options, const bd_device_desc *errors);

// Call this after `draw`, and bd_output_advance once that frame has ended.
bool bd_output_capture(bd_output *output, bd_frame *frame, bd_texture target, uint64_t number, bool last);
bool bd_output_advance(bd_output *output, bd_gpu *gpu);

// Writes the rest. If the bd_gpu has had an error, no earlier file is replaced.
bool bd_output_finish(bd_output *output, bd_gpu *gpu);

// Drops whatever is unfinished. `output` may be NULL.
void bd_output_close(bd_output *output);

#endif
