// The one part of a window that differs between platforms.
#ifndef BD_APP_SURFACE_H
#define BD_APP_SURFACE_H

#include <bindery/webgpu.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

WGPUSurface bd_surface_create(WGPUInstance instance, GLFWwindow *window);

#endif
