#include "docs/markdown.h"

#include <string.h>

#define FENCE "```"
#define NOTE "<!-- test: "

bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

char *take_line(const char **text) {
    if (!**text)
        return NULL;
    char *line = bd_test_format("%.*s", (int)strcspn(*text, "\r\n"), *text);
    *text += strcspn(*text, "\n");
    *text += **text == '\n';
    return line;
}

const char *beside_page(const char *page, const char *path) {
    const char *slash = strrchr(page, '/');
    return bd_test_format("%.*s%s", slash ? (int)(slash + 1 - page) : 0, page, path);
}

const char *find_link(const char *text, const char **rest) {
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (!in_code && starts_with(text, "](")) {
            const size_t size = strcspn(text + 2, " )");
            *rest = text + 2 + size;
            return bd_test_format("%.*s", (int)size, text + 2);
        }
    }
    return NULL;
}

// Ends `text` after its first word, and returns the rest.
static const char *split_word(char *text) {
    char *space = strchr(text, ' ');
    if (!space)
        return "";
    *space = '\0';
    return space + 1;
}

static const char *read_block(const char **source, int *number, const char *place) {
    const char *text = "";
    for (const char *line; (line = take_line(source));) {
        ++*number;
        if (starts_with(line + strspn(line, " "), FENCE))
            return text;
        text = bd_test_format("%s%s\n", text, line);
    }
    fail_msg("%s: the block never ends", place);
    return text;
}

const piece *read_page(const char *path) {
    const char *source = bd_test_read(path, NULL);
    piece *first = NULL, **end = &first;
    int number = 0, last_filled = 0;
    for (char *line; (line = take_line(&source));) {
        number++;
        const size_t indent = strspn(line, " ");
        line += indent;
        if (!*line)
            continue;
        piece *made = bd_test_allocate(sizeof *made);
        *made = (piece){.place = bd_test_format("%s:%d", path, number), .word = "", .name = "", .text = line};
        if (starts_with(line, FENCE)) {
            made->kind = PIECE_BLOCK;
            made->name = split_word(line);
            made->word = line + strlen(FENCE);
            made->text = read_block(&source, &number, made->place);
        } else if (starts_with(line, NOTE) && ends_with(line, " -->")) {
            line[strlen(line) - strlen(" -->")] = '\0';
            made->kind = PIECE_NOTE;
            made->word = line + strlen(NOTE);
            made->text = split_word(line + strlen(NOTE));
        } else if (indent >= 4 && number > last_filled + 1) {
            fail_msg("%s: indented code is not tested; put it in a fenced block", made->place);
        }
        last_filled = number;
        *end = made;
        end = &made->next;
    }
    return first;
}
