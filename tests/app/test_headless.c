#include "app/probe.h"

#include <stdlib.h>

static const char *new_path(void) {
    return bd_test_format("%s/out.png", bd_test_folder());
}

static void callbacks_come_in_order_and_time_is_exact(void **) {
    assert_string_equal(
        BD_SUCCEED(probe, "draw", "--headless", "--log", "--frames", "3", "--time", "10", "--fps", "4").out,
        "prepare draw number=0 headless=1 device=0\n"
        "start window=0 device=1\n"
        "frame 0 time 10 delta 0.25\n"
        "size 64x48 ratio 1\n"
        "frame 1 time 10.25 delta 0.25\n"
        "frame 2 time 10.5 delta 0.25\n"
        "stop errors=0\n");
    const char *defaults = BD_SUCCEED(probe, "draw", "--headless", "--log").out;
    assert_int_equal(count_in(defaults, "frame "), 1);
    assert_contains(defaults, bd_test_format("frame 0 time 0 delta %.17g\n", 1.0 / 60));
}

static void a_png_holds_the_last_frame_and_is_opaque(void **) {
    const char *path = bd_test_format("%s/100%% caf\xc3\xa9.PNG", bd_test_folder());
    BD_SUCCEED(probe, "draw", "--frames", "5", "--size", "67x3", "-o", path);
    expect_probe_frame(path, 4);
    const bd_test_image image = bd_test_read_png(path);
    assert_int_equal(image.width, 67);
    assert_int_equal(image.height, 3);
    assert_int_equal(image.pixels[3], 255);
}

static void an_srgb_target_is_there_for_the_asking(void **) {
    const char *path = new_path();
    BD_SUCCEED(probe, "draw-srgb", "-o", path);
    const bd_test_image image = bd_test_read_png(path);
    assert_pixel(&image, 0, 0, 0, 149, 255);
}

static void quitting_keeps_that_frame_and_a_screenshot_its_own(void **) {
    const char *path = new_path(), *shot = new_path();
    BD_SUCCEED(probe, "quit", "--at", "2", "--frames", "9", "-o", path);
    expect_probe_frame(path, 2);
    BD_SUCCEED(probe, "draw", "--at", "1", "--screenshot", shot, "--frames", "4", "-o", path);
    expect_probe_frame(shot, 1);
    expect_probe_frame(path, 3);
}

static void a_failed_run_says_why_and_leaves_the_earlier_output(void **) {
    static const struct {
        const char *deed, *flag;
        int status;
        const char *message;
    } cases[] = {
        {"fail-in-prepare", "--log", 1, ""},
        {"fail-in-start", "--log", 1, ""},
        {"quit", "--number=7", 7, ""},
        {"draw", "--size=100000x1", 1, "100000"},
        {"leave-a-pass-open", "--log", 1, "out.png' stays as it was"},
        {"misuse-webgpu", "--log", 1, "wgpuDeviceCreateBuffer"},
        {"lose-the-device", "--log", 1, "DEVICE_LOST"},
    };
    const char *folder = bd_test_folder();
    const char *path = bd_test_write(folder, "out.png", "earlier");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const bd_test_outcome outcome = BD_RUN(probe, cases[i].deed, cases[i].flag, "--frames=3", "-o", path);
        expect_failure(outcome, cases[i].status, cases[i].message);
        assert_int_equal(count_in(outcome.out, "\nstop "), strncmp(cases[i].deed, "fail", 4) != 0);
        assert_string_equal(bd_test_read(path, NULL), "earlier");
        assert_int_equal(bd_test_count_files(folder), 1);
    }
}

static void the_frame_after_a_mistake_is_drawn(void **) {
    const char *path = new_path();
    expect_failure(BD_RUN(probe, "leave-a-pass-open", "--frames", "2", "-o", path), 1, "PASS_OPEN");
    expect_probe_frame(path, 1);
}

static void an_unwritable_output_is_found_before_anything_is_drawn(void **) {
    const bd_test_outcome outcome =
        BD_RUN(probe, "draw", "-o", bd_test_format("%s/absent/out.png", bd_test_folder()));
    expect_failure(outcome, 1, "absent/out.png': No such file or directory");
    assert_int_equal(count_in(outcome.out, "start"), 0);
}

static void without_a_display_a_window_is_refused_with_the_mend(void **) {
    const char *runtime = bd_test_format("XDG_RUNTIME_DIR=%s", bd_test_folder());
    const bd_test_outcome outcome = bd_test_run(&(bd_test_command){
        BD_LIST(probe, "draw"), .environment = BD_LIST("DISPLAY", "WAYLAND_DISPLAY", runtime)});
    expect_failure(outcome, 1, "there is no display");
    assert_contains(outcome.err, "--headless");
}

typedef struct tally {
    size_t allocations, at_warm, at_end;
} tally;

static void *count_allocation(void *user, void *block, size_t, size_t new_size) {
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    ((tally *)user)->allocations++;
    return realloc(block, new_size);
}

static void note_allocations(bd_frame *frame, const bd_input *input, void *user) {
    tally *counts = user;
    bd_pass_end(bd_pass_begin(frame, NULL));
    *(input->frame <= 50 ? &counts->at_warm : &counts->at_end) = counts->allocations;
}

static void a_steady_frame_allocates_nothing(void **) {
    tally counts = {0};
    char *const argv[] = {(char[]){"steady"}, (char[]){"--headless"}, (char[]){"--frames=500"}};
    assert_int_equal(bd_app_run(&(bd_app_desc){.width = 8,
                                               .height = 8,
                                               .draw = note_allocations,
                                               .user = &counts,
                                               .argc = 3,
                                               .argv = argv,
                                               .device.allocator = {count_allocation, &counts}}),
                     0);
    assert_true(counts.at_warm > 0);
    assert_int_equal(counts.at_end, counts.at_warm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_come_in_order_and_time_is_exact),
        cmocka_unit_test(a_png_holds_the_last_frame_and_is_opaque),
        cmocka_unit_test(an_srgb_target_is_there_for_the_asking),
        cmocka_unit_test(quitting_keeps_that_frame_and_a_screenshot_its_own),
        cmocka_unit_test(a_failed_run_says_why_and_leaves_the_earlier_output),
        cmocka_unit_test(the_frame_after_a_mistake_is_drawn),
        cmocka_unit_test(an_unwritable_output_is_found_before_anything_is_drawn),
        cmocka_unit_test(without_a_display_a_window_is_refused_with_the_mend),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
