// Each mistake gives one error at the faulty call, which names the cause, and the next frame is drawn.
#include "base/memory.h"
#include "safety/scene.h"

#include <math.h>
#include <string.h>

#define TINT "'tint' (@group(0) @binding(0), test.wgsl:6)"
#define PAINT(colour) "@fragment fn paint() -> @location(0) vec4f { return " colour "; }\n"
#define RUN(statement) "@compute @workgroup_size(1) fn run() { " statement " }\n"
#define LOAD(text) bd_shader_load(scene->gpu, &(bd_module_desc){.path = "test.wgsl", .source = (text)})
#define BUILD(text, ...)           \
    bd_pipeline_create(scene->gpu, \
                       &(bd_pipeline_desc){.shader = load(scene, text), .label = "made", __VA_ARGS__})
#define DEFAULTS .samples = 0

static const float BYTES[256] = {1, 0, 0, 1, 0, 0, 1, 1};

static const bd_shader *load(test_scene *scene, const char *source) {
    bd_shader *shader = bd_test_allocate(sizeof *shader);
    *shader = rig_shader(scene->rig, source);
    return shader;
}

static const bd_slot *slot(test_scene *scene, const char *source, const char *name) {
    return rig_slot(scene->rig, load(scene, source), name);
}

static bd_pass compute_pass(test_scene *scene, bd_pipeline pipeline) {
    bd_pass_set_pipeline(scene_begin(scene, &(bd_pass_desc){.label = "work", .compute = true}), pipeline);
    return scene->pass;
}

// ---- Buffers -----------------------------------------------------------------------------------

static void feed_tint(test_scene *scene, bd_range range) {
    bd_pass_set_buffer(scene_pass(scene), scene->tint, range);
    bd_pass_draw(scene->pass, &COVER);
}

static void a_buffer_that_cannot_feed_a_binding(void **state) {
    test_scene *scene = *state;
    const bd_buffer large = scene_buffer(scene, 1024, 0);
    const bd_buffer mapped = bd_buffer_create(scene->gpu, &(bd_buffer_desc){"open", 16, .mapped = true});
    EXPECT(feed_tint(scene, (bd_range){.buffer = scene_buffer(scene, 12, 0)}), TOO_SMALL,
           "pass \"main\": " TINT " needs 16 bytes, but buffer \"data\" has 12; make it larger");
    EXPECT(feed_tint(scene, (bd_range){large, 0, 8}), TOO_SMALL, TINT, "has 8 in that range");
    EXPECT(feed_tint(scene, (bd_range){.buffer = scene_buffer(scene, 16, WGPUBufferUsage_Vertex)}), USAGE,
           TINT, "WGPUBufferUsage_Uniform", "\"data\"");
    EXPECT(feed_tint(scene, (bd_range){large, 16, 0}), MISALIGNED, TINT, "multiple of 256", "is 16");
    EXPECT(feed_tint(scene, (bd_range){large, 1024, 0}), OUT_OF_RANGE, TINT, "offset 1024", "ends at 1024");
    EXPECT(feed_tint(scene, (bd_range){large, 768, 512}), OUT_OF_RANGE, "512 bytes at offset 768");
    EXPECT(feed_tint(scene, (bd_range){.buffer = mapped}), MAPPED, "\"open\"", "bd_buffer_unmap");
    EXPECT(feed_tint(scene, (bd_range){0}), STALE_HANDLE, TINT, "buffer 0");
}

static void a_faulty_buffer_or_write(void **state) {
    test_scene *scene = *state;
    bd_gpu *gpu = scene->gpu;
    const bd_buffer buffer = scene_buffer(scene, 32, 0);
    const bd_buffer mapped = bd_buffer_create(gpu, &(bd_buffer_desc){"open", 16, .mapped = true});
    char room[32];
    EXPECT(scene_buffer(scene, 0, 0), BAD_ARGUMENT, "\"data\"", ".size of 0");
    EXPECT(scene_buffer(scene, UINT64_C(1) << 40, 0), LIMIT, "1099511627776", "maxBufferSize");
    EXPECT(scene_buffer(scene, 16, WGPUBufferUsage_MapRead), BAD_ARGUMENT, "mapping", "bd_frame_read_buffer");
    EXPECT(bd_buffer_write(gpu, scene_buffer(scene, 16, WGPUBufferUsage_Uniform), 0, BYTES, 16), USAGE,
           "bd_buffer_write", "WGPUBufferUsage_CopyDst", "\"data\"");
    EXPECT(bd_buffer_write(gpu, buffer, 0, BYTES, 6), MISALIGNED, "multiple of 4", "6 bytes");
    EXPECT(bd_buffer_write(gpu, buffer, 2, BYTES, 4), MISALIGNED, "multiple of 4", "is 2");
    EXPECT(bd_buffer_write(gpu, buffer, 16, BYTES, 32), OUT_OF_RANGE, "32 bytes at offset 16", "ends at 32");
    EXPECT(bd_buffer_write(gpu, buffer, 0, NULL, 4), BAD_ARGUMENT, "bd_buffer_write", "NULL");
    EXPECT(bd_buffer_write(gpu, mapped, 0, BYTES, 16), MAPPED, "\"open\"", "still mapped");
    EXPECT(bd_buffer_unmap(gpu, buffer), MAPPED, "\"data\"", "not mapped");
    EXPECT(bd_frame_stage(scene_frame(scene), buffer, 0, 0), BAD_ARGUMENT, "0 bytes");
    EXPECT(bd_frame_copy_buffer(scene_frame(scene), (bd_range){buffer, 0, 16}, buffer, 16), HAZARD,
           "\"data\"", "itself");
    EXPECT(bd_readback_take(gpu, bd_frame_read_buffer(scene_frame(scene), (bd_range){.buffer = buffer}), room,
                            8),
           TOO_SMALL, "32 bytes", "room for 8");
    EXPECT((scene_pass(scene), bd_buffer_read(gpu, buffer, 0, room, 32)), PASS_OPEN, "\"main\"",
           "bd_pass_end");
}

static void a_write_between_two_draws_is_refused_and_changes_neither(void **state) {
    test_scene *scene = *state;
    const bd_buffer buffer = bd_buffer_create(scene->gpu, &(bd_buffer_desc){"data", 16, .data = BYTES});
    feed_tint(scene, (bd_range){.buffer = buffer});
    assert_false(bd_buffer_write(scene->gpu, buffer, 0, BYTES + 4, 16));
    bd_pass_draw(scene->pass, &COVER);
    scene_end(scene);
    EXPECT(assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 255, 0, 0), WRITE_IN_PASS, "\"data\"",
           "earlier draws use it", "before the pass");
}

// ---- Handles, frames and passes ----------------------------------------------------------------

static void a_handle_that_is_stale_or_foreign(void **state) {
    test_scene *scene = *state;
    bd_gpu *gpu = scene->gpu;
    const bd_buffer gone = scene_buffer(scene, 16, 0);
    bd_buffer_destroy(gpu, gone);
    EXPECT(bd_buffer_destroy(gpu, gone), STALE_HANDLE, "\"data\"", "destroyed");

    const bd_buffer heir = scene_buffer(scene, 16, 0);
    const bd_buffer foreign = bd_buffer_create(scene->rig->device->gpu, &(bd_buffer_desc){.size = 16});
    EXPECT(feed_tint(scene, (bd_range){.buffer = gone}), STALE_HANDLE, TINT, "destroyed");
    EXPECT(feed_tint(scene, (bd_range){.buffer = foreign}), STALE_HANDLE, "another bd_gpu");
    EXPECT(bd_texture_describe(gpu, (bd_texture){heir.id}), STALE_HANDLE, "bd_texture_describe", "texture");

    const bd_group group =
        bd_group_create(gpu, "material", &(bd_group_entry){scene->tint, .range.buffer = heir}, 1);
    feed_tint(scene, (bd_range){.buffer = heir});
    bd_buffer_destroy(gpu, heir);
    EXPECT(bd_pass_draw(scene->pass, &COVER), STALE_HANDLE, "draw 2 of pass \"main\"", TINT, "\"data\"",
           "destroyed");
    bd_pass_set_group(scene_pass(scene), group);
    EXPECT(bd_pass_draw(scene->pass, &COVER), STALE_HANDLE, TINT, "destroyed");

    const bd_pipeline pipeline = BUILD(SCENE_SOURCE, DEFAULTS);
    bd_pass_set_pipeline(scene_pass(scene), pipeline);
    bd_pipeline_destroy(gpu, pipeline);
    EXPECT(bd_pass_draw(scene->pass, &COVER), STALE_HANDLE, "pipeline was destroyed");

    const bd_texture texture = scene_texture(scene, (bd_texture_desc){0});
    const bd_texture view = bd_texture_view(gpu, texture, &(bd_view_desc){.label = "part"});
    bd_texture_destroy(gpu, texture);
    EXPECT(scene_begin(scene, &(bd_pass_desc){.target = view}), STALE_HANDLE, "\"part\"", "destroyed");
}

static void what_is_destroyed_after_its_draw_is_still_drawn(void **state) {
    test_scene *scene = *state;
    const bd_buffer buffer = bd_buffer_create(scene->gpu, &(bd_buffer_desc){"data", 16, .data = BYTES + 4});
    feed_tint(scene, (bd_range){.buffer = buffer});
    bd_buffer_destroy(scene->gpu, buffer);
    bd_pipeline_destroy(scene->gpu, scene->pipeline);
    bd_shader_destroy(scene->gpu, &scene->shader);
    assert_true(scene_end(scene));
    assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 0, 0, 255);
}

static void a_frame_or_pass_out_of_turn(void **state) {
    test_scene *scene = *state;
    const bd_pass old_pass = scene_pass(scene);
    bd_frame *old_frame = scene->frame;
    scene_end(scene);
    EXPECT(bd_frame_end(old_frame), STALE_FRAME, "bd_frame_end", "has ended");
    EXPECT((scene_frame(scene), bd_pass_draw(bd_pass_begin(old_frame, NULL), &COVER)), STALE_FRAME,
           "bd_pass_begin");
    EXPECT((scene_pass(scene), bd_pass_set_value(old_pass, scene->tint, BYTES)), STALE_PASS, "setter",
           "has ended");
    EXPECT((scene_pass(scene), bd_pass_draw(old_pass, &COVER)), STALE_PASS, "a draw", "begin a new one");
    EXPECT(bd_pass_end(old_pass), STALE_PASS, "bd_pass_end");
    EXPECT((scene_frame(scene), bd_frame_begin(scene->gpu, NULL)), FRAME_OPEN, "bd_frame_end");
    EXPECT((scene_pass(scene), bd_pass_begin(scene->frame, NULL)), PASS_OPEN, "bd_pass_begin", "\"main\"");
    EXPECT((scene_pass(scene), bd_frame_flush(scene->frame)), PASS_OPEN, "bd_frame_flush", "\"main\"");
    EXPECT((scene_pass(scene), scene->pass = (bd_pass){0}, scene_end(scene)), PASS_OPEN,
           "\"main\" was still open", "bd_pass_end");
    EXPECT(bd_frame_upload(scene_frame(scene)), UNBALANCED, "your own encoder");
}

static void a_call_that_does_not_fit_its_pass(void **state) {
    test_scene *scene = *state;
    const bd_pipeline compute = BUILD(RUN(""), DEFAULTS);
    EXPECT(bd_pass_dispatch(scene_pass(scene), 1, 1, 1), WRONG_PASS, "\"main\"", ".compute = true");
    EXPECT(bd_pass_draw(compute_pass(scene, compute), &COVER), WRONG_PASS, "\"work\"", "render pass");
    EXPECT(bd_pass_set_pipeline(scene_pass(scene), compute), WRONG_PASS, "\"made\"", "compute pass");
    EXPECT(bd_pass_dispatch(compute_pass(scene, compute), 70000, 1, 1), LIMIT, "(70000, 1, 1)", "65535");
    EXPECT(bd_pass_bind(scene_pass(scene)), WRONG_PASS, "bd_pass_adopt");
    EXPECT((bd_pass_enter_raw(scene_pass(scene)), bd_pass_draw(scene->pass, &COVER),
            bd_pass_leave_raw(scene->pass)),
           WRONG_PASS, "raw access", "bd_pass_leave_raw");
    EXPECT((bd_pass_enter_raw(scene_pass(scene)), scene_end(scene)), UNBALANCED, "bd_pass_leave_raw");
    EXPECT((bd_pass_push_label(scene_pass(scene), "sky"), scene_end(scene)), UNBALANCED, "bd_pass_pop_label");
    EXPECT(bd_pass_pop_label(scene_pass(scene)), UNBALANCED, "bd_pass_push_label");
    EXPECT(bd_pass_set_viewport(scene_pass(scene), &(bd_viewport){.width = -1, .height = 8}), OUT_OF_RANGE,
           "-1 x 8");
    EXPECT(bd_pass_set_viewport(scene_pass(scene), &(bd_viewport){.x = NAN}), OUT_OF_RANGE, "viewport");
    EXPECT(bd_pipeline_raw(scene->gpu, compute), BAD_ARGUMENT, "\"made\"", "bd_pipeline_raw_compute");
}

// ---- Draws -------------------------------------------------------------------------------------

static void a_binding_that_is_unset_or_set_wrongly(void **state) {
    test_scene *scene = *state;
    const bd_slot *other = slot(scene, "@group(0) @binding(0) var<uniform> time: f32;", "time");
    const bd_slot *list = slot(scene, "@group(0) @binding(0) var<storage> list: array<vec4f>;", "list");
    const double numbers[] = {1, 2};
    EXPECT(bd_pass_draw(scene_begin(scene, NULL), &COVER), NO_PIPELINE, "bd_pass_set_pipeline");
    EXPECT(bd_pass_draw(scene_pass(scene), &COVER), NOT_SET, "draw 1 of pass \"main\"", TINT, "setter");
    EXPECT((bd_pass_set_value(scene_pass(scene), other, BYTES), bd_pass_draw(scene->pass, &COVER)), NOT_SET,
           TINT, "'time' was", "another type");
    EXPECT(bd_pass_set_value(scene_pass(scene), scene->tint, NULL), BAD_ARGUMENT, TINT, "NULL");
    EXPECT(bd_pass_set_value(scene_pass(scene), NULL, BYTES), BAD_ARGUMENT, "slot", "bd_shader_slot");
    EXPECT(bd_pass_set_texture(scene_pass(scene), scene->tint, scene->rig->target), WRONG_RESOURCE, TINT,
           "not a texture");
    EXPECT(bd_pass_set_array(scene_pass(scene), list, BYTES, 0), TOO_SMALL, "'list'", "0 bytes", "16");
    EXPECT(bd_pass_set_array(scene_pass(scene), list, BYTES, SIZE_MAX), LIMIT, "'list'",
           "maxStorageBufferBindingSize");
    EXPECT(bd_pass_set_path(scene_pass(scene), &scene->shader, "tnit", numbers, 1), UNKNOWN_NAME, "'tnit'",
           "'tint'?");
    EXPECT(bd_pass_set_path(scene_pass(scene), &scene->shader, "tint", numbers, 2), BAD_VALUE, "'tint'", "4",
           "2");
    EXPECT(bd_shader_slot(scene->gpu, &scene->shader, "tin"), UNKNOWN_NAME, "test.wgsl", "'tint'?");
}

static const char MESH[] = "@vertex fn place(@location(0) corner: vec2f) -> @builtin(position) vec4f {\n"
                           "  return vec4f(corner, 0, 1);\n}\n" PAINT("vec4f()");

static bd_pass mesh_pass(test_scene *scene, bd_pipeline pipeline, uint64_t vertex_bytes) {
    bd_pass_set_pipeline(scene_pass(scene), pipeline);
    if (vertex_bytes)
        bd_pass_set_vertices(scene->pass, 0, (bd_range){.buffer = scene_buffer(scene, vertex_bytes, 0)});
    return scene->pass;
}

static void vertices_and_indices_that_fall_short(void **state) {
    test_scene *scene = *state;
    const bd_pipeline mesh = BUILD(MESH, DEFAULTS), swarm = BUILD(MESH, .buffers[0].per_instance = true);
    const bd_pipeline strip = BUILD(MESH, .primitive.topology = WGPUPrimitiveTopology_TriangleStrip);
    const bd_range indices = {.buffer = scene_buffer(scene, 8, 0)};
    const bd_indexed_draw six = {.index_count = 6};
    EXPECT(bd_pass_draw(mesh_pass(scene, mesh, 0), &COVER), NOT_SET, "vertex buffer 0", "'corner'");
    EXPECT(bd_pass_draw(mesh_pass(scene, mesh, 16), &COVER), OUT_OF_RANGE, "3 vertices", "\"data\"",
           "holds 2");
    EXPECT(bd_pass_draw_instances(mesh_pass(scene, swarm, 16), &COVER, 2, 1), OUT_OF_RANGE, "3 instances",
           "holds 2");
    EXPECT(bd_pass_draw_indexed(mesh_pass(scene, mesh, 24), &six), NOT_SET, "bd_pass_set_indices");
    bd_pass_set_indices(mesh_pass(scene, mesh, 24), indices, WGPUIndexFormat_Uint16);
    EXPECT(bd_pass_draw_indexed(scene->pass, &six), OUT_OF_RANGE, "6 indices", "holds 4");
    bd_pass_set_indices(mesh_pass(scene, strip, 24), indices, WGPUIndexFormat_Uint16);
    EXPECT(bd_pass_draw_indexed(scene->pass, &six), VERTEX_LAYOUT, "stripIndexFormat", "Uint16");
    EXPECT(bd_pass_set_indices(scene_pass(scene), indices, WGPUIndexFormat_Undefined), BAD_ARGUMENT,
           "Uint16");
    EXPECT(bd_pass_set_vertices(scene_pass(scene), 16, indices), OUT_OF_RANGE, "vertex buffer 16");
    EXPECT(bd_pass_stream_vertices(scene_pass(scene), 0, SIZE_MAX), LIMIT, "maxBufferSize");
    EXPECT(bd_pass_draw_indirect(mesh_pass(scene, mesh, 24), indices.buffer, 0), OUT_OF_RANGE, "16 bytes",
           "ends at 8");
    EXPECT(bd_pass_draw(scene_pass(scene), NULL), BAD_ARGUMENT, "NULL");
}

static void indices_that_start_inside_an_unwritten_word_are_harmless(void **state) {
    test_scene *scene = *state;
    bd_pass_set_indices(mesh_pass(scene, BUILD(MESH, DEFAULTS), 24),
                        (bd_range){scene_buffer(scene, 16, 0), 2, 0}, WGPUIndexFormat_Uint16);
    bd_pass_draw_indexed(scene->pass, &(bd_indexed_draw){.index_count = 3});
    assert_true(scene_end(scene));
    scene_check(scene);
}

// ---- Shaders and pipelines ---------------------------------------------------------------------

static void a_shader_that_cannot_be_compiled(void **state) {
    test_scene *scene = *state;
    const bd_module_desc wider = {.source = RIG_COVER
                                  "@group(0) @binding(0) var<uniform> tint: mat4x4f;" PAINT("tint[0]")};
    EXPECT(LOAD("\nfn broken( {}"), SHADER, "test.wgsl:2:");
    EXPECT(LOAD("\n\nfn f() { let x: f32 = vec2f(); }"), SHADER, "test.wgsl:3");
    EXPECT(LOAD("// \xff\xfe\nfn f() {}"), SHADER, "test.wgsl:1", "UTF-8");
    EXPECT(LOAD("@group(0) @binding(0) var<uniform> flag: bool;"), SHADER, "test.wgsl:1", "bool");
    EXPECT(LOAD("@group(0) @binding(0) var<uniform> tight: array<f32, 4>;"), SHADER, "test.wgsl:1", "16");
    EXPECT(LOAD("enable clip_distances;"), FEATURE, "test.wgsl", "WGPUFeatureName_ClipDistances");
    EXPECT(bd_shader_load(scene->gpu, &(bd_module_desc){.path = "absent.wgsl"}), FILE, "absent.wgsl");
    EXPECT(BUILD("struct S { n: i32 }\nfn load(p: ptr<function, i32>) -> i32 { return *p; }\n" RUN(
                     "var s: S; _ = load(&s.n);"),
                 DEFAULTS),
           SHADER, "test.wgsl:3", "abort");
    EXPECT(bd_shader_reload(scene->gpu, &scene->shader, &wider), INTERFACE_CHANGED, "'tint'", "vec4f",
           "mat4x4f");
    EXPECT(
        bd_shader_reload(scene->gpu, &scene->shader, &(bd_module_desc){.path = "new.wgsl", .source = "fn"}),
        SHADER, "new.wgsl:1");
}

static void a_pipeline_that_does_not_suit_its_shader(void **state) {
    test_scene *scene = *state;
    const bd_shader *clash =
        load(scene, RIG_COVER "@group(0) @binding(0) var<uniform> shift: f32;\n"
                              "@vertex fn moved() -> @builtin(position) vec4f { return vec4f(shift); }");
    const bd_vertex_input misnamed = {.name = "croner"},
                          whole = {"corner", .format = WGPUVertexFormat_Uint32x2};
    EXPECT(bd_pipeline_create(scene->gpu, &(bd_pipeline_desc){0}), BAD_ARGUMENT, ".shader");
    EXPECT(BUILD(SCENE_SOURCE, .vertex.entry_point = ""), ENTRY_POINT, "\"made\"", "''", "'cover'");
    EXPECT(BUILD(RUN("") "@compute @workgroup_size(1) fn walk() {}", DEFAULTS), ENTRY_POINT, "several",
           "'run', 'walk'");
    EXPECT(BUILD(SCENE_SOURCE, .vertex = {.shader = clash, .entry_point = "moved"}), SLOT_CONFLICT, "'shift'",
           TINT);
    EXPECT(BUILD(MESH, .inputs = &misnamed, .input_count = 1), VERTEX_LAYOUT, "'corner'", "'croner'");
    EXPECT(BUILD(MESH, .inputs = &whole, .input_count = 1), VERTEX_LAYOUT, "'corner'", "vec2f", "Uint32x2");
    EXPECT(BUILD(MESH, .buffers[0].stride = 4), VERTEX_LAYOUT, "stride of 4", "from 8");
    EXPECT(BUILD(MESH, .targets[0].format = WGPUTextureFormat_R8Uint), TARGET_MISMATCH, "vec4f", "R8Uint");
    EXPECT(BUILD(MESH, .depth.compare = WGPUCompareFunction_Less), BAD_ARGUMENT, ".depth.format");
    EXPECT(BUILD(MESH, .samples = 3), BAD_ARGUMENT, "3 .samples", "1 or 4");
    EXPECT(BUILD(MESH, .primitive.cullMode = (WGPUCullMode)99), BAD_ARGUMENT, "\"made\"", "cullMode", "99");
    EXPECT(BUILD(MESH, .primitive.unclippedDepth = true), FEATURE, "DepthClipControl");
    EXPECT(BUILD(MESH, .targets[0] = {WGPUTextureFormat_RGBA32Float, .blend = BD_BLEND_ADD}), WEBGPU,
           "\"made\"", "blendable");
}

static void a_shader_past_the_limits(void **state) {
    test_scene *scene = *state;
    EXPECT(BUILD("@group(0) @binding(0) var<uniform> all: array<vec4f, 4097>;" RUN("_ = all[0];"), DEFAULTS),
           LIMIT, "'all'", "65552", "65536", "var<storage>");
    EXPECT(LOAD("@group(4) @binding(0) var<uniform> far: f32;"), LIMIT, "'far'", "maxBindGroups is 4");
    EXPECT(BUILD("var<immediate> wide: array<vec4f, 400>;" RUN("_ = wide[0];"), DEFAULTS), LIMIT, "'wide'",
           "6400");
    EXPECT(BUILD("struct V { @builtin(position) at: vec4f, @location(200000) far: f32 }\n"
                 "@vertex fn place() -> V { return V(); }\n@fragment fn paint(v: V) -> @location(0) vec4f { "
                 "return vec4f(v.far); }",
                 DEFAULTS),
           LIMIT, "'far'", "@location(200000)");
    EXPECT(BUILD("@compute @workgroup_size(32, 32) fn run() {}", DEFAULTS), LIMIT, "'run'", "(32, 32, 1)",
           "256");
}

static void an_override_that_is_missing_or_unfit(void **state) {
    test_scene *scene = *state;
    static const char SIZED[] = "override count: u32;\n@compute @workgroup_size(count) fn run() {}";
#define GIVING(name, value) .compute = {.overrides = &(bd_override_value){name, value}, .override_count = 1}
    EXPECT(BUILD(SIZED, DEFAULTS), BAD_VALUE, "'count' (test.wgsl:1)", ".overrides");
    EXPECT(BUILD(SIZED, GIVING("cuont", 1)), UNKNOWN_NAME, "'cuont'", "'count'?");
    EXPECT(BUILD(SIZED, GIVING("count", -1)), BAD_VALUE, "'count' is u32", "-1");
    EXPECT(BUILD(SIZED, GIVING("count", NAN)), BAD_VALUE, "'count' is u32");
    EXPECT(BUILD(SIZED, GIVING(NULL, 1)), BAD_ARGUMENT, "NULL name");
}

static void a_supplied_layout_that_does_not_suit_the_shader(void **state) {
    test_scene *scene = *state;
    const WGPUBindGroupLayoutEntry good = {.visibility = WGPUShaderStage_Fragment,
                                           .buffer.type = WGPUBufferBindingType_Uniform};
    WGPUBindGroupLayoutEntry entry;
    const WGPUBindGroupLayoutDescriptor layout = {.entryCount = 1, .entries = &entry};
#define WITH(change) (entry = good, entry.change, BUILD(SCENE_SOURCE, .layouts[0] = &layout))
    EXPECT(WITH(visibility = WGPUShaderStage_Vertex), LAYOUT_MISMATCH, TINT, "WGPUShaderStage_Fragment");
    EXPECT(WITH(binding = 1), LAYOUT_MISMATCH, TINT, "no such binding");
    EXPECT(WITH(buffer.minBindingSize = 8), LAYOUT_MISMATCH, TINT, "of 8", "to 16");
    EXPECT(WITH(buffer.type = WGPUBufferBindingType_Storage), LAYOUT_MISMATCH, TINT, "another kind");
    EXPECT(WITH(buffer.type = WGPUBufferBindingType_BindingNotUsed), BAD_ARGUMENT, "binding 0",
           ".buffer.type");
    EXPECT((bd_pass_set_pipeline(scene_pass(scene), WITH(binding = 0)), bd_pass_draw(scene->pass, &COVER)),
           NOT_SET, "group 0", "bd_pass_set_raw_group");
}

// ---- Textures and targets ----------------------------------------------------------------------

#define TEXTURE(...) scene_texture(scene, (bd_texture_desc){__VA_ARGS__})

static void a_faulty_texture_sampler_or_transfer(void **state) {
    test_scene *scene = *state;
    bd_gpu *gpu = scene->gpu;
    const bd_region whole = {.texture = TEXTURE(0)};
    EXPECT(bd_texture_create(gpu, &(bd_texture_desc){0}), BAD_ARGUMENT, ".width of 0");
    EXPECT(TEXTURE(.width = 100000), LIMIT, "\"image\"", "100000", "8192");
    EXPECT(TEXTURE(.mips = 5), OUT_OF_RANGE, "5 levels", "allows 4");
    EXPECT(TEXTURE(.format = (WGPUTextureFormat)999), BAD_ARGUMENT, "999");
    EXPECT(TEXTURE(.format = WGPUTextureFormat_BC1RGBAUnorm), FEATURE, "TextureCompressionBC");
    EXPECT(TEXTURE(.dimension = WGPUTextureViewDimension_Cube, .layers = 5), BAD_ARGUMENT, "5 layers",
           "6 layers");
    EXPECT(TEXTURE(.data = BYTES, .data_size = 192), TOO_SMALL, "256 bytes", "192");
    EXPECT(bd_texture_view(gpu, whole.texture, &(bd_view_desc){.first_mip = 1}), OUT_OF_RANGE, "\"image\"",
           "from 1");
    EXPECT(bd_texture_view(gpu, TEXTURE(.samples = 4),
                           &(bd_view_desc){.dimension = WGPUTextureViewDimension_2DArray}),
           BAD_ARGUMENT, "2DArray", "one sample");
    EXPECT(bd_texture_write(gpu, &(bd_region){whole.texture, .x = 6, .width = 4}, BYTES, 128), OUT_OF_RANGE,
           "(6, 0, 0)", "8 x 8");
    EXPECT(bd_texture_generate_mips(gpu, TEXTURE(.format = WGPUTextureFormat_R8Uint, .mips = 2)),
           BAD_ARGUMENT, "R8Uint");
    EXPECT(bd_frame_read_texture(scene_frame(scene),
                                 &(bd_region){.texture = TEXTURE(.usage = WGPUTextureUsage_CopyDst)}),
           USAGE, "WGPUTextureUsage_CopySrc", "\"image\"");
    EXPECT(bd_frame_copy_to_buffer(scene_frame(scene), &whole,
                                   (bd_range){.buffer = scene_buffer(scene, 256, 0)}),
           TOO_SMALL, "1824 bytes", "256 apart");
    EXPECT(bd_frame_copy_texture(scene_frame(scene), &whole, &whole), HAZARD, "\"image\"", "another level");
    EXPECT(bd_sampler_create(gpu, &(bd_sampler_desc){"soft", .address = (WGPUAddressMode)9}), BAD_ARGUMENT,
           "\"soft\"", ".address");
    EXPECT(bd_sampler_create(gpu, &(bd_sampler_desc){"soft", .lowest_mip = -1}), WEBGPU, "\"soft\"", "-1");
}

static void targets_that_do_not_match(void **state) {
    test_scene *scene = *state;
    const bd_texture depth = TEXTURE(.format = WGPUTextureFormat_Depth32Float), color = TEXTURE(0);
#define BEGIN(...) scene_begin(scene, &(bd_pass_desc){.label = "main", __VA_ARGS__})
#define PAINT_IN(...) bd_pass_set_pipeline(BEGIN(__VA_ARGS__), scene->pipeline)
    EXPECT((scene->frame = bd_frame_begin(scene->gpu, NULL), BEGIN(.keep = true)), TARGET_MISMATCH,
           "no target");
    EXPECT(BEGIN(.depth.texture = depth), TARGET_MISMATCH, "8 x 8", "64 x 64", ".follow_target");
    EXPECT(BEGIN(.target = depth), TARGET_MISMATCH, "Depth32Float", ".depth.texture");
    EXPECT(BEGIN(.target = TEXTURE(.mips = 2)), TARGET_MISMATCH, "2 levels", "view");
    EXPECT(BEGIN(.target = TEXTURE(.usage = WGPUTextureUsage_TextureBinding)), USAGE, "RenderAttachment");
    EXPECT(BEGIN(.targets = {{.texture = color}, {.texture = color}}), HAZARD, "\"image\"", "a target");
    EXPECT(BEGIN(.target = color, .depth = {.texture = depth, .clear = &(float){2}}), OUT_OF_RANGE,
           "cleared to 2");
    EXPECT(PAINT_IN(.target = TEXTURE(.format = WGPUTextureFormat_R8Unorm)), TARGET_MISMATCH, "R8Unorm",
           "\"paint\"", "RGBA8Unorm");
    EXPECT(PAINT_IN(.target = color, .depth.texture = depth), TARGET_MISMATCH, "Depth32Float",
           ".depth.format");
    EXPECT(PAINT_IN(.target = TEXTURE(.samples = 4)), TARGET_MISMATCH, "4 samples", ".samples");
}

static const char SAMPLING[] =
    RIG_COVER "@group(0) @binding(0) var photo: texture_2d<f32>;\n"
              "@group(0) @binding(1) var soft: sampler;\n" PAINT("textureSample(photo, soft, vec2f())");

static void sample(test_scene *scene, bd_texture target, bd_texture photo, WGPUCompareFunction compare) {
    const bd_pass pass = BEGIN(.target = target);
    bd_pass_set_pipeline(pass, BUILD(SAMPLING, DEFAULTS));
    bd_pass_set_texture(pass, slot(scene, SAMPLING, "photo"), photo);
    bd_pass_set_sampler(pass, slot(scene, SAMPLING, "soft"),
                        bd_sampler_create(scene->gpu, &(bd_sampler_desc){.compare = compare}));
    bd_pass_draw(pass, &COVER);
}

static void a_texture_or_sampler_of_the_wrong_kind(void **state) {
    test_scene *scene = *state;
    const bd_texture screen = scene->rig->target;
    EXPECT(sample(scene, screen, TEXTURE(.layers = 2), 0), WRONG_RESOURCE, "'photo'", "needs 2D", "2DArray");
    EXPECT(sample(scene, screen, TEXTURE(.format = WGPUTextureFormat_R8Uint), 0), WRONG_RESOURCE, "float",
           "R8Uint");
    EXPECT(sample(scene, screen, TEXTURE(.format = WGPUTextureFormat_R32Float), 0), WRONG_RESOURCE,
           "R32Float", ".unfiltered");
    EXPECT(sample(scene, screen, TEXTURE(.samples = 4), 0), WRONG_RESOURCE, "multisampled", "resolve");
    EXPECT(sample(scene, screen, TEXTURE(.usage = WGPUTextureUsage_CopyDst), 0), USAGE, "'photo'",
           "TextureBinding");
    EXPECT(sample(scene, screen, TEXTURE(0), WGPUCompareFunction_Less), WRONG_RESOURCE, "'soft'", ".compare");
}

static void a_resource_that_is_both_written_and_read(void **state) {
    test_scene *scene = *state;
    const bd_texture chain = TEXTURE(.mips = 2), stack = TEXTURE(.layers = 2);
    const bd_texture level = bd_texture_view(scene->gpu, chain, &(bd_view_desc){.first_mip = 1});
    const bd_texture layer = bd_texture_view(scene->gpu, stack, &(bd_view_desc){.first_layer = 1});
    EXPECT(sample(scene, level, chain, 0), HAZARD, "level 1, layer 0", "\"image\"", "a target", "'photo'");
    EXPECT(sample(scene, layer, layer, 0), HAZARD, "level 0, layer 1", "a view of another");

    static const char COPY[] =
        "@group(0) @binding(0) var<storage> old: f32;\n"
        "@group(0) @binding(1) var<storage, read_write> fresh: f32;\n" RUN("fresh = old;");
    const bd_buffer buffer = scene_buffer(scene, 4, 0);
    const bd_buffer alias = bd_buffer_import(scene->gpu, bd_buffer_raw(scene->gpu, buffer), "alias");
    const bd_pass pass = compute_pass(scene, BUILD(COPY, DEFAULTS));
    bd_pass_set_buffer(pass, slot(scene, COPY, "old"), (bd_range){.buffer = buffer});
    bd_pass_set_buffer(pass, slot(scene, COPY, "fresh"), (bd_range){.buffer = alias});
    EXPECT(bd_pass_dispatch(pass, 1, 1, 1), HAZARD, "dispatch 1 of pass \"work\"", "\"data\"", "'fresh'");
}

static void a_query_out_of_turn(void **state) {
    test_scene *scene = *state;
    const bd_queries queries = bd_queries_create(scene->gpu, "seen", WGPUQueryType_Occlusion, 2);
    const bd_range results = {.buffer = scene_buffer(scene, 16, 0)};
    EXPECT(bd_queries_create(scene->gpu, "many", WGPUQueryType_Occlusion, 5000), LIMIT, "5000", "4096");
    EXPECT(bd_frame_resolve_queries(scene_frame(scene), queries, 0, 2, results), QUERY, "query 0 of \"seen\"",
           "never written");
    EXPECT(bd_pass_begin_occlusion(scene_pass(scene), 0), QUERY, ".occlusion");
    EXPECT(BEGIN(.timestamps = queries), QUERY, "\"seen\"", "WGPUQueryType_Timestamp");
    EXPECT(bd_pass_begin_occlusion(BEGIN(.occlusion = queries), 2), OUT_OF_RANGE, "from 2", "\"seen\"");
    EXPECT((bd_pass_begin_occlusion(BEGIN(.occlusion = queries), 0), scene_end(scene)), UNBALANCED,
           "bd_pass_end_occlusion");
    bd_pass_begin_occlusion(BEGIN(.occlusion = queries), 1);
    bd_pass_end_occlusion(scene->pass);
    EXPECT(bd_pass_begin_occlusion(scene->pass, 1), QUERY, "query 1 of \"seen\"", "twice");
}

// wgpu-native would read `inner` at byte 4, and would need an empty group to be set below group 1.
static void a_layout_that_naga_gets_wrong_is_read_as_written(void **state) {
    test_scene *scene = *state;
    static const char NESTED[] = RIG_COVER
        "struct Inner { @align(16) red: f32 }\nstruct Outer { first: f32, inner: Inner }\n"
        "@group(1) @binding(0) var<storage> outer: Outer;\n" PAINT("vec4f(outer.inner.red, 0, 0, 1)");
    bd_pass_set_pipeline(scene_pass(scene), BUILD(NESTED, DEFAULTS));
    bd_pass_set_value(scene->pass, slot(scene, NESTED, "outer"), (float[8]){[4] = 1});
    bd_pass_draw(scene->pass, &COVER);
    scene_end(scene);
    assert_pixel(rig_read(scene->rig, scene->rig->target), 9, 9, 255, 0, 0);
}

// ---- The rest ----------------------------------------------------------------------------------

static void text_that_is_not_utf8_stays_out_of_webgpu(void **state) {
    test_scene *scene = *state;
    char accents[101] = "";
    for (size_t i = 0; i < 100; i += 2)
        memcpy(accents + i, "é", sizeof "é");
    const bd_shader shader =
        bd_shader_load(scene->gpu, &(bd_module_desc){.path = "caf\xe9", .source = SCENE_SOURCE});
    EXPECT(bd_sampler_create(scene->gpu, &(bd_sampler_desc){"caf\xe9 %s \xc3", .lowest_mip = -1}), WEBGPU,
           "\"caf? %s ?\"");
    EXPECT(bd_sampler_create(scene->gpu, &(bd_sampler_desc){accents, .lowest_mip = -1}), WEBGPU, "éé\"");
    EXPECT(bd_shader_slot(scene->gpu, &shader, "\xff"), UNKNOWN_NAME, "no variable");
    EXPECT(BUILD(MESH, .vertex.entry_point = "\xed\xa0\x80"), ENTRY_POINT, "'place'");
    scene->pipeline = rig_pipeline(scene->rig, &(bd_pipeline_desc){.shader = &shader});
    bd_pass_push_label(scene_begin(scene, &(bd_pass_desc){.label = "\xf5\x80"}), "\xc0\x80");
    EXPECT(scene_end(scene), UNBALANCED, "pass \"??\"");
}

// The two codes of the app layer aside. Lost devices and failed allocations have tests of their own.
static void every_code_has_been_met(void **) {
#define CODE(code, fault, mend) BD_ERROR_##code,
    const bd_error_code codes[] = {BD_ERRORS(CODE)};
    for (size_t i = 0; i < BD_COUNT(codes); i++)
        if (!scene_has_met(codes[i]) && codes[i] != BD_ERROR_NO_ADAPTER && codes[i] != BD_ERROR_WINDOW &&
            codes[i] != BD_ERROR_DEVICE_LOST && codes[i] != BD_ERROR_OUT_OF_MEMORY)
            fail_msg("no test meets %s", bd_error_name(codes[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_buffer_that_cannot_feed_a_binding),
        SCENE_TEST(a_faulty_buffer_or_write),
        SCENE_TEST(a_write_between_two_draws_is_refused_and_changes_neither),
        SCENE_TEST(a_handle_that_is_stale_or_foreign),
        SCENE_TEST(what_is_destroyed_after_its_draw_is_still_drawn),
        SCENE_TEST(a_frame_or_pass_out_of_turn),
        SCENE_TEST(a_call_that_does_not_fit_its_pass),
        SCENE_TEST(a_binding_that_is_unset_or_set_wrongly),
        SCENE_TEST(vertices_and_indices_that_fall_short),
        SCENE_TEST(indices_that_start_inside_an_unwritten_word_are_harmless),
        SCENE_TEST(a_shader_that_cannot_be_compiled),
        SCENE_TEST(a_pipeline_that_does_not_suit_its_shader),
        SCENE_TEST(a_shader_past_the_limits),
        SCENE_TEST(a_layout_that_naga_gets_wrong_is_read_as_written),
        SCENE_TEST(an_override_that_is_missing_or_unfit),
        SCENE_TEST(a_supplied_layout_that_does_not_suit_the_shader),
        SCENE_TEST(a_faulty_texture_sampler_or_transfer),
        SCENE_TEST(targets_that_do_not_match),
        SCENE_TEST(a_texture_or_sampler_of_the_wrong_kind),
        SCENE_TEST(a_resource_that_is_both_written_and_read),
        SCENE_TEST(a_query_out_of_turn),
        SCENE_TEST(text_that_is_not_utf8_stays_out_of_webgpu),
        cmocka_unit_test(every_code_has_been_met),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
