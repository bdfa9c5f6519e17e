// A steady frame makes nothing, a changing load stays flat, and a spike is given back.
#include "gpu/patch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct scene {
    painter brush;
    bd_buffer buffer;
} scene;

static scene scene_create(test_rig *rig) {
    return (scene){painter_create(rig, (bd_pipeline_desc){0}),
                   bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 1 << 20})};
}

// Streams `count` values, stages some bytes and reads one back. The patches have no area, so the GPU has
// little to do.
static bd_stats draw_frame(test_rig *rig, const scene *drawn, uint32_t count) {
    bd_frame *frame = rig_frame(rig);
    memset(bd_frame_stage(frame, drawn->buffer, 0, count * 4), 1, count * 4);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    for (uint32_t i = 0; i < count; i++)
        paint(pass, &drawn->brush, (patch){.depth = (float)i});
    bd_pass_end(pass);
    bd_frame_end(frame);
    return bd_gpu_stats(rig->gpu);
}

static long resident_kilobytes(void) {
    const char *sizes = bd_test_read("/proc/self/statm", NULL);
    const long pages = strtol(sizes + strcspn(sizes, " "), NULL, 10);
    assert_true(pages > 0);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

// AddressSanitizer holds on to freed memory, so there only Bindery's own count says anything.
static void expect_flat_residence([[maybe_unused]] long before) {
#ifndef BD_SANITIZED
    assert_int_in_range(resident_kilobytes(), 0, before + 8192);
#endif
}

static void a_steady_frame_allocates_and_creates_nothing(void **state) {
    test_rig *rig = *state;
    const scene drawn = scene_create(rig);
    for (bd_batching batching = BD_BATCHING_ON; batching <= BD_BATCHING_OFF; batching += BD_BATCHING_OFF) {
        const uint32_t count = batching == BD_BATCHING_ON ? 3000 : 300;
        bd_gpu_set_batching(rig->gpu, batching);
        for (int i = 0; i < 8; i++)
            draw_frame(rig, &drawn, count);
        const size_t allocations = rig->allocations;
        for (int i = 0; i < 260; i++) {
            const bd_stats stats = draw_frame(rig, &drawn, count);
            assert_int_equal(stats.buffers_created + stats.groups_created + stats.variants_compiled, 0);
            assert_int_equal(stats.copies, 2);
        }
        assert_int_equal(rig->allocations, allocations);
    }
}

static void memory_is_flat_over_a_hundred_thousand_frames_of_changing_load(void **state) {
    test_rig *rig = *state;
    const scene drawn = scene_create(rig);
    bd_stats most = {0};
    size_t most_held = 0;
    long resident = 0;
    for (uint32_t i = 0; i < 100000; i++) {
        if (i % 50 == 0) { // Something new, used once and destroyed.
            const bd_group group = bd_group_create(
                rig->gpu, NULL, &(bd_group_entry){.slot = drawn.brush.slot, .value = &(patch){.depth = 0}},
                1);
            bd_frame *frame = rig_frame(rig);
            const bd_pass pass = bd_pass_begin(frame, NULL);
            bd_pass_set_pipeline(pass, drawn.brush.pipeline);
            bd_pass_set_group(pass, group);
            bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
            bd_pass_end(pass);
            bd_readback_destroy(rig->gpu, bd_frame_read_buffer(frame, (bd_range){drawn.buffer, 0, 4}));
            bd_group_destroy(rig->gpu, group);
            bd_frame_end(frame);
        }
        const bd_stats stats = draw_frame(rig, &drawn, i % 500 == 0 ? 5000 : 1 + i * 7 % 40);
        if (i < 5000) {
            most.live_objects =
                stats.live_objects > most.live_objects ? stats.live_objects : most.live_objects;
            most.staging_bytes =
                stats.staging_bytes > most.staging_bytes ? stats.staging_bytes : most.staging_bytes;
            most_held = rig->bytes_held > most_held ? rig->bytes_held : most_held;
        } else {
            resident = resident ? resident : resident_kilobytes();
            assert_true(stats.live_objects <= most.live_objects &&
                        stats.staging_bytes <= most.staging_bytes && rig->bytes_held <= most_held);
        }
    }
    expect_flat_residence(resident);
}

static void memory_falls_back_after_a_tenfold_spike(void **state) {
    test_rig *rig = *state;
    const scene drawn = scene_create(rig);
    bd_stats before = {0}, during = {0}, after = {0};
    for (int i = 0; i < 130; i++)
        before = draw_frame(rig, &drawn, 2000);
    for (int i = 0; i < 5; i++)
        during = draw_frame(rig, &drawn, 20000);
    for (int i = 0; i < 260; i++)
        after = draw_frame(rig, &drawn, 2000);
    assert_true(during.staging_bytes > 4 * before.staging_bytes &&
                during.stream_bytes > 4 * before.stream_bytes);
    assert_int_equal(after.staging_bytes, before.staging_bytes);
    assert_int_equal(after.stream_bytes, before.stream_bytes);
    assert_int_equal(after.live_objects, before.live_objects);
}

static void writes_with_no_frame_do_not_pile_up(void **state) {
    test_rig *rig = *state;
    const bd_buffer buffer = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 32});
    assert_non_null(bd_buffer_raw(rig->gpu, buffer)); // Now every write goes to WebGPU's queue.
    long resident = 0;
    for (uint32_t i = 1; i <= 40000; i++) {
        bd_buffer_write(rig->gpu, buffer, 0, &i, sizeof i);
        resident = i == 5000 ? resident_kilobytes() : resident;
    }
    expect_flat_residence(resident);
    uint32_t last;
    assert_true(bd_buffer_read(rig->gpu, buffer, 0, &last, sizeof last));
    assert_int_equal(last, 40000);
}

static void bind_groups_go_when_idle_and_with_their_resources(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    const uint64_t before = bd_gpu_stats(rig->gpu).live_objects;
    bd_buffer buffers[10];
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(pass, brush.pipeline);
    for (size_t i = 0; i < 10; i++) {
        buffers[i] = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = sizeof(patch)});
        bd_pass_set_buffer(pass, brush.slot, (bd_range){.buffer = buffers[i]});
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
    }
    bd_pass_end(pass);
    bd_frame_end(frame);
    assert_int_equal(bd_gpu_stats(rig->gpu).live_objects, before + 20);
    for (size_t i = 0; i < 4; i++)
        bd_buffer_destroy(rig->gpu, buffers[i]);
    bd_frame_end(rig_frame(rig));
    assert_int_equal(bd_gpu_stats(rig->gpu).live_objects, before + 12);
    for (int i = 0; i < 140; i++)
        bd_frame_end(rig_frame(rig));
    assert_int_equal(bd_gpu_stats(rig->gpu).live_objects, before + 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_steady_frame_allocates_and_creates_nothing),
        RIG_TEST(memory_is_flat_over_a_hundred_thousand_frames_of_changing_load),
        RIG_TEST(memory_falls_back_after_a_tenfold_spike),
        RIG_TEST(writes_with_no_frame_do_not_pile_up),
        RIG_TEST(bind_groups_go_when_idle_and_with_their_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
