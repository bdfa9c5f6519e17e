#include "cli/wish.h"

#include "base/nearest.h"
#include "wgsl/unicode.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const bd_allocator heap = {0};

static const char *const tag_names[] = {"default", "range", "color",    "nearest",   "repeat",   "texture",
                                        "count",   "link",  "vertices", "instances", "topology", "blend",
                                        "depth",   "clear", "dispatch", "steps",     "once"};

// ---- Messages ----------------------------------------------------------------------------------

bd_origin bd_origin_at(const bd_module *module, const char *at) {
    uint32_t line = 1;
    for (const char *before = module->source; before < at; before++)
        line += *before == '\n';
    return bd_module_origin(module, line);
}

// As `file:line:column`.
static bd_message locate(const bd_module *module, const char *at) {
    uint32_t column = 1;
    for (const char *after = at; after > module->source && after[-1] != '\n'; after--)
        column += !bd_utf8_continues(after[-1]);
    const bd_origin origin = bd_origin_at(module, at);
    bd_message place;
    bd_explain(&place, "%s:%u:%u", origin.file, (unsigned)origin.file_line, (unsigned)column);
    return place;
}

bool bd_fail_at(const bd_module *module, bd_place place, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const bd_message where = locate(module, module->source + place.offset);
    return bd_cli_fail(where.text, "%s", message);
}

bool bd_fail_wish(const bd_module *module, const bd_wish *wish, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (!wish->at)
        return bd_cli_fail(NULL, "%s %.100s: %s", wish->word, wish->text, message);
    const bd_place place = {.offset = (uint32_t)(wish->at - module->source)};
    return bd_fail_at(module, place, "@%s: %s", wish->word, message);
}

// ---- Tags --------------------------------------------------------------------------------------

// The first `stop` that is outside all brackets, or `end`.
static const char *find_outside_brackets(const char *at, const char *end, char stop) {
    for (int depth = 0; at < end && (*at != stop || depth > 0); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

// tag: '@' letter+ ('(' text ')')?
typedef struct tag {
    const char *at, *name_end, *text, *text_end, *end;
    const char *known; // Its entry among the names, or NULL.
} tag;

// Finds the next tag after `found`, which starts out all zero but for `end`.
static bool next_tag(tag *found, const char *end) {
    const char *at = found->end ? memchr(found->end, '@', (size_t)(end - found->end)) : NULL;
    if (!at)
        return false;
    const char *after = at + 1;
    while (after < end && (isalpha((unsigned char)*after) || *after == '_'))
        after++;
    *found = (tag){at, after, after, after, after, NULL};
    if (after < end && *after == '(') {
        found->text = after + 1;
        found->text_end = find_outside_brackets(found->text, end, ')');
        found->end = found->text_end + (found->text_end < end);
    }
    const size_t size = (size_t)(after - at - 1);
    for (size_t i = 0; i < BD_COUNT(tag_names); i++)
        if (strlen(tag_names[i]) == size && memcmp(tag_names[i], at + 1, size) == 0)
            found->known = tag_names[i];
    return true;
}

// Returns where the comment ends, with `start` ready for next_tag.
static const char *open_comment(const bd_module *module, bd_place place, tag *start) {
    size_t size;
    *start = (tag){.end = bd_module_comment(module, place, &size)};
    return start->end ? start->end + size : NULL;
}

bd_wish bd_find_tag(const bd_module *module, bd_place place, const char *name) {
    tag found;
    for (const char *end = open_comment(module, place, &found); next_tag(&found, end);)
        if (found.known && strcmp(found.known, name) == 0)
            return (bd_wish){found.text, (size_t)(found.text_end - found.text), name, found.at};
    return (bd_wish){0};
}

void bd_check_tags(const bd_module *module, bd_place place) {
    tag found;
    for (const char *end = open_comment(module, place, &found); next_tag(&found, end);) {
        bd_nearest nearest = {.wanted = found.at + 1, .wanted_size = (size_t)(found.name_end - found.at - 1)};
        for (size_t i = 0; i < BD_COUNT(tag_names) && !found.known; i++)
            bd_nearest_offer(&nearest, tag_names[i]);
        if (!nearest.best)
            continue;
        const bd_message where = locate(module, found.at);
        fprintf(stderr, "%s: warning: '@%.*s' means nothing; did you mean '@%s'?\n", where.text,
                (int)nearest.wanted_size, nearest.wanted, nearest.best);
    }
}

// One space stands for each run of blanks, and for the slashes or stars that lead a line.
static void add_words(bd_text *out, const char *at, const char *end) {
    for (bool leading = false; at < end; at++) {
        leading = *at == '\n' || (leading && strchr(" \t/*", *at));
        if (!leading && !isspace((unsigned char)*at))
            bd_text_append(out, at, 1);
        else if (out->size > 0 && out->data[out->size - 1] != ' ')
            bd_text_add(out, " ");
    }
}

void bd_add_note(bd_text *out, const bd_module *module, bd_place place) {
    tag found;
    const char *end = open_comment(module, place, &found), *at = found.end;
    while (next_tag(&found, end)) {
        add_words(out, at, found.known ? found.at : found.end);
        at = found.end;
    }
    if (at)
        add_words(out, at, end);
}

bd_wish bd_find_wish(const bd_scene *scene, bd_option_kind kind, const char *name, bd_place place,
                     bool general) {
    const char *flag = bd_options_table[kind].flag;
    const bd_choice *best = NULL;
    for (size_t i = 0; i < scene->request->choices.count; i++) {
        const bd_choice *choice = &scene->request->choices.items[i];
        if (choice->kind == kind &&
            (*choice->name ? strcmp(choice->name, name) == 0 : general && !(best && *best->name)))
            best = choice;
    }
    return best ? (bd_wish){best->value, strlen(best->value), flag, NULL}
                : bd_find_tag(scene->module, place, flag + strlen("--"));
}

// ---- Values ------------------------------------------------------------------------------------

static bool add_value(bd_values *values, const bd_module *module, const char *text, size_t size,
                      bd_message *why) {
    if (strspn(text, " \t") >= size)
        return bd_explain(why, "value %zu is missing", values->numbers.count + 1);
    if (!BD_ARRAY_RESERVE(&heap, values->numbers, 1) || !BD_ARRAY_RESERVE(&heap, values->varying, 1))
        return bd_explain(why, "out of memory");
    bd_message reason;
    bd_expression *expression =
        bd_expression_create(&(bd_expression_desc){.text = text, .size = size, .module = module}, &reason);
    if (!expression)
        return bd_explain(why, "in '%.*s': %s", (int)BD_MIN(size, 100), text, reason.text);
    double *number = &values->numbers.items[values->numbers.count];
    *number = 0;
    const size_t position = values->numbers.count++;
    if (expression->root.kind != BD_TERM_NUMBER) {
        values->varying.items[values->varying.count++] = (bd_varying_value){position, expression};
        return true;
    }
    const bool evaluated = bd_expression_evaluate(expression, 0, number);
    bd_expression_destroy(expression);
    return evaluated || bd_explain(why, "out of memory");
}

bool bd_values_read(bd_values *values, const bd_module *module, const char *text, size_t size,
                    bd_message *why) {
    for (const char *end = text + size, *comma;; text = comma + 1) {
        comma = find_outside_brackets(text, end, ',');
        if (!add_value(values, module, text, (size_t)(comma - text), why))
            return false;
        if (comma == end)
            return true;
    }
}

void bd_values_free(bd_values *values) {
    for (size_t i = 0; i < values->varying.count; i++)
        bd_expression_destroy(values->varying.items[i].expression);
    BD_ARRAY_FREE(&heap, values->numbers);
    BD_ARRAY_FREE(&heap, values->varying);
}

static bool copy_constants(const bd_values *values, double *numbers, size_t least, size_t most,
                           bd_message *why) {
    const size_t count = values->numbers.count;
    if (count < least || count > most)
        return bd_explain(why, "expected %s%zu value%s, but got %zu", least < most ? "up to " : "", most,
                          most == 1 ? "" : "s", count);
    if (values->varying.count > 0)
        return bd_explain(why, "this cannot depend on 't'");
    for (size_t i = 0; i < count; i++)
        numbers[i] = values->numbers.items[i];
    return true;
}

bool bd_wish_numbers(const bd_module *module, const bd_wish *wish, double *numbers, size_t least,
                     size_t most) {
    if (!wish->text)
        return true;
    bd_values values = {0};
    bd_message why;
    const bool read = bd_values_read(&values, module, wish->text, wish->size, &why) &&
                      copy_constants(&values, numbers, least, most, &why);
    bd_values_free(&values);
    return read || bd_fail_wish(module, wish, "%s", why.text);
}

bool bd_wish_counts(const bd_module *module, const bd_wish *wish, uint32_t *counts, size_t most,
                    uint32_t floor) {
    double numbers[3] = {1, 1, 1};
    most = BD_MIN(most, BD_COUNT(numbers));
    if (!bd_wish_numbers(module, wish, numbers, 1, most))
        return false;
    for (size_t i = 0; wish->text && i < most; i++) {
        if (numbers[i] < floor || numbers[i] > UINT32_MAX || numbers[i] != trunc(numbers[i]))
            return bd_fail_wish(module, wish, "expected a whole number from %u to 4294967295, but got %.10g",
                                (unsigned)floor, numbers[i]);
        counts[i] = (uint32_t)numbers[i];
    }
    return true;
}

bool bd_wish_word(const bd_module *module, const bd_wish *wish, const char *const *names, size_t *position) {
    if (!wish->text)
        return true;
    char list[256] = "";
    for (size_t i = 0; names[i]; i++) {
        if (strlen(names[i]) == wish->size && memcmp(names[i], wish->text, wish->size) == 0) {
            *position = i;
            return true;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i > 0 ? ", " : "", names[i]);
    }
    return bd_fail_wish(module, wish, "expected one of %s", list);
}
