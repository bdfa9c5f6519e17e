// 100,000 objects, each set and drawn by itself. The statistics show what Bindery makes of that.
#include "swarm.wgsl.h"

#include <bindery/app.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct demo {
    bd_pipeline pipeline;
    uint32_t count;
    bool unbatched;
    double seconds, frames; // Since the last report.
} demo;

// From 0 to 1, and the same for the same arguments.
static float chance(uint32_t star, uint32_t purpose) {
    uint32_t bits = (star * 4 + purpose + 1) * 0x9e3779b9;
    bits = (bits ^ bits >> 15) * 0x6a09e667;
    return (float)((bits ^ bits >> 13) >> 8) * 0x1p-24f;
}

// Each star keeps to an ellipse. Wider ones are turned further, and where they crowd there is an arm.
static swarm_Star star_at(uint32_t star, float time) {
    const float spread = chance(star, 0), orbit = 1.4f * spread * (0.45f + 0.55f * spread);
    const float phase = 6.2831853f * chance(star, 1) + time * 0.15f / (orbit + 0.2f);
    const float blur = chance(star, 2) - 0.5f,
                turn = 5.6f * orbit + blur * (0.5f + 6 * blur * blur) - 0.03f * time;
    const float x = orbit * cosf(phase), y = 0.74f * orbit * sinf(phase);

    // Most are faint and wide, and add up to a haze. A few are sharp, and the rarest of those are pink.
    const float rarity = chance(star, 3), warmth = 1 / (1 + 14 * orbit * orbit),
                pink = rarity > 0.997f ? 1.0f : 0.0f;
    const float light = (rarity > 0.92f ? 0.8f : 0.07f) * (1.15f - spread * spread) * (1 - 0.8f * warmth);
    return (swarm_Star){.position = {x * cosf(turn) - y * sinf(turn), x * sinf(turn) + y * cosf(turn)},
                        .radius = rarity > 0.92f ? 0.0045f + 0.004f * pink : 0.02f,
                        .color = {light * (0.3f + warmth + pink), light * (0.55f + 0.25f * warmth),
                                  light * (1.15f - 0.7f * warmth), light * 0.55f}};
}

static void report(bd_gpu *gpu, void *user) {
    demo *state = user;
    const bd_stats stats = bd_gpu_stats(gpu);
    printf("%" PRIu64 " draws asked for, %" PRIu64 " issued, %.1f MB uploaded", stats.draws_asked,
           stats.draws_issued, (double)stats.bytes_uploaded / 1e6);
    if (state->frames > 0)
        printf(", %.2f ms a frame", 1e3 * state->seconds / state->frames);
    printf("%s%s\n", *stats.unbatched ? "; not batched: " : "", stats.unbatched);
    fflush(stdout);
    state->seconds = state->frames = 0;
}

static bool start(bd_gpu *gpu, void *user) {
    demo *state = user;
    state->pipeline = bd_pipeline_create(
        gpu, &(bd_pipeline_desc){.shader = &swarm_shader, .targets = {{.blend = BD_BLEND_PREMULTIPLIED}}});
    return state->pipeline.id != 0;
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    demo *state = user;
    state->unbatched ^= input->keys['B'].pressed;
    bd_gpu_set_batching(bd_frame_gpu(frame), state->unbatched ? BD_BATCHING_OFF : BD_BATCHING_ON);

    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0.01, 0.012, 0.035, 1}});
    bd_pass_set_pipeline(pass, state->pipeline);
    swarm_set_scale(pass, (const float[2]){1.1f * (float)input->height / (float)input->width, 1.1f});
    for (uint32_t i = 0; i < state->count; i++) {
        const swarm_Star star = star_at(i, (float)input->time);
        swarm_set_star(pass, &star);
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    }
    bd_pass_end(pass);

    state->frames += !input->headless; // A headless run's clock is not the real one.
    state->seconds += input->delta_time;
    if (state->frames > 0 && state->seconds >= 1)
        report(bd_frame_gpu(frame), state);
}

int main(int argc, char **argv) {
    demo state = {.count = 100000};
    const bd_flag flags[] = {
        {"--objects", "N", "How many stars to draw (default 100000)", .count = &state.count},
        {"--no-batching", .help = "Issue every draw by itself; the B key switches", .on = &state.unbatched},
    };
    return bd_app_run(&(bd_app_desc){.title = "Swarm",
                                     .start = start,
                                     .draw = draw,
                                     .stop = report,
                                     .user = &state,
                                     .argc = argc,
                                     .argv = argv,
                                     .flags = flags,
                                     .flag_count = sizeof flags / sizeof *flags});
}
