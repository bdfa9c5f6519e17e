// Generated headers, as the programs that include them see them.
#include "compilers.h"

#include <stdio.h>
#include <string.h>

static const bd_header_desc structs = {.emit = BD_EMIT_STRUCTS}, webgpu = {.emit = BD_EMIT_WEBGPU},
                            everything = {.emit = BD_EMIT_BINDERY};

// A shader in `programs`, as `a.wgsl` in a new folder, and the C that goes with it.
typedef struct program {
    const char *folder, *header, *main;
} program;

static program prepare(const char *name, const bd_header_desc *desc) {
    const char *stem = bd_test_format(SOURCE_DIR "/tests/codegen/programs/%s", name),
               *folder = bd_test_folder();
    const char *header =
        write_shader(folder, "a.wgsl", bd_test_read(bd_test_format("%s.wgsl", stem), NULL), desc);
    return (program){folder, header, bd_test_read(bd_test_format("%s.c", stem), NULL)};
}

static void reserved_names_gain_underscores_and_legal_ones_stay(void **) {
    const program names = prepare("names", &everything);
    assert_compiles(names.folder, names.main, NULL);
    assert_compiles(names.folder,
                    "#include <bindery/gpu.h>\nint pass, value, entries;\n#include \"a.wgsl.h\"\n", NULL);
}

// Every code point that WGSL takes in a name, in the planes that have letters, one in `STEP` at a time.
static void any_letter_of_a_name_compiles(void **) {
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

static void file_names_become_prefixes_and_stay_text(void **) {
    static const struct {
        const char *name, *prefix;
    } files[] = {
        {"2d blur.v2.wgsl", "_2d_blur_v2"},
        {"caf\xc3\xa9.wgsl", "caf\xc3\xa9"},
        {"bd.wgsl", "wgsl_bd"},
        {"a\n#error \"\\.wgsl", "a__error___"},
        {"b*?\?=\xff\xe2\x80\xae\xe2\x80\xac.wgsl", "b_______"},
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

static void comments_stay_comments_and_the_source_stays_whole(void **) {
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

static void constants_overrides_and_sizes_have_their_values(void **) {
    const program values = prepare("values", &structs);
    assert_runs(values.folder, values.main);
    assert_contains(values.header, "// a_FLAGS is left out: its struct is not host-shareable.");
    assert_contains(values.header, "// a_WIDE is left out: it does not fit an int32_t.");
    assert_contains(values.header, "// a_VAST is left out: it does not fit a float.");
}

static void f16_helpers_are_exact(void **) {
    const program halves = prepare("f16", &structs);
    assert_runs(halves.folder, halves.main);
}

static void setters_take_arrays_with_or_without_const_and_no_other_type(void **) {
    const program arrays = prepare("arrays", &everything);
    assert_compiles(arrays.folder, arrays.main, NULL);
    assert_compiler_refuses(arrays.folder, arrays.main, "-DCOMPONENTS=3", "incompatible pointer type");
}

static void cglm_types_stand_in_where_they_fit(void **) {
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
    const program mapped = prepare("cglm", &cglm);
    const char *folder = mapped.folder, *header = mapped.header;
    assert_contains(header, "    mat4 view;");
    assert_contains(header, "    vec3 vec3_;");
    assert_contains(header, "    vec4 tints[2];");
    assert_contains(header, "    float points[2][4];");
    assert_compiles(folder, mapped.main, NULL);

    write_shader(folder, "b.wgsl", "struct S { normal: mat3x3f }", &cglm);
    assert_compiler_refuses(folder, "#include \"b.wgsl.h\"\n", NULL,
                            "mat3 cannot stand for mat3x3f, which has 48 bytes");
    write_shader(folder, "c.wgsl", "struct S { uv: vec2f, turn: mat2x2f }", &cglm);
    assert_compiler_refuses(folder, "#include \"c.wgsl.h\"\n", NULL,
                            "is a mapped type aligned more strictly?");
    assert_compiles(folder, "#include \"c.wgsl.h\"\n", "-DCGLM_ALL_UNALIGNED");
}

static void layouts_say_how_each_binding_is_used(void **) {
    const program layouts = prepare("layouts", &webgpu);
    assert_runs(layouts.folder, layouts.main);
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
static void layouts_compile_against_the_stable_structs(void **) {
    static const bd_renaming changes[] = {
        {"WGPUChainedStruct const * nextInChain", "WGPUChainedStruct * nextInChain"},
        {"WGPUShaderStage visibility;", "WGPUShaderStage visibility; uint32_t bindingArraySize;"},
        {"const * bindGroupLayouts;", "const * bindGroupLayouts; uint32_t immediateSize;"},
        {"struct WGPUVertexAttribute {", "struct WGPUVertexAttribute { WGPUChainedStruct * nextInChain;"},
        {"struct WGPUVertexBufferLayout {",
         "struct WGPUVertexBufferLayout { WGPUChainedStruct * nextInChain;"},
        {"WGPUTextureFormat_Force32", "WGPUTextureFormat_RGBA16Unorm, WGPUTextureFormat_Force32"},
    };
    const char *header = bd_test_read(WEBGPU_INCLUDE_DIR "/webgpu.h", NULL);
    const char *folder = prepare("layouts", &webgpu).folder;
    for (size_t i = 0; i < BD_COUNT(changes); i++)
        header = replace(header, changes[i].from, changes[i].to);
    BD_SUCCEED("mkdir", bd_test_format("%s/webgpu", folder));
    bd_test_write(folder, "webgpu/webgpu.h", bd_test_format("%s#define WGPU_TRUE 1\n", header));

    assert_compiles(folder, "#include \"a.wgsl.h\"\nint stable = WGPUTextureFormat_RGBA16Unorm;\n", "-I.");
}

static void entry_points_that_share_a_slot_get_their_own_layouts(void **) {
    const program shared = prepare("shared_slot", &webgpu);
    assert_runs(shared.folder, shared.main);
}

// ---- Included files ----------------------------------------------------------------------------

static void shaders_share_the_names_of_a_file_that_they_include(void **) {
    const char *folder = bd_test_folder();
    write_shader(
        folder, "common.wgsl",
        "struct Scene { sun: Sun } struct Sky { x: f32 } struct Sun { x: vec4f } struct shader { x: f32 }\n"
        "@group(0) @binding(0) var<uniform> scene: Scene;\n",
        &everything);
    write_shader(folder, "a.wgsl",
                 "// Not about the scene.\n#include \"common.wgsl\"\n@fragment fn main() { _ = scene; }",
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

static void a_struct_of_inputs_is_packed_unless_the_shader_stores_it(void **) {
    const char *folder = bd_test_folder();
    bd_test_write(
        folder, "common.wgsl",
        "struct Dot { @location(0) at: vec2f, @builtin(vertex_index) i: u32, @location(1) tint: vec3f }\n"
        "struct Clock { time: f32 }");
    write_shader(
        folder, "draw.wgsl",
        "#include \"common.wgsl\"\nstruct Copy { @location(2) size: f32, @location(3) turn: vec4f }\n"
        "struct Out { @builtin(position) clip: vec4f }\n"
        "@vertex fn one(dot: Dot) -> Out { return Out(); }\n"
        "@vertex fn many(dot: Dot, copy: Copy) -> Out { return Out(); }",
        &everything);
    write_shader(folder, "move.wgsl",
                 "#include \"common.wgsl\"\n@group(0) @binding(0) var<storage> dots: array<Dot>;\n"
                 "@vertex fn one(dot: Dot) -> @builtin(position) vec4f { return vec4f(); }",
                 &everything);
    assert_compiles(folder,
                    "#include \"draw.wgsl.h\"\n#include \"move.wgsl.h\"\n"
                    "static_assert(sizeof(draw_Dot) == 20 && offsetof(draw_Copy, turn) == 4, \"\");\n"
                    "static_assert(sizeof(draw_many_vertex) == 40 && sizeof(move_one_vertex) == 20, \"\");\n"
                    "static_assert(sizeof(common_Dot) == 32 && offsetof(common_Dot, tint) == 16, \"\");\n"
                    "draw_Dot dot; draw_one_vertex *same = &dot;\n",
                    NULL);
    assert_compiler_refuses(folder, "#include \"draw.wgsl.h\"\ncommon_Dot padded;\n", NULL, "common_Dot");
}

static void a_layout_that_depends_on_the_includer_cannot_be_mixed_up(void **) {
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

static void what_holds_a_struct_of_the_includer_is_the_includers(void **) {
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

static void files_with_one_stem_share_a_prefix(void **) {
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

static void folders_line_ends_and_a_byte_order_mark_change_nothing(void **) {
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
        cmocka_unit_test(a_struct_of_inputs_is_packed_unless_the_shader_stores_it),
        cmocka_unit_test(a_layout_that_depends_on_the_includer_cannot_be_mixed_up),
        cmocka_unit_test(what_holds_a_struct_of_the_includer_is_the_includers),
        cmocka_unit_test(files_with_one_stem_share_a_prefix),
        cmocka_unit_test(folders_line_ends_and_a_byte_order_mark_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
