// A scene on the GPU: its pipelines, buffers and textures.
#ifndef BD_CLI_VIEW_STAGING_H
#define BD_CLI_VIEW_STAGING_H

#include "cli/scene.h"

#include <bindery/app.h>

typedef struct bd_staged {
    bd_slot slot;
    bd_buffer buffer;
    bd_texture texture;
    bd_sampler sampler;
} bd_staged;

typedef struct bd_staging {
    bd_gpu *gpu;
    bd_scene *scene;
    bd_shader shader;
    bd_texture depth;
    bd_pipeline *pipelines; // For each step.
    bd_staged *objects;     // For each resource. One that is linked and not copied has only its slot.
} bd_staging;

// Takes over the scene. After a failure, which the GPU layer reports, `staging` is all zero.
bool bd_staging_create(bd_staging *staging, bd_gpu *gpu, bd_scene *scene);
void bd_staging_destroy(bd_staging *staging);

// Takes over what shaders have written in `earlier`, if every such variable is still there with its
// name, type and size. True if so.
bool bd_staging_inherit(bd_staging *staging, bd_staging *earlier);

// Puts every buffer and storage texture back as it was before the first frame.
bool bd_staging_restart(bd_staging *staging);

// Whether a change of the target's size loses what shaders have written.
bool bd_staging_follows_target(const bd_staging *staging);

// Records a frame. Without `computing` it only draws.
void bd_staging_record(bd_staging *staging, bd_frame *frame, const bd_feeds *feeds, bool computing);

#endif
