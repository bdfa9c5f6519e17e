#include "app/native.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#if __has_include(<webgpu/wgpu.h>)
#include <webgpu/wgpu.h>
#elif __has_include(<wgpu.h>)
#include <wgpu.h>
#endif

WGPUInstance bd_native_create_instance(void) {
#ifdef WGPU_H_
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Primary};
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
#else
    return wgpuCreateInstance(NULL);
#endif
}

#ifdef WGPU_H_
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
#endif

WGPUAdapter bd_native_newest_software_adapter(WGPUInstance instance, WGPUAdapter adapter) {
#ifdef WGPU_H_
    WGPUAdapter all[16];
    if (!software_release(adapter) || wgpuInstanceEnumerateAdapters(instance, NULL, NULL) > BD_COUNT(all))
        return adapter;
    for (size_t i = wgpuInstanceEnumerateAdapters(instance, NULL, all); i-- > 0;) {
        const bool newer = software_release(all[i]) > software_release(adapter);
        wgpuAdapterRelease(newer ? adapter : all[i]);
        adapter = newer ? all[i] : adapter;
    }
#else
    (void)instance;
#endif
    return adapter;
}

void bd_native_request_device(WGPUAdapter adapter, WGPUDeviceDescriptor descriptor, WGPUFeatureName *features,
                              bool immediates, WGPURequestDeviceCallbackInfo callback) {
    WGPULimits limits = *descriptor.requiredLimits;
    descriptor.requiredLimits = &limits;
#ifdef WGPU_H_
    const WGPUFeatureName feature = (WGPUFeatureName)WGPUNativeFeature_PushConstants;
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    if (immediates && wgpuAdapterHasFeature(adapter, feature)) {
        wgpuAdapterGetLimits(adapter, &(WGPULimits){.nextInChain = &native.chain});
        native.maxNonSamplerBindings = WGPU_LIMIT_U32_UNDEFINED;
        limits.nextInChain = &native.chain;
        features[descriptor.requiredFeatureCount++] = feature;
    }
#else
    (void)features;
    WGPULimits best = {0};
    wgpuAdapterGetLimits(adapter, &best);
    if (immediates)
        limits.maxImmediateSize = best.maxImmediateSize;
#endif
    wgpuAdapterRequestDevice(adapter, &descriptor, callback);
}
