// The comment that belongs to a declaration.
#include <bindery/wgsl.h>

#include <string.h>

enum { LONGEST_LINE = 2000 }; // A minified source has no comments, and must not be searched for each name.

static const char *trim(const char *start, const char *end, size_t *size) {
    while (start < end && strchr(" \t\n/*!", *start))
        start++;
    while (end > start && strchr(" \t\n", end[-1]))
        end--;
    *size = (size_t)(end - start);
    return *size > 0 ? start : NULL;
}

// The start of the line that holds `at`, or NULL if that is far away or one of `stops` comes first.
static const char *line_start(const bd_module *module, const char *at, const char *stops) {
    for (size_t steps = 0; steps < LONGEST_LINE; steps++, at--) {
        if (at == module->source || at[-1] == '\n')
            return at;
        if (strchr(stops, at[-1]))
            break;
    }
    return NULL;
}

// A comment after a later declaration on the line is that one's.
static const char *comment_after(const char *at, size_t *size) {
    int depth = 0;
    bool ended = false;
    for (const char *start = at; *at && *at != '\n' && at - start < LONGEST_LINE; at++) {
        if (at[0] == '/' && at[1] == '/')
            return trim(at, at + strcspn(at, "\n"), size);
        if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            return end ? trim(at, end, size) : NULL;
        }
        if (ended && !strchr(" \t};", *at))
            break;
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        ended |= *at == ';' || *at == '{' || (*at == ',' && depth <= 0);
    }
    return NULL;
}

// Whether text holds only blanks, attributes and the words before a declaration's name.
static bool leads_declaration(const char *at, const char *end) {
    for (int depth = 0; at < end; at++) {
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        if (depth == 0 && strchr(":;{}/", *at))
            return false;
    }
    return true;
}

// What comes before a file's first line is its includer's.
static const char *comment_above(const bd_module *module, bd_place place, size_t *size) {
    const char *name = module->source + place.offset;
    // Stopping at an earlier declaration reads a long line only once for all of its names.
    const char *line = line_start(module, name, ":;{}"), *first = NULL, *end = NULL;
    if (!line || !leads_declaration(line, name))
        return NULL;
    for (const char *above;
         place.line > 1 && line > module->source && (above = line_start(module, line - 1, "")) != NULL;
         line = above, place.line--) {
        const char *text = above + strspn(above, " \t"), *text_end = line - 1;
        while (text_end > text && (text_end[-1] == ' ' || text_end[-1] == '\t'))
            text_end--;
        if (text[0] == '/' && text[1] == '/') {
            first = text;
            end = end ? end : text_end;
        } else if (!end && text_end - text >= 2 && memcmp(text_end - 2, "*/", 2) == 0) {
            for (first = end = text_end - 2; first > module->source && memcmp(first, "/*", 2) != 0;)
                first--;
            line = line_start(module, first, "");
            return line && line + strspn(line, " \t") == first ? trim(first, end, size) : NULL;
        } else if (end || *text != '@' || !leads_declaration(text, text_end)) {
            break;
        }
    }
    return first ? trim(first, end, size) : NULL;
}

const char *bd_module_comment(const bd_module *module, bd_place place, size_t *size) {
    *size = 0;
    if (place.offset >= module->source_size)
        return NULL;
    const char *after = comment_after(module->source + place.offset, size);
    return after ? after : comment_above(module, place, size);
}
