// The `bindery` program's gen, layout and check, run as a user runs them.
#include "base/memory.h"
#include "base/text.h"
#include "support/support.h"

#include <string.h>
#include <sys/stat.h>

static const char program[] = BD_PROGRAM("bindery");
static const char *folder;

#define BINDERY(...) \
    bd_test_run(&(bd_test_command){.arguments = BD_LIST(program, __VA_ARGS__), .folder = folder})

#define assert_outcome(outcome, expected_status, message) \
    do {                                                  \
        const bd_test_outcome result = (outcome);         \
        assert_contains(result.err, message);             \
        assert_int_equal(result.status, expected_status); \
    } while (0)

#define assert_silent(outcome)                    \
    do {                                          \
        const bd_test_outcome result = (outcome); \
        assert_string_equal(result.err, "");      \
        assert_int_equal(result.status, 0);       \
    } while (0)

static const char *path_of(const char *name) {
    return bd_test_format("%s/%s", folder, name);
}

static const char *text_of(const char *name) {
    return bd_test_read(path_of(name), NULL);
}

static int write_shaders(void **) {
    folder = bd_test_folder();
    assert_int_equal(mkdir(path_of("my lib"), 0700), 0);
    bd_test_write(folder, "my lib/common.wgsl", "const N = 1;\nstruct Scene { tints: array<vec4f, N> }\n");
    bd_test_write(folder, "a.wgsl",
                  "#include \"my lib/common.wgsl\"\n@group(0) @binding(0) var<uniform> scene: Scene;\n");
    bd_test_write(folder, "bad.wgsl", "struct S {\n  x: vec5f,\n}\n");
    return 0;
}

static void help_and_version_go_to_standard_output(void **) {
    assert_string_equal(BINDERY("--version").out, "bindery " BD_VERSION "\n");
    static const char *const commands[] = {"gen", "layout", "check"};
    for (size_t i = 0; i < BD_COUNT(commands); i++) {
        assert_contains(BINDERY("--help").out, bd_test_format("\n  %s ", commands[i]));
        const bd_test_outcome help = BINDERY(commands[i], "--help");
        assert_silent(help);
        assert_contains(help.out, bd_test_format("Examples:\n  bindery %s ", commands[i]));
    }
}

static void bad_usage_names_the_mistake_and_exits_with_2(void **) {
    assert_outcome(BD_RUN(program), 2, "Usage: bindery COMMAND");
    assert_outcome(BINDERY("layuot"), 2, "did you mean 'layout'?");
    assert_outcome(BINDERY("check"), 2, "name a WGSL file");
    assert_outcome(BINDERY("layout", "a.wgsl", "--jsonl"), 2, "there is no option '--jsonl'");
    assert_outcome(BINDERY("layout", "a.wgsl", "bad.wgsl"), 2, "it takes one file");
    assert_outcome(BINDERY("gen", "a.wgsl"), 2, "name the header with -o");
    assert_outcome(BINDERY("gen", "a.wgsl", "-o"), 2, "-o needs a value");
    assert_outcome(BINDERY("gen", "a.wgsl", "-o", "./a.wgsl"), 2, "would overwrite a shader");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--emit=all"), 2,
                   "structs, webgpu or bindery, not 'all'");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--prefix", "a;b"), 2, "'a;b' is not a C identifier");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--prefix", "bd"), 2, "'bd'");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--type", "vec3f"), 2, "as mat4x4f=mat4");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--type", "vec3<f32>=v"), 2, "in its short form");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--type", "vec3f=int; int"), 2,
                   "is not the name of a C");
    assert_outcome(BINDERY("gen", "a.wgsl", "-oa.h", "--include", "a\"\nb"), 2,
                   "cannot stand in an #include");
    assert_false(bd_test_exists(path_of("a.h")));
}

static void bad_input_exits_with_1_and_keeps_the_earlier_output(void **) {
    bd_test_write(folder, "out.h", "earlier");
    const size_t files = bd_test_count_files(folder);
    assert_outcome(BINDERY("gen", "bad.wgsl", "-o", "out.h", "--depfile", "out.d"), 1,
                   "bad.wgsl:2:6: error: ");
    assert_outcome(BINDERY("gen", "missing.wgsl", "-o", "out.h"), 1, "No such file");
    assert_outcome(BINDERY("gen", "my lib/common.wgsl", "-o", "out.h", "--depfile", "no/out.d"), 1,
                   "no/out.d: error: cannot write");
    assert_outcome(BINDERY("gen", "a.wgsl", "-o", "no/out.h"), 1, "No such file");
    assert_string_equal(text_of("out.h"), "earlier");
    assert_int_equal(bd_test_count_files(folder), files);
    assert_string_equal(BINDERY("layout", "bad.wgsl", "--json").out, "");
}

static void a_full_standard_output_is_a_failure(void **) {
    if (!bd_test_exists("/dev/full"))
        bd_test_skip("there is no /dev/full");
    assert_outcome(BD_RUN("sh", "-c", "\"$0\" layout \"$1\" > /dev/full", program, path_of("a.wgsl")), 1,
                   "cannot write to standard output");
}

static void options_reach_the_header_and_the_json(void **) {
    bd_test_write(folder, "-b.wgsl",
                  "#include \"common.wgsl\"\n#ifdef MORE\nstruct More { x: vec4f }\n#endif\n");
    const bd_test_outcome header =
        BINDERY("gen", "-o", "-", "-I", "my lib", "-DN=3", "-D", "MORE", "--emit", "structs", "--prefix=b",
                "--prefix", "common.wgsl=shared", "--type", "vec4f=glm::vec4", "--include", "glm/glm.hpp",
                "--", "-b.wgsl");
    assert_silent(header);
    assert_contains(header.out, "#include \"glm/glm.hpp\"");
    assert_contains(header.out, "typedef struct shared_Scene {\n    glm::vec4 tints[3];");
    assert_contains(header.out, "} b_More;");
    assert_null(strstr(header.out, "WGPU"));
    assert_contains(BINDERY("layout", "a.wgsl", "--json", "-DN=5").out, "\"min_binding_size\": 80");
    assert_contains(BINDERY("layout", "a.wgsl").out, "struct Scene  (common.wgsl:2)");
}

static void an_included_file_gets_the_header_that_it_would_get_alone(void **) {
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "a.h", "--prefix", "other", "-DN=2", "--depfile", "a.d"));
    assert_string_equal(text_of("common.wgsl.h"),
                        BINDERY("gen", "my lib/common.wgsl", "-o", "-", "-DN=2").out);
    assert_string_equal(text_of("a.d"),
                        "a.h: \\\n  a.wgsl \\\n  my\\ lib/common.wgsl\nmy\\ lib/common.wgsl:\n");
}

static void a_fragment_or_a_namesake_gets_no_header(void **) {
    bd_test_write(folder, "part.wgsl", "struct Part { x: array<f32, N> }");
    bd_test_write(folder, "common.wgsl", "struct Other { x: f32 }");
    bd_test_write(folder, "b.wgsl",
                  "#include \"part.wgsl\"\n#include \"common.wgsl\"\n#include \"my lib/common.wgsl\"\n");
    const size_t files = bd_test_count_files(folder);
    assert_silent(BINDERY("gen", "b.wgsl", "-o", "b.h"));
    assert_int_equal(bd_test_count_files(folder), files + 1);
    assert_contains(text_of("b.h"), "} part_Part;");
}

static void nothing_is_written_beside_a_stream(void **) {
    BD_SUCCEED("ln", "-s", "/dev/null", path_of("sink"));
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "sink"));
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "-"));
    assert_false(bd_test_exists(path_of("common.wgsl.h")));
}

static void a_header_that_is_not_generated_is_never_replaced_unasked(void **) {
    bd_test_write(folder, "common.wgsl.h", "// Mine.\n");
    assert_outcome(BINDERY("gen", "a.wgsl", "-o", "a.h"), 0, "common.wgsl.h: warning: ");
    assert_string_equal(text_of("common.wgsl.h"), "// Mine.\n");
}

static uint64_t identity_of(const char *name) {
    struct stat status;
    assert_int_equal(stat(path_of(name), &status), 0);
    return status.st_ino;
}

static void an_unchanged_header_is_not_written_again(void **) {
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "a.h"));
    const uint64_t first = identity_of("a.h");
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "a.h"));
    assert_true(identity_of("a.h") == first);
    assert_silent(BINDERY("gen", "a.wgsl", "-o", "a.h", "-DN=2"));
    assert_true(identity_of("a.h") != first);
}

static void a_header_too_long_to_hold_is_kept_or_replaced_whole(void **) {
    bd_text source = {0};
    bd_text_add(&source, "const N = 1;\n");
    for (int i = 0; i < 5000; i++)
        bd_text_format(&source, "struct S%d { a: vec3f, b: f32 }\n", i);
    bd_test_write(folder, "many.wgsl", source.data);
    bd_test_write(folder, "long.wgsl", "#include \"many.wgsl\"\n");
    assert_silent(BINDERY("gen", "long.wgsl", "-o", "long.h", "-DN=2"));
    const uint64_t first = identity_of("long.h");
    const char *header = text_of("long.h");
    assert_true(strlen(header) > 1000000);
    assert_string_equal(BINDERY("gen", "long.wgsl", "-o", "-", "-DN=2").out, header);

    // The included file's section stands at another place in its own header, under the same hash.
    const char *guard = strstr(header, "#elif many_S0_GUARD != ");
    assert_non_null(guard);
    assert_contains(text_of("many.wgsl.h"), bd_test_format("%.*s", (int)strcspn(guard, "\n"), guard));

    assert_silent(BINDERY("gen", "long.wgsl", "-o", "long.h", "-DN=2"));
    assert_true(identity_of("long.h") == first);

    source.size = 0;
    bd_text_format(&source, "struct S%0*d {", 100000, 0);
    for (int i = 0; i < 2000; i++)
        bd_text_format(&source, "m%d: f32,", i);
    bd_text_add(&source, "}");
    bd_test_write(folder, "huge.wgsl", source.data);
    bd_text_free(&source);
    assert_outcome(BINDERY("gen", "huge.wgsl", "-o", "long.h"), 1, "the limit of 128 MiB");
    assert_string_equal(text_of("long.h"), header);
    assert_null(strstr(BD_SUCCEED("ls", "-a", folder).out, ".part"));

    // One byte differs, in the part that had already gone out.
    char *edited = bd_test_allocate(strlen(header) + 1);
    memcpy(edited, header, strlen(header) + 1);
    edited[1000] = '~';
    bd_test_write(folder, "long.h", edited);
    assert_silent(BINDERY("gen", "long.wgsl", "-o", "long.h", "-DN=2"));
    assert_string_equal(text_of("long.h"), header);
}

static void parallel_runs_may_write_one_included_header(void **) {
    enum { RUNS = 12 };
    bd_test_process *running[RUNS];
    for (size_t i = 0; i < RUNS; i++)
        running[i] = bd_test_start(&(bd_test_command){
            .arguments = BD_LIST(program, "gen", "a.wgsl", "-o", bd_test_format("a%zu.h", i)),
            .folder = folder});
    for (size_t i = 0; i < RUNS; i++)
        assert_silent(bd_test_finish(running[i]));
    assert_string_equal(text_of("common.wgsl.h"), BINDERY("gen", "my lib/common.wgsl", "-o", "-").out);
}

static void check_goes_on_after_an_error_and_passes_with_warnings(void **) {
    bd_test_write(folder, "relaxed.wgsl", "@group(0) @binding(0) var<uniform> weights: array<f32, 4>;\n");
    assert_silent(BINDERY("check", "a.wgsl", "my lib/common.wgsl"));
    assert_outcome(BINDERY("check", "relaxed.wgsl"), 0, "relaxed.wgsl:1:36: warning: ");
    const bd_test_outcome outcome = BINDERY("check", "bad.wgsl", "relaxed.wgsl", "a.wgsl");
    assert_outcome(outcome, 1, "  x: vec5f,\n     ^");
    assert_contains(outcome.err, "relaxed.wgsl:1:");
}

static void check_gpu_finds_a_type_error_in_its_own_file(void **) {
    bd_test_write(folder, "helper.wgsl", "fn half() -> f32 {\n  let x: f32 = vec2f();\n  return x;\n}\n");
    bd_test_write(folder, "b.wgsl", "#include \"a.wgsl\"\n#include \"helper.wgsl\"\n");
    assert_silent(BINDERY("check", "b.wgsl"));
    assert_outcome(BINDERY("check", "--gpu", "b.wgsl", "a.wgsl"), 1, "helper.wgsl:2: error: ");
}

static void check_gpu_makes_a_pipeline_for_each_entry_point(void **) {
    bd_test_write(folder, "b.wgsl",
                  "override side: u32;\n"
                  "struct Out { @location(2) id: vec2u, @builtin(frag_depth) depth: f32 }\n"
                  "@vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }\n"
                  "@fragment fn pick(@location(3) @interpolate(flat) id: u32) -> Out { return Out(); }\n"
                  "@compute @workgroup_size(side) fn run() {}\n");
    const bd_test_outcome fine = BINDERY("check", "--gpu", "b.wgsl");
    assert_null(strstr(fine.err, "b.wgsl")); // The driver may have things of its own to say.
    assert_int_equal(fine.status, 0);
    bd_test_write(folder, "b.wgsl",
                  "override side: u32;\n"
                  "@compute @workgroup_size(side - 1) fn empty() {}\n");
    assert_silent(BINDERY("check", "b.wgsl"));
    assert_outcome(BINDERY("check", "--gpu", "b.wgsl"), 1, "empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(help_and_version_go_to_standard_output, write_shaders),
        cmocka_unit_test_setup(bad_usage_names_the_mistake_and_exits_with_2, write_shaders),
        cmocka_unit_test_setup(bad_input_exits_with_1_and_keeps_the_earlier_output, write_shaders),
        cmocka_unit_test_setup(a_full_standard_output_is_a_failure, write_shaders),
        cmocka_unit_test_setup(options_reach_the_header_and_the_json, write_shaders),
        cmocka_unit_test_setup(an_included_file_gets_the_header_that_it_would_get_alone, write_shaders),
        cmocka_unit_test_setup(a_fragment_or_a_namesake_gets_no_header, write_shaders),
        cmocka_unit_test_setup(nothing_is_written_beside_a_stream, write_shaders),
        cmocka_unit_test_setup(a_header_that_is_not_generated_is_never_replaced_unasked, write_shaders),
        cmocka_unit_test_setup(an_unchanged_header_is_not_written_again, write_shaders),
        cmocka_unit_test_setup(a_header_too_long_to_hold_is_kept_or_replaced_whole, write_shaders),
        cmocka_unit_test_setup(parallel_runs_may_write_one_included_header, write_shaders),
        cmocka_unit_test_setup(check_goes_on_after_an_error_and_passes_with_warnings, write_shaders),
        cmocka_unit_test_setup(check_gpu_finds_a_type_error_in_its_own_file, write_shaders),
        cmocka_unit_test_setup(check_gpu_makes_a_pipeline_for_each_entry_point, write_shaders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
