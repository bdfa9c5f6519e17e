// Opening a device in two steps, since a window's surface comes between the instance and the adapter.
#ifndef BD_APP_DEVICE_H
#define BD_APP_DEVICE_H

#include "base/text.h"

#include <bindery/app.h>

// Reports an error where there is no bd_gpu yet, and returns false.
bool bd_device_fail(const bd_device_desc *desc, bd_error_code code, const char *format, ...) BD_PRINTF(3, 4);

// Reports that there is none, or none for a window, and returns false.
bool bd_device_lacks_adapter(const bd_device_desc *desc, bool windowed);

// A device that has only its instance, or NULL. bd_device_close takes it at any step.
bd_device *bd_device_begin(const bd_device_desc *desc);

// `surface` may be NULL.
bool bd_device_choose_adapter(bd_device *device, const bd_device_desc *desc, WGPUSurface surface);
bool bd_device_finish(bd_device *device, const bd_device_desc *desc);

#endif
