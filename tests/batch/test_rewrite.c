// What bd_batch_create promises without a GPU: the record's layout, where it is read, and the declines.
#include "base/memory.h"
#include "support/support.h"

#include <bindery/batch.h>

#include <stdlib.h>
#include <string.h>

#define OBJECT                                                                              \
    "struct Object { model: mat4x4f, color: vec4f, lights: array<vec4f, 4>, count: u32 }\n" \
    "@group(1) @binding(2) var<uniform> object: Object;\n"
#define PLAIN_VERTEX "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }\n"
#define READING_VERTEX "@vertex fn vs() -> @builtin(position) vec4f { return object.color; }\n"

// The helpers are on line 3, and the fragment stage's body is on line 4.
#define SHADING(helpers, body)                                                                       \
    OBJECT helpers "\n@fragment fn fs() -> @location(0) vec4f { var sum = vec4f(); var i = 0; " body \
                   " return sum; }\n" PLAIN_VERTEX

typedef struct fixture {
    bd_module *modules[2];
    uint64_t keys[8];
    bd_batch_desc desc;
    bd_batch *batch;
} fixture;

static int clear(void **state) {
    fixture *self = *state;
    bd_batch_destroy(self->batch);
    bd_module_destroy(self->modules[0]);
    bd_module_destroy(self->modules[1]);
    *self = (fixture){0};
    return 0;
}

// Describes the stages in one or two sources, with the variables of these names chosen.
static bd_batch_desc *describe(void **state, const char *const *sources, const char *const *names) {
    fixture *self = *state;
    clear(state);
    self->desc.keys = self->keys;
    for (size_t i = 0; sources[i]; i++) {
        const bd_module *module = self->modules[i] =
            bd_module_create(&(bd_module_desc){.path = "scene.wgsl", .source = sources[i]});
        if (!module->valid)
            fail_msg("%s", module->diagnostics[0].text);
        for (const bd_entry_point *entry_point = module->entry_points;
             entry_point < module->entry_points + module->entry_point_count; entry_point++)
            *(entry_point->stage == BD_STAGE_VERTEX ? &self->desc.vertex : &self->desc.fragment) =
                (bd_batch_stage){module, entry_point};
        for (self->desc.key_count = 0; names[self->desc.key_count]; self->desc.key_count++) {
            const bd_binding *binding = bd_module_find_binding(module, names[self->desc.key_count], NULL);
            if (binding)
                self->keys[self->desc.key_count] = binding->key;
        }
    }
    return &self->desc;
}

static bd_batch_desc *describe_object(void **state, const char *source) {
    return describe(state, BD_LIST(source), BD_LIST("object"));
}

static const bd_batch *create(void **state) {
    fixture *self = *state;
    bd_batch_destroy(self->batch);
    self->batch = bd_batch_create(&self->desc);
    assert_non_null(self->batch);
    return self->batch;
}

static const bd_batch *expect_batched(void **state) {
    const bd_batch *batch = create(state);
    if (batch->declined)
        fail_msg("%s\n%s", batch->declined, ((fixture *)*state)->modules[0]->source);
    return batch;
}

static void expect_declined(void **state, const char *reason) {
    const bd_batch *batch = create(state);
    if (!batch->declined)
        fail_msg("expected \"%s\", but got:\n%s", reason, batch->vertex_source);
    assert_contains(batch->declined, reason);
    assert_true(!batch->vertex_source && !batch->offsets && !batch->stride && !batch->stages);
}

// ---- Records -----------------------------------------------------------------------------------

static void values_follow_the_keys_at_their_alignments(void **state) {
    describe(
        state,
        BD_LIST("enable f16;\n"
                "@group(0) @binding(0) var<uniform> a: f16; @group(0) @binding(1) var<uniform> b: f16;\n"
                "@group(0) @binding(2) var<uniform> c: vec3f; @group(3) @binding(4) var<uniform> d: f32;\n"
                "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(c, d * f32(a * b)); }"),
        BD_LIST("b", "a", "c", "d"));
    const bd_batch *batch = expect_batched(state);
    assert_memory_equal(batch->offsets, ((const uint32_t[]){0, 4, 16, 28}), 16);
    assert_int_equal(batch->stride, 32);
    assert_int_equal(batch->stages, BD_STAGE_VERTEX);
    assert_null(batch->fragment_source);
    assert_contains(batch->vertex_source, "@group(0) @binding(1) var<storage, read>");
}

static void two_modules_agree_on_a_record_that_each_knows_in_part(void **state) {
    describe(
        state,
        BD_LIST(
            "@group(0) @binding(0) var<uniform> size: f32;\n"
            "struct Four { x: f32, y: f32, z: f32, w: f32 } @group(2) @binding(0) var<uniform> both: Four;\n"
            "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(size * both.w); }",
            "@group(1) @binding(7) var<uniform> tint: vec2f; @group(2) @binding(0) var<uniform> both: "
            "vec4f;\n"
            "@fragment fn fs() -> @location(0) vec4f { return tint.xyxy * both; }"),
        BD_LIST("tint", "both", "size"));
    const bd_batch *batch = expect_batched(state);
    assert_memory_equal(batch->offsets, ((const uint32_t[]){0, 16, 32}), 12);
    assert_int_equal(batch->stride, 48);
    assert_int_equal(batch->stages, BD_STAGE_VERTEX | BD_STAGE_FRAGMENT);
    assert_contains(batch->vertex_source, "@group(1) @binding(7) var<storage, read>");
    assert_contains(batch->fragment_source, "@group(1) @binding(7) var<storage, read>");
}

static void first_instance_is_kept_only_for_a_shader_that_can_see_it(void **state) {
    describe_object(state, OBJECT READING_VERTEX)->instance_bits = 12;
    assert_false(expect_batched(state)->has_first_instance);

    bd_batch_desc *desc =
        describe_object(state, OBJECT "@vertex fn vs(@builtin(instance_index) i: u32) -> @builtin(position) "
                                      "vec4f { return vec4f(f32(i)); }\n"
                                      "@fragment fn fs() -> @location(0) vec4f { return object.color; }");
    const bd_batch *batch = expect_batched(state);
    assert_false(batch->has_first_instance);
    assert_int_equal(batch->stages, BD_STAGE_FRAGMENT);
    assert_ptr_equal(batch->vertex_source, batch->fragment_source);

    desc->instance_bits = 12;
    batch = expect_batched(state);
    assert_true(batch->has_first_instance);
    assert_int_equal(batch->first_instance_offset, 160);
    assert_int_equal(batch->stride, 176);
    assert_int_equal(batch->stages, BD_STAGE_VERTEX | BD_STAGE_FRAGMENT);
}

static void fragment_stage_that_reads_no_record_is_left_alone(void **state) {
    const char *fragment = OBJECT "@fragment fn fs() -> @location(0) vec4f { return vec4f(1); }\n";
    describe(state, BD_LIST(OBJECT READING_VERTEX, fragment), BD_LIST("object"));
    const bd_batch *batch = expect_batched(state);
    assert_string_equal(batch->fragment_source, fragment);
    assert_null(strstr(batch->vertex_source, "@location"));
}

static void fragment_stage_copies_only_small_members_that_it_does_not_index(void **state) {
    describe_object(state, SHADING("", "sum = object.color * object.color.x + object.lights[i];"));
    const char *source = expect_batched(state)->fragment_source;
    assert_contains(source, "bd0_fragment_copy0 = bd0_fragment_records[bd0_fragment_index].value0.color;");
    assert_contains(source, "bd0_fragment_copy0 * bd0_fragment_copy0.x + "
                            "bd0_fragment_records[bd0_fragment_index].value0.lights[i];");
    assert_null(strstr(source, "copy1"));

    describe_object(state, "@group(0) @binding(0) var<uniform> object: array<vec4f, 100>;\n" PLAIN_VERTEX
                           "@fragment fn fs() -> @location(0) vec4f { return object[99]; }");
    assert_null(strstr(expect_batched(state)->fragment_source, "copy"));
}

// ---- Loops -------------------------------------------------------------------------------------

static void fragment_loop_over_the_record_is_declined_at_its_line(void **state) {
    static const struct {
        const char *source;
        int line;
    } cases[] = {
        {SHADING("", "for (; i < 4; i++) { sum += object.color; }"), 4},
        {SHADING("", "for (; u32(i) < object.count; i++) {}"), 4},
        {SHADING("", "for (; i < 4; i += i32(object.count)) {}"), 4},
        {SHADING("", "while sum.x < object.color.x { sum.x += 1; }"), 4},
        {SHADING("", "loop { while i < 2 { i++; } continuing { break if object.count > 0; } }"), 4},
        {SHADING("fn a() -> vec4f { return object.color; } fn b() -> vec4f { return a(); }",
                 "while i < 4 { sum += b(); i++; }"),
         3},
        {SHADING("", "let p = &object.color; while i < 4 { sum += *p; i++; }"), 4},
        {SHADING("", "let m = (object).model; while i < 4 { sum = m * sum; i++; }"), 4},
        {SHADING("", "let o = object; var l: array<vec4f, 4> = o.lights; while i < 4 { sum += l[i]; i++; }"),
         4},
        {SHADING("fn f(n: i32, o: Object) { for (var j = 0; j < n; j++) { _ = o.color; } }", "f(4, object);"),
         3},
        {SHADING("fn f() -> Object { return object; }",
                 "let o = f(); while i < 4 { sum += o.lights[i]; i++; }"),
         4},
        {SHADING("var<private> m: mat4x4f;", "m = object.model; while i < 4 { sum = m * sum; i++; }"), 4},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++) {
        describe_object(state, cases[i].source);
        expect_declined(state,
                        bd_test_format("scene.wgsl:%d: 'object' is not batched, because the fragment stage",
                                       cases[i].line));
    }
}

static void loop_that_leaves_the_record_alone_is_batched(void **state) {
    static const char *const sources[] = {
        SHADING("", "let color = object.color; while i < 4 { sum += color; i++; }"),
        SHADING("", "for (var j = object.count; j < 4; j++) { sum.x += 1; } sum *= object.color;"),
        SHADING("",
                "let n = object.model * sum; let c = object.model[1]; while i < 4 { sum += n + c; i++; }"),
        SHADING("", "let o = object; while i < 4 { let object = sum; sum += object; i++; } sum *= o.color;"),
        SHADING("fn f() -> Object { return object; }", "sum = f().color;"),
        SHADING("fn unused() { loop { _ = object.color; break; } }", "sum = object.color;"),
        OBJECT
        "@vertex fn vs() -> @builtin(position) vec4f {\n"
        "    var sum = vec4f(); for (var i = 0; i < 4; i++) { sum += object.lights[i]; } return sum; }",
    };
    for (size_t i = 0; i < BD_COUNT(sources); i++) {
        describe_object(state, sources[i]);
        expect_batched(state);
    }
}

// ---- Other declines ----------------------------------------------------------------------------

static void what_would_be_wrong_is_declined(void **state) {
    static const char *const cases[][2] = {
        {"enable subgroups; " SHADING("", "sum = subgroupAdd(object.color);"),
         "scene.wgsl:4: 'object' is not batched, because subgroupAdd would mix"},
        {SHADING("@group(0) @binding(0) var<uniform> other: vec4f; fn f(p: ptr<uniform, vec4f>) {}",
                 "f(&other); f(&object.color);"),
         "scene.wgsl:3: 'object' is not batched, because the parameter 'p' points both"},
        {SHADING("override storage = 1;", "sum = object.color;"), "hides WGSL's own 'storage'; rename it"},
        {SHADING("", ""), "'object' is not batched, because neither stage reads it"},
        {OBJECT "@group(1) @binding(2) var<uniform> other: f32;\n" READING_VERTEX
                "@fragment fn fs() -> @builtin(frag_depth) f32 { return other; }",
         "scene.wgsl:3: 'object' is not batched, because 'other' has the same slot"},
        {"@group(0) @binding(0) var<uniform> object: array<vec4f, 100000>;" PLAIN_VERTEX,
         "a record would pass"},
        {"@group(0) @binding(0) var<storage> object: vec4f;" PLAIN_VERTEX,
         "key 0 is not that of a var<uniform>"},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++) {
        describe_object(state, cases[i][0]);
        expect_declined(state, cases[i][1]);
    }
}

static void what_cannot_be_fetched_is_declined(void **state) {
    static const bd_batch_attribute attribute = {.components = 1};
    static const struct {
        const char *source, *reason;
        uint32_t index_size, instance_bits, storage_buffers;
    } cases[] = {
        {"enable f16;" OBJECT
         "@vertex fn vs(@location(0) x: f16) -> @builtin(position) vec4f { return object.color; }",
         .reason = "input 'x' cannot be fetched"},
        {"enable primitive_index;" OBJECT READING_VERTEX
         "@fragment fn fs(@builtin(primitive_index) i: u32) {}",
         .reason = "renumbers the primitives"},
        {OBJECT READING_VERTEX, "would need 4 storage buffers", .storage_buffers = 3},
        {OBJECT READING_VERTEX, "`fetch` needs", .index_size = 3},
        {OBJECT READING_VERTEX, "`fetch` needs", .instance_bits = 12},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++) {
        bd_batch_desc *desc = describe_object(state, cases[i].source);
        desc->instance_bits = cases[i].instance_bits;
        desc->max_storage_buffers = cases[i].storage_buffers;
        expect_batched(state);
        const bd_batch_fetch fetch = {
            .binding = 3, .index_size = cases[i].index_size, .attributes = &attribute};
        desc->fetch = &fetch;
        expect_declined(state, cases[i].reason);
    }
}

static void derivative_of_a_record_is_declined_only_where_helpers_read_zeros(void **state) {
#define SLOPE "fn slope(x: f32) -> f32 { return dpdx(x); }"
    static const struct {
        const char *source;
        bool depends;
    } cases[] = {
        {SHADING("", "sum = fwidth(object.color);"), true},
        {SHADING("", "if object.count > 0 { sum.x = 1; } sum = dpdy(sum);"), true},
        {SHADING(SLOPE, "let x = 2 * object.color.x; sum.x = slope(1) + slope(x);"), true},
        {SHADING("var<private> x: f32;", "x = object.color.x; sum.x = dpdx(x);"), true},
        {SHADING("fn x() -> f32 { return object.color.x; }", "sum.x = dpdx(x());"), true},
        {SHADING(SLOPE, "let x = 2.0; if object.count > 0 { sum = slope(x) * object.color; }"), false},
    };
    for (size_t i = 0; i < BD_COUNT(cases); i++) {
        bd_batch_desc *desc = describe_object(state, cases[i].source);
        expect_batched(state);
        desc->helpers_read_zeros = true;
        if (cases[i].depends)
            expect_declined(state, "wrong at the edges of triangles");
        else
            expect_batched(state);
    }
}

static void expect_inter_stage_need(void **state, const char *outputs, const char *inputs, uint32_t need) {
    bd_batch_desc *desc = describe_object(
        state,
        bd_test_format("enable clip_distances;" OBJECT "struct Outputs { @builtin(position) p: vec4f, %s }\n"
                       "@vertex fn vs() -> Outputs { return Outputs(); }\n"
                       "@fragment fn fs(%s) -> @location(0) vec4f { return object.color; }",
                       outputs, inputs));
    desc->max_inter_stage_variables = need;
    expect_batched(state);
    desc->max_inter_stage_variables = need - 1;
    expect_declined(state, "needs one more inter-stage variable");
}

static void inter_stage_limit_counts_what_webgpu_counts(void **state) {
    expect_inter_stage_need(state, "@location(0) a: f32, @location(1) b: vec4f",
                            "@builtin(position) p: vec4f", 4);
    expect_inter_stage_need(state, "@builtin(clip_distances) c: array<f32, 5>", "", 4);
    expect_inter_stage_need(
        state, "@location(0) a: f32",
        "@location(0) a: f32, @builtin(front_facing) f: bool, @builtin(sample_index) s: u32, "
        "@builtin(sample_mask) m: u32",
        5);
}

static void stage_with_no_storage_buffer_to_spare_is_declined(void **state) {
    bd_batch_desc *desc = describe_object(
        state, SHADING("@group(0) @binding(0) var<storage> s: vec4f;", "sum = s * object.color;"));
    desc->max_storage_buffers = 2;
    expect_batched(state);
    desc->max_storage_buffers = 1;
    expect_declined(state, "'fs' already uses the 1 storage buffers");
}

static void faulty_description_is_declined(void **state) {
    const char *source = SHADING("", "sum = object.color;");
    describe_object(state, source)->key_count = 0;
    expect_declined(state, "no variable is chosen");
    describe_object(state, source)->instance_bits = 32;
    expect_declined(state, "at most 31");
    describe_object(state, source)->vertex.module = NULL;
    expect_declined(state, "`vertex` needs");
    bd_batch_desc *desc = describe_object(state, source);
    desc->fragment = desc->vertex;
    expect_declined(state, "`fragment` needs");
    describe(state, BD_LIST(source), BD_LIST("object", "object"));
    expect_declined(state, "list each uniform once");
}

// ---- Memory ------------------------------------------------------------------------------------

typedef struct ration {
    size_t calls, failing_call, live_bytes;
} ration;

static void *resize_rationed(void *user, void *block, size_t old_size, size_t new_size) {
    ration *self = user;
    if (new_size > 0 && self->calls++ == self->failing_call)
        return NULL;
    self->live_bytes += new_size - old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static void fail_each_allocation(void **state, bd_batch_desc desc) {
    const bd_batch *whole = create(state);
    for (ration memory = {0};; memory = (ration){.failing_call = memory.failing_call + 1}) {
        desc.allocator = (bd_allocator){resize_rationed, &memory};
        bd_batch *batch = bd_batch_create(&desc);
        const bool failed = memory.calls > memory.failing_call;
        assert_int_equal(batch == NULL, failed);
        if (batch)
            assert_string_equal(batch->declined ? batch->declined : batch->fragment_source,
                                whole->declined ? whole->declined : whole->fragment_source);
        bd_batch_destroy(batch);
        assert_int_equal(memory.live_bytes, 0);
        if (!failed) {
            assert_true(memory.failing_call > 1);
            return;
        }
    }
}

static void running_out_of_memory_gives_null_and_leaks_nothing(void **state) {
    fail_each_allocation(state, *describe_object(state, SHADING("", "sum = object.color;")));
    fail_each_allocation(state, *describe_object(state, SHADING("", "loop { sum = object.color; break; }")));
    fail_each_allocation(
        state,
        *describe(state, BD_LIST(OBJECT READING_VERTEX, OBJECT "@fragment fn fs() { _ = object.color; }"),
                  BD_LIST("object")));
}

int main(void) {
    fixture shared = {0};
#define TEST(name) cmocka_unit_test_prestate_setup_teardown(name, NULL, clear, &shared)
    const struct CMUnitTest tests[] = {
        TEST(values_follow_the_keys_at_their_alignments),
        TEST(two_modules_agree_on_a_record_that_each_knows_in_part),
        TEST(first_instance_is_kept_only_for_a_shader_that_can_see_it),
        TEST(fragment_stage_that_reads_no_record_is_left_alone),
        TEST(fragment_stage_copies_only_small_members_that_it_does_not_index),
        TEST(fragment_loop_over_the_record_is_declined_at_its_line),
        TEST(loop_that_leaves_the_record_alone_is_batched),
        TEST(what_would_be_wrong_is_declined),
        TEST(what_cannot_be_fetched_is_declined),
        TEST(derivative_of_a_record_is_declined_only_where_helpers_read_zeros),
        TEST(inter_stage_limit_counts_what_webgpu_counts),
        TEST(stage_with_no_storage_buffer_to_spare_is_declined),
        TEST(faulty_description_is_declined),
        TEST(running_out_of_memory_gives_null_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
