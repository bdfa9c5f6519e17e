// Reading whole files, and writing them so that a failure leaves the earlier file whole.
// Calls that give an int give 0 or an errno value.
#ifndef BD_BASE_FILE_H
#define BD_BASE_FILE_H

#include "base/os.h"

// Appends the file's bytes to `contents`. Gives EFBIG past `limit` bytes.
int bd_file_read(const char *path, size_t limit, bd_text *contents);

// Writes a draft, and puts it in place.
int bd_file_replace(const char *path, const void *data, size_t size);

// A file that is written beside its destination and then renamed. A symbolic link stays, and the
// file behind it is replaced. A stream such as /dev/stdout is its own draft.
typedef struct bd_draft {
    bd_text path; // Write here.
    bd_text destination;
    bd_destination kind;
} bd_draft;

// Makes an empty draft under a name that no other has. After a failure `draft` is all zero.
int bd_draft_begin(bd_draft *draft, const char *path);

// Either of these ends the draft. An all-zero one may be discarded.
int bd_draft_commit(bd_draft *draft);
void bd_draft_discard(bd_draft *draft);

#endif
