// The baselines, on bare webgpu.h. Each sets only the state that changes, creates nothing during a
// frame, and builds each object's values in the place that they are sent from.
#include "bare.h"
#include "scene.h"

typedef enum way { WRITE_PER_OBJECT, STAGING_BELT, DYNAMIC_OFFSETS, INSTANCING, MULTI_DRAW } way;

typedef struct indirect_draw {
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
} indirect_draw;

typedef struct resources {
    WGPURenderPipeline pipelines[MAX_PIPELINES];
    WGPUBuffer triangles, corners[MESHES], indices[MESHES];
    WGPUBindGroup materials[MAX_MATERIALS];
    bare_values layers;

    WGPUBuffer *object_buffers; // A write per object, and the staging belt.
    WGPUBindGroup *object_groups;
    bare_values values;      // Dynamic offsets.
    WGPUBuffer array, draws; // Instancing and multi-draw.
    WGPUBindGroup array_group;
    bare_ring ring;
} resources;

// ---- Starting ----------------------------------------------------------------------------------

static WGPUBindGroupLayout create_materials(bench_run *run, const scene *world, resources *made) {
    const WGPUBindGroupLayoutEntry entries[] = {
        bare_uniform(plain_tint_BINDING, WGPUShaderStage_Fragment, plain_tint_SIZE),
        {.binding = plain_picture_BINDING,
         .visibility = WGPUShaderStage_Fragment,
         .texture = {.sampleType = WGPUTextureSampleType_Float,
                     .viewDimension = WGPUTextureViewDimension_2D}},
        {.binding = plain_picture_sampler_BINDING,
         .visibility = WGPUShaderStage_Fragment,
         .sampler.type = WGPUSamplerBindingType_Filtering}};
    WGPUBindGroupLayout layout = bare_layout(run, entries, BD_COUNT(entries));
    WGPUSampler sampler = bd_sampler_raw(run->gpu, bd_sampler_create(run->gpu, &(bd_sampler_desc){0}));
    WGPUBuffer tints = bare_buffer(run, WGPUBufferUsage_Uniform, MAX_MATERIALS * BARE_OFFSET_STEP, NULL);
    for (uint32_t i = 0; i < world->desc.materials; i++) {
        float tint[4];
        scene_tint(world, i, tint);
        wgpuQueueWriteBuffer(run->queue, tints, i * BARE_OFFSET_STEP, tint, sizeof tint);
        const WGPUBindGroupEntry bound[] = {
            {.binding = plain_tint_BINDING,
             .buffer = tints,
             .offset = i * BARE_OFFSET_STEP,
             .size = sizeof tint},
            {.binding = plain_picture_BINDING,
             .textureView = bd_texture_raw_view(run->gpu, scene_create_picture(run->gpu, i))},
            {.binding = plain_picture_sampler_BINDING, .sampler = sampler}};
        made->materials[i] = bare_group(run, layout, bound, BD_COUNT(bound));
    }
    return layout;
}

static void create_scene(bench_run *run, WGPUBindGroupLayout objects) {
    const scene *world = run->job;
    const scene_desc *desc = &world->desc;
    resources *made = run->state;
    const bool instanced = run->variant >= INSTANCING;
    bare_pipeline_desc pipeline = {.module = bare_module(run, world->shader->source),
                                   .vertex = instanced ? world->vertex_instanced : world->vertex,
                                   .fragment = instanced ? world->fragment_instanced : world->fragment,
                                   .corners = true};
    WGPUBindGroupLayout groups[2] = {objects};
    if (desc->materials)
        groups[1] = create_materials(run, world, made);
    if (desc->layered) {
        made->layers = bare_values_create(
            run, bare_uniform(plain_layer_BINDING, WGPUShaderStage_Vertex, plain_layer_SIZE),
            world->stretch_count);
        groups[1] = made->layers.layout;
    }
    pipeline.layout = bare_pipeline_layout(run, groups, 0);
    for (uint32_t i = 0; i < BD_MAX(desc->pipelines, 1); i++) {
        const bd_override_value shade = scene_shade(i);
        pipeline.fragment_override = desc->pipelines ? &shade : NULL;
        made->pipelines[i] = bare_pipeline(run, &pipeline);
    }
    made->triangles = bare_buffer(run, WGPUBufferUsage_Vertex, sizeof world->triangles, world->triangles);
    for (uint32_t i = 0; desc->separate_buffers && i < MESHES; i++) {
        const mesh *shape = &world->meshes[i];
        made->corners[i] = bare_buffer(run, WGPUBufferUsage_Vertex, sizeof shape->corners, shape->corners);
        made->indices[i] = bare_buffer(run, WGPUBufferUsage_Index, sizeof shape->indices, shape->indices);
    }
}

static WGPUBindGroupLayoutEntry object_entry(const scene *world) {
    return bare_uniform(plain_object_BINDING, BARE_BOTH_STAGES, world->object_size);
}

static bool start_buffer_per_object(bench_run *run) {
    const scene *world = run->job;
    resources *made = run->state;
    if (run->software && world->count > BARE_SOFTWARE_GROUPS)
        return false;
    const WGPUBindGroupLayoutEntry entry = object_entry(world);
    WGPUBindGroupLayout layout = bare_layout(run, &entry, 1);
    made->object_buffers = bare_allocate(run, world->count * sizeof(WGPUBuffer));
    made->object_groups = bare_allocate(run, world->count * sizeof(WGPUBindGroup));
    for (uint32_t i = 0; i < world->count; i++) {
        made->object_buffers[i] = bare_buffer(run, WGPUBufferUsage_Uniform, world->object_size, NULL);
        made->object_groups[i] = bare_group(
            run, layout, &(WGPUBindGroupEntry){.buffer = made->object_buffers[i], .size = world->object_size},
            1);
    }
    if (run->variant == STAGING_BELT)
        bare_ring_create(run, &made->ring, (size_t)world->count * world->object_size);
    create_scene(run, layout);
    return true;
}

static bool start_dynamic_offsets(bench_run *run) {
    const scene *world = run->job;
    resources *made = run->state;
    if (world->count * bd_round_up(world->object_size, BARE_OFFSET_STEP) > BARE_MAX_BUFFER)
        return false;
    made->values = bare_values_create(run, object_entry(world), world->count);
    create_scene(run, made->values.layout);
    return true;
}

static bool start_instancing(bench_run *run) {
    const scene *world = run->job;
    resources *made = run->state;
    const size_t size = (size_t)world->count * world->object_size;
    const size_t draws_size = run->variant == MULTI_DRAW ? world->stretch_count * sizeof(indirect_draw) : 0;
    if (size > BARE_MAX_STORAGE ||
        (draws_size && !wgpuDeviceHasFeature(run->device, WGPUFeatureName_IndirectFirstInstance)))
        return false;
    const WGPUBindGroupLayoutEntry entry = {
        .binding = plain_objects_BINDING,
        .visibility = world->desc.heavy ? BARE_BOTH_STAGES : WGPUShaderStage_Vertex,
        .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage, .minBindingSize = world->object_size}};
    WGPUBindGroupLayout layout = bare_layout(run, &entry, 1);
    made->array = bare_buffer(run, WGPUBufferUsage_Storage, size, NULL);
    made->array_group = bare_group(
        run, layout, &(WGPUBindGroupEntry){.binding = entry.binding, .buffer = made->array, .size = size}, 1);
    if (draws_size)
        made->draws = bare_buffer(run, WGPUBufferUsage_Indirect, draws_size, NULL);
    bare_ring_create(run, &made->ring, size + draws_size);
    create_scene(run, layout);
    return true;
}

// ---- Drawing -----------------------------------------------------------------------------------

static void write_objects(const scene *world, motion now, uint32_t first, uint32_t count, void *memory,
                          size_t stride) {
    unsigned char *next = memory;
    const uint32_t after = first + count;
    if (world->desc.kind == OBJECT_PLAIN)
        for (uint32_t i = first; i < after; i++, next += stride)
            *(plain_Object *)next = plain_object(now, i);
    else if (world->desc.kind == OBJECT_SPRITE)
        for (uint32_t i = first; i < after; i++, next += stride)
            *(sprite_Object *)next = sprite_object(now, i);
    else
        for (uint32_t i = first; i < after; i++, next += stride)
            skinned_object(now, i, (skinned_Object *)next);
}

static void set_state(WGPURenderPassEncoder pass, const scene *world, const resources *made,
                      const stretch *next, unsigned sets) {
    if (sets & SET_PIPELINE)
        wgpuRenderPassEncoderSetPipeline(pass, made->pipelines[next->pipeline]);
    if (sets & SET_MATERIAL)
        wgpuRenderPassEncoderSetBindGroup(pass, 1, made->materials[next->material], 0, NULL);
    if (sets & SET_LAYER)
        bare_values_bind(&made->layers, pass, 1, (uint32_t)(next - world->stretches));
    if (sets & SET_BUFFERS && world->desc.separate_buffers) {
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, made->corners[next->mesh], 0, WGPU_WHOLE_SIZE);
        wgpuRenderPassEncoderSetIndexBuffer(pass, made->indices[next->mesh], WGPUIndexFormat_Uint16, 0,
                                            WGPU_WHOLE_SIZE);
    } else if (sets & SET_BUFFERS) {
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, made->triangles, 0, WGPU_WHOLE_SIZE);
    }
}

BENCH_INLINE void draw_mesh(WGPURenderPassEncoder pass, const scene *world, const stretch *next,
                            uint32_t instances, uint32_t first) {
    const bd_draw *draw = &world->meshes[next->mesh].draw;
    if (world->desc.separate_buffers)
        wgpuRenderPassEncoderDrawIndexed(pass, draw->vertex_count, instances, 0, 0, first);
    else
        wgpuRenderPassEncoderDraw(pass, draw->vertex_count, instances, draw->first_vertex, first);
}

static void bind_and_draw_each(bench_run *run, WGPUCommandEncoder encoder) {
    const scene *world = run->job;
    const resources *made = run->state;
    WGPURenderPassEncoder pass = bare_begin_pass(run, encoder, false);
    for (const stretch *next = world->stretches; next < world->stretches + world->stretch_count; next++) {
        if (next->sets)
            set_state(pass, world, made, next, next->sets);
        for (uint32_t i = next->first; i < next->first + next->count; i++) {
            if (run->software && (i + 1) % BARE_SOFTWARE_GROUPS == 0) {
                bare_end_pass(pass);
                pass = bare_begin_pass(run, encoder, true);
                set_state(pass, world, made, next, world->stretches[0].sets);
            }
            if (made->object_groups)
                wgpuRenderPassEncoderSetBindGroup(pass, 0, made->object_groups[i], 0, NULL);
            else
                bare_values_bind(&made->values, pass, 0, i);
            draw_mesh(pass, world, next, 1, 0);
        }
    }
    bare_end_pass(pass);
    bare_submit(run, encoder);
}

static void draw_with_writes(bench_run *run, uint32_t tick) {
    const scene *world = run->job;
    const resources *made = run->state;
    const motion now = motion_at(tick, world->radius);
    WGPUCommandEncoder encoder = bare_begin(run);
    for (uint32_t i = 0; i < world->count; i++) {
        skinned_Object room_for_any;
        write_objects(world, now, i, 1, &room_for_any, 0);
        wgpuQueueWriteBuffer(run->queue, made->object_buffers[i], 0, &room_for_any, world->object_size);
    }
    bind_and_draw_each(run, encoder);
}

static void draw_with_belt(bench_run *run, uint32_t tick) {
    const scene *world = run->job;
    resources *made = run->state;
    const uint64_t size = world->object_size;
    WGPUCommandEncoder encoder = bare_begin(run);
    write_objects(world, motion_at(tick, world->radius), 0, world->count, bare_ring_open(run, &made->ring),
                  size);
    WGPUBuffer staging = bare_ring_close(&made->ring);
    for (uint32_t i = 0; i < world->count; i++)
        wgpuCommandEncoderCopyBufferToBuffer(encoder, staging, i * size, made->object_buffers[i], 0, size);
    bind_and_draw_each(run, encoder);
    bare_ring_recall(&made->ring);
}

static void draw_with_offsets(bench_run *run, uint32_t tick) {
    const scene *world = run->job;
    const resources *made = run->state;
    const motion now = motion_at(tick, world->radius);
    WGPUCommandEncoder encoder = bare_begin(run);
    write_objects(world, now, 0, world->count, made->values.memory, made->values.stride);
    bare_values_send(run, &made->values);
    if (world->desc.layered) {
        for (size_t i = 0; i < world->stretch_count; i++)
            *(plain_Layer *)(made->layers.memory + i * made->layers.stride) =
                layer_of(now, world->stretches[i].first);
        bare_values_send(run, &made->layers);
    }
    bind_and_draw_each(run, encoder);
}

static void write_draws(const scene *world, indirect_draw *draws) {
    for (uint32_t i = 0; i < world->stretch_count; i++) {
        const stretch *next = &world->stretches[i];
        const bd_draw *draw = &world->meshes[next->mesh].draw;
        draws[i] = (indirect_draw){draw->vertex_count, next->count, draw->first_vertex, next->first};
    }
}

static void draw_instanced(bench_run *run, uint32_t tick) {
    const scene *world = run->job;
    resources *made = run->state;
    const size_t size = (size_t)world->count * world->object_size;
    WGPUCommandEncoder encoder = bare_begin(run);
    unsigned char *memory = bare_ring_open(run, &made->ring);
    write_objects(world, motion_at(tick, world->radius), 0, world->count, memory, world->object_size);
    if (made->draws)
        write_draws(world, (indirect_draw *)(memory + size));
    WGPUBuffer staging = bare_ring_close(&made->ring);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, staging, 0, made->array, 0, size);
    if (made->draws)
        wgpuCommandEncoderCopyBufferToBuffer(encoder, staging, size, made->draws, 0, made->ring.size - size);

    WGPURenderPassEncoder pass = bare_begin_pass(run, encoder, false);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, made->array_group, 0, NULL);
    if (made->draws) {
        set_state(pass, world, made, world->stretches, world->stretches[0].sets);
        wgpuRenderPassEncoderMultiDrawIndirect(pass, made->draws, 0, world->stretch_count);
    }
    for (uint32_t i = 0; !made->draws && i < world->stretch_count; i++) {
        const stretch *next = &world->stretches[i];
        if (next->sets)
            set_state(pass, world, made, next, next->sets);
        draw_mesh(pass, world, next, next->count, next->first);
    }
    bare_end_pass(pass);
    bare_submit(run, encoder);
    bare_ring_recall(&made->ring);
}

// clang-format off
const bench_method write_per_object = {"A write per object", start_buffer_per_object, draw_with_writes, sizeof(resources), WRITE_PER_OBJECT, true};
const bench_method staging_belt = {"A staging belt", start_buffer_per_object, draw_with_belt, sizeof(resources), STAGING_BELT, true};
const bench_method dynamic_offsets = {"Dynamic offsets", start_dynamic_offsets, draw_with_offsets, sizeof(resources), DYNAMIC_OFFSETS, false};
const bench_method instancing = {"Instancing by hand", start_instancing, draw_instanced, sizeof(resources), INSTANCING, false};
const bench_method first_instance = {"firstInstance draws by hand", start_instancing, draw_instanced, sizeof(resources), INSTANCING, false};
const bench_method multi_draw = {"Multi-draw by hand", start_instancing, draw_instanced, sizeof(resources), MULTI_DRAW, false};
// clang-format on
