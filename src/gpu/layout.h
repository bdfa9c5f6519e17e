// Layouts, which pipelines with the same needs share, and the cache of their bind groups.
#ifndef BD_GPU_LAYOUT_H
#define BD_GPU_LAYOUT_H

#include "gpu/lane.h"

// No pipeline is given more dynamic offsets. Its other buffers get a bind group for each offset.
enum { BD_MOST_DYNAMIC_UNIFORMS = 24, BD_MOST_DYNAMIC_STORAGE = 8, BD_MOST_OFFSETS = 32 };

// How a usage scope uses a resource. Two uses of one thing must be equal, and not as a target.
typedef enum bd_use {
    BD_USE_READ = 1,
    BD_USE_WRITE,
    BD_USE_STORAGE_READ, // Of a storage texture, as are the next.
    BD_USE_STORAGE_WRITE,
    BD_USE_TARGET,
} bd_use;

typedef struct bd_layout_entry {
    bd_lane *lane;
    bd_kind kind;
    bd_use use;
    WGPUBindGroupLayoutEntry raw;
} bd_layout_entry;

typedef struct bd_layout {
    bd_link link;
    size_t references;
    uint64_t serial;
    WGPUBindGroupLayout raw;
    bool supplied; // By the user, who feeds it a raw bind group. Its entries have no lanes.
    size_t count;
    bd_layout_entry entries[];
} bd_layout;

// Entries are in order of binding. Returns a reference, or NULL after an error.
bd_layout *bd_layout_acquire(bd_gpu *gpu, const bd_layout_entry *entries, size_t count, bool supplied,
                             const char *label);
void bd_layout_release(bd_gpu *gpu, bd_layout *layout);

// Pipelines share these too, because WebGPU looks at every group again when the layout changes.
typedef struct bd_pipeline_layout {
    bd_link link;
    size_t references;
    WGPUPipelineLayout raw;
    struct bd_pipeline_layout_key {
        uint64_t groups[BD_MAX_GROUPS]; // Their serials, and then zeros.
        uint64_t immediate_stages, immediate_size;
    } key;
} bd_pipeline_layout;

// Returns a reference, or NULL after an error.
bd_pipeline_layout *bd_pipeline_layout_acquire(bd_gpu *gpu, bd_layout *const *groups, size_t count,
                                               WGPUShaderStage immediate_stages, uint32_t immediate_size,
                                               const char *label);
void bd_pipeline_layout_release(bd_gpu *gpu, bd_pipeline_layout *layout);

// What one entry of a bind group holds.
typedef struct bd_bound_resource {
    bd_object *object;
    uint64_t serial, offset, size;
} bd_bound_resource;

typedef struct bd_cached_group {
    bd_link link;
    uint64_t layout_serial;
    uint64_t submission; // The last that used it.
    WGPUBindGroup raw;
    size_t count;
    bd_bound_resource resources[];
} bd_cached_group;

typedef struct bd_cache {
    bd_table groups;
    BD_ARRAY(bd_bound_resource) key;      // Room for the largest layout's resources,
    BD_ARRAY(WGPUBindGroupEntry) entries; // and for its entries.
    bool stale;                           // Some group holds a resource that is gone.
} bd_cache;

static inline bool bd_group_holds(const bd_cached_group *group, const bd_layout *layout,
                                  const bd_bound_resource *key) {
    bool same = group->layout_serial == layout->serial;
    for (size_t i = 0; same && i < layout->count; i++)
        same = group->resources[i].serial == key[i].serial && group->resources[i].offset == key[i].offset &&
               group->resources[i].size == key[i].size;
    return same;
}

// The bind group that holds `cache.key`, or NULL after an error.
bd_cached_group *bd_cache_find(bd_gpu *gpu, const bd_layout *layout);

// Drops the groups that are stale or have long been idle. The second does nothing during a frame.
void bd_cache_age(bd_gpu *gpu);
void bd_cache_drop_stale(bd_gpu *gpu);
void bd_cache_free(bd_gpu *gpu);

#endif
