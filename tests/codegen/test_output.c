// Tables, JSON and depfiles, and how every output behaves when memory runs out or the input is large.
#include "compilers.h"

#include "codegen/output.h"

#include <stdlib.h>
#include <string.h>

typedef void write_function(const bd_module *module, bd_text *out);

static void write_header(const bd_module *module, bd_text *out) {
    bd_header_write(
        module,
        &(bd_header_desc){.emit = BD_EMIT_BINDERY, .types = &(bd_renaming){"vec4f", "vec4"}, .type_count = 1},
        out);
}

static write_function *const writers[] = {write_header, bd_json_write, bd_table_write};

static const char *output_of(write_function *write, const char *source) {
    bd_module *module = load_valid(&(bd_module_desc){.path = "a.wgsl", .source = source});
    bd_text out = bd_output_create();
    write(module, &out);
    bd_module_destroy(module);
    return keep_output(&out);
}

static void the_table_shows_padding_at_every_depth_and_a_smaller_order(void **) {
    assert_string_equal(
        output_of(bd_table_write,
                  "struct S { time: f32, turn: mat2x3f, rest: array<vec4f, 100>, gain: f32 }\n"
                  "@group(0) @binding(1) var<uniform> s: S;\n"
                  "struct Out { @location(0) color: vec4f }\n"
                  "@fragment fn main() -> Out { return Out(s.rest[0]); }"),
        "@group(0) @binding(1) var<uniform> s: S  (a.wgsl:2)\n"
        "    1664 bytes; used by fragment\n"
        "\n"
        "struct S  (a.wgsl:1)\n"
        "    1664 bytes, 32 of them padding, aligned to 16\n"
        "\n"
        "    offset    size  align     member  type\n"
        "         0       4      4  a  time    f32\n"
        "         4      12         .  (padding)\n"
        "        16      32     16  b  turn    mat2x3f, stride 16\n"
        "        48    1600     16  c  rest    array<vec4f, 100>, stride 16\n"
        "      1648       4      4  d  gain    f32\n"
        "      1652      12         .  (padding)\n"
        "\n"
        "         0  aaaa .... .... ....\n"
        "        16  bbbb bbbb bbbb ....\n"
        "        32  bbbb bbbb bbbb ....\n"
        "        48  cccc cccc cccc cccc\n"
        "        64  cccc cccc cccc cccc\n"
        "            (97 more rows)\n"
        "      1632  cccc cccc cccc cccc\n"
        "      1648  dddd .... .... ....\n"
        "\n"
        "    In this order it takes 1648 bytes, 16 fewer:\n"
        "      turn, rest, time, gain\n");
}

static void scalars_are_moved_into_the_gaps_after_vectors(void **) {
    assert_contains(output_of(bd_table_write,
                              "struct S { a: f32, p: vec3f, q: vec3f, uv: vec2f, b: f32, tail: array<u32> }"),
                    "it takes 48 bytes, 16 fewer:\n      p, a, q, b, uv, tail\n");
}

static void no_order_is_offered_that_a_uniform_would_refuse(void **) {
    static const char *const types =
        "struct Inner { x: f32 } struct S { inner: Inner, p: vec3f, q: vec4f }\n";
    assert_contains(
        output_of(bd_table_write, bd_test_format("%s@group(0) @binding(0) var<storage> s: S;", types)),
        "q, p, inner");
    assert_null(
        strstr(output_of(bd_table_write, bd_test_format("%s@group(0) @binding(0) var<uniform> s: S;", types)),
               "order"));
}

static void json_holds_constants_overrides_and_entry_points(void **) {
    const char *json =
        output_of(bd_json_write,
                  "const M = mat2x2f(1, 2, 3, 0.1); @id(4) override side: u32; var<immediate> time: f32;\n"
                  "@compute @workgroup_size(side, 2) fn run() { _ = time; }");
    assert_contains(json, "{\"name\": \"M\", \"value\": [[1.0, 2.0], [3.0, 0.1]], ");
    assert_contains(json, "{\"name\": \"side\", \"id\": 4, \"required\": true, ");
    assert_contains(json,
                    "\"stage\": \"compute\", \"workgroup_size\": [null, 2, 1], \"immediate\": \"time\"");
}

static void json_strings_stay_text(void **) {
    bd_text out = {0};
    bd_add_json_string(&out, "\"\\\n</script><!--\xe2\x80\xa8\xff\xc3\xa9<f32>");
    assert_string_equal(keep_output(&out),
                        "\"\\\"\\\\\\u000a\\u003c/script>\\u003c!--\\u2028\\ufffd\xc3\xa9<f32>\"");
}

static const char *read_part(void *user, const char *, size_t *size) {
    *size = strlen(user);
    return user;
}

static void depfiles_escape_what_make_would_misread(void **) {
    char part[] = "const N = 1;";
    bd_module *module = load_valid(&(bd_module_desc){
        .path = "my #1.wgsl", .source = "#include \"$a:b.wgsl\"", .read = read_part, .user = part});
    bd_text out = {0};
    assert_true(bd_depfile_write(module, "C:/out\\ dir/a.h", &out));
    assert_string_equal(out.data,
                        "C:/out\\\\\\ dir/a.h: \\\n  my\\ \\#1.wgsl \\\n  $$a\\:b.wgsl\n$$a\\:b.wgsl:\n");
    assert_false(bd_depfile_write(module, "a\nb", &out));
    bd_text_free(&out);
    bd_module_destroy(module);
}

// ---- Memory and size ---------------------------------------------------------------------------

typedef struct budget {
    size_t calls, failing_call; // 0 lets every call succeed.
    size_t live, peak, asked;   // Bytes.
} budget;

static void *resize_on_budget(void *user, void *block, size_t old_size, size_t new_size) {
    budget *spent = user;
    if (new_size > 0 && ++spent->calls == spent->failing_call)
        return NULL;
    spent->live += new_size - old_size;
    spent->peak = BD_MAX(spent->peak, spent->live);
    spent->asked += new_size;
    return bd_resize(&(bd_allocator){0}, block, old_size, new_size);
}

// A shader that grows with `count` in every way that a shader can.
static const char *large_shader(int count) {
    bd_text source = {0};
    bd_text_add(&source, "enable f16;\nstruct Wide {\n");
    for (int i = 0; i < count; i++)
        bd_text_format(&source, "  a%d: f16, b%d: vec3f, // A member.\n", i, i);
    bd_text_add(&source, "}\n");
    for (int i = 0; i < count; i++)
        bd_text_format(&source,
                       "struct S%d { int: f32, wide: Wide, tail: array<vec4f> } const C%d = vec2f(%d); "
                       "override o%d = 1;\n"
                       "@group(%d) @binding(%d) var<storage> s%d: S%d; @group(3) @binding(%d) var t%d: "
                       "texture_2d<f32>;\n"
                       "@vertex fn v%d(@location(0) p: vec4f) -> @builtin(position) vec4f { _ = t%d; return "
                       "s%d.tail[0]; }\n",
                       i, i, i, i, i % 2, i, i, i, i, i, i, i, i);
    return keep_output(&source);
}

static void any_allocation_may_fail(void **) {
    const char *source = large_shader(40);
    budget spent = {0};
    const bd_allocator allocator = {resize_on_budget, &spent};
    bd_module *module =
        load_valid(&(bd_module_desc){.path = "a.wgsl", .source = source, .allocator = allocator});
    const size_t held = spent.live;
    for (size_t i = 0; i < BD_COUNT(writers); i++) {
        const char *expected = output_of(writers[i], source);
        for (size_t failing = 1; failing == 1 || spent.calls >= spent.failing_call; failing++) {
            spent = (budget){.failing_call = failing, .live = held};
            bd_text out = {.allocator = allocator};
            writers[i](module, &out);
            assert_int_equal(out.failed, spent.calls >= failing);
            if (!out.failed)
                assert_string_equal(out.data, expected);
            bd_text_free(&out);
            assert_int_equal(spent.live, held);
        }
    }
    bd_module_destroy(module);
}

static void output_and_memory_grow_with_the_input(void **) {
    bd_module *modules[] = {load_valid(&(bd_module_desc){.source = large_shader(250)}),
                            load_valid(&(bd_module_desc){.source = large_shader(2000)})};
    for (size_t i = 0; i < BD_COUNT(writers); i++) {
        budget spent[2] = {{0}};
        size_t sizes[2];
        for (size_t j = 0; j < 2; j++) {
            bd_text out = {.allocator = {resize_on_budget, &spent[j]}};
            writers[i](modules[j], &out);
            assert_false(out.failed);
            sizes[j] = out.size;
            bd_text_free(&out);
        }
        assert_true(sizes[1] < sizes[0] * 9);
        assert_true(spent[1].asked < spent[0].asked * 18); // Blocks double, so they may be twice too large.
    }
    bd_module_destroy(modules[0]);
    bd_module_destroy(modules[1]);
}

// As many declarations as there can be in a few bytes. `form` has a %s for each one's name.
static const char *minified(const char *form, int count) {
    bd_text source = {0};
    const char *name = strstr(form, "%s");
    for (int i = 0; i < count; i++)
        bd_text_format(&source, "%.*s%c%c%c%d%s", (int)(name - form), form, 'A' + i / 10 % 26,
                       'A' + i / 260 % 26, 'a' + i / 6760, i % 10, name + 2);
    return keep_output(&source);
}

static bool discard(bd_text *) {
    return true;
}

static void minified_declarations_take_under_30_times_their_size(void **) {
    static const char *const forms[] = {"struct %s{a:f32}", "const %s=1;", "override %s=1;",
                                        "@fragment fn %s(){}"};
    for (size_t form = 0; form < BD_COUNT(forms); form++) {
        budget spent = {0};
        const bd_allocator allocator = {resize_on_budget, &spent};
        const char *source = minified(forms[form], 100000);
        bd_module *module = load_valid(&(bd_module_desc){.source = source, .allocator = allocator});
        for (size_t i = 0; i < BD_COUNT(writers); i++) {
            bd_text out = {.allocator = allocator, .sink = discard};
            writers[i](module, &out);
            assert_false(out.failed);
            bd_text_free(&out);
        }
        bd_module_destroy(module);
        assert_true(spent.peak < 30 * strlen(source));
    }
}

static void reals_count_against_the_output_limit_by_their_effort(void **) {
    bd_text out = {.sink = discard};
    bd_add_real(&out, 0.5, false);
    const size_t easy = out.effort;
    bd_add_real(&out, 0.1 + 0.2, false);
    assert_string_equal(out.data, "0.50.30000000000000004");
    assert_true(easy > 0 && out.effort > 2 * easy);

    bd_add_spaces(&out, 1 << 20);
    bd_output_drain(&out);
    assert_false(out.failed);
    out.effort = BD_OUTPUT_LIMIT - (2 << 20);
    bd_add_spaces(&out, 1 << 20);
    bd_output_drain(&out);
    assert_true(out.failed);
    bd_text_free(&out);
}

static void gigabytes_of_nested_structs_make_a_short_table(void **) {
    bd_text source = {0};
    bd_text_add(&source, "struct S0 { x: vec3f }\n");
    for (int i = 1; i <= 26; i++)
        bd_text_format(&source, "struct S%d { a: S%d, b: S%d }\n", i, i - 1, i - 1);
    const char *table = output_of(bd_table_write, keep_output(&source));
    assert_contains(table, "1073741824 bytes, 268435456 of them padding");
    assert_true(strlen(table) < 20000);
}

static void a_long_name_used_many_times_meets_the_output_limit(void **) {
    bd_text source = {0};
    bd_text_format(&source, "struct S%0*d {\n", 100000, 0);
    for (int i = 0; i < 2000; i++)
        bd_text_format(&source, "m%d: f32,", i);
    bd_text_add(&source, "}");
    bd_module *module = load_valid(&(bd_module_desc){.source = keep_output(&source)});
    bd_text out = bd_output_create();
    write_header(module, &out);
    assert_true(out.failed);
    bd_text_free(&out);
    bd_module_destroy(module);
}

// Constants are named before any is written, so the limit on the text would come too late.
static void many_long_names_meet_the_limit_too(void **) {
    bd_text source = {0};
    for (int i = 0; i < 10000; i++)
        bd_text_format(&source, "const c%d = 1;", i);
    bd_module *module = load_valid(&(bd_module_desc){.source = keep_output(&source)});
    budget spent = {0};
    bd_text out = {.allocator = {resize_on_budget, &spent}};
    bd_header_write(module, &(bd_header_desc){.prefix = bd_test_format("p%0*d", 20000, 0)}, &out);
    assert_true(out.failed);
    assert_true(spent.asked < BD_OUTPUT_LIMIT + (1 << 20));
    bd_text_free(&out);
    bd_module_destroy(module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_shows_padding_at_every_depth_and_a_smaller_order),
        cmocka_unit_test(scalars_are_moved_into_the_gaps_after_vectors),
        cmocka_unit_test(no_order_is_offered_that_a_uniform_would_refuse),
        cmocka_unit_test(json_holds_constants_overrides_and_entry_points),
        cmocka_unit_test(json_strings_stay_text),
        cmocka_unit_test(depfiles_escape_what_make_would_misread),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(output_and_memory_grow_with_the_input),
        cmocka_unit_test(minified_declarations_take_under_30_times_their_size),
        cmocka_unit_test(reals_count_against_the_output_limit_by_their_effort),
        cmocka_unit_test(gigabytes_of_nested_structs_make_a_short_table),
        cmocka_unit_test(a_long_name_used_many_times_meets_the_output_limit),
        cmocka_unit_test(many_long_names_meet_the_limit_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
