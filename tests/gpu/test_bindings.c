// Every way of feeding a uniform, a storage buffer, an immediate or an override.
#include "gpu/patch.h"

#include <stdlib.h>
#include <string.h>

static void each_of_a_thousand_draws_sees_its_own_value(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    for (bd_batching batching = BD_BATCHING_ON; batching <= BD_BATCHING_OFF; batching += BD_BATCHING_OFF) {
        bd_gpu_set_batching(rig->gpu, batching);
        bd_frame *frame = rig_frame(rig);
        const bd_pass pass = bd_pass_begin(frame, NULL);
        for (int i = 0; i < 1000; i++) {
            const int x = i % 40, y = i / 40;
            paint(pass, &brush,
                  (patch){.box = {(float)x, (float)y, 1, 1}, .color = {(float)x / 51, (float)y / 51, 1, 1}});
        }
        const bd_test_image *image = finish(rig, frame, pass);
        for (uint32_t i = 0; i < 1000; i++)
            assert_pixel(image, i % 40, i / 40, (int)(i % 40) * 5, (int)(i / 40) * 5, 255);
        const bd_stats stats = bd_gpu_stats(rig->gpu);
        assert_int_equal(stats.draws_asked, 1000);
        assert_true(batching == BD_BATCHING_OFF ? stats.draws_issued == 1000 : stats.draws_issued < 20);
    }
}

static void a_value_stays_set_across_pipelines_whose_types_have_other_names(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(
        rig, PROBE("struct A { x: u32, y: u32 } @group(0) @binding(0) var<uniform> a: A;", "out[0] = a.x;"),
        (bd_pipeline_desc){0});
    const bd_shader same = rig_shader(
        rig, PROBE("struct B { p: u32, q: u32 } @group(0) @binding(0) var<uniform> b: B;", "out[1] = b.q;"));
    const bd_shader other =
        rig_shader(rig, PROBE("@group(0) @binding(0) var<uniform> c: u32;", "out[2] = c;"));
    bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "a"), (uint32_t[]){5, 6});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_pipeline(run.pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &other}));
    bd_pass_set_value(run.pass, rig_slot(rig, &other, "c"), &(uint32_t){7});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_pipeline(run.pass, rig_pipeline(rig, &(bd_pipeline_desc){.shader = &same}));
    assert_words(probe_end(rig, &run), 5, 6, 7);
}

static void a_uniform_comes_from_a_value_a_range_or_a_group(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(rig, PROBE("@group(1) @binding(7) var<uniform> u: vec2u;", "out[u.x] = u.y;"),
                            (bd_pipeline_desc){0});
    const bd_slot *slot = rig_slot(rig, &run.shader, "u");
    const uint32_t words[128] = {0, 10, [64] = 1, 11};
    const bd_buffer buffer =
        bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = sizeof words, .data = words});
    const bd_group group =
        bd_group_create(rig->gpu, "group", &(bd_group_entry){.slot = slot, .value = (uint32_t[]){3, 13}}, 1);
    bd_pass_set_buffer(run.pass, slot, (bd_range){.buffer = buffer});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_value(run.pass, slot, (uint32_t[]){9, 9});
    bd_pass_set_buffer(run.pass, slot, (bd_range){buffer, 256, 8});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_value(run.pass, slot, (uint32_t[]){2, 12});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_group(run.pass, group);
    assert_words(probe_end(rig, &run), 10, 11, 12, 13, 0, 0, 0, 0, 0, 0);
}

static void more_uniforms_stream_than_there_are_dynamic_offsets(void **state) {
    test_rig *rig = *state;
    enum { COUNT = 12 };
    const char *declarations = "", *sum = "0";
    for (int i = 0; i < COUNT; i++) { // Bindings 64 apart also compete for one shortcut.
        declarations = bd_test_format("%s@group(%d) @binding(%d) var<uniform> u%d: u32;\n", declarations,
                                      i % 2 * 2, i * 64, i);
        sum = bd_test_format("%s + u%d", sum, i);
    }
    probe run = probe_begin(rig, bd_test_format(PROBE("%s", "out[u0] = %s;"), declarations, sum),
                            (bd_pipeline_desc){0});
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t i = 0; i < COUNT; i++)
            bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, bd_test_format("u%u", i)),
                              &(uint32_t){i ? i * (round + 1) : round});
        bd_pass_dispatch(run.pass, 1, 1, 1);
    }
    assert_words(probe_end(rig, &run), 66, 133, 200);
}

static void only_the_group_that_changed_is_bound_again(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(
        rig,
        PROBE("@group(0) @binding(0) var<uniform> scene: u32; @group(2) @binding(0) var<uniform> item: u32;",
              "out[item] = scene;"),
        (bd_pipeline_desc){0});
    bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "scene"), &(uint32_t){8});
    for (uint32_t i = 0; i < 5; i++) {
        bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "item"), &i);
        bd_pass_dispatch(run.pass, 1, 1, 1);
    }
    assert_words(probe_end(rig, &run), 8, 8, 8, 8, 8, 0);
    assert_int_equal(bd_gpu_stats(rig->gpu).groups_bound, 4 + 4);
}

static void a_runtime_sized_array_has_the_length_of_its_data(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(
        rig,
        PROBE("struct List { at: u32, items: array<u32> } @group(0) @binding(0) var<storage> list: List;",
              "let n = arrayLength(&list.items); out[list.at] = n; out[list.at + 1] = list.items[n - 1];"),
        (bd_pipeline_desc){0});
    const bd_slot *slot = rig_slot(rig, &run.shader, "list");
    bd_pass_set_array(run.pass, slot, (uint32_t[]){0, 7, 8, 9}, 3);
    bd_pass_dispatch(run.pass, 1, 1, 1);
    const uint32_t owned[] = {2, 1, 2, 3, 4};
    bd_pass_set_buffer(run.pass, slot,
                       (bd_range){.buffer = bd_buffer_create(
                                      rig->gpu, &(bd_buffer_desc){.size = sizeof owned, .data = owned})});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    enum { LARGE = 3000000 }; // More than a page of the stream.
    uint32_t *large = bd_test_allocate((LARGE + 1) * sizeof *large);
    large[0] = 4;
    large[LARGE] = 77;
    bd_pass_set_array(run.pass, slot, large, LARGE);
    large[LARGE] = 0;
    assert_words(probe_end(rig, &run), 3, 9, 4, 4, LARGE, 77);
}

static void a_streamed_value_can_be_written_by_the_shader(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(rig,
                            PROBE("@group(0) @binding(0) var<storage, read_write> counter: u32; @group(0) "
                                  "@binding(1) var<uniform> step: u32;",
                                  "counter += step; out[0] = counter;"),
                            (bd_pipeline_desc){0});
    bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "counter"), &(uint32_t){100});
    bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "step"), &(uint32_t){3});
    bd_pass_dispatch(run.pass, 1, 1, 1);
    assert_words(probe_end(rig, &run), 106);
}

static void immediates_work_in_both_spellings(void **state) {
    test_rig *rig = *state;
    const char *const spellings[] = {"immediate", "push_constant"};
    for (size_t i = 0; i < 2; i++) {
        probe run = probe_begin(
            rig, bd_test_format(PROBE("var<%s> now: vec2u;", "out[now.x] = now.y;"), spellings[i]),
            (bd_pipeline_desc){0});
        bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "now"), (uint32_t[]){0, 4});
        bd_pass_dispatch(run.pass, 1, 1, 1);
        bd_pass_set_value(run.pass, rig_slot(rig, &run.shader, "now"), (uint32_t[]){1, 5});
        assert_words(probe_end(rig, &run), 4, 5);
    }
}

static void overrides_are_set_by_name_whether_or_not_they_have_an_id(void **state) {
    test_rig *rig = *state;
    const bd_override_value values[] = {{"plain", 3}, {"numbered", 4}};
    probe run = probe_begin(rig,
                            PROBE("override plain: u32; @id(12) override numbered = 1u; override left = 9u;",
                                  "out[0] = plain; out[1] = numbered; out[2] = left;"),
                            (bd_pipeline_desc){.compute = {.overrides = values, .override_count = 2}});
    assert_words(probe_end(rig, &run), 3, 4, 9);
}

static void a_path_changes_one_part_and_keeps_the_rest(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(
        rig,
        PROBE("struct Lamp { tint: vec3u, power: u32 } struct Look { at: u32, lamps: array<Lamp, 3> }"
              "@group(0) @binding(0) var<uniform> look: Look; @group(0) @binding(1) var<storage> list: "
              "array<vec2u>;",
              "out[look.at] = look.lamps[2].tint.y + look.lamps[1].power + 100 * arrayLength(&list) + "
              "list[4].y;"),
        (bd_pipeline_desc){0});
    bd_pass_set_path(run.pass, &run.shader, "look.lamps[2].tint", (double[]){1, 2, 3}, 3);
    bd_pass_set_path(run.pass, &run.shader, "list[4].y", (double[]){1000}, 1);
    bd_pass_dispatch(run.pass, 1, 1, 1);
    bd_pass_set_path(run.pass, &run.shader, "look.at", (double[]){1}, 1);
    bd_pass_set_path(run.pass, &run.shader, "look.lamps[1].power", (double[]){40}, 1);
    assert_words(probe_end(rig, &run), 1502, 1542);
}

static void the_stages_of_two_shaders_merge_by_slot(void **state) {
    test_rig *rig = *state;
    const bd_shader vertex = rig_shader(rig, PATCH_DECLARATIONS);
    const bd_shader fragment = rig_shader(
        rig, "struct Same { a: vec4f, tint: vec4f, c: f32 } @group(0) @binding(0) var<uniform> same: Same;"
             "@fragment fn main() -> @location(0) vec4f { return same.tint.bgra; }");
    const painter brush = {.pipeline = rig_pipeline(rig, &(bd_pipeline_desc){.vertex.shader = &vertex,
                                                                             .fragment.shader = &fragment}),
                           .slot = rig_slot(rig, &vertex, "item")};
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    paint(pass, &brush, (patch){.box = WHOLE, .color = RED});
    assert_pixel(finish(rig, frame, pass), 9, 9, 0, 0, 255);
}

static const bd_test_image *paint_many_red(test_rig *rig, const painter *brush) {
    bd_frame *frame = rig_frame(rig);
    const bd_pass pass = bd_pass_begin(frame, NULL);
    for (int i = 0; i < RIG_SIDE; i++)
        paint(pass, brush, (patch){.box = {(float)i, 0, 1, 1}, .color = RED});
    return finish(rig, frame, pass);
}

static void a_reload_reaches_live_pipelines_and_their_variants(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    assert_pixel(paint_many_red(rig, &brush), 60, 0, 255, 0, 0);
    assert_true(bd_shader_reload(
        rig->gpu, &brush.shader,
        &(bd_module_desc){.source = PATCH_DECLARATIONS
                          "@fragment fn paint() -> @location(0) vec4f { return item.color.grba; }"}));
    assert_pixel(paint_many_red(rig, &brush), 60, 0, 0, 255, 0);

    char *renamed = bd_test_format("%s", PATCH_SOURCE);
    for (char *name; (name = strstr(renamed, "depth"));)
        name[0] = 'D';
    assert_false(bd_shader_reload(rig->gpu, &brush.shader, &(bd_module_desc){.source = renamed}));
    rig_expect_error(rig, BD_ERROR_INTERFACE_CHANGED, "'item'", "'depth: f32'", "'Depth: f32'");
    bd_shader_destroy(rig->gpu, &brush.shader);
    assert_pixel(paint_many_red(rig, &brush), 60, 0, 0, 255, 0);
}

static void a_refused_shader_shows_only_the_line_number_of_its_file(void **state) {
    test_rig *rig = *state;
    const char *folder = bd_test_folder();
    bd_test_write(folder, "common.wgsl", "\n\n\n\n\n\n\n\n\n\nconst ONE = 1;\n");
    const char *path =
        bd_test_write(folder, "bad.wgsl",
                      "#include \"common.wgsl\"\nfn mix(a: vec2f, b: vec3f) -> vec3f { return a * b; }\n");
    assert_int_equal(bd_shader_load(rig->gpu, &(bd_module_desc){.path = path}).id, 0);
    assert_contains(rig->message, "\n   \xe2\x94\x82 fn mix(a: vec2f");
    const char *cause = strstr(rig->message, "Multiply");
    assert_true(cause && !strstr(cause + 1, "Multiply"));
    rig_expect_error(rig, BD_ERROR_SHADER, "bad.wgsl:2: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_of_a_thousand_draws_sees_its_own_value),
        RIG_TEST(a_value_stays_set_across_pipelines_whose_types_have_other_names),
        RIG_TEST(a_uniform_comes_from_a_value_a_range_or_a_group),
        RIG_TEST(more_uniforms_stream_than_there_are_dynamic_offsets),
        RIG_TEST(only_the_group_that_changed_is_bound_again),
        RIG_TEST(a_runtime_sized_array_has_the_length_of_its_data),
        RIG_TEST(a_streamed_value_can_be_written_by_the_shader),
        RIG_TEST(immediates_work_in_both_spellings),
        RIG_TEST(overrides_are_set_by_name_whether_or_not_they_have_an_id),
        RIG_TEST(a_path_changes_one_part_and_keeps_the_rest),
        RIG_TEST(the_stages_of_two_shaders_merge_by_slot),
        RIG_TEST(a_reload_reaches_live_pipelines_and_their_variants),
        RIG_TEST(a_refused_shader_shows_only_the_line_number_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
