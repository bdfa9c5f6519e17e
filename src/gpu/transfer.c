// Copies and clears, and uploads to textures.
#include "gpu/device.h"

#include <inttypes.h>
#include <string.h>

enum { ROW_ALIGNMENT = 256 };

// ---- Regions -----------------------------------------------------------------------------------

static bool fits(uint32_t start, uint32_t size, uint32_t extent) {
    return start < extent && size <= extent - start;
}

static bd_box find_box(bd_gpu *gpu, const bd_region *region, WGPUTextureUsage usage, const char *user) {
    const bd_texture_object *texture =
        bd_accepts(gpu, region, user) ? bd_object_find(gpu, BD_KIND_TEXTURE, region->texture.id, user) : NULL;
    if (!texture || !bd_texture_check_usage(gpu, texture, usage, user))
        return (bd_box){0};
    bd_texture_object *root = texture->root;
    const bd_format *format = root->format;
    const char *label = texture->object.label;
    if (region->mip >= texture->part.mips)
        return bd_raise(gpu, BD_ERROR_OUT_OF_RANGE,
                        "%s was given level %u, but texture \"%s\" has %u; levels count from 0, "
                        "and .mips makes more",
                        user, region->mip, label, texture->part.mips),
               (bd_box){0};

    // A level of a compressed texture is stored in whole blocks.
    const uint32_t mip = texture->part.first_mip + region->mip;
    const uint32_t width = (uint32_t)bd_round_up(bd_mip_extent(root->width, mip), format->block_width);
    const uint32_t height = (uint32_t)bd_round_up(bd_mip_extent(root->height, mip), format->block_height);
    const uint32_t layers = bd_mip_extent(root->depth, mip) * texture->part.layers;
    if (!fits(region->x, region->width, width) || !fits(region->y, region->height, height) ||
        !fits(region->layer, region->layers, layers)) {
        bd_raise(
            gpu, BD_ERROR_OUT_OF_RANGE,
            "%s was given %u x %u x %u texels at (%u, %u, %u), but level %u of texture \"%s\" is %u x %u "
            "x %u; keep the region inside it",
            user, BD_MAX(region->width, 1), BD_MAX(region->height, 1), BD_MAX(region->layers, 1), region->x,
            region->y, region->layer, region->mip, label, width, height, layers);
        return (bd_box){0};
    }
    const WGPUExtent3D extent = {region->width ? region->width : width - region->x,
                                 region->height ? region->height : height - region->y,
                                 region->layers ? region->layers : layers - region->layer};
    if (region->x % format->block_width || extent.width % format->block_width ||
        region->y % format->block_height || extent.height % format->block_height) {
        bd_raise(gpu, BD_ERROR_MISALIGNED,
                 "%s needs a region in whole blocks of %u x %u, since texture \"%s\" is %s", user,
                 format->block_width, format->block_height, label, format->name);
        return (bd_box){0};
    }
    const bool whole = extent.width == width && extent.height == height;
    if (!whole && (format->traits & (BD_FORMAT_DEPTH | BD_FORMAT_STENCIL) || root->samples > 1))
        return bd_raise(
                   gpu, BD_ERROR_BAD_ARGUMENT,
                   "%s must cover a whole level of texture \"%s\", which holds depth, stencil or several "
                   "samples",
                   user, label),
               (bd_box){0};
    const bool stencil = bd_texture_reads_stencil(texture);
    const uint64_t row_bytes = (uint64_t)extent.width / format->block_width * (stencil ? 1 : format->bytes);
    return (bd_box){
        .root = root,
        .where = {.texture = root->raw,
                  .mipLevel = mip,
                  .origin = {region->x, region->y, texture->part.first_layer + region->layer},
                  .aspect = stencil                              ? WGPUTextureAspect_StencilOnly
                            : format->traits & BD_FORMAT_STENCIL ? WGPUTextureAspect_DepthOnly
                                                                 : WGPUTextureAspect_All},
        .extent = extent,
        .row_bytes = row_bytes,
        .row_pitch = bd_round_up(row_bytes, ROW_ALIGNMENT),
        .rows = extent.height / format->block_height,
    };
}

bd_box bd_texture_box(bd_gpu *gpu, const bd_region *region, WGPUTextureUsage usage, const char *user) {
    const bd_box box = find_box(gpu, region, usage, user);
    if (!box.root)
        return box;
    const bd_format *format = box.root->format;
    const bool float_depth = format->traits & BD_FORMAT_DEPTH && format->bytes == 4 &&
                             box.where.aspect != WGPUTextureAspect_StencilOnly;
    if (box.root->samples > 1)
        bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                 "%s cannot copy texture \"%s\", which is multisampled; resolve it in a pass first", user,
                 box.root->object.label);
    else if (box.row_bytes == 0 || (float_depth && usage == WGPUTextureUsage_CopyDst))
        bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                 "%s cannot copy the depth of texture \"%s\", which is %s; Depth16Unorm can be written and "
                 "read, and Depth32Float read",
                 user, box.root->object.label, format->name);
    else if (box.row_pitch * box.rows * box.extent.depthOrArrayLayers > gpu->limits.maxBufferSize)
        bd_raise(gpu, BD_ERROR_LIMIT,
                 "%s would move more of texture \"%s\" than the device's maxBufferSize of %" PRIu64
                 "; move it in parts",
                 user, box.root->object.label, gpu->limits.maxBufferSize);
    else
        return box;
    return (bd_box){0};
}

static WGPUTexelCopyBufferInfo in_buffer(const bd_box *box, WGPUBuffer buffer, uint64_t offset) {
    return (WGPUTexelCopyBufferInfo){
        .buffer = buffer,
        .layout = {.offset = offset, .bytesPerRow = (uint32_t)box->row_pitch, .rowsPerImage = box->rows}};
}

void bd_box_copy_to_buffer(bd_gpu *gpu, const bd_box *box, WGPUBuffer buffer, uint64_t offset) {
    const WGPUTexelCopyBufferInfo to = in_buffer(box, buffer, offset);
    box->root->object.submission = gpu->submission;
    wgpuCommandEncoderCopyTextureToBuffer(bd_frame_encoder(gpu), &box->where, &to, &box->extent);
}

static void copy_to_box(bd_gpu *gpu, WGPUBuffer buffer, uint64_t offset, const bd_box *box) {
    const WGPUTexelCopyBufferInfo from = in_buffer(box, buffer, offset);
    box->root->object.submission = gpu->submission;
    wgpuCommandEncoderCopyBufferToTexture(bd_frame_encoder(gpu), &from, &box->where, &box->extent);
}

// ---- Uploads -----------------------------------------------------------------------------------

bool bd_texture_upload(bd_gpu *gpu, const bd_region *region, const void *data, size_t size, bool at_once) {
    const bd_box box = bd_texture_box(gpu, region, WGPUTextureUsage_CopyDst, "an upload");
    if (!box.root)
        return false;
    const char *label = box.root->object.label;
    const uint64_t rows = (uint64_t)box.rows * box.extent.depthOrArrayLayers;
    if (size != rows * box.row_bytes)
        return bd_raise(gpu, size < rows * box.row_bytes ? BD_ERROR_TOO_SMALL : BD_ERROR_OUT_OF_RANGE,
                        "%u x %u x %u texels of texture \"%s\" (%s) take %" PRIu64
                        " bytes, but the data's size is %zu; give exactly that many, tightly packed",
                        box.extent.width, box.extent.height, box.extent.depthOrArrayLayers, label,
                        box.root->format->name, rows * box.row_bytes, size);
    bd_order order;
    if (!at_once && !bd_upload_order(gpu, &box.root->object, &order))
        return false;
    if (at_once || !gpu->frame ||
        (order == BD_ORDER_EARLY && (gpu->users_encoder || bd_pass_is_encoding(&gpu->pass)))) {
        const WGPUTexelCopyBufferLayout layout = {.bytesPerRow = (uint32_t)box.row_bytes,
                                                  .rowsPerImage = box.rows};
        bd_guard_begin(gpu);
        wgpuQueueWriteTexture(gpu->queue, &box.where, data, size, &layout, &box.extent);
        if (!bd_guard_passed(gpu, "a write to texture", label))
            return false;
        bd_upload_queued(gpu, size);
        return true;
    }
    const bd_staged staged = bd_belt_take(gpu, rows * box.row_pitch, ROW_ALIGNMENT);
    if (!staged.memory)
        return false;
    if (box.row_bytes == box.row_pitch)
        bd_staged_fill(staged, data, size);
    else
        for (uint64_t row = 0; row < rows; row++)
            memcpy(staged.memory + row * box.row_pitch, (const char *)data + row * box.row_bytes,
                   (size_t)box.row_bytes);
    copy_to_box(gpu, staged.buffer, staged.offset, &box);
    gpu->stats.bytes_uploaded += size;
    gpu->stats.copies++;
    return true;
}

bool bd_texture_write(bd_gpu *gpu, const bd_region *region, const void *data, size_t size) {
    return bd_accepts(gpu, data, __func__) && bd_texture_upload(gpu, region, data, size, false);
}

// ---- Copies ------------------------------------------------------------------------------------

WGPUBuffer bd_buffer_read_by_gpu(bd_gpu *gpu, bd_buffer_object *buffer) {
    buffer->object.submission = gpu->submission;
    return buffer->raw;
}

WGPUBuffer bd_buffer_written_by_gpu(bd_gpu *gpu, bd_buffer_object *buffer) {
    bd_mirror_drop(gpu, buffer);
    return bd_buffer_read_by_gpu(gpu, buffer);
}

bool bd_frame_copy_buffer(bd_frame *frame, bd_range from, bd_buffer to, uint64_t offset) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_span source =
        gpu ? bd_buffer_span(gpu, from, WGPUBufferUsage_CopySrc, 4, __func__) : (bd_span){0};
    if (!source.buffer || !bd_span_copy_size(gpu, source, __func__))
        return false;
    const bd_span destination =
        bd_buffer_span(gpu, (bd_range){to, offset, source.size}, WGPUBufferUsage_CopyDst, 4, __func__);
    const uint64_t size = destination.buffer ? bd_span_copy_size(gpu, destination, __func__) : 0;
    if (size == 0)
        return false;
    if (source.buffer->raw == destination.buffer->raw)
        return bd_raise(gpu, BD_ERROR_HAZARD, "buffer \"%s\" cannot be copied to itself; go through another",
                        source.buffer->object.label);
    WGPUBuffer written = bd_buffer_written_by_gpu(gpu, destination.buffer);
    wgpuCommandEncoderCopyBufferToBuffer(bd_frame_encoder(gpu), bd_buffer_read_by_gpu(gpu, source.buffer),
                                         source.offset, written, offset, size);
    return true;
}

bool bd_frame_clear_buffer(bd_frame *frame, bd_range range) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_span span =
        gpu ? bd_buffer_span(gpu, range, WGPUBufferUsage_CopyDst, 4, __func__) : (bd_span){0};
    const uint64_t size = span.buffer ? bd_span_copy_size(gpu, span, __func__) : 0;
    if (size == 0)
        return false;
    WGPUBuffer written = bd_buffer_written_by_gpu(gpu, span.buffer);
    wgpuCommandEncoderClearBuffer(bd_frame_encoder(gpu), written, span.offset, size);
    return true;
}

// The range of a buffer that holds a box's texels.
static bd_span span_for_box(bd_gpu *gpu, bd_range range, WGPUBufferUsage usage, const bd_box *box,
                            const char *call) {
    if (!box->root)
        return (bd_span){0};
    const bd_span span = bd_buffer_span(gpu, range, usage, BD_MAX(box->root->format->bytes, 4), call);
    const uint64_t needed =
        ((uint64_t)box->rows * box->extent.depthOrArrayLayers - 1) * box->row_pitch + box->row_bytes;
    if (!span.buffer || span.size >= needed)
        return span;
    bd_raise(gpu, BD_ERROR_TOO_SMALL,
             "%s needs %" PRIu64 " bytes for texture \"%s\", with rows %" PRIu64
             " apart, but buffer \"%s\" has %" PRIu64 "; make it larger",
             call, needed, box->root->object.label, box->row_pitch, span.buffer->object.label, span.size);
    return (bd_span){0};
}

bool bd_frame_copy_to_texture(bd_frame *frame, bd_range from, const bd_region *to) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_box box = gpu ? bd_texture_box(gpu, to, WGPUTextureUsage_CopyDst, __func__) : (bd_box){0};
    const bd_span span = span_for_box(gpu, from, WGPUBufferUsage_CopySrc, &box, __func__);
    if (span.buffer)
        copy_to_box(gpu, bd_buffer_read_by_gpu(gpu, span.buffer), span.offset, &box);
    return span.buffer != NULL;
}

bool bd_frame_copy_to_buffer(bd_frame *frame, const bd_region *from, bd_range to) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    const bd_box box = gpu ? bd_texture_box(gpu, from, WGPUTextureUsage_CopySrc, __func__) : (bd_box){0};
    const bd_span span = span_for_box(gpu, to, WGPUBufferUsage_CopyDst, &box, __func__);
    if (span.buffer)
        bd_box_copy_to_buffer(gpu, &box, bd_buffer_written_by_gpu(gpu, span.buffer), span.offset);
    return span.buffer != NULL;
}

// Whether two formats are the same, but perhaps for sRGB.
static bool same_texels(const bd_format *a, const bd_format *b) {
    const size_t shared = BD_MIN(strlen(a->name), strlen(b->name));
    return a == b || (strncmp(a->name, b->name, shared) == 0 &&
                      (strcmp(a->name + shared, "Srgb") == 0 || strcmp(b->name + shared, "Srgb") == 0));
}

bool bd_frame_copy_texture(bd_frame *frame, const bd_region *from, const bd_region *to) {
    bd_gpu *gpu = bd_frame_enter_between_passes(frame, __func__);
    bd_box source = gpu ? find_box(gpu, from, WGPUTextureUsage_CopySrc, __func__) : (bd_box){0};
    if (!source.root || !bd_accepts(gpu, to, __func__))
        return false;
    bd_region sized = *to;
    sized.width = source.extent.width;
    sized.height = source.extent.height;
    sized.layers = source.extent.depthOrArrayLayers;
    bd_box destination = find_box(gpu, &sized, WGPUTextureUsage_CopyDst, __func__);
    if (!destination.root)
        return false;
    if (!same_texels(source.root->format, destination.root->format) ||
        source.root->samples != destination.root->samples)
        return bd_raise(
            gpu, BD_ERROR_TARGET_MISMATCH,
            "texture \"%s\" (%s, %u samples) cannot be copied to \"%s\" (%s, %u samples); draw it instead",
            source.root->object.label, source.root->format->name, source.root->samples,
            destination.root->object.label, destination.root->format->name, destination.root->samples);
    const uint32_t a = source.where.origin.z, b = destination.where.origin.z;
    if (source.root->raw == destination.root->raw && source.where.mipLevel == destination.where.mipLevel &&
        (source.root->dimension == WGPUTextureViewDimension_3D || BD_MAX(a, b) - BD_MIN(a, b) < sized.layers))
        return bd_raise(gpu, BD_ERROR_HAZARD,
                        "a copy within texture \"%s\" must go to another level or layer",
                        source.root->object.label);
    source.where.aspect = destination.where.aspect = WGPUTextureAspect_All;
    source.root->object.submission = destination.root->object.submission = gpu->submission;
    wgpuCommandEncoderCopyTextureToTexture(bd_frame_encoder(gpu), &source.where, &destination.where,
                                           &source.extent);
    return true;
}
