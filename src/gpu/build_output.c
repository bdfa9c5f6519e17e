// A render pipeline's colour targets, depth, stencil and multisampling.
#include "gpu/device.h"

// ---- Colour ------------------------------------------------------------------------------------

static bool resolve_component(bd_gpu *gpu, const char *label, WGPUBlendComponent *component) {
    if (!bd_check_enum(gpu, component->operation, WGPUBlendOperation_Max, label,
                       "custom_blend's operation") ||
        !bd_check_enum(gpu, BD_MAX(component->srcFactor, component->dstFactor),
                       WGPUBlendFactor_OneMinusSrc1Alpha, label, "custom_blend's factor"))
        return false;
    const bool extreme =
        component->operation == WGPUBlendOperation_Min || component->operation == WGPUBlendOperation_Max;
    component->operation = component->operation ? component->operation : WGPUBlendOperation_Add;
    component->srcFactor = component->srcFactor ? component->srcFactor : WGPUBlendFactor_One;
    component->dstFactor = component->dstFactor ? component->dstFactor
                           : extreme            ? WGPUBlendFactor_One
                                                : WGPUBlendFactor_Zero;
    return true;
}

static bool build_blend(bd_gpu *gpu, bd_build *build, const bd_target_desc *desc,
                        WGPUColorTargetState *target) {
    static const WGPUBlendState BLENDS[] = {
        [BD_BLEND_ALPHA] = {.color = {.srcFactor = WGPUBlendFactor_SrcAlpha,
                                      .dstFactor = WGPUBlendFactor_OneMinusSrcAlpha},
                            .alpha.dstFactor = WGPUBlendFactor_OneMinusSrcAlpha},
        [BD_BLEND_PREMULTIPLIED] = {.color.dstFactor = WGPUBlendFactor_OneMinusSrcAlpha,
                                    .alpha.dstFactor = WGPUBlendFactor_OneMinusSrcAlpha},
        [BD_BLEND_ADD] = {.color.dstFactor = WGPUBlendFactor_One, .alpha.dstFactor = WGPUBlendFactor_One},
    };
    if (!bd_check_enum(gpu, desc->blend, BD_BLEND_ADD, build->label, "blend"))
        return false;
    if (!desc->custom_blend && desc->blend == BD_BLEND_NONE)
        return true;
    WGPUBlendState *blend = BD_BUILD_NEW(gpu, build, WGPUBlendState, 1);
    if (!(target->blend = blend))
        return false;
    *blend = desc->custom_blend ? *desc->custom_blend : BLENDS[desc->blend];
    return resolve_component(gpu, build->label, &blend->color) &&
           resolve_component(gpu, build->label, &blend->alpha);
}

// `output` is NULL for a target that the pass has and the shader does not write.
static bool build_target(bd_gpu *gpu, bd_build *build, uint32_t index, const bd_varying *output,
                         WGPUColorTargetState *target) {
    const bd_target_desc *desc = &build->desc->targets[index];
    const bd_format *format = bd_format_find(desc->format ? desc->format : gpu->target_format);
    if (!format || format->traits & (BD_FORMAT_DEPTH | BD_FORMAT_STENCIL))
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "pipeline \"%s\": .targets[%u].format is not a colour format", build->label, index);
    if (output && !bd_scalar_fits(output->type->scalar, format->scalar))
        return bd_raise(gpu, BD_ERROR_TARGET_MISMATCH,
                        "pipeline \"%s\": '%s' writes %s to @location(%u), whose target is %s; set "
                        ".targets[%u].format to one of its kind",
                        build->label, build->entry_points[BD_FRAGMENT_STAGE]->name, output->type->name, index,
                        format->name, index);
    *target = (WGPUColorTargetState){.format = format->format,
                                     .writeMask = output ? WGPUColorWriteMask_All & ~desc->masked
                                                         : WGPUColorWriteMask_None};
    build->formats.colors[index] = format->format;
    return build_blend(gpu, build, desc, target);
}

static bool build_fragment(bd_gpu *gpu, bd_build *build) {
    const bd_entry_point *entry_point = build->entry_points[BD_FRAGMENT_STAGE];
    const uint32_t limit = BD_MIN(gpu->limits.maxColorAttachments, BD_MAX_TARGETS);
    const bd_varying *outputs[BD_MAX_TARGETS] = {0};
    for (size_t i = 0; i < entry_point->output_count; i++) {
        const bd_varying *output = &entry_point->outputs[i];
        if (!output->builtin && output->location >= limit)
            return bd_raise(
                gpu, BD_ERROR_LIMIT,
                "pipeline \"%s\": '%s' writes @location(%u), but the device's maxColorAttachments is %u",
                build->label, entry_point->name, output->location, limit);
        if (!output->builtin)
            outputs[output->location] = output;
    }
    WGPUFragmentState *fragment = BD_BUILD_NEW(gpu, build, WGPUFragmentState, 1);
    WGPUColorTargetState *targets =
        fragment ? BD_BUILD_NEW(gpu, build, WGPUColorTargetState, BD_MAX_TARGETS) : NULL;
    if (!targets)
        return false;
    *fragment = (WGPUFragmentState){.entryPoint = bd_string_view(entry_point->name),
                                    .constantCount = build->constants[BD_FRAGMENT_STAGE].count,
                                    .constants = build->constants[BD_FRAGMENT_STAGE].entries,
                                    .targets = targets};
    for (uint32_t i = 0; i < BD_MAX_TARGETS; i++) {
        if (!outputs[i] && !build->desc->targets[i].format)
            continue;
        if (!build_target(gpu, build, i, outputs[i], &targets[i]))
            return false;
        fragment->targetCount = i + 1;
    }
    build->render.fragment = fragment;
    return true;
}

// ---- Depth and stencil -------------------------------------------------------------------------

static bool resolve_face(bd_gpu *gpu, bd_build *build, WGPUStencilFaceState *face) {
    WGPUStencilOperation *operations[] = {&face->failOp, &face->depthFailOp, &face->passOp};
    for (size_t i = 0; i < BD_COUNT(operations); i++) {
        if (!bd_check_enum(gpu, *operations[i], WGPUStencilOperation_DecrementWrap, build->label,
                           "depth.stencil's operation"))
            return false;
        *operations[i] = *operations[i] ? *operations[i] : WGPUStencilOperation_Keep;
        build->writes_depth_or_stencil |=
            *operations[i] != WGPUStencilOperation_Keep && build->desc->depth.stencil_unwritten != UINT8_MAX;
    }
    face->compare = face->compare ? face->compare : WGPUCompareFunction_Always;
    return bd_check_enum(gpu, face->compare, WGPUCompareFunction_Always, build->label,
                         "depth.stencil.compare");
}

static bool build_depth(bd_gpu *gpu, bd_build *build) {
    const bd_depth_desc *desc = &build->desc->depth;
    const bd_format *format = bd_format_find(desc->format);
    if (!format || !(format->traits & (BD_FORMAT_DEPTH | BD_FORMAT_STENCIL)))
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                        "pipeline \"%s\" needs a depth or stencil format in .depth.format, such as "
                        "WGPUTextureFormat_Depth32Float",
                        build->label);
    WGPUDepthStencilState *state = BD_BUILD_NEW(gpu, build, WGPUDepthStencilState, 1);
    if (!state)
        return false;
    const bool has_depth = format->traits & BD_FORMAT_DEPTH;
    build->writes_depth_or_stencil = has_depth && !desc->read_only;
    *state = (WGPUDepthStencilState){
        .format = desc->format,
        .depthWriteEnabled = build->writes_depth_or_stencil ? WGPUOptionalBool_True : WGPUOptionalBool_False,
        .depthCompare = desc->compare ? desc->compare
                        : has_depth   ? WGPUCompareFunction_Less
                                      : WGPUCompareFunction_Always,
        .stencilFront = desc->stencil,
        .stencilBack = desc->stencil_back ? *desc->stencil_back : desc->stencil,
        .stencilReadMask = UINT8_MAX - desc->stencil_unread,
        .stencilWriteMask = UINT8_MAX - desc->stencil_unwritten,
        .depthBias = desc->bias,
        .depthBiasSlopeScale = desc->bias_slope,
        .depthBiasClamp = desc->bias_clamp,
    };
    build->render.depthStencil = state;
    build->formats.depth = desc->format;
    return bd_check_enum(gpu, desc->compare, WGPUCompareFunction_Always, build->label, "depth.compare") &&
           resolve_face(gpu, build, &state->stencilFront) && resolve_face(gpu, build, &state->stencilBack);
}

bool bd_build_output_state(bd_gpu *gpu, bd_build *build) {
    const bd_pipeline_desc *desc = build->desc;
    const uint32_t samples = build->formats.samples = BD_MAX(desc->samples, 1);
    if (samples != 1 && samples != 4)
        return bd_raise(gpu, BD_ERROR_BAD_ARGUMENT, "pipeline \"%s\" has %u .samples; WebGPU allows 1 or 4",
                        build->label, samples);
    build->render.multisample = (WGPUMultisampleState){
        .count = samples, .mask = UINT32_MAX, .alphaToCoverageEnabled = desc->alpha_to_coverage};
    if (build->entry_points[BD_FRAGMENT_STAGE] && !build_fragment(gpu, build))
        return false;
    // A test with no format to test against would be ignored in silence, so it asks for one too.
    const bool draws_colour = build->render.fragment && build->render.fragment->targetCount > 0;
    const bool tests = desc->depth.format || desc->depth.compare || desc->depth.stencil.compare ||
                       desc->depth.stencil.passOp;
    return (draws_colour && !tests) || build_depth(gpu, build);
}
