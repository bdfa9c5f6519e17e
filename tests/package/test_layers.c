// Includes point one way: a layer uses only the layers, and the outside headers, that its row lists.
#include "base/memory.h"
#include "support/support.h"

#include <string.h>

#define ISO_C                                                                                             \
    " assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h setjmp.h stdalign.h stdarg.h " \
    "stdatomic.h stdbool.h stdckdint.h stddef.h stdint.h stdio.h stdlib.h string.h time.h "
#define BASE ISO_C "base/ bindery/base.h "
#define AFTER_WGSL " bindery/error.h bindery/webgpu.h bindery/gpu.h bindery/gpu_inline.h bindery/app.h "
#define AFTER_GPU " bindery/app.h "

// The first row whose path begins the file's own is the one that holds. A name that ends in a
// slash allows that whole folder, less the headers that are barred.
static const struct {
    const char *path, *allowed, *barred;
} rules[] = {
    {"include/bindery/base.h", ISO_C, ""},
    {"include/bindery/webgpu.h", " webgpu.h webgpu/ ", ""},
    {"include/bindery/gpu", ISO_C "bindery/ ", AFTER_GPU},
    {"include/bindery/app.h", ISO_C "bindery/ ", ""},
    {"include/", ISO_C "bindery/ ", AFTER_WGSL},
    {"src/base/os_posix.c", BASE "fcntl.h poll.h pthread.h signal.h spawn.h sys/ unistd.h ", ""},
    {"src/base/os_windows.c", BASE "fcntl.h io.h process.h sys/ windows.h ", ""},
    {"src/base/", BASE, ""},
    {"src/wgsl/", BASE "bindery/ wgsl/ ", AFTER_WGSL},
    {"src/codegen/", BASE "bindery/ wgsl/ codegen/ ", AFTER_WGSL},
    {"src/gpu/belt.c", BASE "gpu/ emmintrin.h ", ""},
    {"src/gpu/native.c", BASE "gpu/ wgpu.h webgpu/ ", ""},
    {"src/gpu/", BASE "bindery/ wgsl/ gpu/ ", AFTER_GPU},
    {"src/app/", BASE "bindery/ gpu/ app/ GLFW/ objc/ png.h ", ""},
    {"src/cli/", BASE "bindery/ wgsl/ codegen/ gpu/ app/ cli/ ", ""},
};

static bool may_include(const char *file, const char *header) {
    const char *name = bd_test_format(" %s ", header);
    const char *folder = bd_test_format(" %.*s/ ", (int)strcspn(header, "/"), header);
    for (size_t i = 0; i < BD_COUNT(rules); i++)
        if (strncmp(file, rules[i].path, strlen(rules[i].path)) == 0)
            return !strstr(header, "..") && !strstr(rules[i].barred, name) &&
                   (strstr(rules[i].allowed, name) || strstr(rules[i].allowed, folder));
    return false;
}

static void the_rules_refuse_an_include_that_points_back(void **) {
    assert_true(may_include("src/gpu/frame.c", "base/text.h"));
    assert_false(may_include("src/gpu/frame.c", "bindery/app.h"));
    assert_false(may_include("src/gpu/frame.c", "wgpu.h"));
    assert_false(may_include("src/wgsl/lexer.c", "codegen/output.h"));
    assert_false(may_include("src/wgsl/lexer.c", "unistd.h"));
}

static void every_include_keeps_to_the_rules(void **) {
    char *lines = bd_test_succeed(&(bd_test_command){BD_LIST("grep", "-rE", "--include=*.[ch]",
                                                             "^ *# *include *[<\"]", "include", "src"),
                                                     .folder = SOURCE_DIR})
                      .out;
    int faults = 0;
    for (char *file = strtok(lines, "\n"); file; file = strtok(NULL, "\n")) {
        char *header = strpbrk(file, "<\"") + 1;
        header[strcspn(header, ">\"")] = '\0';
        file[strcspn(file, ":")] = '\0';
        if (!may_include(file, header)) {
            print_error("%s may not include %s\n", file, header);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_refuse_an_include_that_points_back),
        cmocka_unit_test(every_include_keeps_to_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
