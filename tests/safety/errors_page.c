// Usage: errors_page check|write PAGE
// The manual's page of errors ends in a table of codes, which this makes from BD_ERRORS.
#include "base/file.h"
#include "base/text.h"

#include <bindery/error.h>
#include <stdio.h>
#include <string.h>

#define HEADING "| Code | What went wrong | The usual mend |\n"
#define ROW(code, fault, mend) "| `BD_ERROR_" #code "` | " fault " | " mend " |\n",

static const char *const LINES[] = {HEADING, "|---|---|---|\n", BD_ERRORS(ROW)};

// The fault, or NULL.
static const char *update(const char *path, bool write, bd_text *page, bd_text *fresh) {
    const char *table =
        bd_file_read(path, 1 << 20, page) == 0 && page->data ? strstr(page->data, HEADING) : NULL;
    if (!table)
        return "it cannot be read, or lacks the heading of the table";
    bd_text_append(fresh, page->data, (size_t)(table - page->data));
    for (size_t i = 0; i < sizeof LINES / sizeof *LINES; i++)
        bd_text_add(fresh, LINES[i]);
    if (fresh->failed)
        return "memory ran out";
    if (write)
        return bd_file_replace(path, fresh->data, fresh->size) == 0 ? NULL : "it cannot be written";
    return strcmp(page->data, fresh->data) == 0 ? NULL
                                                : "it is out of date; build the target update_errors_page";
}

int main(int argc, char **argv) {
    if (argc != 3)
        return fputs("usage: errors_page check|write PAGE\n", stderr), 2;
    bd_text page = {0}, fresh = {0};
    const char *fault = update(argv[2], strcmp(argv[1], "write") == 0, &page, &fresh);
    if (fault)
        fprintf(stderr, "%s: %s\n", argv[2], fault);
    bd_text_free(&page);
    bd_text_free(&fresh);
    return fault != NULL;
}
