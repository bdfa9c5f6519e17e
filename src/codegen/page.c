#include "codegen/page.h"

#include "base/memory.h"
#include "codegen/output.h"

#include <inttypes.h>
#include <string.h>

// ---- The page ----------------------------------------------------------------------------------

static const struct {
    const char *name;
    const unsigned char *text;
} page_files[] = {
    // clang-format off
    {"page.html", (const unsigned char[]){
        #embed "page/page.html" suffix(, 0)
    }},
    {"page.css", (const unsigned char[]){
        #embed "page/page.css" suffix(, 0)
    }},
    {"wgsl.js", (const unsigned char[]){
        #embed "page/wgsl.js" suffix(, 0)
    }},
    {"values.js", (const unsigned char[]){
        #embed "page/values.js" suffix(, 0)
    }},
    {"renderer.js", (const unsigned char[]){
        #embed "page/renderer.js" suffix(, 0)
    }},
    {"panel.js", (const unsigned char[]){
        #embed "page/panel.js" suffix(, 0)
    }},
    {"main.js", (const unsigned char[]){
        #embed "page/main.js" suffix(, 0)
    }},
    // clang-format on
};

static void add_html_text(bd_text *out, const char *text) {
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            bd_text_format(out, "&#%d;", *text);
        else
            bd_text_append(out, text, 1);
    }
}

static const char *find_file(const char *name, size_t size) {
    for (size_t i = 0; i < BD_COUNT(page_files); i++)
        if (strlen(page_files[i].name) == size && memcmp(page_files[i].name, name, size) == 0)
            return (const char *)page_files[i].text;
    return NULL;
}

// In page.html, {{title}}, {{scene}} and {{NAME OF A FILE}} stand for those.
void bd_page_write(const char *title, const bd_text *scene, bd_text *out) {
    out->failed |= scene->failed;
    const char *at = find_file("page.html", strlen("page.html"));
    for (const char *open; (open = strstr(at, "{{")) != NULL; at = strstr(open, "}}") + 2) {
        bd_text_append(out, at, (size_t)(open - at));
        const char *name = open + 2, *file = find_file(name, strcspn(name, "}"));
        if (file)
            bd_text_add(out, file);
        else if (strncmp(name, "title}", strlen("title}")) == 0)
            add_html_text(out, title);
        else
            bd_text_append(out, scene->data, scene->size);
    }
    bd_text_add(out, at);
}

void bd_add_base64(bd_text *out, const void *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = data;
    bd_text_add(out, "\"");
    for (size_t at = 0; at < size && !out->failed; at += 3) {
        const size_t count = BD_MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        bd_text_append(out, group, 4);
    }
    bd_text_add(out, "\"");
}

// ---- Expressions -------------------------------------------------------------------------------

const char *bd_script_scalar(bd_scalar scalar) {
    static const char *const names[] = {[BD_SCALAR_BOOL] = "bool",
                                        [BD_SCALAR_I32] = "i32",
                                        [BD_SCALAR_U32] = "u32",
                                        [BD_SCALAR_F32] = "f32",
                                        [BD_SCALAR_F16] = "f16",
                                        [BD_SCALAR_ABSTRACT_INT] = "abstractInt",
                                        [BD_SCALAR_ABSTRACT_FLOAT] = "abstractFloat"};
    return names[scalar];
}

static bool is_integer(bd_scalar scalar) {
    return scalar == BD_SCALAR_I32 || scalar == BD_SCALAR_U32 || scalar == BD_SCALAR_ABSTRACT_INT;
}

// What is written as a call that is also given the result's type, because it depends on a sign, a
// width or a precision.
static const char *find_typed_function(const bd_term *term) {
    static const struct {
        const char *name, *for_integers, *for_reals;
    } table[] = {{"/", "divide", NULL},
                 {"%", "remainder", "realRemainder"},
                 {"<<", "shiftLeft", NULL},
                 {">>", "shiftRight", NULL},
                 {"bitcast", "bitcast", "bitcast"},
                 {"extractBits", "extractBits", NULL}};
    for (size_t i = 0; i < BD_COUNT(table); i++)
        if (strcmp(term->name, table[i].name) == 0)
            return is_integer(term->scalar) ? table[i].for_integers : table[i].for_reals;
    return NULL;
}

static void add_operation(bd_text *out, const bd_term *term) {
    const char *typed = find_typed_function(term);
    if (typed || term->kind == BD_TERM_FUNCTION) {
        bd_text_format(out, "wgsl.%s(", typed ? typed : term->name);
        for (size_t i = 0; i < term->operand_count; i++) {
            bd_text_add(out, i > 0 ? ", " : "");
            bd_add_script_term(out, &term->operands[i]);
        }
        if (typed)
            bd_text_format(out, ", %s", bd_script_scalar(term->scalar));
        bd_text_add(out, ")");
    } else if (term->operand_count == 2) {
        // The evaluator works out both sides of && and ||, so a side without a value counts here too.
        const bool logical = strcmp(term->name, "&&") == 0 || strcmp(term->name, "||") == 0;
        bd_add_script_term(out, &term->operands[0]);
        bd_text_format(out, " %s ", term->name + logical);
        bd_add_script_term(out, &term->operands[1]);
    } else {
        bd_text_add(out, term->kind == BD_TERM_OPERATOR ? term->name : "");
        bd_add_script_term(out, &term->operands[0]);
    }
}

// Integers are BigInts, which divide and overflow as WGSL's do once they are fitted to their type.
void bd_add_script_term(bd_text *out, const bd_term *term) {
    if (term->kind == BD_TERM_TIME) {
        bd_text_add(out, "f32(t)");
    } else if (term->kind == BD_TERM_NUMBER && is_integer(term->scalar)) {
        bd_text_format(out, "%" PRId64 "n", term->number.integer);
    } else {
        bd_text_format(out, "%s(", bd_script_scalar(term->scalar));
        if (term->kind == BD_TERM_NUMBER)
            bd_add_number(out, term->scalar, term->number);
        else
            add_operation(out, term);
        bd_text_add(out, ")");
    }
}
