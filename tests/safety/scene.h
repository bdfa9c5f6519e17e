// A small scene in which to make a mistake, and then see that the next frame is drawn.
#ifndef BD_TESTS_SAFETY_SCENE_H
#define BD_TESTS_SAFETY_SCENE_H

#include "gpu/rig.h"

// The variable is on line 6.
#define SCENE_SOURCE                                              \
    RIG_COVER "@group(0) @binding(0) var<uniform> tint: vec4f;\n" \
              "@fragment fn paint() -> @location(0) vec4f { return tint; }\n"

typedef struct test_scene {
    test_rig *rig;
    bd_gpu *gpu;
    bd_shader shader;
    bd_pipeline pipeline; // "paint", which fills the target with `tint`.
    const bd_slot *tint;
    bd_frame *frame; // Each is zero unless it is open.
    bd_pass pass;
    int frames;
} test_scene;

extern const bd_draw COVER;

int scene_open(void **state);
int scene_close(void **state);
#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, scene_open, scene_close)

// Each begins the frame or pass unless it is open. The pass is "main", and has the scene's pipeline set.
bd_frame *scene_frame(test_scene *scene);
bd_pass scene_pass(test_scene *scene);
bd_pass scene_begin(test_scene *scene, const bd_pass_desc *desc);
void scene_end_pass(test_scene *scene);
bool scene_end(test_scene *scene);

// Ends what is open, and checks the pixels of one more frame.
void scene_check(test_scene *scene);

bd_buffer scene_buffer(test_scene *scene, uint64_t size, WGPUBufferUsage usage); // "data"
bd_texture scene_texture(test_scene *scene, bd_texture_desc desc);               // "image", 8 x 8 by default.

// The calls give exactly one error, with this code and these words, and the next frame is right.
#define EXPECT(calls, code, ...) \
    ((void)(calls), scene_expect(scene, BD_ERROR_##code, BD_LIST(__VA_ARGS__), __FILE__, __LINE__))
void scene_expect(test_scene *scene, bd_error_code code, const char *const *words, const char *file,
                  int line);
bool scene_has_met(bd_error_code code);

#endif
