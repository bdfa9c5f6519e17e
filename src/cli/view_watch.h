// Noticing that a file was saved.
#ifndef BD_CLI_VIEW_WATCH_H
#define BD_CLI_VIEW_WATCH_H

#include "base/arena.h"
#include "base/memory.h"
#include "base/os.h"

#include <bindery/wgsl.h>

typedef struct bd_watched {
    const char *path;
    bd_file_stamp stamp;
} bd_watched;

// All zero watches nothing.
typedef struct bd_watch {
    bd_arena paths;
    BD_ARRAY(bd_watched) files;
    bd_text text;
    double looked; // When the files were last looked at.
} bd_watch;

// Watches every path that the shader reads or looks for, in place of what was watched. Call it
// before reading the shader, so that no save can fall between the two.
void bd_watch_shader(bd_watch *watch, const bd_module_desc *shader);
void bd_watch_file(bd_watch *watch, const char *path);

// True once for each save, when its writer has gone quiet. It is cheap enough for every frame.
bool bd_watch_changed(bd_watch *watch);
void bd_watch_free(bd_watch *watch);

#endif
