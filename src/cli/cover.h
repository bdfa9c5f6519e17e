// A vertex stage for a fragment entry point that comes without one.
#ifndef BD_CLI_COVER_H
#define BD_CLI_COVER_H

#include "base/text.h"

#include <bindery/wgsl.h>

// One triangle that covers the target. Each @location that the fragment stage reads gets (u, v, 0, 1),
// from (0, 0) at the top left to (1, 1), or as much of that as it holds.
void bd_add_cover_stage(bd_text *out, const bd_entry_point *fragment);

#endif
