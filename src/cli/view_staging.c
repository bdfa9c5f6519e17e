#include "cli/view_staging.h"

#include "gpu/formats.h"

#include <string.h>

static const WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

static bd_staged *object_of(const bd_staging *staging, const bd_resource *resource) {
    return &staging->objects[resource - staging->scene->resources];
}

// The object whose memory the variable reads.
static bd_staged *holder_of(const bd_staging *staging, const bd_resource *resource) {
    return object_of(staging, resource->copied ? resource : resource->owner);
}

// Whether it has a buffer or storage texture of its own, which lasts from frame to frame.
static bool holds_state(const bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    return resource->used && (resource->owner == resource || resource->copied) && !resource->file &&
           (binding->space == BD_SPACE_STORAGE || binding->type->kind == BD_TYPE_TEXTURE);
}

// ---- Making ------------------------------------------------------------------------------------

static bool create_state(const bd_staging *staging, const bd_resource *resource) {
    bd_staged *object = object_of(staging, resource);
    const bd_binding *binding = resource->binding;
    if (binding->space == BD_SPACE_STORAGE) {
        bd_buffer_destroy(staging->gpu, object->buffer);
        object->buffer =
            bd_buffer_create(staging->gpu, &(bd_buffer_desc){.label = binding->name, .size = resource->size});
        return object->buffer.id != 0;
    }
    const char *name = resource->owner->binding->type->texture.format;
    const bd_format *format = bd_format_of_wgsl(name);
    if (!format)
        return bd_cli_fail(NULL, "'%s' has the format %s, which this WebGPU lacks", binding->name, name);
    bd_texture_destroy(staging->gpu, object->texture);
    object->texture = bd_texture_create(
        staging->gpu,
        &(bd_texture_desc){.label = binding->name,
                           .width = resource->extent[0],
                           .height = resource->extent[1],
                           .follow_target = resource->extent[0] == 0,
                           .format = format->format,
                           .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                                    WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst});
    return object->texture.id != 0;
}

static bool create_object(const bd_staging *staging, const bd_resource *resource) {
    bd_staged *object = object_of(staging, resource);
    const bd_binding *binding = resource->binding;
    object->slot = bd_shader_slot(staging->gpu, &staging->shader, binding->name);
    if (resource->file) {
        object->texture = bd_texture_load_png(staging->gpu, &(bd_png_desc){.path = resource->file});
        return object->texture.id != 0;
    }
    if (binding->type->kind != BD_TYPE_SAMPLER)
        return !holds_state(resource) || create_state(staging, resource);
    object->sampler = bd_sampler_create(
        staging->gpu,
        &(bd_sampler_desc){.label = binding->name,
                           .filter = resource->nearest ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear,
                           .address =
                               resource->repeat ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge});
    return object->sampler.id != 0;
}

static bool describe_stage(bd_scene *scene, const bd_entry_point *entry, bd_stage_desc *stage) {
    bd_override_value *values = bd_scene_allocate(scene, entry->override_count, sizeof *values);
    *stage = (bd_stage_desc){.entry_point = entry->name, .overrides = values};
    for (size_t i = 0; values && i < entry->override_count; i++) {
        const bd_override_choice *choice = &scene->overrides[entry->overrides[i] - scene->module->overrides];
        if (choice->given)
            values[stage->override_count++] = (bd_override_value){entry->overrides[i]->name, choice->value};
    }
    return values != NULL;
}

static bd_pipeline create_pipeline(const bd_staging *staging, const bd_step *step) {
    static const WGPUPrimitiveTopology topologies[] = {
        WGPUPrimitiveTopology_PointList, WGPUPrimitiveTopology_LineList, WGPUPrimitiveTopology_LineStrip,
        WGPUPrimitiveTopology_TriangleList, WGPUPrimitiveTopology_TriangleStrip};
    bd_scene *scene = staging->scene;
    const char **unfiltered = bd_scene_allocate(scene, step->resource_count, sizeof *unfiltered);
    bd_pipeline_desc desc = {
        .label = step->entries[0]->name, .shader = &staging->shader, .unfiltered = unfiltered};
    if (!unfiltered ||
        !describe_stage(scene, step->entries[0], step->entries[1] ? &desc.vertex : &desc.compute))
        return (bd_pipeline){0};
    for (size_t i = 0; i < step->resource_count; i++)
        if (step->resources[i]->unfiltered)
            unfiltered[desc.unfiltered_count++] = step->resources[i]->binding->name;
    if (step->entries[1]) {
        if (!describe_stage(scene, step->entries[1], &desc.fragment))
            return (bd_pipeline){0};
        desc.label = step->entries[1]->name;
        desc.primitive.topology = topologies[scene->topology];
        desc.targets[0].blend = (bd_blend)scene->blend;
        if (scene->depth != BD_DEPTH_NONE)
            desc.depth =
                (bd_depth_desc){.format = depth_format,
                                .compare = scene->depth == BD_DEPTH_LESS ? WGPUCompareFunction_Less
                                                                         : WGPUCompareFunction_Greater};
    }
    return bd_pipeline_create(staging->gpu, &desc);
}

bool bd_staging_create(bd_staging *staging, bd_gpu *gpu, bd_scene *scene) {
    const bd_module *module = scene->module;
    *staging =
        (bd_staging){.gpu = gpu,
                     .scene = scene,
                     .pipelines = bd_scene_allocate(scene, scene->step_count, sizeof(bd_pipeline)),
                     .objects = bd_scene_allocate(scene, scene->resource_count, sizeof(bd_staged)),
                     .shader = bd_shader_load(gpu, &(bd_module_desc){.path = module->name,
                                                                     .source = module->source,
                                                                     .source_size = module->source_size,
                                                                     .origins = module->origins,
                                                                     .origin_count = module->origin_count})};
    bool fine = staging->pipelines && staging->objects && staging->shader.id;
    for (size_t i = 0; fine && i < scene->step_count; i++) {
        staging->pipelines[i] = create_pipeline(staging, &scene->steps[i]);
        fine = staging->pipelines[i].id != 0;
    }
    for (size_t i = 0; fine && i < scene->resource_count; i++)
        fine = !scene->resources[i].used || create_object(staging, &scene->resources[i]);
    if (fine && scene->depth != BD_DEPTH_NONE) {
        staging->depth = bd_texture_create(
            gpu, &(bd_texture_desc){.label = "depth", .follow_target = 1, .format = depth_format});
        fine = staging->depth.id != 0;
    }
    if (!fine)
        bd_staging_destroy(staging);
    return fine;
}

void bd_staging_destroy(bd_staging *staging) {
    for (size_t i = 0; staging->pipelines && i < staging->scene->step_count; i++)
        bd_pipeline_destroy(staging->gpu, staging->pipelines[i]);
    for (size_t i = 0; staging->objects && i < staging->scene->resource_count; i++) {
        bd_buffer_destroy(staging->gpu, staging->objects[i].buffer);
        bd_texture_destroy(staging->gpu, staging->objects[i].texture);
        bd_sampler_destroy(staging->gpu, staging->objects[i].sampler);
    }
    if (staging->depth.id)
        bd_texture_destroy(staging->gpu, staging->depth);
    if (staging->shader.id)
        bd_shader_destroy(staging->gpu, &staging->shader);
    bd_scene_destroy(staging->scene);
    *staging = (bd_staging){0};
}

// ---- State -------------------------------------------------------------------------------------

static bool evolves(const bd_resource *resource) {
    return holds_state(resource) && bd_binding_is_written(resource->owner->binding);
}

static const bd_resource *find_forerunner(const bd_scene *earlier, const bd_resource *resource) {
    const bd_binding *binding = bd_module_find_binding(earlier->module, resource->binding->name, NULL);
    const bd_resource *found = binding ? &earlier->resources[binding - earlier->module->bindings] : NULL;
    const bool same =
        found && evolves(found) && found->size == resource->size &&
        found->owner->binding->type->fingerprint == resource->owner->binding->type->fingerprint &&
        memcmp(found->extent, resource->extent, sizeof found->extent) == 0;
    return same ? found : NULL;
}

// A patch that the earlier scene has sent with the same bytes would only undo what shaders did since.
static bool was_sent(const bd_scene *earlier, const bd_patch *patch) {
    const bd_resource *forerunner =
        evolves(patch->resource) ? find_forerunner(earlier, patch->resource) : NULL;
    for (size_t i = 0; forerunner && i < earlier->patches.count; i++) {
        const bd_patch *old = &earlier->patches.items[i];
        if (old->resource == forerunner && old->offset == patch->offset && old->size == patch->size)
            return old->sent && memcmp(forerunner->data + old->offset, patch->resource->data + old->offset,
                                       old->size) == 0;
    }
    return false;
}

bool bd_staging_inherit(bd_staging *staging, bd_staging *earlier) {
    bd_scene *scene = staging->scene;
    const bd_resource *const end = scene->resources + scene->resource_count;
    for (const bd_resource *resource = scene->resources; resource < end; resource++)
        if (evolves(resource) && !find_forerunner(earlier->scene, resource))
            return false;
    for (const bd_resource *resource = scene->resources; resource < end; resource++) {
        if (!evolves(resource))
            continue;
        bd_staged *own = object_of(staging, resource);
        bd_staged *old = object_of(earlier, find_forerunner(earlier->scene, resource));
        const bd_staged fresh = *own;
        *own = (bd_staged){.slot = fresh.slot, .buffer = old->buffer, .texture = old->texture};
        *old = fresh;
    }
    for (size_t i = 0; i < scene->patches.count; i++)
        scene->patches.items[i].sent = was_sent(earlier->scene, &scene->patches.items[i]);
    return true;
}

bool bd_staging_restart(bd_staging *staging) {
    bd_scene *scene = staging->scene;
    for (size_t i = 0; i < scene->patches.count; i++)
        scene->patches.items[i].sent = false;
    for (size_t i = 0; i < scene->resource_count; i++)
        if (holds_state(&scene->resources[i]) && !create_state(staging, &scene->resources[i]))
            return false;
    return true;
}

bool bd_staging_follows_target(const bd_staging *staging) {
    for (size_t i = 0; i < staging->scene->resource_count; i++) {
        const bd_resource *resource = &staging->scene->resources[i];
        if (holds_state(resource) && resource->binding->space == BD_SPACE_HANDLE && resource->extent[0] == 0)
            return true;
    }
    return false;
}

// ---- Frames ------------------------------------------------------------------------------------

// To the owner's buffer, and to each copy of it.
static void upload(const bd_staging *staging, const bd_resource *owner, size_t offset, size_t size) {
    const bd_scene *scene = staging->scene;
    for (size_t i = 0; i < scene->resource_count; i++)
        if (scene->resources[i].owner == owner && staging->objects[i].buffer.id)
            bd_buffer_write(staging->gpu, staging->objects[i].buffer, offset, owner->data + offset, size);
}

static void upload_storage(const bd_staging *staging) {
    const bd_scene *scene = staging->scene;
    for (size_t i = 0; i < scene->patches.count; i++) {
        bd_patch *patch = &scene->patches.items[i];
        if (!patch->sent)
            upload(staging, patch->resource, patch->offset, patch->size);
        patch->sent = true;
    }
    for (size_t i = 0; i < scene->drivers.count; i++) {
        const bd_driver *driver = &scene->drivers.items[i];
        if (driver->resource->binding->space == BD_SPACE_STORAGE)
            upload(staging, driver->resource, (size_t)driver->field.offset / 4 * 4, 4);
    }
}

static void bind(const bd_staging *staging, bd_pass pass, const bd_step *step) {
    bd_pass_set_pipeline(pass, staging->pipelines[step - staging->scene->steps]);
    for (size_t i = 0; i < step->resource_count; i++) {
        const bd_resource *resource = step->resources[i];
        const bd_slot *slot = &object_of(staging, resource)->slot;
        const bd_staged *holder = holder_of(staging, resource);
        if (holder->buffer.id)
            bd_pass_set_buffer(pass, slot, (bd_range){.buffer = holder->buffer});
        else if (holder->texture.id)
            bd_pass_set_texture(pass, slot, holder->texture);
        else if (holder->sampler.id)
            bd_pass_set_sampler(pass, slot, holder->sampler);
        else
            bd_pass_set_value(pass, slot, resource->data);
    }
}

static void dispatch(const bd_staging *staging, bd_frame *frame, const bd_step *step, const double *target) {
    const bd_entry_point *entry = step->entries[0];
    uint32_t counts[3] = {step->workgroups[0], step->workgroups[1], BD_MAX(step->workgroups[2], 1)};
    for (size_t i = 0; i < 2 && step->workgroups[0] == 0; i++)
        counts[i] = ((uint32_t)target[i] - 1) / entry->workgroup_size[i] + 1;
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.label = entry->name, .compute = true});
    bind(staging, pass, step);
    bd_pass_dispatch(pass, counts[0], counts[1], counts[2]);
    bd_pass_end(pass);
}

static void draw(const bd_staging *staging, bd_frame *frame, const bd_step *step) {
    const bd_scene *scene = staging->scene;
    const WGPUColor clear = {scene->clear[0], scene->clear[1], scene->clear[2], 1};
    const float farthest = scene->depth == BD_DEPTH_GREATER ? 0 : 1;
    const bd_pass pass =
        bd_pass_begin(frame, &(bd_pass_desc){.label = step->entries[1]->name,
                                             .clear = clear,
                                             .depth = {.texture = staging->depth, .clear = &farthest}});
    bind(staging, pass, step);
    bd_pass_draw_instances(pass, &(bd_draw){.vertex_count = scene->vertices}, scene->instances, 0);
    bd_pass_end(pass);
}

static void refresh_copies(const bd_staging *staging, bd_frame *frame, const bd_step *step) {
    for (size_t i = 0; i < staging->scene->resource_count; i++) {
        const bd_resource *resource = &staging->scene->resources[i];
        if (!resource->copied || !bd_step_uses(step, resource->owner))
            continue;
        const bd_staged *from = object_of(staging, resource->owner), *to = &staging->objects[i];
        if (from->buffer.id)
            bd_frame_copy_buffer(frame, (bd_range){.buffer = from->buffer}, to->buffer, 0);
        else
            bd_frame_copy_texture(frame, &(bd_region){.texture = from->texture},
                                  &(bd_region){.texture = to->texture});
    }
}

void bd_staging_record(bd_staging *staging, bd_frame *frame, const bd_feeds *feeds, bool computing) {
    bd_scene *scene = staging->scene;
    bd_scene_drive(scene, feeds);
    upload_storage(staging);
    const bool first = feeds->values[BD_FEED_FRAME][0] == 0;
    for (const bd_step *step = scene->steps; step < scene->steps + scene->step_count; step++) {
        const bool runs = step->entries[1] || (computing && (first || !step->once));
        for (uint32_t i = 0; runs && i < step->repeats; i++) {
            if (step->entries[1])
                draw(staging, frame, step);
            else
                dispatch(staging, frame, step, feeds->values[BD_FEED_RESOLUTION]);
            refresh_copies(staging, frame, step);
        }
    }
}
