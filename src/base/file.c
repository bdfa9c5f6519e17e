#include "base/file.h"

#include <errno.h>
#include <stdio.h>

int bd_file_read(const char *path, size_t limit, bd_text *contents) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    setvbuf(file, NULL, _IONBF, 0);
    const size_t start = contents->size;
    int error = 0;
    while (!error && !feof(file)) {
        if (!bd_text_reserve(contents, 16 << 10)) {
            error = ENOMEM;
            break;
        }
        contents->size +=
            fread(contents->data + contents->size, 1, contents->capacity - contents->size - 1, file);
        contents->data[contents->size] = '\0';
        if (ferror(file))
            error = errno;
        else if (contents->size - start > limit)
            error = EFBIG;
    }
    fclose(file);
    return error;
}

int bd_file_replace(const char *path, const void *data, size_t size) {
    bd_text draft = {0};
    bd_text_format(&draft, "%s.part", path);
    if (draft.failed)
        return ENOMEM;
    FILE *file = fopen(draft.data, "wb");
    int error = file ? 0 : errno;
    if (file) {
        const bool written = fwrite(data, 1, size, file) == size;
        if (fclose(file) != 0 || !written || rename(draft.data, path) != 0) {
            error = errno;
            remove(draft.data);
        }
    }
    bd_text_free(&draft);
    return error;
}
