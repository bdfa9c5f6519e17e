// A shader that paints a rectangle of one colour, and short ways to draw and compute with the rig.
#ifndef BD_TESTS_GPU_PATCH_H
#define BD_TESTS_GPU_PATCH_H

#include "gpu/rig.h"

#define PATCH_DECLARATIONS                                                            \
    "struct Patch { box: vec4f, color: vec4f, depth: f32 }\n"                         \
    "@group(0) @binding(0) var<uniform> item: Patch;\n"                               \
    "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n" \
    "  let corner = vec2f(f32((0x32u >> i) & 1u), f32((0x2cu >> i) & 1u));\n"         \
    "  let at = (item.box.xy + corner * item.box.zw) / 32 - 1;\n"                     \
    "  return vec4f(at.x, -at.y, item.depth, 1);\n"                                   \
    "}\n"
#define PATCH_SOURCE PATCH_DECLARATIONS "@fragment fn paint() -> @location(0) vec4f { return item.color; }\n"

typedef struct patch {
    float box[4]; // Left, top, width and height, in the rig's pixels.
    float color[4];
    float depth, padding[3];
} patch;

#define WHOLE {0, 0, RIG_SIDE, RIG_SIDE}
#define RED {1, 0, 0, 1}
#define GREEN {0, 1, 0, 1}
#define BLUE {0, 0, 1, 1}

typedef struct painter {
    bd_shader shader;
    bd_pipeline pipeline;
    const bd_slot *slot;
} painter;

// `desc` needs no shader.
static inline painter painter_create(test_rig *rig, bd_pipeline_desc desc) {
    painter made = {.shader = rig_shader(rig, PATCH_SOURCE)};
    desc.shader = &made.shader;
    made.pipeline = rig_pipeline(rig, &desc);
    made.slot = rig_slot(rig, &made.shader, "item");
    return made;
}

static inline void paint(bd_pass pass, const painter *with, patch value) {
    bd_pass_set_pipeline(pass, with->pipeline);
    bd_pass_set_value(pass, with->slot, &value);
    bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
}

// Ends the pass and its frame, and reads the rig's target.
static inline const bd_test_image *finish(test_rig *rig, bd_frame *frame, bd_pass pass) {
    bd_pass_end(pass);
    assert_true(bd_frame_end(frame));
    return rig_read(rig, rig->target);
}

// A compute shader whose `main` has one invocation, and writes numbers to `out`.
#define PROBE(declarations, body)                                                     \
    "@group(3) @binding(99) var<storage, read_write> out: array<u32>;\n" declarations \
    "\n@compute @workgroup_size(1) fn main() {" body "}\n"

typedef struct probe {
    bd_shader shader;
    bd_buffer out;
    bd_frame *frame;
    bd_pass pass;
    uint32_t results[64];
} probe;

// Leaves a compute pass open, with the pipeline and `out` set. `desc` needs no shader.
static inline probe probe_begin(test_rig *rig, const char *source, bd_pipeline_desc desc) {
    probe made = {.shader = rig_shader(rig, source)};
    desc.shader = &made.shader;
    made.out = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.label = "out", .size = sizeof made.results});
    made.frame = bd_frame_begin(rig->gpu, NULL);
    made.pass = bd_pass_begin(made.frame, &(bd_pass_desc){.compute = true});
    bd_pass_set_pipeline(made.pass, rig_pipeline(rig, &desc));
    bd_pass_set_buffer(made.pass, rig_slot(rig, &made.shader, "out"), (bd_range){.buffer = made.out});
    return made;
}

// Dispatches once more, and reads `out`.
static inline const uint32_t *probe_end(test_rig *rig, probe *open) {
    bd_pass_dispatch(open->pass, 1, 1, 1);
    bd_pass_end(open->pass);
    assert_true(bd_frame_end(open->frame));
    assert_true(bd_buffer_read(rig->gpu, open->out, 0, open->results, sizeof open->results));
    return open->results;
}

#define assert_words(words, ...) \
    assert_memory_equal(words, ((const uint32_t[]){__VA_ARGS__}), sizeof((const uint32_t[]){__VA_ARGS__}))

#endif
