// Vertex and index buffers, and a uniform that only the fragment stage reads.
#include "quad.wgsl.h"

#include <bindery/app.h>

typedef struct demo {
    bd_pipeline pipeline;
    bd_range vertices, indices;
    double speed;
} demo;

static bool start(bd_gpu *gpu, void *user) {
    const quad_Vertex corners[] = {
        {{-0.5f, 0.5f}, {1, 0, 0}},
        {{-0.5f, -0.5f}, {0, 1, 0}},
        {{0.5f, -0.5f}, {0, 0, 1}},
        {{0.5f, 0.5f}, {1, 1, 1}},
    };
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    demo *state = user;
    state->vertices.buffer =
        bd_buffer_create(gpu, &(bd_buffer_desc){.data = corners, .size = sizeof corners});
    state->indices.buffer = bd_buffer_create(gpu, &(bd_buffer_desc){.data = indices, .size = sizeof indices});
    state->pipeline = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &quad_shader});
    return state->pipeline.id != 0;
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    demo *state = user;
    const bd_button *keys = input->keys;
    state->speed += 0.25 * (keys[BD_KEY_UP].repeated + keys[BD_KEY_RIGHT].repeated);
    state->speed -= 0.25 * (keys[BD_KEY_DOWN].repeated + keys[BD_KEY_LEFT].repeated);

    bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0.3, 0.3, 0.3, 1}});
    bd_pass_set_pipeline(pass, state->pipeline);
    bd_pass_set_vertices(pass, 0, state->vertices);
    bd_pass_set_indices(pass, state->indices, WGPUIndexFormat_Uint16);
    quad_set_pulse(pass, &(quad_Pulse){.time = (float)input->time, .speed = (float)state->speed});
    bd_pass_draw_indexed(pass, &(bd_indexed_draw){.index_count = 6});
    bd_pass_end(pass);
}

int main(int argc, char **argv) {
    demo state = {.speed = 1};
    const bd_flag speed = {"--speed", "N", "How fast it pulses (default 1); the arrow keys change it",
                           .number = &state.speed};
    return bd_app_run(&(bd_app_desc){.title = "Pulsing quad",
                                     .start = start,
                                     .draw = draw,
                                     .user = &state,
                                     .argc = argc,
                                     .argv = argv,
                                     .flags = &speed,
                                     .flag_count = 1});
}
