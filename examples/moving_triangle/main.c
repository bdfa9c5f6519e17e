// A uniform that changes every frame: fill the generated struct, set it, and draw.
#include "triangle.wgsl.h"

#include <bindery/app.h>
#include <math.h>

typedef struct demo {
    bd_pipeline pipeline;
    bool cycle;
} demo;

static bool start(bd_gpu *gpu, void *user) {
    demo *state = user;
    state->pipeline = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &triangle_shader});
    return state->pipeline.id != 0;
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    const demo *state = user;
    const double t = input->time;
    triangle_Uniforms uniforms = {
        .color = {0.9f, 0.4f, 0.2f, 1},
        .offset = {(float)(0.35 * sin(t)), (float)(0.25 * cos(0.8 * t))},
    };
    for (int channel = 0; state->cycle && channel < 3; channel++)
        uniforms.color[channel] = (float)(0.5 + 0.5 * sin(t + 2.094 * channel));

    bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0.3, 0.3, 0.3, 1}});
    bd_pass_set_pipeline(pass, state->pipeline);
    triangle_set_uniforms(pass, &uniforms);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    bd_pass_end(pass);
}

int main(int argc, char **argv) {
    demo state = {0};
    const bd_flag cycle = {"--cycle", .help = "Change the colour too", .on = &state.cycle};
    return bd_app_run(&(bd_app_desc){.title = "Moving triangle",
                                     .start = start,
                                     .draw = draw,
                                     .user = &state,
                                     .argc = argc,
                                     .argv = argv,
                                     .flags = &cycle,
                                     .flag_count = 1});
}
