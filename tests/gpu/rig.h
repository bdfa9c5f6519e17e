// What the tests of the GPU layer share: a device, a small target, and a record of errors.
#ifndef BD_TESTS_GPU_RIG_H
#define BD_TESTS_GPU_RIG_H

#include "support/support.h"

#include <bindery/app.h>

enum { RIG_SIDE = 64 };

// A vertex stage that covers the target, and gives the fragment stage `@location(0) uv: vec2f`.
#define RIG_COVER                                                             \
    "struct Cover { @builtin(position) at: vec4f, @location(0) uv: vec2f }\n" \
    "@vertex fn cover(@builtin(vertex_index) i: u32) -> Cover {\n"            \
    "  let uv = vec2f(f32(i & 1u), f32(i >> 1u)) * 2;\n"                      \
    "  return Cover(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), uv);\n"        \
    "}\n"

typedef struct test_rig {
    bd_device *device;
    bd_gpu *gpu;
    bd_texture target;              // RGBA8Unorm, RIG_SIDE texels square.
    size_t allocations, bytes_held; // Through the bd_gpu's allocator.

    // The errors since the last rig_expect_error. Any that are left at the end fail the test.
    size_t error_count;
    bd_error_code code;
    char message[4096]; // Of the first.
} test_rig;

// For cmocka_unit_test_setup_teardown. Each test gets a new bd_gpu, on a device that they share.
int rig_open(void **state);
int rig_close(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_open, rig_close)

// There was exactly one error, with this code and all of these words. It is then forgotten.
#define rig_expect_error(rig, code, ...) rig_check_error(rig, code, BD_LIST(__VA_ARGS__), __FILE__, __LINE__)
void rig_check_error(test_rig *rig, bd_error_code code, const char *const *words, const char *file, int line);

// Each fails the test if the thing cannot be made. The shader is called test.wgsl.
bd_shader rig_shader(test_rig *rig, const char *source);
bd_pipeline rig_pipeline(test_rig *rig, const bd_pipeline_desc *desc);
const bd_slot *rig_slot(test_rig *rig, const bd_shader *shader, const char *name);

// A frame on the rig's target.
bd_frame *rig_frame(test_rig *rig);

// Level 0 of an 8-bit RGBA texture. It lasts until the next call.
const bd_test_image *rig_read(test_rig *rig, bd_texture texture);

#endif
