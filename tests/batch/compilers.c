#include "compilers.h"

#include "base/memory.h"
#include "support/support.h"

#include <bindery/app.h>

#include <string.h>

// Formats of one component, which suit an input or output of any width.
static const struct {
    WGPUVertexFormat input;
    WGPUTextureFormat output;
    const char *input_name, *output_name;
} formats[] = {
    [BD_SCALAR_I32] = {WGPUVertexFormat_Sint32, WGPUTextureFormat_R8Sint, "sint32", "r8sint"},
    [BD_SCALAR_U32] = {WGPUVertexFormat_Uint32, WGPUTextureFormat_R8Uint, "uint32", "r8uint"},
    [BD_SCALAR_F32] = {WGPUVertexFormat_Float32, WGPUTextureFormat_R8Unorm, "float32", "r8unorm"},
    [BD_SCALAR_F16] = {WGPUVertexFormat_Float32, WGPUTextureFormat_R8Unorm, "float32", "r8unorm"},
};

// How a pipeline names an override.
static const char *key_of(const bd_override *override) {
    return override->has_id ? bd_test_format("%u", (unsigned) override->id) : override->name;
}

// ---- wgpu-native -------------------------------------------------------------------------------

static WGPUStringView view_of(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

static void keep_refusal(WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void *user,
                         void *) {
    if (type != WGPUErrorType_NoError)
        ((trial *)user)->refusal = bd_test_format("%.*s", (int)message.length, message.data);
}

static void pop_scope(WGPUDevice device, trial *self) {
    wgpuDevicePopErrorScope(device, (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                                    .callback = keep_refusal,
                                                                    .userdata1 = self});
}

static WGPUShaderModule compile(WGPUDevice device, const char *source) {
    const WGPUShaderSourceWGSL wgsl = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = view_of(source)};
    return wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain});
}

static const WGPUConstantEntry *list_constants(const bd_module *module, size_t *count) {
    WGPUConstantEntry *constants = bd_test_allocate(module->override_count * sizeof *constants + 1);
    for (size_t i = 0; i < module->override_count; i++)
        constants[(*count)++] =
            (WGPUConstantEntry){.key = view_of(key_of(&module->overrides[i])), .value = 1};
    return constants;
}

static void make_pipeline(WGPUDevice device, const trial *self, WGPUShaderModule vertex_module,
                          WGPUShaderModule fragment_module) {
    static const WGPUBlendComponent second = {WGPUBlendOperation_Add, WGPUBlendFactor_Src1,
                                              WGPUBlendFactor_Zero};
    const WGPUBlendState dual_source = {second, second};
    const bd_entry_point *vertex = self->vertex.entry_point, *fragment = self->fragment.entry_point;

    WGPUVertexAttribute *attributes = bd_test_allocate(vertex->input_count * sizeof *attributes + 1);
    WGPUVertexBufferLayout buffer = {
        .stepMode = WGPUVertexStepMode_Vertex, .arrayStride = 4, .attributes = attributes};
    for (const bd_varying *input = vertex->inputs; input < vertex->inputs + vertex->input_count; input++)
        if (!input->builtin)
            attributes[buffer.attributeCount++] = (WGPUVertexAttribute){
                .format = formats[input->type->scalar].input, .shaderLocation = input->location};

    WGPUColorTargetState targets[BD_MAX_TARGETS] = {0};
    WGPUFragmentState fragment_state = {
        .module = fragment_module, .entryPoint = view_of(fragment->name), .targets = targets};
    for (const bd_varying *output = fragment->outputs; output < fragment->outputs + fragment->output_count;
         output++)
        if (!output->builtin && output->location < BD_MAX_TARGETS) {
            targets[output->location].format = formats[output->type->scalar].output;
            if (output->blend_source)
                targets[output->location].blend = &dual_source;
            fragment_state.targetCount = BD_MAX(fragment_state.targetCount, output->location + 1);
        }
    fragment_state.constants = list_constants(self->fragment.module, &fragment_state.constantCount);

    WGPURenderPipelineDescriptor desc = {
        .vertex = {.module = vertex_module,
                   .entryPoint = view_of(vertex->name),
                   .bufferCount = 1,
                   .buffers = &buffer},
        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
        .depthStencil = &(WGPUDepthStencilState){.format = WGPUTextureFormat_Depth32Float,
                                                 .depthWriteEnabled = WGPUOptionalBool_True,
                                                 .depthCompare = WGPUCompareFunction_Less},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment_state};
    desc.vertex.constants = list_constants(self->vertex.module, &desc.vertex.constantCount);
    wgpuRenderPipelineRelease(wgpuDeviceCreateRenderPipeline(device, &desc));
}

static void try_one(WGPUDevice device, trial *self) {
    bd_message why;
    if (bd_module_would_abort(self->vertex.module, self->vertex.entry_point, &why) ||
        bd_module_would_abort(self->fragment.module, self->fragment.entry_point, &why)) {
        self->refusal = bd_test_format("%s", why.text);
        return;
    }
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    WGPUShaderModule vertex = compile(device, self->vertex_source),
                     fragment = compile(device, self->fragment_source);
    pop_scope(device, self);
    if (!self->refusal) {
        wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
        make_pipeline(device, self, vertex, fragment);
        pop_scope(device, self);
    }
    wgpuShaderModuleRelease(vertex);
    wgpuShaderModuleRelease(fragment);
}

void try_on_wgpu(trial *trials, size_t count) {
    static const WGPUFeatureName features[] = {WGPUFeatureName_ClipDistances,
                                               WGPUFeatureName_DualSourceBlending};
    bd_device *device = bd_device_open(
        &(bd_device_desc){.optional_features = features, .optional_feature_count = BD_COUNT(features)});
    assert_non_null(device);
    for (size_t i = 0; i < count; i++)
        try_one(device->device, &trials[i]);
    bd_device_check(device);
    const uint64_t stray_errors = bd_gpu_error_count(device->gpu);
    bd_device_close(device);
    assert_int_equal(stray_errors, 0);
}

// ---- Dawn --------------------------------------------------------------------------------------

static void add_json_string(bd_text *json, const char *text) {
    bd_text_add(json, "\"");
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            bd_text_format(json, "\\u%04x", (unsigned)*text);
        else
            bd_text_append(json, text, 1);
    bd_text_add(json, "\"");
}

// Its slots are the vertex stage's inputs or the fragment stage's outputs.
static void add_json_stage(bd_text *json, bd_batch_stage stage, const char *source) {
    const bd_entry_point *entry_point = stage.entry_point;
    const bool vertex = entry_point->stage == BD_STAGE_VERTEX;
    bd_text_format(json, "{\"entryPoint\":\"%s\",\"code\":", entry_point->name);
    add_json_string(json, source);
    bd_text_add(json, ",\"constants\":{");
    for (size_t i = 0; i < stage.module->override_count; i++)
        bd_text_format(json, "%s\"%s\":1", i > 0 ? "," : "", key_of(&stage.module->overrides[i]));
    bd_text_add(json, "},\"slots\":[");
    const char *comma = "";
    for (size_t i = 0; i < (vertex ? entry_point->input_count : entry_point->output_count); i++) {
        const bd_varying *slot = vertex ? &entry_point->inputs[i] : &entry_point->outputs[i];
        if (slot->builtin)
            continue;
        bd_text_format(
            json, "%s{\"location\":%u,\"format\":\"%s\",\"second\":%u}", comma, (unsigned)slot->location,
            vertex ? formats[slot->type->scalar].input_name : formats[slot->type->scalar].output_name,
            (unsigned)slot->blend_source);
        comma = ",";
    }
    bd_text_add(json, "]}");
}

void need_dawn(void) {
    bd_test_need("node");
    if (!bd_test_exists(SOURCE_DIR "/tests/batch/node_modules/webgpu"))
        bd_test_skip("Dawn is not installed; run 'npm install' in tests/batch");
}

void try_on_dawn(trial *trials, size_t count) {
    bd_text json = {0};
    for (size_t i = 0; i < count; i++) {
        bd_text_add(&json, "[");
        add_json_stage(&json, trials[i].vertex, trials[i].vertex_source);
        bd_text_add(&json, ",");
        add_json_stage(&json, trials[i].fragment, trials[i].fragment_source);
        bd_text_add(&json, "]\n");
    }
    const char *path = bd_test_write(bd_test_folder(), "trials.jsonl", json.data);
    bd_text_free(&json);
    char *line = BD_SUCCEED("node", SOURCE_DIR "/tests/batch/dawn.mjs", path).out;
    for (size_t i = 0; i < count; i++) {
        char *end = line + strcspn(line, "\n");
        assert_int_equal(*end, '\n');
        *end = '\0';
        trials[i].refusal = strcmp(line, "null") == 0 ? NULL : line;
        line = end + 1;
    }
}
