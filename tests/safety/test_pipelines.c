// Usage: test_pipelines SHADER...
// Every entry point of each valid shader gives a pipeline or an error, and never an abort.
#include "cli/cover.h"
#include "gpu/rig.h"

static char *const *paths;
static size_t path_count;

static size_t take_errors(test_rig *rig) {
    const size_t count = rig->error_count;
    rig->error_count = 0;
    return count;
}

// A vertex stage that feeds all that the fragment stage reads.
static bd_shader load_feeder(test_rig *rig, const bd_entry_point *fragment) {
    bd_text source = {0};
    bd_text_add(&source, "enable f16;");
    bd_add_cover_stage(&source, fragment);
    const bd_shader feeder =
        bd_shader_load(rig->gpu, &(bd_module_desc){.path = "feeder.wgsl", .source = source.data});
    bd_text_free(&source);
    return feeder;
}

static void choose_targets(const bd_entry_point *entry_point, bd_pipeline_desc *desc) {
    desc->depth.format = WGPUTextureFormat_Depth32Float;
    for (size_t i = 0; entry_point->stage == BD_STAGE_FRAGMENT && i < entry_point->output_count; i++) {
        const bd_varying *output = &entry_point->outputs[i];
        if (!output->builtin && output->location < BD_MAX_TARGETS)
            desc->targets[output->location].format =
                output->type->scalar == BD_SCALAR_U32   ? WGPUTextureFormat_R8Uint
                : output->type->scalar == BD_SCALAR_I32 ? WGPUTextureFormat_R8Sint
                                                        : WGPUTextureFormat_R8Unorm;
    }
}

// With `value`, every override that the entry point uses gets it; else only those that need one get 1.
static bool try_pipeline(test_rig *rig, const bd_shader *shader, const bd_entry_point *entry_point,
                         const double *value) {
    bd_override_value *overrides = bd_test_allocate((entry_point->override_count + 1) * sizeof *overrides);
    bd_stage_desc stage = {.shader = shader, .entry_point = entry_point->name, .overrides = overrides};
    for (size_t i = 0; i < entry_point->override_count; i++) {
        const bd_override *override = entry_point->overrides[i];
        if (value || override->required)
            overrides[stage.override_count++] =
                (bd_override_value){override->name, !value                                     ? 1
                                                    : override->type->scalar == BD_SCALAR_BOOL ? *value > 0
                                                                                               : *value};
    }
    const bd_shader feeder =
        entry_point->stage == BD_STAGE_FRAGMENT ? load_feeder(rig, entry_point) : (bd_shader){0};
    bd_pipeline_desc desc = {.vertex.shader = feeder.id ? &feeder : NULL};
    *(entry_point->stage == BD_STAGE_VERTEX     ? &desc.vertex
      : entry_point->stage == BD_STAGE_FRAGMENT ? &desc.fragment
                                                : &desc.compute) = stage;
    choose_targets(entry_point, &desc);
    const bd_pipeline pipeline = bd_pipeline_create(rig->gpu, &desc);
    assert_int_equal(take_errors(rig) > 0, pipeline.id == 0);
    bd_pipeline_destroy(rig->gpu, pipeline);
    bd_shader_destroy(rig->gpu, &feeder);
    return pipeline.id != 0;
}

static void try_override_values(test_rig *rig, const bd_shader *shader, const bd_entry_point *entry_point) {
    static const double VALUES[] = {0,       -1,        3,         32,         65504, 1 << 28,
                                    1 << 30, INT32_MAX, INT32_MIN, UINT32_MAX, 3e38};
    for (size_t i = 0; entry_point->override_count > 0 && i < sizeof VALUES / sizeof *VALUES; i++)
        try_pipeline(rig, shader, entry_point, &VALUES[i]);
}

static void every_entry_point_gives_a_pipeline_or_an_error(void **state) {
    test_rig *rig = *state;
    size_t loaded = 0, entry_points = 0, made = 0;
    for (size_t i = 0; i < path_count; i++) {
        const bd_shader shader = bd_shader_load(rig->gpu, &(bd_module_desc){.path = paths[i]});
        assert_int_equal(take_errors(rig), shader.id == 0);
        const bd_module *module = shader.id ? bd_shader_module(rig->gpu, &shader) : NULL;
        for (size_t j = 0; module && j < module->entry_point_count; j++, entry_points++) {
            made += try_pipeline(rig, &shader, &module->entry_points[j], NULL);
            try_override_values(rig, &shader, &module->entry_points[j]);
        }
        loaded += module != NULL;
        bd_shader_destroy(rig->gpu, &shader);
    }
    print_message("%zu of %zu shaders loaded, and %zu of their %zu entry points gave a pipeline\n", loaded,
                  path_count, made, entry_points);
    assert_true(loaded * 2 > path_count && made * 2 > entry_points);
}

int main(int argc, char **argv) {
    paths = argv + 1;
    path_count = (size_t)argc - 1;
    const struct CMUnitTest tests[] = {RIG_TEST(every_entry_point_gives_a_pipeline_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
