// A scene as the JavaScript object that an exported page runs.
#ifndef BD_CLI_EXPORT_SCENE_H
#define BD_CLI_EXPORT_SCENE_H

#include "cli/scene.h"

// `time` is that of the first frame. False after printing what is wrong.
bool bd_scene_write_script(const bd_scene *scene, double time, bd_text *out);

#endif
