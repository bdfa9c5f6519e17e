#include "cli/export_scene.h"

#include "base/file.h"
#include "cli/wish.h"
#include "codegen/output.h"
#include "codegen/page.h"

#include <ctype.h>
#include <string.h>

typedef struct writer {
    const bd_scene *scene;
    bd_text *out;
    const bd_resource *resource; // Whose fields are being written.
} writer;

static void add_string(bd_text *out, const char *key, const char *string) {
    bd_text_format(out, "%s: ", key);
    bd_add_json_string(out, string);
    bd_text_add(out, ", ");
}

static void add_reals(bd_text *out, const char *key, const double *reals, size_t count) {
    bd_text_format(out, "%s: %s", key, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        bd_text_add(out, i > 0 ? ", " : "");
        bd_add_real(out, reals[i], false);
    }
    bd_text_add(out, count > 1 ? "], " : ", ");
}

static size_t index_of(const writer *self, const bd_resource *resource) {
    return (size_t)(resource - self->scene->resources);
}

// ---- The source --------------------------------------------------------------------------------

// Files go by their names alone, so that a page does not tell where it was made.
static void add_source(const writer *self) {
    const bd_module *module = self->scene->module;
    bd_text *out = self->out;
    bd_source *source = bd_module_translate(module, BD_DIALECT_STANDARD);
    bd_text line = {0};
    bd_text_add(out, "\n  source: [\n");
    for (const char *at = source ? source->text : ""; *at && !line.failed;
         at += line.size + (at[line.size] != 0)) {
        line.size = 0;
        bd_text_append(&line, at, strcspn(at, "\n"));
        bd_text_add(out, "    ");
        bd_add_json_string(out, line.size > 0 ? line.data : "");
        bd_text_add(out, ",\n");
    }
    out->failed |= !source || line.failed;
    bd_text_free(&line);
    bd_source_destroy(source);
    bd_text_add(out, "  ],\n  origins: [\n");
    for (size_t i = 0; i < module->origin_count; i++) {
        bd_text_add(out, "    {");
        add_string(out, "file", bd_os_file_name(module->origins[i].file));
        bd_text_format(out, "line: %u, fileLine: %u},\n", (unsigned)module->origins[i].line,
                       (unsigned)module->origins[i].file_line);
    }
    bd_text_add(out, "  ],\n");
}

// ---- Controls ----------------------------------------------------------------------------------

static bool add_control(const writer *self, const char *path, const bd_type *type, bd_place place,
                        bool noted) {
    const bd_module *module = self->scene->module;
    bd_text *out = self->out;
    add_string(out, "path", path);
    add_string(out, "typeName", type->name);
    add_string(out, "type", bd_script_scalar(type->scalar));

    bd_text note = {0};
    if (noted)
        bd_add_note(&note, module, place);
    if (note.size > 0)
        add_string(out, "note", note.data);
    bd_text_free(&note);

    const bd_wish wish = bd_find_tag(module, place, "range");
    double range[2] = {0, 1};
    if (!bd_wish_numbers(module, &wish, range, 2, 2))
        return false;
    if (wish.text)
        add_reals(out, "range", range, 2);
    return range[0] < range[1] || bd_fail_wish(module, &wish, "the first value must be below the second");
}

static bool is_color(const bd_module *module, const bd_part *part) {
    static const char *const words[] = {"color", "colour", "tint"};
    const bd_type *type = part->field.type;
    if (type->count < 3 || (type->scalar != BD_SCALAR_F32 && type->scalar != BD_SCALAR_F16))
        return false;
    const char *dot = strrchr(part->path, '.');
    for (const char *at = dot ? dot : part->path; *at; at++)
        for (size_t i = 0; i < BD_COUNT(words); i++)
            if (tolower((unsigned char)*at) == *words[i] &&
                strncmp(at + 1, words[i] + 1, strlen(words[i]) - 1) == 0)
                return true;
    return bd_find_tag(module, part->place, "color").text != NULL;
}

static bool is_fed(const writer *self, const bd_field *field) {
    uint32_t fed = 0;
    for (size_t i = 0; i < self->scene->drivers.count; i++) {
        const bd_driver *driver = &self->scene->drivers.items[i];
        fed += !driver->expression && driver->resource == self->resource &&
               driver->field.offset - field->offset < field->type->size;
    }
    return fed == BD_MAX(field->type->count, 1);
}

static bool add_field(const bd_part *part, void *user) {
    const writer *self = user;
    const bd_type *type = part->field.type;
    if (type->kind != BD_TYPE_SCALAR && type->kind != BD_TYPE_VECTOR)
        return true;
    // A comment on an array, a matrix or a member of their elements is shown once.
    const char *last_index = part->path;
    while ((last_index = strchr(last_index, '[')) != NULL && last_index[1] == '0')
        last_index++;
    bd_text_add(self->out, "      {");
    if (!add_control(self, part->path, type, part->place, !last_index))
        return false;
    add_string(self->out, "look",
               is_fed(self, &part->field)            ? "fed"
               : part->column                        ? "column"
               : is_color(self->scene->module, part) ? "color"
                                                     : "plain");
    bd_text_format(self->out, "scalarSize: %u, offsets: [",
                   (unsigned)(type->element ? type->element : type)->size);
    for (uint32_t i = 0; i < BD_MAX(type->count, 1); i++)
        bd_text_format(self->out, "%s%u", i > 0 ? ", " : "",
                       (unsigned)(part->field.offset + i * type->stride));
    bd_text_add(self->out, "]},\n");
    return true;
}

// An override gets no control if nothing that runs uses it, or if a workgroup's size may follow it.
static bool is_fixed(const bd_scene *scene, const bd_override *override) {
    bool used = false;
    for (const bd_step *step = scene->steps; step < scene->steps + scene->step_count; step++) {
        for (size_t i = 0; i < step->entry_count; i++) {
            for (size_t j = 0; j < step->entries[i]->override_count; j++) {
                if (step->entries[i]->overrides[j] == override && step->entries[i]->workgroup_size_overridden)
                    return true;
                used |= step->entries[i]->overrides[j] == override;
            }
        }
    }
    return !used;
}

static bool add_overrides(const writer *self) {
    const bd_scene *scene = self->scene;
    bd_text *out = self->out;
    bd_text_add(out, "  overrides: [\n");
    for (size_t i = 0; i < scene->module->override_count; i++) {
        const bd_override *override = &scene->module->overrides[i];
        bd_text_add(out, "    {");
        if (!add_control(self, override->name, override->type, override->place, true))
            return false;
        if (override->has_id)
            bd_text_format(out, "key: %u, ", (unsigned) override->id);
        else
            add_string(out, "key", override->name);
        add_reals(out, "value", &scene->overrides[i].value, 1);
        bd_text_format(out, "given: %s, fixed: %s},\n", scene->overrides[i].given ? "true" : "false",
                       is_fixed(scene, override) ? "true" : "false");
    }
    bd_text_add(out, "  ],\n");
    return true;
}

// ---- Resources ---------------------------------------------------------------------------------

static bool add_picture(bd_text *out, const char *path) {
    static const char signature[] = "\x89PNG\r\n\x1a\n", ending[] = "IEND\xae\x42\x60\x82";
    bd_text file = {0};
    const int error = bd_file_read(path, BD_OUTPUT_LIMIT / 2, &file);
    bool ends = false;
    for (size_t at = file.size; !error && at >= 16 && !ends; at--)
        ends = memcmp(file.data + at - 8, ending, 8) == 0;
    const bool whole = ends && memcmp(file.data, signature, 8) == 0;
    bd_text_add(out, "png: ");
    bd_add_base64(out, file.data, whole ? file.size : 0);
    bd_text_add(out, ", ");
    bd_text_free(&file);
    return whole || bd_cli_fail(NULL, "cannot read '%s': %s", path,
                                error ? strerror(error) : "it is not a whole PNG file");
}

// Its entry in a bind group layout.
static void add_layout(bd_text *out, const bd_resource *resource) {
    static const char *const accesses[] = {[BD_ACCESS_READ] = "read-only",
                                           [BD_ACCESS_WRITE] = "write-only",
                                           [BD_ACCESS_READ_WRITE] = "read-write"};
    const bd_binding *binding = resource->binding;
    const bd_type *type = binding->type;
    bd_text_format(out, "group: %u, binding: %u, layout: {", (unsigned)binding->group,
                   (unsigned)binding->binding);
    if (binding->space != BD_SPACE_HANDLE)
        bd_text_format(out, "buffer: {type: \"%s\"",
                       binding->space == BD_SPACE_STORAGE && !bd_binding_is_written(binding)
                           ? "read-only-storage"
                           : bd_space_name(binding->space));
    else if (type->kind == BD_TYPE_SAMPLER)
        bd_text_format(out, "sampler: {type: \"%sfiltering\"", resource->unfiltered ? "non-" : "");
    else if (type->texture.kind == BD_TEXTURE_STORAGE)
        bd_text_format(out, "storageTexture: {access: \"%s\", format: \"%s\"", accesses[type->texture.access],
                       type->texture.format);
    else
        bd_text_format(out, "texture: {sampleType: \"%s\"",
                       type->scalar == BD_SCALAR_I32   ? "sint"
                       : type->scalar == BD_SCALAR_U32 ? "uint"
                       : resource->unfiltered          ? "unfilterable-float"
                                                       : "float");
    bd_text_add(out, "}}, ");
}

static bool add_handle(bd_text *out, const bd_resource *resource) {
    if (resource->file)
        return add_picture(out, resource->file);
    if (resource->binding->type->kind == BD_TYPE_SAMPLER) {
        const char *filter = resource->nearest ? "nearest" : "linear";
        const char *address = resource->repeat ? "repeat" : "clamp-to-edge";
        bd_text_format(
            out,
            "sampler: {magFilter: \"%s\", minFilter: \"%s\", addressModeU: \"%s\", addressModeV: \"%s\"}",
            filter, filter, address, address);
        return true;
    }
    add_string(out, "format", resource->owner->binding->type->texture.format);
    if (resource->extent[0])
        bd_text_format(out, "extent: [%u, %u]", (unsigned)resource->extent[0], (unsigned)resource->extent[1]);
    return true;
}

static bool add_resource(writer *self, const bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    bd_text *out = self->out;
    add_string(out, "name", binding->name);
    add_string(out, "space", bd_space_name(binding->space));
    bd_text_add(out, resource->used ? "used: true, " : "");
    if (resource->owner != resource)
        bd_text_format(out, "owner: %zu, %s", index_of(self, resource->owner),
                       resource->copied ? "copied: true, " : "");
    if (resource->used && binding->space != BD_SPACE_IMMEDIATE)
        add_layout(out, resource);
    if (binding->space == BD_SPACE_HANDLE)
        return !resource->used || add_handle(out, resource);
    bd_text_format(out, "size: %zu", resource->size);
    if (binding->space == BD_SPACE_STORAGE)
        return true;

    bd_text_format(out, ", byteSize: %u, ", (unsigned)binding->type->size);
    if (binding->space == BD_SPACE_IMMEDIATE)
        bd_text_add(out, "place: \"immediate\"");
    else
        bd_text_format(out, "place: \"@group(%u) @binding(%u)\"", (unsigned)binding->group,
                       (unsigned)binding->binding);
    bd_text_add(out, ", fields: [\n");
    self->resource = resource;
    const bool fine = bd_walk_parts(binding, add_field, self);
    bd_text_add(out, "    ]");
    return fine;
}

static void add_patch(const writer *self, const bd_resource *resource, size_t offset, size_t size) {
    bd_text_format(self->out, "    {resource: %zu, offset: %zu, data: ", index_of(self, resource), offset);
    bd_add_base64(self->out, resource->data + offset, size);
    bd_text_add(self->out, "},\n");
}

static void add_values(const writer *self) {
    const bd_scene *scene = self->scene;
    bd_text *out = self->out;
    bd_text_add(out, "  patches: [\n");
    for (const bd_resource *resource = scene->resources; resource < scene->resources + scene->resource_count;
         resource++)
        if (resource->data && resource->binding->space != BD_SPACE_STORAGE)
            add_patch(self, resource, 0, resource->size);
    for (size_t i = 0; i < scene->patches.count; i++) {
        const bd_patch *patch = &scene->patches.items[i];
        add_patch(self, patch->resource, patch->offset, patch->size);
    }
    bd_text_add(out, "  ],\n  drivers: [\n");
    for (size_t i = 0; i < scene->drivers.count; i++) {
        const bd_driver *driver = &scene->drivers.items[i];
        bd_text_format(out, "    {resource: %zu, offset: %zu, ", index_of(self, driver->resource),
                       (size_t)driver->field.offset);
        add_string(out, "type", bd_script_scalar(driver->field.type->scalar));
        if (driver->expression) {
            bd_text_add(out, "value: (t) => ");
            bd_add_script_term(out, &driver->expression->root);
        } else {
            bd_text_format(out, "feed: \"%s\", component: %u", bd_feed_name(driver->feed),
                           (unsigned)driver->component);
        }
        bd_text_add(out, "},\n");
    }
    bd_text_add(out, "  ],\n");
}

// ---- Steps -------------------------------------------------------------------------------------

// bd_stage has the bits of WebGPU's GPUShaderStage.
static unsigned find_visibility(const bd_step *step, const bd_binding *binding) {
    unsigned stages = 0;
    for (size_t i = 0; i < step->entry_count; i++)
        for (size_t j = 0; j < step->entries[i]->binding_count; j++)
            stages |= step->entries[i]->bindings[j] == binding ? (unsigned)step->entries[i]->stage : 0;
    return stages;
}

static void add_step(const writer *self, const bd_step *step) {
    bd_text *out = self->out;
    bd_text_add(out, "    {entries: [");
    for (size_t i = 0; i < step->entry_count; i++) {
        const bd_entry_point *entry = step->entries[i];
        bd_text_add(out, "{");
        add_string(out, "name", entry->name);
        bd_text_add(out, "overrides: [");
        for (size_t j = 0; j < entry->override_count; j++)
            bd_text_format(out, "%zu, ", (size_t)(entry->overrides[j] - self->scene->module->overrides));
        bd_text_add(out, "]}, ");
    }
    bd_text_add(out, "],\n     uses: [");
    for (size_t i = 0; i < step->resource_count; i++)
        bd_text_format(out, "{resource: %zu, visibility: %u}, ", index_of(self, step->resources[i]),
                       find_visibility(step, step->resources[i]->binding));
    bd_text_format(out, "], repeats: %u%s", (unsigned)step->repeats, step->once ? ", once: true" : "");
    const uint32_t *size = step->entries[0]->workgroup_size, *count = step->workgroups;
    if (step->entry_count == 1)
        bd_text_format(out, ", workgroupSize: [%u, %u]", (unsigned)size[0], (unsigned)size[1]);
    if (count[0])
        bd_text_format(out, ", workgroups: [%u, %u, %u]", (unsigned)count[0], (unsigned)count[1],
                       (unsigned)count[2]);
    bd_text_add(out, "},\n");
}

bool bd_scene_write_script(const bd_scene *scene, double time, bd_text *out) {
    writer self = {scene, out, NULL};
    bd_text_add(out, "{\n  ");
    add_string(out, "name", bd_os_file_name(scene->module->name));
    add_reals(out, "time", &time, 1);
    add_reals(out, "clear", scene->clear, 3);
    add_string(out, "topology", bd_topology_names[scene->topology]);
    add_string(out, "blend", bd_blend_names[scene->blend]);
    if (scene->depth != BD_DEPTH_NONE)
        add_string(out, "depth", bd_depth_names[scene->depth]);
    bd_text_format(out, "vertices: %u, instances: %u,", (unsigned)scene->vertices,
                   (unsigned)scene->instances);
    add_source(&self);
    bd_text_add(out, "  resources: [\n");
    for (size_t i = 0; i < scene->resource_count; i++) {
        bd_text_add(out, "    {");
        if (!add_resource(&self, &scene->resources[i]))
            return false;
        bd_text_add(out, "},\n");
    }
    bd_text_add(out, "  ],\n  steps: [\n");
    for (size_t i = 0; i < scene->step_count; i++)
        add_step(&self, &scene->steps[i]);
    bd_text_add(out, "  ],\n");
    add_values(&self);
    const bool fine = add_overrides(&self);
    bd_text_add(out, "}");
    return fine;
}
