// Each demo's whole picture, against the formulas that define it.
#include "app/probe.h"

#include <math.h>

static const char triangle[] = BD_PROGRAM("moving_triangle");
static const char quad[] = BD_PROGRAM("pulsing_quad");
static const double times[] = {0, 1.3, 4.75};

// Gives how far inside the shape a point of clip space is, and the colour there if it is inside.
typedef double formula(double x, double y, double t, double color[3]);

static double triangle_at(double x, double y, double t, double color[3]) {
    x -= 0.35 * sin(t);
    y -= 0.25 * cos(0.8 * t);
    memcpy(color, (double[]){0.9, 0.4, 0.2}, 3 * sizeof *color);
    return fmin(y + 0.5, (0.5 - y) / 2 - fabs(x));
}

static double cycling_triangle_at(double x, double y, double t, double color[3]) {
    const double depth = triangle_at(x, y, t, color);
    for (int channel = 0; channel < 3; channel++)
        color[channel] = 0.5 + 0.5 * sin(t + 2.094 * channel);
    return depth;
}

static double quad_at(double x, double y, double t, double color[3]) {
    // The diagonal runs from the red corner to the blue one, with green below it and white above.
    const double across = x + 0.5, down = 0.5 - y;
    const double white = fmax(across - down, 0), green = fmax(down - across, 0);
    color[0] = (1 - fmax(across, down) + white) * (0.5 + 0.5 * sin(t));
    color[1] = (green + white) * (0.5 + 0.5 * sin(t + 2.094));
    color[2] = (fmin(across, down) + white) * (0.5 + 0.5 * sin(t + 4.189));
    return 0.5 - fmax(fabs(x), fabs(y));
}

static bool shows(const bd_test_image *image, formula *shape, double t) {
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            double color[3];
            const double depth =
                shape((x + 0.5) * 2 / image->width - 1, 1 - (y + 0.5) * 2 / image->height, t, color);
            int bytes[3];
            for (int channel = 0; channel < 3; channel++)
                bytes[channel] = (int)lround(255 * (depth > 0 ? color[channel] : 0.3));
            if (fabs(depth) > 0.001 && !bd_test_pixel_is(image, x, y, bytes, 1))
                return false;
        }
    return true;
}

static void expect_pictures(const char *program, const char *flag, formula *shape, double speed) {
    const char *path = bd_test_format("%s/out.png", bd_test_folder());
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        BD_SUCCEED(program, flag, "--size", "160x120", "--time", bd_test_format("%g", times[i]), "--frames",
                   "4", "--fps", "6", "-o", path);
        const bd_test_image image = bd_test_read_png(path);
        assert_true(shows(&image, shape, (times[i] + 0.5) * speed));
    }
}

static void the_triangle_moves(void **) {
    expect_pictures(triangle, "--headless", triangle_at, 1);
}

static void the_triangle_changes_colour_when_asked(void **) {
    expect_pictures(triangle, "--cycle", cycling_triangle_at, 1);
}

static void the_quad_pulses_at_its_speed(void **) {
    expect_pictures(quad, "--headless", quad_at, 1);
    expect_pictures(quad, "--speed=2.5", quad_at, 2.5);
}

static void await_still_quad(const char *window, uint32_t width) {
    for (int tries = 0;; bd_test_retry(&tries, "the quad to stand still")) {
        const bd_test_image image = bd_test_capture_window(window);
        if (image.width == width && shows(&image, quad_at, 0))
            return;
    }
}

static void in_a_window_the_arrow_keys_stop_the_quad_and_it_follows_a_resize(void **) {
    bd_test_need_display();
    bd_test_process *process = bd_test_start(
        &(bd_test_command){.arguments = BD_LIST(quad, "--size=160x120", "--speed=0.5", "--time=2")});
    const char *window = bd_test_find_window("Pulsing quad");
    BD_SUCCEED("xdotool", "windowfocus", "--sync", window, "key", "Down", "Left");
    await_still_quad(window, 160);
    BD_SUCCEED("xdotool", "windowsize", window, "240", "100");
    await_still_quad(window, 240);
    bd_test_close_window(window);
    assert_int_equal(bd_test_finish(process).status, 0);
}

static void a_picture_can_go_to_standard_output(void **) {
    const char *path = bd_test_format("%s/out.png", bd_test_folder());
    BD_SUCCEED(triangle, "-o", path);
    size_t size;
    const char *file = bd_test_read(path, &size);
    const bd_test_outcome piped = BD_SUCCEED(triangle, "-o", "/dev/fd/1");
    assert_int_equal(piped.out_size, size);
    assert_memory_equal(piped.out, file, size);
}

static long peak_after(const char *frames) {
    return bd_test_succeed(&(bd_test_command){
                               BD_LIST(triangle, "--headless", "--cycle", "--size=8x8", "--frames", frames),
                               .environment = BD_LIST(WITHOUT_QUARANTINE)})
        .peak_kilobytes;
}

static void memory_is_flat_over_twenty_thousand_frames(void **) {
    const long short_run = peak_after("500");
    assert_true(peak_after("20000") < short_run + 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangle_moves),
        cmocka_unit_test(the_triangle_changes_colour_when_asked),
        cmocka_unit_test(the_quad_pulses_at_its_speed),
        cmocka_unit_test(in_a_window_the_arrow_keys_stop_the_quad_and_it_follows_a_resize),
        cmocka_unit_test(a_picture_can_go_to_standard_output),
        cmocka_unit_test(memory_is_flat_over_twenty_thousand_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
