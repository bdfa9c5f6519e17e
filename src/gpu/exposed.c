#include "gpu/exposed.h"

#include "gpu/device.h"

#include <string.h>

static void forget_destroyed(bd_exposed *exposed) {
    size_t kept = 0;
    for (size_t i = 0; i < exposed->objects.count; i++)
        if (exposed->objects.items[i].object->id == exposed->objects.items[i].id)
            exposed->objects.items[kept++] = exposed->objects.items[i];
    exposed->objects.count = kept;
}

static bd_raw raw_of(const bd_object *object) {
    return object->kind == BD_KIND_BUFFER
               ? (bd_raw){((const bd_buffer_object *)object)->raw, BD_RAW_Buffer}
               : (bd_raw){((const bd_texture_object *)object)->raw, BD_RAW_Texture};
}

static bd_suspect suspect_of(const bd_object *object) {
    bd_suspect suspect = {.raw = raw_of(object)};
    memcpy(suspect.label, object->label, sizeof suspect.label);
    return suspect;
}

bool bd_object_expose(bd_gpu *gpu, bd_object *object) {
    bd_exposed *exposed = &gpu->exposed;
    if (object->exposed)
        return true;
    if (exposed->objects.count == exposed->objects.capacity)
        forget_destroyed(exposed);
    if (!BD_ARRAY_PUSH(&gpu->allocator, exposed->objects, (bd_reference){object, object->id}))
        return bd_raise_memory(gpu);

    // An early write is a use too, which had no need to be noted until now.
    const void *raw = raw_of(object).handle;
    for (size_t i = 0; i < gpu->uploads.copies[BD_ORDER_EARLY].count; i++)
        if (gpu->uploads.copies[BD_ORDER_EARLY].items[i].to == raw)
            object->submission = gpu->submission;
    return object->exposed = true;
}

bd_object *bd_exposed_share(bd_gpu *gpu, const void *raw) {
    for (size_t i = 0; i < gpu->exposed.objects.count; i++) {
        const bd_reference known = gpu->exposed.objects.items[i];
        if (known.object->id == known.id && raw_of(known.object).handle == raw)
            return known.object->other_holders++, known.object;
    }
    return NULL;
}

void bd_exposed_depart(bd_gpu *gpu, const bd_object *object) {
    if (object->exposed && object->kind != BD_KIND_QUERIES && object->submission == gpu->submission &&
        gpu->frame && !gpu->uploaded &&
        !BD_ARRAY_PUSH(&gpu->allocator, gpu->exposed.departed, suspect_of(object)))
        bd_frame_spoil(gpu);
}

static void cancel_early_writes(bd_gpu *gpu, const void *raw) {
    size_t kept = 0;
    bd_copy *copies = gpu->uploads.copies[BD_ORDER_EARLY].items;
    for (size_t i = 0; i < gpu->uploads.copies[BD_ORDER_EARLY].count; i++)
        if (copies[i].to != raw)
            copies[kept++] = copies[i];
    gpu->uploads.copies[BD_ORDER_EARLY].count = kept;
}

// No call only asks, but the words of these two refusals tell. A buffer that Bindery accepts can be
// mapped only from its creation, and unmapping it loses nothing.
static bool check(bd_gpu *gpu, const bd_suspect *suspect) {
    if (!bd_native_aborts())
        return true;
    const bool buffer = suspect->raw.type == BD_RAW_Buffer;
    bd_guard_begin(gpu);
    if (buffer)
        wgpuBufferUnmap(suspect->raw.handle);
    else
        wgpuTextureViewRelease(wgpuTextureCreateView(suspect->raw.handle, NULL));
    const char *refusal = bd_guard_end(gpu);
    if (buffer && !refusal)
        bd_raise(gpu, BD_ERROR_MAPPED,
                 "buffer \"%s\" was used while still mapped, and has now been unmapped; call wgpuBufferUnmap "
                 "first",
                 suspect->label);
    if (!refusal || !strstr(refusal, "has been destroyed"))
        return true;
    cancel_early_writes(gpu, suspect->raw.handle);
    return bd_raise(
        gpu, BD_ERROR_STALE_HANDLE,
        "%s \"%s\" was destroyed through its raw handle, so the commands that use it are dropped, "
        "with the rest of their frame; call wgpu%sDestroy after bd_frame_end, or only release it",
        buffer ? "buffer" : "texture", suspect->label, buffer ? "Buffer" : "Texture");
}

bool bd_exposed_check(bd_gpu *gpu, const bd_object *object) {
    const bd_suspect suspect = suspect_of(object);
    return check(gpu, &suspect);
}

bool bd_exposed_check_used(bd_gpu *gpu) {
    bd_exposed *exposed = &gpu->exposed;
    bool usable = true;
    forget_destroyed(exposed);

    // A spoiled frame submits nothing, and may have released what departed.
    for (size_t i = 0; i < exposed->objects.count && !gpu->spoiled; i++)
        if (exposed->objects.items[i].object->submission == gpu->submission)
            usable &= bd_exposed_check(gpu, exposed->objects.items[i].object);
    for (size_t i = 0; i < exposed->departed.count && !gpu->spoiled; i++)
        usable &= check(gpu, &exposed->departed.items[i]);
    exposed->departed.count = 0;
    return usable;
}

void bd_exposed_free(bd_gpu *gpu) {
    BD_ARRAY_FREE(&gpu->allocator, gpu->exposed.objects);
    BD_ARRAY_FREE(&gpu->allocator, gpu->exposed.departed);
}
