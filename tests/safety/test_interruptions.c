// A tour of the GPU layer is interrupted at each of its points: memory runs out, the device is lost, or the
// bd_gpu is destroyed.
#include "safety/chaos.h"
#include "safety/scene.h"
#include "safety/tour.h"

#include <stdlib.h>
#include <string.h>

typedef struct outcome {
    size_t allocations, failing, bytes_held;
    size_t errors;
    bd_error_code first;
    bool names_memory; // The first's message does.
} outcome;

static void note_error(const bd_error *error, void *user) {
    outcome *seen = user;
    if (seen->errors++ == 0) {
        seen->first = error->code;
        seen->names_memory = strstr(error->message, "memory") != NULL;
    }
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    outcome *seen = user;
    if (new_size > 0 && ++seen->allocations == seen->failing)
        return NULL;
    seen->bytes_held += new_size - old_size;
    return new_size > 0 ? realloc(block, new_size) : (free(block), NULL);
}

static bd_gpu *create_gpu(WGPUDevice device, outcome *seen) {
    return bd_gpu_create(
        &(bd_gpu_desc){.device = device, .on_error = note_error, .user = seen, .allocator = {resize, seen}});
}

static void each_allocation_may_fail_and_is_reported_unless_harmless(void **state) {
    const test_rig *rig = *state;
    for (size_t failing = 1;; failing++) {
        outcome seen = {.failing = failing};
        test_tour tour = {.gpu = create_gpu(rig->device->device, &seen)};
        const bool right = tour.gpu && tour_run(&tour);
        const outcome after = seen;
        if (after.errors ? !after.names_memory : !right)
            fail_msg("allocation %zu failed, and the first error was %s", failing,
                     bd_error_name(after.first));
        if (tour.gpu && after.errors && (!tour_run(&tour) || seen.errors != after.errors))
            fail_msg("allocation %zu failed, and the bd_gpu did not recover", failing);
        bd_gpu_destroy(tour.gpu);
        assert_int_equal(seen.bytes_held, 0);
        if (after.allocations < failing) {
            print_message("%zu allocations\n", after.allocations);
            assert_true(right && failing > 50);
            return;
        }
    }
}

static bool is_early(test_tour *tour) {
    return tour->step < *(const int *)tour->user;
}

static void a_gpu_may_be_destroyed_at_any_point_while_another_goes_on(void **state) {
    test_scene *scene = *state;
    bool finished = false;
    for (int last = 0; !finished; last++) {
        outcome seen = {0};
        test_tour tour = {
            .gpu = create_gpu(bd_gpu_device(scene->gpu), &seen), .before = is_early, .user = &last};
        scene_pass(scene);
        finished = tour_run(&tour);
        bd_gpu_destroy(tour.gpu);
        scene_check(scene);
        assert_int_equal(seen.errors, 0);
        assert_int_equal(seen.bytes_held, 0);
        assert_true(last < 100);
    }
}

// ---- A lost device -----------------------------------------------------------------------------

static void keep_device(WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView, void *kept, void *) {
    *(WGPUDevice *)kept = device;
}

// It has no callbacks, so wgpu-native aborts on any error or loss that Bindery lets through.
static WGPUDevice open_bare_device(const test_rig *rig) {
    WGPUDevice device = NULL;
    wgpuAdapterRequestDevice(rig->device->adapter, NULL,
                             (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                             .callback = keep_device,
                                                             .userdata1 = &device});
    assert_non_null(device);
    return device;
}

static bool lose_device(test_tour *tour) {
    if (tour->step == *(const int *)tour->user)
        wgpuDeviceDestroy(bd_gpu_device(tour->gpu));
    return true;
}

static void a_device_lost_at_any_point_gives_one_error(void **state) {
    for (int step = 0;; step++) {
        outcome seen = {0};
        WGPUDevice device = open_bare_device(*state);
        test_tour tour = {.gpu = create_gpu(device, &seen), .before = lose_device, .user = &step};
        const bool right = tour_run(&tour), lost = step < tour.step;
        bd_gpu_destroy(tour.gpu);
        assert_int_equal(right, !lost);
        assert_int_equal(seen.errors, lost);
        assert_int_equal(seen.first, lost ? BD_ERROR_DEVICE_LOST : BD_OK);
        assert_int_equal(seen.bytes_held, 0);
        if (lost)
            assert_null(create_gpu(device, &seen));
        wgpuDeviceRelease(device);
        if (!lost)
            return;
    }
}

static void every_call_is_harmless_once_the_device_is_lost(void **) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        bd_device *device = bd_device_open(NULL);
        chaos_world world;
        chaos_open(&world, device->device, seed);
        chaos_run(&world, 250 * seed);
        wgpuDeviceDestroy(device->device);
        world.lost = true;
        chaos_run(&world, 10000);
        chaos_close(&world);
        assert_int_equal(world.errors[BD_ERROR_DEVICE_LOST], 1);
        bd_device_close(device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_allocation_may_fail_and_is_reported_unless_harmless),
        SCENE_TEST(a_gpu_may_be_destroyed_at_any_point_while_another_goes_on),
        RIG_TEST(a_device_lost_at_any_point_gives_one_error),
        cmocka_unit_test(every_call_is_harmless_once_the_device_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
