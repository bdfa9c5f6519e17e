// Hostile input, memory that runs out, and threads.
#include "support.h"

#include "base/os.h"

typedef struct ledger {
    size_t held, peak, calls;
    size_t failing_call; // From 1; 0 for none.
} ledger;

static void *counted_resize(void *user, void *block, size_t old_size, size_t new_size) {
    ledger *self = user;
    if (new_size > 0 && ++self->calls == self->failing_call)
        return NULL;
    self->held += new_size - old_size;
    self->peak = BD_MAX(self->peak, self->held);
    return bd_resize(&(bd_allocator){0}, block, old_size, new_size);
}

// False if memory ran out anywhere.
static bool use_everything(bd_module_desc desc, ledger *counts) {
    desc.allocator = (bd_allocator){counted_resize, counts};
    bd_module *module = bd_module_create(&desc);
    if (!module)
        return false;
    bd_source *source = bd_module_translate(module, BD_DIALECT_WGPU_27);
    bd_review *review = bd_module_review(module);
    bd_message why = {""};
    if (module->entry_point_count > 0)
        bd_module_would_abort(module, module->entry_points, &why);
    const bool whole = source && review && !strstr(why.text, "memory ran out");
    bd_review_destroy(review);
    bd_source_destroy(source);
    bd_module_destroy(module);
    return whole;
}

// Appends `count` copies of `pattern`, in which # stands for the copy's number and ^ for the next.
static void repeat(bd_text *text, const char *pattern, int count) {
    for (int i = 0; i < count; i++) {
        for (const char *at = pattern; *at;) {
            const size_t plain = strcspn(at, "#^");
            bd_text_append(text, at, plain);
            at += plain;
            if (*at)
                bd_text_format(text, "%d", i + (*at++ == '^'));
        }
    }
}

static void every_allocation_can_fail(void **) {
    bd_text many = {0};
    repeat(&many, "const name# = length(vec2(#.0));\n", 700);
    const bd_module_desc descs[] = {
        {FILES("a", "#include \"b\"\n#include \"c\"\nenable f16, future;\n#if N\nconst N = 1;\n#endif", "b",
               many.data, "c", "fn f() {}"),
         .defines = &(bd_define){"N", "2"}, .define_count = 1},
        {.path = SOURCE_DIR "/fuzz/seeds/functions.wgsl"},
        {.path = SOURCE_DIR "/fuzz/seeds/constants.wgsl"},
        {.path = SOURCE_DIR "/tests/cases/invalid/unknown-type.wgsl"},
    };
    for (size_t i = 0; i < BD_COUNT(descs); i++) {
        ledger whole = {0};
        assert_true(use_everything(descs[i], &whole));
        assert_int_equal(whole.held, 0);
        for (size_t call = 1; call <= whole.calls; call++) {
            ledger counts = {.failing_call = call};
            assert_false(use_everything(descs[i], &counts));
            assert_int_equal(counts.held, 0);
        }
    }
    bd_text_free(&many);
}

// A source in up to seven parts, each repeated. `fault` is NULL if it is valid.
typedef struct recipe {
    const char *fault;
    struct {
        const char *pattern;
        int count;
    } parts[7];
} recipe;

// Returns the most memory held, in bytes per byte of the source.
static double follow(const recipe *row) {
    bd_text source = {0};
    for (size_t i = 0; i < BD_COUNT(row->parts); i++)
        repeat(&source, row->parts[i].pattern, row->parts[i].count);
    ledger counts = {0};
    const bd_module_desc desc = {.source = source.data, .allocator = {counted_resize, &counts}};
    if (row->fault)
        assert_refused(&desc, row->fault);
    else
        bd_module_destroy(create_valid(&desc));
    const double share = (double)counts.peak / (double)source.size;
    assert_true(use_everything(desc, &counts));
    assert_true(counts.peak < (size_t)512 << 20);
    bd_text_free(&source);
    return share;
}

#define USE "@fragment fn main() { f0(); }"

static void deep_and_exponential_input_is_answered_or_refused(void **) {
    static const recipe recipes[] = {
        {"nested deeper", {{"const a = ", 1}, {"(", 100000}}},
        {"nested deeper", {{"const a = ", 1}, {"-!", 100000}}},
        {"nested deeper", {{"alias A = ", 1}, {"array<", 100000}, {"f32", 1}, {">", 100000}}},
        {"nested deeper", {{"fn f() ", 1}, {"{ if true ", 100000}}},
        {"nested deeper", {{"struct S# { a: S^ }", 1000}, {"alias S1000 = f32;", 1}}},
        {"4 GiB", {{"struct S# { a: S^, b: S^ }", 100}, {"alias S100 = f32;", 1}}},
        {"never ends", {{"/*", 100000}}},
        {"is defined by itself", {{"const c# = c^;", 50000}, {"const c50000 = c0;", 1}}},
        {NULL, {{"struct S#{a:f32}", 580000}}},
        {NULL, {{"const a=1", 1}, {"+1+1+1+1", 1880000}, {";", 1}}},
        // Tokens count against the same limit as all else.
        {NULL, {{"const v=1; const a=v", 1}, {"+v+v+v+v", 1750000}, {";", 1}}},
        {"limit on time or memory",
         {{"const v=1; const a=v", 1}, {"+v+v+v+v", 1750000}, {";;;;;;;;", 330000}}},
        // Each type's name is given back at once, but takes time to write.
        {"limit on time or memory",
         {{"struct A", 1},
          {"a", 50000},
          {" { a: f32 } alias B = A", 1},
          {"a", 50000},
          {"; const c = 0", 1},
          {"+array<B,1>()[0].a", 30000},
          {";", 1}}},
        {"16 MiB", {{"                                                                ", 270000}}},
        {NULL, {{"const a = ", 1}, {"(", 250}, {"1", 1}, {")", 250}, {";", 1}}},
        {NULL, {{"const c# = c^ + 1;", 50000}, {"const c50000 = 0;", 1}}},
        {NULL, {{"const c# = array(c^, c^);", 28}, {"const c28 = 0;", 1}}},
        {NULL, {{"fn f#() { f^(); f^(); }", 50000}, {"fn f50000() {}" USE, 1}}},
        {NULL,
         {{"@group(0) @binding(#) var<uniform> u#: f32;", 20000},
          {"fn f0() {", 1},
          {"_ = u#;", 20000},
          {"}" USE, 1}}},
        {"limit on time or memory",
         {{"@group(0) @binding(#) var<uniform> u#: f32;", 10000},
          {"fn f0() {", 1},
          {"_ = u#;", 10000},
          {"}", 1},
          {"@fragment fn e#() { f0(); }", 10000}}},
        {"limit on time or memory",
         {{"struct A", 1},
          {"a", 1000000},
          {" { a: f32 } alias B = A", 1},
          {"a", 1000000},
          {"; alias C# = array<B, ^>", 1000},
          {";", 1}}},
    };
    for (size_t i = 0; i < BD_COUNT(recipes); i++)
        follow(&recipes[i]);
}

static void memory_stays_in_proportion(void **) {
    static const recipe recipes[] = {
        {NULL,
         {{"struct Data# { color: vec4f, scale: f32 }\n@group(0) @binding(#) var<uniform> data#: Data#;\n"
           "@fragment fn main#() -> @location(0) vec4f { return data#.color * data#.scale; }\n",
           6000}}},
        {NULL, {{"struct S {", 1}, {"m#: f32,", 100000}, {"}", 1}}},
        {NULL, {{"const c# = #;\n", 50000}}},
        {NULL, {{"const table = array(", 1}, {"0.#, ", 100000}, {");", 1}}},
        {NULL, {{"const table = array(", 1}, {"1,", 500000}, {"1.,1f);", 1}}},
        {NULL, {{"const m = mat4x4f(); const a = m", 1}, {"+m*m", 250000}, {";", 1}}},
        {NULL, {{"const m = mat4x4f(); const a = array(", 1}, {"m*m,", 250000}, {"m);", 1}}},
        {NULL, {{"const m = mat4x4f(); const a = m", 1}, {"+array(m)[0]", 80000}, {";", 1}}},
        {NULL, {{"fn f() { var x = 0; ", 1}, {"x=x+1;", 200000}, {"}", 1}}},
    };
    for (size_t i = 0; i < BD_COUNT(recipes); i++) {
        const double share = follow(&recipes[i]);
        if (share >= 30)
            fail_msg("recipe %zu takes %.1f times its size", i, share);
    }
}

// Finding the line of the last declaration for each of them could take quadratic time.
static void many_directives_may_follow_an_included_file(void **) {
    bd_text root = {0};
    bd_text_add(&root, "#include \"b\"\n");
    repeat(&root, "enable f16;\n", 300000);
    bd_module *module = create_valid(&(bd_module_desc){FILES("a", root.data, "b", "const c = 1;")});
    assert_int_equal(module->constants[0].place.line, 1);
    bd_module_destroy(module);
    bd_text_free(&root);
}

// Each file includes the next one twice, without end.
static const char *read_endless(void *user, const char *path, size_t *size) {
    const long next = strtol(path, NULL, 10) + 1;
    *size = (size_t)snprintf(user, 64, "#include \"%ld\"\n#include \"./%ld\"\n", next, next);
    return user;
}

static void endless_includes_are_refused(void **) {
    char text[64];
    assert_refused(&(bd_module_desc){.path = "0", .read = read_endless, .user = text}, "at most 200 deep");
}

typedef struct job {
    const bd_module *shared;
    bool agreed;
} job;

static void reflect_often(void *user) {
    job *self = user;
    self->agreed = true;
    for (int i = 0; i < 300; i++) {
        bd_module *own = bd_module_create(&(bd_module_desc){.source = self->shared->source});
        bd_review *ours = bd_module_review(own), *theirs = bd_module_review(self->shared);
        self->agreed &= own->valid && own->bindings[2].key == self->shared->bindings[2].key &&
                        ours->warning_count == theirs->warning_count;
        bd_review_destroy(ours);
        bd_review_destroy(theirs);
        bd_module_destroy(own);
    }
}

static void threads_make_and_share_modules(void **) {
    bd_module *shared = create_valid(&(bd_module_desc){.path = SOURCE_DIR "/fuzz/seeds/functions.wgsl"});
    job jobs[4];
    bd_thread *threads[4];
    for (size_t i = 0; i < BD_COUNT(jobs); i++) {
        jobs[i] = (job){shared, false};
        threads[i] = bd_os_thread_start(reflect_often, &jobs[i]);
    }
    for (size_t i = 0; i < BD_COUNT(jobs); i++)
        bd_os_thread_join(threads[i]);
    for (size_t i = 0; i < BD_COUNT(jobs); i++)
        assert_true(jobs[i].agreed);
    bd_module_destroy(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_can_fail),
        cmocka_unit_test(deep_and_exponential_input_is_answered_or_refused),
        cmocka_unit_test(memory_stays_in_proportion),
        cmocka_unit_test(many_directives_may_follow_an_included_file),
        cmocka_unit_test(endless_includes_are_refused),
        cmocka_unit_test(threads_make_and_share_modules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
