// Compiling shaders, and finding the one that a bd_shader names.
#include "gpu/device.h"

#include <stdlib.h>
#include <string.h>

static bool check_extensions(bd_gpu *gpu, const bd_module *module) {
    static const struct {
        const char *extension, *name;
        WGPUFeatureName feature;
    } NEEDS[] = {
        {"f16", "ShaderF16", WGPUFeatureName_ShaderF16},
        {"clip_distances", "ClipDistances", WGPUFeatureName_ClipDistances},
        {"dual_source_blending", "DualSourceBlending", WGPUFeatureName_DualSourceBlending},
    };
    for (size_t i = 0; i < module->extension_count; i++)
        for (size_t j = 0; j < BD_COUNT(NEEDS); j++)
            if (strcmp(module->extensions[i], NEEDS[j].extension) == 0 &&
                !wgpuDeviceHasFeature(gpu->device, NEEDS[j].feature))
                return bd_raise(
                    gpu, BD_ERROR_FEATURE,
                    "%s enables %s, which needs WGPUFeatureName_%s; ask for it when the device is made",
                    module->name, NEEDS[j].extension, NEEDS[j].name);
    if (module->immediate_count > 0 && gpu->immediate_limit == 0)
        return bd_raise(gpu, BD_ERROR_FEATURE,
                        "%s needs immediates (push constants), which the device lacks; ask for the feature "
                        "and its limit, or use a uniform",
                        bd_describe_binding(module, module->immediates).text);
    return true;
}

// WebGPU's words give a line of the composed source after a box's corner, as `NAME:LINE:COLUMN`.
// The name is `wgsl` for a fault in parsing, and the module's label for one in validation.
static unsigned long refused_line(const char *mark) {
    const char *at = mark + strcspn(mark, "\n");
    for (int colons = 0; at > mark && colons < 2;)
        colons += *--at == ':';
    return strtoul(at + 1, NULL, 10);
}

// The source and notes that follow the place. It ends at a blank line, after which the notes come
// again, and its margin loses the line numbers, which are those of the composed source.
static void copy_excerpt(char excerpt[BD_ERROR_SIZE], const char *mark) {
    const char *text = mark + strcspn(mark, "\n");
    bool in_margin = false;
    size_t size = 0;
    for (; *text && strncmp(text, "\n\n", 2) != 0 && size + 1 < BD_ERROR_SIZE; text++) {
        const bool blanked = in_margin && (*text == ' ' || (*text >= '0' && *text <= '9'));
        in_margin = blanked || *text == '\n';
        excerpt[size++] = (char)(blanked ? ' ' : *text);
    }
    excerpt[size] = '\0';
}

static bool report_refusal(bd_gpu *gpu, const bd_module *module, const char *refusal) {
    static const char MARK[] = "\xe2\x94\x8c", CAUSE[] = "error: ";
    const char *mark = strstr(refusal, MARK), *cause = strstr(refusal, CAUSE);
    const unsigned long line = mark ? refused_line(mark) : 0;
    if (line == 0 || !cause || cause > mark)
        return bd_raise(gpu, BD_ERROR_SHADER, "%s: WebGPU refused the shader: %s", module->name, refusal);
    const bd_origin origin = bd_module_origin(module, (uint32_t)line);
    cause += strlen(CAUSE);
    char excerpt[BD_ERROR_SIZE];
    copy_excerpt(excerpt, mark);
    return bd_raise(gpu, BD_ERROR_SHADER, "%s:%u: %.*s%s", origin.file, origin.file_line,
                    (int)strcspn(cause, "\n"), cause, excerpt);
}

static bool compile(bd_gpu *gpu, bd_program *program) {
    const bd_module *module = program->module;
    if (!module)
        return bd_raise_memory(gpu);
    for (size_t i = 0; i < module->diagnostic_count; i++) {
        const bd_diagnostic *diagnostic = &module->diagnostics[i];
        size_t size = strlen(diagnostic->text);
        size -= size > 0 && diagnostic->text[size - 1] == '\n';
        if (diagnostic->severity == BD_SEVERITY_ERROR)
            return bd_raise(gpu, diagnostic->line ? BD_ERROR_SHADER : BD_ERROR_FILE, "%.*s",
                            (int)BD_MIN(size, BD_ERROR_SIZE), diagnostic->text);
    }
    bd_message why;
    if (bd_native_aborts() && bd_module_would_abort(module, NULL, &why))
        return bd_raise(gpu, BD_ERROR_SHADER, "%s", why.text);
    if (!check_extensions(gpu, module))
        return false;
    for (size_t i = 0; i < module->binding_count; i++) // wgpu-native refuses this even where nothing uses it.
        if (module->bindings[i].group >= gpu->limits.maxBindGroups)
            return bd_check_slot_numbers(gpu, module, &module->bindings[i]);
    bd_source *source = bd_module_translate(module, bd_native_dialect());
    if (!source)
        return bd_raise_memory(gpu);
    char label[BD_LABEL_SIZE];
    bd_label_copy(label, module->name);
    bd_guard_begin(gpu);
    program->raw = bd_create_wgsl_module(gpu->device, label, source->text);
    bd_source_destroy(source);
    const char *refusal = bd_guard_end(gpu);
    return !refusal || report_refusal(gpu, module, refusal);
}

bd_program *bd_program_create(bd_gpu *gpu, const bd_module_desc *desc) {
    bd_program *program = bd_allocate(&gpu->allocator, sizeof *program);
    if (!program)
        return bd_raise_memory(gpu), NULL;
    bd_module_desc own = *desc;
    own.allocator = gpu->allocator;
    program->references = 1;
    program->module = bd_module_create(&own);
    return compile(gpu, program) ? program : (bd_program_release(gpu, program), NULL);
}

void bd_program_release(bd_gpu *gpu, bd_program *program) {
    if (!program || --program->references > 0)
        return;
    BD_RELEASE(gpu, ShaderModule, program->raw);
    bd_module_destroy(program->module);
    bd_free(&gpu->allocator, program, sizeof *program);
}

static bd_shader_object *create_shader(bd_gpu *gpu, const bd_module_desc *desc) {
    bd_shader_object *shader = bd_object_create(gpu, BD_KIND_SHADER, desc->path);
    if (shader && !(shader->program = bd_program_create(gpu, desc)))
        return bd_object_destroy(gpu, shader), NULL;
    return shader;
}

// Each file that includes a generated header has its own copy, so the text is what identifies it.
static bd_shader_object *find_generated(const bd_gpu *gpu, const bd_shader *shader) {
    for (size_t i = 0; shader->source && i < gpu->generated_shaders.count; i++) {
        bd_shader_object *known = gpu->generated_shaders.items[i];
        if (strcmp(known->name, shader->name ? shader->name : "") == 0 &&
            strcmp(known->source, shader->source) == 0)
            return known;
    }
    return NULL;
}

static bd_shader_object *add_generated(bd_gpu *gpu, const bd_shader *given) {
    bd_shader_object *shader = create_shader(gpu, &(bd_module_desc){.path = given->name,
                                                                    .source = given->source,
                                                                    .origins = given->origins,
                                                                    .origin_count = given->origin_count});
    if (!shader)
        return NULL;
    const char *name = given->name ? given->name : "";
    shader->arena.allocator = gpu->allocator;
    shader->name = bd_arena_string(&shader->arena, name, strlen(name));
    shader->source = bd_arena_string(&shader->arena, given->source, strlen(given->source));
    if (shader->name && shader->source && BD_ARRAY_PUSH(&gpu->allocator, gpu->generated_shaders, shader))
        return shader;
    bd_raise_memory(gpu);
    return bd_object_destroy(gpu, shader), NULL;
}

bd_shader_object *bd_shader_find(bd_gpu *gpu, const bd_shader *shader, const char *call) {
    if (!bd_accepts(gpu, shader, call))
        return NULL;
    if (!shader->source)
        return bd_object_find(gpu, BD_KIND_SHADER, shader->id, call);
    bd_shader_object *known = find_generated(gpu, shader);
    return known ? known : add_generated(gpu, shader);
}

void bd_shader_finish(bd_gpu *gpu, bd_object *object) {
    bd_shader_object *shader = (bd_shader_object *)object;
    for (size_t i = 0; i < gpu->generated_shaders.count; i++)
        if (gpu->generated_shaders.items[i] == shader)
            gpu->generated_shaders.items[i] = gpu->generated_shaders.items[--gpu->generated_shaders.count];
    bd_program_release(gpu, shader->program);
    bd_arena_free(&shader->arena);
}

bd_shader bd_shader_load(bd_gpu *gpu, const bd_module_desc *desc) {
    const bd_shader_object *shader = bd_accepts(gpu, desc, __func__) ? create_shader(gpu, desc) : NULL;
    return (bd_shader){.id = shader ? shader->object.id : 0};
}

void bd_shader_destroy(bd_gpu *gpu, const bd_shader *shader) {
    if (gpu && shader && shader->source)
        bd_object_destroy(gpu, find_generated(gpu, shader));
    else if (shader)
        bd_object_destroy_handle(gpu, BD_KIND_SHADER, shader->id);
}

const bd_module *bd_shader_module(bd_gpu *gpu, const bd_shader *shader) {
    const bd_shader_object *found = bd_shader_find(gpu, shader, __func__);
    return found ? found->program->module : NULL;
}

WGPUShaderModule bd_shader_raw(bd_gpu *gpu, const bd_shader *shader) {
    const bd_shader_object *found = bd_shader_find(gpu, shader, __func__);
    return found ? found->program->raw : NULL;
}

bd_slot bd_shader_slot(bd_gpu *gpu, const bd_shader *shader, const char *name) {
    const bd_shader_object *found =
        bd_accepts(gpu, name, __func__) ? bd_shader_find(gpu, shader, __func__) : NULL;
    if (!found)
        return (bd_slot){0};
    bd_message why;
    const bd_binding *binding = bd_module_find_binding(found->program->module, name, &why);
    if (!binding)
        return bd_raise(gpu, BD_ERROR_UNKNOWN_NAME, "%s", why.text), (bd_slot){0};
    const bd_lane *lane = bd_lane_of_binding(gpu, binding);
    return lane ? lane->slot : (bd_slot){0};
}
