#include "support/support.h"

#include <png.h>
#include <stdlib.h>

bd_test_image bd_test_read_png(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        fail_msg("cannot read %s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    const bd_test_image image = {png.width, png.height, bd_test_allocate((size_t)png.width * png.height * 4)};
    if (!png_image_finish_read(&png, NULL, image.pixels, 0, NULL))
        fail_msg("cannot read %s: %s", path, png.message);
    return image;
}

const uint8_t *bd_test_pixel(const bd_test_image *image, uint32_t x, uint32_t y) {
    if (x >= image->width || y >= image->height)
        fail_msg("pixel (%u, %u) is outside a picture of %ux%u", x, y, image->width, image->height);
    return image->pixels + ((size_t)y * image->width + x) * 4;
}

bool bd_test_pixel_is(const bd_test_image *image, uint32_t x, uint32_t y, const int color[3], int tolerance) {
    const uint8_t *pixel = bd_test_pixel(image, x, y);
    for (int channel = 0; channel < 3; channel++)
        if (abs(pixel[channel] - color[channel]) > tolerance)
            return false;
    return true;
}

void bd_test_expect_pixel(const bd_test_image *image, uint32_t x, uint32_t y, const int color[3],
                          const char *file, int line) {
    const uint8_t *pixel = bd_test_pixel(image, x, y);
    if (!bd_test_pixel_is(image, x, y, color, 1))
        fail_msg("%s:%d: pixel (%u, %u) is %d %d %d, not %d %d %d", file, line, x, y, pixel[0], pixel[1],
                 pixel[2], color[0], color[1], color[2]);
}
