// Includes, conditions, defined constants and encodings.
#include "support.h"

#include "base/file.h"

static void each_file_is_included_once_and_keeps_its_places(void **) {
    bd_module *module = create_valid(&(bd_module_desc){
        FILES("app/main.wgsl",
              "#include \"lib/light.wgsl\"\n  # include \"common.wgsl\" // Again.\nstruct Main { l: Light }",
              "app/lib/light.wgsl", "\n#include \"../../shared/./common.wgsl\"\nstruct Light { c: Color }",
              "shared/common.wgsl", "#include \"../app/main.wgsl\"\nstruct Color { v: vec4f }"),
        .include_paths = (const char *[]){"none", "shared"}, .include_path_count = 2});
    const char *const paths[] = {"shared/common.wgsl", "app/lib/light.wgsl", "app/main.wgsl"};
    const uint32_t lines[] = {2, 3, 3};
    assert_int_equal(module->file_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_string_equal(module->files[i].path, paths[i]);
        assert_int_equal(module->files[i].include_count, i);
        assert_int_equal(module->structs[i]->place.file, i);
        assert_int_equal(module->structs[i]->place.line, lines[i]);
    }
    assert_memory_equal(module->files[2].includes, ((uint32_t[]){1, 0}), 2 * sizeof(uint32_t));
    assert_null(strchr(module->source, '#'));

    bd_module *again = create_valid(&(bd_module_desc){.path = module->name,
                                                      .source = module->source,
                                                      .origins = module->origins,
                                                      .origin_count = module->origin_count});
    assert_string_equal(again->files[again->structs[1]->place.file].path, "app/lib/light.wgsl");
    assert_int_equal(again->structs[1]->place.line, 3);
    assert_string_equal(again->files[again->file_count - 1].path, "app/main.wgsl");
    bd_module_destroy(again);
    bd_module_destroy(module);
}

static void errors_point_into_the_users_own_file(void **) {
    assert_refused(&(bd_module_desc){FILES("a", "\n\n#include \"b\"\n", "b", "\nconst x = y;")},
                   "b:2:11: error");
    assert_refused(&(bd_module_desc){FILES("a", "#include \"b\"\nconst x = y;", "b", "\n\n\n")},
                   "a:2:11: error");
    assert_refused(&(bd_module_desc){FILES("a", "#include \"b\"\n*/", "b", "/* open")}, "b:1:1: error");
    assert_refused(&(bd_module_desc){FILES("a", "\n#include \"b\"")}, "a:2:11: error: cannot find \"b\"");
    assert_refused(&(bd_module_desc){.path = BINARY_DIR "/none.wgsl"},
                   "none.wgsl: error: cannot read this shader: No such file");
}

static void failed_module_lists_the_files_to_watch(void **) {
    bd_module *module =
        bd_module_create(&(bd_module_desc){FILES("a", "#include \"b\"", "b", "#include \"c\"")});
    assert_false(module->valid);
    assert_int_equal(module->file_count, 2);
    bd_module_destroy(module);
}

static bool holds(const char *condition) {
    static const bd_define defines[] = {
        {"ON", NULL}, {"ZERO", "0"}, {"N", "1"}, {"N", "0x10u"}, {"NO", "false"}};
    char source[256];
    snprintf(source, sizeof source, "%s\nconst yes = 1;\n#else\n#endif\n", condition);
    bd_module *module = create_valid(
        &(bd_module_desc){.source = source, .defines = defines, .define_count = BD_COUNT(defines)});
    const bool result = module->constant_count == 1;
    bd_module_destroy(module);
    return result;
}

static void conditions_choose_lines(void **) {
    const char *const truths[] = {"#if ON",
                                  "#ifdef ZERO",
                                  "#ifndef OTHER",
                                  "#if N == 16 && !NO",
                                  "#if (ZERO || N > -1) /* x */",
                                  "#if defined(ZERO) && defined NO",
                                  "#if OTHER\n#bad\n#elif ON",
                                  "#if 1\n#if 0\n#if ?\n#else\n?\n#endif\n#endif"};
    const char *const falsehoods[] = {"#if ZERO",    "#if OTHER",        "#ifndef ON",
                                      "#if N <= 15", "#if ON\n#elif ON", "/*\n#if\n*/\n#if false"};
    for (size_t i = 0; i < BD_COUNT(truths); i++)
        assert_true(holds(truths[i]));
    for (size_t i = 0; i < BD_COUNT(falsehoods); i++)
        assert_false(holds(falsehoods[i]));
}

static void wrong_directives_are_refused(void **) {
    static const char *const faults[][2] = {
        {"#if 1\n", "no #endif"},
        {"#endif\n", "no #if is open"},
        {"#if 1\n#else\n#elif 1\n#endif", "after the #else"},
        {"#define A 1", "declare a 'const'"},
        {"#include <a>", "in quotes"},
        {"#if 1 +\n#endif", "should end here"},
        {"#if (1\n#endif", "expected ')'"},
        {"const a = 1; #if", "start of a line"},
    };
    for (size_t i = 0; i < BD_COUNT(faults); i++)
        assert_refused(&(bd_module_desc){.source = faults[i][0]}, faults[i][1]);
}

static void define_gives_a_const_its_value(void **) {
    bd_module_desc desc = {
        .source = "const N: u32 = 1 +\n 1;\n@group(0) @binding(0) var<storage> s: array<f32, N>;",
        .defines = &(bd_define){"N", "2 * 8"},
        .define_count = 1};
    bd_module *module = create_valid(&desc);
    assert_int_equal(module->bindings[0].min_size, 64);
    assert_int_equal(module->bindings[0].place.line, 3);
    assert_holds(module->source, "const N: u32 = 2 * 8\n;");
    bd_module_destroy(module);
    const char *const wrong[] = {"1; fn f() {}", "1 // one", "", "1\n"};
    for (size_t i = 0; i < BD_COUNT(wrong); i++) {
        desc.defines = &(bd_define){"N", wrong[i]};
        assert_refused(&desc, "not a WGSL expression");
    }
}

static void late_directives_move_to_the_top(void **) {
    bd_module *module = create_valid(
        &(bd_module_desc){FILES("a", "#include \"b\"\n#include \"c\"\nenable f16;\nconst z = 1;", "b",
                                "fn f() { _ = 1h; }", "c", "diagnostic(off,\n derivative_uniformity);")});
    assert_ptr_equal(strstr(module->source, "diagnostic (off,derivative_uniformity);\nenable f16;\nfn f()"),
                     module->source);
    assert_string_equal(bd_module_origin(module, 1).file, "c");
    assert_int_equal(bd_module_origin(module, 2).file_line, 3);
    assert_int_equal(module->constants[0].place.line, 4);
    bd_module_destroy(reflect(module->source));
    bd_module_destroy(module);
}

static void line_ends_marks_and_paths_change_nothing(void **) {
    const char *marked = "\xef\xbb\xbf// é\r\nconst a = 1;\r\rconst b = 2;";
    assert_int_equal(bd_file_replace(BINARY_DIR "/é with space.wgsl", marked, strlen(marked)), 0);
    const bd_module_desc descs[] = {
        {.path = BINARY_DIR "/é with space.wgsl"},
        {.path = BINARY_DIR "/root.wgsl", .source = "#include \"é with space.wgsl\""}};
    for (size_t i = 0; i < BD_COUNT(descs); i++) {
        bd_module *module = create_valid(&descs[i]);
        assert_ptr_equal(strstr(module->source, "// é\nconst a = 1;\n\nconst b = 2;\n"), module->source);
        assert_int_equal(module->constants[1].place.line, 4);
        bd_module_destroy(module);
    }
}

static void utf16_is_named_as_the_cause(void **) {
    const char *const texts[] = {"\xff\xfen\0n\0", "\xfe\xff\0f\0n", "f\0n\0 \0", "\0f\0n\0 "};
    for (size_t i = 0; i < BD_COUNT(texts); i++)
        assert_refused(&(bd_module_desc){.source = texts[i], .source_size = 6}, "UTF-16");
    assert_refused(&(bd_module_desc){.source = "// ab\0c", .source_size = 7}, "NUL byte");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_is_included_once_and_keeps_its_places),
        cmocka_unit_test(errors_point_into_the_users_own_file),
        cmocka_unit_test(failed_module_lists_the_files_to_watch),
        cmocka_unit_test(conditions_choose_lines),
        cmocka_unit_test(wrong_directives_are_refused),
        cmocka_unit_test(define_gives_a_const_its_value),
        cmocka_unit_test(late_directives_move_to_the_top),
        cmocka_unit_test(line_ends_marks_and_paths_change_nothing),
        cmocka_unit_test(utf16_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
