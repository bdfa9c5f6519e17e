// Draws and dispatches: all that the inline calls leave to do.
#include "gpu/record.h"

#include <inttypes.h>
#include <string.h>

// With instanced variants, an instance index is a record's index above the draw's own instance.
enum { MOST_INSTANCES = 1 << BD_INSTANCE_BITS, MOST_INSTANCED_RECORDS = 1 << (31 - BD_INSTANCE_BITS) };
enum { MOST_SINGLES = 16 };

static bool bind_geometry(bd_gpu *gpu, const bd_build *build, bool indexed) {
    const bd_pass_state *pass = &gpu->pass;
    return (pass->vertices_checked || bd_pass_bind_vertices(gpu, build)) &&
           (!indexed || pass->indices_checked || bd_pass_bind_indices(gpu, build));
}

static inline bool check_reach(bd_gpu *gpu, const bd_build *build, bd_mesh mesh, uint64_t instance_end) {
    const bd_pass_state *pass = &gpu->pass;
    const bool indexed = mesh.base & 1;
    const uint64_t end = (mesh.extent >> 32) + (uint32_t)mesh.extent;
    if (!bind_geometry(gpu, build, indexed))
        return false;
    if (indexed && end > pass->index_limit)
        return bd_raise_in_draw(gpu, BD_ERROR_OUT_OF_RANGE,
                                "it needs %" PRIu64 " indices, but buffer \"%s\" holds %" PRIu64
                                "; draw fewer, or set a larger range",
                                end, pass->indices.buffer.object->label, pass->index_limit);
    if (!indexed && end > pass->vertex_limit)
        return bd_pass_fail_vertex_range(gpu, build, false, end);
    return instance_end <= pass->instance_limit || bd_pass_fail_vertex_range(gpu, build, true, instance_end);
}

// Counts a draw or dispatch that does not belong to a run, and finds its pipeline.
static bd_build *begin_work(bd_gpu *gpu) {
    bd_run_close(gpu);
    gpu->pass.draws++;
    bd_build *build = bd_pass_build(gpu);
    if (build && build->desc->layout_only)
        return bd_raise_in_draw(
                   gpu, BD_ERROR_WRONG_PASS,
                   "pipeline \"%s\" is only a layout; call bd_pass_bind, and then draw on your own encoder",
                   build->label),
               NULL;
    return build;
}

static uint64_t take_changes(bd_gpu *gpu) {
    const uint64_t changed = gpu->recorder.changed;
    gpu->recorder.changed = 0;
    bd_lanes_absorb(&gpu->pass, changed);
    return changed;
}

// Makes the next record, which is complete, a draw of this mesh.
static void begin_segment(bd_gpu *gpu, bd_mesh mesh, uint32_t instances, uint32_t first) {
    bd_recorder *recorder = &gpu->recorder;
    const bd_run *run = &gpu->pass.run;
    if (run->variant->kind == BD_VARIANT_INSTANCED) {
        if (run->variant->has_first_instance)
            memcpy(recorder->record + run->variant->first_instance_offset, &first, sizeof first);
        bd_record_draw(gpu, mesh, instances, run->index << BD_INSTANCE_BITS);
    } else {
        recorder->mesh = mesh;
    }
    recorder->record += recorder->stride;
}

// An instanced variant can draw a single instance too, though it merges nothing. So it takes a few such
// draws in a row, or a mix of both kinds would change the pipeline at every draw.
static bool takes_instances(bd_run *run, uint32_t instances, uint32_t first) {
    const bool single = instances == 1 && first == 0;
    if (run->variant->kind == BD_VARIANT_PLAIN)
        return single;
    run->singles = single ? run->singles + 1 : 0;
    return run->singles <= MOST_SINGLES && instances <= MOST_INSTANCES &&
           run->index + 1 < MOST_INSTANCED_RECORDS;
}

// The draw joins the open run if only the run's own values changed, and there is room.
static bool join_run(bd_gpu *gpu, bd_mesh mesh, uint32_t instances, uint32_t first) {
    bd_recorder *recorder = &gpu->recorder;
    bd_pass_state *pass = &gpu->pass;
    if (recorder->record == recorder->last_record || recorder->changed & ~recorder->batched ||
        !takes_instances(&pass->run, instances, first))
        return false;
    bd_build *build = ((bd_pipeline_object *)pass->pipeline.object)->build;
    const bool repeats = mesh.extent == recorder->mesh.extent && mesh.base == recorder->mesh.base;
    if (!repeats) {
        bd_run_end_segment(gpu);
        pass->draws++;
        if (!check_reach(gpu, build, mesh, (uint64_t)first + instances))
            return true;
    }
    if (recorder->changed != recorder->batched) {
        bd_run_carry(gpu, recorder->batched & ~recorder->changed);
        bd_batcher_count(gpu, &build->batcher, recorder->changed, 1);
        pass->run.counted++;
    }
    recorder->changed = 0;
    if (repeats)
        recorder->record += recorder->stride;
    else
        begin_segment(gpu, mesh, instances, first);
    return true;
}

static void draw_alone(bd_gpu *gpu, bd_mesh mesh, uint32_t instances, uint32_t first) {
    bd_build *build = begin_work(gpu);
    if (!build || !check_reach(gpu, build, mesh, (uint64_t)first + instances))
        return;
    const bd_variant *variant = bd_batcher_choose(
        gpu, build, take_changes(gpu), instances != 1 || first != 0,
        instances > MOST_INSTANCES ? "its draws have thousands of instances already" : NULL);
    if (variant && !bd_run_open(gpu, build, variant))
        return;
    if (variant && (variant->kind == BD_VARIANT_PLAIN || gpu->pass.run.index < MOST_INSTANCED_RECORDS)) {
        begin_segment(gpu, mesh, instances, first);
        return;
    }
    bd_run_close(gpu);
    if (bd_pass_bind_plan(gpu, build, &build->plan))
        bd_record_draw(gpu, mesh, instances, first);
}

static void draw(bd_pass handle, bd_mesh mesh, uint32_t instances, uint32_t first) {
    bd_gpu *gpu = (bd_gpu *)handle.recorder;
    const bool takes_calls = bd_pass_takes_calls(handle);
    const bool in_run = takes_calls && handle.recorder->batched;
    if ((!takes_calls || gpu->pass.compute) && !(gpu = bd_pass_enter_render(handle, "a draw")))
        return;
    if (mesh.base == BD_NULL_MESH)
        bd_accepts(gpu, NULL, "a draw");
    else if ((uint32_t)mesh.extent == 0 || instances == 0)
        gpu->pass.draws++;
    else if (!in_run || !join_run(gpu, mesh, instances, first))
        draw_alone(gpu, mesh, instances, first);
}

void bd_recorder_draw(bd_pass pass, bd_mesh mesh) {
    draw(pass, mesh, 1, 0);
}

void bd_pass_draw_instances(bd_pass pass, const bd_draw *vertices, uint32_t count, uint32_t first) {
    draw(pass, bd_mesh_of_draw(vertices), count, first);
}

void bd_pass_draw_indexed_instances(bd_pass pass, const bd_indexed_draw *indices, uint32_t count,
                                    uint32_t first) {
    draw(pass, bd_mesh_of_indexed_draw(indices), count, first);
}

bool bd_pass_bind(bd_pass pass) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    if (!gpu)
        return false;
    if (!gpu->pass.adopted)
        return bd_raise_in_pass(
            gpu, BD_ERROR_WRONG_PASS,
            "bd_pass_bind is for a pass from bd_pass_adopt; here, use Bindery's draws or bd_pass_enter_raw");
    bd_run_close(gpu);
    gpu->pass.draws++;
    const bd_build *build = bd_pass_build(gpu);
    take_changes(gpu);
    const bool bound = build && bd_pass_bind_plan(gpu, build, &build->plan);
    bd_encode(gpu, false);
    return bound && !gpu->spoiled && !gpu->lost;
}

// ---- Dispatches and indirect work --------------------------------------------------------------

static bd_gpu *enter_compute(bd_pass pass, const char *call) {
    bd_gpu *gpu = bd_pass_enter(pass, call);
    if (gpu && !gpu->pass.compute)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                                "%s needs a compute pass; begin one with .compute = true", call),
               NULL;
    if (gpu)
        bd_scope_begin(gpu);
    return gpu;
}

void bd_pass_dispatch(bd_pass pass, uint32_t x, uint32_t y, uint32_t z) {
    bd_gpu *gpu = enter_compute(pass, __func__);
    const bd_build *build = gpu ? begin_work(gpu) : NULL;
    if (!build || x == 0 || y == 0 || z == 0)
        return;
    if (BD_MAX(x, BD_MAX(y, z)) > gpu->limits.maxComputeWorkgroupsPerDimension) {
        bd_raise_in_draw(gpu, BD_ERROR_LIMIT,
                         "it has (%u, %u, %u) workgroups, but the device's maxComputeWorkgroupsPerDimension "
                         "is %u; spread them over more dimensions",
                         x, y, z, gpu->limits.maxComputeWorkgroupsPerDimension);
        return;
    }
    take_changes(gpu);
    if (bd_pass_bind_plan(gpu, build, &build->plan))
        memcpy(bd_pass_record(gpu, BD_COMMAND_DISPATCH)->numbers, (uint32_t[]){x, y, z}, 3 * sizeof x);
}

// `gpu` may be NULL, after an error.
static void record_indirect(bd_gpu *gpu, bd_command_kind kind, bd_buffer buffer, uint64_t offset,
                            uint64_t arguments) {
    bd_build *build = gpu ? begin_work(gpu) : NULL;
    if (!build)
        return;
    const bd_span span = bd_buffer_span(gpu, (bd_range){buffer, offset, arguments * sizeof(uint32_t)},
                                        WGPUBufferUsage_Indirect, 4, "an indirect call");
    if (!span.buffer ||
        (!build->compute && !bind_geometry(gpu, build, kind == BD_COMMAND_DRAW_INDEXED_INDIRECT)))
        return;
    bd_batcher_choose(gpu, build, take_changes(gpu), false, "its draws are indirect");
    if (bd_pass_bind_plan(gpu, build, &build->plan) &&
        bd_scope_use_buffer(gpu, span.buffer, BD_USE_READ, NULL)) {
        bd_command *command = bd_pass_record(gpu, kind);
        command->raw = span.buffer->raw;
        command->offset = offset;
    }
}

void bd_pass_draw_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset) {
    record_indirect(bd_pass_enter_render(pass, __func__), BD_COMMAND_DRAW_INDIRECT, buffer, offset, 4);
}

void bd_pass_draw_indexed_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset) {
    record_indirect(bd_pass_enter_render(pass, __func__), BD_COMMAND_DRAW_INDEXED_INDIRECT, buffer, offset,
                    5);
}

void bd_pass_dispatch_indirect(bd_pass pass, bd_buffer buffer, uint64_t offset) {
    record_indirect(enter_compute(pass, __func__), BD_COMMAND_DISPATCH_INDIRECT, buffer, offset, 3);
}
