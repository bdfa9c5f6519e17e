// Generated setters and groups feed every kind of variable.
#include "setters.wgsl.h"

#include "support/support.h"

#include <bindery/app.h>

static const float turn[3][4] = {[2][1] = 2};

typedef void feed_function(bd_gpu *gpu, bd_pass pass, const setters_group0 *resources);

static void assert_arrives(feed_function *feed) {
    bd_device *device = bd_device_open(NULL);
    assert_non_null(device);
    bd_gpu *gpu = device->gpu;
    const setters_group0 resources = {
        .turn = turn,
        .image = bd_texture_create(
            gpu, &(bd_texture_desc){.width = 1, .data = (uint8_t[]){0, 255, 0, 0}, .data_size = 4}),
        .nearest = bd_sampler_create(gpu, &(bd_sampler_desc){0}),
        .copies_buffer.buffer = bd_buffer_create(gpu, &(bd_buffer_desc){.size = setters_copies_SIZE}),
    };
    const bd_pipeline pipeline = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &setters_shader});
    setters_Trail *trail = bd_test_allocate(setters_trail_size(4));
    float (*points)[4] = trail->points;
    points[3][2] = 5;

    bd_frame *frame = bd_frame_begin(gpu, NULL);
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.compute = true});
    bd_pass_set_pipeline(pass, pipeline);
    feed(gpu, pass, &resources);
    setters_set_trail(pass, trail, 4);
    setters_set_level(pass, &(float){6});
    bd_pass_dispatch(pass, 1, 1, 1);
    bd_pass_end(pass);
    assert_true(bd_frame_end(frame));

    float copies[6];
    assert_true(bd_buffer_read(gpu, resources.copies_buffer.buffer, 0, copies, sizeof copies));
    assert_memory_equal(copies, ((float[]){3, 2, 1, 4, 5, 6}), sizeof copies);
    assert_int_equal(bd_gpu_error_count(gpu), 0);
    bd_device_close(device);
}

static void feed_one_by_one(bd_gpu *, bd_pass pass, const setters_group0 *resources) {
    scene_set_scene(pass, &(scene_Scene){.time = 3});
    setters_set_turn(pass, turn);
    setters_set_image(pass, resources->image);
    setters_set_nearest(pass, resources->nearest);
    setters_set_copies_buffer(pass, resources->copies_buffer);
}

static void feed_by_group(bd_gpu *gpu, bd_pass pass, const setters_group0 *resources) {
    bd_pass_set_group(pass, scene_create_group0(gpu, &(scene_group0){.scene = &(scene_Scene){.time = 3}}));
    bd_pass_set_group(pass, setters_create_group0(gpu, resources));
}

static void each_setter_reaches_its_variable(void **) {
    assert_arrives(feed_one_by_one);
}

static void two_files_each_set_their_part_of_one_group(void **) {
    assert_arrives(feed_by_group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setter_reaches_its_variable),
        cmocka_unit_test(two_files_each_set_their_part_of_one_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
