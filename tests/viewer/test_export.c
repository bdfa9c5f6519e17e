// `bindery export`, and through it the mistakes that both commands explain. pages.mjs runs the pages.
#include "viewer/viewer.h"

#include "base/memory.h"

#include <string.h>

// Expects status 1, the cause, and the earlier page left whole.
static void expect_refusal(const char *shader, const char *option, const char *cause) {
    const char *page = bd_test_write(bd_test_folder(), "page.html", "earlier");
    const bd_test_outcome outcome = BD_RUN(BINDERY, "export", shader, "-o", page, option);
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(bd_test_read(page, NULL), "earlier");
}

static void names_the_cause_of_a_bad_option(void **) {
    const char *const cases[][3] = {
        {SHADER("nested"), "--set=look.levle=1", "did you mean 'look.level'?"},
        {SHADER("nested"), "--set=look.lamps[0].tint=1,2", "vec3f takes 3 values, but got 2"},
        {SHADER("nested"), "--set=look.lamps[0].tint=1,,2", "value 2 is missing"},
        {SHADER("nested"), "--set=look.lamps[3].power=1", "last index is 2"},
        {SHADER("nested"), "--set=look.count=-1", "u32 holds whole numbers from 0 to 4294967295"},
        {SHADER("nested"), "--set=look.count=1.5", "u32 holds whole numbers"},
        {SHADER("nested"), "--set=look.level=1e39", "f32 holds numbers from"},
        {SHADER("nested"), "--set=look.level=sine(t)", "did you mean 'sin'?"},
        {SHADER("nested"), "--vertices=1.5", "expected a whole number"},
        {SHADER("nested"), "--clear=t,0,0", "cannot depend on 't'"},
        {SHADER("nested"), "--blend=screen", "one of none, alpha, premultiplied, add"},
        {SHADER("nested"), "--entry=piant", "did you mean 'paint'?"},
        {SHADER("nested"), "--once=paint", "not a compute entry point"},
        {SHADER("nested"), "--count=look=4", "does not apply to 'look'"},
        {SHADER("textured"), NULL, "textured.wgsl:1:27: error: nothing feeds the texture 'picture'"},
        {SHADER("textured"), "--texture=pictrue=a.png", "did you mean 'picture'?"},
        {SHADER("textured"), "--texture=picture=gone.png", "cannot read 'gone.png'"},
        {SHADER("textured"), bd_test_format("--texture=picture=%s", SHADER("fed")), "not a whole PNG file"},
        {SHADER("counters"), "--set=cells[1024]=1", "'cells' has 1024 elements"},
        {SHADER("counters"), "--count=4000000000", "the limit is 1 GiB"},
        {SHADER("counters"), "--dispatch=1,2,3,4", "up to 3 values"},
        {SHADER("shifting"), "--link=earlier=after",
         "'after' must be writable, and hold what 'earlier' reads"},
        {SHADER("constants"), NULL, "choose one with --entry: colored, white"},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++)
        expect_refusal(cases[i][0], cases[i][1], cases[i][2]);
    assert_int_equal(BD_RUN(BINDERY, "export", SHADER("nested")).status, 2);
    assert_int_equal(BD_RUN(BINDERY, "export", SHADER("nested"), "-o", "-", "--set", "look.level").status, 2);
}

#define SLOT "@group(0) @binding(0) "
#define VERTEX(parameters, x) \
    "@vertex fn place(" parameters ") -> @builtin(position) vec4f { return vec4f(" x "); }\n"

static void names_the_cause_in_a_shader_that_it_cannot_run(void **) {
    static const char *const cases[][3] = {
        {"@fragment fn paint() {}", NULL, "'paint' must give one colour"},
        {"const nothing = 0;", NULL, "there is nothing to show"},
        {VERTEX("", "0"), NULL, "add a @fragment entry point"},
        {VERTEX("@location(0) x: f32", "x") PAINT("0, 0, 0"), NULL, "'x' needs a vertex buffer"},
        {SLOT "var sky: texture_cube<f32>;" PAINT("vec2f(textureDimensions(sky)), 0"), NULL,
         "'sky' is texture_cube"},
        {SLOT "var<uniform> x: array<vec4f, 5000>;" PAINT("x[0].xyz"), NULL, "the limit is 64 KiB"},
        {SLOT "var<uniform> x: f32; // @default(1, 2)\n" PAINT("x, 0, 0"), NULL,
         ":1:47: error: @default: f32 takes 1"},
        {SLOT "var<uniform> x: f32; // @range(1, 0)\n" PAINT("x, 0, 0"), NULL, "must be below the second"},
        {"override gain = 1u;" PAINT("0, 0, 0"), "--set=gian=1", "did you mean 'gain'?"},
        {"override gain = 1u;" PAINT("0, 0, 0"), "--set=gain=-1", "u32 cannot hold -1"},
        {"override gain = 1u;" PAINT("0, 0, 0"), "--set=gain=t", "cannot depend on 't'"},
        {"override n = 8; @compute @workgroup_size(n) fn run() {}" PAINT("0, 0, 0"), "--set=n=4",
         "give --dispatch"},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++)
        expect_refusal(shader_of(cases[i][0]), cases[i][1], cases[i][2]);
}

static void refuses_to_write_over_its_input(void **) {
    const char *shader = shader_of(PAINT("0, 0, 0"));
    assert_contains(BD_RUN(BINDERY, "export", shader, "-o", shader).err, "would replace");
    assert_string_equal(bd_test_read(shader, NULL), PAINT("0, 0, 0"));
}

static void warns_of_a_mistyped_tag(void **) {
    const char *shader =
        shader_of(SLOT "var<uniform> x: f32; // @defualt(1) by me@example\n" PAINT("x, 0, 0"));
    const char *warnings = BD_SUCCEED(BINDERY, "export", shader, "-o", "-").err;
    assert_contains(warnings, ":1:47: warning: '@defualt' means nothing; did you mean '@default'?\n");
    assert_null(strstr(warnings, "@example"));
}

static void pins_offsets_and_keeps_folders_out_of_the_page(void **) {
    const char *shader =
        shader_of("struct Inner { @align(32) x: f32 }\nstruct Outer { a: f32, inner: Inner }\n" SLOT
                  "var<uniform> outer: Outer;\n" PAINT("outer.inner.x, 0, 0"));
    const char *page = BD_SUCCEED(BINDERY, "export", shader, "-o", "-").out;
    assert_contains(page, "@align(32) inner: Inner");
    assert_contains(page, "offsets: [32]");
    assert_null(strstr(page, bd_test_format("%.*s", (int)(strrchr(shader, '/') - shader), shader)));
}

static void pages_run_in_a_browser(void **) {
    BD_SUCCEED(bd_test_need("node"), bd_test_format("%s/tests/viewer/pages.mjs", SOURCE_DIR),
               bd_test_need("chromium"), BINDERY, bd_test_folder());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_cause_of_a_bad_option),
        cmocka_unit_test(names_the_cause_in_a_shader_that_it_cannot_run),
        cmocka_unit_test(refuses_to_write_over_its_input),
        cmocka_unit_test(warns_of_a_mistyped_tag),
        cmocka_unit_test(pins_offsets_and_keeps_folders_out_of_the_page),
        cmocka_unit_test(pages_run_in_a_browser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
