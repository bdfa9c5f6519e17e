// bindery_add_shaders in a user's project, whose paths hold spaces and accents.
#include "support/support.h"

#include <stdio.h>
#include <string.h>

static const char project[] =
    "cmake_minimum_required(VERSION 4.4)\n"
    "project(user C)\n"
    "include(\"" SOURCE_DIR "/cmake/bindery_add_shaders.cmake\")\n"
    "add_executable(user main.c direct.c)\n"
    "set(options EMIT structs INCLUDE_DIRECTORIES \"my lib\" TYPES vec4f=my_vec4 TYPE_HEADERS stdio.h "
    "my_math.h)\n"
    "bindery_add_shaders(user SHADERS \"a b.wgsl\" second.wgsl ${options} DEFINES N=2)\n"
    "bindery_add_shaders(user SHADERS second.wgsl HEADER large.h PREFIX large common.wgsl=large ${options} "
    "DEFINES N=9)\n"
    "target_include_directories(user PRIVATE .)\n";

// Writes the project, and configures it in its `build` folder.
static bd_test_outcome configure(const char **folder, const char *generator, const char *more) {
    *folder = bd_test_format("%s/caf\xc3\xa9 project", bd_test_folder());
    BD_SUCCEED("mkdir", "-p", bd_test_format("%s/my lib", *folder));
    bd_test_write(*folder, "CMakeLists.txt", bd_test_format("%s%s", project, more));
    bd_test_write(*folder, "my_math.h", "#pragma once\ntypedef struct { float x, y, z, w; } my_vec4;\n");
    bd_test_write(*folder, "my lib/common.wgsl", "const N = 1; struct Scene { tints: array<vec4f, N> }\n");
    bd_test_write(*folder, "a b.wgsl", "#include \"common.wgsl\"\n");
    bd_test_write(*folder, "second.wgsl", "#include \"common.wgsl\"\n");
    bd_test_write(*folder, "direct.c",
                  "#include \"common.wgsl.h\"\nsize_t direct(void) { return sizeof(common_Scene); }\n");
    bd_test_write(
        *folder, "main.c",
        "#include \"a b.wgsl.h\"\n#include \"second.wgsl.h\"\n#include \"large.h\"\n"
        "size_t direct(void);\n"
        "int main(void) { printf(\"%zu %zu %zu\", sizeof(common_Scene), direct(), sizeof(large_Scene)); }\n");
    return BD_RUN(CMAKE_PROGRAM, "-G", generator, "-S", *folder, "-B", bd_test_format("%s/build", *folder),
                  "-DCMAKE_C_COMPILER_FORCED=ON", ("-DBINDERY_EXECUTABLE=" BD_PROGRAM("bindery")));
}

static const char *build(const char *folder) {
    return bd_test_succeed(
               &(bd_test_command){.arguments = BD_LIST(CMAKE_PROGRAM, "--build", "build", "--parallel", "4"),
                                  .environment = BD_LIST("MAKEFLAGS"),
                                  .folder = folder})
        .out;
}

static void assert_builds_and_prints(const char *folder, const char *expected) {
    assert_contains(build(folder), "Generating the header of second.wgsl");
    assert_string_equal(BD_SUCCEED(bd_test_format("%s/build/user", folder)).out, expected);
    const char *again = build(folder);
    if (strstr(again, "Generating") || strstr(again, "Building"))
        fail_msg("the build does not settle:\n%s", again);
}

static void assert_edits_rebuild(const char *generator) {
    const char *folder;
    assert_int_equal(configure(&folder, generator, "").status, 0);
    assert_builds_and_prints(folder, "32 32 144");

    const char *edited = "const N = 1; struct Scene { tints: array<vec4f, N>, more: f32 }\n";
    bd_test_write(folder, "my lib/common.wgsl", edited);
    assert_builds_and_prints(folder, "48 48 160");

    bd_test_write(folder, "my lib/common.wgsl", edited); // The headers come out the same.
    assert_builds_and_prints(folder, "48 48 160");

    // A nearer file takes the place of one that is deleted.
    bd_test_write(folder, "common.wgsl", "const N = 1; struct Scene { tints: array<f32, N> }\n");
    assert_int_equal(remove(bd_test_format("%s/my lib/common.wgsl", folder)), 0);
    assert_builds_and_prints(folder, "8 8 36");
}

static void make_rebuilds_after_an_included_file_changes(void **) {
    bd_test_need("make");
    assert_edits_rebuild("Unix Makefiles");
}

static void ninja_rebuilds_after_an_included_file_changes(void **) {
    bd_test_need("ninja");
    assert_edits_rebuild("Ninja");
}

static void calls_that_cannot_work_are_refused_with_the_mend(void **) {
    const char *folder;
    assert_contains(
        configure(&folder, "Unix Makefiles", "bindery_add_shaders(user SHADERS other/second.wgsl)").err,
        "would both write");
    assert_contains(
        configure(&folder, "Unix Makefiles", "bindery_add_shaders(user SHADERS c.wgsl d.wgsl PREFIX p)").err,
        "name one shader");
    assert_contains(configure(&folder, "Unix Makefiles", "bindery_add_shaders(user c.wgsl)").err,
                    "expected a target, then SHADERS");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(make_rebuilds_after_an_included_file_changes),
        cmocka_unit_test(ninja_rebuilds_after_an_included_file_changes),
        cmocka_unit_test(calls_that_cannot_work_are_refused_with_the_mend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
