// The benchmarks compare each method's pixels or bytes with Bindery's. These tests read no timing.
#include "support/support.h"

#include "bench.h"

static const char draws[] = BD_PROGRAM("bench_draws"), features[] = BD_PROGRAM("bench_features");

static void every_way_of_drawing_gives_the_same_pixels(void **) {
    const char *report = BD_SUCCEED(draws, "--count", "60", "--seconds", "0").out;
    assert_contains(report, "| 60 | Multi-draw by hand |");
    assert_contains(report, "### lit_scene");
    assert_contains(report, "Every method drew the same pixels.");
}

static void every_feature_gives_the_bytes_of_bare_webgpu(void **) {
    const char *report = BD_SUCCEED(features, "--count", "3", "--seconds", "0").out;
    assert_contains(report, "| 3 | bd_frame_stage |");
    assert_contains(report, "Every method gave the same bytes.");
}

static void names_choose_what_is_run(void **) {
    const char *report = BD_SUCCEED(features, "empty", "--seconds", "0").out;
    assert_contains(report, "### Empty frames");
    assert_null(strstr(report, "### Immediates"));
}

static void a_bad_name_or_number_is_bad_usage(void **) {
    const char *const mistakes[] = {"nonesuch", "--count=0", "--count=1e9", "--seconds=soon", "--seconds=-1"};
    for (size_t i = 0; i < BD_COUNT(mistakes); i++) {
        const bd_test_outcome outcome = BD_RUN(draws, mistakes[i]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "see --help");
    }
}

static bool start_nothing(bench_run *) {
    return true;
}

static void write_one_pixel(bench_run *run, uint32_t) {
    const bd_region corner = {run->target, .x = BENCH_SIDE - 1, .y = BENCH_SIDE - 1};
    bd_texture_write(run->gpu, &corner, &run->variant, sizeof run->variant);
}

static bool pixels_pass(int first, int second) {
    const bench_method a = {"first", start_nothing, write_one_pixel, .variant = first};
    const bench_method b = {"second", start_nothing, write_one_pixel, .variant = second};
    bench_timing timings[BENCH_MAX_METHODS];
    return bench_compare((const bench_method *const[]){&a, &b, NULL}, NULL, 1, 0, timings);
}

static void one_differing_bit_or_a_blank_picture_fails_a_comparison(void **) {
    assert_true(pixels_pass(2, 2));
    assert_false(pixels_pass(2, 3));
    assert_false(pixels_pass(0, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_drawing_gives_the_same_pixels),
        cmocka_unit_test(every_feature_gives_the_bytes_of_bare_webgpu),
        cmocka_unit_test(names_choose_what_is_run),
        cmocka_unit_test(a_bad_name_or_number_is_bad_usage),
        cmocka_unit_test(one_differing_bit_or_a_blank_picture_fails_a_comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
