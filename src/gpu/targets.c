// A pass's attachments and queries: checked when it begins, and against each pipeline.
#include "gpu/device.h"

#include <string.h>

// Checks what every attachment must satisfy, and gives its view.
static WGPUTextureView attach(bd_gpu *gpu, bd_texture_object *texture, bd_use use, uint32_t samples) {
    bd_targets *targets = &gpu->pass.targets;
    const bd_texture_object *root = texture->root;
    const char *label = texture->object.label;
    const uint32_t width = bd_mip_extent(root->width, texture->part.first_mip),
                   height = bd_mip_extent(root->height, texture->part.first_mip);
    if (!bd_texture_check_usage(gpu, texture, WGPUTextureUsage_RenderAttachment, "a target"))
        return NULL;
    if (texture->part.mips > 1 || texture->part.layers > 1 || root->dimension == WGPUTextureViewDimension_3D)
        return bd_raise_in_pass(gpu, BD_ERROR_TARGET_MISMATCH,
                                "texture \"%s\" has %u levels and %u layers, but a target is one 2D image; "
                                "pass a view with .mips = 1 and .layers = 1",
                                label, texture->part.mips, texture->part.layers * root->depth),
               NULL;
    if (targets->width == 0) {
        targets->width = width;
        targets->height = height;
        targets->formats.samples = root->samples;
    }
    samples = samples ? samples : targets->formats.samples;
    if (width != targets->width || height != targets->height || root->samples != samples)
        return bd_raise_in_pass(
                   gpu, BD_ERROR_TARGET_MISMATCH,
                   "texture \"%s\" is %u x %u with %u samples, where the pass needs %u x %u with "
                   "%u; .follow_target keeps a texture at the frame's size",
                   label, width, height, root->samples, targets->width, targets->height, samples),
               NULL;
    return bd_scope_use_texture(gpu, texture, use, NULL) ? bd_texture_target_view(gpu, texture) : NULL;
}

static bool attach_color(bd_gpu *gpu, uint32_t index, const bd_attachment *desc) {
    bd_targets *targets = &gpu->pass.targets;
    bd_texture_object *texture = bd_object_find(gpu, BD_KIND_TEXTURE, desc->texture.id, "a target");
    if (!texture)
        return false;
    const bd_format *format = texture->root->format;
    if (format->traits & (BD_FORMAT_DEPTH | BD_FORMAT_STENCIL))
        return bd_raise_in_pass(
            gpu, BD_ERROR_TARGET_MISMATCH,
            "texture \"%s\" is %s, so it cannot be a colour target; pass it as .depth.texture",
            texture->object.label, format->name);
    if (index >= gpu->limits.maxColorAttachments)
        return bd_raise_in_pass(gpu, BD_ERROR_LIMIT,
                                "it has .targets[%u], but the device's maxColorAttachments is %u", index,
                                gpu->limits.maxColorAttachments);
    WGPURenderPassColorAttachment *color = &targets->colors[index];
    *color =
        (WGPURenderPassColorAttachment){.view = attach(gpu, texture, BD_USE_TARGET, 0),
                                        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                        .loadOp = desc->keep ? WGPULoadOp_Load : WGPULoadOp_Clear,
                                        .storeOp = desc->discard ? WGPUStoreOp_Discard : WGPUStoreOp_Store,
                                        .clearValue = desc->clear};
    targets->formats.colors[index] = format->format;
    targets->color_count = index + 1;
    if (!color->view || !desc->resolve.id)
        return color->view != NULL;

    bd_texture_object *resolve =
        bd_object_find(gpu, BD_KIND_TEXTURE, desc->resolve.id, "a target's .resolve");
    if (resolve &&
        (texture->root->samples == 1 || resolve->root->format != format || format->scalar != BD_SCALAR_F32))
        return bd_raise_in_pass(gpu, BD_ERROR_TARGET_MISMATCH,
                                "texture \"%s\" (%s, %u samples) cannot be resolved to \"%s\" (%s); it needs "
                                "4 samples, and both the same float format",
                                texture->object.label, format->name, texture->root->samples,
                                resolve->object.label, resolve->root->format->name);
    return resolve && (color->resolveTarget = attach(gpu, resolve, BD_USE_TARGET, 1));
}

static bool attach_colors(bd_gpu *gpu, const bd_pass_desc *desc) {
    bd_attachment first = desc->targets[0];
    const WGPUColor *clear = &desc->clear;
    if (desc->target.id)
        first.texture = desc->target;
    if (clear->r != 0 || clear->g != 0 || clear->b != 0 || clear->a != 0)
        first.clear = *clear;
    first.keep |= desc->keep;
    if (!first.texture.id && !desc->depth_only && !(first.texture = gpu->target).id)
        return bd_raise_in_pass(
            gpu, BD_ERROR_TARGET_MISMATCH,
            "it has no target, and neither has the frame; set .target, .depth_only or .compute");
    for (uint32_t i = 0; i < BD_MAX_TARGETS; i++) {
        const bd_attachment *attachment = i == 0 ? &first : &desc->targets[i];
        if (attachment->texture.id && !attach_color(gpu, i, attachment))
            return false;
    }
    return true;
}

static bool attach_depth(bd_gpu *gpu, const bd_depth_attachment *desc) {
    bd_targets *targets = &gpu->pass.targets;
    bd_texture_object *texture = bd_object_find(gpu, BD_KIND_TEXTURE, desc->texture.id, "its .depth.texture");
    if (!texture)
        return false;
    const bd_format *format = texture->root->format;
    const float clear = desc->clear ? *desc->clear : 1;
    if (!(format->traits & (BD_FORMAT_DEPTH | BD_FORMAT_STENCIL)))
        return bd_raise_in_pass(
            gpu, BD_ERROR_TARGET_MISMATCH,
            "texture \"%s\" is %s, so it cannot be the depth target; give it a depth .format",
            texture->object.label, format->name);
    if (!(clear >= 0 && clear <= 1))
        return bd_raise_in_pass(gpu, BD_ERROR_OUT_OF_RANGE,
                                "depth is cleared to %g, which is not from 0 to 1", (double)clear);
    WGPURenderPassDepthStencilAttachment *depth = &targets->depth;
    *depth = (WGPURenderPassDepthStencilAttachment){
        .view = attach(gpu, texture, desc->read_only ? BD_USE_READ : BD_USE_TARGET, 0),
        .depthClearValue = clear,
        .depthReadOnly = desc->read_only,
        .stencilClearValue = desc->clear_stencil,
        .stencilReadOnly = desc->read_only};
    const WGPULoadOp load = desc->keep ? WGPULoadOp_Load : WGPULoadOp_Clear;
    const WGPUStoreOp store = desc->discard ? WGPUStoreOp_Discard : WGPUStoreOp_Store;
    if (!desc->read_only && format->traits & BD_FORMAT_DEPTH) {
        depth->depthLoadOp = load;
        depth->depthStoreOp = store;
    }
    if (!desc->read_only && format->traits & BD_FORMAT_STENCIL) {
        depth->stencilLoadOp = load;
        depth->stencilStoreOp = store;
    }
    targets->formats.depth = format->format;
    targets->read_only_depth = desc->read_only;
    return depth->view != NULL;
}

static bool attach_queries(bd_gpu *gpu, const bd_pass_desc *desc) {
    bd_pass_state *pass = &gpu->pass;
    if (desc->occlusion.id) {
        bd_queries_object *queries =
            bd_object_find(gpu, BD_KIND_QUERIES, desc->occlusion.id, "its .occlusion");
        if (!queries || !bd_queries_claim(gpu, queries, WGPUQueryType_Occlusion, 0, 0))
            return false;
        pass->occlusion = (bd_reference){&queries->object, queries->object.id};
        pass->targets.occlusion = queries->raw;
    }
    if (desc->timestamps.id) {
        bd_queries_object *queries =
            bd_object_find(gpu, BD_KIND_QUERIES, desc->timestamps.id, "its .timestamps");
        if (!queries || !bd_queries_claim(gpu, queries, WGPUQueryType_Timestamp, desc->first_timestamp, 2))
            return false;
        pass->targets.timestamps = queries->raw;
        pass->targets.first_timestamp = desc->first_timestamp;
    }
    return true;
}

bool bd_targets_open(bd_gpu *gpu, const bd_pass_desc *desc) {
    if ((gpu->pass.compute = desc->compute)) {
        if (desc->target.id || desc->targets[0].texture.id || desc->depth.texture.id || desc->occlusion.id)
            return bd_raise_in_pass(gpu, BD_ERROR_WRONG_PASS,
                                    "a compute pass takes no targets or occlusion queries");
        return attach_queries(gpu, desc);
    }
    return attach_colors(gpu, desc) &&
           ((!desc->depth.texture.id && !desc->depth_only) || attach_depth(gpu, &desc->depth)) &&
           attach_queries(gpu, desc);
}

static const char *format_name(WGPUTextureFormat format) {
    return format ? bd_format_find(format)->name : "none";
}

bool bd_targets_accept(bd_gpu *gpu, const bd_build *build) {
    const bd_targets *targets = &gpu->pass.targets;
    const bd_formats *offered = &targets->formats, *wanted = &build->formats;
    for (uint32_t i = 0; i < BD_MAX_TARGETS; i++)
        if (offered->colors[i] != wanted->colors[i])
            return bd_raise_in_pass(
                gpu, BD_ERROR_TARGET_MISMATCH,
                "its target %u is %s, but that of pipeline \"%s\" is %s; match them with .targets[%u].format",
                i, format_name(offered->colors[i]), build->label, format_name(wanted->colors[i]), i);
    if (offered->depth != wanted->depth)
        return bd_raise_in_pass(
            gpu, BD_ERROR_TARGET_MISMATCH,
            "its depth target is %s, but that of pipeline \"%s\" is %s; match them with .depth.format",
            format_name(offered->depth), build->label, format_name(wanted->depth));
    if (offered->samples != wanted->samples)
        return bd_raise_in_pass(gpu, BD_ERROR_TARGET_MISMATCH,
                                "it has %u samples, but pipeline \"%s\" has %u; match them with .samples",
                                offered->samples, build->label, wanted->samples);
    if (targets->read_only_depth && build->writes_depth_or_stencil)
        return bd_raise_in_pass(gpu, BD_ERROR_TARGET_MISMATCH,
                                "its depth target is read-only, but pipeline \"%s\" writes depth or stencil; "
                                "set the pipeline's .depth.read_only",
                                build->label);
    return true;
}
