// WebGPU's usage scopes: within one, what is written may be used in no other way.
#include "gpu/device.h"

void bd_scope_begin(bd_gpu *gpu) {
    gpu->pass.scope = bd_next_serial(gpu);
    gpu->pass.texture_uses.count = 0;
}

static const char *use_name(bd_use use) {
    return use == BD_USE_TARGET         ? "a target"
           : use == BD_USE_READ         ? "an input"
           : use == BD_USE_STORAGE_READ ? "read-only storage"
                                        : "written as storage";
}

static bool conflict(bd_gpu *gpu, const bd_object *object, const char *part, bd_use earlier, bd_use use,
                     const bd_lane *lane) {
    return (use == BD_USE_TARGET ? bd_raise_in_pass : bd_raise_in_draw)(
        gpu, BD_ERROR_HAZARD, "%s%s \"%s\" is %s in this %s, so it cannot also be %s%s%s; use a second %s%s",
        part, bd_kind_name(object->kind), object->label, use_name(earlier),
        gpu->pass.compute ? "dispatch" : "pass", use_name(use), lane ? " through " : "",
        lane ? bd_describe_lane(gpu, lane).text : "", bd_kind_name(object->kind),
        *part ? ", or a view of another level or layer" : "");
}

static void mark(const bd_gpu *gpu, bd_object *object, bd_use use) {
    object->scope = gpu->pass.scope;
    object->scope_use = use;
    object->pass = gpu->pass.id;
    object->submission = gpu->submission;
}

bool bd_scope_use_buffer(bd_gpu *gpu, bd_buffer_object *buffer, bd_use use, const bd_lane *lane) {
    bd_object *object = &buffer->object;
    if (object->scope == gpu->pass.scope)
        return object->scope_use == use || conflict(gpu, object, "", (bd_use)object->scope_use, use, lane);
    if (use == BD_USE_WRITE)
        bd_mirror_drop(gpu, buffer);
    mark(gpu, object, use);
    return true;
}

static bool overlap(uint64_t first, uint64_t size, uint64_t other_first, uint64_t other_size) {
    return first < other_first + other_size && other_first < first + size;
}

bool bd_scope_use_texture(bd_gpu *gpu, bd_texture_object *texture, bd_use use, const bd_lane *lane) {
    bd_pass_state *pass = &gpu->pass;
    bd_texture_object *root = texture->root;
    if (texture->object.scope == pass->scope && texture->object.scope_use == use && use != BD_USE_TARGET)
        return true;
    const bd_subresources *part = &texture->part;
    const size_t first = root->uses_scope == pass->scope ? root->first_use : SIZE_MAX;
    for (size_t i = first; i != SIZE_MAX; i = pass->texture_uses.items[i].next) {
        const bd_texture_use *other = &pass->texture_uses.items[i];
        if ((other->use != use || use == BD_USE_TARGET) &&
            overlap(part->first_mip, part->mips, other->part.first_mip, other->part.mips) &&
            overlap(part->first_layer, part->layers, other->part.first_layer, other->part.layers)) {
            bd_message where;
            bd_explain(&where, "level %u, layer %u of ", BD_MAX(part->first_mip, other->part.first_mip),
                       BD_MAX(part->first_layer, other->part.first_layer));
            return conflict(gpu, &root->object, where.text, other->use, use, lane);
        }
    }
    if (!BD_ARRAY_PUSH(&gpu->allocator, pass->texture_uses,
                       (bd_texture_use){.part = *part, .use = use, .next = first}))
        return bd_raise_memory(gpu);
    root->uses_scope = pass->scope;
    root->first_use = pass->texture_uses.count - 1;
    root->object.pass = pass->id;
    root->object.submission = gpu->submission;
    mark(gpu, &texture->object, use);
    return true;
}

static const bd_lane *written_lane(const bd_build *build, size_t index) {
    const bd_need *need = &build->needs[index];
    return need->entry.kind == BD_KIND_BUFFER && need->entry.use == BD_USE_WRITE &&
                   !build->supplied[need->binding->group]
               ? need->entry.lane
               : NULL;
}

bool bd_scope_check_aliases(bd_gpu *gpu, const bd_build *build) {
    for (size_t i = 0; i < build->need_count; i++) {
        const bd_lane *a = written_lane(build, i);
        for (size_t j = 0; a && j < i; j++) {
            const bd_lane *b = written_lane(build, j);
            if (b && a->resource.object == b->resource.object &&
                overlap(a->offset, a->size, b->offset, b->size))
                return bd_raise_in_draw(gpu, BD_ERROR_HAZARD,
                                        "%s and %s both write the same bytes of buffer \"%s\"; give them "
                                        "ranges that do not overlap",
                                        bd_describe_lane(gpu, b).text, bd_describe_lane(gpu, a).text,
                                        a->resource.object->label);
        }
    }
    return true;
}
