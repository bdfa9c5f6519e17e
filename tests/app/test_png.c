#include "app/probe.h"

#include "base/file.h"

#include <png.h>

static heard last;
static bd_device *device;

static int open_device(void **) {
    device = bd_device_open(&(bd_device_desc){.on_error = hear, .user = &last});
    return device ? 0 : 1;
}

static int close_device(void **) {
    bd_device_close(device);
    return 0;
}

static const char *write_png(png_image image, const void *pixels, const void *palette) {
    const char *path = bd_test_format("%s/in.png", bd_test_folder());
    image.version = PNG_IMAGE_VERSION;
    assert_true(png_image_write_to_file(&image, path, 0, pixels, 0, palette));
    return path;
}

static void expect_texels(const char *path, const uint8_t expected[8]) {
    const bd_texture texture = bd_texture_load_png(device->gpu, &(bd_png_desc){.path = path});
    uint8_t texels[8];
    assert_true(bd_texture_read(device->gpu, &(bd_region){.texture = texture}, texels, sizeof texels));
    assert_memory_equal(texels, expected, sizeof texels);
}

static void every_kind_of_png_loads_with_its_stored_values(void **) {
    const uint8_t rgba[] = {1, 2, 3, 4, 250, 128, 0, 255};
    expect_texels(write_png((png_image){.width = 2, .height = 1, .format = PNG_FORMAT_RGBA}, rgba, NULL),
                  rgba);
    expect_texels(
        write_png((png_image){.width = 1, .height = 2, .format = PNG_FORMAT_GRAY}, (uint8_t[]){7, 200}, NULL),
        (uint8_t[]){7, 7, 7, 255, 200, 200, 200, 255});
    expect_texels(
        write_png(
            (png_image){.width = 2, .height = 1, .format = PNG_FORMAT_RGBA_COLORMAP, .colormap_entries = 2},
            (uint8_t[]){0, 1}, rgba),
        rgba);

    // libpng marks 16-bit files as linear, which must not brighten them.
    expect_texels(write_png((png_image){.width = 2, .height = 1, .format = PNG_FORMAT_LINEAR_Y},
                            (uint16_t[]){0x4040, 0x8080}, NULL),
                  (uint8_t[]){64, 64, 64, 255, 128, 128, 128, 255});
}

static void mip_levels_average_in_linear_light_when_srgb(void **) {
    const char *path = write_png((png_image){.width = 2, .height = 2, .format = PNG_FORMAT_GRAY},
                                 (uint8_t[]){0, 255, 255, 0}, NULL);
    for (int srgb = 0; srgb < 2; srgb++) {
        const bd_texture texture =
            bd_texture_load_png(device->gpu, &(bd_png_desc){.path = path, .srgb = srgb, .mips = true});
        const bd_test_image smallest = {1, 1, bd_test_allocate(4)};
        assert_true(
            bd_texture_read(device->gpu, &(bd_region){.texture = texture, .mip = 1}, smallest.pixels, 4));
        const int grey = srgb ? 188 : 128;
        assert_pixel(&smallest, 0, 0, grey, grey, grey);
    }
}

static void a_file_that_cannot_be_loaded_is_named_with_the_cause(void **) {
    const char *folder = bd_test_folder();
    assert_int_equal(
        bd_texture_load_png(device->gpu, &(bd_png_desc){.path = bd_test_format("%s/absent.png", folder)}).id,
        0);
    expect_heard(&last, BD_ERROR_FILE, "absent.png': No such file");
    assert_int_equal(bd_texture_load_png(device->gpu, &(bd_png_desc){.path = bd_test_write(folder, "text.png",
                                                                                           "not a picture")})
                         .id,
                     0);
    expect_heard(&last, BD_ERROR_FILE, "text.png': it is not a whole PNG file");
    assert_int_equal(bd_texture_load_png(device->gpu, NULL).id, 0);
    expect_heard(&last, BD_ERROR_BAD_ARGUMENT, "path");

    const void *black = bd_test_allocate(9000);
    const char *path =
        write_png((png_image){.width = 9000, .height = 1, .format = PNG_FORMAT_GRAY}, black, NULL);
    assert_int_equal(bd_texture_load_png(device->gpu, &(bd_png_desc){.path = path}).id, 0);
    expect_heard(&last, BD_ERROR_LIMIT, "it is 9000x1, but the device's maxTextureDimension2D is 8192");

    path = write_png((png_image){.width = 90, .height = 90, .format = PNG_FORMAT_GRAY}, black, NULL);
    size_t size;
    const char *whole = bd_test_read(path, &size);
    assert_int_equal(bd_file_replace(path, whole, size - 24), 0);
    assert_int_equal(bd_texture_load_png(device->gpu, &(bd_png_desc){.path = path}).id, 0);
    expect_heard(&last, BD_ERROR_FILE, "it is not a whole PNG file");
}

static void a_texture_is_saved_with_its_alpha_in_either_channel_order(void **) {
    const char *path = bd_test_format("%s/out.png", bd_test_folder());
    const uint8_t stored[] = {10, 20, 30, 40};
    bd_texture_desc desc = {.width = 1, .data = stored, .data_size = 4};
    assert_true(bd_texture_save_png(device->gpu, bd_texture_create(device->gpu, &desc), path));
    assert_memory_equal(bd_test_read_png(path).pixels, stored, 4);
    desc.format = WGPUTextureFormat_BGRA8Unorm;
    assert_true(bd_texture_save_png(device->gpu, bd_texture_create(device->gpu, &desc), path));
    assert_memory_equal(bd_test_read_png(path).pixels, ((uint8_t[]){30, 20, 10, 40}), 4);

    assert_false(bd_texture_save_png(device->gpu, bd_texture_create(device->gpu, &desc), bd_test_folder()));
    expect_heard(&last, BD_ERROR_FILE, "Is a directory");
    desc.format = WGPUTextureFormat_R32Float;
    assert_false(bd_texture_save_png(device->gpu, bd_texture_create(device->gpu, &desc), path));
    expect_heard(&last, BD_ERROR_WRONG_RESOURCE, "not 8-bit RGBA or BGRA");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_loads_with_its_stored_values),
        cmocka_unit_test(mip_levels_average_in_linear_light_when_srgb),
        cmocka_unit_test(a_file_that_cannot_be_loaded_is_named_with_the_cause),
        cmocka_unit_test(a_texture_is_saved_with_its_alpha_in_either_channel_order),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
