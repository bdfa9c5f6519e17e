// bindery gen
#include "cli/cli.h"

#include "cli/destination.h"
#include "codegen/name_set.h"
#include "codegen/output.h"

#include <stdio.h>
#include <string.h>

static const char help[] =
    "Usage: bindery gen FILE.wgsl -o OUT.h [OPTION]...\n"
    "Writes a C header whose structs cannot disagree with the shader. Each included file gets a\n"
    "prefix of its own, and a header of its own beside OUT.h.\n\n"
    "  -o OUT.h            The header to write, or - for standard output\n"
    "  --emit LEVEL        structs: structs, constants, slots and the WGSL text; links nothing\n"
    "                      webgpu: also layouts and bind groups for your own WebGPU\n"
    "                      bindery (default): also the bd_shader and typed setters\n"
    "  --prefix P          Start names with P_ (default: the file's stem)\n"
    "  --prefix FILE=P     The same for an included file\n"
    "  --type WGSL=C       Use your own type for a vector or matrix, as mat4x4f=mat4\n"
    "  --include HEADER    Include the header that declares your types\n"
    "  --depfile OUT.d     Write the files that OUT.h depends on, for Make or Ninja\n"
    "  --stamp FILE        Write included files' headers beside FILE, and make them #include "
    "it\n" BD_COMMON_HELP "\n"
    "Examples:\n"
    "  bindery gen scene.wgsl -o scene.wgsl.h\n"
    "  bindery gen scene.wgsl -o low.h --emit structs --prefix low -D MAX_LIGHTS=4\n"
    "  bindery gen scene.wgsl -o scene.wgsl.h --include cglm/cglm.h --type mat4x4f=mat4\n";

// Every included file is composed again with all that it includes, so the sum needs a limit.
enum { MOST_INCLUDED_OUTPUT = 16 << 20 };

static const bd_allocator heap = {0};

typedef struct request {
    bd_arguments arguments;
    bd_header_desc header;
    char *output, *depfile, *stamp;
    BD_ARRAY(bd_renaming) prefixes, types;
    BD_ARRAY(const char *) includes;
} request;

// ---- The command line --------------------------------------------------------------------------

static void take_emit(request *asked, const char *level) {
    static const char *const levels[] = {
        [BD_EMIT_STRUCTS] = "structs", [BD_EMIT_WEBGPU] = "webgpu", [BD_EMIT_BINDERY] = "bindery"};
    for (size_t i = 0; i < BD_COUNT(levels); i++) {
        if (strcmp(level, levels[i]) == 0) {
            asked->header.emit = (bd_emit)i;
            return;
        }
    }
    bd_arguments_refuse(&asked->arguments, "--emit takes structs, webgpu or bindery, not '%s'", level);
}

static void take_option(request *asked) {
    bd_arguments *arguments = &asked->arguments;
    char *value;
    if (bd_arguments_value(arguments, "--emit", &value)) {
        take_emit(asked, value);
    } else if (bd_arguments_value(arguments, "--prefix", &value)) {
        const bd_renaming renaming = {value, bd_split_pair(value)};
        if (renaming.to)
            bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, asked->prefixes, renaming));
        else
            asked->header.prefix = value;
    } else if (bd_arguments_value(arguments, "--type", &value)) {
        const bd_renaming renaming = {value, bd_split_pair(value)};
        if (renaming.to)
            bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, asked->types, renaming));
        else
            bd_arguments_refuse(arguments, "--type takes a WGSL type and a C type, as mat4x4f=mat4, not '%s'",
                                value);
    } else if (bd_arguments_value(arguments, "--include", &value)) {
        bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, asked->includes, value));
    } else if (!bd_arguments_value(arguments, "-o", &asked->output) &&
               !bd_arguments_value(arguments, "--depfile", &asked->depfile) &&
               !bd_arguments_value(arguments, "--stamp", &asked->stamp)) {
        bd_arguments_common(arguments, help);
    }
}

static bool names_shader(const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcmp(extension, ".wgsl") == 0;
}

static bool read_request(request *asked) {
    bd_arguments *arguments = &asked->arguments;
    while (bd_arguments_left(arguments))
        take_option(asked);
    bd_header_desc *header = &asked->header;
    header->prefixes = asked->prefixes.items;
    header->prefix_count = asked->prefixes.count;
    header->types = asked->types.items;
    header->type_count = asked->types.count;
    header->includes = asked->includes.items;
    header->include_count = asked->includes.count;

    bd_message why;
    if (!bd_arguments_complete(arguments, false))
        return false;
    if (!asked->output)
        bd_arguments_refuse(arguments, "name the header with -o, or pass '-o -' for standard output");
    else if (names_shader(asked->output) || names_shader(asked->depfile) ||
             strcmp(asked->output, arguments->files.items[0]) == 0)
        bd_arguments_refuse(arguments,
                            "an output would overwrite a shader; name the header like scene.wgsl.h");
    else if (!bd_header_check(header, &why))
        bd_arguments_refuse(arguments, "%s", why.text);
    return asked->output && !arguments->stopped;
}

// ---- Writing -----------------------------------------------------------------------------------

static bool write_depfile(const request *asked, const bd_module *module) {
    bd_cli_output rule = bd_cli_output_create(asked->depfile);
    const bool written =
        bd_depfile_write(module, asked->output, &rule.text)
            ? bd_cli_output_commit(&rule, module->name)
            : bd_cli_fail(asked->depfile,
                          "a path holds a line break, which a depfile cannot; rename the file");
    bd_cli_output_free(&rule);
    return written;
}

// Nobody named this path, so it may hold a file of the user's.
static bool may_replace(const char *path) {
    char start[sizeof BD_HEADER_START - 1];
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    const bool generated =
        fread(start, sizeof start, 1, file) == 1 && memcmp(start, BD_HEADER_START, sizeof start) == 0;
    fclose(file);
    if (!generated)
        fprintf(stderr, "%s: warning: Bindery did not write this file, so it is not replaced\n", path);
    return generated;
}

// It is what `bindery gen` gives for that file by itself, so every shader that includes the file writes
// the same bytes, in whatever order they run. A file that is not valid alone gets none.
static bool write_included_header(const request *asked, const char *source, size_t *total_size) {
    bd_text path = {0};
    const char *neighbour = asked->stamp ? asked->stamp : asked->output;
    bd_text_append(&path, neighbour, (size_t)(bd_os_file_name(neighbour) - neighbour));
    bd_text_format(&path, "%s.h", bd_os_file_name(source));

    const bd_module_desc desc = bd_arguments_module(&asked->arguments, source);
    bd_module *module = bd_module_create(&desc);
    bool written = (module && !path.failed) || bd_cli_fail(source, "out of memory");
    if (module && written && module->valid && may_replace(path.data)) {
        bd_header_desc header = asked->header;
        header.prefix = NULL;
        bd_cli_output output = bd_cli_output_create(path.data);
        bd_header_write(module, &header, &output.text);
        // A build tool that was not told of this header cannot see it change, but it can see the stamp.
        if (asked->stamp) {
            bd_text_add(&output.text, "\n#include ");
            bd_add_c_string(&output.text, bd_os_file_name(asked->stamp));
            bd_text_add(&output.text, "\n");
        }
        written = bd_cli_output_commit(&output, source);
        *total_size += bd_text_length(&output.text);
        bd_cli_output_free(&output);
    }
    bd_module_destroy(module);
    bd_text_free(&path);
    return written;
}

static bool write_included_headers(const request *asked, const bd_module *module) {
    // Of several files with one name, none could have the header of that name to itself.
    bd_name_set seen = {0}, repeated = {0};
    bool written = true;
    for (size_t i = 0; written && i < module->file_count; i++) {
        const char *name = bd_os_file_name(module->files[i].path);
        written = bd_name_set_add(bd_name_set_has(&seen, name) ? &repeated : &seen, name) ||
                  bd_cli_fail(NULL, "out of memory");
    }
    const char *own_name = bd_os_file_name(asked->output);
    size_t total_size = 0;
    for (size_t i = 0; written && i + 1 < module->file_count; i++) {
        const char *path = module->files[i].path, *name = bd_os_file_name(path);
        const bool is_output =
            strncmp(own_name, name, strlen(name)) == 0 && strcmp(own_name + strlen(name), ".h") == 0;
        if (total_size > MOST_INCLUDED_OUTPUT) {
            fprintf(stderr,
                    "%s: warning: this and later included files get no header of their own, because those "
                    "before fill %d MiB\n",
                    path, MOST_INCLUDED_OUTPUT >> 20);
            break;
        }
        if (!bd_name_set_has(&repeated, name) && !is_output)
            written = write_included_header(asked, path, &total_size);
    }
    bd_name_set_free(&seen);
    bd_name_set_free(&repeated);
    return written;
}

// Nothing can stand beside standard output, a pipe or /dev/null.
static bool is_stream(const char *path) {
    bd_text found = {0};
    bd_destination kind = BD_DESTINATION_NEW;
    const bool stream = strcmp(path, "-") == 0 ||
                        (bd_os_find_destination(path, &found, &kind) == 0 && kind == BD_DESTINATION_STREAM);
    bd_text_free(&found);
    return stream;
}

static bool write_companions(const request *asked, const bd_module *module) {
    const bool has_headers = module->file_count > 1 && (asked->stamp || !is_stream(asked->output));
    return (!has_headers || write_included_headers(asked, module)) &&
           (!asked->depfile || write_depfile(asked, module));
}

// The header goes last: once it is there, a build takes the rest for done.
static bool generate(const request *asked) {
    const bd_module_desc desc = bd_arguments_module(&asked->arguments, asked->arguments.files.items[0]);
    bd_module *module = bd_cli_load(&desc);
    if (!module)
        return false;
    bd_cli_output output = bd_cli_output_create(asked->output);
    bd_header_write(module, &asked->header, &output.text);
    const bool written =
        (output.text.failed || write_companions(asked, module)) && bd_cli_output_commit(&output, desc.path);
    bd_cli_output_free(&output);
    bd_module_destroy(module);
    return written;
}

int bd_command_gen(int argc, char **argv) {
    request asked = {.arguments = {.argc = argc, .argv = argv}, .header.emit = BD_EMIT_BINDERY};
    const bool generated = read_request(&asked) && generate(&asked);
    BD_ARRAY_FREE(&heap, asked.prefixes);
    BD_ARRAY_FREE(&heap, asked.types);
    BD_ARRAY_FREE(&heap, asked.includes);
    return bd_arguments_finish(&asked.arguments, generated);
}
