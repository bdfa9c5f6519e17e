// The app layer: a device, a window or a headless target, the frame loop, input and PNG files.
//
// bd_app_run is a whole program's `main`. bd_device_open is for programs with a loop of their own,
// or none. Zero means the sensible default in every descriptor.
#ifndef BINDERY_APP_H
#define BINDERY_APP_H

#include <bindery/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- A device with no window -------------------------------------------------------------------

typedef struct bd_device_desc {
    const WGPUFeatureName *features; // Opening fails if the adapter lacks one of these.
    size_t feature_count;
    const WGPUFeatureName *optional_features; // Enabled where the adapter has them.
    size_t optional_feature_count;

    // Leave out what Bindery otherwise enables where the adapter has it: IndirectFirstInstance,
    // ShaderF16, TimestampQuery and immediates.
    bool core_only;

    WGPULimits limits; // A limit left at 0 keeps WebGPU's default.
    bool best_limits;  // A limit left at 0 gets the best that the adapter has instead.

    // These go to bd_gpu_create. `on_error` also hears why opening failed.
    WGPUTextureFormat target_format;
    void (*on_error)(const bd_error *error, void *user);
    void *user;
    bd_allocator allocator;
} bd_device_desc;

// The handles are borrowed, until bd_device_close.
typedef struct bd_device {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    bd_gpu *gpu;
    char name[128]; // The adapter's.
    bool software;  // It draws on the CPU.
} bd_device;

// Takes a real GPU where there is one, and never OpenGL. Taking a software driver prints one line
// to stderr, unless `on_error` is set. `desc` may be NULL. Returns NULL after reporting an error.
BD_API bd_device *bd_device_open(const bd_device_desc *desc);

// Passes on to bd_gpu_report what WebGPU has said since the last call: an error that no scope
// caught, or the loss of the device. Call it once a frame. False once the device is lost.
BD_API bool bd_device_check(bd_device *device);

// Destroys the bd_gpu too. Release the raw WebGPU objects that you made first.
BD_API void bd_device_close(bd_device *device);

// ---- PNG files ---------------------------------------------------------------------------------

typedef struct bd_png_desc {
    const char *path;
    bool srgb; // Sampling turns the colours into linear light. Default: it gives the stored values.
    bool mips; // Generate every mip level.
} bd_png_desc;

// Loads any kind of PNG as 8-bit RGBA.
BD_API bd_texture bd_texture_load_png(bd_gpu *gpu, const bd_png_desc *desc);

// Writes level 0 of an 8-bit RGBA or BGRA texture, with its alpha. It blocks, as bd_texture_read does.
BD_API bool bd_texture_save_png(bd_gpu *gpu, bd_texture texture, const char *path);

// ---- Input -------------------------------------------------------------------------------------

// A key with a character is that character in upper case on a US keyboard: 'W', '1', ' '. The
// numbers are GLFW's, so any GLFW_KEY_ or GLFW_MOUSE_BUTTON_ constant serves too.
// clang-format off
typedef enum bd_key {
    BD_MOUSE_LEFT, BD_MOUSE_RIGHT, BD_MOUSE_MIDDLE,
    BD_KEY_SPACE = ' ',
    BD_KEY_ESCAPE = 256, BD_KEY_ENTER, BD_KEY_TAB, BD_KEY_BACKSPACE, BD_KEY_INSERT, BD_KEY_DELETE,
    BD_KEY_RIGHT, BD_KEY_LEFT, BD_KEY_DOWN, BD_KEY_UP,
    BD_KEY_PAGE_UP, BD_KEY_PAGE_DOWN, BD_KEY_HOME, BD_KEY_END,
    BD_KEY_F1 = 290, BD_KEY_F2, BD_KEY_F3, BD_KEY_F4, BD_KEY_F5, BD_KEY_F6,
    BD_KEY_F7, BD_KEY_F8, BD_KEY_F9, BD_KEY_F10, BD_KEY_F11, BD_KEY_F12,
    BD_KEY_LEFT_SHIFT = 340, BD_KEY_LEFT_CONTROL, BD_KEY_LEFT_ALT, BD_KEY_LEFT_SUPER,
    BD_KEY_RIGHT_SHIFT, BD_KEY_RIGHT_CONTROL, BD_KEY_RIGHT_ALT, BD_KEY_RIGHT_SUPER,
    BD_KEY_COUNT = 349
} bd_key;
// clang-format on

typedef struct bd_button {
    bool down;
    bool pressed, released; // Since the last frame. A quick tap sets both.
    bool repeated;          // It was pressed, or has been held long enough to repeat.
} bd_button;

typedef struct bd_app bd_app;

typedef struct bd_input {
    bd_app *app;
    double time;       // Seconds. Headless, it is exactly `--time` + frame / `--fps`.
    double delta_time; // Since the last frame; 1 / `--fps` in the first frame and when headless.
    uint64_t frame;    // From 0.

    uint32_t width, height; // Of the frame's target, in pixels. Never 0.
    float pixel_ratio;      // Pixels for each unit of the desktop's scale: 2 on a dense display.
    bool resized;           // The size is not that of the last frame. True in the first.
    bool headless;

    bd_button keys[BD_KEY_COUNT]; // Mouse buttons too: `keys[BD_MOUSE_LEFT].down`.
    const char *text;             // The UTF-8 typed since the last frame. Never NULL.
    float mouse[2];               // In the target's pixels, from its top left corner.
    float mouse_delta[2];
    float scroll[2]; // Steps of the wheel since the last frame, rightwards and upwards.
} bd_input;

// ---- A whole program ---------------------------------------------------------------------------

// A flag of the program's own, which --help lists. A name with no dash, such as "FILE", is a
// positional argument, which must be given.
typedef struct bd_flag {
    const char *name;  // "--speed"
    const char *value; // What --help calls its value: "N".
    const char *help;

    // Set one of these. What it points to keeps its value if the flag is not given.
    bool *on; // The flag takes no value.
    double *number;
    uint32_t *count;
    const char **text;

    // Hears each use, with the app's `user`. To refuse the value, fill `why` and return false.
    bool (*take)(const char *value, void *user, bd_message *why);
} bd_flag;

typedef struct bd_app_desc {
    const char *title;      // Default: the program's name.
    uint32_t width, height; // Unless --size is given. Default: 800 by 600.

    // All but `draw` are optional. Returning false ends the program with status 1.
    bool (*prepare)(void *user); // After the flags are read, and before there is a window or device.
    bool (*start)(bd_gpu *gpu, void *user);
    void (*draw)(bd_frame *frame, const bd_input *input, void *user);
    void (*stop)(bd_gpu *gpu, void *user); // If `start` succeeded, before the device goes.
    void *user;
    bd_app **app; // Receives the app before any callback, for those that get no bd_input.

    int argc;
    char *const *argv;
    const bd_flag *flags; // They come before the standard flags, so one of the same name wins.
    size_t flag_count;
    const char *name;  // In messages and --help. Default: the last part of `argv[0]`.
    const char *usage; // What --help prints between its first line and the flags.

    // Its `target_format` may be RGBA8Unorm, the default, or RGBA8UnormSrgb. A window may have the
    // channels in another order: see bd_gpu_target_format.
    bd_device_desc device;
    WGPUPresentMode present_mode; // Default, and where the window lacks the mode: Fifo.
} bd_app_desc;

// Reads the flags, and calls `draw` until the window closes or the frames are done. Returns the
// exit status: 0, 1 after a failure or a headless run that had any error, 2 for bad usage.
BD_API int bd_app_run(const bd_app_desc *desc);

// Ends the loop after this frame. Unless `status` is 0, the file that -o names stays as it was.
BD_API void bd_app_quit(bd_app *app, int status);

// Writes this frame to a PNG file once `draw` returns. A failure is a BD_ERROR_FILE.
BD_API void bd_app_screenshot(bd_app *app, const char *path);

BD_API bool bd_app_headless(const bd_app *app);

// NULL in `prepare`. The window is NULL when headless too. Its user pointer is Bindery's, and an
// input callback that you set on it must call the one that it replaces.
BD_API const bd_device *bd_app_device(const bd_app *app);
BD_API struct GLFWwindow *bd_app_window(const bd_app *app);

#ifdef __cplusplus
}
#endif

#endif
