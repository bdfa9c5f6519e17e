// What to run, worked out from a shader, its comments and the options. `view` runs a scene on the
// GPU and `export` writes it into a page, and neither decides anything for itself.
#ifndef BD_CLI_SCENE_H
#define BD_CLI_SCENE_H

#include "base/arena.h"
#include "cli/request.h"

#include <bindery/expression.h>

// What is fed by name in every frame. Each has up to four components.
typedef enum bd_feed {
    BD_FEED_TIME,
    BD_FEED_DELTA_TIME,
    BD_FEED_FRAME,
    BD_FEED_RESOLUTION,
    BD_FEED_MOUSE,
    BD_FEED_COUNT
} bd_feed;

typedef struct bd_feeds {
    double values[BD_FEED_COUNT][4];
} bd_feeds;

// What stands behind one variable of the shader.
typedef struct bd_resource {
    const bd_binding *binding;
    bool used;

    // The resource that holds its contents: itself, unless it is linked. A linked one is `copied`
    // if some step uses both; it then has memory of its own, filled after each step that writes.
    struct bd_resource *owner;
    bool copied;

    // A buffer or immediate. For storage these are the bytes to start with; only an owner has them.
    unsigned char *data;
    size_t size;

    // A texture.
    const char *file;
    uint32_t extent[2]; // Of a storage texture; 0 if it follows the target.

    bool unfiltered;      // A texture that cannot be filtered, or a sampler that meets one.
    bool nearest, repeat; // A sampler.
} bd_resource;

// A scalar that changes from frame to frame.
typedef struct bd_driver {
    bd_resource *resource; // An owner.
    bd_field field;
    bd_expression *expression; // If NULL, it takes a component of a feed.
    bd_feed feed;
    uint32_t component;
} bd_driver;

// Bytes of a storage buffer's `data` that were set, in whole words.
typedef struct bd_patch {
    const bd_resource *resource;
    size_t offset, size;
    bool sent;
} bd_patch;

// A dispatch, or the draw.
typedef struct bd_step {
    const bd_entry_point *entries[2]; // A compute entry point; or the vertex and the fragment one.
    size_t entry_count;
    bd_resource **resources; // What they use.
    size_t resource_count;
    bool once;
    uint32_t repeats;       // How often it runs in a frame.
    uint32_t workgroups[3]; // All 0 means enough to cover the target.
} bd_step;

typedef struct bd_override_choice {
    bool given;
    double value;
} bd_override_choice;

// Which of two fragments at one pixel stays. The depth buffer starts as far as can be.
typedef enum bd_depth_test { BD_DEPTH_NONE, BD_DEPTH_LESS, BD_DEPTH_GREATER } bd_depth_test;

// In the order of bd_blend, of WebGPU's topologies and of bd_depth_test. Each list ends in NULL.
extern const char *const bd_blend_names[], *const bd_topology_names[], *const bd_depth_names[];

typedef struct bd_scene {
    bd_arena arena;
    const bd_request *request;
    bd_module *module; // The user's shader, and after it any stage that it lacks.

    bd_resource *resources; // For each binding, and then each immediate.
    size_t resource_count;
    bd_override_choice *overrides; // For each of the module's.
    BD_ARRAY(bd_driver) drivers;
    BD_ARRAY(bd_patch) patches;

    bd_step *steps; // The last is the draw.
    size_t step_count;
    uint32_t vertices, instances;
    size_t topology, blend, depth; // Positions among the names.
    double clear[3];
} bd_scene;

// ---- scene.c -----------------------------------------------------------------------------------

// NULL after printing what is wrong. When `reloading`, a value or variable that the shader no longer
// has is only a warning. The request must last as long as the scene.
bd_scene *bd_scene_create(const bd_request *request, bool reloading);
void bd_scene_destroy(bd_scene *scene);

// Zeroed memory that lasts as long as the scene; NULL after printing that there is none.
void *bd_scene_allocate(bd_scene *scene, size_t count, size_t size);

bool bd_step_uses(const bd_step *step, const bd_resource *resource);

// ---- scene_resources.c -------------------------------------------------------------------------

// Finds what feeds each variable that the steps use.
bool bd_scene_plan_resources(bd_scene *scene);

// Whether shaders write to it.
bool bd_binding_is_written(const bd_binding *binding);

// ---- scene_values.c ----------------------------------------------------------------------------

// Gives the fed names their drivers, and everything else the default from its comment.
bool bd_scene_set_defaults(bd_scene *scene);

// Sets a path or an override from comma-separated expressions.
bool bd_scene_set(bd_scene *scene, const char *path, const char *values, bd_message *why);

// NULL if there is none of that name.
const bd_override *bd_scene_find_override(const bd_scene *scene, const char *name);

// Writes every driver's value for one frame. One that has no value then keeps its last.
void bd_scene_drive(bd_scene *scene, const bd_feeds *feeds);

// As a shader would name it: `delta_time`.
const char *bd_feed_name(bd_feed feed);

// A variable, or a part of one down to a vector.
typedef struct bd_part {
    const char *path;
    bd_field field;
    bd_place place; // Of the innermost member or variable that it is, or is part of.
    bool declared;  // It is all of that member or variable.
    bool column;    // Of a matrix.
} bd_part;

// Visits each part after those inside it, until `visit` returns false. In storage, an array is one part.
bool bd_walk_parts(const bd_binding *binding, bool (*visit)(const bd_part *part, void *user), void *user);

#endif
