// Buffers and textures whose raw handle the user has, and may have destroyed or left mapped.
// wgpu-native says nothing of either until a submit uses one, and then aborts, so each is asked first.
#ifndef BD_GPU_EXPOSED_H
#define BD_GPU_EXPOSED_H

#include "base/memory.h"
#include "gpu/object.h"

typedef struct bd_suspect {
    bd_raw raw;
    char label[BD_LABEL_SIZE];
} bd_suspect;

typedef struct bd_exposed {
    BD_ARRAY(bd_reference) objects;
    BD_ARRAY(bd_suspect) departed; // This submission uses them, but their handles have ended.
} bd_exposed;

// For a buffer, or the root of a texture. False after an error.
bool bd_object_expose(bd_gpu *gpu, bd_object *object);

// The object that has this raw handle already, now with one more holder; or NULL. Were there two objects,
// neither would see the hazards and the order of writes that come from using the other.
bd_object *bd_exposed_share(bd_gpu *gpu, const void *raw);

// Comes just before the object is destroyed.
void bd_exposed_depart(bd_gpu *gpu, const bd_object *object);

// Each is false after an error that leaves the object unusable. The second checks all that the submission
// uses.
bool bd_exposed_check(bd_gpu *gpu, const bd_object *object);
bool bd_exposed_check_used(bd_gpu *gpu);
void bd_exposed_free(bd_gpu *gpu);

#endif
