#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const bd_allocator heap = {0};

// ---- The command line --------------------------------------------------------------------------

bool bd_arguments_left(const bd_arguments *arguments) {
    return !arguments->stopped && arguments->read + 1 < arguments->argc;
}

static char *peek(const bd_arguments *arguments) {
    return arguments->argv[arguments->read + 1];
}

static char *take(bd_arguments *arguments) {
    return arguments->argv[++arguments->read];
}

static void stop(bd_arguments *arguments, int status) {
    arguments->stopped = true;
    arguments->status = status;
}

void bd_arguments_refuse(bd_arguments *arguments, const char *format, ...) {
    if (arguments->stopped)
        return;
    va_list values;
    va_start(values, format);
    fprintf(stderr, "bindery %s: error: ", arguments->argv[0]);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\nSee 'bindery %s --help'.\n", arguments->argv[0]);
    va_end(values);
    stop(arguments, BD_EXIT_USAGE);
}

void bd_arguments_stored(bd_arguments *arguments, bool stored) {
    if (!stored) {
        bd_cli_fail(NULL, "out of memory");
        stop(arguments, BD_EXIT_FAILED);
    }
}

bool bd_arguments_flag(bd_arguments *arguments, const char *name) {
    return bd_arguments_left(arguments) && strcmp(peek(arguments), name) == 0 && take(arguments);
}

bool bd_arguments_value(bd_arguments *arguments, const char *name, char **value) {
    const size_t size = strlen(name);
    const bool is_long = name[1] == '-';
    if (!bd_arguments_left(arguments) || strncmp(peek(arguments), name, size) != 0)
        return false;
    char *rest = peek(arguments) + size;
    if (is_long && *rest && *rest != '=')
        return false;
    take(arguments);
    *value = *rest ? rest + is_long : bd_arguments_left(arguments) ? take(arguments) : rest;
    if (!**value)
        bd_arguments_refuse(arguments, "%s needs a value", name);
    return !arguments->stopped;
}

char *bd_split_pair(char *pair) {
    char *sign = strchr(pair, '=');
    if (!sign)
        return NULL;
    *sign = '\0';
    return sign + 1;
}

static void take_file(bd_arguments *arguments) {
    const char *path = take(arguments);
    bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, arguments->files, path));
}

void bd_arguments_common(bd_arguments *arguments, const char *help) {
    char *value;
    if (bd_arguments_flag(arguments, "--help") || bd_arguments_flag(arguments, "-h")) {
        fputs(help, stdout);
        stop(arguments, BD_EXIT_FINE);
    } else if (bd_arguments_value(arguments, "-I", &value)) {
        bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, arguments->include_paths, value));
    } else if (bd_arguments_value(arguments, "-D", &value)) {
        const bd_define define = {value, bd_split_pair(value)};
        bd_arguments_stored(arguments, BD_ARRAY_PUSH(&heap, arguments->defines, define));
    } else if (bd_arguments_flag(arguments, "--")) {
        while (bd_arguments_left(arguments))
            take_file(arguments);
    } else if (bd_arguments_left(arguments)) {
        if (peek(arguments)[0] == '-')
            bd_arguments_refuse(arguments, "there is no option '%s'", peek(arguments));
        else
            take_file(arguments);
    }
}

bool bd_arguments_complete(bd_arguments *arguments, bool many) {
    if (arguments->files.count == 0)
        bd_arguments_refuse(arguments, "name a WGSL file");
    else if (arguments->files.count > 1 && !many)
        bd_arguments_refuse(arguments, "it takes one file, but got '%s' and '%s'", arguments->files.items[0],
                            arguments->files.items[1]);
    return !arguments->stopped;
}

int bd_arguments_finish(bd_arguments *arguments, bool succeeded) {
    BD_ARRAY_FREE(&heap, arguments->files);
    BD_ARRAY_FREE(&heap, arguments->include_paths);
    BD_ARRAY_FREE(&heap, arguments->defines);
    return arguments->stopped ? arguments->status : succeeded ? BD_EXIT_FINE : BD_EXIT_FAILED;
}

bd_module_desc bd_arguments_module(const bd_arguments *arguments, const char *path) {
    return (bd_module_desc){.path = path,
                            .include_paths = arguments->include_paths.items,
                            .include_path_count = arguments->include_paths.count,
                            .defines = arguments->defines.items,
                            .define_count = arguments->defines.count};
}

// ---- Input and output --------------------------------------------------------------------------

bool bd_cli_fail(const char *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: error: ", file ? file : "bindery");
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

void bd_cli_print(const bd_diagnostic *diagnostics, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *text = diagnostics[i].text;
        fprintf(stderr, "%s%s", text, *text && text[strlen(text) - 1] == '\n' ? "" : "\n");
    }
}

bd_module *bd_cli_load(const bd_module_desc *desc) {
    bd_module *module = bd_module_create(desc);
    if (!module) {
        bd_cli_fail(desc->path, "out of memory");
        return NULL;
    }
    bd_cli_print(module->diagnostics, module->diagnostic_count);
    if (module->valid)
        return module;
    bd_module_destroy(module);
    return NULL;
}
