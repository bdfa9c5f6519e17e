#include "docs/references.h"

#include "docs/markdown.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// As GitHub makes it: lower case, hyphens for spaces, and no other punctuation.
static const char *anchor_of(const char *heading) {
    char *anchor = bd_test_allocate(strlen(heading) + 1), *end = anchor;
    for (heading += strspn(heading, "# "); *heading; heading++)
        if (*heading == ' ' || *heading == '-')
            *end++ = '-';
        else if (is_name_character(*heading))
            *end++ = (char)tolower((unsigned char)*heading);
    return anchor;
}

static bool has_heading(const char *page, const char *anchor) {
    for (const piece *line = read_page(page); line; line = line->next)
        if (line->kind == PIECE_PROSE && line->text[0] == '#' && strcmp(anchor_of(line->text), anchor) == 0)
            return true;
    return false;
}

static bool resolves(const char *page, const char *link) {
    const size_t size = strcspn(link, "#");
    const char *path = size ? beside_page(page, bd_test_format("%.*s", (int)size, link)) : page;
    return strstr(link, "://") ||
           (bd_test_exists(path) && (!link[size] || has_heading(path, link + size + 1)));
}

// The public headers, with the error table expanded, and what generated headers add. One name a line.
static const char *known_names(void) {
    static const char script[] = "echo; grep -ohE '\\<(bd|BD)_\\w+' include/bindery/* src/codegen/*.c;"
                                 "sed -n 's/^ *X(\\([A-Z_]*\\),.*/BD_ERROR_\\1/p' include/bindery/error.h";
    static const char *names;
    if (!names)
        names = BD_SUCCEED("sh", "-ec", script).out;
    return names;
}

static int count_unknown_names(const piece *line) {
    int count = 0;
    for (const char *name = line->text; *name; name++) {
        size_t size = 0;
        while (is_name_character(name[size]))
            size++;
        // A name that ends in an underscore stands for a family.
        if ((starts_with(name, "bd_") || starts_with(name, "BD_")) &&
            !strstr(known_names(),
                    bd_test_format("\n%.*s%s", (int)size, name, name[size - 1] == '_' ? "" : "\n"))) {
            print_error("%s: Bindery has no %.*s\n", line->place, (int)size, name);
            count++;
        }
        name += size ? size - 1 : 0;
    }
    return count;
}

void check_references(const char *page) {
    int faults = 0;
    for (const piece *line = read_page(page); line; line = line->next) {
        if (line->kind != PIECE_PROSE)
            continue;
        faults += count_unknown_names(line);
        for (const char *rest = line->text, *link; (link = find_link(rest, &rest));) {
            if (!resolves(page, link)) {
                print_error("%s: the link to %s leads nowhere\n", line->place, link);
                faults++;
            }
        }
    }
    assert_int_equal(faults, 0);
}
