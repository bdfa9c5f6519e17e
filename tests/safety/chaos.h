// Random calls over the whole of gpu.h. Each object comes from a recipe that works, and each argument is
// now and then replaced by a wild one, so that most draws succeed and every check is still met.
#ifndef BD_TESTS_SAFETY_CHAOS_H
#define BD_TESTS_SAFETY_CHAOS_H

#include "support/support.h"

#include <bindery/app.h>

// Each is a recipe, and the place of the object that was last made from it.
// clang-format off
typedef enum chaos_place {
    ANY_BUFFER, OTHER_BUFFER, UNIFORMS, STORAGE, VERTICES, INDICES, ARGUMENTS, ODD_BUFFER, LARGE_BUFFER, IMPORTED_BUFFER,
    COLOR, SECOND_COLOR, MULTISAMPLED, DEPTH, STENCIL, PICTURE, LAYERS, VOLUME, IMAGE, INTEGERS, FOLLOWER,
    IMPORTED_TEXTURE, VIEW, OTHER_VIEW,
    LINEAR, NEAREST, COMPARING,
    PLAIN, TEXTURED, MESH, INSTANCED, SHADOW, SMOOTH, TWO_TARGETS, IMMEDIATE, SUPPLIED, LAYOUT_ONLY, COMPUTE,
    GROUP, OTHER_GROUP, OCCLUSION, TIMESTAMPS, READBACK, OTHER_READBACK, SHADER,
    PLACE_COUNT,
} chaos_place;

typedef enum chaos_variable {
    SCENE, OBJECT, LIST, SUMS, COUNTS, PHOTO, FILTER, SHADOWS, COMPARER, CANVAS, CUBE, PUSHED, VARIABLE_COUNT,
} chaos_variable;
// clang-format on

enum { CHAOS_SIDE = 16, CHAOS_DATA_SIZE = 4 << 20 };

typedef struct chaos_world {
    uint64_t random;
    uint64_t calls, draws, batched, dispatches; // The last three count what WebGPU accepted.
    uint64_t errors[UINT8_MAX];                 // By code.
    char unexplained[4096];                     // The first refusal that a check should have forestalled.

    WGPUDevice device;
    bd_gpu *gpu;
    size_t bytes_held;
    unsigned allocation_odds; // One allocation in this many fails; 0 for none.
    uint32_t *data;           // CHAOS_DATA_SIZE bytes of small numbers.
    uint64_t ids[PLACE_COUNT], stale[PLACE_COUNT];
    bd_slot slots[VARIABLE_COUNT];
    WGPUBindGroup raw_group;

    bd_frame *frame, *old_frame;
    WGPUCommandEncoder encoder; // The user's own, if the frame has one.
    bd_pass pass, old_pass;
    chaos_place pipeline; // One that suits the open pass.
    WGPURenderPassEncoder adopted;
    bool in_pass;
    bool lost;    // The test has destroyed the device.
    bool excused; // Raw access in this frame may have done what only WebGPU can refuse.
    uint64_t frame_dispatches;
} chaos_world;

void chaos_open(chaos_world *world, WGPUDevice device, uint64_t seed);
void chaos_run(chaos_world *world, uint64_t calls);
void chaos_close(chaos_world *world);

// ---- Between the parts -------------------------------------------------------------------------

#define CALL(call) (world->calls++, call)
#define ONE_OF(...)      \
    ((const uint64_t[]){ \
        __VA_ARGS__})[below(world, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))]
#define HANDLE(Type, place) ((Type){some_id(world, place)})

uint32_t below(chaos_world *world, size_t limit);
bool one_in(chaos_world *world, unsigned odds);
chaos_place between(chaos_world *world, chaos_place first, chaos_place last);

// Each gives what it is given, or now and then something wild.
bool is_wild(chaos_world *world);
uint64_t some_size(chaos_world *world, uint64_t usual);
uint32_t some_number(chaos_world *world, uint32_t usual);
uint32_t some_enum(chaos_world *world, uint32_t usual);
float some_real(chaos_world *world, float usual);
uint64_t some_id(chaos_world *world, chaos_place place);
const char *some_name(chaos_world *world, const char *usual);
const void *some_data(chaos_world *world);
const bd_slot *some_slot(chaos_world *world, chaos_variable variable);
bd_range some_range(chaos_world *world, chaos_place place);
bd_region some_region(chaos_world *world);

extern const WGPUBindGroupLayoutEntry CHAOS_SUPPLIED_ENTRY;
void chaos_make(chaos_world *world, chaos_place place);
void chaos_destroy(chaos_world *world, chaos_place place);
void chaos_use_resources(chaos_world *world);
void chaos_use_shader(chaos_world *world);
void chaos_begin_pass(chaos_world *world);
void chaos_end_pass(chaos_world *world);
void chaos_use_pass(chaos_world *world);
void chaos_draw(chaos_world *world);

#endif
