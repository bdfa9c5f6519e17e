// What the front end's tests share.
#ifndef BD_TESTS_WGSL_SUPPORT_H
#define BD_TESTS_WGSL_SUPPORT_H

#include <bindery/wgsl.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/text.h"

#define assert_holds(text, part)                             \
    do {                                                     \
        if (!strstr(text, part))                             \
            fail_msg("expected \"%s\" in:\n%s", part, text); \
    } while (0)

static inline bd_module *create_valid(const bd_module_desc *desc) {
    bd_module *module = bd_module_create(desc);
    assert_non_null(module);
    if (!module->valid)
        fail_msg("%s", module->diagnostics[module->diagnostic_count - 1].text);
    return module;
}

static inline bd_module *reflect(const char *source) {
    return create_valid(&(bd_module_desc){.source = source});
}

// Asserts that the module fails with an error whose whole text holds `part`.
static inline void assert_refused(const bd_module_desc *desc, const char *part) {
    bd_module *module = bd_module_create(desc);
    assert_non_null(module);
    if (module->valid)
        fail_msg("expected \"%s\", but this is accepted:\n%.300s", part, module->source);
    assert_holds(module->diagnostics[module->diagnostic_count - 1].text, part);
    bd_module_destroy(module);
}

// A bd_module_desc's `read` for files in memory: `user` is paths and texts in turn, up to a NULL.
static inline const char *read_listed(void *user, const char *path, size_t *size) {
    for (const char *const *file = user; *file; file += 2) {
        if (strcmp(file[0], path) == 0) {
            *size = strlen(file[1]);
            return file[1];
        }
    }
    return NULL;
}

// The first file is the root.
#define FILES(root, ...)                                          \
    .path = root, .read = read_listed, .user = (const char *[]) { \
        root, __VA_ARGS__, NULL                                   \
    }

#endif
