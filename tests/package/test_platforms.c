// The generator alone, and the layers that need only libc on other platforms.
#include "package/package.h"

#include <string.h>

static const char host_bindery[] = BD_PROGRAM("bindery");

// Clang builds for the other platforms, because Debian's GCCs for them are too old for C23.
#define CLANG "clang-22"
#define WINDOWS "x86_64-w64-mingw32"

static char *list_shaders(void) {
    char *shaders =
        BD_SUCCEED("find", bd_test_format("%s/tests/cases/valid", SOURCE_DIR), "-name", "*.wgsl").out;
    assert_contains(shaders, ".wgsl");
    return shaders;
}

static void the_generator_alone_in_32_bits_gives_the_same_layouts(void **) {
    const char *folder = bd_test_folder();
    const char *trial =
        bd_test_write(folder, "trial.c", "#include <errno.h>\nint main(void) { return errno; }\n");
    if (BD_RUN(bd_test_need(CLANG), "-m32", trial, "-o", bd_test_format("%s/trial", folder)).status != 0)
        bd_test_skip(CLANG " cannot build 32-bit programs (Debian: gcc-multilib)");

    // There is no 32-bit WebGPU, GLFW or libpng to link to.
    const char *build =
        bd_package_build(SOURCE_DIR, BD_LIST("-DBINDERY_GPU=OFF", "-DBINDERY_WERROR=ON",
                                             ("-DCMAKE_C_COMPILER=" CLANG), "-DCMAKE_C_FLAGS=-m32"));
    assert_null(strstr(bd_test_read(bd_test_format("%s/CMakeCache.txt", build), NULL), "_INCLUDE_DIR:"));
    const char *prefix = bd_package_install(build);
    const char *small = bd_test_format("%s/bin/bindery", prefix);
    assert_int_equal(bd_test_read(small, NULL)[4], 1); // ELFCLASS32
    for (const char *shader = strtok(list_shaders(), "\n"); shader; shader = strtok(NULL, "\n"))
        assert_string_equal(BD_SUCCEED(small, "layout", shader, "--json").out,
                            BD_SUCCEED(host_bindery, "layout", shader, "--json").out);

    const char *user = bd_package_build(bd_package_project("generator"),
                                        BD_LIST(bd_test_format("-DCMAKE_PREFIX_PATH=%s", prefix)));
    assert_string_equal(BD_SUCCEED(bd_test_format("%s/structs", user)).out, STRUCTS_OUTPUT);
}

static void need_mingw(void) {
    bd_test_need(CLANG);
    bd_test_need(WINDOWS "-gcc"); // Its headers and libraries.
}

static void every_layer_compiles_for_windows(void **) {
    need_mingw();
    char *sources = bd_test_succeed(&(bd_test_command){BD_LIST("find", "src/gpu", "src/app", "-name", "*.c"),
                                                       .folder = SOURCE_DIR})
                        .out;
    assert_contains(sources, "surface.c");
    for (const char *source = strtok(sources, "\n"); source; source = strtok(NULL, "\n"))
        bd_test_succeed(
            &(bd_test_command){BD_LIST(CLANG, ("--target=" WINDOWS), "-std=c23", "-Wall", "-Wno-format",
                                       "-Werror", "-fsyntax-only", "-Iinclude", "-Isrc", "-idirafter",
                                       bd_test_format("%s/include", DEPENDENCIES), source),
                               .folder = SOURCE_DIR});
}

static void a_cross_build_takes_a_host_bindery_and_runs_under_wine(void **) {
    need_mingw();
    const char *project = bd_package_project("generator");
    const char *build =
        bd_package_build(project, BD_LIST("-DCMAKE_SYSTEM_NAME=Windows", ("-DCMAKE_C_COMPILER=" CLANG),
                                          ("-DCMAKE_C_COMPILER_TARGET=" WINDOWS), "-DBINDERY_WERROR=ON",
                                          bd_test_format("-DBINDERY_SOURCE=%s", SOURCE_DIR),
                                          bd_test_format("-DBINDERY_EXECUTABLE=%s", host_bindery)));

    bd_test_need("wine");
    const char *const *environment =
        BD_LIST(bd_test_format("WINEPREFIX=%s", bd_test_folder()), "WINEDEBUG=-all",
                "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=d", "DISPLAY");
    const bd_test_outcome sizes =
        bd_test_run(&(bd_test_command){BD_LIST("wine", "structs.exe"), environment, .folder = build});

    // The header exists already, which Windows's own rename would refuse.
    const char *header = bd_test_write(project, "windows.h", "earlier");
    const bd_test_outcome generated = bd_test_run(
        &(bd_test_command){BD_LIST("wine", bd_test_format("%s/bindery/bin/bindery.exe", build), "gen",
                                   "triangle.wgsl", "-o", "windows.h", "--emit", "structs"),
                           environment, .folder = project});
    bd_test_run(&(bd_test_command){BD_LIST("wineserver", "--kill"), .environment = environment});

    assert_string_equal(sizes.out, STRUCTS_OUTPUT);
    assert_int_equal(generated.status, 0);
    const char *from_windows = bd_test_read(header, NULL);
    bd_test_succeed(&(bd_test_command){
        BD_LIST(host_bindery, "gen", "triangle.wgsl", "-o", "windows.h", "--emit", "structs"),
        .folder = project});
    assert_string_equal(from_windows, bd_test_read(header, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_alone_in_32_bits_gives_the_same_layouts),
        cmocka_unit_test(every_layer_compiles_for_windows),
        cmocka_unit_test(a_cross_build_takes_a_host_bindery_and_runs_under_wine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
