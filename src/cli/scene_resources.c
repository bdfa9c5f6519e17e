// What feeds each variable: a buffer's size, a texture's file, and which variables are one thing.
#include "cli/scene.h"

#include "base/os.h"
#include "cli/wish.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_COUNT = 1024, LARGEST_UNIFORM = 64 << 10, LARGEST_STORAGE = 1 << 30 };

static bool is_storage_texture(const bd_binding *binding) {
    return binding->type->kind == BD_TYPE_TEXTURE && binding->type->texture.kind == BD_TEXTURE_STORAGE;
}

bool bd_binding_is_written(const bd_binding *binding) {
    if (binding->space == BD_SPACE_STORAGE)
        return binding->access != BD_ACCESS_READ;
    return is_storage_texture(binding) && binding->type->texture.access != BD_ACCESS_READ;
}

static bd_wish find_wish(const bd_scene *scene, bd_option_kind kind, const bd_binding *binding) {
    return bd_find_wish(scene, kind, binding->name, binding->place, binding->tail_stride != 0);
}

// ---- Links -------------------------------------------------------------------------------------

// Whether `reader` can be bound to what `writer` is. A buffer's size is checked later.
static bool can_link(const bd_binding *reader, const bd_binding *writer) {
    if (!bd_binding_is_written(writer) || reader->space != writer->space)
        return false;
    if (is_storage_texture(reader))
        return strcmp(reader->type->texture.format, writer->type->texture.format) == 0;
    return reader->space == BD_SPACE_STORAGE || reader->type->scalar == writer->type->scalar;
}

static bool used_together(const bd_scene *scene, const bd_resource *a, const bd_resource *b) {
    for (size_t i = 0; i < scene->step_count; i++)
        if (bd_step_uses(&scene->steps[i], a) && bd_step_uses(&scene->steps[i], b))
            return true;
    return false;
}

static bool is_set(const bd_scene *scene, const bd_binding *binding) {
    for (size_t i = 0; i < scene->request->choices.count; i++) {
        const bd_choice *choice = &scene->request->choices.items[i];
        const size_t size = strcspn(choice->name, ".[");
        if (choice->kind == BD_OPTION_SET && strlen(binding->name) == size &&
            memcmp(binding->name, choice->name, size) == 0)
            return true;
    }
    return bd_find_tag(scene->module, binding->place, "default").text != NULL;
}

// The writable variable of its type in its slot, else the only one anywhere. A buffer that is given
// values, or that is read while the other is written, is taken for a separate input.
static bd_resource *guess_owner(const bd_scene *scene, bd_resource *reader) {
    const bd_binding *binding = reader->binding;
    const bool buffer = binding->space == BD_SPACE_STORAGE;
    bd_resource *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < scene->resource_count; i++) {
        const bd_binding *writer = scene->resources[i].binding;
        if (!can_link(binding, writer) || (buffer && binding->type->fingerprint != writer->type->fingerprint))
            continue;
        found = &scene->resources[i];
        count++;
        if (writer->group == binding->group && writer->binding == binding->binding)
            return found;
    }
    const bool separate =
        count != 1 || (buffer && (used_together(scene, reader, found) || is_set(scene, binding)));
    return separate ? reader : found;
}

static bool link_resource(bd_scene *scene, bd_resource *reader) {
    const bd_module *module = scene->module;
    const bd_wish wish = find_wish(scene, BD_OPTION_LINK, reader->binding);
    if (wish.text) {
        bd_message name, why;
        bd_explain(&name, "%.*s", (int)wish.size, wish.text);
        const bd_binding *writer = bd_module_find_binding(module, name.text, &why);
        if (!writer)
            return bd_fail_wish(module, &wish, "%s", why.text);
        if (!can_link(reader->binding, writer))
            return bd_fail_wish(module, &wish, "'%s' must be writable, and hold what '%s' reads",
                                writer->name, reader->binding->name);
        reader->owner = &scene->resources[writer - module->bindings];
    } else {
        reader->owner = guess_owner(scene, reader);
    }
    reader->owner->used |= reader->used;
    reader->copied = reader->owner != reader && used_together(scene, reader, reader->owner);
    return true;
}

// ---- Buffers -----------------------------------------------------------------------------------

// A count given for a linked variable serves for its owner too.
static bd_wish find_count(const bd_scene *scene, const bd_resource *owner) {
    bd_wish wish = find_wish(scene, BD_OPTION_COUNT, owner->binding);
    for (size_t i = 0; i < scene->resource_count && !wish.text; i++)
        if (scene->resources[i].owner == owner)
            wish = find_wish(scene, BD_OPTION_COUNT, scene->resources[i].binding);
    return wish;
}

static bool plan_buffer(bd_scene *scene, bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    uint64_t size = binding->min_size;
    if (binding->tail_stride) {
        uint32_t count = DEFAULT_COUNT;
        const bd_wish wish = find_count(scene, resource);
        if (!bd_wish_counts(scene->module, &wish, &count, 1, 1))
            return false;
        if (!wish.text && resource->used)
            fprintf(stderr, "bindery: '%s' gets %d elements; --count changes that\n", binding->name,
                    DEFAULT_COUNT);
        size = BD_MAX(size, binding->tail_offset + (uint64_t)count * binding->tail_stride);
    }
    const bool storage = binding->space == BD_SPACE_STORAGE;
    if (size > (storage ? LARGEST_STORAGE : LARGEST_UNIFORM))
        return bd_fail_at(scene->module, binding->place, "'%s' would have %llu bytes, but the limit is %s",
                          binding->name, (unsigned long long)size,
                          storage ? "1 GiB; use fewer elements" : "64 KiB; use var<storage>");
    resource->size = (size_t)bd_round_up(size, 4);
    resource->data = calloc(resource->size, 1);
    return resource->data || bd_cli_fail(NULL, "out of memory");
}

// ---- Textures and samplers ---------------------------------------------------------------------

static bool check_handle(const bd_module *module, const bd_binding *binding) {
    const bd_type *type = binding->type;
    const bool plain = type->kind == BD_TYPE_SAMPLER
                           ? !type->comparison
                           : type->kind == BD_TYPE_TEXTURE && type->texture.dimension == BD_DIMENSION_2D &&
                                 !type->texture.multisampled &&
                                 (type->texture.kind == BD_TEXTURE_SAMPLED || is_storage_texture(binding));
    return plain || bd_fail_at(module, binding->place,
                               "'%s' is %s, which only a program can feed; use texture_2d, "
                               "texture_storage_2d or sampler",
                               binding->name, type->name);
}

// A tag's file is found from the folder of the file that the tag is in.
static bool name_file(bd_scene *scene, bd_resource *resource, const bd_wish *wish) {
    const bd_module *module = scene->module;
    if (resource->binding->type->scalar != BD_SCALAR_F32)
        return bd_fail_wish(module, wish, "a PNG file feeds texture_2d<f32>, but '%s' is %s",
                            resource->binding->name, resource->binding->type->name);
    const bool relative = wish->at && wish->text[0] != '/';
    const char *beside = relative ? bd_origin_at(module, wish->at).file : "";
    const size_t folder = (size_t)(bd_os_file_name(beside) - beside);
    char *file = bd_scene_allocate(scene, folder + wish->size + 1, 1);
    if (file) {
        memcpy(file, beside, folder);
        memcpy(file + folder, wish->text, wish->size);
    }
    resource->file = file;
    return file != NULL;
}

// Finds the file or the owner of a variable that shaders only read.
static bool plan_reader(bd_scene *scene, bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    if (binding->type->kind != BD_TYPE_TEXTURE || is_storage_texture(binding))
        return link_resource(scene, resource);
    const bd_wish file = find_wish(scene, BD_OPTION_TEXTURE, binding);
    if (file.text)
        return name_file(scene, resource, &file);
    return link_resource(scene, resource) &&
           (resource->owner != resource ||
            bd_fail_at(scene->module, binding->place,
                       "nothing feeds the texture '%s'; give --texture %s=FILE.png, or --link it to a "
                       "storage texture",
                       binding->name, binding->name));
}

static bool plan_owner(bd_scene *scene, bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    if (binding->space != BD_SPACE_HANDLE)
        return plan_buffer(scene, resource);
    resource->nearest = bd_find_tag(scene->module, binding->place, "nearest").text != NULL;
    resource->repeat = bd_find_tag(scene->module, binding->place, "repeat").text != NULL;
    const bd_wish extent = is_storage_texture(binding) ? find_count(scene, resource) : (bd_wish){0};
    return bd_wish_counts(scene->module, &extent, resource->extent, 2, 1);
}

// Core WebGPU does not filter 32-bit floats.
static bool follow_owner(const bd_scene *scene, bd_resource *resource) {
    const bd_binding *binding = resource->binding, *owner = resource->owner->binding;
    resource->size = resource->owner->size;
    memmove(resource->extent, resource->owner->extent, sizeof resource->extent);
    resource->unfiltered = !is_storage_texture(binding) && is_storage_texture(owner) &&
                           strstr(owner->type->texture.format, "32float");
    return resource->size >= binding->min_size ||
           bd_fail_at(scene->module, binding->place,
                      "'%s' needs %u bytes, but is linked to '%s', which has %zu", binding->name,
                      (unsigned)binding->min_size, owner->name, resource->size);
}

static void plan_samplers(bd_scene *scene, const bd_entry_point *entry) {
    for (size_t i = 0; i < entry->sampling_count; i++) {
        const bd_resource *texture = &scene->resources[entry->samplings[i].texture - scene->module->bindings];
        bd_resource *sampler = &scene->resources[entry->samplings[i].sampler - scene->module->bindings];
        if (texture->unfiltered || texture->binding->type->scalar != BD_SCALAR_F32)
            sampler->unfiltered = sampler->nearest = true;
    }
}

bool bd_scene_plan_resources(bd_scene *scene) {
    bd_resource *const first = scene->resources, *const end = first + scene->resource_count;
    for (bd_resource *resource = first; resource < end; resource++) {
        const bd_binding *binding = resource->binding;
        const bool readable = binding->space == BD_SPACE_STORAGE || binding->type->kind == BD_TYPE_TEXTURE;
        bd_check_tags(scene->module, binding->place);
        if (resource->used &&
            ((binding->space == BD_SPACE_HANDLE && !check_handle(scene->module, binding)) ||
             (readable && !bd_binding_is_written(binding) && !plan_reader(scene, resource))))
            return false;
    }
    for (bd_resource *resource = first; resource < end; resource++)
        if (resource->owner == resource && !plan_owner(scene, resource))
            return false;
    for (bd_resource *resource = first; resource < end; resource++)
        if (!follow_owner(scene, resource))
            return false;
    for (size_t i = 0; i < scene->step_count; i++)
        for (size_t j = 0; j < scene->steps[i].entry_count; j++)
            plan_samplers(scene, scene->steps[i].entries[j]);
    return true;
}
