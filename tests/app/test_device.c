#include "app/probe.h"

#include <stdlib.h>

static WGPULimits limits_of(const bd_device_desc *desc) {
    bd_device *device = bd_device_open(desc);
    assert_non_null(device);
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device->device, &limits);
    bd_device_close(device);
    return limits;
}

static void limits_are_the_defaults_unless_asked_for(void **) {
    const WGPULimits defaults = limits_of(NULL);
    assert_int_equal(defaults.maxBindGroups, 4);
    assert_int_equal(defaults.minUniformBufferOffsetAlignment, 256);
    const WGPULimits asked = limits_of(&(bd_device_desc){.limits.maxBindGroups = 6});
    assert_int_equal(asked.maxBindGroups, 6);
    assert_int_equal(asked.maxBufferSize, defaults.maxBufferSize);
    assert_true(limits_of(&(bd_device_desc){.best_limits = true}).maxTextureDimension2D >
                defaults.maxTextureDimension2D);
}

static void features_are_those_bindery_uses_and_those_asked_for(void **) {
    bd_device *device = bd_device_open(NULL);
    assert_true(wgpuDeviceHasFeature(device->device, WGPUFeatureName_IndirectFirstInstance));
    assert_false(wgpuDeviceHasFeature(device->device, WGPUFeatureName_Float32Filterable));
    bd_device_close(device);

    const WGPUFeatureName needed = WGPUFeatureName_DepthClipControl;
    const WGPUFeatureName optional[] = {WGPUFeatureName_Force32, WGPUFeatureName_Float32Filterable};
    device = bd_device_open(&(bd_device_desc){.features = &needed,
                                              .feature_count = 1,
                                              .optional_features = optional,
                                              .optional_feature_count = 2,
                                              .core_only = true});
    assert_true(wgpuDeviceHasFeature(device->device, needed));
    assert_true(wgpuDeviceHasFeature(device->device, WGPUFeatureName_Float32Filterable));
    assert_false(wgpuDeviceHasFeature(device->device, WGPUFeatureName_IndirectFirstInstance));
    bd_device_close(device);
}

static void a_missing_feature_or_limit_is_named(void **) {
    heard last = {0};
    const WGPUFeatureName absent = WGPUFeatureName_Float32Blendable; // wgpu-native 27 never offers it.
    assert_null(bd_device_open(
        &(bd_device_desc){.features = &absent, .feature_count = 1, .on_error = hear, .user = &last}));
    expect_heard(&last, BD_ERROR_FEATURE, "lacks the feature Float32Blendable");
    assert_null(
        bd_device_open(&(bd_device_desc){.limits.maxBindGroups = 99, .on_error = hear, .user = &last}));
    expect_heard(&last, BD_ERROR_LIMIT, "maxBindGroups was asked to be 99");
    assert_null(bd_device_open(&(bd_device_desc){.feature_count = 1, .on_error = hear, .user = &last}));
    expect_heard(&last, BD_ERROR_BAD_ARGUMENT, "features is NULL");
}

static void *allocate_while_allowed(void *user, void *block, size_t, size_t new_size) {
    int *allowed = user;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return (*allowed)-- > 0 ? realloc(block, new_size) : NULL;
}

static void running_out_of_memory_while_opening_is_an_error(void **) {
    for (int budget = 0; budget < 3; budget++) {
        heard last = {0};
        int allowed = budget;
        assert_null(bd_device_open(&(bd_device_desc){
            .on_error = hear, .user = &last, .allocator = {allocate_while_allowed, &allowed}}));
        assert_int_equal(last.code, BD_ERROR_OUT_OF_MEMORY);
    }
}

static void an_uncaptured_error_waits_for_the_check(void **) {
    heard last = {0};
    bd_device *device = bd_device_open(&(bd_device_desc){.on_error = hear, .user = &last});
    wgpuBufferRelease(wgpuDeviceCreateBuffer(device->device, &(WGPUBufferDescriptor){.size = 4}));
    assert_int_equal(last.code, BD_OK);
    assert_true(bd_device_check(device));
    expect_heard(&last, BD_ERROR_WEBGPU, "wgpuDeviceCreateBuffer");
    assert_true(bd_device_check(device));
    assert_int_equal(bd_gpu_error_count(device->gpu), 1);
    bd_device_close(device);
}

static void without_a_driver_there_is_no_adapter_and_no_opengl(void **) {
    const char *folder = bd_test_folder();
    const char *path = bd_test_write(folder, "out.png", "earlier");
    const char *drivers = bd_test_format("VK_DRIVER_FILES=%s/absent.json", folder);
    const bd_test_outcome outcome =
        bd_test_run(&(bd_test_command){BD_LIST(probe, "draw", "-o", path), .environment = BD_LIST(drivers)});
    expect_failure(outcome, 1, "no graphics adapter was found; mend or unset VK_DRIVER_FILES");
    assert_string_equal(bd_test_read(path, NULL), "earlier");
}

static void with_no_system_driver_the_installed_lavapipe_is_found_and_announced_once(void **) {
    const char *empty = bd_test_format("XDG_DATA_DIRS=%s", bd_test_folder());
    const bd_test_outcome outcome = bd_test_succeed(
        &(bd_test_command){BD_LIST(probe, "draw", "--headless", "--frames", "3"),
                           .environment = BD_LIST(empty, "VK_DRIVER_FILES", "VK_ICD_FILENAMES",
                                                  "VK_LOADER_DRIVERS_SELECT=*lvp*")});
    assert_int_equal(count_in(outcome.err, "drawing on the CPU with llvmpipe"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_the_defaults_unless_asked_for),
        cmocka_unit_test(features_are_those_bindery_uses_and_those_asked_for),
        cmocka_unit_test(a_missing_feature_or_limit_is_named),
        cmocka_unit_test(running_out_of_memory_while_opening_is_an_error),
        cmocka_unit_test(an_uncaptured_error_waits_for_the_check),
        cmocka_unit_test(without_a_driver_there_is_no_adapter_and_no_opengl),
        cmocka_unit_test(with_no_system_driver_the_installed_lavapipe_is_found_and_announced_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
