// Turning a recorded pass into calls on WebGPU's encoders.
#include "gpu/record.h"

#include <string.h>

enum {
    // Lavapipe crashes at about 65,000 bind group changes in one pass, so a long one is ended and resumed.
    GROUPS_PER_PASS = 16384,
    // An indirect draw has a fixed cost that only this many draws repay.
    FEWEST_MULTI_DRAWS = 512,
};

// ---- Commands ----------------------------------------------------------------------------------

static const uint32_t *words_of(const bd_gpu *gpu, const bd_command *command) {
    return gpu->pass.recording.words.items + command->offset;
}

static void encode_compute(const bd_gpu *gpu, WGPUComputePassEncoder pass, const bd_command *command) {
    const uint32_t *numbers = command->numbers;
    switch (command->kind) {
    case BD_COMMAND_PIPELINE:
        if (command->raw)
            wgpuComputePassEncoderSetPipeline(pass, command->raw);
        break;
    case BD_COMMAND_IMMEDIATES:
        bd_native_set_immediates(NULL, pass, command->detail, words_of(gpu, command),
                                 (uint32_t)command->size);
        break;
    case BD_COMMAND_DISPATCH:
        wgpuComputePassEncoderDispatchWorkgroups(pass, numbers[0], numbers[1], numbers[2]);
        break;
    case BD_COMMAND_DISPATCH_INDIRECT:
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, command->raw, command->offset);
        break;
    case BD_COMMAND_PUSH_LABEL:
        wgpuComputePassEncoderPushDebugGroup(pass, bd_string_view((const char *)words_of(gpu, command)));
        break;
    case BD_COMMAND_POP_LABEL: wgpuComputePassEncoderPopDebugGroup(pass); break;
    default:
        wgpuComputePassEncoderSetBindGroup(pass, command->kind - BD_COMMAND_GROUP, command->raw,
                                           command->detail, words_of(gpu, command));
    }
}

[[gnu::always_inline]] static inline void encode_render(const bd_gpu *gpu, WGPURenderPassEncoder pass,
                                                        const bd_command *command) {
    const uint32_t *numbers = command->numbers;
    const float *reals = command->reals;
    switch (command->kind) {
    case BD_COMMAND_PIPELINE:
        if (command->raw)
            wgpuRenderPassEncoderSetPipeline(pass, command->raw);
        break;
    case BD_COMMAND_IMMEDIATES:
        bd_native_set_immediates(pass, NULL, command->detail, words_of(gpu, command),
                                 (uint32_t)command->size);
        break;
    case BD_COMMAND_INDICES:
        wgpuRenderPassEncoderSetIndexBuffer(pass, command->raw, (WGPUIndexFormat)command->detail,
                                            command->offset, command->size);
        break;
    case BD_COMMAND_VIEWPORT:
        wgpuRenderPassEncoderSetViewport(pass, reals[0], reals[1], reals[2], reals[3], reals[4], reals[5]);
        break;
    case BD_COMMAND_SCISSOR:
        wgpuRenderPassEncoderSetScissorRect(pass, numbers[0], numbers[1], numbers[2], numbers[3]);
        break;
    case BD_COMMAND_BLEND_CONSTANT:
        wgpuRenderPassEncoderSetBlendConstant(pass, &(WGPUColor){reals[0], reals[1], reals[2], reals[3]});
        break;
    case BD_COMMAND_STENCIL_REFERENCE: wgpuRenderPassEncoderSetStencilReference(pass, numbers[0]); break;
    case BD_COMMAND_DRAW:
        wgpuRenderPassEncoderDraw(pass, numbers[0], numbers[1], numbers[2], numbers[3]);
        break;
    case BD_COMMAND_DRAW_INDEXED:
        wgpuRenderPassEncoderDrawIndexed(pass, numbers[0], numbers[1], numbers[2], (int32_t)numbers[3],
                                         numbers[4]);
        break;
    case BD_COMMAND_DRAW_INDIRECT:
        wgpuRenderPassEncoderDrawIndirect(pass, command->raw, command->offset);
        break;
    case BD_COMMAND_DRAW_INDEXED_INDIRECT:
        wgpuRenderPassEncoderDrawIndexedIndirect(pass, command->raw, command->offset);
        break;
    case BD_COMMAND_BEGIN_OCCLUSION: wgpuRenderPassEncoderBeginOcclusionQuery(pass, numbers[0]); break;
    case BD_COMMAND_END_OCCLUSION: wgpuRenderPassEncoderEndOcclusionQuery(pass); break;
    case BD_COMMAND_PUSH_LABEL:
        wgpuRenderPassEncoderPushDebugGroup(pass, bd_string_view((const char *)words_of(gpu, command)));
        break;
    case BD_COMMAND_POP_LABEL: wgpuRenderPassEncoderPopDebugGroup(pass); break;
    default:
        if (command->kind >= BD_COMMAND_VERTICES)
            wgpuRenderPassEncoderSetVertexBuffer(pass, command->kind - BD_COMMAND_VERTICES, command->raw,
                                                 command->offset, command->size);
        else
            wgpuRenderPassEncoderSetBindGroup(pass, command->kind - BD_COMMAND_GROUP, command->raw,
                                              command->detail, words_of(gpu, command));
    }
}

static void encode_command(const bd_gpu *gpu, const bd_command *command) {
    const bd_encoding *encoding = &gpu->pass.encoding;
    if (encoding->render)
        encode_render(gpu, encoding->render, command);
    else
        encode_compute(gpu, encoding->compute, command);
}

// Keeps what a resumed or overwritten pass must be told again.
static void remember(bd_gpu *gpu, const bd_command *command) {
    bd_encoding *encoding = &gpu->pass.encoding;
    bd_recording *recording = &gpu->pass.recording;
    const uint32_t kind = command->kind;
    if (kind < BD_COMMAND_DRAW) {
        encoding->state[kind] = *command;
        encoding->state_set |= UINT64_C(1) << kind;
        encoding->groups_bound += kind >= BD_COMMAND_GROUP && kind < BD_COMMAND_VERTICES;
        if (kind == BD_COMMAND_PIPELINE) // The last one's immediates may not fit it.
            encoding->state_set &= ~(UINT64_C(1) << BD_COMMAND_IMMEDIATES);
    } else if (kind <= BD_COMMAND_DRAW_INDEXED_INDIRECT) {
        gpu->stats.draws_issued++;
    } else if (kind == BD_COMMAND_BEGIN_OCCLUSION || kind == BD_COMMAND_END_OCCLUSION) {
        encoding->in_query = kind == BD_COMMAND_BEGIN_OCCLUSION;
    } else if (kind == BD_COMMAND_POP_LABEL) {
        recording->labels.count--;
    } else if (kind == BD_COMMAND_PUSH_LABEL &&
               !BD_ARRAY_PUSH(&gpu->allocator, recording->labels, *command)) {
        bd_frame_spoil(gpu);
    }
}

static bool may_start_multi_draw(const bd_command *first, size_t available) {
    return available >= FEWEST_MULTI_DRAWS && first[FEWEST_MULTI_DRAWS - 1].kind == first->kind &&
           first[1].kind == first->kind;
}

// Issues the draws from `first` on as one call, and returns how many; 0 if they are too few.
static size_t encode_multi_draw(bd_gpu *gpu, const bd_command *first, size_t available) {
    if (!may_start_multi_draw(first, available) || !gpu->has_multi_draw)
        return 0;
    const bool indexed = first->kind == BD_COMMAND_DRAW_INDEXED;
    const size_t size = (indexed ? 5 : 4) * sizeof(uint32_t);
    size_t count = 1;
    for (available = BD_MIN(available, BD_LARGEST_CHUNK / 32);
         count < available && first[count].kind == first->kind;)
        count++;
    const bd_streamed room =
        count >= FEWEST_MULTI_DRAWS ? bd_stream_take(gpu, count * size, 16) : (bd_streamed){0};
    if (!room.buffer)
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (indexed)
            memcpy(room.staged.memory + i * size, first[i].numbers, 5 * sizeof(uint32_t));
        else
            memcpy(room.staged.memory + i * size, first[i].numbers, 4 * sizeof(uint32_t));
    }
    bd_native_multi_draw(gpu->pass.encoding.render, indexed, room.buffer->raw, room.offset, (uint32_t)count);
    gpu->stats.draws_issued++;
    return count;
}

// ---- The real pass -----------------------------------------------------------------------------

static void begin_compute(bd_pass_state *pass, WGPUCommandEncoder encoder, uint32_t start_query) {
    const bd_compute_timestamps timestamps = {.querySet = pass->targets.timestamps,
                                              .beginningOfPassWriteIndex = start_query,
                                              .endOfPassWriteIndex = pass->targets.first_timestamp + 1};
    pass->encoding.compute = wgpuCommandEncoderBeginComputePass(
        encoder, &(WGPUComputePassDescriptor){.label = bd_string_view(pass->label),
                                              .timestampWrites = timestamps.querySet ? &timestamps : NULL});
}

static void begin_render(bd_pass_state *pass, WGPUCommandEncoder encoder, uint32_t start_query) {
    const bd_targets *targets = &pass->targets;
    const bd_render_timestamps timestamps = {.querySet = targets->timestamps,
                                             .beginningOfPassWriteIndex = start_query,
                                             .endOfPassWriteIndex = targets->first_timestamp + 1};
    pass->encoding.render = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){
                     .label = bd_string_view(pass->label),
                     .colorAttachmentCount = targets->color_count,
                     .colorAttachments = targets->colors,
                     .depthStencilAttachment = targets->depth.view ? &targets->depth : NULL,
                     .occlusionQuerySet = targets->occlusion,
                     .timestampWrites = timestamps.querySet ? &timestamps : NULL,
                 });
    // WebGPU starts it at zero, but wgpu-native refuses a draw that reads it before it is set.
    wgpuRenderPassEncoderSetBlendConstant(pass->encoding.render, &(WGPUColor){0});
}

// A pass that may be resumed stores its targets, and one that is resumed loads them.
static void adjust(WGPULoadOp *load, WGPUStoreOp *store, bool resumed) {
    if (*store)
        *store = WGPUStoreOp_Store;
    if (*load && resumed)
        *load = WGPULoadOp_Load;
}

static void begin_real_pass(bd_gpu *gpu, bool may_resume, bool resumed) {
    bd_pass_state *pass = &gpu->pass;
    bd_targets *targets = &pass->targets;
    if (may_resume) {
        for (size_t i = 0; i < targets->color_count; i++)
            adjust(&targets->colors[i].loadOp, &targets->colors[i].storeOp, resumed);
        adjust(&targets->depth.depthLoadOp, &targets->depth.depthStoreOp, resumed);
        adjust(&targets->depth.stencilLoadOp, &targets->depth.stencilStoreOp, resumed);
    }
    (pass->compute ? begin_compute : begin_render)(
        pass, bd_frame_encoder(gpu), resumed ? WGPU_QUERY_SET_INDEX_UNDEFINED : targets->first_timestamp);
    pass->encoding.groups_bound = 0;
}

static void end_real_pass(bd_pass_state *pass) {
    bd_encoding *encoding = &pass->encoding;
    if (encoding->compute) {
        wgpuComputePassEncoderEnd(encoding->compute);
        wgpuComputePassEncoderRelease(encoding->compute);
    } else if (encoding->render) {
        if (!pass->adopted)
            wgpuRenderPassEncoderEnd(encoding->render);
        wgpuRenderPassEncoderRelease(encoding->render);
    }
    encoding->render = NULL;
    encoding->compute = NULL;
}

static bool is_abandoned(const bd_gpu *gpu) {
    return gpu->spoiled || gpu->lost || gpu->pass.dropped;
}

void bd_encode_restore(bd_gpu *gpu) {
    const bd_pass_state *pass = &gpu->pass;
    if (is_abandoned(gpu))
        return;
    if (!pass->compute && !pass->adopted) {
        const uint32_t width = pass->targets.width, height = pass->targets.height;
        const bd_command defaults[] = {
            {.kind = BD_COMMAND_VIEWPORT, .reals = {0, 0, (float)width, (float)height, 0, 1}},
            {.kind = BD_COMMAND_SCISSOR, .numbers = {0, 0, width, height}},
            {.kind = BD_COMMAND_BLEND_CONSTANT},
            {.kind = BD_COMMAND_STENCIL_REFERENCE}};
        for (size_t i = 0; i < BD_COUNT(defaults); i++)
            encode_command(gpu, &defaults[i]);
    }
    for (uint64_t set = pass->encoding.state_set; set; set &= set - 1)
        encode_command(gpu, &pass->encoding.state[bd_lowest_bit(set)]);
}

// Ends the query and the labels that are open on the real pass, so that it can end.
static void unwind(bd_gpu *gpu) {
    if (gpu->pass.encoding.in_query)
        encode_command(gpu, &(bd_command){.kind = BD_COMMAND_END_OCCLUSION});
    for (size_t i = 0; i < gpu->pass.recording.labels.count; i++)
        encode_command(gpu, &(bd_command){.kind = BD_COMMAND_POP_LABEL});
}

static void resume(bd_gpu *gpu) {
    const bd_recording *recording = &gpu->pass.recording;
    unwind(gpu);
    end_real_pass(&gpu->pass);
    begin_real_pass(gpu, true, true);
    for (size_t i = 0; i < recording->labels.count; i++)
        encode_command(gpu, &recording->labels.items[i]);
    bd_encode_restore(gpu);
}

// State needs no remembering in a render pass that is encoded in one piece, which leaves little to do
// for most commands. Returns the first from `next` on that needs more.
static size_t encode_plain_commands(bd_gpu *gpu, size_t next) {
    const bd_command *commands = gpu->pass.recording.commands.items;
    const size_t count = gpu->pass.recording.commands.count;
    WGPURenderPassEncoder pass = gpu->pass.encoding.render;
    for (; next < count && commands[next].kind <= BD_COMMAND_DRAW_INDEXED; next++) {
        if (commands[next].kind >= BD_COMMAND_DRAW) {
            if (may_start_multi_draw(&commands[next], count - next))
                break;
            gpu->stats.draws_issued++;
        }
        encode_render(gpu, pass, &commands[next]);
    }
    return next;
}

static void encode_commands(bd_gpu *gpu, bool one_piece) {
    const bd_pass_state *pass = &gpu->pass;
    const size_t count = pass->recording.commands.count;
    for (size_t i = 0; i < count && !gpu->spoiled;) {
        if (one_piece && !pass->compute && (i = encode_plain_commands(gpu, i)) == count)
            break;
        const bd_command *command = &pass->recording.commands.items[i];
        if (pass->encoding.groups_bound > GROUPS_PER_PASS && !pass->encoding.in_query && !pass->adopted)
            resume(gpu);
        const bool direct = command->kind == BD_COMMAND_DRAW || command->kind == BD_COMMAND_DRAW_INDEXED;
        const size_t merged = direct ? encode_multi_draw(gpu, command, count - i) : 0;
        if (merged == 0) {
            encode_command(gpu, command);
            remember(gpu, command);
        }
        i += BD_MAX(merged, 1);
    }
}

void bd_encode(bd_gpu *gpu, bool last) {
    bd_pass_state *pass = &gpu->pass;
    bd_recording *recording = &pass->recording;
    bd_run_close(gpu);
    bd_guard_begin(gpu);
    const bool one_piece = last && !bd_pass_is_encoding(pass) && pass->groups_bound <= GROUPS_PER_PASS;
    // Raw access needs a real pass even when the frame is lost already.
    if (!bd_pass_is_encoding(pass) && (!last || !is_abandoned(gpu)))
        begin_real_pass(gpu, !one_piece, false);
    if (!is_abandoned(gpu))
        encode_commands(gpu, one_piece);
    recording->recent_peak =
        BD_MAX(recording->recent_peak, BD_MAX(recording->commands.count, recording->words.count));
    recording->commands.count = 0;
    if (last) {
        if (!pass->adopted)
            unwind(gpu);
        end_real_pass(pass);
        recording->words.count = recording->labels.count = 0;
    }
    bd_guard_passed(gpu, "pass", pass->label);
}
