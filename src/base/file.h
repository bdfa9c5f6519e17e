// Reading whole files, and writing them so that a failure leaves the earlier file whole.
#ifndef BD_BASE_FILE_H
#define BD_BASE_FILE_H

#include "base/text.h"

// Appends the file's bytes to `contents`. Returns 0, or an errno value: EFBIG past `limit` bytes.
int bd_file_read(const char *path, size_t limit, bd_text *contents);

// Writes beside `path` and then renames. Returns 0, or an errno value.
int bd_file_replace(const char *path, const void *data, size_t size);

#endif
