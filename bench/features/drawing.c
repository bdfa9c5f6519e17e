// The ways of feeding a draw, other than the typed setter that bench_draws times.
#include "methods.h"
#include "motion.h"

#include "immediate.wgsl.h"
#include "shapes.wgsl.h"

typedef enum feature { PATHS, IMMEDIATES, GROUPS, VERTICES, STORAGE, PASSES, PIPELINES } feature;

static const struct {
    const bd_shader *shader;
    const char *vertex, *fragment;
} stages[] = {
    [PATHS] = {&shapes_shader, "vertex_object", "fragment_object"},
    [IMMEDIATES] = {&immediate_shader, "vertex_object", "fragment_object"},
    [GROUPS] = {&shapes_shader, "vertex_object", "fragment_object"},
    [VERTICES] = {&shapes_shader, "vertex_fetched", "fragment_white"},
    [STORAGE] = {&shapes_shader, "vertex_stored", "fragment_white"},
    [PASSES] = {&shapes_shader, "vertex_object", "fragment_object"},
    [PIPELINES] = {&shapes_shader, "vertex_object", "fragment_object"},
};

enum { CORNERS = 24 };

static shapes_Object object_at(motion now, uint32_t index) {
    return (shapes_Object){MOTION_MATRIX(now, index), MOTION_COLOR(index)};
}

// Eight triangles that share a corner.
static void write_corners(motion now, uint32_t index, float corners[CORNERS][2]) {
    const float x = motion_x(now, index), y = motion_y(now, index);
    for (int i = 0; i < CORNERS; i++) {
        corners[i][0] = x + (i % 3 == 1 ? 0.004f * (float)(i - 12) : 0);
        corners[i][1] = y + (i % 3 == 2 ? now.cosine : 0);
    }
}

// A value that no recent pipeline of either method had, so that the driver's cache does not answer.
static bd_override_value shade_at(uint32_t tick, uint32_t index, bool bare) {
    return (bd_override_value){"shade", 1 - (tick % 4096) * 1e-4 - index * 1e-6 - bare * 5e-7};
}

// ---- With Bindery ------------------------------------------------------------------------------

typedef struct resources {
    bd_pipeline pipeline;
    bd_group *groups;
} resources;

static bd_pipeline create_pipeline(bench_run *run, const bd_override_value *shade) {
    return bd_pipeline_create(run->gpu,
                              &(bd_pipeline_desc){.shader = stages[run->variant].shader,
                                                  .vertex.entry_point = stages[run->variant].vertex,
                                                  .fragment = {.entry_point = stages[run->variant].fragment,
                                                               .overrides = shade,
                                                               .override_count = shade != NULL}});
}

static bool can_run(const bench_run *run) {
    return (!run->software || count_of(run) <= BARE_SOFTWARE_GROUPS) &&
           (run->variant != IMMEDIATES ||
            wgpuDeviceHasFeature(run->device, (WGPUFeatureName)WGPUNativeFeature_PushConstants));
}

static bool start(bench_run *run) {
    resources *made = run->state;
    if (!can_run(run))
        return false;
    made->pipeline = create_pipeline(run, NULL);
    made->groups = bare_allocate(run, count_of(run) * sizeof *made->groups);
    for (uint32_t i = 0; run->variant == GROUPS && i < count_of(run); i++) {
        const shapes_Object object = object_at(motion_at(0, SMALL_RADIUS), i);
        made->groups[i] = shapes_create_group0(run->gpu, &(shapes_group0){.object = &object});
    }
    return true;
}

static void set_by_path(bd_pass pass, const shapes_Object *object) {
    double model[16], color[4];
    for (int i = 0; i < 16; i++)
        model[i] = object->model[i / 4][i % 4];
    for (int i = 0; i < 4; i++)
        color[i] = object->color[i];
    bd_pass_set_path(pass, &shapes_shader, "object.model", model, BD_COUNT(model));
    bd_pass_set_path(pass, &shapes_shader, "object.color", color, BD_COUNT(color));
}

// Returns how many vertices to draw.
static uint32_t feed(bench_run *run, bd_pass pass, motion now, uint32_t index) {
    if (run->variant == GROUPS) {
        bd_pass_set_group(pass, ((const resources *)run->state)->groups[index]);
        return 3;
    }
    if (run->variant == VERTICES) {
        write_corners(now, index, bd_pass_stream_vertices(pass, 0, sizeof(float[CORNERS][2])));
        return CORNERS;
    }
    if (run->variant == STORAGE) {
        float corners[CORNERS][2];
        write_corners(now, index, corners);
        bd_pass_set_array(pass, &shapes_corners_slot, corners, CORNERS);
        return CORNERS;
    }
    const shapes_Object object = object_at(now, index);
    if (run->variant == PATHS)
        set_by_path(pass, &object);
    else if (run->variant == IMMEDIATES)
        immediate_set_object(pass, &(immediate_Object){MOTION_MATRIX(now, index), MOTION_COLOR(index)});
    else
        shapes_set_object(pass, &object);
    return 3;
}

static void draw(bench_run *run, uint32_t tick) {
    const resources *made = run->state;
    const motion now = motion_at(tick, SMALL_RADIUS);
    bd_frame *frame = bd_frame_begin(run->gpu, &(bd_frame_desc){.target = run->target});
    bd_pass pass = bd_pass_begin(frame, NULL);
    bd_pass_set_pipeline(pass, made->pipeline);
    for (uint32_t i = 0; i < count_of(run); i++) {
        if (run->variant == PASSES && i > 0) {
            bd_pass_end(pass);
            pass = bd_pass_begin(frame, &(bd_pass_desc){.keep = true});
            bd_pass_set_pipeline(pass, made->pipeline);
        }
        bd_pipeline fresh = {0};
        if (run->variant == PIPELINES) {
            const bd_override_value shade = shade_at(tick, i, false);
            fresh = create_pipeline(run, &shade);
            bd_pass_set_pipeline(pass, fresh);
        }
        bd_pass_draw(pass, &(bd_draw){.vertex_count = feed(run, pass, now, i)});
        if (fresh.id)
            bd_pipeline_destroy(run->gpu, fresh);
    }
    bd_pass_end(pass);
    bd_frame_end(frame);
}

// ---- On bare webgpu.h --------------------------------------------------------------------------

typedef struct bare_resources {
    bare_pipeline_desc desc;
    WGPURenderPipeline pipeline;
    bare_values values;
    WGPUBindGroup *groups;
} bare_resources;

static WGPUBindGroupLayout create_groups(bench_run *run, bare_resources *made,
                                         WGPUBindGroupLayoutEntry entry) {
    WGPUBindGroupLayout layout = bare_layout(run, &entry, 1);
    made->groups = bare_allocate(run, count_of(run) * sizeof(WGPUBindGroup));
    for (uint32_t i = 0; i < count_of(run); i++) {
        const shapes_Object object = object_at(motion_at(0, SMALL_RADIUS), i);
        WGPUBuffer buffer = bare_buffer(run, WGPUBufferUsage_Uniform, sizeof object, &object);
        made->groups[i] =
            bare_group(run, layout, &(WGPUBindGroupEntry){.buffer = buffer, .size = sizeof object}, 1);
    }
    return layout;
}

static bool start_bare(bench_run *run) {
    bare_resources *made = run->state;
    if (!can_run(run))
        return false;
    made->desc = (bare_pipeline_desc){.module = bare_module(run, stages[run->variant].shader->source),
                                      .vertex = stages[run->variant].vertex,
                                      .fragment = stages[run->variant].fragment};
    const WGPUBindGroupLayoutEntry object =
        bare_uniform(shapes_object_BINDING, BARE_BOTH_STAGES, sizeof(shapes_Object));
    const WGPUBindGroupLayoutEntry corners = {.binding = shapes_corners_BINDING,
                                              .visibility = WGPUShaderStage_Vertex,
                                              .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage,
                                                         .minBindingSize = sizeof(float[CORNERS][2])}};
    WGPUBindGroupLayout groups[2] = {0};
    if (run->variant == GROUPS) {
        groups[0] = create_groups(run, made, object);
    } else if (run->variant == VERTICES) {
        const size_t size = count_of(run) * sizeof(float[CORNERS][2]);
        made->desc.corners = true;
        made->values = (bare_values){.buffer = bare_buffer(run, WGPUBufferUsage_Vertex, size, NULL),
                                     .memory = bare_allocate(run, size),
                                     .stride = sizeof(float[CORNERS][2]),
                                     .size = size};
    } else if (run->variant != IMMEDIATES) {
        made->values = bare_values_create(run, run->variant == STORAGE ? corners : object, count_of(run));
        groups[0] = made->values.layout;
    }
    made->desc.layout =
        bare_pipeline_layout(run, groups, run->variant == IMMEDIATES ? sizeof(immediate_Object) : 0);
    made->pipeline = bare_pipeline(run, &made->desc);
    return true;
}

static void feed_and_draw_bare(bench_run *run, WGPURenderPassEncoder pass, motion now, uint32_t index) {
    const bare_resources *made = run->state;
    const bool corners = run->variant == VERTICES || run->variant == STORAGE;
    if (run->variant == IMMEDIATES) {
        const shapes_Object object = object_at(now, index);
        wgpuRenderPassEncoderSetPushConstants(pass, BARE_BOTH_STAGES, 0, sizeof object, &object);
    } else if (run->variant == GROUPS) {
        wgpuRenderPassEncoderSetBindGroup(pass, 0, made->groups[index], 0, NULL);
    } else {
        void *place = made->values.memory + (size_t)index * made->values.stride;
        if (corners)
            write_corners(now, index, place);
        else
            *(shapes_Object *)place = object_at(now, index);
        if (run->variant != VERTICES)
            bare_values_bind(&made->values, pass, 0, index);
    }
    wgpuRenderPassEncoderDraw(pass, corners ? CORNERS : 3, 1, run->variant == VERTICES ? index * CORNERS : 0,
                              0);
}

static void draw_bare(bench_run *run, uint32_t tick) {
    const bare_resources *made = run->state;
    const motion now = motion_at(tick, SMALL_RADIUS);
    WGPUCommandEncoder encoder = bare_begin(run);
    WGPURenderPassEncoder pass = bare_begin_pass(run, encoder, false);
    wgpuRenderPassEncoderSetPipeline(pass, made->pipeline);
    if (run->variant == VERTICES)
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, made->values.buffer, 0, WGPU_WHOLE_SIZE);
    for (uint32_t i = 0; i < count_of(run); i++) {
        if (run->variant == PASSES && i > 0) {
            bare_end_pass(pass);
            pass = bare_begin_pass(run, encoder, true);
            wgpuRenderPassEncoderSetPipeline(pass, made->pipeline);
        }
        if (run->variant == PIPELINES) {
            const bd_override_value shade = shade_at(tick, i, true);
            bare_pipeline_desc desc = made->desc;
            desc.fragment_override = &shade;
            WGPURenderPipeline fresh = bare_pipeline_unkept(run, &desc);
            wgpuRenderPassEncoderSetPipeline(pass, fresh);
            wgpuRenderPipelineRelease(fresh);
        }
        feed_and_draw_bare(run, pass, now, i);
    }
    bare_end_pass(pass);
    if (made->values.buffer)
        bare_values_send(run, &made->values);
    bare_submit(run, encoder);
}

// clang-format off
const bench_method paths = {"bd_pass_set_path, twice a draw", start, draw, sizeof(resources), .variant = PATHS};
const bench_method objects_bare = {"Dynamic offsets", start_bare, draw_bare, sizeof(bare_resources), .variant = PATHS};
const bench_method immediates = {"The generated setter", start, draw, sizeof(resources), .variant = IMMEDIATES};
const bench_method immediates_bare = {"Push constants", start_bare, draw_bare, sizeof(bare_resources), .variant = IMMEDIATES};
const bench_method group_each = {"bd_pass_set_group", start, draw, sizeof(resources), GROUPS, true};
const bench_method group_each_bare = {"Bind groups", start_bare, draw_bare, sizeof(bare_resources), GROUPS, true};
const bench_method vertices = {"bd_pass_stream_vertices", start, draw, sizeof(resources), .variant = VERTICES};
const bench_method vertices_bare = {"One upload, and firstVertex", start_bare, draw_bare, sizeof(bare_resources), .variant = VERTICES};
const bench_method storage = {"bd_pass_set_array", start, draw, sizeof(resources), .variant = STORAGE};
const bench_method storage_bare = {"Dynamic offsets", start_bare, draw_bare, sizeof(bare_resources), .variant = STORAGE};
const bench_method passes = {"bd_pass_begin", start, draw, sizeof(resources), .variant = PASSES};
const bench_method passes_bare = {"Bare passes", start_bare, draw_bare, sizeof(bare_resources), .variant = PASSES};
const bench_method pipelines = {"bd_pipeline_create", start, draw, sizeof(resources), .variant = PIPELINES};
const bench_method pipelines_bare = {"Bare pipelines", start_bare, draw_bare, sizeof(bare_resources), .variant = PIPELINES};
// clang-format on
