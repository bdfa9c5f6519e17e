// The life of a program: flags, device, the frame loop, and the exit status.
#include "app/device.h"
#include "app/output.h"
#include "app/picture.h"
#include "app/window.h"
#include "base/os.h"

#include <inttypes.h>

struct bd_app {
    const bd_app_desc *desc;
    bd_options options;
    bd_device *device;
    bd_window window;
    bd_output *output;
    bd_input input;
    bd_text screenshot; // The path, while one is wanted.
    bool quitting;
    int status;
};

void bd_app_quit(bd_app *app, int status) {
    if (!app)
        return;
    app->quitting = true;
    if (app->status == 0)
        app->status = status;
}

void bd_app_screenshot(bd_app *app, const char *path) {
    if (!app)
        return;
    if (!path || !*path) {
        bd_device_fail(&app->desc->device, BD_ERROR_BAD_ARGUMENT, "bd_app_screenshot needs a path");
        return;
    }
    bd_text_free(&app->screenshot);
    bd_text_add(&app->screenshot, path);
}

bool bd_app_headless(const bd_app *app) {
    return app && app->options.headless;
}

const bd_device *bd_app_device(const bd_app *app) {
    return app ? app->device : NULL;
}

struct GLFWwindow *bd_app_window(const bd_app *app) {
    return app ? app->window.handle : NULL;
}

// ---- Frames ------------------------------------------------------------------------------------

// False if the run cannot go on. A mistake inside `draw` is no such reason: the next frame works.
static bool draw_frame(bd_app *app, bd_texture target) {
    bd_gpu *gpu = app->device->gpu;
    bd_frame *frame = bd_frame_begin(gpu, &(bd_frame_desc){.target = target});
    if (!frame)
        return false;
    app->desc->draw(frame, &app->input, app->desc->user);
    if (app->input.frame + 1 == app->options.frames)
        bd_app_quit(app, 0);

    const bd_texture_info info = bd_texture_describe(gpu, target);
    const bd_readback shot = app->screenshot.size
                                 ? bd_frame_read_texture(frame, &(bd_region){.texture = target})
                                 : (bd_readback){0};
    const bool captured =
        !app->output || bd_output_capture(app->output, frame, target, app->input.frame, app->quitting);
    bd_frame_end(frame);
    if (shot.id)
        bd_picture_save(gpu, shot, info, app->screenshot.data);
    app->screenshot.size = 0;
    app->input.frame++;
    return bd_device_check(app->device) && captured && (!app->output || bd_output_advance(app->output, gpu));
}

static void set_size(bd_input *input, uint32_t width, uint32_t height) {
    input->resized = input->width != width || input->height != height;
    input->width = width;
    input->height = height;
}

static bool run_headless(bd_app *app) {
    const bd_options *options = &app->options;
    bd_input *input = &app->input;
    const bd_texture target =
        bd_texture_create(app->device->gpu, &(bd_texture_desc){.label = "the headless target",
                                                               .width = options->width,
                                                               .height = options->height});
    const bool on_terminal = app->output && bd_os_is_terminal(stderr);
    double reported = 0;
    bool working = target.id != 0;
    while (working && !app->quitting) {
        set_size(input, options->width, options->height);
        input->time = options->time + (double)input->frame / options->fps;
        working = draw_frame(app, target);
        if (on_terminal && options->frames > 1 &&
            (app->quitting || !working || bd_os_seconds() > reported + 0.1)) {
            reported = bd_os_seconds();
            fprintf(stderr, "\r%s: frame %" PRIu64 " of %u%s", options->output, input->frame, options->frames,
                    app->quitting || !working ? "\n" : "");
        }
    }
    if (working && app->output && app->status == 0)
        return bd_output_finish(app->output, app->device->gpu);
    return working;
}

static bool report_lost_surface(bd_app *app) {
    if (bd_device_check(app->device))
        bd_gpu_report(app->device->gpu, BD_ERROR_WINDOW,
                      "the window's surface was lost; start the program again");
    return false;
}

static bool run_in_window(bd_app *app) {
    bd_window *window = &app->window;
    bd_input *input = &app->input;
    bd_gpu *gpu = app->device->gpu;
    double began = 0;
    bool working = true;
    while (working && !app->quitting) {
        const bd_window_state state = bd_window_acquire(window, app->device->device);
        if (state == BD_WINDOW_LOST)
            return report_lost_surface(app);
        if (state == BD_WINDOW_CLOSED)
            return true;
        if (state == BD_WINDOW_HIDDEN) {
            working = bd_device_check(app->device);
            continue;
        }

        const double now = bd_os_seconds();
        if (input->frame == 0)
            began = now;
        const double time = app->options.time + (now - began);
        if (input->frame > 0)
            input->delta_time = time - input->time;
        input->time = time;
        set_size(input, window->configuration.width, window->configuration.height);
        bd_events_deliver(&window->events, window->handle, input);

        const bd_texture target = bd_texture_import(gpu, window->acquired, "the window");
        working = target.id && draw_frame(app, target);
        bd_texture_destroy(gpu, target);
        if (!bd_window_present(window))
            return report_lost_surface(app);
    }
    return working;
}

// ---- Starting and stopping ---------------------------------------------------------------------

static bool check_desc(const bd_app_desc *desc) {
    const char *fault = NULL;
    const WGPUTextureFormat format = desc->device.target_format;
    if (!desc->draw)
        fault = "`draw` is NULL";
    else if (desc->argc > 0 && !desc->argv)
        fault = "`argv` is NULL, but `argc` is not 0";
    else if (format != WGPUTextureFormat_Undefined && format != WGPUTextureFormat_RGBA8Unorm &&
             format != WGPUTextureFormat_RGBA8UnormSrgb)
        fault =
            "`device.target_format` must be RGBA8Unorm or RGBA8UnormSrgb; draw other formats into a texture";
    for (size_t i = 0; i < desc->flag_count; i++)
        if (!desc->flags || !desc->flags[i].name)
            fault = "each of the `flag_count` `flags` needs a name";
    return !fault || bd_device_fail(&desc->device, BD_ERROR_BAD_ARGUMENT, "bd_app_run: %s", fault);
}

static bool open_app(bd_app *app) {
    const bd_app_desc *desc = app->desc;
    if (app->options.output) {
        app->output = bd_output_open(&app->options, &desc->device);
        if (!app->output)
            return false;
    }
    bd_device_desc wanted = desc->device;
    app->device = bd_device_begin(&wanted);
    const bool windowed = !app->options.headless;
    if (!app->device ||
        (windowed && !bd_window_open(&app->window, desc, &app->options, app->device->instance)) ||
        !bd_device_choose_adapter(app->device, &wanted, app->window.surface))
        return false;
    if (windowed) {
        if (!bd_window_choose_format(&app->window, desc, &app->options, app->device->adapter))
            return false;
        wanted.target_format = app->window.configuration.format;
    }
    return bd_device_finish(app->device, &wanted);
}

static bool run(bd_app *app) {
    const bd_app_desc *desc = app->desc;
    if (desc->prepare && !desc->prepare(desc->user))
        return false;
    if (app->quitting)
        return true;
    if (!open_app(app))
        return false;
    bd_gpu *gpu = app->device->gpu;
    if (desc->start && !desc->start(gpu, desc->user))
        return false;

    const bool headless = app->options.headless;
    app->input = (bd_input){
        .app = app, .delta_time = 1 / app->options.fps, .pixel_ratio = 1, .headless = headless, .text = ""};
    const bool finished = bd_device_check(app->device) &&
                          (app->quitting || (headless ? run_headless(app) : run_in_window(app)));
    if (desc->stop)
        desc->stop(gpu, desc->user);
    return bd_device_check(app->device) && finished && (!headless || bd_gpu_error_count(gpu) == 0);
}

int bd_app_run(const bd_app_desc *desc) {
    const bd_app_desc nothing = {0};
    bd_app app = {.desc = desc ? desc : &nothing};
    desc = app.desc;
    app.screenshot.allocator = desc->device.allocator;
    if (!check_desc(desc))
        return 1;
    if (desc->app)
        *desc->app = &app;
    if (bd_flags_read(desc, &app.options, &app.status) && !run(&app))
        bd_app_quit(&app, 1);

    bd_output_close(app.output);
    bd_window_release_surface(&app.window);
    bd_device_close(app.device);
    bd_window_close(&app.window);
    bd_text_free(&app.screenshot);
    if (desc->app)
        *desc->app = NULL;
    return app.status;
}
