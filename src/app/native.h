// What opening a device needs from wgpu-native's own header, with a standard path beside each.
#ifndef BD_APP_NATIVE_H
#define BD_APP_NATIVE_H

#include <bindery/base.h>
#include <bindery/webgpu.h>

// An instance that cannot choose OpenGL, whose uniform layout differs from the specification's.
WGPUInstance bd_native_create_instance(void);

// The loader's order between two software drivers is arbitrary, and a system's own is often years
// older than the one installed beside wgpu-native. Takes `adapter`, and returns the newest.
WGPUAdapter bd_native_newest_software_adapter(WGPUInstance instance, WGPUAdapter adapter);

// As wgpuAdapterRequestDevice, adding immediates at their largest size if `immediates` is set and
// the adapter has them. `features` is the descriptor's list, with room for one more.
void bd_native_request_device(WGPUAdapter adapter, WGPUDeviceDescriptor descriptor, WGPUFeatureName *features,
                              bool immediates, WGPURequestDeviceCallbackInfo callback);

#endif
