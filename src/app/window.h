// A window and its surface. wgpu-native aborts on a surface that is configured with a size of zero,
// a size over the limit or an unlisted format, or acquired twice; these calls let none of that happen.
#ifndef BD_APP_WINDOW_H
#define BD_APP_WINDOW_H

#include "app/flags.h"
#include "app/input.h"

// All zero is a closed one. It must not move while it is open.
typedef struct bd_window {
    struct GLFWwindow *handle;
    bd_events events;
    WGPUSurface surface;
    WGPUSurfaceConfiguration configuration; // Its size is 0 when it is to be configured.
    uint32_t largest;
    WGPUTexture acquired;
    double interval, next_frame; // In seconds.
} bd_window;

// The steps of opening, between those of the device: see app/device.h.
bool bd_window_open(bd_window *window, const bd_app_desc *desc, const bd_options *options,
                    WGPUInstance instance);
bool bd_window_choose_format(bd_window *window, const bd_app_desc *desc, const bd_options *options,
                             WGPUAdapter adapter);

typedef enum bd_window_state {
    BD_WINDOW_READY,  // `acquired` is to be drawn and presented.
    BD_WINDOW_HIDDEN, // There is nothing to draw into for now. The call has slept a moment.
    BD_WINDOW_CLOSED,
    BD_WINDOW_LOST,
} bd_window_state;

// Waits until the next frame is due, and takes in the events.
bd_window_state bd_window_acquire(bd_window *window, WGPUDevice device);

// After a failure the window can only be closed.
bool bd_window_present(bd_window *window);

// The surface goes before its device, and the window after it.
void bd_window_release_surface(bd_window *window);
void bd_window_close(bd_window *window);

#endif
