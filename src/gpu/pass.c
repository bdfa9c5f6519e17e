// Beginning and ending a pass, and handing out its real encoder.
#include "gpu/record.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

// What the passes of a NULL frame point to, so that they differ from one that was never begun. Nothing writes
// to it.
static bd_recorder nowhere = {.id = BD_NO_PASS};

// The bd_gpu of the open pass, which may be in raw access.
static bd_gpu *find_open(bd_pass pass, const char *call) {
    bd_gpu *gpu = (bd_gpu *)pass.recorder;
    if (!gpu)
        bd_raise_alone(BD_ERROR_STALE_PASS, "a pass is all zero; use the one that bd_pass_begin returns");
    if (!gpu || pass.id == 0)
        return NULL;
    if (pass.id == gpu->pass.id)
        return gpu;
    bd_raise(gpu, BD_ERROR_STALE_PASS, "%s was given a pass that has ended; begin a new one in each frame",
             call);
    return NULL;
}

bd_gpu *bd_pass_enter(bd_pass pass, const char *call) {
    if (bd_pass_takes_calls(pass))
        return (bd_gpu *)pass.recorder;
    bd_gpu *gpu = find_open(pass, call);
    if (gpu && gpu->pass.raw)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                                "%s came during raw access; call bd_pass_leave_raw first", call),
               NULL;
    return gpu && !gpu->lost ? gpu : NULL;
}

bd_gpu *bd_pass_enter_render(bd_pass pass, const char *call) {
    bd_gpu *gpu = bd_pass_enter(pass, call);
    if (gpu && gpu->pass.compute)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                                "%s needs a render pass, and this one has .compute set", call),
               NULL;
    return gpu;
}

void bd_pass_distrust(bd_gpu *gpu) {
    bd_run_close(gpu);
    gpu->pass.dirty = UINT32_MAX;
    gpu->pass.vertices_checked = gpu->pass.indices_checked = false;
}

// ---- Beginning ---------------------------------------------------------------------------------

static void open_pass(bd_gpu *gpu, const char *label) {
    bd_pass_state *pass = &gpu->pass;
    memset(pass, 0, offsetof(bd_pass_state, recording));
    pass->id = bd_next_serial(gpu);
    gpu->passes_begun++;
    if (label)
        bd_label_copy(pass->label, label);
    else
        snprintf(pass->label, sizeof pass->label, "#%u", gpu->passes_begun);
    bd_scope_begin(gpu);
}

static bd_pass hand_out(bd_gpu *gpu, bool opened) {
    if (!opened)
        gpu->pass.id = 0;
    gpu->recorder.id = opened && !gpu->lost ? gpu->pass.id : BD_NO_PASS;
    gpu->recorder.mesh = BD_NO_MESH;
    return (bd_pass){&gpu->recorder, gpu->pass.id};
}

bd_pass bd_pass_begin(bd_frame *frame, const bd_pass_desc *desc) {
    static const bd_pass_desc DEFAULTS;
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    if (!gpu)
        return (bd_pass){.recorder = &nowhere};
    desc = desc ? desc : &DEFAULTS;
    open_pass(gpu, desc->label);
    return hand_out(gpu, bd_targets_open(gpu, desc));
}

bd_pass bd_pass_adopt(bd_frame *frame, WGPURenderPassEncoder encoder) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    if (!gpu || !bd_accepts(gpu, encoder, __func__))
        return (bd_pass){.recorder = &nowhere};
    open_pass(gpu, "adopted");
    wgpuRenderPassEncoderAddRef(encoder);
    gpu->pass.encoding.render = encoder;
    gpu->pass.adopted = true;
    return hand_out(gpu, true);
}

// ---- Ending ------------------------------------------------------------------------------------

void bd_pass_drop(bd_gpu *gpu) {
    gpu->pass.dropped = true;
    bd_queries_forget(gpu);
}

void bd_pass_close(bd_gpu *gpu) {
    bd_pass_state *pass = &gpu->pass;
    bd_run_close(gpu);
    if (pass->in_query)
        bd_pass_record(gpu, BD_COMMAND_END_OCCLUSION);
    for (; pass->label_depth > 0; pass->label_depth--)
        bd_pass_record(gpu, BD_COMMAND_POP_LABEL);
    bd_encode(gpu, true);

    for (uint64_t used = pass->shortcuts_used; used; used &= used - 1)
        gpu->recorder.shortcuts[bd_lowest_bit(used)].key = 0;
    for (size_t i = 0; i < BD_MAX_GROUPS; i++)
        BD_RELEASE(gpu, BindGroup, pass->raw_groups[i].raw);
    *(pass->compute ? &gpu->stats.dispatches : &gpu->stats.draws_asked) += pass->draws;
    gpu->stats.groups_bound += pass->groups_bound;
    gpu->recorder.changed = 0;
    hand_out(gpu, false);
}

void bd_pass_end(bd_pass pass) {
    bd_gpu *gpu = find_open(pass, __func__);
    if (!gpu)
        return;
    const char *missing = gpu->pass.raw           ? "bd_pass_leave_raw"
                          : gpu->pass.in_query    ? "bd_pass_end_occlusion"
                          : gpu->pass.label_depth ? "bd_pass_pop_label"
                                                  : NULL;
    if (missing)
        bd_raise_in_pass(gpu, BD_ERROR_UNBALANCED,
                         "it ended with no call of %s; make that call before bd_pass_end", missing);
    bd_pass_close(gpu);
}

static void free_recording(bd_gpu *gpu) {
    BD_ARRAY_FREE(&gpu->allocator, gpu->pass.recording.commands);
    BD_ARRAY_FREE(&gpu->allocator, gpu->pass.recording.words);
}

void bd_pass_trim(bd_gpu *gpu) {
    enum { SMALL = 4096 };
    bd_recording *recording = &gpu->pass.recording;
    if (gpu->submission % BD_IDLE_LIFETIME != 0)
        return;
    if (BD_MAX(recording->commands.capacity, recording->words.capacity) >
        BD_MAX(recording->recent_peak * 4, SMALL))
        free_recording(gpu);
    recording->recent_peak = 0;
}

void bd_pass_free(bd_gpu *gpu) {
    free_recording(gpu);
    BD_ARRAY_FREE(&gpu->allocator, gpu->pass.recording.labels);
    BD_ARRAY_FREE(&gpu->allocator, gpu->pass.texture_uses);
}

// ---- Raw access --------------------------------------------------------------------------------

static const bd_encoding *enter_raw(bd_pass pass, bool compute, const char *call) {
    static const bd_encoding NONE;
    bd_gpu *gpu = bd_pass_enter(pass, call);
    if (!gpu)
        return &NONE;
    if (gpu->pass.compute != compute)
        return bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                                "%s does not fit this pass; call bd_pass_enter_raw%s", call,
                                compute ? "" : "_compute"),
               &NONE;
    bd_encode(gpu, false);
    gpu->pass.raw = true;
    gpu->recorder.id = BD_NO_PASS;
    return &gpu->pass.encoding;
}

WGPURenderPassEncoder bd_pass_enter_raw(bd_pass pass) {
    return enter_raw(pass, false, __func__)->render;
}

WGPUComputePassEncoder bd_pass_enter_raw_compute(bd_pass pass) {
    return enter_raw(pass, true, __func__)->compute;
}

void bd_pass_leave_raw(bd_pass pass) {
    bd_gpu *gpu = find_open(pass, __func__);
    if (!gpu)
        return;
    if (!gpu->pass.raw) {
        bd_raise_in_pass(gpu, BD_ERROR_UNBALANCED, "bd_pass_leave_raw came without bd_pass_enter_raw");
        return;
    }
    gpu->pass.raw = false;
    gpu->recorder.id = gpu->lost ? BD_NO_PASS : pass.id;
    bd_guard_begin(gpu);
    bd_encode_restore(gpu);
    bd_guard_passed(gpu, "pass", gpu->pass.label);
}
