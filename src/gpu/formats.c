#include "gpu/formats.h"

#include "base/memory.h"

#include <string.h>

enum {
    FILTERS = BD_FORMAT_FILTERS,
    RENDERS = BD_FORMAT_RENDERS,
    DEPTH = BD_FORMAT_DEPTH,
    STENCIL = BD_FORMAT_STENCIL,
};

// clang-format off
#define PLAIN(name, scalar, bytes, traits) {#name, WGPUTextureFormat_##name, BD_SCALAR_##scalar, bytes, 1, 1, traits}
#define BLOCKS(name, bytes, width, height) {#name, WGPUTextureFormat_##name, BD_SCALAR_F32, bytes, width, height, FILTERS}
#define BLOCKS_AND_SRGB(name, bytes, width, height) BLOCKS(name, bytes, width, height), BLOCKS(name##Srgb, bytes, width, height)

static const bd_format FORMATS[] = {
    PLAIN(R8Unorm, F32, 1, FILTERS | RENDERS),
    PLAIN(R8Snorm, F32, 1, FILTERS),
    PLAIN(R8Uint, U32, 1, RENDERS),
    PLAIN(R8Sint, I32, 1, RENDERS),
    PLAIN(RG8Unorm, F32, 2, FILTERS | RENDERS),
    PLAIN(RG8Snorm, F32, 2, FILTERS),
    PLAIN(RG8Uint, U32, 2, RENDERS),
    PLAIN(RG8Sint, I32, 2, RENDERS),
    PLAIN(RGBA8Unorm, F32, 4, FILTERS | RENDERS),
    PLAIN(RGBA8Snorm, F32, 4, FILTERS),
    PLAIN(RGBA8Uint, U32, 4, RENDERS),
    PLAIN(RGBA8Sint, I32, 4, RENDERS),
    PLAIN(RGBA8UnormSrgb, F32, 4, FILTERS | RENDERS),
    PLAIN(BGRA8Unorm, F32, 4, FILTERS | RENDERS),
    PLAIN(BGRA8UnormSrgb, F32, 4, FILTERS | RENDERS),
    PLAIN(RGB10A2Unorm, F32, 4, FILTERS | RENDERS),
    PLAIN(RGB10A2Uint, U32, 4, RENDERS),
    PLAIN(RG11B10Ufloat, F32, 4, FILTERS),
    PLAIN(RGB9E5Ufloat, F32, 4, FILTERS),
    PLAIN(R16Float, F32, 2, FILTERS | RENDERS),
    PLAIN(R16Uint, U32, 2, RENDERS),
    PLAIN(R16Sint, I32, 2, RENDERS),
    PLAIN(RG16Float, F32, 4, FILTERS | RENDERS),
    PLAIN(RG16Uint, U32, 4, RENDERS),
    PLAIN(RG16Sint, I32, 4, RENDERS),
    PLAIN(RGBA16Float, F32, 8, FILTERS | RENDERS),
    PLAIN(RGBA16Uint, U32, 8, RENDERS),
    PLAIN(RGBA16Sint, I32, 8, RENDERS),
    PLAIN(R32Float, F32, 4, RENDERS),
    PLAIN(R32Uint, U32, 4, RENDERS),
    PLAIN(R32Sint, I32, 4, RENDERS),
    PLAIN(RG32Float, F32, 8, RENDERS),
    PLAIN(RG32Uint, U32, 8, RENDERS),
    PLAIN(RG32Sint, I32, 8, RENDERS),
    PLAIN(RGBA32Float, F32, 16, RENDERS),
    PLAIN(RGBA32Uint, U32, 16, RENDERS),
    PLAIN(RGBA32Sint, I32, 16, RENDERS),
    PLAIN(Stencil8, U32, 1, RENDERS | STENCIL),
    PLAIN(Depth16Unorm, F32, 2, RENDERS | DEPTH),
    PLAIN(Depth24Plus, F32, 0, RENDERS | DEPTH),
    PLAIN(Depth24PlusStencil8, F32, 0, RENDERS | DEPTH | STENCIL),
    PLAIN(Depth32Float, F32, 4, RENDERS | DEPTH),
    PLAIN(Depth32FloatStencil8, F32, 4, RENDERS | DEPTH | STENCIL),
    BLOCKS_AND_SRGB(BC1RGBAUnorm, 8, 4, 4),
    BLOCKS_AND_SRGB(BC2RGBAUnorm, 16, 4, 4),
    BLOCKS_AND_SRGB(BC3RGBAUnorm, 16, 4, 4),
    BLOCKS_AND_SRGB(BC7RGBAUnorm, 16, 4, 4),
    BLOCKS_AND_SRGB(ETC2RGB8Unorm, 8, 4, 4),
    BLOCKS_AND_SRGB(ETC2RGB8A1Unorm, 8, 4, 4),
    BLOCKS_AND_SRGB(ETC2RGBA8Unorm, 16, 4, 4),
    BLOCKS(BC4RUnorm, 8, 4, 4),
    BLOCKS(BC4RSnorm, 8, 4, 4),
    BLOCKS(BC5RGUnorm, 16, 4, 4),
    BLOCKS(BC5RGSnorm, 16, 4, 4),
    BLOCKS(BC6HRGBUfloat, 16, 4, 4),
    BLOCKS(BC6HRGBFloat, 16, 4, 4),
    BLOCKS(EACR11Unorm, 8, 4, 4),
    BLOCKS(EACR11Snorm, 8, 4, 4),
    BLOCKS(EACRG11Unorm, 16, 4, 4),
    BLOCKS(EACRG11Snorm, 16, 4, 4),
    BLOCKS_AND_SRGB(ASTC4x4Unorm, 16, 4, 4),
    BLOCKS_AND_SRGB(ASTC5x4Unorm, 16, 5, 4),
    BLOCKS_AND_SRGB(ASTC5x5Unorm, 16, 5, 5),
    BLOCKS_AND_SRGB(ASTC6x5Unorm, 16, 6, 5),
    BLOCKS_AND_SRGB(ASTC6x6Unorm, 16, 6, 6),
    BLOCKS_AND_SRGB(ASTC8x5Unorm, 16, 8, 5),
    BLOCKS_AND_SRGB(ASTC8x6Unorm, 16, 8, 6),
    BLOCKS_AND_SRGB(ASTC8x8Unorm, 16, 8, 8),
    BLOCKS_AND_SRGB(ASTC10x5Unorm, 16, 10, 5),
    BLOCKS_AND_SRGB(ASTC10x6Unorm, 16, 10, 6),
    BLOCKS_AND_SRGB(ASTC10x8Unorm, 16, 10, 8),
    BLOCKS_AND_SRGB(ASTC10x10Unorm, 16, 10, 10),
    BLOCKS_AND_SRGB(ASTC12x10Unorm, 16, 12, 10),
    BLOCKS_AND_SRGB(ASTC12x12Unorm, 16, 12, 12),
};

#define VERTEX(name, scalar, count, bytes) {#name, WGPUVertexFormat_##name, BD_SCALAR_##scalar, (count) * (bytes), (bytes) == 4}
#define NARROW(name, scalar, bytes) VERTEX(name, scalar, 1, bytes), VERTEX(name##x2, scalar, 2, bytes), VERTEX(name##x4, scalar, 4, bytes)
#define WIDE(name, scalar) NARROW(name, scalar, 4), VERTEX(name##x3, scalar, 3, 4)

// The first rows are the formats of WGSL's own types, in the order that bd_vertex_format_of_type expects.
static const bd_vertex_format VERTEX_FORMATS[] = {
    WIDE(Float32, F32),
    WIDE(Uint32, U32),
    WIDE(Sint32, I32),
    NARROW(Float16, F32, 2),
    NARROW(Uint8, U32, 1),
    NARROW(Sint8, I32, 1),
    NARROW(Unorm8, F32, 1),
    NARROW(Snorm8, F32, 1),
    NARROW(Uint16, U32, 2),
    NARROW(Sint16, I32, 2),
    NARROW(Unorm16, F32, 2),
    NARROW(Snorm16, F32, 2),
    VERTEX(Unorm10_10_10_2, F32, 4, 1),
    VERTEX(Unorm8x4BGRA, F32, 4, 1),
};
// clang-format on

static const struct {
    WGPUTextureViewDimension dimension;
    const char *name;
} DIMENSIONS[] = {
    [BD_DIMENSION_1D] = {WGPUTextureViewDimension_1D, "1D"},
    [BD_DIMENSION_2D] = {WGPUTextureViewDimension_2D, "2D"},
    [BD_DIMENSION_2D_ARRAY] = {WGPUTextureViewDimension_2DArray, "2DArray"},
    [BD_DIMENSION_CUBE] = {WGPUTextureViewDimension_Cube, "Cube"},
    [BD_DIMENSION_CUBE_ARRAY] = {WGPUTextureViewDimension_CubeArray, "CubeArray"},
    [BD_DIMENSION_3D] = {WGPUTextureViewDimension_3D, "3D"},
};

const bd_format *bd_format_find(WGPUTextureFormat format) {
    for (size_t i = 0; i < BD_COUNT(FORMATS); i++)
        if (FORMATS[i].format == format)
            return &FORMATS[i];
    return NULL;
}

const bd_format *bd_format_of_wgsl(const char *name) {
    for (size_t i = 0; i < BD_COUNT(FORMATS); i++) {
        // Setting bit 5 makes an ASCII letter lower case, and leaves digits alone.
        size_t same = 0;
        while (name[same] && name[same] == (FORMATS[i].name[same] | 0x20))
            same++;
        if (!name[same] && !FORMATS[i].name[same])
            return &FORMATS[i];
    }
    return NULL;
}

const char *bd_format_missing_feature(const bd_format *format, WGPUDevice device) {
    static const struct {
        const char *prefix, *name;
        WGPUFeatureName feature;
    } NEEDS[] = {
        {"BC", "TextureCompressionBC", WGPUFeatureName_TextureCompressionBC},
        {"ETC2", "TextureCompressionETC2", WGPUFeatureName_TextureCompressionETC2},
        {"EAC", "TextureCompressionETC2", WGPUFeatureName_TextureCompressionETC2},
        {"ASTC", "TextureCompressionASTC", WGPUFeatureName_TextureCompressionASTC},
        {"Depth32FloatStencil8", "Depth32FloatStencil8", WGPUFeatureName_Depth32FloatStencil8},
    };
    for (size_t i = 0; i < BD_COUNT(NEEDS); i++)
        if (strncmp(format->name, NEEDS[i].prefix, strlen(NEEDS[i].prefix)) == 0)
            return wgpuDeviceHasFeature(device, NEEDS[i].feature) ? NULL : NEEDS[i].name;
    return NULL;
}

const bd_vertex_format *bd_vertex_format_find(WGPUVertexFormat format) {
    for (size_t i = 0; i < BD_COUNT(VERTEX_FORMATS); i++)
        if (VERTEX_FORMATS[i].format == format)
            return &VERTEX_FORMATS[i];
    return NULL;
}

const bd_vertex_format *bd_vertex_format_of_type(const bd_type *type) {
    static const uint8_t FIRST_ROW[] = {
        [BD_SCALAR_F32] = 0, [BD_SCALAR_U32] = 4, [BD_SCALAR_I32] = 8, [BD_SCALAR_F16] = 12};
    static const uint8_t COLUMN[] = {[1] = 0, [2] = 1, [4] = 2, [3] = 3};
    if ((type->kind != BD_TYPE_SCALAR && type->kind != BD_TYPE_VECTOR) || type->scalar < BD_SCALAR_I32 ||
        type->scalar > BD_SCALAR_F16)
        return NULL;
    uint32_t components = type->kind == BD_TYPE_VECTOR ? type->count : 1;
    if (type->scalar == BD_SCALAR_F16 && components == 3) // There is no Float16x3.
        components = 4;
    return &VERTEX_FORMATS[FIRST_ROW[type->scalar] + COLUMN[components]];
}

WGPUTextureViewDimension bd_view_dimension(bd_dimension dimension) {
    return DIMENSIONS[dimension].dimension;
}

const char *bd_view_dimension_name(WGPUTextureViewDimension dimension) {
    for (size_t i = 0; i < BD_COUNT(DIMENSIONS); i++)
        if (DIMENSIONS[i].dimension == dimension)
            return DIMENSIONS[i].name;
    return NULL;
}
