#include "gpu/device.h"

bd_gpu *bd_frame_gpu(const bd_frame *frame) {
    return frame ? frame->gpu : NULL;
}

static bool is_open(bd_frame *frame, const char *call) {
    if (!frame)
        return false;
    if (frame == frame->gpu->frame)
        return true;
    frame->retired = true;
    return bd_raise(frame->gpu, BD_ERROR_STALE_FRAME,
                    "%s was given a frame that has ended; use the one that is being drawn", call);
}

bd_gpu *bd_frame_enter(bd_frame *frame, const char *call) {
    if (!is_open(frame, call) || frame->gpu->lost)
        return NULL;
    if (!frame->gpu->uploaded)
        return frame->gpu;
    bd_raise(frame->gpu, BD_ERROR_UNBALANCED,
             "%s came after bd_frame_upload; submit your encoder and call bd_frame_end", call);
    return NULL;
}

bd_gpu *bd_frame_enter_between_passes(bd_frame *frame, const char *call) {
    bd_gpu *gpu = bd_frame_enter(frame, call);
    if (!gpu || !gpu->pass.id)
        return gpu;
    bd_raise(gpu, BD_ERROR_PASS_OPEN, "%s came while pass \"%s\" is open; call bd_pass_end first", call,
             gpu->pass.label);
    return NULL;
}

void bd_frame_spoil(bd_gpu *gpu) {
    if (!gpu->spoiled)
        bd_raise(gpu, BD_ERROR_OUT_OF_MEMORY, "the allocator has no memory left, so this frame is dropped");
    gpu->spoiled = true;
}

WGPUCommandEncoder bd_encoder_create(bd_gpu *gpu) {
    // On a lost device, wgpu-native aborts here unless the device's owner gave it a lost callback.
    if (gpu->last_encoder && !bd_device_lives(gpu))
        return wgpuCommandEncoderAddRef(gpu->last_encoder), gpu->last_encoder;
    return wgpuDeviceCreateCommandEncoder(
        gpu->device, &(WGPUCommandEncoderDescriptor){.label = bd_string_view("bindery")});
}

WGPUCommandEncoder bd_frame_encoder(bd_gpu *gpu) {
    if (!gpu->encoder) {
        gpu->encoder = bd_encoder_create(gpu);
        // If this pass is the only one, as in the last frame, the stream then needs no encoder of its own.
        if (gpu->had_one_pass)
            bd_stream_send(gpu, BD_ORDER_RECORDED);
    }
    if (bd_uploads_gather(gpu, BD_ORDER_RECORDED))
        bd_uploads_encode(gpu, BD_ORDER_RECORDED, gpu->encoder);
    return gpu->encoder;
}

// Releases the encoder. wgpu-native aborts when an invalid command buffer is submitted, so none is returned.
static WGPUCommandBuffer finish(bd_gpu *gpu, WGPUCommandEncoder encoder) {
    if (gpu->lost)
        return wgpuCommandEncoderRelease(encoder), NULL;
    bd_guard_begin(gpu);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    const char *refusal = bd_guard_end_in_one_line(gpu);
    if (refusal)
        bd_raise(gpu, BD_ERROR_WEBGPU, "WebGPU refused the frame's commands, so they are dropped: %s",
                 refusal);
    if (!refusal && !gpu->lost)
        return commands;
    wgpuCommandBufferRelease(commands);
    return NULL;
}

bool bd_submit_at_once(bd_gpu *gpu, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = finish(gpu, encoder);
    if (!commands)
        return false;
    gpu->ticket_at_once = bd_native_submit(gpu->queue, &commands, 1);
    wgpuCommandBufferRelease(commands);
    return true;
}

// Sends the uploads, and after them the frame's own encoder if it has one.
static bool submit(bd_gpu *gpu) {
    if (bd_uploads_gather(gpu, BD_ORDER_RECORDED))
        bd_frame_encoder(gpu);
    bd_stream_close(gpu);
    const bool usable = bd_exposed_check_used(gpu);
    WGPUCommandEncoder encoders[2] = {NULL, gpu->users_encoder ? NULL : gpu->encoder};
    if (bd_uploads_gather(gpu, BD_ORDER_EARLY) || !encoders[1]) {
        encoders[0] = bd_encoder_create(gpu);
        bd_uploads_encode(gpu, BD_ORDER_EARLY, encoders[0]);
    }
    gpu->encoder = NULL;
    bd_guard_begin(gpu);
    bd_belt_close(gpu);
    bool whole = bd_guard_passed(gpu, "to unmap buffer", "bindery staging") && !gpu->spoiled;

    // Uploads go even if the commands after them are refused, so that no write is lost.
    WGPUCommandBuffer commands[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        if (!encoders[i])
            continue;
        if (!whole || (i == 1 && !usable)) {
            wgpuCommandEncoderRelease(encoders[i]);
            continue;
        }
        whole = (commands[count] = finish(gpu, encoders[i])) != NULL;
        count += whole;
    }
    gpu->tickets[gpu->submission % BD_IN_FLIGHT] =
        count && !gpu->lost ? bd_native_submit(gpu->queue, commands, count) : 0;
    for (size_t i = 0; i < count; i++)
        wgpuCommandBufferRelease(commands[i]);
    gpu->uploads.queued = 0;
    return whole && usable;
}

// What follows a submit: memory goes round again, and what is dead or idle is let go.
static void recycle(bd_gpu *gpu, bool submitted) {
    if (!submitted)
        bd_queries_forget(gpu);
    bd_guard_begin(gpu);
    bd_readbacks_send(gpu, submitted && !gpu->lost);
    bd_belt_recall(gpu);
    bd_guard_passed(gpu, "to map buffer", "bindery staging");
    bd_cache_age(gpu);
    bd_pass_trim(gpu);
    bd_release_doomed(gpu);
    bd_reporter_poll(gpu);
    gpu->spoiled = false;
    gpu->submission++;
}

static void pace(bd_gpu *gpu) {
    bd_device_pace(gpu, gpu->tickets[gpu->submission % BD_IN_FLIGHT]);
}

static void end_forgotten_pass(bd_gpu *gpu, const char *call) {
    if (gpu->pass.id) {
        bd_raise(gpu, BD_ERROR_PASS_OPEN, "pass \"%s\" was still open at %s; call bd_pass_end",
                 gpu->pass.label, call);
        bd_pass_close(gpu);
    }
}

bd_frame *bd_frame_begin(bd_gpu *gpu, const bd_frame_desc *desc) {
    if (!bd_accepts(gpu, gpu, __func__))
        return NULL;
    if (gpu->frame)
        return bd_raise(gpu, BD_ERROR_FRAME_OPEN,
                        "a frame began while another is open; call bd_frame_end first, or record into the "
                        "open one"),
               NULL;
    const bd_frame_desc given = desc ? *desc : (bd_frame_desc){0};
    if (given.target.id) {
        const bd_texture_object *target = bd_object_find(gpu, BD_KIND_TEXTURE, given.target.id, __func__);
        if (!target)
            return NULL;
        if (!target->root->follow_target)
            bd_textures_follow(gpu, bd_mip_extent(target->root->width, target->part.first_mip),
                               bd_mip_extent(target->root->height, target->part.first_mip));
    }
    pace(gpu);
    if (gpu->lost)
        return NULL;
    gpu->target = given.target;
    gpu->encoder = given.encoder;
    gpu->users_encoder = given.encoder != NULL;
    gpu->frame_number++;
    gpu->had_one_pass = gpu->passes_begun == 1;
    gpu->passes_begun = 0;
    gpu->stats = (bd_stats){0};
    for (size_t tries = 0; tries < BD_FRAME_RING && (!gpu->frame || gpu->frame->retired); tries++)
        gpu->frame = &gpu->frames[gpu->next_frame++ % BD_FRAME_RING];
    return gpu->frame;
}

bool bd_frame_flush(bd_frame *frame) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    if (!gpu)
        return false;
    if (gpu->users_encoder)
        return bd_raise(gpu, BD_ERROR_UNBALANCED,
                        "a frame on your own encoder cannot be flushed or read from at once; submit it and "
                        "call bd_frame_end first");
    const bool submitted = submit(gpu);
    recycle(gpu, submitted);
    pace(gpu);
    return submitted;
}

bool bd_frame_upload(bd_frame *frame) {
    bd_gpu *gpu = bd_frame_enter(frame, __func__);
    if (!gpu)
        return false;
    if (!gpu->users_encoder)
        return bd_raise(gpu, BD_ERROR_UNBALANCED,
                        "bd_frame_upload is for a frame on your own encoder; bd_frame_end submits this one");
    if (gpu->pass.id) // Its encoder may be finished already, so nothing more can go into it.
        bd_pass_drop(gpu);
    end_forgotten_pass(gpu, __func__);
    gpu->spoiled = !submit(gpu);
    gpu->uploaded = true;
    return !gpu->spoiled;
}

static void close_frame(bd_gpu *gpu, bool submitted) {
    recycle(gpu, submitted);
    bd_batcher_explain(gpu);
    gpu->pass.unbatched = (bd_unbatched){0};
    gpu->last_stats = gpu->stats;
    gpu->frame = NULL;
    gpu->uploaded = gpu->users_encoder = false;
}

bool bd_frame_end(bd_frame *frame) {
    if (!is_open(frame, __func__))
        return false;
    bd_gpu *gpu = frame->gpu;
    if (gpu->users_encoder && !gpu->uploaded)
        bd_raise(gpu, BD_ERROR_UNBALANCED,
                 "the frame's uploads were never sent; call bd_frame_upload before you submit your encoder");
    if (gpu->users_encoder && gpu->pass.id)
        bd_pass_drop(gpu);
    end_forgotten_pass(gpu, __func__);
    const bool submitted = gpu->uploaded ? !gpu->spoiled : submit(gpu) && !gpu->users_encoder;
    close_frame(gpu, submitted);
    return submitted;
}

void bd_frame_abandon(bd_gpu *gpu) {
    if (!gpu->frame)
        return;
    gpu->spoiled = true;
    if (gpu->pass.id) {
        bd_pass_drop(gpu);
        bd_pass_close(gpu);
    }
    if (!gpu->uploaded)
        submit(gpu);
    close_frame(gpu, false);
}

bd_texture bd_frame_target(bd_frame *frame) {
    return is_open(frame, __func__) ? frame->gpu->target : (bd_texture){0};
}

WGPUCommandEncoder bd_frame_raw(bd_frame *frame) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    return gpu ? bd_frame_encoder(gpu) : NULL;
}
