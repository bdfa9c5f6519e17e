// A program on bd_app_run that prints what it is given, and misbehaves on request. Frame n is
// cleared to red 16 n, green 0.3 and blue 1, and half transparent.
#include <bindery/app.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct probe {
    bd_app *app;
    const char *deed; // What it does in frame `at`.
    uint32_t at;
    double number;
    const char *screenshot;
    bool log;
} probe;

static bool does(const probe *state, const char *deed) {
    return strcmp(state->deed, deed) == 0;
}

static bool take_word(const char *value, void *, bd_message *why) {
    snprintf(why->text, sizeof why->text, "the word is empty");
    return *value && printf("word %s\n", value) > 0;
}

static bool prepare(void *user) {
    const probe *state = user;
    printf("prepare %s number=%g headless=%d device=%d\n", state->deed, state->number,
           bd_app_headless(state->app), bd_app_device(state->app) != NULL);
    if (does(state, "quit-in-prepare"))
        bd_app_quit(state->app, 0);
    return !does(state, "fail-in-prepare");
}

static bool start(bd_gpu *gpu, void *user) {
    const probe *state = user;
    printf("start window=%d device=%d\n", bd_app_window(state->app) != NULL,
           bd_app_device(state->app)->gpu == gpu);
    return !does(state, "fail-in-start");
}

static void print_events(const bd_input *input) {
    if (input->resized)
        printf("size %ux%u ratio %g\n", input->width, input->height, input->pixel_ratio);
    for (int key = 0; key < BD_KEY_COUNT; key++) {
        if (input->keys[key].pressed)
            printf("pressed %d down=%d\n", key, input->keys[key].down);
        if (input->keys[key].released)
            printf("released %d\n", key);
    }
    if (*input->text)
        printf("text %s\n", input->text);
    if (input->mouse_delta[0] != 0 || input->mouse_delta[1] != 0)
        printf("mouse %g,%g by %g,%g\n", input->mouse[0], input->mouse[1], input->mouse_delta[0],
               input->mouse_delta[1]);
    if (input->scroll[0] != 0 || input->scroll[1] != 0)
        printf("scroll %g,%g\n", input->scroll[0], input->scroll[1]);
}

static void misbehave(const probe *state, bd_frame *frame) {
    WGPUDevice device = bd_gpu_device(bd_frame_gpu(frame));
    if (does(state, "quit"))
        bd_app_quit(state->app, (int)state->number);
    if (does(state, "leave-a-pass-open"))
        bd_pass_begin(frame, &(bd_pass_desc){.keep = true});
    if (does(state, "misuse-webgpu"))
        wgpuBufferRelease(wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.size = 4}));
    if (does(state, "lose-the-device"))
        wgpuDeviceDestroy(device);
    if (state->screenshot)
        bd_app_screenshot(state->app, state->screenshot);
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    const probe *state = user;
    if (state->log)
        printf("frame %" PRIu64 " time %.17g delta %.17g\n", input->frame, input->time, input->delta_time);
    print_events(input);
    fflush(stdout);
    if (!does(state, "draw-nothing"))
        bd_pass_end(bd_pass_begin(
            frame, &(bd_pass_desc){.clear = {(double)(input->frame * 16 % 256) / 255, 0.3, 1, 0.5}}));
    if (input->frame == state->at)
        misbehave(state, frame);
}

static void stop(bd_gpu *gpu, void *) {
    printf("stop errors=%" PRIu64 "\n", bd_gpu_error_count(gpu));
}

int main(int argc, char **argv) {
    probe state = {0};
    const bd_flag flags[] = {
        {"DEED", .help = "What to do", .text = &state.deed},
        {"--at", "N", "The frame to do it in", .count = &state.at},
        {"--number", "X", "The status to quit with", .number = &state.number},
        {"--screenshot", "FILE", "Save that frame", .text = &state.screenshot},
        {"--word", "TEXT", "Print this", .take = take_word},
        {"--log", .help = "Print every frame", .on = &state.log},
    };

    // These two shape the descriptor, so they are needed before the flags are read.
    const bool srgb = argc > 1 && strcmp(argv[1], "draw-srgb") == 0;
    const bool unpaced = argc > 1 && strcmp(argv[1], "draw-unpaced") == 0;
    return bd_app_run(&(bd_app_desc){
        .title = "Probe",
        .width = 64,
        .height = 48,
        .prepare = prepare,
        .start = start,
        .draw = draw,
        .stop = stop,
        .user = &state,
        .app = &state.app,
        .argc = argc,
        .argv = argv,
        .flags = flags,
        .flag_count = sizeof flags / sizeof *flags,
        .usage = "Tests the app layer.",
        .device.target_format = srgb ? WGPUTextureFormat_RGBA8UnormSrgb : WGPUTextureFormat_Undefined,
        .present_mode = unpaced ? WGPUPresentMode_Immediate : WGPUPresentMode_Undefined});
}
