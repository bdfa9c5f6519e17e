// Pixels that were read back, and PNG files of them.
#ifndef BD_APP_PICTURE_H
#define BD_APP_PICTURE_H

#include <bindery/app.h>

typedef struct bd_picture {
    uint8_t *pixels; // Four bytes each, from malloc.
    uint32_t width, height;
    bool blue_first;
    bool opaque; // Leave out the alpha, as a window does.
    bool hurry;  // Compress fast rather than well.
} bd_picture;

static inline size_t bd_picture_size(const bd_picture *picture) {
    return (size_t)picture->width * picture->height * 4;
}

// Returns 0, or an errno value. It overwrites the pixels.
int bd_picture_write(const bd_picture *picture, const char *path);

// Takes the readback of a target that `info` describes, writes it opaque, and reports any failure.
bool bd_picture_save(bd_gpu *gpu, bd_readback readback, bd_texture_info info, const char *path);

#endif
