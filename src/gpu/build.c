// Building a pipeline: its entry points and overrides, and then each other step in turn.
#include "base/nearest.h"
#include "gpu/device.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

void *bd_build_take(bd_gpu *gpu, bd_build *build, size_t count, size_t size) {
    void *memory = bd_arena_zeroed(&build->arena, count, size);
    return memory ? memory : (bd_raise_memory(gpu), NULL);
}

// ---- Entry points ------------------------------------------------------------------------------

static const bd_entry_point *find_entry_point(bd_gpu *gpu, const bd_build *build, const bd_module *module,
                                              bd_stage stage, const char *name) {
    const bd_entry_point *found = NULL;
    size_t matches = 0, used = 0;
    char choices[256] = "";
    for (size_t i = 0; i < module->entry_point_count; i++) {
        const bd_entry_point *entry_point = &module->entry_points[i];
        if (entry_point->stage != stage)
            continue;
        if (used < sizeof choices)
            used += (size_t)snprintf(choices + used, sizeof choices - used, "%s'%s'", used ? ", " : "",
                                     entry_point->name);
        if (!name || strcmp(name, entry_point->name) == 0) {
            found = entry_point;
            matches++;
        }
    }
    if (matches == 1)
        return found;
    const char *word = stage == BD_STAGE_VERTEX     ? "vertex"
                       : stage == BD_STAGE_FRAGMENT ? "fragment"
                                                    : "compute";
    if (used == 0)
        bd_raise(gpu, BD_ERROR_ENTRY_POINT,
                 "pipeline \"%s\": %s has no @%s entry point; add one, or set .%s.shader", build->label,
                 module->name, word, word);
    else if (name)
        bd_raise(gpu, BD_ERROR_ENTRY_POINT, "pipeline \"%s\": %s has no @%s entry point '%s'; it has %s",
                 build->label, module->name, word, name, choices);
    else
        bd_raise(gpu, BD_ERROR_ENTRY_POINT,
                 "pipeline \"%s\": %s has several @%s entry points; set .%s.entry_point to one of %s",
                 build->label, module->name, word, word, choices);
    return NULL;
}

static bool check_workgroup(bd_gpu *gpu, const bd_module *module, const bd_entry_point *entry_point) {
    const uint32_t *size = entry_point->workgroup_size;
    const WGPULimits *limits = &gpu->limits;
    if (entry_point->workgroup_size_overridden ||
        (size[0] <= limits->maxComputeWorkgroupSizeX && size[1] <= limits->maxComputeWorkgroupSizeY &&
         size[2] <= limits->maxComputeWorkgroupSizeZ &&
         (uint64_t)size[0] * size[1] * size[2] <= limits->maxComputeInvocationsPerWorkgroup))
        return true;
    return bd_raise(
        gpu, BD_ERROR_LIMIT,
        "'%s' (%s:%u) has @workgroup_size(%u, %u, %u), but the device allows (%u, %u, %u) and its "
        "maxComputeInvocationsPerWorkgroup is %u; make it smaller, or ask for higher limits",
        entry_point->name, module->files[entry_point->place.file].path, entry_point->place.line, size[0],
        size[1], size[2], limits->maxComputeWorkgroupSizeX, limits->maxComputeWorkgroupSizeY,
        limits->maxComputeWorkgroupSizeZ, limits->maxComputeInvocationsPerWorkgroup);
}

// ---- Overrides ---------------------------------------------------------------------------------

static bool fits(bd_scalar scalar, double value) {
    switch (scalar) {
    case BD_SCALAR_BOOL: return value == 0 || value == 1;
    case BD_SCALAR_I32: return value >= INT32_MIN && value <= INT32_MAX && value == (int32_t)value;
    case BD_SCALAR_U32: return value >= 0 && value <= UINT32_MAX && value == (uint32_t)value;
    case BD_SCALAR_F16: return value >= -65504 && value <= 65504;
    default: return value >= -FLT_MAX && value <= FLT_MAX;
    }
}

static bool fill_constant(bd_gpu *gpu, bd_build *build, const bd_module *module,
                          const bd_override_value *given, WGPUConstantEntry *entry) {
    bd_nearest nearest = {.wanted = given->name, .wanted_size = strlen(given->name)};
    for (const bd_override *override = module->overrides;
         override && override < module->overrides + module->override_count; override++) {
        bd_nearest_offer(&nearest, override->name);
        if (strcmp(override->name, given->name) != 0)
            continue;
        if (!fits(override->type->scalar, given->value))
            return bd_raise(gpu, BD_ERROR_BAD_VALUE,
                            "pipeline \"%s\": override '%s' is %s, which cannot hold %g; give it "
                            "a value of that type",
                            build->label, given->name, override->type->name, given->value);
        // WebGPU knows an override that has an @id only by that number.
        enum { ID_SIZE = 12 };
        char *id = override->has_id ? BD_BUILD_NEW(gpu, build, char, ID_SIZE) : NULL;
        if (id)
            snprintf(id, ID_SIZE, "%u", override->id);
        *entry = (WGPUConstantEntry){.key = bd_string_view(id ? id : override->name), .value = given->value};
        return id || !override->has_id;
    }
    return bd_raise(gpu, BD_ERROR_UNKNOWN_NAME, "pipeline \"%s\": %s has no override '%s'%s%s%s",
                    build->label, module->name, given->name, nearest.best ? "; did you mean '" : "",
                    nearest.best ? nearest.best : "", nearest.best ? "'?" : "");
}

static bool build_constants(bd_gpu *gpu, bd_build *build, size_t stage, const bd_stage_desc *desc) {
    const bd_module *module = build->programs[stage]->module;
    const bd_entry_point *entry_point = build->entry_points[stage];
    WGPUConstantEntry *entries = BD_BUILD_NEW(gpu, build, WGPUConstantEntry, desc->override_count);
    for (size_t i = 0; entries && i < desc->override_count; i++)
        if (!fill_constant(gpu, build, module, &desc->overrides[i], &entries[i]))
            return false;
    for (size_t i = 0; entries && i < entry_point->override_count; i++) {
        const bd_override *override = entry_point->overrides[i];
        bool has_value = !override->required;
        for (size_t j = 0; j < desc->override_count; j++)
            has_value |= strcmp(desc->overrides[j].name, override->name) == 0;
        if (!has_value)
            return bd_raise(
                gpu, BD_ERROR_BAD_VALUE,
                "pipeline \"%s\": override '%s' (%s:%u) has no default; give it in the .overrides "
                "of the stage of '%s'",
                build->label, override->name, module->files[override->place.file].path, override->place.line,
                entry_point->name);
    }
    build->constants[stage].entries = entries;
    build->constants[stage].count = desc->override_count;
    return entries != NULL;
}

// ---- The whole ---------------------------------------------------------------------------------

static bool build_stage(bd_gpu *gpu, bd_build *build, size_t index, bd_stage stage, const bd_stage_desc *desc,
                        const bd_build *earlier) {
    if (!build->programs[index])
        return true;
    const bd_module *module = build->programs[index]->module;
    // New source may add entry points, so a rebuild keeps the one that was chosen first.
    const char *name = earlier ? earlier->entry_points[index]->name : desc->entry_point;
    const bd_entry_point *entry_point = build->entry_points[index] =
        find_entry_point(gpu, build, module, stage, name);
    bd_message why;
    if (entry_point && bd_native_aborts() && bd_module_would_abort(module, entry_point, &why))
        return bd_raise(gpu, BD_ERROR_SHADER, "%s", why.text);
    return entry_point && (stage != BD_STAGE_COMPUTE || check_workgroup(gpu, module, entry_point)) &&
           (build->desc->layout_only || build_constants(gpu, build, index, desc));
}

static bool run_steps(bd_gpu *gpu, bd_build *build, const bd_build *earlier) {
    const bd_pipeline_desc *desc = build->desc;
    const bool draws = !build->compute && !desc->layout_only;
    WGPUShaderModule modules[BD_STAGE_COUNT] = {0};
    for (size_t i = 0; i < BD_STAGE_COUNT && build->programs[i]; i++)
        modules[i] = build->programs[i]->raw;
    return (build->compute
                ? build_stage(gpu, build, BD_FIRST_STAGE, BD_STAGE_COMPUTE, &desc->compute, earlier)
                : build_stage(gpu, build, BD_FIRST_STAGE, BD_STAGE_VERTEX, &desc->vertex, earlier)) &&
           build_stage(gpu, build, BD_FRAGMENT_STAGE, BD_STAGE_FRAGMENT, &desc->fragment, earlier) &&
           bd_build_needs(gpu, build) && bd_build_supplied_layouts(gpu, build) &&
           (!draws || (bd_build_vertex_state(gpu, build) && bd_build_output_state(gpu, build) &&
                       bd_build_batcher(gpu, build))) &&
           bd_plan_create(gpu, build, build->needs, build->need_count, modules, &build->plan);
}

bd_build *bd_build_create(bd_gpu *gpu, const bd_pipeline_object *pipeline, bool compute,
                          bd_program *const programs[BD_STAGE_COUNT]) {
    bd_arena arena = {.allocator = gpu->allocator};
    bd_build *build = BD_ARENA_NEW(&arena, bd_build, 1);
    if (!build)
        return bd_raise_memory(gpu), NULL;
    build->arena = arena;
    build->desc = &pipeline->desc;
    build->label = pipeline->object.label;
    build->compute = compute;
    for (size_t i = 0; i < BD_STAGE_COUNT && programs[i]; i++)
        (build->programs[i] = programs[i])->references++;
    return run_steps(gpu, build, pipeline->build) ? build : (bd_build_destroy(gpu, build), NULL);
}

void bd_build_destroy(bd_gpu *gpu, bd_build *build) {
    if (!build)
        return;
    bd_batcher_explain(gpu);
    for (size_t i = 0; i < build->batcher.variant_count; i++)
        bd_plan_free(gpu, &build->batcher.variants[i]->plan);
    bd_plan_free(gpu, &build->plan);
    for (size_t i = 0; i < BD_MAX_GROUPS; i++)
        bd_layout_release(gpu, build->supplied[i]);
    for (size_t i = 0; i < BD_STAGE_COUNT; i++)
        bd_program_release(gpu, build->programs[i]);
    bd_arena_free(&build->arena);
}
