#include "cli/check_gpu.h"

#include "base/arena.h"
#include "cli/cli.h"
#include "cli/cover.h"

#include <bindery/app.h>

#include <stdio.h>
#include <string.h>

struct bd_compiler {
    bd_device *device;
    const char *path;        // Of the shader that is being checked.
    const char *entry_point; // NULL while it is the shader as a whole.
    bool failed;
};

static const bd_allocator heap = {0};

// What this device lacks is no fault of the shader's.
static void print_error(const bd_error *error, void *user) {
    bd_compiler *compiler = user;
    if (error->code == BD_ERROR_FEATURE || error->code == BD_ERROR_LIMIT) {
        fprintf(stderr, "%s: warning: this device cannot check %s: %s\n", compiler->path,
                compiler->entry_point ? compiler->entry_point : "it", error->message);
        return;
    }
    compiler->failed = true;
    // A fault in the shader starts with its file and line, which may be an included file's.
    const char *after_place = error->code == BD_ERROR_SHADER ? strstr(error->message, ": ") : NULL;
    if (after_place)
        fprintf(stderr, "%.*s: error%s\n", (int)(after_place - error->message), error->message, after_place);
    else
        bd_cli_fail(compiler->path, "%s", error->message);
}

bd_compiler *bd_compiler_open(void) {
    static const WGPUFeatureName features[] = {
        WGPUFeatureName_BGRA8UnormStorage, WGPUFeatureName_ClipDistances, WGPUFeatureName_DualSourceBlending};
    bd_compiler *compiler = bd_allocate(&heap, sizeof *compiler);
    if (!compiler) {
        bd_cli_fail(NULL, "out of memory");
        return NULL;
    }
    compiler->path = "bindery";
    compiler->device = bd_device_open(&(bd_device_desc){.optional_features = features,
                                                        .optional_feature_count = BD_COUNT(features),
                                                        .best_limits = true,
                                                        .on_error = print_error,
                                                        .user = compiler});
    if (compiler->device)
        return compiler;
    bd_free(&heap, compiler, sizeof *compiler);
    return NULL;
}

void bd_compiler_close(bd_compiler *compiler) {
    if (compiler) {
        bd_device_close(compiler->device);
        bd_free(&heap, compiler, sizeof *compiler);
    }
}

// A pipeline needs a vertex stage that writes whatever its fragment stage reads.
static bd_shader load_vertex_stage(bd_compiler *compiler, const bd_entry_point *fragment) {
    bool has_f16 = false;
    for (size_t i = 0; i < fragment->input_count; i++)
        has_f16 |= fragment->inputs[i].type->scalar == BD_SCALAR_F16;
    bd_text source = {0};
    bd_text_add(&source, has_f16 ? "enable f16;" : "");
    bd_add_cover_stage(&source, fragment);
    bd_shader shader = {0};
    if (source.failed)
        compiler->failed = !bd_cli_fail(compiler->path, "out of memory");
    else
        shader = bd_shader_load(compiler->device->gpu,
                                &(bd_module_desc){.path = "a stand-in vertex stage", .source = source.data});
    bd_text_free(&source);
    return shader;
}

// The smallest target that takes each kind of output, so that eight of them fit any device's limit.
static void choose_targets(bd_pipeline_desc *desc, const bd_entry_point *fragment) {
    static const WGPUTextureFormat formats[] = {[BD_SCALAR_I32] = WGPUTextureFormat_R8Sint,
                                                [BD_SCALAR_U32] = WGPUTextureFormat_R8Uint,
                                                [BD_SCALAR_F32] = WGPUTextureFormat_R8Unorm,
                                                [BD_SCALAR_F16] = WGPUTextureFormat_R8Unorm};
    static const WGPUBlendState two_sources = {
        .color = {.operation = WGPUBlendOperation_Add,
                  .srcFactor = WGPUBlendFactor_Src1,
                  .dstFactor = WGPUBlendFactor_One},
        .alpha = {.operation = WGPUBlendOperation_Add,
                  .srcFactor = WGPUBlendFactor_One,
                  .dstFactor = WGPUBlendFactor_One},
    };
    for (size_t i = 0; i < fragment->output_count; i++) {
        const bd_varying *output = &fragment->outputs[i];
        if (output->builtin || output->location >= BD_MAX_TARGETS)
            continue;
        desc->targets[output->location].format = formats[output->type->scalar];
        if (output->blend_source > 0)
            desc->targets[output->location].custom_blend = &two_sources;
    }
}

// An override that has no default gets 1, which suits a count, a workgroup size and a divisor alike.
static bool choose_overrides(bd_stage_desc *stage, const bd_module *module, bd_arena *arena) {
    bd_override_value *values = BD_ARENA_NEW(arena, bd_override_value, module->override_count);
    for (size_t i = 0; values && i < module->override_count; i++)
        if (module->overrides[i].required)
            values[stage->override_count++] = (bd_override_value){module->overrides[i].name, 1};
    stage->overrides = values;
    return values;
}

static void check_entry_point(bd_compiler *compiler, bd_stage_desc stage, const bd_entry_point *entry_point) {
    bd_gpu *gpu = compiler->device->gpu;
    compiler->entry_point = stage.entry_point = entry_point->name;
    bd_pipeline_desc desc = {.label = entry_point->name};
    bd_shader stand_in = {0};
    if (entry_point->stage == BD_STAGE_COMPUTE) {
        desc.compute = stage;
    } else if (entry_point->stage == BD_STAGE_VERTEX) {
        desc.vertex = stage;
        desc.no_fragment = true;
    } else {
        stand_in = load_vertex_stage(compiler, entry_point);
        if (!stand_in.id)
            return;
        desc.vertex.shader = &stand_in;
        desc.fragment = stage;
        choose_targets(&desc, entry_point);
    }
    // A render pipeline needs some attachment, and a shader may write the depth.
    if (entry_point->stage != BD_STAGE_COMPUTE)
        desc.depth.format = WGPUTextureFormat_Depth32Float;
    bd_pipeline_destroy(gpu, bd_pipeline_create(gpu, &desc));
    if (stand_in.id)
        bd_shader_destroy(gpu, &stand_in);
}

bool bd_compiler_check(bd_compiler *compiler, const bd_module_desc *desc) {
    bd_gpu *gpu = compiler->device->gpu;
    *compiler = (bd_compiler){.device = compiler->device, .path = desc->path};
    const bd_shader shader = bd_shader_load(gpu, desc);
    if (shader.id) {
        const bd_module *module = bd_shader_module(gpu, &shader);
        bd_arena arena = {0};
        bd_stage_desc stage = {.shader = &shader};
        if (!choose_overrides(&stage, module, &arena))
            compiler->failed = !bd_cli_fail(desc->path, "out of memory");
        for (size_t i = 0; stage.overrides && i < module->entry_point_count; i++)
            check_entry_point(compiler, stage, &module->entry_points[i]);
        bd_arena_free(&arena);
        bd_shader_destroy(gpu, &shader);
    }
    return bd_device_check(compiler->device) && !compiler->failed;
}
