// The facts of texture formats, vertex formats and view dimensions.
#ifndef BD_GPU_FORMATS_H
#define BD_GPU_FORMATS_H

#include <bindery/gpu.h>

enum {
    BD_FORMAT_FILTERS = 1,
    BD_FORMAT_RENDERS = 2,
    BD_FORMAT_DEPTH = 4,
    BD_FORMAT_STENCIL = 8,
};

typedef struct bd_format {
    const char *name; // As the enumerator spells it, which is WGSL's spelling but for the case.
    WGPUTextureFormat format;
    bd_scalar scalar; // What its texels read as.
    uint8_t bytes;    // Of a block; 0 if it cannot be copied to a buffer.
    uint8_t block_width, block_height;
    uint8_t traits;
} bd_format;

// Each gives NULL for a value that is not in its table.
const bd_format *bd_format_find(WGPUTextureFormat format);
const bd_format *bd_format_of_wgsl(const char *name);

// The name of the feature that the format needs and the device lacks, or NULL.
const char *bd_format_missing_feature(const bd_format *format, WGPUDevice device);

typedef struct bd_vertex_format {
    const char *name;
    WGPUVertexFormat format;
    bd_scalar scalar; // What it reads as, f16 counting as f32.
    uint8_t bytes;
    bool wide; // Each component has 32 bits.
} bd_vertex_format;

const bd_vertex_format *bd_vertex_format_find(WGPUVertexFormat format);

// The format that holds a vertex input's own type.
const bd_vertex_format *bd_vertex_format_of_type(const bd_type *type);

WGPUTextureViewDimension bd_view_dimension(bd_dimension dimension);
const char *bd_view_dimension_name(WGPUTextureViewDimension dimension);

// Whether a shader's f32, f16, i32 or u32 can be read from or written to a format's scalar.
static inline bool bd_scalar_fits(bd_scalar shader, bd_scalar format) {
    return (shader == BD_SCALAR_F16 ? BD_SCALAR_F32 : shader) == format;
}

#endif
