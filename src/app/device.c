#include "app/device.h"

#include "base/memory.h"
#include "gpu/native.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// WebGPU's callbacks may fire inside anyone's submit, on any thread, so they only leave a letter
// here. While one waits to be read, later ones are dropped: they are nearly always its consequences.
typedef struct mailbox {
    atomic_int state;
    bd_error_code code;
    char text[1024];
} mailbox;

enum { MAILBOX_EMPTY, MAILBOX_FILLING, MAILBOX_FULL };

typedef struct device_state {
    bd_device public;
    bd_allocator allocator;
    mailbox error, loss;
    bool lost;
} device_state;

// The answer to a request for an adapter or a device.
typedef struct answer {
    bool done;
    WGPUAdapter adapter;
    WGPUDevice device;
    bd_message why;
} answer;

static const WGPUFeatureName features_bindery_uses[] = {
    WGPUFeatureName_IndirectFirstInstance, WGPUFeatureName_ShaderF16, WGPUFeatureName_TimestampQuery};

// clang-format off
#define FEATURE(name) {WGPUFeatureName_##name, #name}
static const struct { WGPUFeatureName feature; const char *name; } feature_names[] = {
    FEATURE(DepthClipControl), FEATURE(Depth32FloatStencil8), FEATURE(TimestampQuery),
    FEATURE(TextureCompressionBC), FEATURE(TextureCompressionBCSliced3D), FEATURE(TextureCompressionETC2),
    FEATURE(TextureCompressionASTC), FEATURE(TextureCompressionASTCSliced3D), FEATURE(IndirectFirstInstance),
    FEATURE(ShaderF16), FEATURE(RG11B10UfloatRenderable), FEATURE(BGRA8UnormStorage),
    FEATURE(Float32Filterable), FEATURE(Float32Blendable), FEATURE(ClipDistances), FEATURE(DualSourceBlending),
};

#define LIMITS(X) \
    X(maxTextureDimension1D) X(maxTextureDimension2D) X(maxTextureDimension3D) X(maxTextureArrayLayers) \
    X(maxBindGroups) X(maxBindGroupsPlusVertexBuffers) X(maxBindingsPerBindGroup) \
    X(maxDynamicUniformBuffersPerPipelineLayout) X(maxDynamicStorageBuffersPerPipelineLayout) \
    X(maxSampledTexturesPerShaderStage) X(maxSamplersPerShaderStage) X(maxStorageBuffersPerShaderStage) \
    X(maxStorageTexturesPerShaderStage) X(maxUniformBuffersPerShaderStage) X(maxUniformBufferBindingSize) \
    X(maxStorageBufferBindingSize) X(minUniformBufferOffsetAlignment) X(minStorageBufferOffsetAlignment) \
    X(maxVertexBuffers) X(maxBufferSize) X(maxVertexAttributes) X(maxVertexBufferArrayStride) \
    X(maxInterStageShaderVariables) X(maxColorAttachments) X(maxColorAttachmentBytesPerSample) \
    X(maxComputeWorkgroupStorageSize) X(maxComputeInvocationsPerWorkgroup) X(maxComputeWorkgroupSizeX) \
    X(maxComputeWorkgroupSizeY) X(maxComputeWorkgroupSizeZ) X(maxComputeWorkgroupsPerDimension)
// clang-format on

// A string view's precision and data, for "%.*s". WGPU_STRLEN becomes -1, which means no precision.
#define VIEW(view) (int)(view).length, (view).data ? (view).data : ""

bool bd_device_fail(const bd_device_desc *desc, bd_error_code code, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (desc->on_error)
        desc->on_error(&(bd_error){.code = code, .message = text}, desc->user);
    else
        fprintf(stderr, "bindery: error: %s [%s]\n", text, bd_error_name(code));
    return false;
}

// ---- WebGPU's callbacks ------------------------------------------------------------------------

static void post(mailbox *box, bd_error_code code, const char *prefix, WGPUStringView message) {
    int expected = MAILBOX_EMPTY;
    if (!atomic_compare_exchange_strong(&box->state, &expected, MAILBOX_FILLING))
        return;
    box->code = code;
    snprintf(box->text, sizeof box->text, "%s: %.*s", prefix, VIEW(message));
    atomic_store(&box->state, MAILBOX_FULL);
}

static bool deliver(mailbox *box, bd_gpu *gpu) {
    if (atomic_load(&box->state) != MAILBOX_FULL)
        return false;
    bd_gpu_report(gpu, box->code, box->text);
    atomic_store(&box->state, MAILBOX_EMPTY);
    return true;
}

static void on_uncaptured_error(const WGPUDevice *, WGPUErrorType type, WGPUStringView message, void *box,
                                void *) {
    post(box, type == WGPUErrorType_OutOfMemory ? BD_ERROR_OUT_OF_MEMORY : BD_ERROR_WEBGPU,
         "WebGPU refused a call", message);
}

static void on_lost(const WGPUDevice *, WGPUDeviceLostReason, WGPUStringView message, void *box, void *) {
    post(box, BD_ERROR_DEVICE_LOST, "the device was lost", message);
}

static void on_adapter(WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView message, void *user,
                       void *) {
    answer *reply = user;
    *reply = (answer){.done = true, .adapter = adapter};
    bd_explain(&reply->why, "%.*s", VIEW(message));
}

static void on_device(WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void *user,
                      void *) {
    answer *reply = user;
    *reply = (answer){.done = true, .device = device};
    bd_explain(&reply->why, "%.*s", VIEW(message));
}

static void await(WGPUInstance instance, const answer *reply) {
    while (!reply->done)
        wgpuInstanceProcessEvents(instance);
}

// ---- Features and limits -----------------------------------------------------------------------

static bool has_required_features(const bd_device *device, const bd_device_desc *desc) {
    for (size_t i = 0; i < desc->feature_count; i++) {
        if (wgpuAdapterHasFeature(device->adapter, desc->features[i]))
            continue;
        bd_message name;
        bd_explain(&name, "0x%x", (unsigned)desc->features[i]);
        for (size_t known = 0; known < BD_COUNT(feature_names); known++)
            if (feature_names[known].feature == desc->features[i])
                bd_explain(&name, "%s", feature_names[known].name);
        return bd_device_fail(desc, BD_ERROR_FEATURE,
                              "the adapter \"%s\" lacks the feature %s; use another adapter, or list it in "
                              "`optional_features`",
                              device->name, name.text);
    }
    return true;
}

// Appends those of `wanted` that the adapter has, and returns the new count.
static size_t add_features(WGPUAdapter adapter, WGPUFeatureName *list, size_t count,
                           const WGPUFeatureName *wanted, size_t wanted_count) {
    for (size_t i = 0; i < wanted_count; i++)
        if (wgpuAdapterHasFeature(adapter, wanted[i]))
            list[count++] = wanted[i];
    return count;
}

static bool limit_is_offered(const bd_device *device, const bd_device_desc *desc, const char *name,
                             uint64_t wanted, uint64_t best) {
    const bool lower_is_better = strncmp(name, "min", 3) == 0;
    const bool unset =
        wanted == 0 || wanted == WGPU_LIMIT_U32_UNDEFINED || wanted == WGPU_LIMIT_U64_UNDEFINED;
    return unset || (lower_is_better ? wanted >= best : wanted <= best) ||
           bd_device_fail(desc, BD_ERROR_LIMIT,
                          "the limit %s was asked to be %" PRIu64
                          ", but the best that \"%s\" has is %" PRIu64,
                          name, wanted, device->name, best);
}

// On bare WebGPU a limit of 0 really is 0, and all ones asks for the default.
static bool choose_limits(const bd_device *device, const bd_device_desc *desc, WGPULimits *limits) {
    WGPULimits best = {0};
    wgpuAdapterGetLimits(device->adapter, &best);
    memset(limits, 0xff, sizeof *limits);
    if (desc->best_limits)
        *limits = best;
    limits->nextInChain = NULL;
#define CHOOSE(name)                                                          \
    if (!limit_is_offered(device, desc, #name, desc->limits.name, best.name)) \
        return false;                                                         \
    if (desc->limits.name)                                                    \
        limits->name = desc->limits.name;
    LIMITS(CHOOSE)
    return true;
}

// ---- Opening and closing -----------------------------------------------------------------------

bd_device *bd_device_begin(const bd_device_desc *desc) {
    if ((desc->feature_count && !desc->features) ||
        (desc->optional_feature_count && !desc->optional_features)) {
        bd_device_fail(desc, BD_ERROR_BAD_ARGUMENT, "a list of features is NULL, but its count is not 0");
        return NULL;
    }
    device_state *state = bd_allocate(&desc->allocator, sizeof *state);
    if (!state) {
        bd_device_fail(desc, BD_ERROR_OUT_OF_MEMORY, "there is no memory to open a device");
        return NULL;
    }
    state->allocator = desc->allocator;
    state->public.instance = bd_native_create_instance();
    if (!state->public.instance) {
        bd_device_fail(desc, BD_ERROR_NO_ADAPTER, "WebGPU could not make an instance");
        bd_device_close(&state->public);
        return NULL;
    }
    return &state->public;
}

bool bd_device_lacks_adapter(const bd_device_desc *desc, bool windowed) {
    const char *drivers = getenv("VK_DRIVER_FILES");
    return bd_device_fail(desc, BD_ERROR_NO_ADAPTER, "no graphics adapter was found%s; %s%s",
                          windowed ? " that can draw to this window" : "",
                          drivers ? "mend or unset VK_DRIVER_FILES, which is " : "install a Vulkan driver",
                          drivers ? drivers : ", such as your GPU's or Mesa's lavapipe");
}

bool bd_device_choose_adapter(bd_device *device, const bd_device_desc *desc, WGPUSurface surface) {
    answer reply = {0};
    wgpuInstanceRequestAdapter(
        device->instance,
        &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance,
                                     .compatibleSurface = surface},
        (WGPURequestAdapterCallbackInfo){
            .mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_adapter, .userdata1 = &reply});
    await(device->instance, &reply);
    if (!reply.adapter)
        return bd_device_lacks_adapter(desc, surface != NULL);
    device->adapter = bd_native_newest_software_adapter(device->instance, reply.adapter, surface);

    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(device->adapter, &info);
    snprintf(device->name, sizeof device->name, "%.*s", VIEW(info.device));
    device->software = info.adapterType == WGPUAdapterType_CPU;
    const bool opengl =
        info.backendType == WGPUBackendType_OpenGL || info.backendType == WGPUBackendType_OpenGLES;
    wgpuAdapterInfoFreeMembers(info);
    if (opengl)
        return bd_device_fail(desc, BD_ERROR_NO_ADAPTER,
                              "the only adapter, \"%s\", runs on OpenGL, which misplaces uniforms; install a "
                              "Vulkan driver",
                              device->name);
    if (device->software && !desc->on_error)
        fprintf(stderr, "bindery: drawing on the CPU with %s\n", device->name);
    return true;
}

static bool request_device(device_state *state, const bd_device_desc *desc, const WGPULimits *limits) {
    bd_device *device = &state->public;
    const size_t room =
        desc->feature_count + desc->optional_feature_count + BD_COUNT(features_bindery_uses) + 1;
    WGPUFeatureName *features = bd_allocate(&state->allocator, room * sizeof *features);
    if (!features)
        return bd_device_fail(desc, BD_ERROR_OUT_OF_MEMORY, "there is no memory to list the features");
    size_t count = add_features(device->adapter, features, 0, desc->features, desc->feature_count);
    count =
        add_features(device->adapter, features, count, desc->optional_features, desc->optional_feature_count);
    if (!desc->core_only)
        count = add_features(device->adapter, features, count, features_bindery_uses,
                             BD_COUNT(features_bindery_uses));

    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatures = features,
        .requiredFeatureCount = count,
        .requiredLimits = limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = on_lost,
                                   .userdata1 = &state->loss},
        .uncapturedErrorCallbackInfo = {.callback = on_uncaptured_error, .userdata1 = &state->error},
    };
    answer reply = {0};
    bd_native_request_device(device->adapter, descriptor, features, !desc->core_only,
                             (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                             .callback = on_device,
                                                             .userdata1 = &reply});
    await(device->instance, &reply);
    bd_free(&state->allocator, features, room * sizeof *features);
    device->device = reply.device;
    return device->device ||
           bd_device_fail(desc, BD_ERROR_NO_ADAPTER, "the adapter \"%s\" refused the device: %s",
                          device->name, reply.why.text);
}

bool bd_device_finish(bd_device *device, const bd_device_desc *desc) {
    WGPULimits limits;
    if (!has_required_features(device, desc) || !choose_limits(device, desc, &limits) ||
        !request_device((device_state *)device, desc, &limits))
        return false;
    device->gpu = bd_gpu_create(&(bd_gpu_desc){.device = device->device,
                                               .instance = device->instance,
                                               .adapter = device->adapter,
                                               .target_format = desc->target_format,
                                               .on_error = desc->on_error,
                                               .user = desc->user,
                                               .allocator = desc->allocator});
    return device->gpu != NULL;
}

bd_device *bd_device_open(const bd_device_desc *desc) {
    const bd_device_desc wanted = desc ? *desc : (bd_device_desc){0};
    bd_device *device = bd_device_begin(&wanted);
    if (device && bd_device_choose_adapter(device, &wanted, NULL) && bd_device_finish(device, &wanted))
        return device;
    bd_device_close(device);
    return NULL;
}

bool bd_device_check(bd_device *device) {
    device_state *state = (device_state *)device;
    if (!state || state->lost)
        return false;
    deliver(&state->error, device->gpu);
    state->lost = deliver(&state->loss, device->gpu);
    return !state->lost;
}

void bd_device_close(bd_device *device) {
    if (!device)
        return;
    if (device->gpu) {
        bd_device_check(device);
        bd_gpu_destroy(device->gpu);
    }
    if (device->device)
        wgpuDeviceRelease(device->device);
    if (device->adapter)
        wgpuAdapterRelease(device->adapter);
    if (device->instance)
        wgpuInstanceRelease(device->instance);
    device_state *state = (device_state *)device;
    const bd_allocator allocator = state->allocator;
    bd_free(&allocator, state, sizeof *state);
}
