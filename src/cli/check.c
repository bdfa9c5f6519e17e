// bindery check
#include "cli/cli.h"

#include "cli/check_gpu.h"

static const char help[] =
    "Usage: bindery check FILE.wgsl... [OPTION]...\n"
    "Reports errors, and warns where a valid shader passes a default limit of WebGPU, or would not run\n"
    "or be laid out wrongly on wgpu-native. It prints nothing for a shader with no finding.\n\n"
    "  --gpu               Also compile each shader and its pipelines, which checks function "
    "bodies\n" BD_COMMON_HELP "\n"
    "Examples:\n"
    "  bindery check shaders/*.wgsl\n"
    "  bindery check --gpu -I shaders/common -D SHADOWS scene.wgsl\n";

static bool review(const bd_module *module) {
    bd_review *found = bd_module_review(module);
    if (!found)
        return bd_cli_fail(module->name, "out of memory");
    bd_cli_print(found->warnings, found->warning_count);
    bd_review_destroy(found);
    return true;
}

static bool check_files(const bd_arguments *arguments, bool on_gpu) {
    bd_compiler *compiler = on_gpu ? bd_compiler_open() : NULL;
    if (on_gpu && !compiler)
        return false;
    bool fine = true;
    for (size_t i = 0; i < arguments->files.count; i++) {
        const bd_module_desc desc = bd_arguments_module(arguments, arguments->files.items[i]);
        bd_module *module = bd_cli_load(&desc);
        fine &= module && review(module) && (!compiler || bd_compiler_check(compiler, &desc));
        bd_module_destroy(module);
    }
    bd_compiler_close(compiler);
    return fine;
}

int bd_command_check(int argc, char **argv) {
    bd_arguments arguments = {.argc = argc, .argv = argv};
    bool on_gpu = false;
    while (bd_arguments_left(&arguments)) {
        if (bd_arguments_flag(&arguments, "--gpu"))
            on_gpu = true;
        else
            bd_arguments_common(&arguments, help);
    }
    return bd_arguments_finish(&arguments,
                               bd_arguments_complete(&arguments, true) && check_files(&arguments, on_gpu));
}
