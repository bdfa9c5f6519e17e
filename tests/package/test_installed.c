// The ways to use this build once it is installed.
#include "package/package.h"

#include <bindery/base.h>
#include <string.h>

static const char *installed(void) {
    static const char *prefix;
    if (!prefix)
        prefix = bd_package_install(BINARY_DIR);
    return prefix;
}

static void find_package_builds_the_whole_program_from_a_moved_tree(void **) {
    bd_package_expect_triangle(
        bd_package_build(bd_package_project("triangle"), BD_LIST(bd_package_prefix_path(installed()))));
}

static void the_headers_work_from_cplusplus(void **) {
    bd_test_need("c++");
    bd_package_expect_triangle(
        bd_package_build(bd_package_project("cplusplus"), BD_LIST(bd_package_prefix_path(installed()))));
}

static void each_header_compiles_alone(void **) {
    char *headers = BD_SUCCEED("find", bd_test_format("%s/include", installed()), "-name", "*.h", "!",
                               "-name", "*_inline.h")
                        .out;
    assert_contains(headers, "bindery/app.h");
    for (const char *header = strtok(headers, "\n"); header; header = strtok(NULL, "\n"))
        BD_SUCCEED("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", "-I",
                   bd_test_format("%s/include", installed()), "-isystem",
                   bd_test_format("%s/include", DEPENDENCIES), header);
}

static void pkg_config_serves_a_plain_makefile(void **) {
    bd_test_need("pkg-config");
    const char *project = bd_package_project("triangle");
    const char *search = bd_test_format("PKG_CONFIG_PATH=%s/" LIBDIR "/pkgconfig", installed());
    bd_test_succeed(
        &(bd_test_command){BD_LIST("make"), .environment = BD_LIST(search, "MAKEFLAGS"), .folder = project});
    bd_package_expect_triangle(project);
}

static void the_front_end_is_found_without_the_dependencies(void **) {
    const char *build = bd_package_build(bd_package_project("generator"),
                                         BD_LIST(bd_test_format("-DCMAKE_PREFIX_PATH=%s", installed())));
    assert_string_equal(BD_SUCCEED(bd_test_format("%s/structs", build)).out, STRUCTS_OUTPUT);
}

static void a_missing_dependency_is_named(void **) {
    const bd_test_outcome outcome =
        BD_RUN("cmake", "-S", bd_package_project("triangle"), "-B", bd_test_folder(),
               bd_test_format("-DCMAKE_PREFIX_PATH=%s", installed()),
               "-DCMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH=OFF", "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF");
    assert_contains(outcome.err, "cannot find the library wgpu_native");
    assert_int_equal(outcome.status, 1);
}

static void the_archive_runs_gen_and_view_beside_its_dependencies(void **) {
    const char *folder = bd_test_folder(), *tree = bd_test_folder();
    bd_test_succeed(&(bd_test_command){
        BD_LIST("cpack", "-B", folder, "-D", "CPACK_PACKAGE_FILE_NAME=archive"), .folder = BINARY_DIR});
    BD_SUCCEED("tar", "-xf", bd_test_format("%s/archive.tar.gz", folder), "--strip-components=1", "-C", tree);
    BD_SUCCEED("cp", "-Rs", bd_test_format("%s/lib/.", DEPENDENCIES), bd_test_format("%s/" LIBDIR, tree));
    const char *bindery = bd_test_format("%s/bin/bindery", tree);
    assert_contains(BD_SUCCEED("ldd", bindery).out, bd_test_format("libwgpu_native.so => %s/", tree));
    assert_contains(BD_SUCCEED("env", "-i", bindery, "--version").out, BD_VERSION);

    const char *shader = bd_test_write(folder, "tint.wgsl",
                                       "@group(0) @binding(0) var<uniform> tint: vec4f;\n"
                                       "@fragment fn paint() -> @location(0) vec4f { return tint; }\n");
    const char *header = bd_test_format("%s/tint.h", folder),
               *picture = bd_test_format("%s/tint.png", folder);
    BD_SUCCEED("env", "-i", bindery, "gen", shader, "-o", header);
    assert_contains(bd_test_read(header, NULL), "tint_set_tint");
    BD_SUCCEED("env", "-i", bindery, "view", shader, "--set", "tint=0.2,0.4,1,1", "--size", "8x8", "-o",
               picture);
    const bd_test_image image = bd_test_read_png(picture);
    assert_pixel(&image, 4, 4, 51, 102, 255);
}

static void the_package_has_the_version_that_the_header_gives(void **) {
    assert_contains(bd_test_read(bd_test_format("%s/" LIBDIR "/pkgconfig/bindery.pc", installed()), NULL),
                    "Version: " BD_VERSION "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(find_package_builds_the_whole_program_from_a_moved_tree),
        cmocka_unit_test(the_headers_work_from_cplusplus),
        cmocka_unit_test(each_header_compiles_alone),
        cmocka_unit_test(pkg_config_serves_a_plain_makefile),
        cmocka_unit_test(the_front_end_is_found_without_the_dependencies),
        cmocka_unit_test(a_missing_dependency_is_named),
        cmocka_unit_test(the_archive_runs_gen_and_view_beside_its_dependencies),
        cmocka_unit_test(the_package_has_the_version_that_the_header_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
