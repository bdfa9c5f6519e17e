// A render pipeline's vertex buffers and primitives.
#include "base/hash.h"
#include "base/nearest.h"
#include "gpu/device.h"

#include <bindery/vertex.h>

#include <string.h>

// A mesh may have more attributes than this shader reads, so a name that it lacks is no fault.
static bool check_names(bd_gpu *gpu, const bd_build *build) {
    const bd_entry_point *entry_point = build->entry_points[BD_FIRST_STAGE];
    for (size_t i = 0; i < build->desc->input_count; i++) {
        const char *name = build->desc->inputs[i].name;
        for (size_t j = 0; j < i; j++)
            if (strcmp(name, build->desc->inputs[j].name) == 0)
                return bd_raise(gpu, BD_ERROR_VERTEX_LAYOUT, "pipeline \"%s\" lists input '%s' of '%s' twice",
                                build->label, name, entry_point->name);
    }
    return true;
}

// Where the user put one of the shader's inputs. `input` comes with the default layout's answer.
static bool place_input(bd_gpu *gpu, const bd_build *build, const bd_varying *varying,
                        bd_vertex_input *input) {
    const bd_pipeline_desc *desc = build->desc;
    bd_nearest nearest = {.wanted = varying->name, .wanted_size = strlen(varying->name)};
    for (size_t i = 0; i < desc->input_count; i++) {
        if (strcmp(desc->inputs[i].name, varying->name) == 0)
            return *input = desc->inputs[i], true;
        bd_nearest_offer(&nearest, desc->inputs[i].name);
    }
    return desc->input_count == 0 ||
           bd_raise(gpu, BD_ERROR_VERTEX_LAYOUT,
                    "pipeline \"%s\": .inputs lacks '%s' (@location(%u), %s:%u)%s%s%s", build->label,
                    varying->name, varying->location,
                    build->programs[BD_FIRST_STAGE]->module->files[varying->place.file].path,
                    varying->place.line, nearest.best ? "; is '" : "; add it",
                    nearest.best ? nearest.best : "", nearest.best ? "' meant for it?" : "");
}

static bool add_input(bd_gpu *gpu, bd_build *build, const bd_varying *varying, bd_vertex_input input,
                      WGPUVertexAttribute *attribute) {
    const WGPULimits *limits = &gpu->limits;
    const bd_vertex_format *format =
        input.format ? bd_vertex_format_find(input.format) : bd_vertex_format_of_type(varying->type);
    if (!format || !bd_scalar_fits(varying->type->scalar, format->scalar))
        return bd_raise(
            gpu, BD_ERROR_VERTEX_LAYOUT,
            "pipeline \"%s\": input '%s' is %s, which cannot be read from %s; give it a format of its kind",
            build->label, varying->name, varying->type->name, format ? format->name : "that .format");
    const uint32_t buffers = BD_MIN(limits->maxVertexBuffers, BD_MAX_VERTEX_BUFFERS);
    if (input.buffer >= buffers || varying->location >= limits->maxVertexAttributes ||
        input.offset > limits->maxVertexBufferArrayStride - format->bytes)
        return bd_raise(gpu, BD_ERROR_LIMIT,
                        "pipeline \"%s\": input '%s' has @location(%u) and offset %u in buffer %u, but the "
                        "device allows %u locations, "
                        "%u bytes a vertex and %u buffers",
                        build->label, varying->name, varying->location, input.offset, input.buffer,
                        limits->maxVertexAttributes, limits->maxVertexBufferArrayStride, buffers);
    if (input.offset % BD_MIN(format->bytes, 4U) != 0)
        return bd_raise(gpu, BD_ERROR_MISALIGNED,
                        "pipeline \"%s\": input '%s' is at offset %u, but %s needs a multiple of %u",
                        build->label, varying->name, input.offset, format->name, BD_MIN(format->bytes, 4U));
    bd_vertex_need *need = &build->vertex_buffers[input.buffer];
    if (input.offset + format->bytes > need->reach)
        *need = (bd_vertex_need){.input = varying->name, .reach = input.offset + format->bytes};
    build->vertex_buffer_count = BD_MAX(build->vertex_buffer_count, input.buffer + 1);
    *attribute = (WGPUVertexAttribute){
        .format = format->format, .offset = input.offset, .shaderLocation = varying->location};
    return true;
}

// A default stride also covers the listed inputs that this shader does not read.
static bool find_stride(bd_gpu *gpu, bd_build *build, uint32_t buffer) {
    const bd_pipeline_desc *desc = build->desc;
    bd_vertex_need *need = &build->vertex_buffers[buffer];
    uint64_t end = need->reach;
    for (size_t i = 0; !desc->buffers[buffer].stride && i < desc->input_count; i++) {
        const bd_vertex_input *input = &desc->inputs[i];
        const bd_vertex_format *format = bd_vertex_format_find(input->format);
        if (input->buffer == buffer && !format && input->offset >= need->reach)
            return bd_raise(gpu, BD_ERROR_VERTEX_LAYOUT,
                            "pipeline \"%s\": the shader has no input '%s', so its size is unknown; give its "
                            ".format, or .buffers[%u].stride",
                            build->label, input->name, buffer);
        if (input->buffer == buffer && format)
            end = BD_MAX(end, (uint64_t)input->offset + format->bytes);
    }
    const uint64_t stride = desc->buffers[buffer].stride ? desc->buffers[buffer].stride : bd_round_up(end, 4);
    if (stride < need->reach || stride % 4 != 0 || stride > gpu->limits.maxVertexBufferArrayStride)
        return bd_raise(
            gpu, BD_ERROR_VERTEX_LAYOUT,
            "pipeline \"%s\": vertex buffer %u has a stride of %llu, but it must be a multiple of "
            "4 from %u, where '%s' ends, to %u",
            build->label, buffer, (unsigned long long)stride, need->reach, need->input,
            gpu->limits.maxVertexBufferArrayStride);
    need->stride = (uint32_t)stride;
    need->per_instance = desc->buffers[buffer].per_instance;
    return true;
}

static bool build_buffers(bd_gpu *gpu, bd_build *build) {
    const bd_entry_point *entry_point = build->entry_points[BD_FIRST_STAGE];
    const size_t count = entry_point->input_count;
    uint32_t *offsets = BD_BUILD_NEW(gpu, build, uint32_t, count);
    uint32_t *owners = offsets ? BD_BUILD_NEW(gpu, build, uint32_t, count) : NULL;
    WGPUVertexAttribute *attributes =
        owners ? BD_BUILD_NEW(gpu, build, WGPUVertexAttribute, count * 2) : NULL;
    if (!attributes)
        return false;
    bd_vertex_pack(entry_point, offsets);
    for (size_t i = 0; i < count; i++) {
        const bd_varying *varying = &entry_point->inputs[i];
        bd_vertex_input input = {.offset = offsets[i]};
        if (!varying->builtin && !(place_input(gpu, build, varying, &input) &&
                                   add_input(gpu, build, varying, input, &attributes[i])))
            return false;
        owners[i] = varying->builtin ? UINT32_MAX : input.buffer;
    }

    // The second half of `attributes` receives them again, buffer by buffer.
    WGPUVertexAttribute *sorted = attributes + count;
    WGPUVertexBufferLayout *layouts =
        BD_BUILD_NEW(gpu, build, WGPUVertexBufferLayout, build->vertex_buffer_count);
    for (uint32_t buffer = 0; layouts && buffer < build->vertex_buffer_count; buffer++) {
        const bd_vertex_need *need = &build->vertex_buffers[buffer];
        if (!need->input)
            continue;
        if (!find_stride(gpu, build, buffer))
            return false;
        WGPUVertexBufferLayout *layout = &layouts[build->render.vertex.bufferCount++];
        *layout = (WGPUVertexBufferLayout){.stepMode = need->per_instance ? WGPUVertexStepMode_Instance
                                                                          : WGPUVertexStepMode_Vertex,
                                           .arrayStride = need->stride,
                                           .attributes = sorted};
        for (size_t i = 0; i < count; i++)
            if (owners[i] == buffer)
                sorted[layout->attributeCount++] = attributes[i];
        sorted += layout->attributeCount;
    }
    build->render.vertex.buffers = layouts;
    return layouts != NULL;
}

static bool build_primitive(bd_gpu *gpu, bd_build *build) {
    WGPUPrimitiveState primitive = build->desc->primitive;
    if (!bd_check_enum(gpu, primitive.topology, WGPUPrimitiveTopology_TriangleStrip, build->label,
                       "primitive.topology") ||
        !bd_check_enum(gpu, primitive.stripIndexFormat, WGPUIndexFormat_Uint32, build->label,
                       "primitive.stripIndexFormat") ||
        !bd_check_enum(gpu, primitive.frontFace, WGPUFrontFace_CW, build->label, "primitive.frontFace") ||
        !bd_check_enum(gpu, primitive.cullMode, WGPUCullMode_Back, build->label, "primitive.cullMode"))
        return false;
    if (primitive.unclippedDepth && !wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_DepthClipControl))
        return bd_raise(gpu, BD_ERROR_FEATURE,
                        "pipeline \"%s\": .unclippedDepth needs WGPUFeatureName_DepthClipControl; ask for it "
                        "when the device is made",
                        build->label);
    primitive.topology = primitive.topology ? primitive.topology : WGPUPrimitiveTopology_TriangleList;
    primitive.frontFace = primitive.frontFace ? primitive.frontFace : WGPUFrontFace_CCW;
    primitive.cullMode = primitive.cullMode ? primitive.cullMode : WGPUCullMode_None;
    build->render.primitive = primitive;
    return true;
}

// wgpu-native neither reports nor checks this limit, and a driver may crash on a location past its own.
static bool check_outputs(bd_gpu *gpu, const bd_build *build) {
    enum { USUAL_BEST = 28 };
    const uint32_t reported = gpu->limits.maxInterStageShaderVariables;
    const uint32_t limit = reported == 0 || reported == WGPU_LIMIT_U32_UNDEFINED ? USUAL_BEST : reported;
    const bd_entry_point *entry_point = build->entry_points[BD_FIRST_STAGE];
    for (size_t i = 0; i < entry_point->output_count; i++) {
        const bd_varying *output = &entry_point->outputs[i];
        if (!output->builtin && output->location >= limit)
            return bd_raise(gpu, BD_ERROR_LIMIT,
                            "pipeline \"%s\": '%s' writes '%s' to @location(%u), but "
                            "maxInterStageShaderVariables is %u; use a lower location",
                            build->label, entry_point->name, output->name, output->location, limit);
    }
    return true;
}

static uint64_t geometry_key(const bd_build *build) {
    const WGPUPrimitiveState *primitive = &build->render.primitive;
    uint64_t key = bd_hash_mix(0, (uint64_t)primitive->topology << 32 | primitive->stripIndexFormat);
    for (uint32_t i = 0; i < build->vertex_buffer_count; i++) {
        const bd_vertex_need *need = &build->vertex_buffers[i];
        key = bd_hash_mix(key, need->input ? 1 + need->per_instance : 0);
        key = bd_hash_mix(key, (uint64_t)need->stride << 32 | need->reach);
    }
    return key;
}

bool bd_build_vertex_state(bd_gpu *gpu, bd_build *build) {
    build->render.vertex =
        (WGPUVertexState){.entryPoint = bd_string_view(build->entry_points[BD_FIRST_STAGE]->name),
                          .constantCount = build->constants[BD_FIRST_STAGE].count,
                          .constants = build->constants[BD_FIRST_STAGE].entries};
    const bool built = check_names(gpu, build) && check_outputs(gpu, build) && build_buffers(gpu, build) &&
                       build_primitive(gpu, build);
    build->geometry_key = geometry_key(build);
    return built;
}
