// Every render shader on the command line is either declined with a reason, or rewritten to source that
// makes a pipeline wherever the original does. Those in forms/ may not be declined.
#include "compilers.h"

#include "base/memory.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

typedef struct corpus {
    char **paths;
    size_t path_count;

    bd_dialect dialect;
    BD_ARRAY(void *) modules;
    BD_ARRAY(trial) trials;     // Each original, followed by its rewrites.
    BD_ARRAY(size_t) originals; // For each trial, the index of its original.
    size_t shaders, declined;
} corpus;

static const bd_allocator heap = {0};

static bool is_form(const bd_module *module) {
    return strstr(module->name, "/batch/forms/") != NULL;
}

static const bd_module *load(corpus *self, const bd_module_desc *desc) {
    bd_module *module = bd_module_create(desc);
    assert_non_null(module);
    assert_true(BD_ARRAY_PUSH(&heap, self->modules, module));
    if (!module->valid)
        fail_msg("%s\n%s", module->diagnostics[module->diagnostic_count - 1].text,
                 desc->source ? desc->source : "");
    return module;
}

static const char *translate(const corpus *self, const bd_module *module) {
    bd_source *source = bd_module_translate(module, self->dialect);
    const char *text = bd_test_format("%s", source->text);
    bd_source_destroy(source);
    return text;
}

// The other stage for an entry point, in a module of its own. A fragment stage has a uniform too.
static bd_batch_stage make_partner(corpus *self, const bd_module *module, const bd_entry_point *entry_point) {
    bd_text text = {0};
    if (entry_point->stage == BD_STAGE_VERTEX) {
        bd_text_add(&text, "@group(0) @binding(99) var<uniform> color: vec4f;\n"
                           "@fragment fn partner() -> @location(0) vec4f { return color; }\n");
    } else {
        for (size_t i = 0; i < module->extension_count; i++)
            bd_text_add(&text, strcmp(module->extensions[i], "f16") == 0 ? "enable f16;\n" : "");
        bd_text_add(&text, "struct Outputs {\n    @builtin(position) position: vec4f,\n");
        for (const bd_varying *input = entry_point->inputs;
             input < entry_point->inputs + entry_point->input_count; input++) {
            if (input->builtin)
                continue;
            if (input->interpolation)
                bd_text_format(&text, "    @interpolate(%s, %s)", input->interpolation,
                               input->sampling ? input->sampling : "");
            bd_text_format(&text, " @location(%u) v%u: %s,\n", (unsigned)input->location,
                           (unsigned)input->location, input->type->name);
        }
        bd_text_add(&text, "}\n@vertex fn partner() -> Outputs { return Outputs(); }\n");
    }
    const bd_module *partner = load(self, &(bd_module_desc){.source = text.data});
    bd_text_free(&text);
    return (bd_batch_stage){partner, partner->entry_points};
}

// The array that a rewritten stage reads has the slot, the offsets and the stride that were promised.
static void check_records(const bd_batch *batch, const bd_batch_desc *desc, bd_batch_stage stage,
                          const char *source) {
    bd_module *module = bd_module_create(&(bd_module_desc){.source = source});
    if (!module->valid)
        fail_msg("%s\n%s", module->diagnostics[module->diagnostic_count - 1].text, source);
    assert_int_equal(module->entry_point_count, stage.module->entry_point_count);
    assert_int_equal(module->override_count, stage.module->override_count);
    const bd_entry_point *entry_point = module->entry_points;
    while (strcmp(entry_point->name, stage.entry_point->name) != 0)
        assert_true(++entry_point < module->entry_points + module->entry_point_count);
    size_t arrays = 0;
    for (size_t i = 0; i < entry_point->binding_count; i++) {
        const bd_binding *binding = entry_point->bindings[i];
        const bool holds_records = binding->space == BD_SPACE_STORAGE && strstr(binding->name, "_records");
        arrays += holds_records;
        for (size_t key = 0; key < desc->key_count; key++) {
            assert_true(binding->key != desc->keys[key]);
            if (holds_records) {
                assert_int_equal(binding->tail_stride, batch->stride);
                assert_int_equal(binding->type->element->members[key].offset, batch->offsets[key]);
            }
        }
    }
    assert_int_equal(arrays, (batch->stages & entry_point->stage) != 0);
    bd_module_destroy(module);
}

static void add_trial(corpus *self, trial added, size_t original) {
    assert_true(BD_ARRAY_PUSH(&heap, self->trials, added) && BD_ARRAY_PUSH(&heap, self->originals, original));
}

static void add_rewrites(corpus *self, size_t original, const uint64_t *keys, size_t key_count) {
    trial rewritten = self->trials.items[original];
    const size_t input_count = rewritten.vertex.entry_point->input_count;
    bd_batch_attribute *attributes = bd_test_allocate(input_count * sizeof *attributes + 1);
    bool fetchable = true;
    for (size_t i = 0; i < rewritten.fragment.entry_point->input_count; i++) {
        const char *builtin = rewritten.fragment.entry_point->inputs[i].builtin;
        fetchable &= !builtin || strcmp(builtin, "primitive_index") != 0;
    }
    for (uint32_t i = 0; i < input_count; i++) {
        attributes[i] = (bd_batch_attribute){.offset = 16 * i, .components = 1 + i % 4};
        fetchable &= rewritten.vertex.entry_point->inputs[i].type->scalar != BD_SCALAR_F16;
    }
    const bd_batch_fetch fetch = {.binding = 200,
                                  .stride = 256,
                                  .index_size = (uint32_t)(self->trials.count % 3) * 2,
                                  .attributes = attributes};
    enum { PLAIN, INSTANCED, FETCHING };
    for (int kind = PLAIN; kind <= (fetchable ? FETCHING : INSTANCED); kind++) {
        const bd_batch_desc desc = {.vertex = rewritten.vertex,
                                    .fragment = rewritten.fragment,
                                    .keys = keys,
                                    .key_count = key_count,
                                    .instance_bits = kind == INSTANCED ? 12 : 0,
                                    .fetch = kind == FETCHING ? &fetch : NULL,
                                    .dialect = self->dialect};
        bd_batch *batch = bd_batch_create(&desc);
        assert_non_null(batch);
        if (batch->declined) {
            if (kind != INSTANCED)
                printf("%s\n", batch->declined);
            assert_false(is_form(desc.vertex.module) || is_form(desc.fragment.module));
            assert_contains(batch->declined, "' is not batched, because ");
            self->declined++;
        } else {
            check_records(batch, &desc, desc.vertex, batch->vertex_source);
            check_records(batch, &desc, desc.fragment, batch->fragment_source);
            rewritten.vertex_source = bd_test_format("%s", batch->vertex_source);
            rewritten.fragment_source = bd_test_format("%s", batch->fragment_source);
            add_trial(self, rewritten, original);
        }
        bd_batch_destroy(batch);
    }
}

static size_t add_keys(const bd_entry_point *entry_point, uint64_t *keys, size_t count) {
    for (size_t i = 0; i < entry_point->binding_count; i++) {
        size_t known = 0;
        while (known < count && keys[known] != entry_point->bindings[i]->key)
            known++;
        if (known == count && entry_point->bindings[i]->space == BD_SPACE_UNIFORM)
            keys[count++] = entry_point->bindings[i]->key;
    }
    return count;
}

// Batches each uniform of a pipeline alone, and all of them together.
static void add_pipeline(corpus *self, bd_batch_stage vertex, bd_batch_stage fragment) {
    uint64_t *keys = bd_test_allocate(
        (vertex.entry_point->binding_count + fragment.entry_point->binding_count) * sizeof *keys + 1);
    const size_t count = add_keys(fragment.entry_point, keys, add_keys(vertex.entry_point, keys, 0));
    const size_t original = self->trials.count;
    if (count == 0)
        return;
    add_trial(
        self,
        (trial){vertex, fragment, translate(self, vertex.module), translate(self, fragment.module), NULL},
        original);
    for (size_t i = 0; i < count; i++)
        add_rewrites(self, original, &keys[i], 1);
    if (count > 1)
        add_rewrites(self, original, keys, count);
}

static void add_shader(corpus *self, const bd_module *module) {
    bool has_uniform = false;
    for (size_t i = 0; i < module->binding_count; i++)
        has_uniform |= module->bindings[i].space == BD_SPACE_UNIFORM;
    const size_t before = self->trials.count;
    const bd_entry_point *first = module->entry_points, *end = first + module->entry_point_count;
    for (const bd_entry_point *one = first; has_uniform && one < end; one++) {
        const bd_batch_stage stage = {module, one};
        if (one->stage == BD_STAGE_FRAGMENT)
            add_pipeline(self, make_partner(self, module, one), stage);
        if (one->stage != BD_STAGE_VERTEX)
            continue;
        add_pipeline(self, stage, make_partner(self, module, one));
        for (const bd_entry_point *other = first; other < end; other++)
            if (other->stage == BD_STAGE_FRAGMENT)
                add_pipeline(self, stage, (bd_batch_stage){module, other});
    }
    self->shaders += self->trials.count > before;
}

// With `forms_compile`, no form may slip through because the original is refused.
static void check_corpus(corpus *self, void (*try_all)(trial *, size_t), bool forms_compile) {
    for (size_t i = 0; i < self->path_count; i++)
        add_shader(self, load(self, &(bd_module_desc){.path = self->paths[i]}));
    try_all(self->trials.items, self->trials.count);
    size_t pipelines = 0, refused = 0, compiled = 0;
    for (size_t i = 0; i < self->trials.count; i++) {
        const trial *tried = &self->trials.items[i],
                    *original = &self->trials.items[self->originals.items[i]];
        const bool must_compile = tried == original ? forms_compile && (is_form(tried->vertex.module) ||
                                                                        is_form(tried->fragment.module))
                                                    : !original->refusal;
        if (must_compile && tried->refusal)
            fail_msg("%s with %s: %s\n%s\n%s", tried->vertex.module->name, tried->fragment.module->name,
                     tried->refusal, tried->vertex_source, tried->fragment_source);
        if (tried == original && tried->refusal)
            printf("Refused as written: '%s' of %s with '%s' of %s\n", tried->vertex.entry_point->name,
                   tried->vertex.module->name, tried->fragment.entry_point->name,
                   tried->fragment.module->name);
        pipelines += tried == original;
        refused += tried == original && tried->refusal;
        compiled += tried != original && must_compile;
    }
    printf("%zu shaders make %zu pipelines, of which the compiler refuses %zu as written.\n"
           "Of %zu rewrites %zu are declined, and the %zu whose originals compile do too.\n",
           self->shaders, pipelines, refused, self->trials.count - pipelines + self->declined, self->declined,
           compiled);
    assert_true(refused * 2 < pipelines);
}

static void rewrites_compile_on_wgpu_native(void **state) {
    corpus *self = *state;
    self->dialect = BD_DIALECT_WGPU_27;
    check_corpus(self, try_on_wgpu, false);
}

static void rewrites_compile_on_dawn(void **state) {
    corpus *self = *state;
    need_dawn();
    self->dialect = BD_DIALECT_STANDARD;
    check_corpus(self, try_on_dawn, true);
}

static int empty_corpus(void **state) {
    corpus *self = *state;
    for (size_t i = 0; i < self->modules.count; i++)
        bd_module_destroy(self->modules.items[i]);
    BD_ARRAY_FREE(&heap, self->modules);
    BD_ARRAY_FREE(&heap, self->trials);
    BD_ARRAY_FREE(&heap, self->originals);
    self->shaders = self->declined = 0;
    return 0;
}

int main(int argc, char **argv) {
    corpus shaders = {.paths = argv + 1, .path_count = (size_t)argc - 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(rewrites_compile_on_dawn, NULL, empty_corpus, &shaders),
        cmocka_unit_test_prestate_setup_teardown(rewrites_compile_on_wgpu_native, NULL, empty_corpus,
                                                 &shaders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
