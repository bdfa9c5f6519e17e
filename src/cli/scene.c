// Choosing the entry points, and how much each of them does.
#include "cli/scene.h"

#include "base/nearest.h"
#include "cli/cover.h"
#include "cli/wish.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const bd_allocator heap = {0};

const char *const bd_blend_names[] = {"none", "alpha", "premultiplied", "add", NULL};
const char *const bd_topology_names[] = {"point-list",    "line-list",      "line-strip",
                                         "triangle-list", "triangle-strip", NULL};
const char *const bd_depth_names[] = {"none", "less", "greater", NULL};
enum { TRIANGLE_LIST = 3, MOST_REPEATS = 1000 };

void *bd_scene_allocate(bd_scene *scene, size_t count, size_t size) {
    void *block = bd_arena_zeroed(&scene->arena, BD_MAX(count, 1), size);
    if (!block)
        bd_cli_fail(NULL, "out of memory");
    return block;
}

// ---- Entry points ------------------------------------------------------------------------------

static const bd_entry_point *find_entry(const bd_module *module, const char *name, bd_message *why) {
    bd_nearest nearest = {.wanted = name, .wanted_size = strlen(name)};
    for (size_t i = 0; i < module->entry_point_count; i++) {
        if (strcmp(module->entry_points[i].name, name) == 0)
            return &module->entry_points[i];
        bd_nearest_offer(&nearest, module->entry_points[i].name);
    }
    if (nearest.best)
        bd_explain(why, "%s has no entry point '%s'; did you mean '%s'?", module->name, name, nearest.best);
    else
        bd_explain(why, "%s has no entry point '%s'", module->name, name);
    return NULL;
}

// The entry point of this stage that a choice of this kind names, or NULL.
static const bd_entry_point *named_entry(const bd_scene *scene, size_t index, bd_option_kind kind,
                                         bd_stage stage) {
    const bd_choice *choice = &scene->request->choices.items[index];
    const bd_entry_point *entry =
        choice->kind == kind ? find_entry(scene->module, choice->value, NULL) : NULL;
    return entry && entry->stage == stage ? entry : NULL;
}

// Gives NULL if the shader has no entry point of the stage.
static bool choose_entry(const bd_scene *scene, bd_stage stage, const bd_entry_point **chosen) {
    *chosen = NULL;
    for (size_t i = scene->request->choices.count; i-- > 0 && !*chosen;)
        *chosen = named_entry(scene, i, BD_OPTION_ENTRY, stage);
    if (*chosen)
        return true;
    bd_text names = {0};
    size_t count = 0;
    for (size_t i = 0; i < scene->module->entry_point_count; i++) {
        if (scene->module->entry_points[i].stage == stage) {
            *chosen = &scene->module->entry_points[i];
            bd_text_format(&names, "%s%s", count++ > 0 ? ", " : "", (*chosen)->name);
        }
    }
    if (count > 1)
        bd_cli_fail(scene->module->name, "there are several %s entry points; choose one with --entry: %s",
                    stage == BD_STAGE_VERTEX ? "vertex" : "fragment", names.failed ? "" : names.data);
    bd_text_free(&names);
    return count <= 1;
}

// ---- The stages that a shader lacks ------------------------------------------------------------

// Shows the last storage texture, through a variable that is linked to it by sharing its slot.
static bool add_fragment_stage(bd_text *out, const bd_module *module) {
    for (size_t i = module->binding_count; i-- > 0;) {
        const bd_binding *shown = &module->bindings[i];
        if (shown->space != BD_SPACE_HANDLE || !bd_binding_is_written(shown) ||
            shown->type->scalar != BD_SCALAR_F32)
            continue;
        bd_text_format(out,
                       "\n@group(%u) @binding(%u) var bindery_shown: texture_2d<f32>;\n\n@fragment\n"
                       "fn bindery_show(@location(0) uv: vec2<f32>) -> @location(0) vec4<f32> {\n"
                       "    let size = vec2<f32>(textureDimensions(bindery_shown));\n"
                       "    return textureLoad(bindery_shown, vec2<u32>(uv * size), 0);\n}\n",
                       (unsigned)shown->group, (unsigned)shown->binding);
        return true;
    }
    return bd_cli_fail(module->name, "there is nothing to show; add a @fragment entry point, or write to a "
                                     "texture_storage_2d from a @compute one");
}

// Appends the stages that the draw lacks to the module, one at a time.
static bool complete_draw(bd_scene *scene, bd_step *draw) {
    const bd_module *module = scene->module;
    if (!choose_entry(scene, BD_STAGE_VERTEX, &draw->entries[0]) ||
        !choose_entry(scene, BD_STAGE_FRAGMENT, &draw->entries[1]))
        return false;
    if (draw->entries[0] && draw->entries[1])
        return true;
    if (draw->entries[0])
        return bd_fail_at(module, draw->entries[0]->place,
                          "'%s' has nothing to colour its triangles; add a @fragment entry point",
                          draw->entries[0]->name);

    bd_text source = {0};
    bd_text_append(&source, module->source, module->source_size);
    if (draw->entries[1])
        bd_add_cover_stage(&source, draw->entries[1]);
    const bool added = (draw->entries[1] || add_fragment_stage(&source, module)) &&
                       (!source.failed || bd_cli_fail(NULL, "out of memory"));
    bd_module *longer = added ? bd_module_create(&(bd_module_desc){.path = module->name,
                                                                   .source = source.data,
                                                                   .source_size = source.size,
                                                                   .origins = module->origins,
                                                                   .origin_count = module->origin_count})
                              : NULL;
    bd_text_free(&source);
    if (added && !longer)
        bd_cli_fail(NULL, "out of memory");
    if (longer && !longer->valid)
        bd_cli_print(longer->diagnostics, longer->diagnostic_count);
    bd_module_destroy(scene->module);
    scene->module = longer;
    return longer && longer->valid && complete_draw(scene, draw);
}

// ---- Steps -------------------------------------------------------------------------------------

bool bd_step_uses(const bd_step *step, const bd_resource *resource) {
    for (size_t i = 0; i < step->resource_count; i++)
        if (step->resources[i] == resource)
            return true;
    return false;
}

static void use(bd_scene *scene, bd_step *step, const bd_binding *binding) {
    bd_resource *resource = &scene->resources[binding - scene->module->bindings];
    resource->used = true;
    if (!bd_step_uses(step, resource))
        step->resources[step->resource_count++] = resource;
}

static bool add_step(bd_scene *scene, bd_step step) {
    step.entry_count = step.entries[1] ? 2 : 1;
    const size_t most =
        step.entries[0]->binding_count + (step.entries[1] ? step.entries[1]->binding_count : 0);
    step.resources = bd_scene_allocate(scene, most + step.entry_count, sizeof(bd_resource *));
    if (!step.resources)
        return false;
    for (size_t i = 0; i < step.entry_count; i++) {
        bd_check_tags(scene->module, step.entries[i]->place);
        for (size_t j = 0; j < step.entries[i]->binding_count; j++)
            use(scene, &step, step.entries[i]->bindings[j]);
        if (step.entries[i]->immediate)
            use(scene, &step, step.entries[i]->immediate);
    }
    const bd_entry_point *entry = step.entries[0];
    const bd_wish repeats = entry->stage == BD_STAGE_COMPUTE
                                ? bd_find_wish(scene, BD_OPTION_STEPS, entry->name, entry->place, !step.once)
                                : (bd_wish){0};
    step.repeats = 1;
    if (!bd_wish_counts(scene->module, &repeats, &step.repeats, 1, 1))
        return false;
    scene->steps[scene->step_count++] = step;
    return step.repeats <= MOST_REPEATS ||
           bd_fail_wish(scene->module, &repeats, "the limit is %d", MOST_REPEATS);
}

static bool runs_once(const bd_scene *scene, const bd_entry_point *entry) {
    for (size_t i = 0; i < scene->request->choices.count; i++)
        if (named_entry(scene, i, BD_OPTION_ONCE, BD_STAGE_COMPUTE) == entry)
            return true;
    return bd_find_tag(scene->module, entry->place, "once").text != NULL;
}

// Those that run once come first. Of the others, those that --entry names run, or else all.
static bool add_dispatches(bd_scene *scene) {
    const bd_entry_point *const entries = scene->module->entry_points;
    const size_t count = scene->module->entry_point_count;
    bool fine = true, chosen = false;
    for (size_t i = 0; i < count && fine; i++)
        if (entries[i].stage == BD_STAGE_COMPUTE && runs_once(scene, &entries[i]))
            fine = add_step(scene, (bd_step){.entries = {&entries[i]}, .once = true});
    for (size_t i = 0; i < scene->request->choices.count && fine; i++) {
        const bd_entry_point *entry = named_entry(scene, i, BD_OPTION_ENTRY, BD_STAGE_COMPUTE);
        chosen |= entry != NULL;
        if (entry && !runs_once(scene, entry))
            fine = add_step(scene, (bd_step){.entries = {entry}});
    }
    for (size_t i = 0; i < count && fine && !chosen; i++)
        if (entries[i].stage == BD_STAGE_COMPUTE && !runs_once(scene, &entries[i]))
            fine = add_step(scene, (bd_step){.entries = {&entries[i]}});
    return fine;
}

// The elements of the longest array that a buffer is, or has as a member.
static size_t count_elements(const bd_resource *resource) {
    const bd_binding *binding = resource->binding;
    size_t count = binding->tail_stride ? (resource->size - binding->tail_offset) / binding->tail_stride : 1;
    if (binding->type->kind == BD_TYPE_ARRAY)
        count = BD_MAX(count, binding->type->count);
    for (size_t i = 0; i < binding->type->member_count; i++)
        if (binding->type->members[i].type->kind == BD_TYPE_ARRAY)
            count = BD_MAX(count, binding->type->members[i].type->count);
    return count;
}

static bool knows_workgroup_size(const bd_scene *scene, const bd_entry_point *entry) {
    for (size_t i = 0; i < entry->override_count && entry->workgroup_size_overridden; i++)
        if (scene->overrides[entry->overrides[i] - scene->module->overrides].given)
            return false;
    return entry->workgroup_size[0] && entry->workgroup_size[1] && entry->workgroup_size[2];
}

// By default there is an invocation for each element of the longest array that the step writes. If
// its workgroups have a height, or it writes no array, there is one for each texel of the texture
// that it writes instead, or else for each pixel of the target.
static bool size_dispatch(const bd_scene *scene, bd_step *step) {
    const bd_entry_point *entry = step->entries[0];
    const bd_wish wish = bd_find_wish(scene, BD_OPTION_DISPATCH, entry->name, entry->place, true);
    if (wish.text)
        return bd_wish_counts(scene->module, &wish, step->workgroups, 3, 1);
    if (!knows_workgroup_size(scene, entry))
        return bd_fail_at(scene->module, entry->place,
                          "the workgroup size of '%s' depends on an override; give --dispatch", entry->name);
    const bd_resource *texture = NULL;
    size_t elements = 1;
    for (size_t i = 0; i < step->resource_count; i++) {
        const bd_resource *resource = step->resources[i];
        if (!bd_binding_is_written(resource->binding))
            continue;
        if (resource->binding->space == BD_SPACE_STORAGE)
            elements = BD_MAX(elements, count_elements(resource));
        else if (!texture)
            texture = resource;
    }
    size_t covered[3] = {elements, 1, 1};
    if (entry->workgroup_size[1] > 1 || (texture && elements == 1)) {
        if (!texture || texture->extent[0] == 0)
            return true;
        covered[0] = texture->extent[0];
        covered[1] = texture->extent[1];
    }
    for (size_t i = 0; i < 3; i++)
        step->workgroups[i] = (uint32_t)((covered[i] - 1) / entry->workgroup_size[i] + 1);
    return true;
}

// A tag of the draw may stand beside either of its entry points.
static bd_wish find_draw_wish(const bd_scene *scene, const bd_step *draw, bd_option_kind kind) {
    const bd_wish wish = bd_find_wish(scene, kind, "", draw->entries[0]->place, true);
    return wish.text ? wish : bd_find_wish(scene, kind, "", draw->entries[1]->place, true);
}

// The target takes one colour, and a fragment stage that writes a depth needs somewhere to put it.
static bool plan_outputs(bd_scene *scene, const bd_entry_point *fragment) {
    size_t colors = 0;
    bool fits = false;
    for (size_t i = 0; i < fragment->output_count; i++) {
        const bd_varying *output = &fragment->outputs[i];
        const bd_scalar scalar = output->type->scalar;
        if (output->builtin && strcmp(output->builtin, "frag_depth") == 0 && scene->depth == BD_DEPTH_NONE)
            scene->depth = BD_DEPTH_LESS;
        colors += !output->builtin;
        fits |= !output->builtin && output->location == 0 && output->type->count == 4 &&
                (scalar == BD_SCALAR_F32 || scalar == BD_SCALAR_F16);
    }
    return (fits && colors == 1) ||
           bd_fail_at(scene->module, fragment->place,
                      "'%s' must give one colour to show; make it return @location(0) vec4f", fragment->name);
}

static bool plan_draw(bd_scene *scene, const bd_step *draw) {
    const bd_module *module = scene->module;
    const bd_entry_point *vertex = draw->entries[0];
    for (size_t i = 0; i < vertex->input_count; i++)
        if (!vertex->inputs[i].builtin)
            return bd_fail_at(module, vertex->inputs[i].place,
                              "'%s' needs a vertex buffer, which only a program can give; work it out from "
                              "@builtin(vertex_index), or read it from a storage buffer",
                              vertex->inputs[i].name);
    const bd_wish vertices = find_draw_wish(scene, draw, BD_OPTION_VERTICES),
                  instances = find_draw_wish(scene, draw, BD_OPTION_INSTANCES),
                  topology = find_draw_wish(scene, draw, BD_OPTION_TOPOLOGY),
                  blend = find_draw_wish(scene, draw, BD_OPTION_BLEND),
                  depth = find_draw_wish(scene, draw, BD_OPTION_DEPTH),
                  clear = find_draw_wish(scene, draw, BD_OPTION_CLEAR);
    return bd_wish_counts(module, &vertices, &scene->vertices, 1, 0) &&
           bd_wish_counts(module, &instances, &scene->instances, 1, 0) &&
           bd_wish_word(module, &topology, bd_topology_names, &scene->topology) &&
           bd_wish_word(module, &blend, bd_blend_names, &scene->blend) &&
           bd_wish_word(module, &depth, bd_depth_names, &scene->depth) &&
           bd_wish_numbers(module, &clear, scene->clear, 3, 3) && plan_outputs(scene, draw->entries[1]);
}

// ---- The whole ---------------------------------------------------------------------------------

// Whether what the choice names is there, and is something that the option applies to.
static bool check_name(const bd_module *module, const bd_choice *choice, bd_message *why) {
    if (choice->kind == BD_OPTION_ENTRY)
        return find_entry(module, choice->value, why) != NULL;
    if (choice->kind == BD_OPTION_ONCE ||
        ((choice->kind == BD_OPTION_DISPATCH || choice->kind == BD_OPTION_STEPS) && *choice->name)) {
        const bd_entry_point *entry = find_entry(module, *choice->name ? choice->name : choice->value, why);
        return entry && (entry->stage == BD_STAGE_COMPUTE ||
                         bd_explain(why, "'%s' is not a compute entry point", entry->name));
    }
    if (choice->kind == BD_OPTION_SET || !*choice->name)
        return true;
    const bd_binding *binding = bd_module_find_binding(module, choice->name, why);
    if (!binding)
        return false;
    const bd_type *type = binding->type;
    const bool texture = type->kind == BD_TYPE_TEXTURE;
    const bool stored = texture && type->texture.kind == BD_TEXTURE_STORAGE;
    const bool applies =
        choice->kind == BD_OPTION_TEXTURE ? texture && !stored
        : choice->kind == BD_OPTION_COUNT
            ? stored || binding->tail_stride
            : (texture || binding->space == BD_SPACE_STORAGE) && !bd_binding_is_written(binding);
    return applies || bd_explain(why, "it does not apply to '%s', which is %s%s", binding->name,
                                 bd_binding_is_written(binding) ? "a writable " : "", type->name);
}

static bool refuse_choice(const bd_choice *choice, const bd_message *why, bool reloading) {
    fprintf(stderr, "bindery: %s: %s %.100s: %s\n", reloading ? "warning" : "error",
            bd_options_table[choice->kind].flag, *choice->name ? choice->name : choice->value, why->text);
    return reloading;
}

static bool plan(bd_scene *scene, bool reloading) {
    const bd_choice *choices = scene->request->choices.items;
    const size_t choice_count = scene->request->choices.count;
    bd_message why;
    for (size_t i = 0; i < choice_count; i++)
        if (!check_name(scene->module, &choices[i], &why) && !refuse_choice(&choices[i], &why, reloading))
            return false;

    bd_step draw = {0};
    if (!complete_draw(scene, &draw))
        return false;
    const bd_module *module = scene->module;
    scene->resources =
        bd_scene_allocate(scene, module->binding_count + module->immediate_count, sizeof(bd_resource));
    scene->overrides = bd_scene_allocate(scene, module->override_count, sizeof(bd_override_choice));
    scene->steps = bd_scene_allocate(scene, module->entry_point_count + choice_count, sizeof(bd_step));
    if (!scene->resources || !scene->overrides || !scene->steps)
        return false;
    scene->resource_count = module->binding_count + module->immediate_count;
    for (size_t i = 0; i < scene->resource_count; i++)
        scene->resources[i] = (bd_resource){.binding = &module->bindings[i], .owner = &scene->resources[i]};
    if (!add_dispatches(scene) || !add_step(scene, draw) || !plan_draw(scene, &draw) ||
        !bd_scene_plan_resources(scene) || !bd_scene_set_defaults(scene))
        return false;

    for (size_t i = 0; i < choice_count; i++)
        if (choices[i].kind == BD_OPTION_SET &&
            !bd_scene_set(scene, choices[i].name, choices[i].value, &why) &&
            !refuse_choice(&choices[i], &why, reloading))
            return false;
    for (size_t i = 0; i + 1 < scene->step_count; i++)
        if (!size_dispatch(scene, &scene->steps[i]))
            return false;
    return true;
}

bd_scene *bd_scene_create(const bd_request *request, bool reloading) {
    bd_scene *scene = malloc(sizeof *scene);
    if (!scene) {
        bd_cli_fail(NULL, "out of memory");
        return NULL;
    }
    *scene = (bd_scene){.request = request,
                        .module = bd_cli_load(&request->shader),
                        .vertices = 3,
                        .instances = 1,
                        .topology = TRIANGLE_LIST};
    if (scene->module && plan(scene, reloading))
        return scene;
    bd_scene_destroy(scene);
    return NULL;
}

void bd_scene_destroy(bd_scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->resource_count; i++)
        free(scene->resources[i].data);
    for (size_t i = 0; i < scene->drivers.count; i++)
        bd_expression_destroy(scene->drivers.items[i].expression);
    BD_ARRAY_FREE(&heap, scene->drivers);
    BD_ARRAY_FREE(&heap, scene->patches);
    bd_module_destroy(scene->module);
    bd_arena_free(&scene->arena);
    free(scene);
}
