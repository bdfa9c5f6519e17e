// A compute pass moves an array of particles in a storage buffer, and a render pass draws it.
#include "motion.wgsl.h"
#include "sparks.wgsl.h"

#include <bindery/app.h>
#include <math.h>

typedef struct demo {
    bd_pipeline motion, sparks;
    bd_range particles;
    double next_step;
} demo;

static bool start(bd_gpu *gpu, void *user) {
    demo *state = user;
    state->particles.buffer =
        bd_buffer_create(gpu, &(bd_buffer_desc){.size = motion_particles_size(particle_COUNT)});
    state->motion = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &motion_shader});
    state->sparks =
        bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &sparks_shader,
                                                    .primitive.topology = WGPUPrimitiveTopology_TriangleStrip,
                                                    .targets = {{.blend = BD_BLEND_PREMULTIPLIED}}});
    return state->motion.id && state->sparks.id;
}

// Sixty steps a second. No particle remembers more than one life, so that is as far back as any
// time needs to be run from.
static motion_Steps steps_until(demo *state, double time) {
    const double end = floor(time * 60 + 0.5), first = fmax(state->next_step, end - particle_LIFE);
    state->next_step = end;
    return (motion_Steps){.first = (uint32_t)(fmod(first, motion_PERIOD) + motion_PERIOD),
                          .count = (uint32_t)(end - first)};
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    demo *state = user;
    const motion_Steps steps = steps_until(state, input->time);
    bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.compute = true});
    bd_pass_set_pipeline(pass, state->motion);
    motion_set_particles_buffer(pass, state->particles);
    motion_set_steps(pass, &steps);
    bd_pass_dispatch(pass, particle_COUNT / motion_advance_WORKGROUP_X, 1, 1);
    bd_pass_end(pass);

    const float aspect = (float)input->width / (float)input->height;
    pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0.02, 0.02, 0.05, 1}});
    bd_pass_set_pipeline(pass, state->sparks);
    sparks_set_particles_buffer(pass, state->particles);
    sparks_set_view(pass,
                    &(sparks_View){.scale = {0.62f / aspect, 0.62f}, .angle = 0.2f * (float)input->time});
    bd_pass_draw_instances(pass, &(bd_draw){.vertex_count = 4}, particle_COUNT, 0);
    bd_pass_end(pass);
}

int main(int argc, char **argv) {
    demo state = {.next_step = -INFINITY};
    return bd_app_run(&(bd_app_desc){
        .title = "Particles", .start = start, .draw = draw, .user = &state, .argc = argc, .argv = argv});
}
