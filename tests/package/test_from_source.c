// The ways to build Bindery other than this build's own.
#include "package/package.h"

#include <string.h>

// A repository of the files as they are now, committed or not, and with no .deps/.
static const char *repository(void) {
    const char *folder = bd_test_folder();
    bd_test_succeed(&(bd_test_command){
        BD_LIST("cp", "-R", "CMakeLists.txt", "cmake", "include", "src", "examples", folder),
        .folder = SOURCE_DIR});
    BD_SUCCEED("git", "-C", folder, "init", "--initial-branch=main");
    BD_SUCCEED("git", "-C", folder, "add", ".");
    BD_SUCCEED("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c",
               "commit.gpgsign=false", "commit", "-m", "All");
    return folder;
}

static void fetch_content_takes_the_parents_webgpu_and_builds_only_the_library(void **) {
    bd_test_need("git");
    const char *build =
        bd_package_build(bd_package_project("fetched"),
                         BD_LIST(bd_test_format("-DREPOSITORY=file://%s", repository()),
                                 bd_test_format("-DCMAKE_PREFIX_PATH=%s", DEPENDENCIES),
                                 bd_test_format("-DWEBGPU_LIBRARY=%s/lib/libwgpu_native.so", DEPENDENCIES),
                                 bd_test_format("-DWEBGPU_INCLUDE_DIR=%s/include", DEPENDENCIES)));
    bd_package_expect_triangle(build);
    const char *cache = bd_test_read(bd_test_format("%s/CMakeCache.txt", build), NULL);
    assert_null(strstr(cache, "BINDERY_WEBGPU_LIBRARY"));
    assert_null(strstr(cache, "cmocka"));
    assert_string_equal(BD_SUCCEED("ls", bd_test_format("%s/_deps/bindery-build/bin", build)).out,
                        "bindery\n");
}

static void expect_only_public_symbols(const char *prefix, const char *layer, const char *sample) {
    char *symbols = BD_SUCCEED("nm", "--dynamic", "--defined-only", "--format=posix",
                               bd_test_format("%s/" LIBDIR "/libbindery_%s.so", prefix, layer))
                        .out;
    assert_contains(symbols, sample);
    assert_null(strstr(symbols, "bd_text_"));
    for (const char *line = strtok(symbols, "\n"); line; line = strtok(NULL, "\n"))
        if (strncmp(line, "bd_", 3) != 0)
            fail_msg("libbindery_%s.so exports %s", layer, line);
}

static void shared_libraries_install_and_export_only_bd_symbols(void **) {
    const char *build =
        bd_package_build(SOURCE_DIR, BD_LIST("-DBUILD_SHARED_LIBS=ON", "-DBINDERY_TESTS=OFF",
                                             bd_test_format("-DCMAKE_PREFIX_PATH=%s", DEPENDENCIES)));
    const char *prefix = bd_package_install(build);
    BD_SUCCEED("rm", "-r", build);
    expect_only_public_symbols(prefix, "wgsl", "bd_module_");
    expect_only_public_symbols(prefix, "gpu", "bd_pass_begin");
    expect_only_public_symbols(prefix, "app", "bd_app_run");
    bd_package_expect_triangle(
        bd_package_build(bd_package_project("triangle"), BD_LIST(bd_package_prefix_path(prefix))));
}

static void a_second_build_does_nothing_where_the_dependencies_path_has_a_space(void **) {
    const char *dependencies = bd_test_format("%s/my deps", bd_test_folder());
    BD_SUCCEED("ln", "-s", DEPENDENCIES, dependencies);
    const char *build = bd_package_build(
        SOURCE_DIR, BD_LIST("-DBINDERY_TESTS=OFF", bd_test_format("-DCMAKE_PREFIX_PATH=%s", dependencies)));
    assert_null(strstr(BD_SUCCEED("cmake", "--build", build).out, "Linking"));
}

static void the_presets_configure(void **) {
    static const char *const presets[][2] = {
        {"release", "-O3"}, {"debug", " -g "}, {"sanitize", "-fsanitize=address,undefined"}};
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        const char *build = bd_test_folder();
        BD_SUCCEED("cmake", "-S", SOURCE_DIR, "--preset", presets[i][0], "-B", build, "-DBINDERY_GPU=OFF");
        assert_contains(bd_test_read(bd_test_format("%s/compile_commands.json", build), NULL), presets[i][1]);
    }
}

static void expect_one_line(const char *folder, const char *programs, const char *line) {
    const bd_test_outcome outcome = bd_test_run(&(bd_test_command){
        BD_LIST("env", "-i", bd_test_format("PATH=%s", programs), bd_test_need("make")), .folder = folder});
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, line);
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
}

static void make_names_a_missing_prerequisite_in_one_line(void **) {
    const char *folder = bd_test_folder(), *programs = bd_test_folder();
    bd_test_succeed(
        &(bd_test_command){BD_LIST("cp", "Makefile", "dependencies.txt", folder), .folder = SOURCE_DIR});
    BD_SUCCEED("ln", "-s", bd_test_need("sed"), bd_test_need("getconf"), bd_test_need("uname"), programs);
    expect_one_line(folder, programs, "CMake is not installed");
    BD_SUCCEED("ln", "-s", bd_test_need("cmake"), programs);
    expect_one_line(folder, programs, "No C compiler is installed");
    BD_SUCCEED("ln", "-s", bd_test_need("cc"), programs);
    expect_one_line(folder, programs, "micromamba is not installed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fetch_content_takes_the_parents_webgpu_and_builds_only_the_library),
        cmocka_unit_test(shared_libraries_install_and_export_only_bd_symbols),
        cmocka_unit_test(a_second_build_does_nothing_where_the_dependencies_path_has_a_space),
        cmocka_unit_test(the_presets_configure),
        cmocka_unit_test(make_names_a_missing_prerequisite_in_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
