#include "gpu/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bd_device *shared_device;
static bd_test_image last_image;

static void close_device(void) {
    bd_device_close(shared_device);
    free(last_image.pixels);
}

static void note_error(const bd_error *error, void *user) {
    test_rig *rig = user;
    if (rig->error_count++ == 0) {
        rig->code = error->code;
        snprintf(rig->message, sizeof rig->message, "%s", error->message);
    }
}

static void *count_resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_rig *rig = user;
    rig->allocations += new_size > 0;
    rig->bytes_held += new_size - old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

int rig_open(void **state) {
    if (!shared_device) {
        shared_device = bd_device_open(NULL);
        assert_non_null(shared_device);
        atexit(close_device);
    }
    test_rig *rig = *state = bd_test_allocate(sizeof *rig);
    rig->device = shared_device;
    rig->gpu = bd_gpu_create(&(bd_gpu_desc){.device = shared_device->device,
                                            .instance = shared_device->instance,
                                            .on_error = note_error,
                                            .user = rig,
                                            .allocator = {count_resize, rig}});
    rig->target = bd_texture_create(
        rig->gpu, &(bd_texture_desc){.label = "screen", .width = RIG_SIDE, .height = RIG_SIDE});
    assert_int_not_equal(rig->target.id, 0);
    return 0;
}

int rig_close(void **state) {
    const test_rig *rig = *state;
    bd_gpu_destroy(rig->gpu);
    if (rig->error_count > 0)
        fail_msg("%zu errors, the first %s: %s", rig->error_count, bd_error_name(rig->code), rig->message);
    assert_int_equal(rig->bytes_held, 0);

    // Nothing may reach the callbacks of the device's owner.
    const uint64_t uncaught = bd_gpu_error_count(shared_device->gpu);
    assert_true(bd_device_check(shared_device));
    assert_int_equal(bd_gpu_error_count(shared_device->gpu), uncaught);
    return 0;
}

void rig_check_error(test_rig *rig, bd_error_code code, const char *const *words, const char *file,
                     int line) {
    const size_t count = rig->error_count;
    rig->error_count = 0;
    if (count != 1 || rig->code != code)
        fail_msg("%s:%d: wanted one %s, but had %zu errors, the first %s: %s", file, line,
                 bd_error_name(code), count, bd_error_name(count ? rig->code : BD_OK),
                 count ? rig->message : "");
    for (; *words; words++)
        bd_test_contains(rig->message, *words, file, line);
}

static void need(const test_rig *rig, uint64_t id) {
    if (id == 0)
        fail_msg("%s", rig->message);
}

bd_shader rig_shader(test_rig *rig, const char *source) {
    const bd_shader shader =
        bd_shader_load(rig->gpu, &(bd_module_desc){.path = "test.wgsl", .source = source});
    need(rig, shader.id);
    return shader;
}

bd_pipeline rig_pipeline(test_rig *rig, const bd_pipeline_desc *desc) {
    const bd_pipeline pipeline = bd_pipeline_create(rig->gpu, desc);
    need(rig, pipeline.id);
    return pipeline;
}

const bd_slot *rig_slot(test_rig *rig, const bd_shader *shader, const char *name) {
    bd_slot *slot = bd_test_allocate(sizeof *slot);
    *slot = bd_shader_slot(rig->gpu, shader, name);
    need(rig, slot->key);
    return slot;
}

bd_frame *rig_frame(test_rig *rig) {
    bd_frame *frame = bd_frame_begin(rig->gpu, &(bd_frame_desc){.target = rig->target});
    need(rig, frame != NULL);
    return frame;
}

const bd_test_image *rig_read(test_rig *rig, bd_texture texture) {
    const bd_texture_info info = bd_texture_describe(rig->gpu, texture);
    const size_t size = (size_t)info.width * info.height * 4;
    free(last_image.pixels);
    last_image = (bd_test_image){info.width, info.height, malloc(size)};
    need(rig,
         bd_texture_read(rig->gpu, &(bd_region){.texture = texture, .layers = 1}, last_image.pixels, size));
    return &last_image;
}
