// Building the projects in this folder as their users would: outside the checkout.
#ifndef BD_TESTS_PACKAGE_H
#define BD_TESTS_PACKAGE_H

#include "support/support.h"

// A scratch folder with a space in its path, which holds the triangle and then the named project's files.
const char *bd_package_project(const char *name);

// Configures and builds `source`, unoptimised, with these arguments. Returns the build folder.
const char *bd_package_build(const char *source, const char *const *arguments);

// Installs the build in one place, moves it to another, and returns that.
const char *bd_package_install(const char *build);

// The argument that puts `prefix` and the dependencies on CMAKE_PREFIX_PATH.
const char *bd_package_prefix_path(const char *prefix);

// Runs `folder`/triangle with no variable set, and checks its picture.
void bd_package_expect_triangle(const char *folder);

// What generator/main.c prints.
#define STRUCTS_OUTPUT "32 bytes, offset at 16"

#endif
