#include "app/window.h"

#include "app/device.h"
#include "app/surface.h"
#include "base/memory.h"
#include "base/os.h"

// X11 keeps sizes in 16 bits, and no device draws to more than this.
enum { LARGEST_WINDOW = 16384 };

static bool refuse(const bd_app_desc *desc, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return bd_device_fail(&desc->device, BD_ERROR_WINDOW, "%s (%s); pass --headless, or -o FILE.png", what,
                          cause ? cause : "no cause was given");
}

static bool connect_to_display(const bd_app_desc *desc) {
    if (!glfwInit())
        return refuse(desc, "there is no display to open a window on");

    // conda-forge's lavapipe is built without Wayland, but most Wayland desktops serve X11 too.
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND && !bd_surface_is_possible()) {
        glfwTerminate();
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
        const bool connected = glfwInit();
        glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
        if (!connected)
            return bd_device_lacks_adapter(&desc->device, true);
    }
    if (bd_surface_is_possible())
        return true;
    glfwTerminate();
    return bd_device_lacks_adapter(&desc->device, true);
}

bool bd_window_open(bd_window *window, const bd_app_desc *desc, const bd_options *options,
                    WGPUInstance instance) {
    if (!connect_to_display(desc))
        return false;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window->handle = glfwCreateWindow((int)BD_MIN(options->width, LARGEST_WINDOW),
                                      (int)BD_MIN(options->height, LARGEST_WINDOW),
                                      desc->title ? desc->title : options->name, NULL, NULL);
    if (!window->handle) {
        refuse(desc, "the window did not open");
        glfwTerminate();
        return false;
    }
    window->events.text.allocator = window->events.delivered_text.allocator = desc->device.allocator;
    bd_events_listen(&window->events, window->handle);
    window->surface = bd_surface_create(instance, window->handle);
    return window->surface || refuse(desc, "WebGPU cannot draw to the window");
}

// Fifo does not wait where there is no vertical blank, as under Xvfb, so the loop keeps a pace of its
// own. It is a little faster than the fastest display, so that a real vertical blank still sets the pace.
static double fifo_interval(void) {
    int fastest = 60;
    int count;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode)
            fastest = BD_MAX(fastest, mode->refreshRate);
    }
    return 0.95 / fastest;
}

bool bd_window_choose_format(bd_window *window, const bd_app_desc *desc, const bd_options *options,
                             WGPUAdapter adapter) {
    const bool srgb = desc->device.target_format == WGPUTextureFormat_RGBA8UnormSrgb;
    const WGPUTextureFormat red_first =
        srgb ? WGPUTextureFormat_RGBA8UnormSrgb : WGPUTextureFormat_RGBA8Unorm;
    const WGPUTextureFormat blue_first =
        srgb ? WGPUTextureFormat_BGRA8UnormSrgb : WGPUTextureFormat_BGRA8Unorm;

    WGPUSurfaceCapabilities offered = {0};
    wgpuSurfaceGetCapabilities(window->surface, adapter, &offered);
    WGPUSurfaceConfiguration *chosen = &window->configuration;
    *chosen = (WGPUSurfaceConfiguration){
        .usage = offered.usages &
                 (WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst),
        .alphaMode = WGPUCompositeAlphaMode_Auto,
        .presentMode = WGPUPresentMode_Fifo};
    for (size_t i = 0; i < offered.formatCount; i++)
        if (offered.formats[i] == red_first ||
            (offered.formats[i] == blue_first && chosen->format != red_first))
            chosen->format = offered.formats[i];
    for (size_t i = 0; i < offered.presentModeCount; i++)
        if (offered.presentModes[i] == desc->present_mode)
            chosen->presentMode = desc->present_mode;
    wgpuSurfaceCapabilitiesFreeMembers(offered);

    const bool paced =
        desc->present_mode != WGPUPresentMode_Immediate && desc->present_mode != WGPUPresentMode_Mailbox;
    window->interval = options->fps_given ? 1 / options->fps : paced ? fifo_interval() : 0;
    return chosen->format != WGPUTextureFormat_Undefined ||
           bd_device_fail(&desc->device, BD_ERROR_WINDOW,
                          "the window offers no 8-bit %s format; pass --headless",
                          srgb ? "sRGB" : "RGBA or BGRA");
}

// Events are taken in meanwhile, so that a window at a low rate still closes at once.
static void await_turn(bd_window *window) {
    double now = bd_os_seconds();
    while (now < window->next_frame - 0.05 && !glfwWindowShouldClose(window->handle)) {
        glfwWaitEventsTimeout(window->next_frame - 0.05 - now);
        now = bd_os_seconds();
    }
    bd_os_sleep(BD_MIN(window->next_frame - now, 0.05));
    window->next_frame = BD_MAX(window->next_frame, now) + window->interval;
    glfwPollEvents();
}

// False if the window cannot be seen.
static bool fit_surface(bd_window *window, WGPUDevice device) {
    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED) ||
        !glfwGetWindowAttrib(window->handle, GLFW_VISIBLE))
        return false;
    WGPUSurfaceConfiguration *configuration = &window->configuration;
    if (!configuration->device) {
        WGPULimits limits = {0};
        wgpuDeviceGetLimits(device, &limits);
        window->largest = limits.maxTextureDimension2D;
        configuration->device = device;
    }
    const uint32_t size[2] = {BD_MIN((uint32_t)width, window->largest),
                              BD_MIN((uint32_t)height, window->largest)};
    if (configuration->width != size[0] || configuration->height != size[1]) {
        configuration->width = size[0];
        configuration->height = size[1];
        wgpuSurfaceConfigure(window->surface, configuration);
    }
    return true;
}

bd_window_state bd_window_acquire(bd_window *window, WGPUDevice device) {
    await_turn(window);
    if (glfwWindowShouldClose(window->handle))
        return BD_WINDOW_CLOSED;
    if (!fit_surface(window, device)) {
        glfwWaitEventsTimeout(0.1);
        return BD_WINDOW_HIDDEN;
    }
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(window->surface, &next);
    if (next.status == WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal ||
        next.status == WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) {
        window->acquired = next.texture;
        return BD_WINDOW_READY;
    }
    if (next.status == WGPUSurfaceGetCurrentTextureStatus_Outdated)
        window->configuration.width = 0;
    else if (next.status != WGPUSurfaceGetCurrentTextureStatus_Timeout)
        return BD_WINDOW_LOST;
    bd_os_sleep(0.005);
    return BD_WINDOW_HIDDEN;
}

bool bd_window_present(bd_window *window) {
    const bool presented = wgpuSurfacePresent(window->surface) == WGPUStatus_Success;
    if (presented)
        wgpuTextureRelease(window->acquired);
    else
        window->surface = NULL; // On a lost device wgpu-native aborts if either is released, so both leak.
    window->acquired = NULL;
    return presented;
}

void bd_window_release_surface(bd_window *window) {
    if (window->surface)
        wgpuSurfaceRelease(window->surface);
    window->surface = NULL;
}

void bd_window_close(bd_window *window) {
    if (window->handle) {
        glfwDestroyWindow(window->handle);
        glfwTerminate();
    }
    bd_events_free(&window->events);
    *window = (bd_window){0};
}
