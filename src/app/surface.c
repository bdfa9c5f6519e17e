#include "app/surface.h"

static WGPUSurface from_source(WGPUInstance instance, void *source) {
    return wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = source});
}

bool bd_surface_is_possible(void) {
    const int platform = glfwGetPlatform();
    uint32_t count;
    return (platform != GLFW_PLATFORM_X11 && platform != GLFW_PLATFORM_WAYLAND) ||
           glfwGetRequiredInstanceExtensions(&count);
}

#if defined(_WIN32)

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>

WGPUSurface bd_surface_create(WGPUInstance instance, GLFWwindow *window) {
    return from_source(instance,
                       &(WGPUSurfaceSourceWindowsHWND){.chain.sType = WGPUSType_SurfaceSourceWindowsHWND,
                                                       .hinstance = GetModuleHandleW(NULL),
                                                       .hwnd = glfwGetWin32Window(window)});
}

#elif defined(__APPLE__)

#include <objc/message.h>
#include <objc/runtime.h>

#define GLFW_EXPOSE_NATIVE_COCOA
#define GLFW_NATIVE_INCLUDE_NONE
typedef uint32_t CGDirectDisplayID;
#include <GLFW/glfw3native.h>

// objc_msgSend must be called through the type of the method that it reaches.
#define METHOD(Result, ...) ((Result (*)(__VA_ARGS__))objc_msgSend)

WGPUSurface bd_surface_create(WGPUInstance instance, GLFWwindow *window) {
    id view = glfwGetCocoaView(window);
    id layer = METHOD(id, Class, SEL)(objc_getClass("CAMetalLayer"), sel_registerName("layer"));
    const double scale =
        METHOD(double, id, SEL)(glfwGetCocoaWindow(window), sel_registerName("backingScaleFactor"));
    METHOD(void, id, SEL, double)(layer, sel_registerName("setContentsScale:"), scale);
    METHOD(void, id, SEL, id)(view, sel_registerName("setLayer:"), layer);
    METHOD(void, id, SEL, BOOL)(view, sel_registerName("setWantsLayer:"), YES);
    return from_source(instance, &(WGPUSurfaceSourceMetalLayer){
                                     .chain.sType = WGPUSType_SurfaceSourceMetalLayer, .layer = layer});
}

#else

// These stand in for the headers of X11 and Wayland, which users then need not install.
typedef struct Display Display;
typedef unsigned long Window, RRCrtc, RROutput;

#define GLFW_EXPOSE_NATIVE_X11
#define GLFW_EXPOSE_NATIVE_WAYLAND
#define GLFW_NATIVE_INCLUDE_NONE
#include <GLFW/glfw3native.h>

WGPUSurface bd_surface_create(WGPUInstance instance, GLFWwindow *window) {
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND)
        return from_source(
            instance, &(WGPUSurfaceSourceWaylandSurface){.chain.sType = WGPUSType_SurfaceSourceWaylandSurface,
                                                         .display = glfwGetWaylandDisplay(),
                                                         .surface = glfwGetWaylandWindow(window)});
    return from_source(instance,
                       &(WGPUSurfaceSourceXlibWindow){.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                                      .display = glfwGetX11Display(),
                                                      .window = glfwGetX11Window(window)});
}

#endif
