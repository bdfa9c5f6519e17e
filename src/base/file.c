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

static void forget(bd_draft *draft) {
    bd_text_free(&draft->path);
    bd_text_free(&draft->destination);
    *draft = (bd_draft){0};
}

static int create_beside_destination(bd_draft *draft) {
    const char *destination = draft->destination.data;
    int error = EEXIST;
    for (unsigned attempt = 0; error == EEXIST; attempt++) {
        draft->path.size = 0;
        bd_text_append(&draft->path, destination, (size_t)(bd_os_file_name(destination) - destination));
        bd_text_format(&draft->path, ".bindery-%lu-%u.part", bd_os_process_id(), attempt);
        error = draft->path.failed ? ENOMEM : bd_os_create(draft->path.data);
    }
    return error;
}

int bd_draft_begin(bd_draft *draft, const char *path) {
    *draft = (bd_draft){0};
    int error = bd_os_find_destination(path, &draft->destination, &draft->kind);
    if (!error && draft->kind == BD_DESTINATION_STREAM) {
        bd_text_add(&draft->path, path);
        error = draft->path.failed ? ENOMEM : 0;
    } else if (!error)
        error = create_beside_destination(draft);
    if (error)
        forget(draft);
    return error;
}

int bd_draft_commit(bd_draft *draft) {
    const int error =
        draft->kind == BD_DESTINATION_STREAM ? 0 : bd_os_replace(draft->path.data, draft->destination.data);
    if (error)
        bd_draft_discard(draft);
    forget(draft);
    return error;
}

void bd_draft_discard(bd_draft *draft) {
    if (draft->path.data && draft->kind != BD_DESTINATION_STREAM)
        remove(draft->path.data);
    forget(draft);
}

// Appending suits an empty draft, and keeps what a stream holds already.
static int append(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "ab");
    if (!file)
        return errno;
    const int error = size == 0 || fwrite(data, 1, size, file) == size ? 0 : errno;
    return fclose(file) == 0 || error ? error : errno;
}

int bd_file_replace(const char *path, const void *data, size_t size) {
    bd_draft draft;
    int error = bd_draft_begin(&draft, path);
    if (!error)
        error = append(draft.path.data, data, size);
    if (!error)
        return bd_draft_commit(&draft);
    bd_draft_discard(&draft);
    return error;
}
