// Every call to the operating system that ISO C lacks. Those that give an int give 0 or an errno value.
#ifndef BD_BASE_OS_H
#define BD_BASE_OS_H

#include "base/text.h"

#include <stdio.h>

// From an arbitrary start, and never backwards.
double bd_os_seconds(void);
void bd_os_sleep(double seconds);

bool bd_os_is_terminal(FILE *stream);
unsigned long bd_os_process_id(void);

// Appends what has arrived on standard input, without waiting. False once no more can come.
bool bd_os_read_input(bd_text *text);

// ---- Files -------------------------------------------------------------------------------------

// Any save changes one of these, also a save by renaming. All zero if `path` is no regular file.
typedef struct bd_file_stamp {
    uint64_t size, modified, identity;
} bd_file_stamp;

bd_file_stamp bd_os_file_stamp(const char *path);

typedef enum bd_destination {
    BD_DESTINATION_NEW,
    BD_DESTINATION_FILE,
    BD_DESTINATION_STREAM, // A device, pipe or open descriptor: it can be written, but not replaced.
} bd_destination;

// What writing to `path` would reach, through any links. It fails for a folder or a read-only file.
int bd_os_find_destination(const char *path, bd_text *found, bd_destination *kind);

// Makes an empty file, or gives EEXIST.
int bd_os_create(const char *path);

// Renames in one step. A file that is replaced passes on its permissions.
int bd_os_replace(const char *from, const char *to);

// The part of a path after its last separator.
const char *bd_os_file_name(const char *path);

// ---- Threads and other programs ----------------------------------------------------------------

typedef struct bd_thread bd_thread;

// NULL if it cannot start. The thread receives no signals, so a broken pipe is only an error there.
bd_thread *bd_os_thread_start(void (*run)(void *user), void *user);

// Waits for the thread and frees it. It may be NULL.
void bd_os_thread_join(bd_thread *thread);

typedef struct bd_child {
    intptr_t process;
    FILE *input; // The program's standard input. NULL when it is not running.
} bd_child;

// Starts `arguments[0]`, found on PATH, with no shell. The list ends in NULL.
int bd_os_child_start(bd_child *child, const char *const *arguments);

// Closes its input, or ends it at once if `abandon` is set, and waits. True if it exited with status 0.
bool bd_os_child_finish(bd_child *child, bool abandon);

#endif
