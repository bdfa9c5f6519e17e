#include "gpu/device.h"

#define EVERY_TEXTURE_USE                                                                    \
    (WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding | \
     WGPUTextureUsage_StorageBinding | WGPUTextureUsage_RenderAttachment)

bool bd_texture_check_usage(bd_gpu *gpu, const bd_texture_object *texture, WGPUTextureUsage usage,
                            const char *user) {
    if (texture->root->usage & usage)
        return true;
    const char *name = usage == WGPUTextureUsage_CopySrc          ? "CopySrc"
                       : usage == WGPUTextureUsage_CopyDst        ? "CopyDst"
                       : usage == WGPUTextureUsage_TextureBinding ? "TextureBinding"
                       : usage == WGPUTextureUsage_StorageBinding ? "StorageBinding"
                                                                  : "RenderAttachment";
    return bd_raise_in_pass(
        gpu, BD_ERROR_USAGE,
        "%s needs WGPUTextureUsage_%s, which texture \"%s\" lacks; set .usage where it is created", user,
        name, texture->root->object.label);
}

// ---- Views -------------------------------------------------------------------------------------

static WGPUTextureView create_view(bd_gpu *gpu, const bd_texture_object *texture,
                                   WGPUTextureViewDimension dimension, WGPUTextureAspect aspect) {
    bd_guard_begin(gpu);
    WGPUTextureView view =
        wgpuTextureCreateView(texture->root->raw, &(WGPUTextureViewDescriptor){
                                                      .label = bd_string_view(texture->object.label),
                                                      .dimension = dimension,
                                                      .baseMipLevel = texture->part.first_mip,
                                                      .mipLevelCount = texture->part.mips,
                                                      .baseArrayLayer = texture->part.first_layer,
                                                      .arrayLayerCount = texture->part.layers,
                                                      .aspect = aspect,
                                                  });
    if (!bd_guard_passed(gpu, "a view of texture", texture->object.label))
        BD_RELEASE(gpu, TextureView, view);
    return view;
}

bool bd_texture_reads_stencil(const bd_texture_object *texture) {
    const uint8_t traits = texture->root->format->traits;
    return traits & BD_FORMAT_STENCIL &&
           (texture->aspect == WGPUTextureAspect_StencilOnly || !(traits & BD_FORMAT_DEPTH));
}

WGPUTextureView bd_texture_shader_view(bd_gpu *gpu, bd_texture_object *texture) {
    if (!texture->shader_view) {
        const uint8_t traits = texture->root->format->traits;
        const WGPUTextureAspect aspect = !(traits & BD_FORMAT_DEPTH && traits & BD_FORMAT_STENCIL)
                                             ? WGPUTextureAspect_All
                                         : bd_texture_reads_stencil(texture) ? WGPUTextureAspect_StencilOnly
                                                                             : WGPUTextureAspect_DepthOnly;
        texture->shader_view = create_view(gpu, texture, texture->dimension, aspect);
    }
    return texture->shader_view;
}

WGPUTextureView bd_texture_target_view(bd_gpu *gpu, bd_texture_object *texture) {
    if (!texture->target_view)
        texture->target_view = create_view(gpu, texture, WGPUTextureViewDimension_2D, WGPUTextureAspect_All);
    return texture->target_view;
}

static void release_views(bd_gpu *gpu, bd_texture_object *texture) {
    BD_RELEASE(gpu, TextureView, texture->shader_view);
    BD_RELEASE(gpu, TextureView, texture->target_view);
}

static bool check_dimension(bd_gpu *gpu, const bd_texture_object *texture) {
    const bd_texture_object *root = texture->root;
    const WGPUTextureViewDimension dimension = texture->dimension;
    const uint32_t layers = texture->part.layers;
    const bool cube =
        dimension == WGPUTextureViewDimension_Cube || dimension == WGPUTextureViewDimension_CubeArray;
    const bool fixed = root->dimension == WGPUTextureViewDimension_1D ||
                       root->dimension == WGPUTextureViewDimension_3D ||
                       dimension == WGPUTextureViewDimension_1D || dimension == WGPUTextureViewDimension_3D;
    const char *need = fixed && dimension != root->dimension ? "a texture of the same dimension"
                       : root->samples > 1 && dimension != WGPUTextureViewDimension_2D ? "one sample a texel"
                       : dimension == WGPUTextureViewDimension_Cube && layers != 6     ? "6 layers"
                       : cube && layers % 6 != 0 ? "a multiple of 6 layers"
                       : cube && (root->width != root->height || root->follow_target) ? "square layers"
                       : !cube && dimension != WGPUTextureViewDimension_2DArray && layers != 1 ? "1 layer"
                                                                                               : NULL;
    return !need || bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                             "texture \"%s\" is %u x %u with %u layers, but .dimension %s needs %s",
                             texture->object.label, root->width, root->height, layers,
                             bd_view_dimension_name(dimension), need);
}

static bool check_view(bd_gpu *gpu, const bd_texture_object *parent, const bd_view_desc *desc) {
    const bd_subresources *all = &parent->part;
    const char *label = parent->object.label;
    if (!bd_check_enum(gpu, desc->dimension, WGPUTextureViewDimension_3D, label, "dimension") ||
        !bd_check_enum(gpu, desc->aspect, WGPUTextureAspect_DepthOnly, label, "aspect"))
        return false;
    if (desc->first_mip >= all->mips || desc->mips > all->mips - desc->first_mip ||
        desc->first_layer >= all->layers || desc->layers > all->layers - desc->first_layer)
        return bd_raise(
            gpu, BD_ERROR_OUT_OF_RANGE,
            "a view of %u levels from %u and %u layers from %u does not fit texture \"%s\", which "
            "has %u levels and %u layers",
            desc->mips, desc->first_mip, desc->layers, desc->first_layer, label, all->mips, all->layers);
    const bd_format *format = parent->root->format;
    if ((desc->aspect == WGPUTextureAspect_DepthOnly && !(format->traits & BD_FORMAT_DEPTH)) ||
        (desc->aspect == WGPUTextureAspect_StencilOnly && !(format->traits & BD_FORMAT_STENCIL)))
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "texture \"%s\" is %s, which lacks the .aspect that the view asks for", label,
                        format->name);
    return true;
}

bd_texture bd_texture_view(bd_gpu *gpu, bd_texture texture, const bd_view_desc *desc) {
    const bd_texture_object *parent =
        bd_accepts(gpu, desc, __func__) ? bd_object_find(gpu, BD_KIND_TEXTURE, texture.id, __func__) : NULL;
    if (!parent || !check_view(gpu, parent, desc))
        return (bd_texture){0};
    bd_texture_object *view =
        bd_object_create(gpu, BD_KIND_TEXTURE, desc->label ? desc->label : parent->object.label);
    if (!view)
        return (bd_texture){0};
    view->root = parent->root;
    view->next_view = view->root->next_view;
    view->root->next_view = view;
    view->aspect = desc->aspect ? desc->aspect : parent->aspect;
    view->part = (bd_subresources){
        .first_mip = parent->part.first_mip + desc->first_mip,
        .mips = desc->mips ? desc->mips : parent->part.mips - desc->first_mip,
        .first_layer = parent->part.first_layer + desc->first_layer,
        .layers = desc->layers ? desc->layers : parent->part.layers - desc->first_layer,
    };
    view->dimension = desc->dimension                            ? desc->dimension
                      : view->part.layers == parent->part.layers ? parent->dimension
                      : view->part.layers == 1                   ? WGPUTextureViewDimension_2D
                                                                 : WGPUTextureViewDimension_2DArray;
    if (!check_dimension(gpu, view))
        return bd_object_destroy(gpu, view), (bd_texture){0};
    return (bd_texture){view->object.id};
}

// ---- Textures ----------------------------------------------------------------------------------

static bool allocate(bd_gpu *gpu, bd_texture_object *texture) {
    const bool volume = texture->dimension == WGPUTextureViewDimension_3D;
    bd_guard_begin(gpu);
    WGPUTexture raw = wgpuDeviceCreateTexture(
        gpu->device,
        &(WGPUTextureDescriptor){
            .label = bd_string_view(texture->object.label),
            .usage = texture->usage,
            .dimension = volume                                              ? WGPUTextureDimension_3D
                         : texture->dimension == WGPUTextureViewDimension_1D ? WGPUTextureDimension_1D
                                                                             : WGPUTextureDimension_2D,
            .size = {texture->width, texture->height, volume ? texture->depth : texture->part.layers},
            .format = texture->format->format,
            .mipLevelCount = texture->part.mips,
            .sampleCount = texture->samples,
        });
    if (!bd_guard_passed(gpu, "texture", texture->object.label))
        return BD_RELEASE(gpu, Texture, raw), false;
    BD_RELEASE(gpu, Texture, texture->raw);
    texture->raw = raw;
    return true;
}

static void fit_to_target(const bd_gpu *gpu, bd_texture_object *texture) {
    const uint32_t least = 1U << BD_MIN(texture->part.mips - 1, 31);
    texture->width = BD_MAX(gpu->target_width / texture->follow_target, least);
    texture->height = BD_MAX(gpu->target_height / texture->follow_target, least);
}

void bd_textures_follow(bd_gpu *gpu, uint32_t width, uint32_t height) {
    if (width == gpu->target_width && height == gpu->target_height)
        return;
    gpu->target_width = width;
    gpu->target_height = height;
    size_t cursor = 0;
    for (bd_texture_object *texture; (texture = bd_object_next(gpu, BD_KIND_TEXTURE, &cursor));) {
        if (!texture->follow_target)
            continue;
        fit_to_target(gpu, texture);
        if (!allocate(gpu, texture)) {
            texture->width = wgpuTextureGetWidth(texture->raw);
            texture->height = wgpuTextureGetHeight(texture->raw);
        }
        for (bd_texture_object *view = texture; view; view = view->next_view) {
            release_views(gpu, view);
            bd_object_renew(gpu, &view->object);
        }
    }
}

static uint32_t full_mip_count(const bd_texture_object *texture) {
    uint32_t count = 1;
    if (texture->dimension != WGPUTextureViewDimension_1D)
        for (uint32_t extent = BD_MAX(BD_MAX(texture->width, texture->height), texture->depth); extent > 1;
             extent /= 2)
            count++;
    return count;
}

static WGPUTextureUsage default_usage(const bd_texture_object *texture) {
    const bool drawable = texture->dimension == WGPUTextureViewDimension_3D
                              ? texture->part.mips > 1
                              : texture->dimension != WGPUTextureViewDimension_1D;
    return WGPUTextureUsage_TextureBinding |
           (texture->samples == 1 ? WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst : 0) |
           (drawable && texture->format->traits & BD_FORMAT_RENDERS ? WGPUTextureUsage_RenderAttachment : 0);
}

static void resolve_defaults(const bd_gpu *gpu, const bd_texture_desc *desc, bd_texture_object *texture) {
    const bool cube = desc->dimension == WGPUTextureViewDimension_Cube ||
                      desc->dimension == WGPUTextureViewDimension_CubeArray;
    const bool volume = desc->dimension == WGPUTextureViewDimension_3D;
    const uint32_t layers = desc->layers ? desc->layers : cube ? 6 : 1;
    texture->dimension = desc->dimension ? desc->dimension
                         : layers > 1    ? WGPUTextureViewDimension_2DArray
                                         : WGPUTextureViewDimension_2D;
    texture->width = desc->width;
    texture->height = BD_MAX(desc->height, 1);
    texture->depth = volume ? layers : 1;
    texture->samples = BD_MAX(desc->samples, 1);
    texture->part.layers = volume ? 1 : layers;
    texture->part.mips = desc->mips == BD_ALL_MIPS ? full_mip_count(texture) : BD_MAX(desc->mips, 1);
    texture->usage = desc->usage ? desc->usage : default_usage(texture);
    if (desc->data)
        texture->usage |= WGPUTextureUsage_CopyDst | (texture->part.mips > 1 ? default_usage(texture) : 0);
    if ((texture->follow_target = desc->follow_target))
        fit_to_target(gpu, texture);
}

static bool check_texture(bd_gpu *gpu, const bd_texture_desc *desc, const bd_texture_object *texture) {
    const char *label = texture->object.label;
    const WGPULimits *limits = &gpu->limits;
    const char *feature = bd_format_missing_feature(texture->format, gpu->device);
    const uint32_t largest = texture->dimension == WGPUTextureViewDimension_3D ? limits->maxTextureDimension3D
                             : texture->dimension == WGPUTextureViewDimension_1D
                                 ? limits->maxTextureDimension1D
                                 : limits->maxTextureDimension2D;
    if (feature)
        return bd_raise(
            gpu, BD_ERROR_FEATURE,
            "texture \"%s\" is %s, which needs WGPUFeatureName_%s; ask for it when the device is made", label,
            texture->format->name, feature);
    if (texture->usage & ~EVERY_TEXTURE_USE)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "texture \"%s\" has a .usage with bits that are no WGPUTextureUsage", label);
    if (desc->follow_target && (desc->width || desc->height || desc->data || desc->mips == BD_ALL_MIPS))
        return bd_raise(
            gpu, BD_ERROR_BAD_ARGUMENT,
            "texture \"%s\" follows the target, so it takes no .width, .height, .data or BD_ALL_MIPS", label);
    if (texture->width == 0)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "texture \"%s\" has a .width of 0; give its size, or set .follow_target", label);
    if (BD_MAX(BD_MAX(texture->width, texture->height), texture->depth) > largest ||
        texture->part.layers > limits->maxTextureArrayLayers)
        return bd_raise(
            gpu, BD_ERROR_LIMIT,
            "texture \"%s\" is %u x %u x %u, but the device allows %u texels a side and %u layers; "
            "make it smaller, or ask for higher limits",
            label, texture->width, texture->height, texture->depth * texture->part.layers, largest,
            limits->maxTextureArrayLayers);
    if (texture->part.mips > full_mip_count(texture))
        return bd_raise(
            gpu, BD_ERROR_OUT_OF_RANGE,
            "texture \"%s\" asks for %u levels, but its size allows %u; BD_ALL_MIPS gives them all", label,
            texture->part.mips, full_mip_count(texture));
    if (texture->samples != 1 && texture->samples != 4)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT, "texture \"%s\" has %u .samples; WebGPU allows 1 or 4",
                        label, texture->samples);
    return check_dimension(gpu, texture);
}

static bd_texture_object *create_root(bd_gpu *gpu, const char *label, WGPUTextureFormat format) {
    bd_texture_object *texture = bd_object_create(gpu, BD_KIND_TEXTURE, label);
    if (!texture)
        return NULL;
    texture->root = texture;
    if ((texture->format = bd_format_find(format)))
        return texture;
    bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
             "texture \"%s\" has format %u, which is no standard WGPUTextureFormat", texture->object.label,
             (unsigned)format);
    return bd_object_destroy(gpu, texture), NULL;
}

bd_texture bd_texture_create(bd_gpu *gpu, const bd_texture_desc *desc) {
    if (!bd_accepts(gpu, desc, __func__) ||
        !bd_check_enum(gpu, desc->dimension, WGPUTextureViewDimension_3D,
                       desc->label ? desc->label : "unnamed", "dimension"))
        return (bd_texture){0};
    bd_cache_drop_stale(gpu);
    bd_texture_object *texture = create_root(gpu, desc->label,
                                             desc->format ? desc->format
                                             : desc->data ? WGPUTextureFormat_RGBA8Unorm
                                                          : gpu->target_format);
    if (!texture)
        return (bd_texture){0};
    resolve_defaults(gpu, desc, texture);
    const bd_texture handle = {texture->object.id};
    bool fine = check_texture(gpu, desc, texture) && allocate(gpu, texture);
    if (fine && desc->data)
        fine = bd_texture_upload(gpu, &(bd_region){.texture = handle}, desc->data, desc->data_size, true) &&
               bd_mips_generate(gpu, texture, true);
    return fine ? handle : (bd_object_destroy(gpu, texture), (bd_texture){0});
}

bd_texture bd_texture_import(bd_gpu *gpu, WGPUTexture raw, const char *label) {
    if (!bd_accepts(gpu, raw, __func__))
        return (bd_texture){0};
    const bd_object *known = bd_exposed_share(gpu, raw);
    if (known)
        return (bd_texture){known->id};
    bd_texture_object *texture = create_root(gpu, label, wgpuTextureGetFormat(raw));
    if (!texture)
        return (bd_texture){0};
    const WGPUTextureDimension dimension = wgpuTextureGetDimension(raw);
    resolve_defaults(gpu,
                     &(bd_texture_desc){
                         .width = wgpuTextureGetWidth(raw),
                         .height = wgpuTextureGetHeight(raw),
                         .layers = wgpuTextureGetDepthOrArrayLayers(raw),
                         .dimension = dimension == WGPUTextureDimension_3D ? WGPUTextureViewDimension_3D
                                      : dimension == WGPUTextureDimension_1D
                                          ? WGPUTextureViewDimension_1D
                                          : WGPUTextureViewDimension_Undefined,
                         .mips = wgpuTextureGetMipLevelCount(raw),
                         .samples = wgpuTextureGetSampleCount(raw),
                         .usage = wgpuTextureGetUsage(raw),
                     },
                     texture);
    wgpuTextureAddRef(raw);
    texture->raw = raw;
    if (!bd_object_expose(gpu, &texture->object))
        return bd_object_destroy(gpu, texture), (bd_texture){0};
    return (bd_texture){texture->object.id};
}

void bd_texture_finish(bd_gpu *gpu, bd_object *object) {
    bd_texture_object *texture = (bd_texture_object *)object;
    release_views(gpu, texture);
    if (texture->root == texture) {
        while (texture->next_view)
            bd_object_destroy(gpu, texture->next_view);
        BD_RELEASE(gpu, Texture, texture->raw);
        return;
    }
    bd_texture_object *before = texture->root;
    while (before->next_view != texture)
        before = before->next_view;
    before->next_view = texture->next_view;
}

void bd_texture_destroy(bd_gpu *gpu, bd_texture texture) {
    bd_object_destroy_handle(gpu, BD_KIND_TEXTURE, texture.id);
}

bd_texture_info bd_texture_describe(bd_gpu *gpu, bd_texture handle) {
    const bd_texture_object *texture = bd_object_enter(gpu, BD_KIND_TEXTURE, handle.id, __func__);
    if (!texture)
        return (bd_texture_info){0};
    const bd_texture_object *root = texture->root;
    const uint32_t mip = texture->part.first_mip;
    return (bd_texture_info){.width = bd_mip_extent(root->width, mip),
                             .height = bd_mip_extent(root->height, mip),
                             .layers = bd_mip_extent(root->depth, mip) * texture->part.layers,
                             .mips = texture->part.mips,
                             .samples = root->samples,
                             .format = root->format->format};
}

static bd_texture_object *expose(bd_gpu *gpu, bd_texture handle, const char *call) {
    bd_texture_object *texture = bd_object_enter(gpu, BD_KIND_TEXTURE, handle.id, call);
    return texture && bd_object_expose(gpu, &texture->root->object) ? texture : NULL;
}

WGPUTexture bd_texture_raw(bd_gpu *gpu, bd_texture handle) {
    const bd_texture_object *texture = expose(gpu, handle, __func__);
    return texture ? texture->root->raw : NULL;
}

WGPUTextureView bd_texture_raw_view(bd_gpu *gpu, bd_texture handle) {
    bd_texture_object *texture = expose(gpu, handle, __func__);
    return texture ? bd_texture_shader_view(gpu, texture) : NULL;
}
