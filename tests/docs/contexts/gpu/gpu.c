#include "post.wgsl.h"
#include "scale.wgsl.h"
#include "tile.wgsl.h"

#include <expect.h>
#include <string.h>

static void draw_and_expect(bd_frame *frame, bd_pass pass, int color) {
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 4});
    bd_pass_end(pass);
    assert(pixel_is(bd_frame_gpu(frame), bd_frame_target(frame), 1, 6, color));
}

static void check_post_processing(bd_gpu *gpu, bd_frame *frame, bd_texture scene, bd_sampler sampler) {
    const bd_pipeline post = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &post_shader});
#include "post.inc"
    assert(pixel_is(gpu, bd_frame_target(frame), SIDE - 1, SIDE - 1, 0xcc0000));
}

static void check_drawing(bd_gpu *gpu, bd_frame *frame) {
    uint8_t pixels[2 * 2 * 4];
    memset(pixels, 255, sizeof pixels);
#include "inputs.inc"
#include "pipeline.inc"
#include "texture.inc"
#include "vertices.inc"
    assert(packed.id && bd_texture_describe(gpu, scene).width == SIDE);
    check_post_processing(gpu, frame, scene, sampler);
#include "pass.inc"
    const bd_texture target = bd_frame_target(frame);
    assert(pixel_is(gpu, target, 2, 4, 0xff0000) && pixel_is(gpu, target, 6, 4, 0x0000ff));

    pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(pass, pipeline);
    tile_set_zoom(pass, &(float){1});
    bd_pass_set_group(pass, tile_create_group1(gpu, &(tile_group1){image, sampler}));
#include "feed.inc"
#include "raw.inc"
#include "stream_vertices.inc"
    draw_and_expect(frame, pass, 0x00ff00);

    pass = bd_pass_begin(frame, NULL);
    bd_pass_set_vertices(pass, 0, (bd_range){.buffer = corners});
    tile_set_zoom(pass, &(float){1});
    tile_set_image_sampler(pass, sampler);
#include "load.inc"
    draw_and_expect(frame, pass, 0xffff00);
#include "reload.inc"
    assert(swapped);
}

static void check_computing(bd_gpu *gpu, bd_frame *frame) {
#include "compute.inc"
    // The readback comes first, so it holds what the shader wrote.
#include "read.inc"
#include "stage.inc"
    float values[3];
    assert(bd_buffer_read(gpu, results, 0, values, sizeof values) && values[2] == 4);
#include "take.inc"
    assert(values[0] == 3 && values[2] == 9);
}

static void check_timing(bd_gpu *gpu, bd_frame *frame) {
#include "queries.inc"
    uint64_t stamps[2];
    assert(bd_buffer_read(gpu, ticks, 0, stamps, sizeof stamps) && stamps[0] > 0 && stamps[1] >= stamps[0]);
}

int main(void) {
    bd_device *device = bd_device_open(NULL);
    bd_frame *frame = bd_frame_begin(device->gpu, &(bd_frame_desc){.target = create_target(device->gpu)});
    check_drawing(device->gpu, frame);
    check_computing(device->gpu, frame);
    check_timing(device->gpu, frame);
    bd_frame_end(frame);
    return finish(device);
}
