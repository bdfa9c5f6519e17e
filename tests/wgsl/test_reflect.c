// What a module tells the host, and the errors that it gives instead.
#include "support.h"

static void handles_are_described(void **) {
    bd_module *module = reflect("@group(0) @binding(0) var a: texture_cube_array<u32>;"
                                "@group(0) @binding(1) var b: texture_depth_multisampled_2d;"
                                "@group(0) @binding(2) var c: texture_storage_3d<rg32sint, read_write>;"
                                "@group(0) @binding(3) var d: sampler_comparison;");
    const bd_type *a = module->bindings[0].type, *b = module->bindings[1].type, *c = module->bindings[2].type;
    assert_true(a->scalar == BD_SCALAR_U32 && a->texture.dimension == BD_DIMENSION_CUBE_ARRAY);
    assert_true(b->texture.kind == BD_TEXTURE_DEPTH && b->texture.multisampled);
    assert_true(c->scalar == BD_SCALAR_I32 && c->texture.access == BD_ACCESS_READ_WRITE);
    assert_string_equal(c->texture.format, "rg32sint");
    assert_string_equal(c->name, "texture_storage_3d<rg32sint, read_write>");
    assert_true(module->bindings[3].type->comparison && module->bindings[3].min_size == 0);
    bd_module_destroy(module);
}

static void samplings_follow_parameters(void **) {
    bd_module *module = reflect(
        "@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;"
        "@group(0) @binding(2) var s: sampler; @group(0) @binding(3) var r: sampler;"
        "fn inner(how: sampler, t: texture_2d<f32>) -> vec4f { return textureGather(1, t, how, vec2f()); }"
        "fn outer(x: f32, t: texture_2d<f32>) -> vec4f { return inner(r, (t)); }"
        "@fragment fn one() { _ = outer(min(1, 2), b) + textureSample(a, s, vec2f()) + textureSample(a, s, "
        "vec2f()); }"
        "@fragment fn two() { _ = textureLoad(a, vec2u(), 0); _ = s; }");
    const bd_entry_point *one = &module->entry_points[0];
    assert_int_equal(one->sampling_count, 2);
    assert_true(one->samplings[0].texture == &module->bindings[0] &&
                one->samplings[0].sampler == &module->bindings[2]);
    assert_true(one->samplings[1].texture == &module->bindings[1] &&
                one->samplings[1].sampler == &module->bindings[3]);
    assert_int_equal(module->entry_points[1].sampling_count, 0);
    assert_int_equal(module->entry_points[1].binding_count, 2);
    bd_module_destroy(module);
}

static void varyings_are_flattened(void **) {
    bd_module *module =
        reflect("struct Out { @builtin(position) at: vec4f,\n@location(1 + 2) @interpolate(linear, centroid) "
                "uv: vec2f }"
                "@vertex fn v(@location(5) p: vec3f, @builtin(vertex_index) i: u32) -> Out { return Out(); }"
                "@fragment fn f(in: Out) -> @location(0) vec4f { return in.at; }");
    const bd_entry_point *vertex = &module->entry_points[0], *fragment = &module->entry_points[1];
    assert_true(vertex->input_count == 2 && vertex->output_count == 2 && fragment->input_count == 2);
    assert_int_equal(vertex->inputs[0].location, 5);
    assert_string_equal(vertex->inputs[1].builtin, "vertex_index");
    assert_true(fragment->inputs[1].location == 3 && fragment->inputs[1].place.line == 2);
    assert_string_equal(fragment->inputs[1].interpolation, "linear");
    assert_string_equal(fragment->inputs[1].sampling, "centroid");
    assert_string_equal(fragment->outputs[0].name, "");
    bd_module_destroy(module);
}

static void overrides_have_defaults_and_reach_through_types(void **) {
    bd_module *module = reflect("@id(9) override a = 4; override b = a * 2; override c: u32; override d = 8 "
                                "/ c; override unused = 0.5;"
                                "var<workgroup> w: array<f32, b>; var<push_constant> k: f32;"
                                "@compute @workgroup_size(d, 3) fn main() { w[0] = k; }");
    const bd_override *overrides = module->overrides;
    const bd_entry_point *main = module->entry_points;
    assert_true(overrides[0].has_id && overrides[0].id == 9);
    assert_true(overrides[1].has_default && overrides[1].default_value == 8);
    assert_true(overrides[2].required && !overrides[3].required && !overrides[3].has_default);
    assert_string_equal(overrides[3].type->name, "u32");
    assert_int_equal(main->override_count, 4);
    assert_true(main->workgroup_size_overridden);
    assert_memory_equal(main->workgroup_size, ((uint32_t[]){0, 3, 1}), sizeof main->workgroup_size);
    assert_ptr_equal(main->immediate, bd_module_find_binding(module, "k", NULL));
    assert_int_equal(main->binding_count, 0);
    bd_module_destroy(module);
}

static bool same_fingerprint(const char *a, const char *b) {
    char source[512];
    snprintf(source, sizeof source,
             "struct P { x: f32, y: f32 } struct Q { p: P, q: vec2f } struct Gap { x: f32, @align(8) y: f32 }"
             "@group(0) @binding(0) var<storage> a: %s; @group(0) @binding(0) var<storage> b: %s;",
             a, b);
    bd_module *module = reflect(source);
    const bool same = module->bindings[0].type->fingerprint == module->bindings[1].type->fingerprint;
    assert_int_equal(module->bindings[0].key == module->bindings[1].key, same);
    bd_module_destroy(module);
    return same;
}

static void fingerprints_depend_only_on_the_bytes(void **) {
    assert_true(same_fingerprint("Q", "vec4f"));
    assert_true(same_fingerprint("array<P, 24>", "array<mat4x4f, 3>"));
    assert_true(same_fingerprint("array<vec3f, 3>", "mat3x3f"));
    assert_false(same_fingerprint("vec4f", "vec4u"));
    assert_false(same_fingerprint("Gap", "vec4f"));
    assert_false(same_fingerprint("array<vec3f, 1>", "vec3f"));
    assert_false(same_fingerprint("array<f32>", "f32"));
}

static void scopes_hide_a_binding_only_where_they_reach(void **) {
    static const struct {
        const char *body;
        bool uses;
    } bodies[] = {
        {"let u = u;", true},
        {"{ let u = 1; } _ = u;", true},
        {"for (var u = 0; u < 1; u++) { _ = u; }", false},
        {"loop { let u = true; continuing { break if u; } }", false},
        {"if true { let u = 1; } else { _ = u; }", true},
        {"var s: S; _ = s.u;", false},
        {"const u = 2; var a: array<f32, u>;", false},
    };
    for (size_t i = 0; i < BD_COUNT(bodies); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "@fragment fn f() { %s } struct S { u: f32 } @group(0) @binding(0) var<uniform> u: f32;",
                 bodies[i].body);
        bd_module *module = reflect(source);
        assert_int_equal(module->bindings[0].stages != 0, bodies[i].uses);
        bd_module_destroy(module);
    }
}

static void unknown_extension_passes_unless_it_reaches_the_host(void **) {
    bd_module *module =
        reflect("enable future, f16; enable f16; const c = novel(1); var<private> p: array<i8, c>;"
                "var<tile> t: f32; @fast fn f(x: matrix<i8>) { novel(x); }");
    assert_int_equal(module->extension_count, 2);
    assert_int_equal(module->diagnostic_count, 1);
    assert_holds(module->diagnostics[0].text, ":1:8: warning: Bindery does not know 'future'");
    bd_module_destroy(module);
    assert_refused(
        &(bd_module_desc){.source = "enable future; @group(0) @binding(0) var<storage> s: array<i8>;"},
        "cannot lay out");
    assert_refused(
        &(bd_module_desc){
            .source = "enable future; struct S { @packed a: f32 } @group(0) @binding(0) var<storage> s: S;"},
        "cannot lay out");
}

static void assert_comment(const bd_module *module, bd_place place, const char *expected) {
    size_t size;
    const char *comment = bd_module_comment(module, place, &size);
    assert_int_equal(size, strlen(expected));
    assert_true(size == 0 ? !comment : memcmp(comment, expected, size) == 0);
}

static void comments_belong_to_the_nearest_declaration(void **) {
    bd_module *module = reflect("// Above.\nstruct S {\n  a: array<f32, 2>, // After.\n  b: f32,\n  /** "
                                "Block. */\n  @size(8)\n  c: f32,\n"
                                "  d: f32, e: f32, // Last.\n}\n");
    const bd_type *type = module->structs[0];
    assert_comment(module, type->place, "Above.");
    const char *const expected[] = {"After.", "", "Block.", "", "Last."};
    for (size_t i = 0; i < BD_COUNT(expected); i++)
        assert_comment(module, type->members[i].place, expected[i]);
    bd_module_destroy(module);
}

static void a_comment_above_a_line_belongs_to_its_first_declaration(void **) {
    bd_module *module = reflect("// First.\nconst a = 1 < 2; const b = 3;\n");
    assert_comment(module, module->constants[0].place, "First.");
    assert_comment(module, module->constants[1].place, "");
    bd_module_destroy(module);
}

static void error_has_a_place_a_caret_and_a_mend(void **) {
    assert_refused(
        &(bd_module_desc){.path = "a b/é.wgsl", .source = "struct Light { p: f32 }\n\tconst é = Ligth();"},
        "a b/é.wgsl:2:12: error: nothing here declares 'Ligth'; did you mean 'Light'?\n\tconst é = "
        "Ligth();\n\t          ^\n");
}

#define UNIFORM "struct S { color: vec4f } @group(0) @binding(0) var<uniform> u: S; "

static void invalid_shaders_name_their_fault(void **) {
    static const char *const faults[][2] = {
        {"fn f() { let a = 1 }", "expected ';', but found '}'"},
        {"fn f() {", "expected '}', but the text ends"},
        {"struct S { a: f32; }", "expected ',' or '}'"},
        {"struct S {}", "at least one member"},
        {"const filter = 1;", "reserved word"},
        {"const __a = 1;", "two underscores"},
        {"const a = 010;", "cannot start with 0"},
        {"const a = 1.0u;", "not a number"},
        {"const a€ = 1;", "U+20AC"},
        {"// \xe9\n", "not UTF-8"},
        {"let a = 1;", "write 'const'"},
        {"const a = 1; fn a() {}", "already declared at shader.wgsl:1"},
        {"fn f(a: f32) { let a = 1; }", "already declared"},
        {"fn f() { g(); } fn g() { f(); }", "calls itself, through 'g'"},
        {"alias A = A;", "defined by itself"},
        {"const a = 1; enable f16;", "before every declaration"},
        {"fn f() { _ = 1h; }", "enable f16"},
        {"fn f() -> f32 {}", "never returns"},
        {"fn f(a: array<f32>) {}", "by value"},
        {"struct S { @align(4) a: vec3f }", "less than the 16"},
        {"struct S { @size(2147483648) a: f32 }", "to 2147483647"},
        {"@group(0) @binding(0) var t: texture_storage_2d<r32float, write>; @vertex fn f() -> "
         "@builtin(position) vec4f { _ = t; return vec4f(); }",
         "which is writable"},
        {"fn f() { break; }", "in a loop"},
        {"fn f() { loop { continuing { return; } } }", "'continuing'"},
        {"fn f() { switch 1 { case 1 {} } }", "exactly one 'default'"},
        {"fn f() { let a = 1; a = 2; }", "declare it with 'var'"},
        {"fn f() { let count = 1; _ = cuont; }", "did you mean 'count'"},
        {"fn f() { g(1); } fn g() {}", "takes 0 arguments"},
        {"fn f() { const a = 1; const_assert a > 1; }", "const_assert fails"},
        {"fn f(a: u32) { const b = a; }", "when the shader runs"},
        {UNIFORM "fn f() { u.color.x = 1; }", "read-only"},
        {UNIFORM "fn f() { _ = u.colour; }", "did you mean 'color'"},
        {"@grop(0) var<uniform> u: f32;", "did you mean @group"},
        {"@size(4) var<private> p: f32;", "cannot stand on a variable"},
        {"@group(0) @group(1) var<uniform> u: f32;", "twice"},
        {"@group(-1) @binding(0) var<uniform> u: f32;", "but is -1"},
        {"@group(0) @binding(0) var u: f32;", "needs an address space"},
        {"@binding(0) var<private> p: f32;", "only uniforms"},
        {"@group(0) @binding(0) var<uniform, read> u: f32;", "only var<storage>"},
        {"var<workgroup> w: f32 = 1;", "initialiser"},
        {"@group(0) @binding(0) var<storage> s: atomic<u32>;", "read_write"},
        {"alias A = array<array<f32>, 2>;", "cannot hold"},
        {"alias A = array<mat4x4f, 100000000>;", "4 GiB"},
        {"alias A = vec3;", "needs a template list"},
        {"override a = vec2f();", "must be bool"},
        {"override a = 1; const b = a;", "depends on an override"},
        {"@id(1) override a = 1; @id(1) override b = 1;", "already has @id(1)"},
        {"@compute fn f() {}", "needs a @workgroup_size"},
        {"@compute @workgroup_size(1i, 1u) fn f() {}", "all i32 or all u32"},
        {"@vertex fn f() {}", "must return a @builtin(position)"},
        {"@fragment fn f(a: f32) {}", "needs either @location"},
        {"@fragment fn f(@location(0) a: f32, @location(0) b: f32) {}", "'a' already has"},
        {"@fragment fn f(@builtin(vertex_index) a: u32) {}", "not an input of a fragment"},
        {"@fragment fn f(@builtin(position) a: vec3f) {}", "must be vec4f"},
        {"fn f(@location(0) a: f32) {}", "only an entry point"},
        {"fn g() { discard; } @compute @workgroup_size(1) fn f() { g(); }", "only in a fragment shader"},
        {"var<workgroup> w: f32; @fragment fn f() { w = 1; }", "only a compute shader"},
        {"var<immediate> a: f32; var<immediate> b: f32; @fragment fn f() { _ = a + b; }", "one immediate"},
    };
    for (size_t i = 0; i < BD_COUNT(faults); i++)
        assert_refused(&(bd_module_desc){.source = faults[i][0]}, faults[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_are_described),
        cmocka_unit_test(samplings_follow_parameters),
        cmocka_unit_test(varyings_are_flattened),
        cmocka_unit_test(overrides_have_defaults_and_reach_through_types),
        cmocka_unit_test(fingerprints_depend_only_on_the_bytes),
        cmocka_unit_test(scopes_hide_a_binding_only_where_they_reach),
        cmocka_unit_test(unknown_extension_passes_unless_it_reaches_the_host),
        cmocka_unit_test(comments_belong_to_the_nearest_declaration),
        cmocka_unit_test(a_comment_above_a_line_belongs_to_its_first_declaration),
        cmocka_unit_test(error_has_a_place_a_caret_and_a_mend),
        cmocka_unit_test(invalid_shaders_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
