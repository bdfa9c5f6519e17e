#include "app/probe.h"

#include <stdlib.h>

static void await_picture(const char *window, uint32_t width, uint32_t height, int green) {
    for (int tries = 0;; bd_test_retry(&tries, "the picture")) {
        const bd_test_image image = bd_test_capture_window(window);
        const uint8_t *corner = bd_test_pixel(&image, image.width - 1, image.height - 1);
        if (image.width == width && image.height == height && abs(corner[1] - green) <= 1 && corner[2] == 255)
            return;
    }
}

static void close_cleanly(bd_test_process *process, const char *window) {
    bd_test_close_window(window);
    const bd_test_outcome outcome = bd_test_finish(process);
    assert_contains(outcome.out, "stop errors=0");
    assert_int_equal(outcome.status, 0);
}

static void the_picture_follows_the_window_through_any_resize(void **) {
    bd_test_need_display();
    bd_test_process *process = bd_test_start(&(bd_test_command){.arguments = BD_LIST(probe, "draw")});
    const char *window = bd_test_find_window("Probe");
    bd_test_await(process, "start window=1 device=1\nsize 64x48 ratio 1");
    await_picture(window, 64, 48, 76);
    BD_SUCCEED("xdotool", "windowsize", window, "1", "1");
    bd_test_await(process, "size 1x1");
    BD_SUCCEED("xdotool", "windowsize", window, "9000", "10");
    bd_test_await(process, "size 8192x10");
    for (int step = 1; step <= 20; step++)
        BD_SUCCEED("xdotool", "windowsize", window, bd_test_format("%d", step * 15),
                   bd_test_format("%d", 220 - step));
    bd_test_await(process, "size 300x200");
    await_picture(window, 300, 200, 76);
    close_cleanly(process, window);
}

static void keys_text_mouse_and_scroll_arrive(void **) {
    bd_test_need_display();
    bd_test_process *process =
        bd_test_start(&(bd_test_command){BD_LIST(probe, "draw"), .environment = BD_LIST("LC_ALL=C.UTF-8")});
    const char *window = bd_test_find_window("Probe");
    bd_test_await(process, "size");
    BD_SUCCEED("xdotool", "windowfocus", "--sync", window, "mousemove", "--window", window, "10", "20");
    bd_test_await(process, "mouse 10,20");
    static const char *const steps[][3] = {
        {"keydown", "Left", "pressed 263 down=1"},
        {"keyup", "Left", "released 263"},
        {"key", "w", "text w"},
        {"key", "plusminus", "text \xc2\xb1"},
        {"mousedown", "3", "pressed 1 down=1"},
        {"mouseup", "3", "released 1"},
        {"click", "4", "scroll 0,1"},
        {"click", "7", "scroll 1,0"},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        BD_SUCCEED("xdotool", steps[i][0], steps[i][1]);
        bd_test_await(process, steps[i][2]);
    }
    BD_SUCCEED("xdotool", "mousemove_relative", "5", "3");
    bd_test_await(process, "mouse 15,23 by 5,3");
    assert_int_equal(count_in(bd_test_output(process), "pressed 87 "), 1);
    close_cleanly(process, window);
}

static void a_hidden_window_draws_nothing_and_comes_back(void **) {
    bd_test_need_display();
    bd_test_process *process = bd_test_start(&(bd_test_command){.arguments = BD_LIST(probe, "draw-unpaced")});
    const char *window = bd_test_find_window("Probe");
    bd_test_await(process, "size");

    // Had any frame been drawn while it was hidden, one of the sizes between would be printed.
    BD_SUCCEED("xdotool", "windowunmap", "--sync", window);
    for (int step = 0; step < 10; step++)
        BD_SUCCEED("xdotool", "windowsize", "--sync", window, bd_test_format("%d", 700 + step), "50");
    BD_SUCCEED("xdotool", "windowsize", "--sync", window, "90", "60", "windowmap", window);
    bd_test_await(process, "size 90x60");
    assert_int_equal(count_in(bd_test_output(process), "size 70"), 0);
    await_picture(window, 90, 60, 76);
    close_cleanly(process, window);
}

static void frames_keep_a_pace_where_the_display_sets_none(void **) {
    bd_test_need_display();
    const char *last =
        strstr(BD_SUCCEED(probe, "draw", "--log", "--frames", "11", "--time", "5").out, "frame 10 time ");
    assert_non_null(last);
    assert_true(strtod(last + strlen("frame 10 time "), NULL) >
                5.05); // Only a bound from below: load cannot fail it.
}

static void a_screenshot_has_the_same_bytes_as_a_headless_run(void **) {
    bd_test_need_display();
    const char *shot = bd_test_format("%s/shot.png", bd_test_folder()),
               *headless = bd_test_format("%s/out.png", bd_test_folder());
    for (const char *const *deed = BD_LIST("draw", "draw-srgb"); *deed; deed++) {
        BD_SUCCEED(probe, *deed, "--at", "3", "--screenshot", shot, "--frames", "6");
        BD_SUCCEED(probe, *deed, "--frames", "4", "-o", headless);
        assert_memory_equal(bd_test_read_png(shot).pixels, bd_test_read_png(headless).pixels, 64 * 48 * 4);
    }
}

static void mistakes_do_not_close_the_window_but_a_lost_device_does(void **) {
    bd_test_need_display();
    for (const char *const *deed = BD_LIST("draw-nothing", "leave-a-pass-open", "misuse-webgpu"); *deed;
         deed++)
        assert_contains(BD_SUCCEED(probe, *deed, "--log", "--frames", "8").out, "frame 7 ");

    // The surface of a lost device cannot be released.
    const bd_test_outcome lost =
        bd_test_run(&(bd_test_command){BD_LIST(probe, "lose-the-device", "--at", "2", "--frames", "100"),
                                       .environment = BD_LIST("ASAN_OPTIONS=detect_leaks=0")});
    expect_failure(lost, 1, "DEVICE_LOST");
    assert_contains(lost.out, "stop errors=");
}

static void without_a_driver_a_window_is_an_error_and_no_abort(void **) {
    bd_test_need_display();
    const char *drivers = bd_test_format("VK_DRIVER_FILES=%s/absent.json", bd_test_folder());
    expect_failure(bd_test_run(&(bd_test_command){BD_LIST(probe, "draw"), .environment = BD_LIST(drivers)}),
                   1, "no graphics adapter was found that can draw to this window");
}

// Draws twelve frames beside a headless Weston, with one more change to the environment.
static bd_test_outcome run_under_weston(const char *screenshot, const char *change) {
    bd_test_need("weston");
    const char *folder = bd_test_folder();
    const char *runtime = bd_test_format("XDG_RUNTIME_DIR=%s", folder);
    bd_test_process *compositor = bd_test_start(&(bd_test_command){
        BD_LIST("weston", "--backend=headless-backend.so", "--use-pixman", "--no-config", "--socket=probe"),
        .environment = BD_LIST(runtime)});
    for (int tries = 0; !bd_test_exists(bd_test_format("%s/probe", folder));)
        bd_test_retry(&tries, "weston");
    const bd_test_outcome outcome = bd_test_run(&(bd_test_command){
        BD_LIST(probe, "draw", "--frames", "12", "--at", "9", "--screenshot", screenshot),
        .environment = BD_LIST(runtime, "WAYLAND_DISPLAY=probe", "XDG_SESSION_TYPE", change)});
    bd_test_stop(compositor);
    if (outcome.status != 0)
        fputs(outcome.err, stderr);
    return outcome;
}

static void a_wayland_window_draws(void **) {
    const char *shot = bd_test_format("%s/shot.png", bd_test_folder());
    const bd_test_outcome outcome = run_under_weston(shot, "DISPLAY");
    if (strstr(outcome.err, "BD_ERROR_NO_ADAPTER"))
        bd_test_skip("no Vulkan driver here can draw to Wayland (Debian: mesa-vulkan-drivers)");
    assert_int_equal(outcome.status, 0);
    expect_probe_frame(shot, 9);
}

static void a_driver_without_wayland_draws_through_x11(void **) {
    bd_test_need_display();
    const char *shot = bd_test_format("%s/shot.png", bd_test_folder());
    const char *hide_system_drivers = bd_test_format("XDG_DATA_DIRS=%s", bd_test_folder());
    assert_int_equal(run_under_weston(shot, hide_system_drivers).status, 0);
    expect_probe_frame(shot, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_follows_the_window_through_any_resize),
        cmocka_unit_test(keys_text_mouse_and_scroll_arrive),
        cmocka_unit_test(a_hidden_window_draws_nothing_and_comes_back),
        cmocka_unit_test(frames_keep_a_pace_where_the_display_sets_none),
        cmocka_unit_test(a_screenshot_has_the_same_bytes_as_a_headless_run),
        cmocka_unit_test(mistakes_do_not_close_the_window_but_a_lost_device_does),
        cmocka_unit_test(without_a_driver_a_window_is_an_error_and_no_abort),
        cmocka_unit_test(a_wayland_window_draws),
        cmocka_unit_test(a_driver_without_wayland_draws_through_x11),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
