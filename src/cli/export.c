// bindery export
#include "cli/destination.h"
#include "cli/export_scene.h"

#include "base/os.h"
#include "codegen/page.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe(bd_text *help) {
    bd_text_add(
        help,
        "Usage: bindery export FILE.wgsl -o PAGE.html [OPTION]...\n"
        "Writes one web page that runs the shader as `bindery view` does, with a control for each value.\n\n"
        "  -o PAGE.html        The page to write; - is standard output\n"
        "  --time SECONDS      The time of the first frame (default 0)\n");
    for (const bd_option *option = bd_options_table; option < bd_options_table + BD_OPTION_KINDS; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", option->flag, option->value);
        bd_text_format(help, "  %-19s %s\n", usage, option->help);
    }
    bd_text_add(help, BD_COMMON_HELP
                "\nExamples:\n"
                "  bindery export waves.wgsl -o waves.html\n"
                "  bindery export triangle.wgsl -o page.html --set 'uniforms.offset=sin(t)*0.35,0'\n");
}

static bool is_same_file(const char *one, const char *other) {
    const bd_file_stamp first = bd_os_file_stamp(one), second = bd_os_file_stamp(other);
    return first.modified && memcmp(&first, &second, sizeof first) == 0;
}

static bool spares_inputs(const bd_scene *scene, const char *path) {
    bool replaces = false;
    for (size_t i = 0; i < scene->module->origin_count; i++)
        replaces |= is_same_file(scene->module->origins[i].file, path);
    for (size_t i = 0; i < scene->resource_count; i++)
        replaces |= scene->resources[i].file && is_same_file(scene->resources[i].file, path);
    return !replaces || bd_cli_fail(path, "the page would replace a file that it is made from; name another");
}

static bool write_page(const bd_request *request, double time, const char *path) {
    bd_scene *scene = bd_scene_create(request, false);
    bd_text script = bd_output_create();
    bd_cli_output page = bd_cli_output_create(path);
    bool written = scene && spares_inputs(scene, path) && bd_scene_write_script(scene, time, &script);
    if (written) {
        bd_page_write(bd_os_file_name(request->shader.path), &script, &page.text);
        written = bd_cli_output_commit(&page, request->shader.path);
    }
    bd_text_free(&script);
    bd_cli_output_free(&page);
    bd_scene_destroy(scene);
    return written;
}

int bd_command_export(int argc, char **argv) {
    bd_arguments arguments = {.argc = argc, .argv = argv};
    bd_request request = {0};
    bd_text help = {0};
    describe(&help);
    bd_arguments_stored(&arguments, !help.failed);
    char *output = NULL, *value, *end;
    double time = 0;
    while (bd_arguments_left(&arguments)) {
        if (bd_arguments_value(&arguments, "--time", &value)) {
            time = strtod(value, &end);
            if (*end || !isfinite(time))
                bd_arguments_refuse(&arguments, "--time takes a number, but got '%s'", value);
        } else if (!bd_arguments_value(&arguments, "-o", &output) && !bd_request_read(&request, &arguments)) {
            bd_arguments_common(&arguments, help.data);
        }
    }
    if (bd_arguments_complete(&arguments, false) && !output)
        bd_arguments_refuse(&arguments, "name the page with -o");
    if (!arguments.stopped)
        request.shader = bd_arguments_module(&arguments, arguments.files.items[0]);
    const bool written = !arguments.stopped && write_page(&request, time, output);
    bd_text_free(&help);
    bd_request_free(&request);
    return bd_arguments_finish(&arguments, written);
}
