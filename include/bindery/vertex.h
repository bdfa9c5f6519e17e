// The default vertex layout, which generated vertex structs and the GPU layer both follow.
#ifndef BINDERY_VERTEX_H
#define BINDERY_VERTEX_H

#include <bindery/wgsl.h>

#ifdef __cplusplus
extern "C" {
#endif

// Packs an entry point's inputs into one buffer: in declaration order, each at the next multiple of 4
// or of its size, whichever is less. A vec3<f16> takes 8 bytes, because its format is Float16x4.
//
// It sets `offsets[i]` for each input `i` that has a location; `offsets` may be NULL. It returns the
// stride, which is a multiple of 4, and 0 if no input has a location.
BD_API uint32_t bd_vertex_pack(const bd_entry_point *entry_point, uint32_t *offsets);

#ifdef __cplusplus
}
#endif

#endif
