// Rewrites of valid WGSL that naga 27, the compiler in wgpu-native 27, would refuse. None changes what
// the shader does or how the host sees it.
#include "wgsl/edit.h"

#include "wgsl/extensions.h"
#include "wgsl/hazards.h"
#include "wgsl/types.h"

#include <stdio.h>
#include <string.h>

static void remove_tokens(bd_editor *editor, uint32_t first, uint32_t end, const char *reason) {
    editor->reason = reason;
    BD_EDIT_TOKENS(editor, first, end, " ");
}

// naga then judges the shader by what it uses.
static void drop_unknown_features(bd_editor *editor, bd_range directive) {
    const bd_front *front = editor->front;
    const bd_token_kind keyword = front->tokens.items[directive.first].kind;
    const char *reason = "wgpu-native 27 refuses a directive with this name; remove the name";
    uint32_t kept = 0;
    for (uint32_t name = directive.first + 1; name + 1 < directive.end; name += 2) {
        const bd_extension *extension = bd_find_extension(front, keyword, name);
        if (extension && !extension->in_wgpu_27)
            remove_tokens(editor, name, BD_MIN(name + 2, directive.end - 1), reason);
        else
            kept++;
    }
    if (kept == 0)
        remove_tokens(editor, directive.first, directive.end, NULL);
}

static void drop_trailing_comma(bd_editor *editor, uint32_t close) {
    if (editor->front->tokens.items[close - 1].kind == BD_TOKEN_COMMA)
        remove_tokens(editor, close - 1, close,
                      "wgpu-native 27 refuses a comma at the end of this list; remove it");
}

static void mend_punctuation(bd_editor *editor) {
    const bd_front *front = editor->front;
    for (const bd_attribute *attribute = front->attributes;
         attribute < front->attributes + front->attribute_count; attribute++) {
        if (attribute->on_statement && attribute->word == BD_WORD_diagnostic)
            remove_tokens(editor, attribute->tokens.first, attribute->tokens.end,
                          "wgpu-native 27 refuses @diagnostic on a statement; move it to the function");
        else if (attribute->argument_count > 0)
            drop_trailing_comma(editor, attribute->tokens.end - 1);
    }
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        const bd_declaration *variable = front->declarations[i];
        if (variable->kind == BD_DECLARATION_VAR && variable->definition->qualifiers[0])
            drop_trailing_comma(editor, variable->name - 1);
    }
}

// ---- Constants that it cannot evaluate ---------------------------------------------------------

static void write_scalar(bd_text *out, bd_scalar scalar, bd_number number) {
    static const char *const suffixes[] = {[BD_SCALAR_I32] = "i",         [BD_SCALAR_U32] = "u",
                                           [BD_SCALAR_F32] = "f",         [BD_SCALAR_F16] = "h",
                                           [BD_SCALAR_ABSTRACT_INT] = "", [BD_SCALAR_ABSTRACT_FLOAT] = ""};
    if (scalar == BD_SCALAR_BOOL) {
        bd_text_add(out, number.integer ? "true" : "false");
    } else if (bd_is_real(scalar)) {
        // The locale chooses the point, so the digits on each side of it are taken alone.
        char text[48];
        snprintf(text, sizeof text, "%.16e", number.real);
        bd_text_format(out, "%.*s.%s%s", 1 + (text[0] == '-'), text, strchr(text, 'e') - 16,
                       suffixes[scalar]);
    } else {
        // The most negative number has no literal.
        const bool negative = number.integer < 0;
        bd_text_format(out, "%lld%s%s", (long long)number.integer + negative, suffixes[scalar],
                       negative ? " - 1" : "");
    }
}

static const bd_number *write_value(bd_text *out, const bd_type *type, const bd_number *numbers) {
    if (type->kind == BD_TYPE_SCALAR) {
        write_scalar(out, type->scalar, *numbers);
        return numbers + 1;
    }
    // `vec3`, `mat2x2` and `array` take their scalar type from the literals.
    bd_text_format(out, "%.*s(",
                   type->kind == BD_TYPE_VECTOR  ? 4
                   : type->kind == BD_TYPE_ARRAY ? 5
                                                 : 6,
                   type->name);
    for (uint32_t i = 0; i < type->count; i++) {
        numbers = write_value(out, type->element, numbers);
        bd_text_add(out, i + 1 < type->count ? ", " : ")");
    }
    return numbers;
}

static void write_folds(bd_editor *editor) {
    enum { MOST_NUMBERS = 1 << 16 };
    const bd_front *front = editor->front;
    bd_text text = {.allocator = front->arena.allocator};
    size_t numbers = 0;
    for (size_t i = 0; i < front->folds.count && !text.failed; i++) {
        const bd_fold *fold = &front->folds.items[i];
        if ((numbers += (size_t)bd_facts(fold->value.type)->scalar_count *
                        (1u + bd_facts(fold->value.type)->depth)) > MOST_NUMBERS)
            break;
        text.size = 0;
        write_value(&text, fold->value.type, fold->value.numbers);
        editor->reason = "wgpu-native 27 cannot evaluate a function or a matrix operation in this constant; "
                         "write out its value";
        BD_EDIT_TOKENS(editor, fold->first_token, bd_argument_end(front, fold->first_token), " %s",
                       text.failed ? "" : text.data);
    }
    editor->texts.failed |= text.failed;
    bd_text_free(&text);
}

// ---- Names that it reserves --------------------------------------------------------------------

// It parses the names of types as keywords. Short ones such as vec3f may still name a member.
static bool is_reserved(uint32_t symbol, bool member) {
    const bd_role role = bd_symbol_role(symbol);
    if (role == BD_ROLE_NUMERIC_TYPE)
        return !member || !bd_words[symbol].scalar || bd_words[symbol].rows == 1;
    return role == BD_ROLE_NAGA_WORD || role == BD_ROLE_TEXTURE_TYPE || role == BD_ROLE_OTHER_TYPE ||
           symbol == BD_WORD_bitcast;
}

static void rename_token(bd_editor *editor, uint32_t token) {
    BD_EDIT_TOKENS(editor, token, token + 1, "%.*s_bd", BD_SPELL(editor->front, token));
}

static bool rename_declared(bd_editor *editor, uint32_t name, bool member) {
    if (!is_reserved(editor->front->tokens.items[name].value, member))
        return false;
    editor->reason = "wgpu-native 27 reserves this name; choose another";
    rename_token(editor, name);
    return true;
}

// The host knows entry points and overrides by name, so those stay.
static bool can_rename(const bd_declaration *declaration) {
    return !declaration->stage && declaration->kind != BD_DECLARATION_OVERRIDE;
}

static void rename_mentions(bd_editor *editor) {
    const bd_front *front = editor->front;
    const bd_token *tokens = front->tokens.items;
    for (uint32_t i = 1; i < front->tokens.count; i++)
        if (tokens[i].kind == BD_TOKEN_LOCAL
                ? is_reserved(tokens[front->locals[tokens[i].value].name].value, false)
                : tokens[i - 1].kind == BD_TOKEN_DOT && is_reserved(tokens[i].value, true))
            rename_token(editor, i);
    for (const bd_use *use = front->uses;
         use < front->uses + front->declarations[front->declaration_end - 1]->uses.end; use++)
        if (use->declaration && is_reserved(tokens[use->token].value, false) &&
            can_rename(front->declarations[use->declaration]))
            rename_token(editor, use->token);
}

static void rename_reserved(bd_editor *editor) {
    const bd_front *front = editor->front;
    bool any = false;
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        const bd_declaration *declaration = front->declarations[i];
        any |= can_rename(declaration) && rename_declared(editor, declaration->name, false);
        for (uint32_t j = declaration->fields.first;
             declaration->kind == BD_DECLARATION_STRUCT && j < declaration->fields.end; j++)
            any |= rename_declared(editor, front->typed_names[j].name, true);
    }
    for (uint32_t i = 1; i < front->local_end; i++)
        any |= rename_declared(editor, front->locals[i].name, false);
    if (any)
        rename_mentions(editor);
}

// With one entry point and no override, naga also compiles functions that the entry point never
// calls, and may abort on them. An override makes it drop them first.
static void hide_unused_hazards(bd_editor *editor) {
    const bd_front *front = editor->front;
    if (front->module.entry_point_count != 1 || front->module.override_count > 0)
        return;
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        uint32_t use = front->declarations[i]->uses.first;
        if (bd_next_inner_pointer(front, front->declarations[i], &use)) {
            BD_EDIT_INSERT(editor, (uint32_t)front->module.source_size,
                           "override drops_unused_functions_bd = 0;\n");
            return;
        }
    }
}

void bd_edit_for_wgpu_27(bd_editor *editor) {
    const bd_front *front = editor->front;
    for (uint32_t i = 0; i < front->directive_count; i++)
        if (front->tokens.items[front->directives[i].tokens.first].kind != BD_TOKEN_DIAGNOSTIC)
            drop_unknown_features(editor, front->directives[i].tokens);
    mend_punctuation(editor);
    write_folds(editor);
    rename_reserved(editor);
    hide_unused_hazards(editor);
}
