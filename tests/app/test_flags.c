#include "app/probe.h"

static void a_programs_own_flags_and_arguments_reach_it(void **) {
    const bd_test_outcome outcome = BD_SUCCEED(probe, "--word", "a=b", "--number", "-2.5", "--word=c",
                                               "--headless", "--", "quit-in-prepare");
    assert_string_equal(outcome.out,
                        "word a=b\nword c\nprepare quit-in-prepare number=-2.5 headless=1 device=0\n");
}

static void help_lists_every_flag_and_needs_no_argument(void **) {
    const char *help = BD_SUCCEED(probe, "--help").out;
    assert_contains(help, "Usage: app_probe DEED [FLAGS]\n\nTests the app layer.\n");
    for (const char *const *flag = BD_LIST("--at N", "The frame to do it in", "--headless", "--size WxH",
                                           "--time SECONDS", "--frames N", "--fps N", "-o FILE");
         *flag; flag++)
        assert_contains(help, *flag);
    assert_string_equal(BD_SUCCEED(probe, "-h").out, help);
}

static void bad_usage_names_the_cause_and_runs_nothing(void **) {
    static const char *const cases[][2] = {
        {"--frame=2", "unknown flag '--frame'; did you mean '--frames'?"},
        {"--unheard-of", "unknown flag '--unheard-of'\n"},
        {"--size", "--size needs a value"},
        {"--size=800", "--size '800': expected a width and a height"},
        {"--size=0x10", "--size '0x10'"},
        {"--size=4294967297x1", "--size '4294967297x1'"},
        {"--frames=0", "--frames '0': expected a whole number from 1"},
        {"--frames=-1", "--frames '-1'"},
        {"--at=1.5", "--at '1.5': expected a whole number from 0"},
        {"--fps=0", "--fps '0': expected a number above 0"},
        {"--time=nan", "--time 'nan': expected a number"},
        {"--time=1s", "--time '1s'"},
        {"--headless=1", "--headless takes no value"},
        {"--word=", "--word '': the word is empty"},
        {"-o=out.jpg", "expected a name that ends in .png, .mp4, .webm or .gif"},
        {"extra", "unexpected argument 'extra'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const bd_test_outcome outcome = BD_RUN(probe, "draw", cases[i][0]);
        expect_failure(outcome, 2, cases[i][1]);
        assert_string_equal(outcome.out, "");
    }
    expect_failure(BD_RUN(probe), 2, "app_probe: missing DEED\nTry 'app_probe --help'.");
}

static void draw_nothing(bd_frame *, const bd_input *, void *) {
}

static void a_faulty_descriptor_is_an_error(void **) {
    heard last = {0};
    bd_app_desc desc = {.device = {.on_error = hear, .user = &last}};
    assert_int_equal(bd_app_run(&desc), 1);
    expect_heard(&last, BD_ERROR_BAD_ARGUMENT, "`draw` is NULL");
    desc.draw = draw_nothing;
    desc.flag_count = 1;
    assert_int_equal(bd_app_run(&desc), 1);
    expect_heard(&last, BD_ERROR_BAD_ARGUMENT, "needs a name");
    desc.flag_count = 0;
    desc.device.target_format = WGPUTextureFormat_R32Float;
    assert_int_equal(bd_app_run(&desc), 1);
    expect_heard(&last, BD_ERROR_BAD_ARGUMENT, "must be RGBA8Unorm or RGBA8UnormSrgb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_programs_own_flags_and_arguments_reach_it),
        cmocka_unit_test(help_lists_every_flag_and_needs_no_argument),
        cmocka_unit_test(bad_usage_names_the_cause_and_runs_nothing),
        cmocka_unit_test(a_faulty_descriptor_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
