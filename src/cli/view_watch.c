// Paths are polled, which sees a save by renaming and works on every file system.
#include "cli/view_watch.h"

#include "base/file.h"

#include <string.h>

enum { LARGEST_SHADER = 16 << 20, MOST_WAITS = 10 };
static const double poll_seconds = 0.03, quiet_seconds = 0.01;

void bd_watch_file(bd_watch *watch, const char *path) {
    const bd_watched file = {bd_arena_string(&watch->paths, path, strlen(path)), bd_os_file_stamp(path)};
    if (!file.path || !BD_ARRAY_PUSH(&watch->paths.allocator, watch->files, file))
        fprintf(stderr, "%s: warning: there is no memory to watch this file\n", path);
}

// A pipe has no stamp, and must keep its text for the real reading.
static const char *watch_and_read(void *user, const char *path, size_t *size) {
    bd_watch *watch = user;
    bd_watch_file(watch, path);
    watch->text.size = 0;
    if (!bd_os_file_stamp(path).modified || bd_file_read(path, LARGEST_SHADER, &watch->text) != 0)
        return NULL;
    *size = watch->text.size;
    return *size > 0 ? watch->text.data : "";
}

void bd_watch_shader(bd_watch *watch, const bd_module_desc *shader) {
    bd_watch_free(watch);
    bd_module_desc probe = *shader;
    probe.read = watch_and_read;
    probe.user = watch;
    bd_module_destroy(bd_module_create(&probe));
}

static bool restamp(bd_watch *watch) {
    bool changed = false;
    for (size_t i = 0; i < watch->files.count; i++) {
        bd_watched *file = &watch->files.items[i];
        const bd_file_stamp stamp = bd_os_file_stamp(file->path);
        changed |= memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
        file->stamp = stamp;
    }
    return changed;
}

bool bd_watch_changed(bd_watch *watch) {
    const double now = bd_os_seconds();
    if (now < watch->looked + poll_seconds)
        return false;
    watch->looked = now;
    if (!restamp(watch))
        return false;
    int waits = 0;
    do
        bd_os_sleep(quiet_seconds);
    while (restamp(watch) && ++waits < MOST_WAITS);
    return true;
}

void bd_watch_free(bd_watch *watch) {
    BD_ARRAY_FREE(&watch->paths.allocator, watch->files);
    bd_text_free(&watch->text);
    bd_arena_free(&watch->paths);
    *watch = (bd_watch){0};
}
