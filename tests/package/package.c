#include "package/package.h"

#include <stdio.h>

const char *bd_package_project(const char *name) {
    const char *folder = bd_test_format("%s/my project", bd_test_folder());
    BD_SUCCEED("cmake", "-E", "copy_directory", bd_test_format("%s/tests/package/triangle", SOURCE_DIR),
               bd_test_format("%s/tests/package/%s", SOURCE_DIR, name), folder);
    BD_SUCCEED("cp", bd_test_format("%s/examples/moving_triangle/triangle.wgsl", SOURCE_DIR), folder);
    return folder;
}

const char *bd_package_build(const char *source, const char *const *arguments) {
    const char *build = bd_test_format("%s/my build", bd_test_folder());
    const char *configure[24] = {"cmake", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=None"};
    for (size_t count = 6; *arguments; arguments++)
        configure[count++] = *arguments;
    bd_test_succeed(&(bd_test_command){.arguments = configure});
    bd_test_succeed(&(bd_test_command){BD_LIST("cmake", "--build", build, "--parallel", "2"),
                                       .environment = BD_LIST("MAKEFLAGS")});
    return build;
}

const char *bd_package_install(const char *build) {
    const char *folder = bd_test_folder();
    const char *first = bd_test_format("%s/first", folder), *moved = bd_test_format("%s/moved", folder);
    BD_SUCCEED("cmake", "--install", build, "--prefix", first);
    assert_int_equal(rename(first, moved), 0);
    return moved;
}

const char *bd_package_prefix_path(const char *prefix) {
    return bd_test_format("-DCMAKE_PREFIX_PATH=%s;%s", prefix, DEPENDENCIES);
}

void bd_package_expect_triangle(const char *folder) {
    const char *path = bd_test_format("%s/out.png", folder);
    BD_SUCCEED("env", "-i", bd_test_format("%s/triangle", folder), "--size", "200x100", "--time", "1.5708",
               "-o", path);

    // At this time it has moved right by 0.35, which is 35 pixels.
    const bd_test_image image = bd_test_read_png(path);
    assert_pixel(&image, 135, 28, 230, 102, 51);
    assert_pixel(&image, 180, 73, 230, 102, 51);
    assert_pixel(&image, 100, 50, 76, 76, 76);
}
