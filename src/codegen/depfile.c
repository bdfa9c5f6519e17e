#include "codegen/codegen.h"

#include <string.h>

// Make and Ninja take a backslash before a space, `#` or `:`. Backslashes just before one are doubled.
static bool add_path(bd_text *out, const char *path) {
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        const bool after_drive = at == path + 1 && at[1] && strchr("/\\", at[1]);
        if (strchr(" \t#", *at) || (*at == ':' && !after_drive))
            for (size_t i = 0; i <= backslashes; i++)
                bd_text_add(out, "\\");
        if (*at == '$')
            bd_text_add(out, "$");
        bd_text_append(out, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return !strpbrk(path, "\r\n");
}

bool bd_depfile_write(const bd_module *module, const char *target, bd_text *out) {
    bool spelled = add_path(out, target);
    bd_text_add(out, ":");
    for (size_t i = module->file_count; i-- > 0;) {
        bd_text_add(out, " \\\n  ");
        spelled &= add_path(out, module->files[i].path);
    }
    bd_text_add(out, "\n");
    // An empty rule for each included file lets Make go on after that file is deleted.
    for (size_t i = 0; i + 1 < module->file_count; i++) {
        add_path(out, module->files[i].path);
        bd_text_add(out, ":\n");
    }
    return spelled;
}
