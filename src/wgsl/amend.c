// The part of composition that needs a parsed source: defined constants, and directives that came late.
#include "wgsl/compose.h"
#include "wgsl/edit.h"

#include <string.h>

static bool is_expression(bd_front *scratch, const char *text) {
    if (setjmp(scratch->escape))
        return false;
    bd_text_add(&scratch->draft, text);
    bd_front_copy_source(scratch, &scratch->draft);
    scratch->features = BD_FEATURE_F16;
    bd_lex(scratch);
    bd_parse_lone_expression(scratch);
    return true;
}

// A value is written into the source, so it must be one expression and nothing else.
static void check_value(bd_front *front, const bd_declaration *constant, const char *value) {
    bd_front *scratch = bd_front_create(&front->arena.allocator, 0);
    if (!scratch)
        bd_fail_memory(front);
    const bool valid = is_expression(scratch, value) && !strpbrk(value, "\r\n") && !strstr(value, "//");
    const bool out_of_memory = scratch->out_of_memory;
    bd_module_destroy(&scratch->module);
    if (out_of_memory)
        bd_fail_memory(front);
    if (!valid)
        bd_fail(front, constant->name,
                "'%.*s' is defined as '%.200s', which is not a WGSL expression on one line",
                BD_SPELL(front, constant->name), value);
}

static const char *defined_value(bd_front *front, const bd_module_desc *desc,
                                 const bd_declaration *declaration) {
    if (declaration->kind != BD_DECLARATION_CONST)
        return NULL;
    const bd_define *define = bd_find_define(front, desc, bd_token_text(front, declaration->name),
                                             bd_token_size(front, declaration->name));
    return define ? define->value : NULL;
}

// Starts the draft with a line for each late directive, and gives those lines their origins.
static void hoist_directives(bd_front *front, uint32_t late_count) {
    bd_module *module = &front->module;
    bd_origin *origins = BD_TAKE(front, bd_origin, late_count + module->origin_count);
    uint32_t *origin_files = BD_TAKE(front, uint32_t, late_count + module->origin_count);
    for (uint32_t i = 0; i < late_count; i++) {
        const bd_range tokens = front->directives[front->directive_count - late_count + i].tokens;
        const bd_place place = bd_place_at(front, &front->cursor, front->tokens.items[tokens.first].offset);
        origins[i] = (bd_origin){i + 1, module->files[place.file].path, place.line};
        origin_files[i] = place.file;
        for (uint32_t token = tokens.first; token < tokens.end; token++) {
            bd_text_append(&front->draft, bd_token_text(front, token), bd_token_size(front, token));
            bd_text_add(&front->draft, token == tokens.first ? " " : token + 1 == tokens.end ? "\n" : "");
        }
    }
    for (size_t i = 0; i < module->origin_count; i++) {
        origins[late_count + i] = module->origins[i];
        origins[late_count + i].line += late_count;
        origin_files[late_count + i] = front->origin_files[i];
    }
    module->origins = origins;
    module->origin_count += late_count;
    front->origin_files = origin_files;
}

bool bd_amend(bd_front *front, const bd_module_desc *desc) {
    uint32_t late_count = 0, defined_count = 0;
    for (uint32_t i = 0; i < front->directive_count; i++)
        late_count += front->directives[i].late;
    const char **values =
        desc->define_count > 0 ? BD_TAKE(front, const char *, front->declaration_end) : NULL;
    for (uint32_t i = 1; values && i < front->declaration_end; i++) {
        values[i] = defined_value(front, desc, front->declarations[i]);
        if (values[i]) {
            check_value(front, front->declarations[i], values[i]);
            defined_count++;
        }
    }
    if (late_count + defined_count == 0)
        return false;
    hoist_directives(front, late_count);

    // Nothing may fail while the editor holds memory.
    bd_editor editor = bd_editor_begin(front);
    for (uint32_t i = front->directive_count - late_count; i < front->directive_count; i++)
        bd_edit_bytes(&editor, bd_bytes_of(front, front->directives[i].tokens), "%s", "");
    for (uint32_t i = 1; values && i < front->declaration_end; i++)
        if (values[i])
            BD_EDIT_TOKENS(&editor, front->declarations[i]->equals + 1,
                           front->declarations[i]->tokens.end - 1, "%s", values[i]);
    bd_editor_apply(&editor, &front->draft);
    bd_front_copy_source(front, &front->draft);
    return true;
}
