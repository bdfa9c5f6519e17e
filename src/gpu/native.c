#include "gpu/native.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if defined(BD_WEBGPU_IN_FOLDER)
#if __has_include(<webgpu/wgpu.h>)
#include <webgpu/wgpu.h>
#endif
#elif __has_include(<wgpu.h>)
#include <wgpu.h>
#endif

#ifdef WGPU_H_ // wgpu-native

bd_dialect bd_native_dialect(void) {
    return BD_DIALECT_WGPU_27;
}

bool bd_native_aborts(void) {
    return true;
}

// wgpu-native keeps one stack of error scopes for all threads, so one bd_gpu could pop another's error, and
// that other would submit invalid commands. Only the process has a place that both can find.
static atomic_bool *scope_lock(WGPUDevice device) {
    static atomic_bool locks[64];
    return &locks[bd_hash_mix(0, (uintptr_t)device) % BD_COUNT(locks)];
}

void bd_native_lock_scopes(WGPUDevice device) {
    while (atomic_exchange_explicit(scope_lock(device), true, memory_order_acquire))
        bd_os_sleep(20e-6);
}

void bd_native_unlock_scopes(WGPUDevice device) {
    atomic_store_explicit(scope_lock(device), false, memory_order_release);
}

uint32_t bd_native_immediate_limit(WGPUDevice device) {
    if (!wgpuDeviceHasFeature(device, (WGPUFeatureName)WGPUNativeFeature_PushConstants))
        return 0;
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    wgpuDeviceGetLimits(device, &(WGPULimits){.nextInChain = &native.chain});
    return native.maxPushConstantSize;
}

WGPUPipelineLayout bd_native_create_layout(WGPUDevice device, WGPUPipelineLayoutDescriptor descriptor,
                                           WGPUShaderStage immediate_stages, uint32_t immediate_size) {
    const WGPUPushConstantRange range = {.stages = immediate_stages, .end = immediate_size};
    const WGPUPipelineLayoutExtras extras = {.chain.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras,
                                             .pushConstantRangeCount = 1,
                                             .pushConstantRanges = &range};
    if (immediate_size > 0)
        descriptor.nextInChain = &extras.chain;
    return wgpuDeviceCreatePipelineLayout(device, &descriptor);
}

void bd_native_set_immediates(WGPURenderPassEncoder render, WGPUComputePassEncoder compute,
                              WGPUShaderStage stages, const void *data, uint32_t size) {
    if (render)
        wgpuRenderPassEncoderSetPushConstants(render, stages, 0, size, data);
    else
        wgpuComputePassEncoderSetPushConstants(compute, 0, size, data);
}

bool bd_native_has_multi_draw(WGPUDevice device) {
    return wgpuDeviceHasFeature(device, WGPUFeatureName_IndirectFirstInstance);
}

void bd_native_multi_draw(WGPURenderPassEncoder render, bool indexed, WGPUBuffer arguments, uint64_t offset,
                          uint32_t count) {
    if (indexed)
        wgpuRenderPassEncoderMultiDrawIndexedIndirect(render, arguments, offset, count);
    else
        wgpuRenderPassEncoderMultiDrawIndirect(render, arguments, offset, count);
}

uint64_t bd_native_submit(WGPUQueue queue, const WGPUCommandBuffer *commands, size_t count) {
    return wgpuQueueSubmitForIndex(queue, count, commands);
}

void bd_native_pace(WGPUDevice device, WGPUInstance, uint64_t ticket) {
    wgpuDevicePoll(device, ticket != 0, ticket ? &ticket : NULL);
}

bool bd_native_wait(WGPUDevice device, WGPUInstance) {
    wgpuDevicePoll(device, true, NULL);
    return true;
}

double bd_native_tick_nanoseconds(WGPUQueue queue) {
    return wgpuQueueGetTimestampPeriod(queue);
}

WGPUInstance bd_native_create_instance(void) {
    const WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                       .backends = WGPUInstanceBackend_Primary};
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
}

// Mesa describes its drivers as "Mesa 26.2.3 ...". Anything but a software driver gives 0.
static unsigned long software_release(WGPUAdapter adapter) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    char text[32] = {0};
    if (info.adapterType == WGPUAdapterType_CPU && info.description.data)
        memcpy(text, info.description.data, BD_MIN(info.description.length, sizeof text - 1));
    wgpuAdapterInfoFreeMembers(info);
    return strtoul(text + strcspn(text, "0123456789"), NULL, 10);
}

// Lavapipe 22.3 does, and 26.2 does not. The releases between them are taken to.
bool bd_native_helpers_read_zeros(WGPUAdapter adapter) {
    const unsigned long release = adapter ? software_release(adapter) : 1;
    return release > 0 && release < 26;
}

static bool can_draw_to(WGPUSurface surface, WGPUAdapter adapter) {
    WGPUSurfaceCapabilities offered = {0};
    wgpuSurfaceGetCapabilities(surface, adapter, &offered);
    const bool can = offered.formatCount > 0;
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    return can;
}

WGPUAdapter bd_native_newest_software_adapter(WGPUInstance instance, WGPUAdapter adapter,
                                              WGPUSurface surface) {
    enum { MOST = 16 };
    WGPUAdapter all[MOST];
    if (!software_release(adapter) || wgpuInstanceEnumerateAdapters(instance, NULL, NULL) > MOST)
        return adapter;
    for (size_t i = wgpuInstanceEnumerateAdapters(instance, NULL, all); i-- > 0;) {
        const bool newer = software_release(all[i]) > software_release(adapter) &&
                           (!surface || can_draw_to(surface, all[i]));
        wgpuAdapterRelease(newer ? adapter : all[i]);
        adapter = newer ? all[i] : adapter;
    }
    return adapter;
}

void bd_native_request_device(WGPUAdapter adapter, WGPUDeviceDescriptor descriptor, WGPUFeatureName *features,
                              bool immediates, WGPURequestDeviceCallbackInfo callback) {
    const WGPUFeatureName feature = (WGPUFeatureName)WGPUNativeFeature_PushConstants;
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    WGPULimits limits = *descriptor.requiredLimits;
    if (immediates && wgpuAdapterHasFeature(adapter, feature)) {
        wgpuAdapterGetLimits(adapter, &(WGPULimits){.nextInChain = &native.chain});
        native.maxNonSamplerBindings = WGPU_LIMIT_U32_UNDEFINED;
        limits.nextInChain = &native.chain;
        features[descriptor.requiredFeatureCount++] = feature;
    }
    descriptor.requiredLimits = &limits;
    wgpuAdapterRequestDevice(adapter, &descriptor, callback);
}

#else // The standard header alone.

bool bd_native_helpers_read_zeros(WGPUAdapter) {
    return false;
}

bd_dialect bd_native_dialect(void) {
    return BD_DIALECT_STANDARD;
}

bool bd_native_aborts(void) {
    return false;
}

// Each thread has error scopes of its own.
void bd_native_lock_scopes(WGPUDevice) {
}

void bd_native_unlock_scopes(WGPUDevice) {
}

uint32_t bd_native_immediate_limit(WGPUDevice device) {
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device, &limits);
    return limits.maxImmediateSize;
}

WGPUPipelineLayout bd_native_create_layout(WGPUDevice device, WGPUPipelineLayoutDescriptor descriptor,
                                           WGPUShaderStage, uint32_t immediate_size) {
    descriptor.immediateSize = immediate_size;
    return wgpuDeviceCreatePipelineLayout(device, &descriptor);
}

void bd_native_set_immediates(WGPURenderPassEncoder render, WGPUComputePassEncoder compute, WGPUShaderStage,
                              const void *data, uint32_t size) {
    if (render)
        wgpuRenderPassEncoderSetImmediates(render, 0, data, size);
    else
        wgpuComputePassEncoderSetImmediates(compute, 0, data, size);
}

bool bd_native_has_multi_draw(WGPUDevice) {
    return false;
}

void bd_native_multi_draw(WGPURenderPassEncoder render, bool indexed, WGPUBuffer arguments, uint64_t offset,
                          uint32_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (indexed)
            wgpuRenderPassEncoderDrawIndexedIndirect(render, arguments, offset + i * 5 * sizeof(uint32_t));
        else
            wgpuRenderPassEncoderDrawIndirect(render, arguments, offset + i * 4 * sizeof(uint32_t));
    }
}

uint64_t bd_native_submit(WGPUQueue queue, const WGPUCommandBuffer *commands, size_t count) {
    wgpuQueueSubmit(queue, count, commands);
    return 0;
}

void bd_native_pace(WGPUDevice, WGPUInstance instance, uint64_t) {
    if (instance)
        wgpuInstanceProcessEvents(instance);
}

static void note_done(WGPUQueueWorkDoneStatus, WGPUStringView, void *done, void *) {
    *(bool *)done = true;
}

bool bd_native_wait(WGPUDevice device, WGPUInstance instance) {
    if (!instance)
        return false;
    bool done = false;
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueOnSubmittedWorkDone(
        queue, (WGPUQueueWorkDoneCallbackInfo){
                   .mode = WGPUCallbackMode_AllowProcessEvents, .callback = note_done, .userdata1 = &done});
    wgpuQueueRelease(queue);
    while (!done)
        wgpuInstanceProcessEvents(instance);
    return true;
}

double bd_native_tick_nanoseconds(WGPUQueue) {
    return 1;
}

WGPUInstance bd_native_create_instance(void) {
    return wgpuCreateInstance(NULL);
}

WGPUAdapter bd_native_newest_software_adapter(WGPUInstance, WGPUAdapter adapter, WGPUSurface) {
    return adapter;
}

void bd_native_request_device(WGPUAdapter adapter, WGPUDeviceDescriptor descriptor, WGPUFeatureName *,
                              bool immediates, WGPURequestDeviceCallbackInfo callback) {
    WGPULimits best = {0}, limits = *descriptor.requiredLimits;
    wgpuAdapterGetLimits(adapter, &best);
    if (immediates)
        limits.maxImmediateSize = best.maxImmediateSize;
    descriptor.requiredLimits = &limits;
    wgpuAdapterRequestDevice(adapter, &descriptor, callback);
}

#endif
