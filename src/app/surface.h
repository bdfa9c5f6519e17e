// The one part of a window that differs between platforms.
#ifndef BD_APP_SURFACE_H
#define BD_APP_SURFACE_H

#include <bindery/base.h>
#include <bindery/webgpu.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// After glfwInit: whether any driver can draw to this display. If none can, wgpu-native aborts when
// the surface is created.
bool bd_surface_is_possible(void);

WGPUSurface bd_surface_create(WGPUInstance instance, GLFWwindow *window);

#endif
