#include "app/probe.h"

static void a_pattern_numbers_every_frame(void **) {
    const char *folder = bd_test_folder();
    BD_SUCCEED(probe, "draw", "--frames", "11", "-o", bd_test_format("%s/%%s %%03d%%n.png", folder));
    assert_int_equal(bd_test_count_files(folder), 11);
    for (int frame = 0; frame < 11; frame++)
        expect_probe_frame(bd_test_format("%s/%%s %03d%%n.png", folder, frame), frame);
}

static void a_frame_that_cannot_be_written_ends_the_run(void **) {
    const char *folder = bd_test_folder();
    BD_SUCCEED("mkdir", bd_test_format("%s/2.png", folder));
    expect_failure(BD_RUN(probe, "draw", "--frames", "1000", "-o", bd_test_format("%s/%%d.png", folder)), 1,
                   "2.png': Is a directory");
    assert_true(bd_test_count_files(folder) < 10);
}

static void each_kind_of_video_holds_every_frame_in_order(void **) {
    bd_test_need("ffmpeg");
    for (const char *const *extension = BD_LIST("mp4", "webm", "gif"); *extension; extension++) {
        // A name that a shell, or ffmpeg itself, would take for something else.
        const char *folder = bd_test_folder();
        const char *name = bd_test_format("-a:b $(c) %%d.%s", *extension);
        bd_test_succeed(&(bd_test_command){
            BD_LIST(probe, "draw", "--frames", "12", "--fps", "25", "--size", "33x17", "-o", name),
            .folder = folder});
        assert_int_equal(bd_test_count_files(folder), 1);

        const bd_test_outcome decoded = BD_SUCCEED("ffmpeg", "-i", bd_test_format("%s/%s", folder, name),
                                                   "-vf", "format=rgba,crop=1:1:8:8", "-f", "rawvideo", "-");
        assert_contains(decoded.err, " 25 fps");
        assert_int_equal(decoded.out_size, 12 * 4);
        const bd_test_image frames = {12, 1, (uint8_t *)decoded.out};
        for (uint32_t frame = 0; frame < 12; frame++)
            assert_true(bd_test_pixel_is(&frames, frame, 0, (int[]){(int)frame * 16, 76, 255}, 5));
    }
}

static void a_missing_or_failing_ffmpeg_is_named_and_the_earlier_video_stays(void **) {
    const char *folder = bd_test_folder(), *programs = bd_test_folder();
    const char *path = bd_test_write(folder, "out.mp4", "earlier");
    const bd_test_command record = {BD_LIST(probe, "draw", "--frames", "100", "-o", path),
                                    .environment = BD_LIST(bd_test_format("PATH=%s", programs))};
    expect_failure(bd_test_run(&record), 1,
                   "ffmpeg does not start: No such file or directory; install ffmpeg");
    BD_SUCCEED("chmod", "+x", bd_test_write(programs, "ffmpeg", "#!/bin/sh\nexit 1\n"));
    expect_failure(bd_test_run(&record), 1, "out.mp4': ffmpeg failed");
    assert_string_equal(bd_test_read(path, NULL), "earlier");
    assert_int_equal(bd_test_count_files(folder), 1);
}

static void a_run_with_errors_leaves_the_earlier_video(void **) {
    bd_test_need("ffmpeg");
    const char *folder = bd_test_folder();
    const char *path = bd_test_write(folder, "out.gif", "earlier");
    const bd_test_outcome outcome = BD_RUN(probe, "misuse-webgpu", "--at", "2", "--frames", "4", "-o", path);
    expect_failure(outcome, 1, "out.gif' stays as it was");
    assert_contains(outcome.err, "consider --fps 50");
    assert_string_equal(bd_test_read(path, NULL), "earlier");
    assert_int_equal(bd_test_count_files(folder), 1);
}

static void progress_shows_on_a_terminal_and_nowhere_else(void **) {
    bd_test_need("script");
    const char *folder = bd_test_folder();
    const bd_test_outcome plain = bd_test_succeed(
        &(bd_test_command){BD_LIST(probe, "draw", "--frames", "5", "-o", "%d.png"), .folder = folder});
    assert_int_equal(count_in(plain.err, " of 5"), 0);
    const bd_test_outcome shown = bd_test_succeed(&(bd_test_command){
        BD_LIST("script", "--quiet", "--return", "--command", "\"$PROBE\" draw --frames 5 -o %d.png", "log"),
        .environment = BD_LIST(bd_test_format("PROBE=%s", probe)), .folder = folder});
    assert_contains(shown.out, "frame 5 of 5");
}

static long peak_while_recording(const char *frames) {
    const char *path = bd_test_format("%s/out.mp4", bd_test_folder());
    return bd_test_succeed(&(bd_test_command){BD_LIST(probe, "draw", "--size", "32x32", "--fps", "25",
                                                      "--frames", frames, "-o", path),
                                              .environment = BD_LIST(WITHOUT_QUARANTINE)})
        .peak_kilobytes;
}

static void memory_is_flat_while_recording(void **) {
    bd_test_need("ffmpeg");
    const long short_run = peak_while_recording("200");
    assert_true(peak_while_recording("3000") < short_run + 6000); // The extra frames are 11 MB.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_numbers_every_frame),
        cmocka_unit_test(a_frame_that_cannot_be_written_ends_the_run),
        cmocka_unit_test(each_kind_of_video_holds_every_frame_in_order),
        cmocka_unit_test(a_missing_or_failing_ffmpeg_is_named_and_the_earlier_video_stays),
        cmocka_unit_test(a_run_with_errors_leaves_the_earlier_video),
        cmocka_unit_test(progress_shows_on_a_terminal_and_nowhere_else),
        cmocka_unit_test(memory_is_flat_while_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
