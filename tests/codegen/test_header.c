// Generated headers, as the programs that include them see them.
#include "compilers.h"

#include <stdio.h>
#include <string.h>

static const bd_header_desc structs = {.emit = BD_EMIT_STRUCTS}, webgpu = {.emit = BD_EMIT_WEBGPU},
                            everything = {.emit = BD_EMIT_BINDERY};

#define AT(structure, member, offset) \
    "static_assert(offsetof(" structure ", " member ") == " #offset ", \"\");\n"

static void reserved_names_gain_underscores_and_legal_ones_stay(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(folder, "a.wgsl",
                 "struct Inner { x: f32 }\n"
                 "struct S { int: f32, int_: f32, errno: f32, uint32_t: u32, UINT32_MAX: u32, a_Inner: "
                 "Inner, a_N: f32,\n"
                 "  _WIN32: f32, _MainTex: f32, min: f32, _pad0: f32, e\xcc\x81: f32, eu0301: f32, \xc7\x83: "
                 "f32, end: vec4f }\n"
                 "const N = 1; const source = 2; struct shader { x: f32 }\n"
                 "@group(0) @binding(0) var<uniform> s: S;\n"
                 "@group(0) @binding(1) var<uniform> s_buffer: f32;\n"
                 "@group(0) @binding(2) var bd_texture: texture_2d<f32>;\n"
                 "@group(0) @binding(3) var WGPUSampler: sampler;\n"
                 "@vertex fn float(@location(0) char: f32) -> @builtin(position) vec4f {\n"
                 "  _ = bd_texture; _ = WGPUSampler; return s.end; }\n",
                 &everything);
    assert_compiles(folder,
                    "#include <errno.h>\n#include \"a.wgsl.h\"\n" //
                    AT("a_S", "int__", 0) AT("a_S", "int_", 4) AT("a_S", "errno_", 8)
                        AT("a_S", "uint32_t_", 12) AT("a_S", "UINT32_MAX_", 16) AT("a_S", "a_Inner_", 20)
                            AT("a_S", "a_N_", 24) AT("a_S", "_WIN32_", 28) AT("a_S", "_MainTex", 32)
                                AT("a_S", "min", 36) AT("a_S", "_pad0", 40) AT("a_S", "eu0301_", 44)
                                    AT("a_S", "eu0301", 48) AT("a_S", "u01C3", 52) AT("a_S", "_pad1", 56)
                                        AT("a_float_vertex", "char_",
                                           0) "static_assert(a_source == 2 && sizeof(a_shader_) == 4 && "
                                              "sizeof a_shader == sizeof(bd_shader), \"\");\n"
                                              "void (*by_value)(bd_pass, const float *) = a_set_s_buffer;\n"
                                              "void (*by_range)(bd_pass, bd_range) = a_set_s_buffer_;\n",
                    NULL);
}

// Every code point that WGSL takes in a name, in the planes that have letters, one in `STEP` at a time.
static void any_letter_of_a_name_compiles(void **state) {
    (void)state;
    enum { DENSE = 0x3100, STEP = 29 };
    bd_text source = {0};
    for (uint32_t point = 0x80; point < 0x30000; point += point < DENSE ? 1 : STEP) {
        const unsigned size = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
        char letter[5] = {(char)(0xff00 >> size | point >> 6 * (size - 1))};
        for (unsigned i = 1; i < size; i++)
            letter[i] = (char)(0x80 | (point >> 6 * (size - 1 - i) & 0x3f));
        char line[64];
        snprintf(line, sizeof line, "const a%s%s_ = 1;\n", letter, letter);
        bd_module *module = bd_module_create(&(bd_module_desc){.source = line});
        if (module->valid)
            bd_text_add(&source, line);
        bd_module_destroy(module);
    }
    const char *folder = bd_test_folder();
    assert_contains(write_shader(folder, "a.wgsl", keep_output(&source), &structs),
                    "#define a_a\xce\xb1\xce\xb1_ 1");
    assert_compiles(folder, "#include \"a.wgsl.h\"\n", NULL);
}

static void file_names_become_prefixes_and_stay_text(void **state) {
    (void)state;
    static const struct {
        const char *name, *prefix;
    } files[] = {
        {"2d blur.v2.wgsl", "_2d_blur_v2"},
        {"caf\xc3\xa9.wgsl", "caf\xc3\xa9"},
        {"bd.wgsl", "wgsl_bd"},
        {"a\n#error \"\\.wgsl", "a__error___"},
        {"b*?\?=\xff\xe2\x80\xae.wgsl", "b______"},
        {"c\\", "c_"},
        {"uint8.wgsl", "uint8"},
    };
    const char *folder = bd_test_folder();
    bd_text main = {0};
    for (size_t i = 0; i < BD_COUNT(files); i++) {
        bd_text_add(&main, write_shader(folder, files[i].name, "struct S { x: f32 } struct t { x: f32 }",
                                        &everything));
        bd_text_format(&main, "%s_S value%zu;\n", files[i].prefix, i);
    }
    assert_compiles(folder, keep_output(&main), NULL);
}

static void comments_stay_comments_and_the_source_stays_whole(void **state) {
    (void)state;
    bd_text source = {0}, main = {0};
    bd_text_add(&source,
                "struct S {\n"
                "  a: f32, // ends in a backslash \\\n"
                "  b: f32, // ends in a trigraph ?\?/\n"
                "  c: f32, // \"quotes\", %s, */, /*, \xe2\x80\xae backwards, a tab\t and \\ \xe2\x80\x8e\n"
                "  /* two\n #error lines \\\r*/\n"
                "  d: f32, /* a return\r#error */\n"
                "}\n// \xc3\xa9"
                "1 and a long line: ");
    for (int i = 0; i < 70000; i++)
        bd_text_add(&source, "?");
    bd_text_add(&source, "/\n");
    const char *folder = bd_test_folder();
    assert_contains(write_shader(folder, "a.wgsl", source.data, &structs),
                    "    // ends in a backslash\n    float a;");
    bd_module *module = load_valid(&(bd_module_desc){.source = keep_output(&source)});
    bd_text_format(&main,
                   "#include \"a.wgsl.h\"\n#include <stdio.h>\n#include <string.h>\n"
                   "static char expected[%zu];\n"
                   "int main(void) {\n"
                   "    FILE *file = fopen(\"%s\", \"rb\");\n"
                   "    assert(fread(expected, 1, sizeof expected, file) == sizeof a_source - 1);\n"
                   "    return strcmp(expected, a_source) != 0 || sizeof(a_S) != 16;\n"
                   "}\n",
                   module->source_size + 2, bd_test_write(folder, "expected", module->source));
    bd_module_destroy(module);
    assert_runs(folder, keep_output(&main));
}

static void constants_overrides_and_sizes_have_their_values(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    const char *header = write_shader(
        folder, "a.wgsl",
        "enable f16;\n"
        "struct Light { on: u32, color: vec3f, power: f16 } struct Flags { on: bool }\n"
        "const COUNT = 3; const BIG = 1 << 40; const MASK = 0xffffffffu; const LOW = i32(-2147483648);\n"
        "const LOWEST = -9223372036854775807 - 1; const THIRD = 1.0 / 3.0; const TENTH = -0.1f; const ON = "
        "true;\n"
        "const WHOLE = 16777216f; const TINY = 1e-30f; const HALF = 0.5h;\n"
        "const UP = vec3(0.0, 1.0, 0.1); const STEPS = array(vec3(1, 2, 3), vec3(4, 5, 6));\n"
        "const BASIS = mat3x3f(1, 2, 3, 4, 5, 6, 7, 8, 9); const WHICH = vec2(true, false);\n"
        "const SUNS = array(Light(1, vec3(2, 3, 4), 5), Light());\n"
        "const FLAGS = Flags(); const WIDE = vec2(1 << 40); const VAST = vec2(1e300); const PARTS = "
        "frexp(1.5f);\n"
        "@id(7) override gain = -2.5; override side: u32; override lit = true;\n"
        "struct Tail { head: vec4f, count: u32, items: array<f32> }\n"
        "@group(1) @binding(2) var<storage> tail: Tail;\n"
        "@group(1) @binding(3) var<storage> halves: array<f16>;\n"
        "@compute @workgroup_size(COUNT, side) fn run() {}\n"
        "@vertex fn draw(@location(3) a: f16, @builtin(vertex_index) i: u32, @location(0) b: vec3h, "
        "@location(1) c: vec3f,\n"
        "  @location(2) d: f16) -> @builtin(position) vec4f { return vec4f(); }\n",
        &structs);
    assert_contains(header, "// a_FLAGS is left out: its struct is not host-shareable.");
    assert_contains(header, "// a_WIDE is left out: it does not fit an int32_t.");
    assert_contains(header, "// a_VAST is left out: it does not fit a float.");
    assert_runs(
        folder,
        "#include \"a.wgsl.h\"\n" //
        AT("a_draw_vertex", "a", 0) AT("a_draw_vertex", "b", 4) AT("a_draw_vertex", "c", 12)
            AT("a_draw_vertex", "d",
               24) "int main(void) {\n"
                   "    static_assert(sizeof(char[a_COUNT]) == 3 && sizeof(a_draw_vertex) == 28 && "
                   "sizeof(a_Tail) == 32, \"\");\n"
                   "    assert(a_BIG == 1099511627776 && a_MASK == UINT32_MAX && a_LOW == INT32_MIN && "
                   "a_LOWEST == INT64_MIN);\n"
                   "    assert(a_THIRD == 1.0 / 3.0 && 0-a_TENTH == 0.1f && a_ON && a_WHOLE == 16777216 && "
                   "a_TINY == 1e-30f);\n"
                   "    assert(a_HALF == 0.5f && a_UP[2] == 0.1f && a_STEPS[1][2] == 6 && a_WHICH[0] && "
                   "!a_WHICH[1]);\n"
                   "    assert(a_BASIS[2][1] == 8 && sizeof a_BASIS == 48);\n"
                   "    assert(a_SUNS[0].color[2] == 4 && bd_f16_unpack(a_SUNS[0].power) == 5 && "
                   "a_SUNS[1].on == 0);\n"
                   "    assert(!strcmp(a_gain_KEY, \"7\") && !strcmp(a_side_KEY, \"side\") && a_gain_DEFAULT "
                   "== -2.5f && a_lit_DEFAULT);\n"
                   "    assert(a_tail_GROUP == 1 && a_tail_BINDING == 2 && a_run_WORKGROUP_X == 3 && "
                   "a_run_WORKGROUP_Z == 1);\n"
                   "    assert(a_tail_size(0) == 32 && a_tail_size(3) == 32 && a_tail_size(4) == 36);\n"
                   "    assert(a_halves_size(1) == 4 && a_halves_size(3) == 8 && a_halves_size(4) == 8);\n"
                   "}\n");
}

// Every f16 survives the round trip, and each tie, and the floats on both sides of it, round rightly.
static void f16_helpers_are_exact(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(folder, "a.wgsl", "enable f16; @group(0) @binding(0) var<uniform> value: f16;", &structs);
    assert_runs(
        folder,
        "#include \"a.wgsl.h\"\n"
        "int main(void) {\n"
        "    float expected = 0, step = 1.0f / 16777216;\n"
        "    for (bd_f16 half = 0; half < 0x7c00; half++, expected += step) {\n"
        "        step *= half >= 0x800 && half % 0x400 == 0 ? 2.0f : 1.0f;\n"
        "        assert(bd_f16_unpack(half) == expected && bd_f16_unpack(half | 0x8000) == -expected);\n"
        "        assert(bd_f16_pack(expected) == half && bd_f16_pack(-expected) == (half | 0x8000));\n"
        "        const float tie = expected + step / 2, hair = tie / 8388608;\n"
        "        assert(bd_f16_pack(tie) == half + half % 2);\n"
        "        assert(bd_f16_pack(tie - hair) == half && bd_f16_pack(tie + hair) == half + 1);\n"
        "    }\n"
        "    const float infinity = bd_f16_unpack(0x7c00), nan = bd_f16_unpack(0x7e00);\n"
        "    assert(infinity > 3e38f && nan != nan && bd_f16_pack(nan) == 0x7e00);\n"
        "    assert(bd_f16_pack(infinity) == 0x7c00 && bd_f16_pack(-1e9f) == 0xfc00 && bd_f16_pack(1e-40f) "
        "== 0);\n"
        "}\n");
}

static void setters_take_arrays_with_or_without_const_and_no_other_type(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(
        folder, "a.wgsl",
        "@group(0) @binding(0) var<uniform> model: mat4x4f; @group(0) @binding(1) var<uniform> tint: vec4f;\n"
        "@group(0) @binding(2) var<storage> points: array<vec3f>; var<immediate> time: f32;\n",
        &everything);
    assert_compiles(folder,
                    "#include \"a.wgsl.h\"\n"
                    "void use(bd_pass pass, const float fixed[4][4], a_group0 *group) {\n"
                    "    static float model[4][4], points[9][4], time;\n"
                    "    a_set_model(pass, model), a_set_model(pass, fixed), a_set_tint(pass, model[0]);\n"
                    "    a_set_points(pass, points, 9), a_set_time(pass, &time);\n"
                    "    group->model = model, group->tint = fixed[0];\n"
                    "}\n",
                    NULL);
    assert_compiler_refuses(folder,
                            "#include \"a.wgsl.h\"\nvoid use(bd_pass pass, float points[9][3]) { "
                            "a_set_points(pass, points, 9); }\n",
                            NULL, "incompatible pointer type");
}

static void cglm_types_stand_in_where_they_fit(void **state) {
    (void)state;
#ifndef HAVE_CGLM
    bd_test_skip("cglm is not installed");
#endif
    static const bd_renaming types[] = {{"vec2f", "vec2"},   {"vec3f", "vec3"},   {"vec4f", "vec4"},
                                        {"mat4x4f", "mat4"}, {"mat2x2f", "mat2"}, {"mat3x3f", "mat3"}};
    const bd_header_desc cglm = {.emit = BD_EMIT_BINDERY,
                                 .types = types,
                                 .type_count = BD_COUNT(types),
                                 .includes = BD_LIST("cglm/types.h"),
                                 .include_count = 1};
    const char *folder = bd_test_folder();
    const char *header = write_shader(folder, "a.wgsl",
                                      "struct S { view: mat4x4f, vec3: vec3f, w: f32, tints: array<vec4f, "
                                      "2>, points: array<vec3f, 2>, m: mat3x4f }\n"
                                      "const ZERO = S(); @group(0) @binding(0) var<uniform> model: mat4x4f;\n"
                                      "@vertex fn main(@location(0) p: vec3f, @location(1) c: vec4f) -> "
                                      "@builtin(position) vec4f { return c; }\n",
                                      &cglm);
    assert_contains(header, "    mat4 view;");
    assert_contains(header, "    vec3 vec3_;");
    assert_contains(header, "    vec4 tints[2];");
    assert_contains(header, "    float points[2][4];");
    assert_compiles(folder,
                    "#include \"a.wgsl.h\"\n#include <cglm/mat4.h>\n" //
                    AT("a_S", "w", 76) AT("a_main_vertex", "c",
                                          12) "void use(bd_pass pass, a_S *s) { glm_mat4_identity(s->view); "
                                              "a_set_model(pass, &s->view); }\n",
                    NULL);
    write_shader(folder, "b.wgsl", "struct S { normal: mat3x3f }", &cglm);
    assert_compiler_refuses(folder, "#include \"b.wgsl.h\"\n", NULL,
                            "mat3 cannot stand for mat3x3f, which has 48 bytes");
    write_shader(folder, "c.wgsl", "struct S { uv: vec2f, turn: mat2x2f }", &cglm);
    assert_compiler_refuses(folder, "#include \"c.wgsl.h\"\n", NULL,
                            "is a mapped type aligned more strictly?");
    assert_compiles(folder, "#include \"c.wgsl.h\"\n", "-DCGLM_ALL_UNALIGNED");
}

static const char *const many_bindings =
    "enable f16; var<immediate> time: f32;\n"
    "@group(0) @binding(0) var color: texture_2d_array<f32>; @group(0) @binding(1) var linear: sampler;\n"
    "@group(0) @binding(2) var loaded: texture_3d<f32>; @group(0) @binding(3) var many: "
    "texture_multisampled_2d<f32>;\n"
    "@group(0) @binding(4) var depth: texture_depth_cube; @group(0) @binding(5) var point: sampler;\n"
    "@group(0) @binding(6) var less: sampler_comparison; @group(0) @binding(7) var ids: texture_2d<u32>;\n"
    "@group(0) @binding(8) var wide: texture_storage_2d<rgba16unorm, write>;\n"
    "@group(0) @binding(9) var packed: texture_storage_1d<rg11b10ufloat, read>;\n"
    "@group(0) @binding(10) var<storage, read_write> sums: array<u32>; @group(0) @binding(11) var<uniform> "
    "unused: f32;\n"
    "@vertex fn place(@location(4) p: vec3h) -> @builtin(position) vec4f { _ = ids; return vec4f(time); }\n"
    "@fragment fn shade() { _ = textureSample(color, linear, vec2f(), 0); _ = textureSample(depth, point, "
    "vec3f());\n"
    "  _ = textureSampleCompare(depth, less, vec3f(), 0); _ = loaded; _ = many; _ = ids; _ = wide; _ = "
    "packed; sums[0] = 1; }\n";

static void layouts_say_how_each_binding_is_used(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(folder, "a.wgsl", many_bindings, &webgpu);
    assert_runs(folder,
                "#include \"a.wgsl.h\"\n"
                "int main(void) {\n"
                "    WGPUBindGroupLayoutEntry e[a_GROUP0_ENTRIES];\n"
                "    a_describe_group0(e);\n"
                "    assert(a_GROUP0_ENTRIES == 11 && e[0].visibility == WGPUShaderStage_Fragment);\n"
                "    assert(e[0].texture.sampleType == WGPUTextureSampleType_Float);\n"
                "    assert(e[0].texture.viewDimension == WGPUTextureViewDimension_2DArray);\n"
                "    assert(e[1].sampler.type == WGPUSamplerBindingType_Filtering);\n"
                "    assert(e[2].texture.sampleType == WGPUTextureSampleType_UnfilterableFloat);\n"
                "    assert(e[3].texture.sampleType == WGPUTextureSampleType_UnfilterableFloat && "
                "e[3].texture.multisampled);\n"
                "    assert(e[4].texture.sampleType == WGPUTextureSampleType_Depth);\n"
                "    assert(e[5].sampler.type == WGPUSamplerBindingType_NonFiltering);\n"
                "    assert(e[6].sampler.type == WGPUSamplerBindingType_Comparison);\n"
                "    assert(e[7].texture.sampleType == WGPUTextureSampleType_Uint);\n"
                "    assert(e[7].visibility == (WGPUShaderStage_Vertex | WGPUShaderStage_Fragment));\n"
                "    assert(e[9].storageTexture.format == WGPUTextureFormat_RG11B10Ufloat);\n"
                "    assert(e[9].storageTexture.access == WGPUStorageTextureAccess_ReadOnly);\n"
                "    assert(e[10].buffer.type == WGPUBufferBindingType_Storage && "
                "e[10].buffer.minBindingSize == 4);\n"
                "    WGPUVertexAttribute attributes[a_place_ATTRIBUTES];\n"
                "    assert(a_place_vertex_layout(attributes).arrayStride == 8);\n"
                "    assert(attributes[0].format == WGPUVertexFormat_Float16x4 && "
                "attributes[0].shaderLocation == 4);\n"
                "}\n");
}

static const char *replace(const char *text, const char *old, const char *new) {
    bd_text result = {0};
    assert_contains(text, old);
    for (const char *at; (at = strstr(text, old)) != NULL; text = at + strlen(old))
        bd_text_format(&result, "%.*s%s", (int)(at - text), text, new);
    bd_text_add(&result, text);
    return keep_output(&result);
}

// No package has the stable webgpu.h, so this makes its changes to the structs that headers fill.
static void layouts_compile_against_the_stable_structs(void **state) {
    (void)state;
    static const bd_renaming changes[] = {
        {"WGPUChainedStruct const * nextInChain", "WGPUChainedStruct * nextInChain"},
        {"WGPUShaderStage visibility;", "WGPUShaderStage visibility; uint32_t bindingArraySize;"},
        {"const * bindGroupLayouts;", "const * bindGroupLayouts; uint32_t immediateSize;"},
        {"struct WGPUVertexAttribute {", "struct WGPUVertexAttribute { WGPUChainedStruct * nextInChain;"},
        {"struct WGPUVertexBufferLayout {",
         "struct WGPUVertexBufferLayout { WGPUChainedStruct * nextInChain;"},
        {"WGPUTextureFormat_Force32", "WGPUTextureFormat_RGBA16Unorm, WGPUTextureFormat_Force32"},
    };
    const char *header = bd_test_read(WEBGPU_INCLUDE_DIR "/webgpu.h", NULL), *folder = bd_test_folder();
    for (size_t i = 0; i < BD_COUNT(changes); i++)
        header = replace(header, changes[i].from, changes[i].to);
    BD_SUCCEED("mkdir", bd_test_format("%s/webgpu", folder));
    bd_test_write(folder, "webgpu/webgpu.h", bd_test_format("%s#define WGPU_TRUE 1\n", header));
    write_shader(folder, "a.wgsl", many_bindings, &webgpu);
    assert_compiles(folder, "#include \"a.wgsl.h\"\nint stable = WGPUTextureFormat_RGBA16Unorm;\n", "-I.");
}

static void entry_points_that_share_a_slot_get_their_own_layouts(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(folder, "a.wgsl",
                 "@group(0) @binding(0) var<uniform> small: f32; @group(0) @binding(0) var<storage, "
                 "read_write> large: vec4f;\n"
                 "@group(0) @binding(1) var<uniform> place: vec4f;\n"
                 "@compute @workgroup_size(1) fn step() { large.x = 1; }\n"
                 "@vertex fn move_it() -> @builtin(position) vec4f { return place; }\n"
                 "@fragment fn shade() { _ = small; }\n",
                 &webgpu);
    assert_runs(folder,
                "#include \"a.wgsl.h\"\n"
                "int main(void) {\n"
                "    WGPUBindGroupLayoutEntry step[a_step_GROUP0_ENTRIES], shade[a_shade_GROUP0_ENTRIES];\n"
                "    a_step_describe_group0(step), a_shade_describe_group0(shade);\n"
                "    assert(step[0].buffer.minBindingSize == 16 && shade[0].buffer.minBindingSize == 4);\n"
                "    assert(shade[1].visibility == WGPUShaderStage_Vertex);\n"
                "}\n");
}

// ---- Included files ----------------------------------------------------------------------------

static void shaders_share_the_names_of_a_file_that_they_include(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    write_shader(
        folder, "common.wgsl",
        "struct Scene { sun: Sun } struct Sky { x: f32 } struct Sun { x: vec4f } struct shader { x: f32 }\n"
        "@group(0) @binding(0) var<uniform> scene: Scene;\n",
        &everything);
    write_shader(folder, "a.wgsl", "#include \"common.wgsl\"\n@fragment fn main() { _ = scene; }",
                 &everything);
    write_shader(
        folder, "b.wgsl",
        "struct Early { sky: Sky }\n#include \"common.wgsl\"\n@group(0) @binding(1) var<uniform> own: Sun;",
        &everything);
    assert_compiles(
        folder,
        "#include \"a.wgsl.h\"\n#include \"b.wgsl.h\"\n#include \"common.wgsl.h\"\n#include \"a.wgsl.h\"\n"
        "void use(bd_pass pass, common_Scene *scene) { common_set_scene(pass, scene); b_set_own(pass, "
        "&scene->sun); }\n"
        "const bd_shader *shaders[] = {&a_shader, &b_shader, &common_shader};\n",
        NULL);
}

static void a_layout_that_depends_on_the_includer_cannot_be_mixed_up(void **state) {
    (void)state;
    const char *folder = bd_test_folder(), *both = "#include \"few.wgsl.h\"\n#include \"many.wgsl.h\"\n";
    const char *many = "const N = 9;\n#include \"lights.wgsl\"";
    bd_test_write(folder, "lights.wgsl", "struct Lights { all: array<vec4f, N> }");
    write_shader(folder, "few.wgsl", "const N = 2;\n#include \"lights.wgsl\"", &structs);
    write_shader(folder, "many.wgsl", many, &structs);
    assert_compiler_refuses(folder, both, NULL, "Another header has a different lights.wgsl");

    write_shader(folder, "many.wgsl", many,
                 &(bd_header_desc){.prefixes = &(bd_renaming){"lights.wgsl", "many"}, .prefix_count = 1});
    assert_compiles(
        folder,
        bd_test_format("%sstatic_assert(sizeof(lights_Lights) == 32 && sizeof(many_Lights) == 144, \"\");\n",
                       both),
        NULL);
}

static void what_holds_a_struct_of_the_includer_is_the_includers(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    bd_test_write(folder, "frame.wgsl",
                  "struct Clock { time: f32 } struct Frame { own: Own }\n@group(0) @binding(0) var<storage> "
                  "frame: Frame;");
    write_shader(folder, "a.wgsl", "#include \"frame.wgsl\"\nstruct Own { clock: Clock }", &everything);
    assert_compiles(folder,
                    "#include \"a.wgsl.h\"\nframe_Clock clock_value;\nvoid (*set)(bd_pass, const a_Frame *) "
                    "= a_set_frame;\n",
                    NULL);
}

static void files_with_one_stem_share_a_prefix(void **state) {
    (void)state;
    const char *folder = bd_test_folder();
    BD_SUCCEED("mkdir", bd_test_format("%s/one", folder), bd_test_format("%s/two", folder));
    bd_test_write(folder, "one/util.wgsl", "struct One { x: f32 }");
    bd_test_write(folder, "two/util.wgsl", "struct Two { x: f32 }");
    write_shader(folder, "util.wgsl", "#include \"one/util.wgsl\"\n#include \"two/util.wgsl\"", &everything);
    write_shader(folder, "b.wgsl", "#include \"two/util.wgsl\"", &everything);
    assert_compiles(folder,
                    "#include \"b.wgsl.h\"\n#include \"util.wgsl.h\"\nutil_One one; util_Two two; const "
                    "bd_shader *shader = &util_shader;\n",
                    NULL);
}

static void folders_line_ends_and_a_byte_order_mark_change_nothing(void **state) {
    (void)state;
    assert_string_equal(
        write_shader(bd_test_folder(), "a.wgsl", "// One.\n// Two.\nstruct S { // S.\n  x: f32, // X.\n}\n",
                     &everything),
        write_shader(bd_test_folder(), "a.wgsl",
                     "\xef\xbb\xbf// One.\r\n// Two.\r\nstruct S { // S.\r\n  x: f32, // X.\r\n}",
                     &everything));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reserved_names_gain_underscores_and_legal_ones_stay),
        cmocka_unit_test(any_letter_of_a_name_compiles),
        cmocka_unit_test(file_names_become_prefixes_and_stay_text),
        cmocka_unit_test(comments_stay_comments_and_the_source_stays_whole),
        cmocka_unit_test(constants_overrides_and_sizes_have_their_values),
        cmocka_unit_test(f16_helpers_are_exact),
        cmocka_unit_test(setters_take_arrays_with_or_without_const_and_no_other_type),
        cmocka_unit_test(cglm_types_stand_in_where_they_fit),
        cmocka_unit_test(layouts_say_how_each_binding_is_used),
        cmocka_unit_test(layouts_compile_against_the_stable_structs),
        cmocka_unit_test(entry_points_that_share_a_slot_get_their_own_layouts),
        cmocka_unit_test(shaders_share_the_names_of_a_file_that_they_include),
        cmocka_unit_test(a_layout_that_depends_on_the_includer_cannot_be_mixed_up),
        cmocka_unit_test(what_holds_a_struct_of_the_includer_is_the_includers),
        cmocka_unit_test(files_with_one_stem_share_a_prefix),
        cmocka_unit_test(folders_line_ends_and_a_byte_order_mark_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
