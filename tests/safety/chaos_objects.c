// Making, using and destroying objects.
#include "base/memory.h"
#include "safety/chaos.h"

#include <string.h>

static const char SOURCE[] =
    "struct Object { tint: vec4f, at: vec2f }\n"
    "@group(0) @binding(0) var<uniform> scene: mat4x4f;\n"
    "@group(2) @binding(0) var<uniform> object: Object;\n"
    "@group(1) @binding(0) var<storage> list: array<vec4f>;\n"
    "@group(1) @binding(1) var<storage, read_write> sums: array<f32>;\n"
    "@group(3) @binding(5) var<storage, read_write> counts: vec4u;\n"
    "@group(1) @binding(2) var photo: texture_2d<f32>;\n"
    "@group(1) @binding(3) var blur: sampler;\n"
    "@group(0) @binding(1) var shadows: texture_depth_2d;\n"
    "@group(0) @binding(2) var comparer: sampler_comparison;\n"
    "@group(3) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;\n"
    "@group(3) @binding(1) var cube: texture_cube<f32>;\n"
    "var<immediate> pushed: vec4f;\n"
    "override scale = 0.1;\n"
    "@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
    "  return vec4f(vec2f(f32(i & 1), f32(i & 2)) * scale + object.at, scene[0].x, 1);\n"
    "}\n"
    "@vertex fn mesh(@location(0) at: vec2f, @location(1) shift: vec2f) -> @builtin(position) vec4f {\n"
    "  return vec4f(at + shift + object.at, 0, 1);\n"
    "}\n"
    "@fragment fn plain() -> @location(0) vec4f { return object.tint; }\n"
    "@fragment fn textured() -> @location(0) vec4f {\n"
    "  return textureSample(photo, blur, object.at) + textureSample(cube, blur, list[0].xyz)\n"
    "    + textureSampleCompare(shadows, comparer, vec2f(), 0);\n"
    "}\n"
    "struct Two { @location(0) color: vec4f, @location(2) number: vec4u }\n"
    "@fragment fn two() -> Two { sums[0] = 1; return Two(object.tint, vec4u()); }\n"
    "@fragment fn push() -> @location(0) vec4f { return pushed; }\n"
    "@compute @workgroup_size(1) fn add() {\n"
    "  sums[0] += list[0].x + object.at.x + pushed.x;\n"
    "  counts.x++;\n"
    "  textureStore(canvas, vec2u(), textureLoad(photo, vec2u(), 0));\n"
    "}\n";

const WGPUBindGroupLayoutEntry CHAOS_SUPPLIED_ENTRY = {
    .visibility = WGPUShaderStage_Vertex,
    .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}};

// ---- Making ------------------------------------------------------------------------------------

static uint64_t make_buffer(chaos_world *world, chaos_place place) {
    static const WGPUBufferUsage USAGES[IMPORTED_BUFFER + 1] = {
        [UNIFORMS] = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
        [STORAGE] = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc,
        [INDICES] = WGPUBufferUsage_Index | WGPUBufferUsage_CopyDst,
        [ARGUMENTS] = WGPUBufferUsage_Indirect};
    if (place == IMPORTED_BUFFER) {
        WGPUBuffer raw =
            CALL(bd_buffer_raw(world->gpu, HANDLE(bd_buffer, (chaos_place)ONE_OF(OTHER_BUFFER, ODD_BUFFER))));
        return CALL(bd_buffer_import(world->gpu, raw, some_name(world, "imported"))).id;
    }
    return CALL(bd_buffer_create(
                    world->gpu,
                    &(bd_buffer_desc){.label = some_name(world, "buffer"),
                                      .size = some_size(world, place == ODD_BUFFER     ? 513 + below(world, 9)
                                                               : place == LARGE_BUFFER ? 200000
                                                                                       : 1024),
                                      .data = one_in(world, 2) ? some_data(world) : NULL,
                                      .usage = place == ARGUMENTS ? USAGES[place]
                                                                  : some_size(world, USAGES[place]),
                                      .mapped = is_wild(world)}))
        .id;
}

static uint64_t make_texture(chaos_world *world, chaos_place place) {
    static const bd_texture_desc RECIPES[FOLLOWER + 1] = {
        [MULTISAMPLED] = {.samples = 4},
        [DEPTH] = {.format = WGPUTextureFormat_Depth32Float},
        [STENCIL] = {.format = WGPUTextureFormat_Depth24PlusStencil8},
        [PICTURE] = {.mips = BD_ALL_MIPS, .data_size = (size_t)CHAOS_SIDE * CHAOS_SIDE * 4},
        [LAYERS] = {.dimension = WGPUTextureViewDimension_Cube, .mips = 2},
        [VOLUME] = {.dimension = WGPUTextureViewDimension_3D, .layers = 3, .mips = 2},
        [IMAGE] = {.usage = WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding |
                            WGPUTextureUsage_CopySrc},
        [INTEGERS] = {.format = WGPUTextureFormat_RGBA8Uint},
        [FOLLOWER] = {.follow_target = 1}};
    bd_texture_desc desc = RECIPES[place];
    desc.label = some_name(world, "texture");
    desc.width = some_number(world, desc.follow_target ? 0 : CHAOS_SIDE);
    desc.height = some_number(world, desc.follow_target ? 0 : CHAOS_SIDE);
    desc.layers = some_enum(world, desc.layers);
    desc.follow_target = some_number(world, desc.follow_target);
    desc.dimension = some_enum(world, desc.dimension);
    desc.format =
        some_enum(world, place == SECOND_COLOR && one_in(world, 2) ? below(world, 48) : desc.format);
    desc.mips = some_number(world, desc.mips);
    desc.samples = some_number(world, desc.samples);
    desc.usage = some_enum(world, (uint32_t)desc.usage);
    desc.data = desc.data_size || is_wild(world) ? some_data(world) : NULL;
    desc.data_size = (size_t)some_size(world, desc.data_size);
    return CALL(bd_texture_create(world->gpu, &desc)).id;
}

static uint64_t make_view(chaos_world *world, chaos_place place) {
    const bd_texture texture = HANDLE(bd_texture, between(world, COLOR, place - 1));
    if (place == IMPORTED_TEXTURE)
        return CALL(bd_texture_import(world->gpu, CALL(bd_texture_raw(world->gpu, texture)),
                                      some_name(world, "imported")))
            .id;
    const bd_view_desc desc = {.label = some_name(world, NULL),
                               .first_mip = some_number(world, one_in(world, 4)),
                               .mips = some_number(world, one_in(world, 2)),
                               .first_layer = some_number(world, one_in(world, 4)),
                               .layers = some_number(world, one_in(world, 2)),
                               .dimension = one_in(world, 4) ? below(world, 8) : some_enum(world, 0),
                               .aspect = one_in(world, 4) ? below(world, 5) : some_enum(world, 0)};
    return CALL(bd_texture_view(world->gpu, texture, is_wild(world) ? NULL : &desc)).id;
}

static uint64_t make_sampler(chaos_world *world, chaos_place place) {
    const bd_sampler_desc desc = {.label = some_name(world, "sampler"),
                                  .filter = some_enum(world, place == NEAREST ? WGPUFilterMode_Nearest : 0),
                                  .minify = some_enum(world, 0),
                                  .between_mips = some_enum(world, 0),
                                  .address = some_enum(world, 0),
                                  .address_w = some_enum(world, 0),
                                  .compare =
                                      some_enum(world, place == COMPARING ? WGPUCompareFunction_Less : 0),
                                  .lowest_mip = some_real(world, 0),
                                  .highest_mip = &(float){some_real(world, 4)},
                                  .anisotropy = (uint16_t)some_number(world, 0)};
    const bd_sampler sampler = CALL(bd_sampler_create(world->gpu, &desc));
    if (!one_in(world, 4))
        return sampler.id;
    const bd_sampler imported =
        CALL(bd_sampler_import(world->gpu, CALL(bd_sampler_raw(world->gpu, sampler)), &desc));
    CALL(bd_sampler_destroy(world->gpu, sampler));
    return imported.id;
}

// Now and then it is the source, as a generated header gives it.
static bd_shader some_shader(chaos_world *world) {
    return one_in(world, 10) ? (bd_shader){.name = "generated.wgsl", .source = SOURCE}
                             : (bd_shader){.id = some_id(world, SHADER)};
}

static void disturb_pipeline(chaos_world *world, bd_pipeline_desc *desc) {
    desc->label = some_name(world, "pipeline");
    desc->vertex.entry_point = some_name(world, desc->vertex.entry_point);
    desc->no_fragment ^= is_wild(world);
    desc->buffers[0].stride = some_number(world, 0);
    desc->primitive = (WGPUPrimitiveState){.topology = some_enum(world, 0),
                                           .stripIndexFormat = some_enum(world, 0),
                                           .cullMode = some_enum(world, 0),
                                           .unclippedDepth = is_wild(world)};
    desc->targets[0].format = some_enum(world, 0);
    desc->targets[0].blend = some_enum(world, 0);
    desc->targets[0].masked = some_size(world, 0);
    desc->depth.format = some_enum(world, desc->depth.format);
    desc->depth.compare = some_enum(world, 0);
    desc->depth.bias_slope = some_real(world, 0);
    desc->depth.stencil.passOp = some_enum(world, 0);
    desc->samples = some_number(world, desc->samples);
    desc->alpha_to_coverage = is_wild(world);
}

static uint64_t make_pipeline(chaos_world *world, chaos_place place) {
    static const bd_pipeline_desc RECIPES[] = {
        [0] = {.vertex.entry_point = "corner", .fragment.entry_point = "plain"},
        [TEXTURED - PLAIN] = {.vertex.entry_point = "corner", .fragment.entry_point = "textured"},
        [MESH - PLAIN] = {.vertex.entry_point = "mesh",
                          .fragment.entry_point = "plain",
                          .depth.format = WGPUTextureFormat_Depth24PlusStencil8},
        [INSTANCED - PLAIN] = {.vertex.entry_point = "mesh",
                               .fragment.entry_point = "plain",
                               .input_count = 2,
                               .buffers[1].per_instance = true},
        [SHADOW - PLAIN] = {.vertex.entry_point = "mesh",
                            .no_fragment = true,
                            .depth.format = WGPUTextureFormat_Depth32Float},
        [SMOOTH - PLAIN] = {.vertex.entry_point = "corner", .fragment.entry_point = "plain", .samples = 4},
        [TWO_TARGETS - PLAIN] = {.vertex.entry_point = "corner",
                                 .fragment.entry_point = "two",
                                 .targets[2].format = WGPUTextureFormat_RGBA8Uint},
        [IMMEDIATE - PLAIN] = {.vertex.entry_point = "corner", .fragment.entry_point = "push"},
        [SUPPLIED - PLAIN] = {.vertex.entry_point = "corner", .fragment.entry_point = "plain"},
        [LAYOUT_ONLY -
         PLAIN] = {.vertex.entry_point = "corner", .fragment.entry_point = "plain", .layout_only = true},
        [COMPUTE - PLAIN] = {.compute.entry_point = "add"}};
    const bd_shader shader = some_shader(world);
    const bd_vertex_input inputs[] = {{some_name(world, "at"), 0, some_number(world, 0), some_enum(world, 0)},
                                      {.name = "shift", .buffer = some_number(world, 1)}};
    const bd_override_value override = {some_name(world, "scale"), some_real(world, 0.1F)};
    const WGPUBlendState blend = {.color = {some_enum(world, 0), below(world, 18), below(world, 18)}};
    const char *const unfiltered = some_name(world, "photo");
    WGPUBindGroupLayoutEntry entry = CHAOS_SUPPLIED_ENTRY;
    entry.visibility = some_size(world, entry.visibility);
    entry.buffer.type = some_enum(world, entry.buffer.type);
    entry.texture.sampleType = some_enum(world, 0);
    const WGPUBindGroupLayoutDescriptor layout = {.entryCount = 1, .entries = &entry};

    bd_pipeline_desc desc = RECIPES[place - PLAIN];
    desc.shader = is_wild(world) ? NULL : &shader;
    desc.inputs = inputs;
    desc.vertex.overrides = &override;
    desc.vertex.override_count = place == PLAIN || is_wild(world);
    desc.targets[0].custom_blend = one_in(world, 8) ? &blend : NULL;
    desc.unfiltered = &unfiltered;
    desc.unfiltered_count = is_wild(world);
    desc.layouts[0] = place == SUPPLIED ? &layout : NULL;
    disturb_pipeline(world, &desc);
    return CALL(bd_pipeline_create(world->gpu, &desc)).id;
}

static uint64_t make_group(chaos_world *world) {
    const bd_group_entry entries[] = {
        {.slot = some_slot(world, SCENE), .value = some_data(world)},
        {.slot = some_slot(world, LIST), .range = some_range(world, ANY_BUFFER)},
        {.slot = some_slot(world, PHOTO), .texture = HANDLE(bd_texture, PICTURE)},
        {.slot = some_slot(world, FILTER),
         .sampler = HANDLE(bd_sampler, LINEAR),
         .texture.id = is_wild(world)},
        {.slot = some_slot(world, COUNTS), .value = some_data(world)}};
    return CALL(bd_group_create(world->gpu, some_name(world, "group"), is_wild(world) ? NULL : entries,
                                below(world, BD_COUNT(entries) + 1)))
        .id;
}

static uint64_t make_shader(chaos_world *world) {
    static const char *const NAMES[VARIABLE_COUNT] = {"scene",    "object", "list", "sums",
                                                      "counts",   "photo",  "blur", "shadows",
                                                      "comparer", "canvas", "cube", "pushed"};
    const bd_shader shader =
        CALL(bd_shader_load(world->gpu, &(bd_module_desc){.path = some_name(world, "chaos.wgsl"),
                                                          .source = some_name(world, SOURCE)}));
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const bd_slot slot = CALL(bd_shader_slot(world->gpu, &shader, NAMES[i]));
        if (slot.key)
            world->slots[i] = slot;
    }
    return shader.id;
}

static bd_frame *some_frame(chaos_world *world) {
    return is_wild(world) ? world->old_frame : world->frame;
}

static uint64_t make_readback(chaos_world *world) {
    const bd_region region = some_region(world);
    return CALL(one_in(world, 2)
                    ? bd_frame_read_texture(some_frame(world), is_wild(world) ? NULL : &region)
                    : bd_frame_read_buffer(some_frame(world),
                                           some_range(world, between(world, 0, IMPORTED_BUFFER))))
        .id;
}

void chaos_make(chaos_world *world, chaos_place place) {
    if (world->ids[place])
        chaos_destroy(world, place);
    const WGPUQueryType type = place == OCCLUSION ? WGPUQueryType_Occlusion : WGPUQueryType_Timestamp;
    world->ids[place] = place <= IMPORTED_BUFFER ? make_buffer(world, place)
                        : place <= FOLLOWER      ? make_texture(world, place)
                        : place <= OTHER_VIEW    ? make_view(world, place)
                        : place <= COMPARING     ? make_sampler(world, place)
                        : place <= COMPUTE       ? make_pipeline(world, place)
                        : place <= OTHER_GROUP   ? make_group(world)
                        : place <= TIMESTAMPS
                            ? CALL(bd_queries_create(world->gpu, some_name(world, "queries"),
                                                     some_enum(world, type), some_number(world, 4)))
                                  .id
                        : place <= OTHER_READBACK ? make_readback(world)
                                                  : make_shader(world);
}

static void destroy_as(chaos_world *world, chaos_place place, uint64_t id) {
    bd_gpu *gpu = world->gpu;
    CALL(place <= IMPORTED_BUFFER  ? bd_buffer_destroy(gpu, (bd_buffer){id})
         : place <= OTHER_VIEW     ? bd_texture_destroy(gpu, (bd_texture){id})
         : place <= COMPARING      ? bd_sampler_destroy(gpu, (bd_sampler){id})
         : place <= COMPUTE        ? bd_pipeline_destroy(gpu, (bd_pipeline){id})
         : place <= OTHER_GROUP    ? bd_group_destroy(gpu, (bd_group){id})
         : place <= TIMESTAMPS     ? bd_queries_destroy(gpu, (bd_queries){id})
         : place <= OTHER_READBACK ? bd_readback_destroy(gpu, (bd_readback){id})
                                   : bd_shader_destroy(gpu, &(bd_shader){.id = id}));
}

void chaos_destroy(chaos_world *world, chaos_place place) {
    if (is_wild(world))
        destroy_as(world, place,
                   ONE_OF(world->stale[place], place < COLOR ? world->ids[COLOR] : world->ids[0]));
    destroy_as(world, place, world->ids[place]);
    world->stale[place] = world->ids[place];
    world->ids[place] = 0;
}

// ---- Using -------------------------------------------------------------------------------------

static void use_buffer(chaos_world *world) {
    static char room[CHAOS_DATA_SIZE];
    const bd_range range = some_range(world, between(world, 0, IMPORTED_BUFFER));
    const bd_buffer buffer = range.buffer, other = HANDLE(bd_buffer, between(world, 0, IMPORTED_BUFFER));
    const size_t size = (size_t)some_size(world, ONE_OF(4, 16, 256, 257, 1024, 100000));
    void *memory = NULL;
    switch (below(world, 12)) {
    case 0: memory = CALL(bd_frame_stage(some_frame(world), buffer, range.offset, size)); break;
    case 1:
    case 2: CALL(bd_frame_copy_buffer(some_frame(world), range, other, some_size(world, 0))); break;
    case 3: CALL(bd_frame_clear_buffer(some_frame(world), range)); break;
    case 4: CALL(bd_buffer_mapping(world->gpu, buffer)), CALL(bd_buffer_unmap(world->gpu, buffer)); break;
    case 5: CALL(bd_buffer_read(world->gpu, buffer, range.offset, is_wild(world) ? NULL : room, size)); break;
    case 6:
        CALL(bd_frame_resolve_queries(some_frame(world),
                                      HANDLE(bd_queries, between(world, OCCLUSION, TIMESTAMPS)),
                                      some_number(world, 0), some_number(world, below(world, 3)), range));
        break;
    case 7:
        if (CALL(bd_readback_ready(world->gpu, HANDLE(bd_readback, READBACK))) || one_in(world, 2))
            CALL(bd_readback_take(world->gpu, HANDLE(bd_readback, READBACK), room,
                                  is_wild(world) ? 8 : sizeof room));
        break;
    default: CALL(bd_buffer_write(world->gpu, buffer, range.offset, some_data(world), size));
    }
    if (memory)
        memset(memory, 0, size);
}

static void use_texture(chaos_world *world) {
    static char room[1 << 16];
    const bd_region region = some_region(world), other = some_region(world),
                    *given = is_wild(world) ? NULL : &region;
    const bd_range range =
        some_range(world, one_in(world, 2) ? LARGE_BUFFER : between(world, 0, IMPORTED_BUFFER));
    const bd_texture_info info = CALL(bd_texture_describe(world->gpu, region.texture));
    const uint64_t texels = (uint64_t)(region.width ? region.width : info.width) *
                            (region.height ? region.height : info.height) *
                            (region.layers ? region.layers : info.layers);
    switch (below(world, 10)) {
    case 0:
        CALL(bd_texture_generate_mips(world->gpu,
                                      info.width * info.layers < 200 ? region.texture : (bd_texture){0}));
        break;
    case 1: CALL(bd_frame_copy_to_texture(some_frame(world), range, given)); break;
    case 2: CALL(bd_frame_copy_to_buffer(some_frame(world), given, range)); break;
    case 3: CALL(bd_texture_read(world->gpu, given, room, is_wild(world) ? 1 : sizeof room)); break;
    case 4: CALL(bd_texture_raw_view(world->gpu, region.texture)); break;
    case 5:
    case 6: CALL(bd_frame_copy_texture(some_frame(world), given, is_wild(world) ? NULL : &other)); break;
    default: {
        const uint64_t size = some_size(world, texels * ONE_OF(1, 2, 4, 4, 4, 4, 8));
        CALL(bd_texture_write(world->gpu, given, some_data(world), (size_t)BD_MIN(size, CHAOS_DATA_SIZE)));
    }
    }
}

void chaos_use_resources(chaos_world *world) {
    (one_in(world, 2) ? use_buffer : use_texture)(world);
}

void chaos_use_shader(chaos_world *world) {
    const bd_shader shader = some_shader(world);
    const bd_pipeline pipeline = HANDLE(bd_pipeline, between(world, PLAIN, COMPUTE));
    const bd_slot *const changing[] = {some_slot(world, OBJECT), some_slot(world, SCENE)};
    switch (below(world, 5)) {
    case 0:
        CALL(bd_shader_reload(world->gpu, &shader,
                              &(bd_module_desc){.source = one_in(world, 60)  ? SOURCE
                                                          : one_in(world, 2) ? "fn"
                                                                             : "fn f() {}"}));
        break;
    case 1: CALL(bd_shader_module(world->gpu, &shader)), CALL(bd_shader_raw(world->gpu, &shader)); break;
    case 2:
        CALL(bd_shader_slot(world->gpu, is_wild(world) ? NULL : &shader, some_name(world, "sceen")));
        break;
    case 3:
        CALL(bd_pipeline_prepare(world->gpu, pipeline, changing, below(world, 3), one_in(world, 4), NULL));
        break;
    default:
        CALL(bd_pipeline_raw(world->gpu, pipeline)), CALL(bd_pipeline_raw_compute(world->gpu, pipeline));
        CALL(bd_pipeline_raw_layout(world->gpu, pipeline));
        CALL(bd_pipeline_raw_group_layout(world->gpu, pipeline, some_number(world, below(world, 4))));
    }
}
