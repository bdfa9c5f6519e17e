// Valid WGSL on which wgpu-native 27 aborts the process.
#ifndef BD_WGSL_HAZARDS_H
#define BD_WGSL_HAZARDS_H

#include "wgsl/front.h"

// The first hazard in a declaration from `*use` on, which it moves past it. Returns its token, or 0.
uint32_t bd_next_hazard(const bd_front *front, const bd_declaration *declaration, uint32_t *use,
                        const char **message);

#endif
