#include "app/picture.h"

#include "base/file.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

BD_PRINTF(3, 4) static bool report(bd_gpu *gpu, bd_error_code code, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bd_gpu_report(gpu, code, text);
    return false;
}

// ---- Writing -----------------------------------------------------------------------------------

int bd_picture_write(const bd_picture *picture, const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = (picture->blue_first ? PNG_FORMAT_BGR : PNG_FORMAT_RGB) |
                                 (picture->opaque ? 0 : PNG_FORMAT_FLAG_ALPHA),
                       .flags = picture->hurry ? PNG_IMAGE_FLAG_FAST : 0};
    if (picture->opaque)
        for (size_t i = 1, count = bd_picture_size(picture) / 4; i < count; i++)
            memmove(picture->pixels + i * 3, picture->pixels + i * 4, 4);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = malloc(size);
    const bool encoded = file && png_image_write_to_memory(&image, file, &size, 0, picture->pixels, 0, NULL);
    const int error = encoded ? bd_file_replace(path, file, size) : ENOMEM;
    free(file);
    return error;
}

static bool is_blue_first(WGPUTextureFormat format) {
    return format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_BGRA8UnormSrgb;
}

static bool make_room(bd_gpu *gpu, bd_picture *picture, bd_texture_info info, const char *path) {
    *picture =
        (bd_picture){.width = info.width, .height = info.height, .blue_first = is_blue_first(info.format)};
    if (!picture->blue_first && info.format != WGPUTextureFormat_RGBA8Unorm &&
        info.format != WGPUTextureFormat_RGBA8UnormSrgb) {
        report(gpu, BD_ERROR_WRONG_RESOURCE,
               "cannot write '%s' from a texture that is not 8-bit RGBA or BGRA; draw it into one first",
               path);
        return false;
    }
    picture->pixels = malloc(bd_picture_size(picture));
    if (!picture->pixels)
        report(gpu, BD_ERROR_OUT_OF_MEMORY, "there is no memory to write '%s'", path);
    return picture->pixels != NULL;
}

static bool write_or_report(bd_gpu *gpu, const bd_picture *picture, const char *path) {
    const int error = bd_picture_write(picture, path);
    return !error || report(gpu, BD_ERROR_FILE, "cannot write '%s': %s", path, strerror(error));
}

bool bd_picture_save(bd_gpu *gpu, bd_readback readback, bd_texture_info info, const char *path) {
    bd_picture picture;
    if (!make_room(gpu, &picture, info, path)) {
        bd_readback_destroy(gpu, readback);
        return false;
    }
    picture.opaque = true;
    const bool saved = bd_readback_take(gpu, readback, picture.pixels, bd_picture_size(&picture)) &&
                       write_or_report(gpu, &picture, path);
    free(picture.pixels);
    return saved;
}

bool bd_texture_save_png(bd_gpu *gpu, bd_texture texture, const char *path) {
    if (!path)
        return report(gpu, BD_ERROR_BAD_ARGUMENT, "bd_texture_save_png needs a path");
    const bd_texture_info info = bd_texture_describe(gpu, texture);
    bd_picture picture;
    if (info.width == 0 || !make_room(gpu, &picture, info, path))
        return false;
    const bool saved = bd_texture_read(gpu, &(bd_region){.texture = texture, .layers = 1}, picture.pixels,
                                       bd_picture_size(&picture)) &&
                       write_or_report(gpu, &picture, path);
    free(picture.pixels);
    return saved;
}

// ---- Reading -----------------------------------------------------------------------------------

static void on_png_error(png_structp png, const char *message) {
    bd_explain(png_get_error_ptr(png), "it is not a whole PNG file (%s)", message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp, const char *) {
}

// libpng's one-call reader applies the file's gamma, which would change normal maps and other data.
static bd_error_code decode(png_structp png, png_infop info, uint32_t largest, bd_picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return BD_ERROR_FILE;
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    if (picture->width > largest || picture->height > largest) {
        bd_explain(png_get_error_ptr(png), "it is %ux%u, but the device's maxTextureDimension2D is %u",
                   picture->width, picture->height, largest);
        return BD_ERROR_LIMIT;
    }
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->pixels = malloc(bd_picture_size(picture));
    if (!picture->pixels)
        return BD_ERROR_OUT_OF_MEMORY;
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < picture->height; row++)
            png_read_row(png, picture->pixels + row * picture->width * 4, NULL);
    return BD_OK;
}

static bool read_picture(bd_gpu *gpu, const char *path, bd_picture *picture) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return report(gpu, BD_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(bd_gpu_device(gpu), &limits);
    bd_message why = {"there is no memory for it"};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &why, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    const bd_error_code code =
        info ? decode(png, info, limits.maxTextureDimension2D, picture) : BD_ERROR_OUT_OF_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return code == BD_OK || report(gpu, code, "cannot read '%s': %s", path, why.text);
}

bd_texture bd_texture_load_png(bd_gpu *gpu, const bd_png_desc *desc) {
    bd_texture texture = {0};
    bd_picture picture = {0};
    if (!desc || !desc->path)
        report(gpu, BD_ERROR_BAD_ARGUMENT, "bd_texture_load_png needs a `path`");
    else if (gpu && read_picture(gpu, desc->path, &picture))
        texture =
            bd_texture_create(gpu, &(bd_texture_desc){.label = desc->path,
                                                      .width = picture.width,
                                                      .height = picture.height,
                                                      .format = desc->srgb ? WGPUTextureFormat_RGBA8UnormSrgb
                                                                           : WGPUTextureFormat_RGBA8Unorm,
                                                      .mips = desc->mips ? BD_ALL_MIPS : 1,
                                                      .data = picture.pixels,
                                                      .data_size = bd_picture_size(&picture)});
    free(picture.pixels);
    return texture;
}
