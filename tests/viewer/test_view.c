// `bindery view` without a window. Most shaders here show four values as four stripes.
#include "viewer/viewer.h"

#include "base/memory.h"

#include <string.h>

static const char *path_of(const char *name) {
    return bd_test_format("%s/%s", bd_test_folder(), name);
}

static bd_test_image view(const char *const *options, const char *input, bd_test_outcome *outcome) {
    const char *picture = path_of("out.png");
    const char *arguments[32] = {BINDERY, "view", "--size", "40x20", "-o", picture};
    for (size_t i = 0; options[i]; i++)
        arguments[6 + i] = options[i];
    *outcome = bd_test_succeed(&(bd_test_command){.arguments = arguments, .input = input});
    return bd_test_read_png(picture);
}

#define VIEW(...) view(BD_LIST(__VA_ARGS__), NULL, &(bd_test_outcome){0})
#define assert_stripe(image, stripe, red, green, blue) \
    assert_pixel(&(image), 5 + 10 * (stripe), 10, red, green, blue)

static void sets_values_through_nested_arrays_and_matrices(void **) {
    const bd_test_image image =
        VIEW(SHADER("nested"), "--set", "look.lamps[2].tint=0.2,1,0.6", "--set", "look.turn[2]=0,1,0",
             "--set=look.turn[2].z = 0.4", "--set", "look.lamps[1]=1,0,0,0", "--set", "look.count=77");
    assert_stripe(image, 0, 51, 255, 153);
    assert_stripe(image, 1, 0, 255, 102);
    assert_stripe(image, 2, 153, 255, 0);
    assert_stripe(image, 3, 51, 77, 0);
}

static void evaluates_expressions_at_the_time_of_each_frame(void **) {
    const bd_test_image image = VIEW(SHADER("nested"), "--time", "1", "--fps", "2", "--frames", "3", "--set",
                                     "look.lamps[2].tint=t*0.1,mix(0,0.4,t),sqrt(1.75-t)", "--set",
                                     "look.count=t*10.4", "--set", "look.level=t", "--set", "look.level=0.4");
    assert_stripe(image, 0, 51, 204, 128); // The square root keeps its value from 1.5 seconds.
    assert_stripe(image, 3, 102, 20, 0);
}

static void feeds_names_in_any_group_and_spelling(void **) {
    const bd_test_image image = VIEW(SHADER("fed"), "--time", "3", "--fps", "10", "--frames", "6");
    assert_stripe(image, 0, 35, 60, 5);
    assert_stripe(image, 1, 40, 20, 1);
    assert_stripe(image, 2, 40, 20, 0);
}

static void a_setting_wins_over_a_fed_name(void **) {
    const bd_test_image image = VIEW(SHADER("fed"), "--set", "u_time=9", "--set", "inputs.iResolution.y=200");
    assert_stripe(image, 0, 90, 10, 0);
    assert_stripe(image, 1, 40, 200, 1);
}

static void samples_a_png_with_the_samplers_that_comments_ask_for(void **) {
    const char *picture = path_of("four colours.png");
    BD_SUCCEED(BINDERY, "view", SHADER("compute_only"), "--size", "4x1", "-o", picture);
    const bd_test_image image = VIEW(SHADER("textured"), "--texture", bd_test_format("picture=%s", picture));
    assert_pixel(&image, 0, 2, 0, 0, 255);
    assert_pixel(&image, 19, 2, 74, 0, 255);
    assert_pixel(&image, 39, 2, 153, 0, 255);
    assert_pixel(&image, 19, 15, 153, 0, 255);
    assert_pixel(&image, 26, 15, 51, 0, 255);
}

static void a_simulation_persists_and_the_vertex_stage_reads_it(void **) {
    const bd_test_image image = VIEW(SHADER("counters"), "--count", "6", "--frames", "2", "--set", "cells=5");
    assert_stripe(image, 0, 26, 6, 0); // ((5 + 1) * 2 + 1) * 2
    assert_stripe(image, 3, 126, 6, 0);
}

static void options_choose_order_repeat_and_size_the_dispatches(void **) {
    const bd_test_image image =
        VIEW(SHADER("counters"), "--count", "shown=4", "--entry", "twice", "--entry", "add", "--steps",
             "add=3", "--dispatch", "add=1", "--instances", "3", "--clear", "0,0,1");
    assert_stripe(image, 1, 23, 4, 0);
    assert_stripe(image, 2, 40, 4, 0);
    assert_stripe(image, 3, 0, 0, 255);
}

static void linked_variables_read_what_the_last_dispatch_wrote(void **) {
    const bd_test_image image = VIEW(SHADER("shifting"), "--set", "earlier[0]=1", "--frames", "3");
    assert_stripe(image, 0, 153, 0, 0);
    assert_stripe(image, 3, 153, 255, 0);
    assert_pixel(&image, 39, 19, 153, 255, 0);
}

static void sets_overrides_and_immediates(void **) {
    bd_test_image image =
        VIEW(SHADER("constants"), "--entry", "colored", "--time", "0.2", "--set", "push.blue=0.4");
    assert_stripe(image, 0, 51, 51, 153);
    image = VIEW(SHADER("constants"), "--entry", "colored", "--set", "red=1", "--set", "green=7", "--set",
                 "flipped=true");
    assert_stripe(image, 0, 0, 7, 255);
    image = VIEW(SHADER("constants"), "--entry", "white", "--blend", "alpha", "--clear", "1,0,0");
    assert_stripe(image, 0, 255, 128, 128);
}

static void tests_depth_only_when_asked(void **) {
    bd_test_image image = VIEW(SHADER("layers"));
    assert_stripe(image, 0, 0, 0, 255);
    image = VIEW(SHADER("layers"), "--depth", "less");
    assert_stripe(image, 0, 0, 255, 0);
    image = VIEW(SHADER("layers"), "--depth", "greater");
    assert_stripe(image, 0, 255, 0, 0);
}

static void feeds_halves_includes_and_defines(void **) {
    const char *folder = bd_test_folder();
    bd_test_write(folder, "shared.wgsl",
                  "const BLUE = 0.0;\nstruct Halves { a: f16, time: f16, b: vec2h }\n");
    const char *shader =
        shader_of("\xef\xbb\xbf"
                  "enable f16;\r\n#include \"shared.wgsl\"\r\n"
                  "@group(0) @binding(0) var<uniform> h: Halves; // @default(0, t, 0, BLUE)\r\n"
                  "@fragment fn paint(@location(3) uv: vec2h, @location(1) @interpolate(flat) n: u32)"
                  " -> @location(0) vec4f { return vec4f(vec4h(h.a, h.time, h.b.y, uv.x)); }");
    const bd_test_image image = VIEW(shader, "-I", folder, "-DBLUE=0.6", "--time", "0.4", "--set", "h.a=0.2");
    assert_stripe(image, 0, 51, 102, 153);
}

static void goes_on_after_a_bad_line_of_standard_input(void **) {
    bd_test_outcome outcome;
    const bd_test_image image = view(BD_LIST(SHADER("nested"), "--frames", "5"),
                                     "look.levle=1\nnonsense\n\nlook.level = 0.8\r\n", &outcome);
    assert_contains(outcome.err, "did you mean 'look.level'?");
    assert_contains(outcome.err, "expected PATH=VALUES");
    assert_stripe(image, 3, 204, 0, 0);
}

static void writes_numbered_pictures_and_videos(void **) {
    const char *folder = bd_test_folder(), *video = path_of("out.mp4");
    BD_SUCCEED(BINDERY, "view", SHADER("fed"), "--size", "40x20", "--frames", "3", "-o",
               bd_test_format("%s/%%02d.png", folder));
    assert_int_equal(bd_test_count_files(folder), 3);
    const bd_test_image image = bd_test_read_png(bd_test_format("%s/02.png", folder));
    assert_stripe(image, 0, 0, 10, 2);

    bd_test_need("ffmpeg");
    BD_SUCCEED(BINDERY, "view", SHADER("fed"), "--size", "40x20", "--frames", "7", "-o", video);
    assert_contains(BD_SUCCEED("ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", video).out,
                    "nb_frames=7\n");
}

static void names_the_cause_of_a_failure_and_writes_nothing(void **) {
    const char *picture = path_of("out.png");
    const bd_test_outcome outcomes[] = {
        BD_RUN(BINDERY, "view", SHADER("nested"), "--set", "look.levle=1", "-o", picture),
        BD_RUN(BINDERY, "view", SHADER("textured"), "--texture", "picture=gone.png", "-o", picture),
        BD_RUN(BINDERY, "view", shader_of("\n" PAINT("1u, 2i, 3f")), "-o", picture),
        bd_test_run(&(bd_test_command){
            .arguments = BD_LIST(BINDERY, "view", SHADER("nested"), "-o", path_of("out.gif")),
            .environment = BD_LIST(bd_test_format("PATH=%s", bd_test_folder()))}),
    };
    const char *const causes[] = {"did you mean 'look.level'?", "gone.png", "shader.wgsl:2:", "ffmpeg"};
    for (size_t i = 0; i < BD_COUNT(causes); i++) {
        assert_int_equal(outcomes[i].status, 1);
        assert_contains(outcomes[i].err, causes[i]);
    }
    assert_false(bd_test_exists(picture));
    const bd_test_outcome misused = BD_RUN(BINDERY, "view", SHADER("nested"), "--sett", "a=1");
    assert_int_equal(misused.status, 2);
    assert_contains(misused.err, "did you mean '--set'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_values_through_nested_arrays_and_matrices),
        cmocka_unit_test(evaluates_expressions_at_the_time_of_each_frame),
        cmocka_unit_test(feeds_names_in_any_group_and_spelling),
        cmocka_unit_test(a_setting_wins_over_a_fed_name),
        cmocka_unit_test(samples_a_png_with_the_samplers_that_comments_ask_for),
        cmocka_unit_test(a_simulation_persists_and_the_vertex_stage_reads_it),
        cmocka_unit_test(options_choose_order_repeat_and_size_the_dispatches),
        cmocka_unit_test(linked_variables_read_what_the_last_dispatch_wrote),
        cmocka_unit_test(sets_overrides_and_immediates),
        cmocka_unit_test(tests_depth_only_when_asked),
        cmocka_unit_test(feeds_halves_includes_and_defines),
        cmocka_unit_test(goes_on_after_a_bad_line_of_standard_input),
        cmocka_unit_test(writes_numbered_pictures_and_videos),
        cmocka_unit_test(names_the_cause_of_a_failure_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
