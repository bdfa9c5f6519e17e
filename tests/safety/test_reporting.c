// Where errors go, and that they go nowhere else.
#include "base/os.h"
#include "safety/scene.h"

#include <string.h>

static const char *this_program;

// ---- Printing ----------------------------------------------------------------------------------

static int make_mistakes_with_no_callback(void) {
    bd_device *device = bd_device_open(NULL);
    bd_gpu *gpu = device->gpu;
    const bd_texture target = bd_texture_create(gpu, &(bd_texture_desc){.width = 1});
    for (int i = 0; i < 3; i++) {
        bd_frame *frame = bd_frame_begin(gpu, &(bd_frame_desc){.target = target});
        const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.label = "main"});
        bd_pass_draw(pass, &COVER);
        bd_pass_draw(pass, &COVER);
        bd_pass_end(pass);
        bd_frame_end(frame);
    }
    for (uint32_t samples = 5; samples < 1005; samples++)
        bd_texture_create(gpu, &(bd_texture_desc){.width = 1, .samples = samples});
    printf("%llu", (unsigned long long)bd_gpu_error_count(gpu));
    bd_device_close(device);
    bd_buffer_create(NULL, NULL);
    return 0;
}

static size_t count(const char *text, const char *part) {
    size_t found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

static void by_default_each_error_is_printed_once_and_all_are_counted(void **) {
    const bd_test_outcome outcome = BD_SUCCEED(this_program, "--make-mistakes");
    assert_contains(outcome.err, "bindery: error: draw 1 of pass \"main\": no pipeline is set");
    assert_int_equal(count(outcome.err, "[BD_ERROR_NO_PIPELINE]\n"), 1);
    assert_int_equal(count(outcome.err, ".samples"), 255);
    assert_int_equal(count(outcome.err, "further errors are counted"), 1);
    assert_contains(outcome.err, "bd_buffer_create was given a NULL bd_gpu");
    assert_string_equal(outcome.out, "1006");
}

// ---- The user's own scopes and callback --------------------------------------------------------

static void keep_message(WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void *kept,
                         void *) {
    *(const char **)kept =
        type == WGPUErrorType_NoError ? "" : bd_test_format("%.*s", (int)message.length, message.data);
}

static const char *pop_scope(WGPUDevice device) {
    const char *message = NULL;
    wgpuDevicePopErrorScope(device, (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                                    .callback = keep_message,
                                                                    .userdata1 = &message});
    return message;
}

static void make_raw_mistake(WGPUDevice device) {
    wgpuBufferRelease(
        wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.label = {"mine", WGPU_STRLEN}, .size = 4}));
}

static void make_webgpu_refuse(test_scene *scene) {
    EXPECT(bd_sampler_create(scene->gpu, &(bd_sampler_desc){.lowest_mip = -1}), WEBGPU, "sampler");
    wgpuCommandEncoderPopDebugGroup(bd_frame_raw(scene_frame(scene)));
    EXPECT(scene_end(scene), WEBGPU, "dropped");
}

static void the_users_open_scope_hears_only_the_users_errors(void **state) {
    test_scene *scene = *state;
    WGPUDevice device = bd_gpu_device(scene->gpu);
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    make_webgpu_refuse(scene);
    assert_string_equal(pop_scope(device), "");

    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    make_raw_mistake(device);
    make_webgpu_refuse(scene);
    assert_contains(pop_scope(device), "mine");
}

// The rig's device belongs to another bd_gpu, to which its uncaptured-error callback reports.
static void the_users_callback_hears_only_the_users_errors(void **state) {
    test_scene *scene = *state;
    bd_device *owner = scene->rig->device;
    make_webgpu_refuse(scene);
    bd_device_check(owner);
    assert_int_equal(bd_gpu_error_count(owner->gpu), 0);

    scene_pass(scene);
    make_raw_mistake(owner->device);
    scene_check(scene);
    bd_device_check(owner);
    assert_int_equal(bd_gpu_error_count(owner->gpu), 1);
}

// ---- Threads -----------------------------------------------------------------------------------

enum { FRAMES = 600 };

typedef struct worker {
    WGPUDevice device;
    int mistake_interval;
    int errors, mistakes, wrong_frames;
} worker;

static void count_error(const bd_error *, void *user) {
    ((worker *)user)->errors++;
}

static void work(void *user) {
    worker *self = user;
    bd_gpu *gpu =
        bd_gpu_create(&(bd_gpu_desc){.device = self->device, .on_error = count_error, .user = self});
    const bd_shader shader = bd_shader_load(gpu, &(bd_module_desc){.source = SCENE_SOURCE});
    const bd_pipeline pipeline = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &shader});
    const bd_slot tint = bd_shader_slot(gpu, &shader, "tint");
    const bd_texture target = bd_texture_create(gpu, &(bd_texture_desc){.width = 1});
    for (int i = 0; i < FRAMES; i++) {
        const bool faulty = i % self->mistake_interval == 0;
        uint8_t pixel[4] = {0};
        bd_frame *frame = bd_frame_begin(gpu, &(bd_frame_desc){.target = target});
        const bd_pass pass = bd_pass_begin(frame, NULL);
        bd_pass_set_pipeline(pass, pipeline);
        bd_pass_set_value(pass, &tint, (float[]){(float)(i % 256) / 255, 0, 0, 1});
        bd_pass_draw(pass, &COVER);
        bd_pass_end(pass);
        if (faulty)
            wgpuCommandEncoderPushDebugGroup(bd_frame_raw(frame),
                                             (WGPUStringView){"never popped", WGPU_STRLEN});
        self->mistakes += faulty;
        self->wrong_frames += bd_frame_end(frame) == faulty;
        if (!faulty && i % 8 == 1)
            self->wrong_frames +=
                !bd_texture_read(gpu, &(bd_region){.texture = target}, pixel, 4) || pixel[0] != i % 256;
    }
    bd_gpu_destroy(gpu);
}

static void threads_that_share_a_device_each_hear_their_own_errors(void **state) {
    const test_rig *rig = *state;
    worker workers[] = {{rig->device->device, .mistake_interval = 2},
                        {rig->device->device, .mistake_interval = 7}};
    bd_thread *thread = bd_os_thread_start(work, &workers[0]);
    work(&workers[1]);
    bd_os_thread_join(thread);
    for (size_t i = 0; i < 2; i++) {
        assert_true(workers[i].mistakes > 0);
        assert_int_equal(workers[i].errors, workers[i].mistakes);
        assert_int_equal(workers[i].wrong_frames, 0);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        return make_mistakes_with_no_callback();
    this_program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_each_error_is_printed_once_and_all_are_counted),
        SCENE_TEST(the_users_open_scope_hears_only_the_users_errors),
        SCENE_TEST(the_users_callback_hears_only_the_users_errors),
        RIG_TEST(threads_that_share_a_device_each_hear_their_own_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
