// Valid WGSL on which wgpu-native 27 aborts the process.
#ifndef BD_WGSL_HAZARDS_H
#define BD_WGSL_HAZARDS_H

#include "wgsl/front.h"

#define BD_INNER_POINTER_MESSAGE                                                                         \
    "wgpu-native 27 aborts when a function is passed a pointer to a member or an element; copy it to a " \
    "local 'var', pass a pointer to that, and copy it back"

// The token of the next such pointer in a declaration, or 0. It looks from `*use` on, and moves that.
uint32_t bd_next_inner_pointer(const bd_front *front, const bd_declaration *declaration, uint32_t *use);

// naga recurses once for each link of a chain. On a stack of 8 MiB it gets through this many `else if`,
// or twice as many operators, but not many more.
enum { BD_LONGEST_NAGA_CHAIN = 6000 };
#define BD_LONG_CHAIN_MESSAGE                                                                            \
    "wgpu-native 27 runs out of stack on a chain of thousands of operators or 'else if'; split it with " \
    "'let', or use 'switch'"

#endif
