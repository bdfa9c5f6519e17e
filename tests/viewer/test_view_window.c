// `bindery view` in a real window: saving, typing and keys.
#include "viewer/viewer.h"

#include <stdio.h>

typedef struct session {
    const char *folder, *window;
    bd_test_process *process;
} session;

// Each test has a name of its own for its shader, which is in the window's title.
static session open_viewer(const char *folder, const char *name, const char *source) {
    bd_test_need_display();
    bd_test_write(folder, name, source);
    bd_test_process *process = bd_test_start(&(bd_test_command){
        .arguments = BD_LIST(BINDERY, "view", name, "--size", "64x64", "--fps", "60"), .folder = folder});
    return (session){folder, bd_test_find_window(bd_test_format("%s - bindery view", name)), process};
}

static void await_color(const session *viewer, int red, int green, int blue) {
    for (int tries = 0;; bd_test_retry(&tries, "the colour")) {
        const bd_test_image image = bd_test_capture_window(viewer->window);
        if (bd_test_pixel_is(&image, 32, 32, (const int[]){red, green, blue}, 1))
            return;
    }
}

static void press(const session *viewer, const char *key) {
    BD_SUCCEED("xdotool", "windowfocus", "--sync", viewer->window, "key", key);
}

static void close_viewer(const session *viewer) {
    press(viewer, "Escape");
    assert_int_equal(bd_test_finish(viewer->process).status, 0);
}

static void save_by_renaming(const session *viewer, const char *name, const char *source) {
    const char *draft = bd_test_write(viewer->folder, "draft", source);
    assert_int_equal(rename(draft, bd_test_format("%s/%s", viewer->folder, name)), 0);
}

#define LOOK(members) "struct Look { " members " }\n@group(0) @binding(0) var<uniform> look: Look;\n"

static void reloads_and_keeps_values_by_name(void **) {
    const session viewer =
        open_viewer(bd_test_folder(), "saved.wgsl", LOOK("level: f32") PAINT("look.level, 1, 0"));
    await_color(&viewer, 0, 255, 0);
    bd_test_send(viewer.process, "look.levle=1\nlook.level=0.4\n");
    bd_test_await(viewer.process, "did you mean 'look.level'?");
    await_color(&viewer, 102, 255, 0);

    bd_test_write(viewer.folder, "saved.wgsl",
                  LOOK("first: vec3f, level: f32") PAINT("look.first.xy, look.level"));
    await_color(&viewer, 0, 0, 102);
    save_by_renaming(&viewer, "saved.wgsl", "override grey = 0.2;\n" PAINT("vec3(grey)"));
    bd_test_await(viewer.process, "warning: --set look.level");
    await_color(&viewer, 51, 51, 51);
    bd_test_send(viewer.process, "grey=0.6\n");
    await_color(&viewer, 153, 153, 153);
    save_by_renaming(&viewer, "saved.wgsl", LOOK("level: f32") PAINT("0, look.level, 0"));
    await_color(&viewer, 0, 102, 0);
    close_viewer(&viewer);
}

// A typed value shows that frames of the old shader are still being drawn.
static void a_broken_save_keeps_the_last_good_picture(void **) {
    const char *folder = bd_test_folder();
    bd_test_write(folder, "part.wgsl", "fn red() -> f32 { return 1; }\n");
    const session viewer = open_viewer(
        folder, "broken.wgsl", "#include \"part.wgsl\"\n" LOOK("level: f32") PAINT("red(), look.level, 0"));
    await_color(&viewer, 255, 0, 0);

    save_by_renaming(&viewer, "part.wgsl", "\nfn red() -> f32 { return 0 }\n");
    bd_test_await(viewer.process, "part.wgsl:2:");
    bd_test_send(viewer.process, "look.level=0.2\n");
    await_color(&viewer, 255, 51, 0);
    save_by_renaming(&viewer, "part.wgsl", "\n\nfn red() -> f32 { return vec2f(); }\n");
    bd_test_await(viewer.process, "part.wgsl:3:");
    bd_test_send(viewer.process, "look.level=0.4\n");
    await_color(&viewer, 255, 102, 0);

    save_by_renaming(&viewer, "part.wgsl", "#include \"later.wgsl\"\n");
    bd_test_await(viewer.process, "part.wgsl:1:");
    save_by_renaming(&viewer, "later.wgsl", "fn red() -> f32 { return 0.2; }\n");
    await_color(&viewer, 51, 102, 0);
    close_viewer(&viewer);
}

#define TALLY(type)                                                     \
    LOOK("mouse: vec4f, more: f32")                                     \
    "@group(0) @binding(1) var<storage, read_write> tally: " type ";\n" \
    "@compute @workgroup_size(1) fn add() { tally.x = max(tally.x, look.more); }\n"

static void a_simulation_outlasts_a_reload_until_it_is_restarted(void **) {
    const session viewer = open_viewer(bd_test_folder(), "tally.wgsl", TALLY("vec2f") PAINT("tally, 0"));
    bd_test_send(viewer.process, "look.more=0.6\ntally.y=0.2\n");
    await_color(&viewer, 153, 51, 0);
    bd_test_send(viewer.process, "look.more=0.4\n");
    save_by_renaming(&viewer, "tally.wgsl", TALLY("vec2f") PAINT("tally, 1"));
    await_color(&viewer, 153, 51, 255);
    press(&viewer, "r");
    await_color(&viewer, 102, 51, 255);

    save_by_renaming(&viewer, "tally.wgsl", TALLY("vec4f") PAINT("look.mouse.xy / 255, look.mouse.z"));
    BD_SUCCEED("xdotool", "mousemove", "--window", viewer.window, "10", "50", "mousedown", "1");
    await_color(&viewer, 10, 50, 255);
    BD_SUCCEED("xdotool", "mouseup", "1");
    close_viewer(&viewer);
}

static const uint8_t *screenshot(const session *viewer, const char *name) {
    const char *path = bd_test_format("%s/%s", viewer->folder, name);
    press(viewer, "s");
    for (int tries = 0; !bd_test_exists(path);)
        bd_test_retry(&tries, path);
    const bd_test_image image = bd_test_read_png(path);
    return bd_test_pixel(&image, 32, 32);
}

static void pausing_stops_the_time_and_the_frames(void **) {
    const session viewer =
        open_viewer(bd_test_folder(), "clock.wgsl",
                    LOOK("time: f32, frame: u32")
                        PAINT("fract(vec2(look.time, look.time * 255)), f32(look.frame % 256) / 255"));
    press(&viewer, "space");
    bd_test_await(viewer.process, "Paused");
    const uint8_t *first = screenshot(&viewer, "clock-0001.png");
    assert_memory_equal(first, screenshot(&viewer, "clock-0002.png"), 3);
    press(&viewer, "space");
    bd_test_await(viewer.process, "Running");
    assert_memory_not_equal(first, screenshot(&viewer, "clock-0003.png"), 3);
    close_viewer(&viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloads_and_keeps_values_by_name),
        cmocka_unit_test(a_broken_save_keeps_the_last_good_picture),
        cmocka_unit_test(a_simulation_outlasts_a_reload_until_it_is_restarted),
        cmocka_unit_test(pausing_stops_the_time_and_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
