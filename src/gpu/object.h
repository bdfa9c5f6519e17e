// Handles, and the lifetime of the WebGPU objects behind them.
#ifndef BD_GPU_OBJECT_H
#define BD_GPU_OBJECT_H

#include "base/memory.h"

#include <bindery/gpu.h>

typedef enum bd_kind {
    BD_KIND_GROUP,
    BD_KIND_PIPELINE,
    BD_KIND_SHADER,
    BD_KIND_READBACK,
    BD_KIND_QUERIES,
    BD_KIND_SAMPLER,
    BD_KIND_TEXTURE,
    BD_KIND_BUFFER,
    BD_KIND_COUNT,
} bd_kind;

enum { BD_LABEL_SIZE = 64 };

// The first member of everything that has a handle. An object's memory is reused for others of its
// kind but lasts as long as the bd_gpu, so a pointer and an id together can always be checked.
typedef struct bd_object {
    uint64_t id;     // 0 once destroyed.
    uint64_t serial; // Names its present WebGPU object, in the keys of cached bind groups.
    uint64_t scope;  // The last usage scope, pass and submission that used it.
    uint64_t pass;
    uint64_t submission;
    uint32_t scope_use;
    bd_kind kind;
    bool cached;  // A cached bind group may hold it.
    bool exposed; // The user has its raw handle, and may use it unseen.
    uint32_t
        other_holders; // How many destroy calls it outlasts, one for each time that it was imported again.
    uint32_t index;
    uint64_t former_id;
    struct bd_object *next_free;
    char label[BD_LABEL_SIZE];
} bd_object;

// An object as it was when it was set or stored.
typedef struct bd_reference {
    bd_object *object;
    uint64_t id;
} bd_reference;

#define BD_RAW_TYPES(X) \
    X(BindGroup)        \
    X(BindGroupLayout)  \
    X(Buffer)           \
    X(ComputePipeline)  \
    X(PipelineLayout) X(QuerySet) X(RenderPipeline) X(Sampler) X(ShaderModule) X(Texture) X(TextureView)

#define BD_RAW_ENUMERATOR(Type) BD_RAW_##Type,
typedef enum bd_raw_type { BD_RAW_TYPES(BD_RAW_ENUMERATOR) } bd_raw_type;
#undef BD_RAW_ENUMERATOR

typedef struct bd_raw {
    void *handle;
    bd_raw_type type;
} bd_raw;

typedef struct bd_objects {
    BD_ARRAY(bd_object *) all;
    bd_object *free[BD_KIND_COUNT];
    size_t live;
    BD_ARRAY(bd_raw) doomed; // Released when the open frame is submitted.
} bd_objects;

// A zeroed object of that kind, or NULL after an error.
void *bd_object_create(bd_gpu *gpu, bd_kind kind, const char *label);

// The object with that handle, or NULL.
void *bd_object_try(const bd_gpu *gpu, bd_kind kind, uint64_t id);

// The object with that handle, or NULL after an error that names `call`.
void *bd_object_find(bd_gpu *gpu, bd_kind kind, uint64_t id, const char *call);

// As bd_object_find, for a public call that has checked nothing yet.
void *bd_object_enter(bd_gpu *gpu, bd_kind kind, uint64_t id, const char *call);

// The live object of that kind at or after `*cursor`, which starts at 0. NULL at the end.
void *bd_object_next(bd_gpu *gpu, bd_kind kind, size_t *cursor);

// Releases what the object holds, and ends its handle. It may be NULL.
void bd_object_destroy(bd_gpu *gpu, void *any);
void bd_object_destroy_handle(bd_gpu *gpu, bd_kind kind, uint64_t id);

// Says that the object's WebGPU object has been replaced.
void bd_object_renew(bd_gpu *gpu, bd_object *object);

const char *bd_kind_name(bd_kind kind);
void bd_label_copy(char label[BD_LABEL_SIZE], const char *text);

// Recorded commands hold raw handles, so during a frame a release waits. The handle may be NULL.
#define BD_RELEASE(gpu, Type, raw) (bd_release(gpu, (bd_raw){(WGPU##Type){raw}, BD_RAW_##Type}), (raw) = NULL)
void bd_release(bd_gpu *gpu, bd_raw raw);
void bd_release_doomed(bd_gpu *gpu);

void bd_objects_free(bd_gpu *gpu);

#endif
