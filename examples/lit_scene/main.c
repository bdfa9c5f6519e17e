// A small renderer, with four groups ordered by how often they change. Read common.wgsl, then scene.c.
#include "scene.h"

#include <bindery/app.h>
#include <stdlib.h>

typedef struct demo {
    lit_scene scene;
    lit_thing *things;
    uint32_t count;
    bool unbatched;
} demo;

static bool start(bd_gpu *gpu, void *user) {
    demo *state = user;
    bd_gpu_set_batching(gpu, state->unbatched ? BD_BATCHING_OFF : BD_BATCHING_ON);
    state->things = calloc(state->count ? state->count : 1, sizeof *state->things);
    if (!state->things)
        bd_gpu_report(gpu, BD_ERROR_OUT_OF_MEMORY, "there is no memory for so many objects; lower --objects");
    return state->things && lit_scene_create(&state->scene, gpu, state->things, state->count);
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    const demo *state = user;
    lit_scene_draw(&state->scene, frame, (float)input->time, (float)input->width / (float)input->height);
}

int main(int argc, char **argv) {
    demo state = {.count = 500};
    const bd_flag flags[] = {
        {"--objects", "N", "How many objects to draw (default 500)", .count = &state.count},
        {"--no-batching", .help = "Issue every draw by itself", .on = &state.unbatched},
    };
    const int status = bd_app_run(&(bd_app_desc){.title = "Lit scene",
                                                 .start = start,
                                                 .draw = draw,
                                                 .user = &state,
                                                 .argc = argc,
                                                 .argv = argv,
                                                 .flags = flags,
                                                 .flag_count = sizeof flags / sizeof *flags});
    free(state.things);
    return status;
}
