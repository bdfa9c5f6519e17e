#include "safety/tour.h"

static const char SOURCE[] = RIG_COVER "@group(0) @binding(0) var<uniform> tint: vec4f;\n"
                                       "@group(1) @binding(0) var photo: texture_2d<f32>;\n"
                                       "@group(1) @binding(1) var soft: sampler;\n"
                                       "@group(2) @binding(0) var<storage, read_write> total: u32;\n"
                                       "@group(2) @binding(1) var<storage> terms: array<u32>;\n"
                                       "override gain = 0.0;\n"
                                       "@fragment fn paint() -> @location(0) vec4f { return tint * gain + "
                                       "textureSample(photo, soft, vec2f()); }\n"
                                       "@compute @workgroup_size(1) fn add() { total += terms[1]; }\n";

#define STEP(...)                                \
    do {                                         \
        if (tour->before && !tour->before(tour)) \
            return false;                        \
        tour->step++;                            \
        __VA_ARGS__;                             \
    } while (0)

typedef struct things {
    bd_shader shader;
    bd_slot tint, total, terms;
    bd_pipeline paint, add;
    bd_texture target, photo;
    bd_buffer sum, results;
    bd_group material;
    bd_queries queries;
} things;

static bool create(test_tour *tour, things *made) {
    static const uint8_t GREEN[2][2][4] = {{{0, 255}, {0, 255}}, {{0, 255}, {0, 255}}};
    const bd_shader generated = {.name = "tour.wgsl", .source = SOURCE};
    const bd_module_desc module = {.path = "tour.wgsl", .source = SOURCE};
    const bd_override_value gain = {"gain", 1};
    bd_gpu *gpu = tour->gpu;
    STEP(made->shader = bd_shader_load(gpu, &module));
    made->tint = bd_shader_slot(gpu, &made->shader, "tint");
    made->total = bd_shader_slot(gpu, &generated, "total");
    made->terms = bd_shader_slot(gpu, &generated, "terms");
    const bd_slot photo = bd_shader_slot(gpu, &made->shader, "photo"),
                  soft = bd_shader_slot(gpu, &made->shader, "soft");
    STEP(made->paint = bd_pipeline_create(
             gpu, &(bd_pipeline_desc){.shader = &made->shader,
                                      .fragment = {.overrides = &gain, .override_count = 1}}));
    made->add = bd_pipeline_create(gpu, &(bd_pipeline_desc){.compute.shader = &generated});
    STEP(bd_shader_reload(gpu, &made->shader, &module));
    STEP(made->target = bd_texture_create(gpu, &(bd_texture_desc){.width = 4, .height = 4}));
    STEP(made->photo = bd_texture_create(
             gpu, &(bd_texture_desc){
                      .width = 2, .height = 2, .mips = 2, .data = GREEN, .data_size = sizeof GREEN}));
    STEP(made->sum = bd_buffer_create(gpu, &(bd_buffer_desc){.size = 4, .data = &(uint32_t){1}}));
    made->results =
        bd_buffer_import(gpu, bd_buffer_raw(gpu, bd_buffer_create(gpu, &(bd_buffer_desc){.size = 8})), NULL);
    made->queries = bd_queries_create(gpu, NULL, WGPUQueryType_Occlusion, 1);
    const bd_group_entry entries[] = {
        {&photo, .texture = bd_texture_view(gpu, made->photo, &(bd_view_desc){.first_mip = 1})},
        {&soft, .sampler = bd_sampler_create(gpu, NULL)}};
    STEP(made->material = bd_group_create(gpu, NULL, entries, 2));
    return true;
}

static bool draw(test_tour *tour, const things *made, bd_frame *frame) {
    bd_pass pass;
    uint16_t *indices;
    STEP(pass = bd_pass_begin(frame, &(bd_pass_desc){.occlusion = made->queries}));
    bd_pass_set_pipeline(pass, made->paint);
    bd_pass_set_group(pass, made->material);
    bd_pass_push_label(pass, "tour");
    STEP(indices = bd_pass_stream_indices(pass, 3, WGPUIndexFormat_Uint16));
    for (uint16_t i = 0; indices && i < 3; i++)
        indices[i] = i;
    for (int half = 0; half < 2; half++) {
        STEP(bd_pass_set_path(pass, &made->shader, "tint.x", &(double){0}, 1));
        for (int i = 0; i < 10; i++) {
            bd_pass_set_value(pass, &made->tint, (float[]){(float)i / 9, 0, 0, 1});
            bd_pass_draw_indexed(pass, &(bd_indexed_draw){.index_count = 3});
        }
        STEP(bd_gpu_wait(tour->gpu));
    }
    STEP(bd_pass_enter_raw(pass));
    STEP(bd_pass_leave_raw(pass));
    bd_pass_begin_occlusion(pass, 0);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    bd_pass_end_occlusion(pass);
    bd_pass_pop_label(pass);
    STEP(bd_pass_end(pass));
    STEP(bd_frame_resolve_queries(frame, made->queries, 0, 1, (bd_range){.buffer = made->results}));
    return true;
}

static bool compute(test_tour *tour, const things *made, bd_frame *frame) {
    STEP(bd_buffer_write(tour->gpu, made->sum, 0, &(uint32_t){40}, 4));
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.compute = true});
    bd_pass_set_pipeline(pass, made->add);
    bd_pass_set_buffer(pass, &made->total, (bd_range){.buffer = made->sum});
    bd_pass_set_array(pass, &made->terms, (uint32_t[]){0, 2}, 2);
    STEP(bd_pass_dispatch(pass, 1, 1, 1));
    bd_pass_end(pass);
    return true;
}

bool tour_run(test_tour *tour) {
    bd_gpu *gpu = tour->gpu;
    things made;
    bd_frame *frame;
    bd_readback readback;
    uint32_t sum = 0;
    uint8_t pixel[4] = {0};
    if (!create(tour, &made))
        return false;

    // The belt's memory has gone round by the end of these.
    for (int i = 0; i < 3; i++) {
        frame = bd_frame_begin(gpu, NULL);
        bd_buffer_write(gpu, made.results, 0, &sum, sizeof sum);
        bd_frame_end(frame);
    }
    STEP(frame = bd_frame_begin(gpu, &(bd_frame_desc){.target = made.target}));
    if (!compute(tour, &made, frame))
        return false;
    STEP(readback = bd_frame_read_buffer(frame, (bd_range){.buffer = made.sum}));
    STEP(bd_frame_flush(frame));
    if (!draw(tour, &made, frame))
        return false;
    STEP(bd_texture_destroy(gpu, made.photo), bd_buffer_destroy(gpu, made.results));
    STEP(bd_frame_end(frame));
    STEP(bd_readback_ready(gpu, readback));
    STEP(bd_readback_take(gpu, readback, &sum, sizeof sum));
    STEP(bd_texture_read(gpu, &(bd_region){made.target, .width = 1, .height = 1}, pixel, sizeof pixel));
    return sum == 42 && pixel[0] == 255 && pixel[1] == 255 && pixel[2] == 0;
}
