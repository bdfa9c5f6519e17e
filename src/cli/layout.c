// bindery layout
#include "cli/cli.h"

#include "cli/destination.h"
#include "codegen/codegen.h"

static const char help[] =
    "Usage: bindery layout FILE.wgsl [OPTION]...\n"
    "Shows each binding, and for each struct in a buffer its offsets, a map of its padding, and a\n"
    "smaller order of its members if one is found.\n\n"
    "  --json              Print the whole reflection as JSON instead\n" BD_COMMON_HELP "\n"
    "Examples:\n"
    "  bindery layout scene.wgsl\n"
    "  bindery layout scene.wgsl -D MAX_LIGHTS=16 --json\n";

static bool print_layout(const bd_arguments *arguments, bool json) {
    const bd_module_desc desc = bd_arguments_module(arguments, arguments->files.items[0]);
    bd_module *module = bd_cli_load(&desc);
    if (!module)
        return false;
    bd_cli_output output = bd_cli_output_create("-");
    (json ? bd_json_write : bd_table_write)(module, &output.text);
    const bool written = bd_cli_output_commit(&output, desc.path);
    bd_cli_output_free(&output);
    bd_module_destroy(module);
    return written;
}

int bd_command_layout(int argc, char **argv) {
    bd_arguments arguments = {.argc = argc, .argv = argv};
    bool json = false;
    while (bd_arguments_left(&arguments)) {
        if (bd_arguments_flag(&arguments, "--json"))
            json = true;
        else
            bd_arguments_common(&arguments, help);
    }
    return bd_arguments_finish(&arguments,
                               bd_arguments_complete(&arguments, false) && print_layout(&arguments, json));
}
