// Passes, and all that is called inside them.
#include "base/memory.h"
#include "safety/chaos.h"

#include <string.h>

static bd_pass some_pass(chaos_world *world) {
    return one_in(world, 200) ? world->old_pass : world->pass;
}

static bd_texture some_texture(chaos_world *world, chaos_place usual) {
    return HANDLE(bd_texture, one_in(world, 25) ? between(world, COLOR, OTHER_VIEW) : usual);
}

// ---- Beginning and ending ----------------------------------------------------------------------

static bool adopt(chaos_world *world) {
    const bd_texture target = {world->ids[COLOR]};
    const WGPURenderPassColorAttachment color = {.view = CALL(bd_texture_raw_view(world->gpu, target)),
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Load,
                                                 .storeOp = WGPUStoreOp_Store};
    WGPUCommandEncoder encoder = CALL(bd_frame_raw(world->frame));
    if (!encoder || !color.view)
        return false;
    world->excused = true;
    world->adopted = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &color});
    world->pass = CALL(bd_pass_adopt(world->frame, world->adopted));
    world->pipeline = (chaos_place)ONE_OF(PLAIN, LAYOUT_ONLY);
    return world->in_pass = true;
}

void chaos_begin_pass(chaos_world *world) {
    if (one_in(world, 40) && adopt(world))
        return;
    const chaos_place pipeline = one_in(world, 5) ? COMPUTE : between(world, PLAIN, SUPPLIED);
    bd_pass_desc desc = {.label = some_name(world, "pass"),
                         .compute = pipeline == COMPUTE,
                         .clear.r = some_real(world, 0),
                         .keep = one_in(world, 2),
                         .targets[0].discard = is_wild(world),
                         .depth = {.clear = &(float){some_real(world, 1)},
                                   .clear_stencil = some_number(world, 0),
                                   .keep = one_in(world, 2),
                                   .discard = is_wild(world),
                                   .read_only = is_wild(world)},
                         .depth_only = pipeline == SHADOW,
                         .occlusion.id =
                             pipeline != COMPUTE && one_in(world, 3) ? some_id(world, OCCLUSION) : 0,
                         .timestamps.id = one_in(world, 6) ? some_id(world, TIMESTAMPS) : 0,
                         .first_timestamp = some_number(world, 0)};
    if (pipeline == SMOOTH || one_in(world, 20))
        desc.target = some_texture(world, pipeline == SMOOTH ? MULTISAMPLED : FOLLOWER);
    if (pipeline == SMOOTH || is_wild(world))
        desc.targets[0].resolve = some_texture(world, COLOR);
    if (pipeline == MESH || pipeline == SHADOW || is_wild(world))
        desc.depth.texture = some_texture(world, pipeline == MESH ? STENCIL : DEPTH);
    if (pipeline == TWO_TARGETS || is_wild(world))
        desc.targets[is_wild(world) ? 7 : 2].texture = some_texture(world, INTEGERS);
    const bd_pass pass =
        CALL(bd_pass_begin(is_wild(world) ? world->old_frame : world->frame, is_wild(world) ? NULL : &desc));
    if (pass.id || !world->in_pass) {
        world->pass = pass;
        world->pipeline = pipeline;
        world->in_pass = pass.id != 0;
    }
}

void chaos_end_pass(chaos_world *world) {
    CALL(bd_pass_end(world->pass));
    if (world->adopted) {
        wgpuRenderPassEncoderEnd(world->adopted);
        wgpuRenderPassEncoderRelease(world->adopted);
    }
    world->adopted = NULL;
    world->old_pass = world->pass;
    world->in_pass = false;
}

// ---- Setting -----------------------------------------------------------------------------------

static void set_variable(chaos_world *world, chaos_variable variable) {
    static const chaos_place SUITED[VARIABLE_COUNT] = {
        [SCENE] = UNIFORMS,      [OBJECT] = ANY_BUFFER, [LIST] = LARGE_BUFFER, [SUMS] = STORAGE,
        [COUNTS] = OTHER_BUFFER, [PHOTO] = PICTURE,     [FILTER] = LINEAR,     [COMPARER] = COMPARING,
        [CANVAS] = IMAGE,        [SHADOWS] = DEPTH,     [CUBE] = LAYERS};
    const bd_pass pass = some_pass(world);
    const bd_slot *slot = some_slot(world, variable);
    const chaos_place place = SUITED[variable];
    if (place > OTHER_VIEW)
        CALL(bd_pass_set_sampler(
            pass, slot, HANDLE(bd_sampler, is_wild(world) ? between(world, LINEAR, COMPARING) : place)));
    else if (place > IMPORTED_BUFFER)
        CALL(bd_pass_set_texture(pass, slot, some_texture(world, place)));
    else if (one_in(world, variable == PUSHED ? 100 : 4))
        CALL(bd_pass_set_buffer(
            pass, slot, some_range(world, one_in(world, 6) ? between(world, 0, IMPORTED_BUFFER) : place)));
    else if (variable == LIST || variable == SUMS)
        CALL(bd_pass_set_array(pass, slot, some_data(world), (size_t)some_size(world, 1 + below(world, 40))));
    else
        CALL(bd_pass_set_value(pass, slot, some_data(world)));
}

static void set_vertices(chaos_world *world, uint32_t index) {
    const size_t size = (size_t)some_size(world, 256);
    void *memory = NULL;
    if (one_in(world, 4))
        memory = CALL(bd_pass_stream_vertices(some_pass(world), some_number(world, index), size));
    else
        CALL(bd_pass_set_vertices(
            some_pass(world), some_number(world, index),
            some_range(world, one_in(world, 6) ? between(world, 0, IMPORTED_BUFFER) : VERTICES)));
    if (memory)
        memset(memory, 0, size);
}

static void set_indices(chaos_world *world) {
    const WGPUIndexFormat format =
        some_enum(world, (uint32_t)ONE_OF(WGPUIndexFormat_Uint16, WGPUIndexFormat_Uint32));
    const size_t count = (size_t)some_size(world, 9);
    void *memory = NULL;
    if (one_in(world, 4))
        memory = CALL(bd_pass_stream_indices(some_pass(world), count, format));
    else
        CALL(bd_pass_set_indices(some_pass(world), some_range(world, one_in(world, 6) ? ODD_BUFFER : INDICES),
                                 format));
    if (memory)
        memset(memory, 0, count * (format == WGPUIndexFormat_Uint16 ? 2 : 4));
}

static void set_raw_group(chaos_world *world) {
    const uint32_t offsets[2] = {some_number(world, 256)};
    world->excused |= offsets[0] > 256; // Only WebGPU knows the size of the group's buffer.
    CALL(bd_pass_set_raw_group(some_pass(world), some_number(world, 0),
                               is_wild(world) ? NULL : world->raw_group, offsets,
                               is_wild(world) ? below(world, 3) : 1));
}

static void set_path(chaos_world *world) {
    static const char *const PATHS[] = {"object.at", "object.tint.y", "list[3].x", "sums[70000]",
                                        "pushed.w",  "photo",         "counts.x",  "list[99999999].x"};
    const double numbers[] = {some_real(world, 1), 0};
    CALL(bd_pass_set_path(some_pass(world), &(bd_shader){.id = some_id(world, SHADER)},
                          some_name(world, PATHS[below(world, BD_COUNT(PATHS))]), numbers,
                          1 + one_in(world, 4)));
}

static void use_raw(chaos_world *world) {
    const bd_pass pass = some_pass(world);
    WGPURenderPassEncoder render = NULL;
    if ((world->pipeline == COMPUTE) != is_wild(world))
        CALL(bd_pass_enter_raw_compute(pass));
    else if ((render = CALL(bd_pass_enter_raw(pass))))
        wgpuRenderPassEncoderSetScissorRect(render, 0, 0, 1, 1);
    if (one_in(world, 3))
        chaos_use_resources(world);
    if (!is_wild(world))
        CALL(bd_pass_leave_raw(pass));
}

void chaos_use_pass(chaos_world *world) {
    const bd_pass pass = some_pass(world);
    const float depths[] = {some_real(world, 0), some_real(world, 1)};
    switch (below(world, 20)) {
    case 0: CALL(bd_pass_set_pipeline(pass, HANDLE(bd_pipeline, between(world, PLAIN, COMPUTE)))); break;
    case 1: CALL(bd_pass_set_group(pass, HANDLE(bd_group, between(world, GROUP, OTHER_GROUP)))); break;
    case 2: set_vertices(world, below(world, 3)); break;
    case 3: set_indices(world); break;
    case 4: set_raw_group(world); break;
    case 5: set_path(world); break;
    case 6:
        CALL(bd_pass_set_viewport(pass, &(bd_viewport){some_real(world, 0), some_real(world, 0),
                                                       some_real(world, 8), some_real(world, 8), depths}));
        break;
    case 7:
        CALL(bd_pass_set_scissor(pass, (bd_rectangle){some_number(world, 1), some_number(world, 1),
                                                      some_number(world, 8), some_number(world, 80)}));
        break;
    case 8: CALL(bd_pass_set_blend_constant(pass, (WGPUColor){.r = some_real(world, 1)})); break;
    case 9: CALL(bd_pass_set_stencil_reference(pass, some_number(world, 1))); break;
    case 10: CALL(bd_pass_begin_occlusion(pass, some_number(world, below(world, 3)))); break;
    case 11: CALL(bd_pass_end_occlusion(pass)); break;
    case 12: CALL(bd_pass_push_label(pass, some_name(world, "label"))); break;
    case 13: CALL(bd_pass_pop_label(pass)); break;
    case 14: use_raw(world); break;
    case 15: one_in(world, 2) ? (void)CALL(bd_pass_bind(pass)) : CALL(bd_pass_leave_raw(pass)); break;
    default: set_variable(world, below(world, VARIABLE_COUNT));
    }
}

// ---- Drawing -----------------------------------------------------------------------------------

typedef enum draw_kind {
    DIRECT,
    INDEXED,
    INSTANCES,
    INDEXED_INSTANCES,
    INDIRECT,
    INDEXED_INDIRECT,
    KIND_COUNT
} draw_kind;

// A vast count with no buffer to bound it is no mistake, only slow.
static uint32_t some_count(chaos_world *world, uint32_t usual) {
    return some_number(world, usual) % 300;
}

static void draw(chaos_world *world, draw_kind kind, uint32_t count) {
    const bd_pass pass = some_pass(world);
    const bd_draw direct = {some_count(world, count), some_number(world, 0)};
    const bd_indexed_draw indexed = {some_number(world, count), some_number(world, 0),
                                     (int32_t)some_number(world, 0)};
    const bd_buffer arguments = HANDLE(bd_buffer, ARGUMENTS);
    switch (kind) {
    case DIRECT: CALL(bd_pass_draw(pass, one_in(world, 500) ? NULL : &direct)); break;
    case INDEXED: CALL(bd_pass_draw_indexed(pass, one_in(world, 500) ? NULL : &indexed)); break;
    case INSTANCES:
        CALL(bd_pass_draw_instances(pass, &direct, some_count(world, 2), some_number(world, 1)));
        break;
    case INDEXED_INSTANCES:
        CALL(bd_pass_draw_indexed_instances(pass, &indexed, some_count(world, 2), some_number(world, 0)));
        break;
    case INDIRECT: CALL(bd_pass_draw_indirect(pass, arguments, some_size(world, 16))); break;
    default: CALL(bd_pass_draw_indexed_indirect(pass, arguments, some_size(world, 20)));
    }
}

static void dispatch(chaos_world *world) {
    if (one_in(world, 4))
        CALL(bd_pass_dispatch_indirect(some_pass(world), HANDLE(bd_buffer, ARGUMENTS), some_size(world, 4)));
    else
        CALL(bd_pass_dispatch(some_pass(world), some_number(world, 2), some_number(world, 1), 1));
}

static void set_everything(chaos_world *world) {
    const chaos_place pipeline = world->pipeline;
    CALL(bd_pass_set_pipeline(some_pass(world), HANDLE(bd_pipeline, pipeline)));
    for (chaos_variable variable = 0; variable < VARIABLE_COUNT; variable++)
        if (variable <= OBJECT || pipeline == TEXTURED || pipeline == COMPUTE || variable == SUMS ||
            variable == PUSHED)
            set_variable(world, variable);
    if (pipeline == SUPPLIED)
        set_raw_group(world);
    for (uint32_t index = 0; pipeline >= MESH && pipeline <= SHADOW && index < 2; index++)
        set_vertices(world, index);
    if (pipeline != COMPUTE)
        set_indices(world);
}

// A series of draws or dispatches between which one value changes, and now and then anything else.
void chaos_draw(chaos_world *world) {
    // A dispatch after a setter's error is dropped in silence, so only those of a faultless series count.
    const uint64_t errors = bd_gpu_error_count(world->gpu);
    const bool fresh = !one_in(world, 4) && world->in_pass;
    if (fresh)
        set_everything(world);
    const draw_kind kind = one_in(world, 2) ? DIRECT : below(world, KIND_COUNT);
    const bool alternates = one_in(world, 3);
    for (uint32_t left = (uint32_t)(one_in(world, 40) ? 150 : ONE_OF(1, 1, 2, 4, 12)); left > 0; left--) {
        if (one_in(world, 40))
            (one_in(world, 2) ? chaos_use_pass : chaos_use_resources)(world);
        if (one_in(world, 400))
            chaos_destroy(world, between(world, 0, COMPARING));
        CALL(bd_pass_set_value(some_pass(world), &world->slots[OBJECT], some_data(world)));
        if ((world->pipeline == COMPUTE) != one_in(world, 200))
            dispatch(world), world->frame_dispatches += fresh && bd_gpu_error_count(world->gpu) == errors;
        else
            draw(world, kind, alternates ? 3 + left % 2 : 3);
    }
}
