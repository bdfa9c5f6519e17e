#include "safety/scene.h"

const bd_draw COVER = {.vertex_count = 3};

static bool met[UINT8_MAX];

int scene_open(void **state) {
    rig_open(state);
    test_scene *scene = bd_test_allocate(sizeof *scene);
    scene->rig = *state;
    scene->gpu = scene->rig->gpu;
    scene->shader = rig_shader(scene->rig, SCENE_SOURCE);
    scene->pipeline =
        rig_pipeline(scene->rig, &(bd_pipeline_desc){.label = "paint", .shader = &scene->shader});
    scene->tint = rig_slot(scene->rig, &scene->shader, "tint");
    *state = scene;
    return 0;
}

int scene_close(void **state) {
    void *rig = ((test_scene *)*state)->rig;
    return rig_close(&rig);
}

bd_frame *scene_frame(test_scene *scene) {
    return scene->frame ? scene->frame : (scene->frame = rig_frame(scene->rig));
}

bd_pass scene_begin(test_scene *scene, const bd_pass_desc *desc) {
    return scene->pass = bd_pass_begin(scene_frame(scene), desc);
}

bd_pass scene_pass(test_scene *scene) {
    if (!scene->pass.id)
        bd_pass_set_pipeline(scene_begin(scene, &(bd_pass_desc){.label = "main"}), scene->pipeline);
    return scene->pass;
}

void scene_end_pass(test_scene *scene) {
    if (scene->pass.id)
        bd_pass_end(scene->pass);
    scene->pass = (bd_pass){0};
}

bool scene_end(test_scene *scene) {
    scene_end_pass(scene);
    bd_frame *frame = scene->frame;
    scene->frame = NULL;
    return bd_frame_end(frame);
}

void scene_check(test_scene *scene) {
    const int red = ++scene->frames * 7 % 256;
    scene_end(scene);
    bd_pass_set_value(scene_pass(scene), scene->tint, (float[]){(float)red / 255, 1, 0, 1});
    bd_pass_draw(scene->pass, &COVER);
    assert_true(scene_end(scene));
    assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, red, 255, 0);
}

bd_buffer scene_buffer(test_scene *scene, uint64_t size, WGPUBufferUsage usage) {
    return bd_buffer_create(scene->gpu, &(bd_buffer_desc){.label = "data", .size = size, .usage = usage});
}

bd_texture scene_texture(test_scene *scene, bd_texture_desc desc) {
    desc.label = "image";
    desc.width = desc.width ? desc.width : 8;
    desc.height = desc.height ? desc.height : desc.width;
    return bd_texture_create(scene->gpu, &desc);
}

void scene_expect(test_scene *scene, bd_error_code code, const char *const *words, const char *file,
                  int line) {
    rig_check_error(scene->rig, code, words, file, line);
    met[code] = true;
    scene_check(scene);
    if (scene->rig->error_count > 0)
        fail_msg("%s:%d: a second error followed: %s", file, line, scene->rig->message);
}

bool scene_has_met(bd_error_code code) {
    return met[code];
}
