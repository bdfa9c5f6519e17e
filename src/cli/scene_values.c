// Where each number comes from. In rising order of strength: zero, a fed name, a default, a setting.
#include "cli/scene.h"

#include "base/nearest.h"
#include "cli/wish.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const bd_allocator heap = {0};

// ---- Parts -------------------------------------------------------------------------------------

typedef struct walk {
    bd_text path;
    bool (*visit)(const bd_part *part, void *user);
    void *user;
} walk;

static bool walk_part(walk *self, bd_part part) {
    const bd_type *type = part.field.type;
    const size_t size = self->path.size;
    const bool opens = type->kind == BD_TYPE_MATRIX ||
                       (type->kind == BD_TYPE_ARRAY && part.field.binding->space != BD_SPACE_STORAGE);
    for (size_t i = 0; i < (opens ? type->count : type->member_count); i++) {
        const bd_member *member = opens ? NULL : &type->members[i];
        if (member)
            bd_text_format(&self->path, ".%s", member->name);
        else
            bd_text_format(&self->path, "[%zu]", i);
        const bd_field field = {part.field.binding, member ? member->type : type->element,
                                part.field.offset + (member ? member->offset : i * type->stride)};
        if (!walk_part(self, (bd_part){.field = field,
                                       .place = member ? member->place : part.place,
                                       .declared = member != NULL,
                                       .column = type->kind == BD_TYPE_MATRIX}))
            return false;
        self->path.size = size;
    }
    if (self->path.failed)
        return bd_cli_fail(NULL, "out of memory");
    self->path.data[size] = '\0';
    part.path = self->path.data;
    return self->visit(&part, self->user);
}

bool bd_walk_parts(const bd_binding *binding, bool (*visit)(const bd_part *part, void *user), void *user) {
    walk self = {.visit = visit, .user = user};
    bd_text_add(&self.path, binding->name);
    const bool fine = walk_part(
        &self, (bd_part){.field = {binding, binding->type, 0}, .place = binding->place, .declared = true});
    bd_text_free(&self.path);
    return fine;
}

static bd_field scalar_at(bd_field field, uint64_t index) {
    while (field.type->element || field.type->members) {
        const bd_type *type = field.type;
        if (type->element) {
            const uint64_t each = bd_type_scalar_count(type->element);
            field = (bd_field){field.binding, type->element, field.offset + index / each * type->stride};
            index %= each;
            continue;
        }
        const bd_member *member = type->members;
        for (; index >= bd_type_scalar_count(member->type); member++)
            index -= bd_type_scalar_count(member->type);
        field = (bd_field){field.binding, member->type, field.offset + member->offset};
    }
    return field;
}

// ---- Setting -----------------------------------------------------------------------------------

// The nearest number that a scalar holds, going toward zero.
static double fit(bd_scalar scalar, double number) {
    switch (scalar) {
    case BD_SCALAR_BOOL: return number != 0;
    case BD_SCALAR_I32: return trunc(fmin(fmax(number, INT32_MIN), INT32_MAX));
    case BD_SCALAR_U32: return trunc(fmin(fmax(number, 0), UINT32_MAX));
    case BD_SCALAR_F16: return fmin(fmax(number, -65504), 65504);
    default: return fmin(fmax(number, -FLT_MAX), FLT_MAX);
    }
}

static void drop_drivers(bd_scene *scene, const bd_resource *resource, uint64_t offset, uint64_t end) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->drivers.count; i++) {
        const bd_driver driver = scene->drivers.items[i];
        if (driver.resource == resource && driver.field.offset >= offset && driver.field.offset < end)
            bd_expression_destroy(driver.expression);
        else
            scene->drivers.items[kept++] = driver;
    }
    scene->drivers.count = kept;
}

// There must be room for one more.
static void add_patch(bd_scene *scene, const bd_resource *resource, size_t offset, size_t end) {
    offset -= offset % 4;
    const bd_patch patch = {resource, offset, (size_t)bd_round_up(end, 4) - offset, false};
    bd_patch *place = scene->patches.items, *const last = place + scene->patches.count;
    while (place < last &&
           (place->resource != resource || place->offset != offset || place->size != patch.size))
        place++;
    scene->patches.count += place == last;
    *place = patch;
}

// It takes over the expressions, if it succeeds.
static bool write_values(bd_scene *scene, const bd_field *field, bd_values *values, bd_message *why) {
    bd_resource *resource = scene->resources[field->binding - scene->module->bindings].owner;
    const size_t count = values->numbers.count;
    if (!BD_ARRAY_RESERVE(&heap, scene->drivers, values->varying.count) ||
        !BD_ARRAY_RESERVE(&heap, scene->patches, 1))
        return bd_explain(why, "out of memory");

    // A runtime-sized array takes as many whole elements as there are values for.
    const size_t each = (size_t)bd_type_scalar_count(field->type);
    const bool grows = field->type->kind == BD_TYPE_ARRAY && field->type->runtime_sized && count % each == 0;
    const size_t elements = grows ? count / each : 1;
    const uint64_t end = field->offset + (uint64_t)elements * field->type->size;
    if (field->binding->tail_stride && end > resource->size)
        return bd_explain(why, "'%s' has %zu elements, and this reaches past them; raise --count",
                          field->binding->name,
                          (resource->size - field->binding->tail_offset) / field->binding->tail_stride);
    for (size_t i = 0; i < elements; i++) {
        const bd_field element = {field->binding, field->type, field->offset + i * field->type->size};
        if (!bd_field_write(&element, resource->data, resource->size, values->numbers.items + i * each,
                            count / elements, why))
            return false;
    }

    drop_drivers(scene, resource, field->offset, end);
    for (size_t i = 0; i < values->varying.count; i++) {
        const bd_varying_value *value = &values->varying.items[i];
        scene->drivers.items[scene->drivers.count++] =
            (bd_driver){.resource = resource,
                        .field = scalar_at(*field, value->position),
                        .expression = value->expression};
    }
    values->varying.count = 0;
    if (field->binding->space == BD_SPACE_STORAGE)
        add_patch(scene, resource, (size_t)field->offset, (size_t)end);
    return true;
}

static bool write_override(bd_scene *scene, const bd_override *override, const bd_values *values,
                           bd_message *why) {
    const double number = values->numbers.items[0];
    if (values->numbers.count != 1)
        return bd_explain(why, "%s takes 1 value, but got %zu", override->type->name, values->numbers.count);
    if (values->varying.count > 0)
        return bd_explain(why,
                          "an override is fixed when the shader is compiled, so it cannot depend on 't'");
    if (fit(override->type->scalar, number) != number)
        return bd_explain(why, "%s cannot hold %.10g", override->type->name, number);
    scene->overrides[override - scene->module->overrides] = (bd_override_choice){true, number};
    return true;
}

// Sets the override, or if that is NULL the field.
static bool assign(bd_scene *scene, const bd_override *override, const bd_field *field, const char *text,
                   size_t size, bd_message *why) {
    bd_values values = {0};
    const bool written =
        bd_values_read(&values, scene->module, text, size, why) &&
        (override ? write_override(scene, override, &values, why) : write_values(scene, field, &values, why));
    bd_values_free(&values);
    return written;
}

const bd_override *bd_scene_find_override(const bd_scene *scene, const char *name) {
    for (size_t i = 0; i < scene->module->override_count; i++)
        if (strcmp(scene->module->overrides[i].name, name) == 0)
            return &scene->module->overrides[i];
    return NULL;
}

bool bd_scene_set(bd_scene *scene, const char *path, const char *values, bd_message *why) {
    const bd_module *module = scene->module;
    const bd_override *override = bd_scene_find_override(scene, path);
    bd_field field = {0};
    if (override || bd_module_find_field(module, path, &field, why))
        return assign(scene, override, &field, values, strlen(values), why);
    bd_nearest nearest = {.wanted = path, .wanted_size = strlen(path)};
    for (size_t i = 0; i < module->override_count && !strpbrk(path, ".["); i++)
        bd_nearest_offer(&nearest, module->overrides[i].name);
    if (nearest.best)
        bd_explain(why, "%s has no variable or override '%s'; did you mean '%s'?", module->name, path,
                   nearest.best);
    return false;
}

// ---- Fed names ---------------------------------------------------------------------------------

static const struct {
    const char *names[3]; // Case, underscores and a leading `i` or `u` do not count.
    bd_type_kind kind;
} feed_table[BD_FEED_COUNT] = {
    [BD_FEED_TIME] = {{"time"}, BD_TYPE_SCALAR},
    [BD_FEED_DELTA_TIME] = {{"delta_time", "time_delta", "delta"}, BD_TYPE_SCALAR},
    [BD_FEED_FRAME] = {{"frame", "frame_index"}, BD_TYPE_SCALAR},
    [BD_FEED_RESOLUTION] = {{"resolution"}, BD_TYPE_VECTOR},
    [BD_FEED_MOUSE] = {{"mouse"}, BD_TYPE_VECTOR},
};

const char *bd_feed_name(bd_feed feed) {
    return feed_table[feed].names[0];
}

static bool spells(const char *name, const char *word) {
    for (;; name++, word++) {
        name += strspn(name, "_");
        word += strspn(word, "_");
        if (tolower((unsigned char)*name) != *word || !*word)
            return !*name && !*word;
    }
}

static bool is_fed(const char *name, bd_feed feed) {
    for (size_t i = 0; i < BD_COUNT(feed_table[feed].names) && feed_table[feed].names[i]; i++)
        if (spells(name, feed_table[feed].names[i]) ||
            ((*name == 'i' || *name == 'u') && spells(name + 1, feed_table[feed].names[i])))
            return true;
    return false;
}

static bool add_feed(bd_scene *scene, bd_resource *resource, const char *name, bd_field field) {
    for (bd_feed feed = 0; feed < BD_FEED_COUNT; feed++) {
        if (field.type->kind != feed_table[feed].kind || !is_fed(name, feed))
            continue;
        for (uint32_t i = 0; i < BD_MAX(field.type->count, 1); i++)
            if (!BD_ARRAY_PUSH(&heap, scene->drivers,
                               (bd_driver){resource, scalar_at(field, i), NULL, feed, i}))
                return bd_cli_fail(NULL, "out of memory");
    }
    return true;
}

static bool add_feeds(bd_scene *scene, bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    bool fine = add_feed(scene, resource, binding->name, (bd_field){binding, binding->type, 0});
    for (size_t i = 0; i < binding->type->member_count && fine; i++) {
        const bd_member *member = &binding->type->members[i];
        fine = add_feed(scene, resource, member->name, (bd_field){binding, member->type, member->offset});
    }
    return fine;
}

void bd_scene_drive(bd_scene *scene, const bd_feeds *feeds) {
    for (size_t i = 0; i < scene->drivers.count; i++) {
        const bd_driver *driver = &scene->drivers.items[i];
        double number = feeds->values[driver->feed][driver->component];
        if (driver->expression &&
            !bd_expression_evaluate(driver->expression, feeds->values[BD_FEED_TIME][0], &number))
            continue;
        number = fit(driver->field.type->scalar, number);
        bd_field_write(&driver->field, driver->resource->data, driver->resource->size, &number, 1, NULL);
    }
}

// ---- Defaults ----------------------------------------------------------------------------------

static bool apply_default(bd_scene *scene, bd_place place, const bd_override *override,
                          const bd_field *field) {
    const bd_wish wish = bd_find_tag(scene->module, place, "default");
    bd_message why;
    return !wish.text || assign(scene, override, field, wish.text, wish.size, &why) ||
           bd_fail_wish(scene->module, &wish, "%s", why.text);
}

static bool visit_default(const bd_part *part, void *scene) {
    return !part->declared || apply_default(scene, part->place, NULL, &part->field);
}

bool bd_scene_set_defaults(bd_scene *scene) {
    const bd_module *module = scene->module;
    for (size_t i = 0; i < module->struct_count; i++)
        for (size_t j = 0; j < module->structs[i]->member_count; j++)
            bd_check_tags(module, module->structs[i]->members[j].place);
    for (size_t i = 0; i < scene->resource_count; i++) {
        bd_resource *resource = &scene->resources[i];
        if (resource->data &&
            ((resource->binding->space != BD_SPACE_STORAGE && !add_feeds(scene, resource)) ||
             !bd_walk_parts(resource->binding, visit_default, scene)))
            return false;
    }
    for (size_t i = 0; i < module->override_count; i++) {
        const bd_override *override = &module->overrides[i];
        scene->overrides[i] = (bd_override_choice){override->required, override->default_value};
        bd_check_tags(module, override->place);
        if (!apply_default(scene, override->place, override, NULL))
            return false;
    }
    return true;
}
