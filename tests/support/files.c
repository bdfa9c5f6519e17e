#include "support/support.h"

#include "base/file.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Blocks stay on a list, so that a leak checker sees them as still in use.
typedef union block {
    union block *next;
    max_align_t alignment;
} block;

static block *blocks;
static char *scratch_root;

void *bd_test_allocate(size_t size) {
    block *made = calloc(1, sizeof *made + size);
    if (!made)
        abort();
    made->next = blocks;
    blocks = made;
    return made + 1;
}

static char *keep(bd_text *text) {
    assert_false(text->failed);
    char *copy = bd_test_allocate(text->size + 1);
    if (text->size)
        memcpy(copy, text->data, text->size);
    bd_text_free(text);
    return copy;
}

char *bd_test_format(const char *format, ...) {
    bd_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    bd_text_format_list(&text, format, arguments);
    va_end(arguments);
    return keep(&text);
}

void bd_test_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        fail_msg("%s:%d: expected \"%s\" in:\n%s", file, line, part, text ? text : "NULL");
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *bd_test_folder(void) {
    if (!scratch_root) {
        const char *temporary = getenv("TMPDIR");
        scratch_root = mkdtemp(bd_test_format("%s/bindery-XXXXXX", temporary ? temporary : "/tmp"));
        assert_non_null(scratch_root);
        atexit(remove_scratch);
    }
    const char *folder = mkdtemp(bd_test_format("%s/XXXXXX", scratch_root));
    assert_non_null(folder);
    return folder;
}

const char *bd_test_write(const char *folder, const char *name, const char *text) {
    const char *path = bd_test_format("%s/%s", folder, name);
    const int error = bd_file_replace(path, text, strlen(text));
    if (error)
        fail_msg("cannot write %s: %s", path, strerror(error));
    return path;
}

char *bd_test_read(const char *path, size_t *size) {
    bd_text text = {0};
    const int error = bd_file_read(path, SIZE_MAX, &text);
    if (error)
        fail_msg("cannot read %s: %s", path, strerror(error));
    if (size)
        *size = text.size;
    return keep(&text);
}

bool bd_test_exists(const char *path) {
    return access(path, F_OK) == 0;
}

size_t bd_test_count_files(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) {
        fail_msg("cannot list %s", folder);
        return 0;
    }
    size_t count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2; // "." and ".."
}

void bd_test_skip(const char *format, ...) {
    bd_message reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    print_message("Skipped: %s\n", reason.text);
    skip();
}

const char *bd_test_need(const char *program) {
    const char *search = getenv("PATH");
    while (search && *search) {
        const size_t size = strcspn(search, ":");
        const char *path = bd_test_format("%.*s/%s", (int)size, search, program);
        if (access(path, X_OK) == 0)
            return path;
        search += size + (search[size] == ':');
    }
    bd_test_skip("%s is not installed", program);
    return NULL;
}
