#include "gpu/object.h"

#include "gpu/device.h"
#include "gpu/pipeline.h"
#include "gpu/resources.h"

#include <stdio.h>
#include <string.h>

// A handle is a serial number above an index.
enum { INDEX_BITS = 24, INDEX_MASK = (1 << INDEX_BITS) - 1 };

static const struct {
    const char *name;
    size_t size;
    void (*finish)(bd_gpu *gpu, bd_object *object);
} KINDS[BD_KIND_COUNT] = {
    [BD_KIND_GROUP] = {"group", sizeof(bd_group_object), bd_group_finish},
    [BD_KIND_PIPELINE] = {"pipeline", sizeof(bd_pipeline_object), bd_pipeline_finish},
    [BD_KIND_SHADER] = {"shader", sizeof(bd_shader_object), bd_shader_finish},
    [BD_KIND_READBACK] = {"readback", sizeof(bd_readback_object), bd_readback_finish},
    [BD_KIND_QUERIES] = {"query set", sizeof(bd_queries_object), bd_queries_finish},
    [BD_KIND_SAMPLER] = {"sampler", sizeof(bd_sampler_object), bd_sampler_finish},
    [BD_KIND_TEXTURE] = {"texture", sizeof(bd_texture_object), bd_texture_finish},
    [BD_KIND_BUFFER] = {"buffer", sizeof(bd_buffer_object), bd_buffer_finish},
};

const char *bd_kind_name(bd_kind kind) {
    return KINDS[kind].name;
}

void bd_label_copy(char label[BD_LABEL_SIZE], const char *text) {
    text = text ? text : "unnamed";
    size_t size = 0;
    // wgpu-native takes labels to be UTF-8, so other bytes are replaced, and none is cut inside a character.
    while (text[size]) {
        uint32_t point;
        const size_t length = bd_utf8_decode(text + size, &point), step = BD_MAX(length, 1);
        if (size + step >= BD_LABEL_SIZE)
            break;
        memcpy(label + size, length ? text + size : "?", step);
        size += step;
    }
    label[size] = '\0';
}

static bd_object *take_free(bd_gpu *gpu, bd_kind kind) {
    bd_objects *objects = &gpu->objects;
    bd_object *object = objects->free[kind];
    if (object) {
        objects->free[kind] = object->next_free;
        return object;
    }
    if (objects->all.count > INDEX_MASK || !BD_ARRAY_RESERVE(&gpu->allocator, objects->all, 1) ||
        !(object = bd_allocate(&gpu->allocator, KINDS[kind].size)))
        return NULL;
    object->index = (uint32_t)objects->all.count;
    return objects->all.items[objects->all.count++] = object;
}

void *bd_object_create(bd_gpu *gpu, bd_kind kind, const char *label) {
    bd_object *object = take_free(gpu, kind);
    if (!object)
        return bd_raise_memory(gpu), NULL;
    const uint32_t index = object->index;
    memset(object, 0, KINDS[kind].size);
    object->index = index;
    object->kind = kind;
    object->serial = bd_next_serial(gpu);
    object->id = object->serial << INDEX_BITS | index;
    bd_label_copy(object->label, label);
    gpu->objects.live++;
    return object;
}

static bd_object *object_at(const bd_gpu *gpu, uint64_t id) {
    const size_t index = id & INDEX_MASK;
    return id != 0 && index < gpu->objects.all.count ? gpu->objects.all.items[index] : NULL;
}

void *bd_object_try(const bd_gpu *gpu, bd_kind kind, uint64_t id) {
    bd_object *object = object_at(gpu, id);
    return object && object->id == id && object->kind == kind ? object : NULL;
}

void *bd_object_find(bd_gpu *gpu, bd_kind kind, uint64_t id, const char *call) {
    void *found = bd_object_try(gpu, kind, id);
    if (found)
        return found;
    const bd_object *object = object_at(gpu, id);
    const char *name = KINDS[kind].name;
    if (id == 0)
        bd_raise_in_pass(gpu, BD_ERROR_STALE_HANDLE,
                         "%s was given %s 0, which is none; check that it was created", call, name);
    else if (object && object->former_id == id)
        bd_raise_in_pass(gpu, BD_ERROR_STALE_HANDLE,
                         "%s was given %s \"%s\", which was destroyed; destroy it after its last use", call,
                         name, object->label);
    else
        bd_raise_in_pass(gpu, BD_ERROR_STALE_HANDLE,
                         "%s was given a %s that was destroyed or belongs to another bd_gpu", call, name);
    return NULL;
}

void *bd_object_enter(bd_gpu *gpu, bd_kind kind, uint64_t id, const char *call) {
    return bd_accepts(gpu, gpu, call) ? bd_object_find(gpu, kind, id, call) : NULL;
}

void *bd_object_next(bd_gpu *gpu, bd_kind kind, size_t *cursor) {
    while (*cursor < gpu->objects.all.count) {
        bd_object *object = gpu->objects.all.items[(*cursor)++];
        if (object->id && object->kind == kind)
            return object;
    }
    return NULL;
}

void bd_object_renew(bd_gpu *gpu, bd_object *object) {
    gpu->cache.stale |= object->cached;
    object->cached = false;
    object->serial = bd_next_serial(gpu);
}

void bd_object_destroy(bd_gpu *gpu, void *any) {
    bd_object *object = any;
    if (!object)
        return;
    bd_exposed_depart(gpu, object);
    KINDS[object->kind].finish(gpu, object);
    bd_object_renew(gpu, object);
    object->former_id = object->id;
    object->id = 0;
    object->next_free = gpu->objects.free[object->kind];
    gpu->objects.free[object->kind] = object;
    gpu->objects.live--;
}

void bd_object_destroy_handle(bd_gpu *gpu, bd_kind kind, uint64_t id) {
    bd_object *object = gpu && id ? bd_object_find(gpu, kind, id, "a destroy call") : NULL;
    if (object && object->other_holders > 0) {
        object->other_holders--;
    } else if (object) {
        bd_pass_distrust(gpu);
        bd_object_destroy(gpu, object);
    }
}

static void release_now(bd_raw raw) {
#define RELEASE(Type) \
    case BD_RAW_##Type: wgpu##Type##Release(raw.handle); break;
    switch (raw.type) { BD_RAW_TYPES(RELEASE) }
#undef RELEASE
}

void bd_release(bd_gpu *gpu, bd_raw raw) {
    if (!raw.handle || (gpu->frame && BD_ARRAY_PUSH(&gpu->allocator, gpu->objects.doomed, raw)))
        return;
    if (gpu->frame)
        bd_frame_spoil(gpu);
    release_now(raw);
}

void bd_release_doomed(bd_gpu *gpu) {
    for (size_t i = 0; i < gpu->objects.doomed.count; i++)
        release_now(gpu->objects.doomed.items[i]);
    gpu->objects.doomed.count = 0;
}

void bd_objects_free(bd_gpu *gpu) {
    bd_objects *objects = &gpu->objects;
    // Kinds are listed so that an object goes before those that it owns.
    for (int kind = 0; kind < BD_KIND_COUNT; kind++) {
        size_t cursor = 0;
        for (void *object; (object = bd_object_next(gpu, (bd_kind)kind, &cursor));)
            bd_object_destroy(gpu, object);
    }
    bd_release_doomed(gpu);
    for (size_t i = 0; i < objects->all.count; i++)
        bd_free(&gpu->allocator, objects->all.items[i], KINDS[objects->all.items[i]->kind].size);
    BD_ARRAY_FREE(&gpu->allocator, objects->all);
    BD_ARRAY_FREE(&gpu->allocator, objects->doomed);
}
