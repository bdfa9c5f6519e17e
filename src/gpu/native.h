// What only wgpu-native has. Each call has a standard path beside it, for Dawn and browsers.
#ifndef BD_GPU_NATIVE_H
#define BD_GPU_NATIVE_H

#include <bindery/gpu.h>

// The stable header, which has WGPU_TRUE, merged these two.
#ifdef WGPU_TRUE
typedef WGPUPassTimestampWrites bd_render_timestamps, bd_compute_timestamps;
#else
typedef WGPURenderPassTimestampWrites bd_render_timestamps;
typedef WGPUComputePassTimestampWrites bd_compute_timestamps;
#endif

static inline WGPUStringView bd_string_view(const char *text) {
    return (WGPUStringView){.data = text, .length = WGPU_STRLEN};
}

static inline WGPUShaderModule bd_create_wgsl_module(WGPUDevice device, const char *label,
                                                     const char *source) {
    WGPUShaderSourceWGSL wgsl = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = bd_string_view(source)};
    return wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain, .label = bd_string_view(label)});
}

bd_dialect bd_native_dialect(void);

// Whether this WebGPU aborts on some mistakes instead of reporting them, so that they must be found first.
bool bd_native_aborts(void);

// Between these two, no other thread's bd_gpu pushes or pops an error scope on the device.
void bd_native_lock_scopes(WGPUDevice device);
void bd_native_unlock_scopes(WGPUDevice device);

// Whether the helper invocations at a triangle's edge read zeros from storage buffers. Those of
// an unknown adapter, which is NULL, may.
bool bd_native_helpers_read_zeros(WGPUAdapter adapter);

// The bytes of immediates that the device offers; 0 if it has none.
uint32_t bd_native_immediate_limit(WGPUDevice device);
WGPUPipelineLayout bd_native_create_layout(WGPUDevice device, WGPUPipelineLayoutDescriptor descriptor,
                                           WGPUShaderStage immediate_stages, uint32_t immediate_size);

// On whichever of the two encoders is not NULL.
void bd_native_set_immediates(WGPURenderPassEncoder render, WGPUComputePassEncoder compute,
                              WGPUShaderStage stages, const void *data, uint32_t size);

// Whether one call can issue many indirect draws, each with a first instance.
bool bd_native_has_multi_draw(WGPUDevice device);
void bd_native_multi_draw(WGPURenderPassEncoder render, bool indexed, WGPUBuffer arguments, uint64_t offset,
                          uint32_t count);

// Returns a ticket for bd_native_pace.
uint64_t bd_native_submit(WGPUQueue queue, const WGPUCommandBuffer *commands, size_t count);

// Lets callbacks fire. Where the platform can wait, it first waits for that ticket, unless it is 0.
void bd_native_pace(WGPUDevice device, WGPUInstance instance, uint64_t ticket);

// Waits for all submitted work. False if there is no way to.
bool bd_native_wait(WGPUDevice device, WGPUInstance instance);

double bd_native_tick_nanoseconds(WGPUQueue queue);

// ---- Opening a device --------------------------------------------------------------------------

// An instance that cannot choose OpenGL, whose uniform layout differs from the specification's.
WGPUInstance bd_native_create_instance(void);

// The loader's order between two software drivers is arbitrary, and a system's own is often years
// older than the one installed beside wgpu-native. Takes `adapter`, and returns the newest that
// can draw to `surface`, which may be NULL.
WGPUAdapter bd_native_newest_software_adapter(WGPUInstance instance, WGPUAdapter adapter,
                                              WGPUSurface surface);

// As wgpuAdapterRequestDevice, adding immediates at their largest size if `immediates` is set and
// the adapter has them. `features` is the descriptor's list, with room for one more.
void bd_native_request_device(WGPUAdapter adapter, WGPUDeviceDescriptor descriptor, WGPUFeatureName *features,
                              bool immediates, WGPURequestDeviceCallbackInfo callback);

#endif
