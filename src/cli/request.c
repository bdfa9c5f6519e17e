#include "cli/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const bd_allocator heap = {0};

const bd_option bd_options_table[BD_OPTION_KINDS] = {
    [BD_OPTION_SET] = {"--set", "PATH=VALUES", "Set a value or override: numbers, or WGSL expressions in t"},
    [BD_OPTION_TEXTURE] = {"--texture", "NAME=FILE", "Feed a texture from a PNG file"},
    [BD_OPTION_ENTRY] = {"--entry", "NAME", "Choose an entry point; compute ones run in the order given"},
    [BD_OPTION_VERTICES] = {"--vertices", "N", "How many vertices to draw (default 3)"},
    [BD_OPTION_INSTANCES] = {"--instances", "N", "How many instances to draw (default 1)"},
    [BD_OPTION_TOPOLOGY] = {"--topology", "KIND", "As WebGPU names it (default triangle-list)"},
    [BD_OPTION_BLEND] = {"--blend", "KIND", "none (the default), alpha, premultiplied or add"},
    [BD_OPTION_DEPTH] = {"--depth", "TEST", "none (the default), less or greater"},
    [BD_OPTION_CLEAR] = {"--clear", "R,G,B", "The background (default 0,0,0)"},
    [BD_OPTION_DISPATCH] = {"--dispatch", "[NAME=]N",
                            "Workgroups, as N or X,Y,Z (default: enough for what is written)"},
    [BD_OPTION_STEPS] = {"--steps", "[NAME=]N", "Dispatches in each frame (default 1)"},
    [BD_OPTION_ONCE] = {"--once", "ENTRY", "Run this compute entry point in the first frame only"},
    [BD_OPTION_COUNT] = {"--count", "[NAME=]N",
                         "Elements of a runtime-sized array, or W,H of a storage texture"},
    [BD_OPTION_LINK] = {"--link", "NAME=OTHER",
                        "Let a read-only variable show what shaders write to another"},
};

static size_t trim(const char **text, size_t size) {
    for (; size > 0 && strchr(" \t\r", **text); size--)
        ++*text;
    while (size > 0 && strchr(" \t\r", (*text)[size - 1]))
        size--;
    return size;
}

bool bd_request_add(bd_request *request, bd_option_kind kind, const char *text, bd_message *why) {
    const char *form = bd_options_table[kind].value;
    const char *sign = strchr(form, '=') ? strchr(text, '=') : NULL, *value = sign ? sign + 1 : text;
    const size_t name_size = sign ? trim(&text, (size_t)(sign - text)) : 0;
    const size_t value_size = trim(&value, strlen(value));
    if (value_size == 0 || (name_size == 0 && strchr(form, '=') && form[0] != '['))
        return bd_explain(why, "expected %s, but got '%.100s'", form, text);

    char *name = BD_ARRAY_RESERVE(&heap, request->choices, 1) ? malloc(name_size + value_size + 2) : NULL;
    if (!name)
        return bd_explain(why, "out of memory");
    snprintf(name, name_size + 1, "%.*s", (int)name_size, text);
    snprintf(name + name_size + 1, value_size + 1, "%.*s", (int)value_size, value);
    request->choices.items[request->choices.count++] = (bd_choice){kind, name, name + name_size + 1};
    return true;
}

bool bd_request_read(bd_request *request, bd_arguments *arguments) {
    for (bd_option_kind kind = 0; kind < BD_OPTION_KINDS; kind++) {
        char *text;
        bd_message why;
        if (!bd_arguments_value(arguments, bd_options_table[kind].flag, &text))
            continue;
        if (!bd_request_add(request, kind, text, &why))
            bd_arguments_refuse(arguments, "%s: %s", bd_options_table[kind].flag, why.text);
        return true;
    }
    return arguments->stopped;
}

void bd_request_remove(bd_request *request, size_t index) {
    bd_choice *choice = &request->choices.items[index];
    free(choice->name);
    memmove(choice, choice + 1, (--request->choices.count - index) * sizeof *choice);
}

void bd_request_free(bd_request *request) {
    for (size_t i = 0; i < request->choices.count; i++)
        free(request->choices.items[i].name);
    BD_ARRAY_FREE(&heap, request->choices);
}
