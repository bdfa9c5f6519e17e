#include "gpu/device.h"

#include "base/hash.h"
#include "gpu/record.h"

#include <time.h>

static bd_gpu *refuse(const bd_gpu_desc *desc, bd_error_code code, const char *message) {
    if (desc && desc->on_error)
        desc->on_error(&(bd_error){.code = code, .message = message}, desc->user);
    else
        bd_raise_alone(code, message);
    return NULL;
}

bool bd_device_lives(bd_gpu *gpu) {
    if (bd_native_aborts() && !gpu->lost) {
        // The cheapest call that a lost device refuses. While an equal layout lives, it spares the driver.
        bd_guard_begin(gpu);
        WGPUBindGroupLayout layout =
            wgpuDeviceCreateBindGroupLayout(gpu->device, &(WGPUBindGroupLayoutDescriptor){0});
        bd_guard_end(gpu);
        if (gpu->probe)
            wgpuBindGroupLayoutRelease(gpu->probe);
        gpu->probe = layout;
    }
    return !gpu->lost;
}

void bd_device_pace(bd_gpu *gpu, uint64_t ticket) {
    if (bd_device_lives(gpu))
        bd_native_pace(gpu->device, gpu->instance, ticket);
}

bd_gpu *bd_gpu_create(const bd_gpu_desc *desc) {
    if (!desc || !desc->device)
        return refuse(desc, BD_ERROR_BAD_ARGUMENT, "bd_gpu_create needs a .device");
    const WGPUTextureFormat format = desc->target_format ? desc->target_format : WGPUTextureFormat_RGBA8Unorm;
    if (!bd_format_find(format))
        return refuse(desc, BD_ERROR_BAD_ARGUMENT,
                      "bd_gpu_create was given a .target_format that is no WGPUTextureFormat");
    bd_gpu *gpu = bd_allocate(&desc->allocator, sizeof *gpu);
    if (!gpu || !(gpu->reporter.scope = bd_mailbox_create(BD_ERROR_SIZE))) {
        bd_free(&desc->allocator, gpu, sizeof *gpu);
        return refuse(desc, BD_ERROR_OUT_OF_MEMORY, "the allocator has no memory left");
    }
    gpu->allocator = desc->allocator;
    gpu->reporter.on_error = desc->on_error;
    gpu->reporter.user = desc->user;
    gpu->target_format = format;
    gpu->target_width = gpu->target_height = 1;
    gpu->recorder.id = BD_NO_PASS;
    gpu->submission = BD_IN_FLIGHT;
    // Serial numbers start at a place of their own, so that another bd_gpu's handles do not fit.
    gpu->serial = bd_hash_mix(bd_hash_mix(0, (uintptr_t)gpu), (uint64_t)clock()) >> 25;
    for (size_t i = 0; i < BD_FRAME_RING; i++)
        gpu->frames[i].gpu = gpu;

    WGPUDevice device = gpu->device = desc->device;
    wgpuDeviceAddRef(device);
    if ((gpu->instance = desc->instance))
        wgpuInstanceAddRef(gpu->instance);
    gpu->queue = wgpuDeviceGetQueue(device);
    wgpuDeviceGetLimits(device, &gpu->limits);
    gpu->immediate_limit = bd_native_immediate_limit(device);
    gpu->has_multi_draw = bd_native_has_multi_draw(device);
    gpu->helpers_read_zeros = bd_native_helpers_read_zeros(desc->adapter);
    gpu->filters_float32 = wgpuDeviceHasFeature(device, WGPUFeatureName_Float32Filterable);
    if (!bd_device_lives(gpu))
        return bd_gpu_destroy(gpu), NULL;
    gpu->last_encoder = bd_encoder_create(gpu);
    return gpu;
}

void bd_gpu_destroy(bd_gpu *gpu) {
    if (!gpu)
        return;
    bd_frame_abandon(gpu);
    bd_pass_free(gpu);
    bd_cache_free(gpu);
    bd_stream_free(gpu);
    bd_objects_free(gpu);
    bd_exposed_free(gpu);
    bd_mips_free(gpu);
    bd_lanes_free(gpu);
    bd_uploads_free(gpu);
    bd_belt_free(gpu);
    bd_reporter_free(gpu);
    BD_ARRAY_FREE(&gpu->allocator, gpu->readbacks);
    BD_ARRAY_FREE(&gpu->allocator, gpu->generated_shaders);
    bd_table_free(&gpu->layouts, &gpu->allocator);
    bd_table_free(&gpu->pipeline_layouts, &gpu->allocator);
    if (gpu->last_encoder)
        wgpuCommandEncoderRelease(gpu->last_encoder);
    BD_RELEASE(gpu, BindGroupLayout, gpu->probe);
    wgpuQueueRelease(gpu->queue);
    wgpuDeviceRelease(gpu->device);
    if (gpu->instance)
        wgpuInstanceRelease(gpu->instance);
    const bd_allocator allocator = gpu->allocator;
    bd_free(&allocator, gpu, sizeof *gpu);
}

WGPUDevice bd_gpu_device(const bd_gpu *gpu) {
    return gpu ? gpu->device : NULL;
}

WGPUQueue bd_gpu_queue(const bd_gpu *gpu) {
    return gpu ? gpu->queue : NULL;
}

WGPUTextureFormat bd_gpu_target_format(const bd_gpu *gpu) {
    return gpu ? gpu->target_format : WGPUTextureFormat_Undefined;
}

double bd_gpu_tick_nanoseconds(const bd_gpu *gpu) {
    return gpu ? bd_native_tick_nanoseconds(gpu->queue) : 0;
}

void bd_gpu_wait(bd_gpu *gpu) {
    if (bd_accepts(gpu, gpu, __func__) && bd_device_lives(gpu) && !bd_native_wait(gpu->device, gpu->instance))
        bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                 "waiting needs the instance on this WebGPU; set .instance in bd_gpu_desc");
}

void bd_gpu_set_batching(bd_gpu *gpu, bd_batching batching) {
    if (bd_accepts(gpu, gpu, __func__) &&
        bd_check_enum(gpu, batching, BD_BATCHING_OFF, __func__, "batching")) {
        bd_run_close(gpu);
        gpu->batching = batching;
    }
}

bd_stats bd_gpu_stats(const bd_gpu *gpu) {
    if (!gpu)
        return (bd_stats){0};
    bd_stats stats = gpu->last_stats;
    const bd_chunks *chunks[] = {&gpu->belt.uploads, &gpu->belt.downloads};
    const bd_pages *pages[] = {&gpu->stream.shared, &gpu->stream.writable};
    stats.live_objects = gpu->objects.live + gpu->cache.groups.count + gpu->layouts.count;
    for (size_t list = 0; list < 2; list++) {
        stats.live_objects += chunks[list]->count;
        for (size_t i = 0; i < chunks[list]->count; i++)
            stats.staging_bytes += chunks[list]->items[i].size;
        for (size_t i = 0; i < pages[list]->count; i++)
            stats.stream_bytes += pages[list]->items[i].buffer ? pages[list]->items[i].buffer->size : 0;
    }
    return stats;
}
