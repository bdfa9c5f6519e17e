// Swapping the source of a live shader: in all of its pipelines, or in none.
#include "gpu/device.h"

#include <string.h>

// ---- Whether the interface is the same ---------------------------------------------------------

// Names count as well as layout: were two floats to swap places, a generated struct would feed each the
// other's value.
static bool same_type(const bd_type *was, const bd_type *now, bd_message *why) {
    if (was->kind == BD_TYPE_ARRAY && now->kind == BD_TYPE_ARRAY &&
        !same_type(was->element, now->element, why))
        return false;
    for (size_t i = 0; was->kind == BD_TYPE_STRUCT && now->kind == BD_TYPE_STRUCT &&
                       i < BD_MAX(was->member_count, now->member_count);
         i++) {
        if (i == was->member_count)
            return bd_explain(why, "has a new member '%s'", now->members[i].name);
        if (i == now->member_count)
            return bd_explain(why, "has lost its member '%s'", was->members[i].name);
        const bd_member *before = &was->members[i], *after = &now->members[i];
        const bool alike = before->type->fingerprint == after->type->fingerprint;
        if (strcmp(before->name, after->name) != 0 || before->offset != after->offset ||
            (!alike && before->type->kind != BD_TYPE_STRUCT))
            return bd_explain(why, "had '%s: %s' at byte %u, and now has '%s: %s' at byte %u", before->name,
                              before->type->name, before->offset, after->name, after->type->name,
                              after->offset);
        const bool repeated = i > 0 && before->type == before[-1].type && after->type == after[-1].type;
        if (!repeated && !same_type(before->type, after->type, why))
            return false;
    }
    return was->fingerprint == now->fingerprint || bd_explain(why, "was %s of %u bytes, and is now %s of %u",
                                                              was->name, was->size, now->name, now->size);
}

static bool keeps_bindings(const bd_binding *bindings, size_t count, const bd_module *now, bd_message *why) {
    for (const bd_binding *was = bindings; count > 0; was++, count--) {
        const bd_binding *binding = bd_module_find_binding(now, was->name, NULL);
        bd_message detail;
        if (!binding)
            return bd_explain(why, "'%s' is gone", was->name);
        if (!same_type(was->type, binding->type, &detail))
            return bd_explain(why, "%s %s", bd_describe_binding(now, binding).text, detail.text);
        if (binding->key != was->key || binding->access != was->access)
            return bd_explain(
                why, "%s has another slot, address space or access; it was at @group(%u) @binding(%u)",
                bd_describe_binding(now, binding).text, was->group, was->binding);
    }
    return true;
}

static bool adds_no_bindings(const bd_module *was, const bd_module *now, const bd_binding *bindings,
                             size_t count, bd_message *why) {
    for (size_t i = 0; i < count; i++)
        if (!bd_module_find_binding(was, bindings[i].name, NULL))
            return bd_explain(why, "%s is new", bd_describe_binding(now, &bindings[i]).text);
    return true;
}

static const bd_varying *next_located(const bd_entry_point *entry_point, size_t *cursor) {
    while (*cursor < entry_point->input_count)
        if (!entry_point->inputs[(*cursor)++].builtin)
            return &entry_point->inputs[*cursor - 1];
    return NULL;
}

static bool keeps_vertex_inputs(const bd_entry_point *was, const bd_entry_point *now, bd_message *why) {
    for (size_t i = 0, j = 0;;) {
        const bd_varying *before = next_located(was, &i), *after = next_located(now, &j);
        if (!before && !after)
            return true;
        if (!before || !after || strcmp(before->name, after->name) != 0 ||
            before->type->fingerprint != after->type->fingerprint)
            return bd_explain(why, "the vertex inputs of '%s' differ at '%s'", now->name,
                              (after ? after : before)->name);
    }
}

static bool same_interface(const bd_module *was, const bd_module *now, bd_message *why) {
    for (size_t i = 0; i < was->entry_point_count; i++) {
        const bd_entry_point *before = &was->entry_points[i], *after = NULL;
        for (size_t j = 0; j < now->entry_point_count; j++)
            if (now->entry_points[j].stage == before->stage &&
                strcmp(now->entry_points[j].name, before->name) == 0)
                after = &now->entry_points[j];
        if (!after)
            return bd_explain(why, "entry point '%s' is gone", before->name);
        if (before->stage == BD_STAGE_VERTEX && !keeps_vertex_inputs(before, after, why))
            return false;
        // The program works out how many workgroups to dispatch from the old size.
        if (memcmp(before->workgroup_size, after->workgroup_size, sizeof after->workgroup_size) != 0)
            return bd_explain(why, "the @workgroup_size of '%s' differs", after->name);
    }
    return keeps_bindings(was->bindings, was->binding_count, now, why) &&
           keeps_bindings(was->immediates, was->immediate_count, now, why) &&
           adds_no_bindings(was, now, now->bindings, now->binding_count, why) &&
           adds_no_bindings(was, now, now->immediates, now->immediate_count, why);
}

// ---- The swap ----------------------------------------------------------------------------------

typedef struct swap {
    bd_pipeline_object *pipeline;
    bd_build *build;
} swap;

static bool rebuild_pipelines(bd_gpu *gpu, const bd_program *was, bd_program *now) {
    BD_ARRAY(swap) swaps = {0};
    bool fine = true;
    size_t cursor = 0;
    for (bd_pipeline_object *pipeline; fine && (pipeline = bd_object_next(gpu, BD_KIND_PIPELINE, &cursor));) {
        bd_program *const *old = pipeline->build->programs;
        if (old[0] != was && old[1] != was)
            continue;
        bd_program *const programs[] = {old[0] == was ? now : old[0], old[1] == was ? now : old[1]};
        bd_build *build = BD_ARRAY_RESERVE(&gpu->allocator, swaps, 1) || bd_raise_memory(gpu)
                              ? bd_build_create(gpu, pipeline, pipeline->build->compute, programs)
                              : NULL;
        if ((fine = build != NULL))
            swaps.items[swaps.count++] = (swap){pipeline, build};
    }
    for (size_t i = 0; i < swaps.count; i++) {
        const swap *next = &swaps.items[i];
        bd_build_destroy(gpu, fine ? next->pipeline->build : next->build);
        if (fine)
            next->pipeline->build = next->build;
    }
    BD_ARRAY_FREE(&gpu->allocator, swaps);
    return fine;
}

bool bd_shader_reload(bd_gpu *gpu, const bd_shader *handle, const bd_module_desc *desc) {
    bd_shader_object *shader = bd_accepts(gpu, desc, __func__) ? bd_shader_find(gpu, handle, __func__) : NULL;
    if (!shader)
        return false;
    if (gpu->pass.id)
        return bd_raise(gpu, BD_ERROR_PASS_OPEN,
                        "bd_shader_reload came while pass \"%s\" is open; call bd_pass_end first",
                        gpu->pass.label);
    bd_program *program = bd_program_create(gpu, desc);
    if (!program)
        return false;
    bd_message why;
    const bool swapped = (same_interface(shader->program->module, program->module, &why) ||
                          bd_raise(gpu, BD_ERROR_INTERFACE_CHANGED,
                                   "%s has another interface, so the old shader stays: %s; rebuild the "
                                   "program, or load it as a new shader",
                                   program->module->name, why.text)) &&
                         rebuild_pipelines(gpu, shader->program, program);
    bd_program_release(gpu, swapped ? shader->program : program);
    if (swapped)
        shader->program = program;
    return swapped;
}
