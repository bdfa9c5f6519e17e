// Source for each compiler, warnings about what will not run, and what would abort.
#include "support.h"

#define SLOT "@group(0) @binding(0) "
#define COMPUTE "@compute @workgroup_size(1) fn main() "
#define TEXTURE SLOT "var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler; "
#define BUMP                                                                                             \
    "struct S { a: u32 } fn bump(p: ptr<function, u32>) {} fn whole(p: ptr<function, S>) {} fn take(v: " \
    "u32) {} "

static void assert_translates(bd_dialect dialect, const char *source, const char *expected) {
    bd_module *module = reflect(source);
    bd_source *translated = bd_module_translate(module, dialect);
    assert_int_equal(translated->size, strlen(translated->text));
    assert_string_equal(translated->text, expected ? expected : module->source);
    bd_source_destroy(translated);
    bd_module_destroy(module);
}

static void members_are_pinned_only_where_naga_would_differ(void **) {
#define WIDE "struct W { @align(16) a: u32 } "
    assert_translates(BD_DIALECT_AS_WRITTEN, WIDE "struct S { a: u32, w: array<W, 2>, v: W }",
                      WIDE "struct S { a: u32, @align(16) w: array<W, 2>, v: W }\n");
    assert_translates(BD_DIALECT_STANDARD, WIDE "struct S { w: W, a: u32 }",
                      WIDE "struct S { @align(16) w: W, a: u32 }\n");
    assert_translates(BD_DIALECT_WGPU_27, WIDE "struct S { v: vec4f, a: u32, w: W }",
                      WIDE "struct S { v: vec4f, a: u32, @align(16) w: W }\n");
    assert_translates(BD_DIALECT_WGPU_27, WIDE "struct S { w: W, v: vec4f, a: u32, @align(32) x: W }", NULL);
}

static void immediates_get_each_dialects_spelling(void **) {
    assert_translates(BD_DIALECT_STANDARD, "var<push_constant> k: f32;", "var<immediate> k: f32;\n");
    assert_translates(BD_DIALECT_AS_WRITTEN, "var<push_constant> k: f32;", NULL);
    assert_translates(BD_DIALECT_WGPU_27, "requires immediate_address_space;\nvar<immediate> k: f32;",
                      " \nvar<push_constant> k: f32;\n");
}

static void what_naga_refuses_is_rewritten_for_it_alone(void **) {
    static const char *const rewrites[][2] = {
        {"enable subgroups, f16, primitive_index;", "enable   f16,  ;\n"},
        {"@group(0,) @binding(0) var<uniform,> u: f32;", "@group(0 ) @binding(0) var<uniform > u: f32;\n"},
        {"fn f() { @diagnostic(off,\nderivative_uniformity) {} }", "fn f() {  \n {} }\n"},
        {"alias A = array<f32, (dot(vec2(1), vec2(2)) + 1) * 2>;", "alias A = array<f32,  10>;\n"},
        {"const a = array<u32, dot(vec2(1), vec2(2))>()[0] + 77 + 88;",
         "const a = array<u32,  4>()[0] + 77 + 88;\n"},
        {"const a = unpack4xI8(0xff01); const b = a.x;",
         "const a =  vec4(1i, 0i - 1, 0i, 0i); const b = a.x;\n"},
        {"struct vec3f { signed: f32, vec2f: f32 } fn f(handle: vec3f) { _ = handle.signed + handle.vec2f; }",
         "struct vec3f_bd { signed_bd: f32, vec2f: f32 } fn f(handle_bd: vec3f_bd) { _ = handle_bd.signed_bd "
         "+ handle_bd.vec2f; }\n"},
    };
    for (size_t i = 0; i < BD_COUNT(rewrites); i++) {
        assert_translates(BD_DIALECT_WGPU_27, rewrites[i][0], rewrites[i][1]);
        assert_translates(BD_DIALECT_STANDARD, rewrites[i][0], NULL);
    }
}

// With no `part`, there must be no warning.
static void assert_warns(const char *source, const char *part) {
    bd_module *module = reflect(source);
    bd_review *review = bd_module_review(module);
    if (review->warning_count != (part != NULL))
        fail_msg("%zu warnings for: %s", review->warning_count, source);
    if (part)
        assert_holds(review->warnings[0].text, part);
    bd_review_destroy(review);
    bd_module_destroy(module);
}

static void review_warns_of_what_will_not_run(void **) {
    static const char *const findings[][2] = {
        {SLOT "var<uniform> u: array<vec2f, 4>;", "stride of 8"},
        {"struct I { a: f32 } struct S { a: f32, i: I } " SLOT "var<uniform> u: S;", "'i' starts at byte 4"},
        {"struct I { a: f32 } struct S { i: I, a: f32 } " SLOT "var<uniform> u: S;",
         "'a' starts only 4 bytes"},
        {"struct W { @align(16) a: u32 } struct S { a: u32, w: W }", "lays this out wrongly"},
        {"requires unrestricted_pointer_parameters;", "remove the name"},
        {"fn f() { @diagnostic(off, derivative_uniformity) {} }", "@diagnostic on a statement"},
        {"alias P = ptr<uniform, f32>; fn f(p: P) {}", "pointer parameters"},
        {"var<immediate> k: f32;", "var<push_constant>"},
        {"enable f16;\n@fragment fn main() -> @location(0) vec4h { return vec4h(); }",
         "draws f16 to no target"},
        {"@fragment fn f(@location(0) i: u32) {}", "@interpolate(flat)"},
        {BUMP "fn f() { var s: S; bump(&s.a); }", "aborts"},
        {SLOT "var t: texture_external;", "texture_external"},
        {TEXTURE "@fragment fn f(@location(0) uv: vec2f) { let x = uv.x; if x > 0 {} else { _ = "
                 "textureSample(t, s, uv); } }",
         "non-uniform"},
        {"fn g() { _ = dpdx(1f); } @fragment fn f(@location(0) x: f32) { if x > 0 { return; } g(); }",
         "'g' takes derivatives"},
    };
    for (size_t i = 0; i < BD_COUNT(findings); i++)
        assert_warns(findings[i][0], findings[i][1]);
}

static void review_warns_past_each_default_limit(void **) {
    static const struct {
        const char *before, *after;
        unsigned most;
        const char *limit;
    } limits[] = {
        {"@group(", ") @binding(0) var<uniform> u: f32;", 3, "maxBindGroups"},
        {"@group(0) @binding(", ") var<uniform> u: f32;", 999, "maxBindingsPerBindGroup"},
        {SLOT "var<uniform> u: array<vec4f, ", ">;", 4096, "maxUniformBufferBindingSize"},
        {"@compute @workgroup_size(16, ", ") fn f() {}", 16, "maxComputeInvocationsPerWorkgroup"},
        {"@compute @workgroup_size(1, 1, ", ") fn f() {}", 64, "maxComputeWorkgroupSizeZ"},
        {"var<workgroup> w: array<f32, ", ">; " COMPUTE "{ w[0] = 1; }", 4096,
         "maxComputeWorkgroupStorageSize"},
        {"@fragment fn f() -> @location(", ") f32 { return 1; }", 7, "maxColorAttachments"},
        {"@fragment fn f(@location(", ") a: f32) {}", 15, "maxInterStageShaderVariables"},
    };
    for (size_t i = 0; i < 2 * BD_COUNT(limits); i++) {
        char source[256];
        snprintf(source, sizeof source, "%s%zu%s", limits[i / 2].before, limits[i / 2].most + i % 2,
                 limits[i / 2].after);
        assert_warns(source, i % 2 ? limits[i / 2].limit : NULL);
    }
}

static void review_is_silent_on_portable_shaders(void **) {
    assert_warns(
        "struct I { a: f32 } struct S { m: mat3x2f, @align(16) i: I, @align(16) v: array<vec3f, 2> } " SLOT
        "var<uniform> u: S;",
        NULL);
    assert_warns(TEXTURE "@group(1) @binding(0) var<uniform> u: f32; @fragment fn f(@location(0) uv: vec2f) {"
                         "if uv.x > 0 { discard; } if u > 0 { _ = textureSample(t, s, uv); return; } if "
                         "textureSample(t, s, uv).x > 0 {} }",
                 NULL);
}

static bool would_abort(const char *source) {
    bd_module *module = reflect(source);
    bd_message why;
    const bool aborts = bd_module_would_abort(module, module->entry_points, &why);
    if (aborts)
        assert_holds(why.text, "shader.wgsl:1: wgpu-native 27");
    bd_module_destroy(module);
    return aborts;
}

static void inner_pointers_that_an_entry_point_passes_would_abort(void **) {
    assert_true(would_abort(BUMP COMPUTE "{ var s: S; bump(&s.a); }"));
    assert_true(would_abort(BUMP COMPUTE "{ var a: array<u32, 2>; let p = &a[1]; let q = p; bump(&*q); }"));
    assert_true(
        would_abort(BUMP "fn f(p: ptr<function, S>) { bump((&(*p).a)); } " COMPUTE "{ var s: S; f(&s); }"));
    assert_false(would_abort(
        BUMP COMPUTE
        "{ var s: S; let p = &s; whole(p); whole(&(s)); take((&s).a); take(*&s.a); take(p.a); }"));
    assert_false(would_abort(BUMP COMPUTE "{ var s: S; return; bump(&s.a); }"));
#define UNCALLED BUMP "fn f() { var s: S; bump(&s.a); } " COMPUTE "{}"
    assert_false(would_abort(UNCALLED));
    assert_translates(BD_DIALECT_WGPU_27, UNCALLED, UNCALLED "\noverride drops_unused_functions_bd = 0;\n");
}

static void endless_chains_would_abort(void **) {
    const char *const links[] = {"if x > 0 {} else ", "x + x + "};
    for (size_t i = 0; i < BD_COUNT(links); i++) {
        bd_text source = {0};
        bd_text_add(&source, i ? COMPUTE "{ let x = 1; _ = " : COMPUTE "{ let x = 1; ");
        for (int link = 0; link < 10000; link++)
            bd_text_add(&source, links[i]);
        bd_text_add(&source, i ? "x; }" : "{} }");
        assert_true(would_abort(source.data));
        bd_text_free(&source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_are_pinned_only_where_naga_would_differ),
        cmocka_unit_test(immediates_get_each_dialects_spelling),
        cmocka_unit_test(what_naga_refuses_is_rewritten_for_it_alone),
        cmocka_unit_test(review_warns_of_what_will_not_run),
        cmocka_unit_test(review_warns_past_each_default_limit),
        cmocka_unit_test(review_is_silent_on_portable_shaders),
        cmocka_unit_test(inner_pointers_that_an_entry_point_passes_would_abort),
        cmocka_unit_test(endless_chains_would_abort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
