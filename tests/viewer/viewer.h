// What the tests of `view` and `export` share.
#ifndef BD_TESTS_VIEWER_H
#define BD_TESTS_VIEWER_H

#include "support/support.h"

#define BINDERY bd_test_format(BD_PROGRAM("bindery"))
#define SHADER(name) bd_test_format("%s/tests/viewer/shaders/%s.wgsl", SOURCE_DIR, name)

// The source of a fragment entry point that gives this colour.
#define PAINT(color) "@fragment fn paint() -> @location(0) vec4f { return vec4f(" color ", 1); }\n"

static inline const char *shader_of(const char *source) {
    return bd_test_write(bd_test_folder(), "shader.wgsl", source);
}

#endif
