// Random nested types reach a real compute shader intact, through the generated struct and by path.
#include "compilers.h"

#include "base/hash.h"

#include <bindery/app.h>

#include <stdlib.h>
#include <string.h>

enum {
    TRIALS = 40,
    DEEPEST = 3,
    MOST_SCALARS = 300, // Each holds its own number, which an f16 must be able to hold.
    TAIL_LENGTH = 3,
};

// ---- Making a shader ---------------------------------------------------------------------------

typedef struct maker {
    uint64_t random; // A counter, which is hashed.
    bool uniform;    // Then the types keep that address space's stricter rules.
    bd_text source;
    int struct_count;
} maker;

static uint32_t below(maker *state, uint32_t limit) {
    return (uint32_t)(bd_hash_mix(bd_hash_mix(0, state->random++), 0) >> 32) % limit;
}

// Only the numbers of the type that this returns are good.
static bd_type measure(const maker *state, const char *type) {
    bd_module *module = load_valid(&(bd_module_desc){
        .source = bd_test_format("%s@group(0) @binding(0) var<storage> v: %s;", state->source.data, type)});
    const bd_type measured = *module->bindings[0].type;
    bd_module_destroy(module);
    return measured;
}

static const char *make_struct(maker *state, int depth, bool with_tail);

static const char *make_type(maker *state, int depth) {
    static const char *const scalars[] = {"f32", "f16", "i32", "u32"};
    const uint32_t kind = below(state, depth < DEEPEST ? 8 : 5), scalar = below(state, 4);
    const uint32_t count = below(state, 3) + 2, rows = below(state, 2) ? 2 : below(state, 2) + 3;
    if (kind < 2)
        return scalars[scalar];
    if (kind < 4)
        return bd_test_format("vec%u<%s>", count, scalars[scalar]);
    if (kind == 4)
        return bd_test_format("mat%ux%u<%s>", count, rows, scalars[scalar % 2]);
    if (kind > 5)
        return make_struct(state, depth + 1, false);
    const char *array;
    do
        array = bd_test_format("array<%s, %u>", make_type(state, depth + 1), count - 1);
    while (state->uniform && measure(state, array).stride % 16 != 0);
    return array;
}

static const char *make_struct(maker *state, int depth, bool with_tail) {
    const char *members = "";
    bool after_struct = false;
    for (uint32_t i = 0, count = below(state, 4) + (depth == 0 ? 4 : 1); i < count; i++) {
        const char *name = make_type(state, depth);
        const bd_type type = measure(state, name);
        uint32_t align = type.align << (below(state, 4) == 0 ? below(state, 3) + 1 : 0);
        if (state->uniform && (after_struct || type.kind == BD_TYPE_STRUCT || type.kind == BD_TYPE_ARRAY))
            align = BD_MAX(align, 16);
        if (align != type.align)
            members = bd_test_format("%s@align(%u) ", members, align);
        if (below(state, 4) == 0)
            members = bd_test_format("%s@size(%u) ", members, type.size + below(state, 24));
        members = bd_test_format("%sm%u: %s, ", members, i, name);
        after_struct = type.kind == BD_TYPE_STRUCT;
    }
    if (with_tail)
        members = bd_test_format("%stail: array<%s>", members, make_type(state, depth + 1));
    bd_text_format(&state->source, "struct S%d { %s }\n", state->struct_count, members);
    return bd_test_format("S%d", state->struct_count++);
}

typedef struct scalar {
    const char *path, *c_path; // After the variable's name.
    double value;
    bool half;
} scalar;

typedef struct trial {
    const char *root;    // The variable's type.
    uint32_t tail_count; // Enough elements to fill the smallest binding, and TAIL_LENGTH more.
    scalar scalars[MOST_SCALARS];
    size_t count; // It passes MOST_SCALARS if there are too many.
} trial;

static void list_scalars(trial *made, const bd_type *type, const char *path, const char *c_path) {
    if (type->kind == BD_TYPE_SCALAR && made->count++ < MOST_SCALARS)
        made->scalars[made->count - 1] =
            (scalar){path, c_path, (double)made->count * (type->scalar == BD_SCALAR_U32 ? 1 : -1),
                     type->scalar == BD_SCALAR_F16};
    for (size_t i = 0; type->kind == BD_TYPE_STRUCT && i < type->member_count; i++)
        list_scalars(made, type->members[i].type, bd_test_format("%s.%s", path, type->members[i].name),
                     bd_test_format("%s.%s", c_path, type->members[i].name));
    if (type->kind == BD_TYPE_SCALAR || type->kind == BD_TYPE_STRUCT)
        return;
    for (uint32_t i = 0; i < (type->count ? type->count : TAIL_LENGTH) && made->count <= MOST_SCALARS; i++)
        list_scalars(made, type->element,
                     type->kind == BD_TYPE_VECTOR ? bd_test_format("%s.%c", path, "xyzw"[i])
                                                  : bd_test_format("%s[%u]", path, i),
                     bd_test_format("%s[%u]", c_path, i));
}

// The shader copies every scalar of `data` to `copies`.
static const char *make_shader(trial *made, uint64_t *random, bool uniform) {
    maker state = {.random = *random, .uniform = uniform};
    do {
        state.source.size = made->count = 0;
        bd_text_add(&state.source, "enable f16;\n");
        made->root = make_struct(&state, 0, !uniform && below(&state, 2));
        bd_text_format(&state.source, "@group(0) @binding(0) var<%s> data: %s;\n",
                       uniform ? "uniform" : "storage", made->root);
        bd_module *module = load_valid(&(bd_module_desc){.source = state.source.data});
        const bd_binding *data = module->bindings;
        made->tail_count =
            data->tail_stride ? TAIL_LENGTH + (data->min_size - data->tail_offset) / data->tail_stride : 0;
        list_scalars(made, data->type, "", "");
        bd_module_destroy(module);
    } while (made->count > MOST_SCALARS);
    bd_text_add(&state.source, "@group(0) @binding(1) var<storage, read_write> copies: array<f32>;\n@compute "
                               "@workgroup_size(1) fn main() {\n");
    for (size_t i = 0; i < made->count; i++)
        bd_text_format(&state.source, "  copies[%zu] = f32(data%s);\n", i, made->scalars[i].path);
    bd_text_add(&state.source, "}\n");
    *random = state.random;
    return keep_output(&state.source);
}

// ---- Filling and reading it --------------------------------------------------------------------

// C that fills the generated struct, and saves it with the header's WGSL.
static void add_filler(bd_text *program, const trial *made, int number) {
    const char *size =
        bd_test_format(made->tail_count ? "r%d_data_size(%u)" : "r%d_data_SIZE", number, made->tail_count);
    bd_text_format(program,
                   "#include \"r%d.wgsl.h\"\nstatic void fill%d(void) {\n    r%d_%s *data = calloc(1, %s);\n",
                   number, number, number, made->root, size);
    for (const scalar *at = made->scalars; at < made->scalars + made->count; at++)
        bd_text_format(program, "    (*data)%s = %s(%.0f);\n", at->c_path, at->half ? "bd_f16_pack" : "",
                       at->value);
    bd_text_format(program,
                   "    save(\"r%d.data\", data, %s);\n    save(\"r%d.source\", r%d_source, sizeof "
                   "r%d_source - 1);\n}\n",
                   number, size, number, number, number);
}

static void assert_shader_reads(bd_gpu *gpu, const trial *made, const char *source, const void *data) {
    const bd_shader shader = bd_shader_load(gpu, &(bd_module_desc){.source = source});
    const bd_pipeline pipeline = bd_pipeline_create(gpu, &(bd_pipeline_desc){.shader = &shader});
    if (!pipeline.id)
        fail_msg("this does not compile:\n%s", source);
    const bd_slot data_slot = bd_shader_slot(gpu, &shader, "data"),
                  copies_slot = bd_shader_slot(gpu, &shader, "copies");
    float copies[2][MOST_SCALARS];
    bd_buffer buffers[2];
    bd_frame *frame = bd_frame_begin(gpu, NULL);
    for (size_t by_path = 0; by_path < 2; by_path++) {
        buffers[by_path] = bd_buffer_create(gpu, &(bd_buffer_desc){.size = sizeof *copies});
        const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.compute = true});
        bd_pass_set_pipeline(pass, pipeline);
        bd_pass_set_buffer(pass, &copies_slot, (bd_range){.buffer = buffers[by_path]});
        for (size_t i = 0; by_path && i < made->count; i++)
            bd_pass_set_path(pass, &shader, bd_test_format("data%s", made->scalars[i].path),
                             &made->scalars[i].value, 1);
        if (!by_path && made->tail_count)
            bd_pass_set_array(pass, &data_slot, data, made->tail_count);
        else if (!by_path)
            bd_pass_set_value(pass, &data_slot, data);
        bd_pass_dispatch(pass, 1, 1, 1);
        bd_pass_end(pass);
    }
    assert_true(bd_frame_end(frame));
    for (size_t by_path = 0; by_path < 2; by_path++) {
        assert_true(bd_buffer_read(gpu, buffers[by_path], 0, copies[by_path], sizeof *copies));
        for (size_t i = 0; i < made->count; i++)
            if (copies[by_path][i] != made->scalars[i].value)
                fail_msg("data%s is %g, but was set to %g %s:\n%s", made->scalars[i].path, copies[by_path][i],
                         made->scalars[i].value, by_path ? "by path" : "in C", source);
    }
}

// BINDERY_TEST_SEED in the environment tries other types.
static void the_shader_reads_every_scalar_that_was_written(void **) {
    const char *seed = getenv("BINDERY_TEST_SEED"), *folder = bd_test_folder();
    uint64_t random = (seed ? strtoull(seed, NULL, 10) : 0) << 32;
    trial *trials = bd_test_allocate(TRIALS * sizeof *trials);
    bd_text program = {0};
    bd_text_add(&program, "#include <stdio.h>\n#include <stdlib.h>\n"
                          "static void save(const char *path, const void *data, size_t size) { fwrite(data, "
                          "1, size, fopen(path, \"wb\")); }\n");
    const char *calls = "", *sources[] = {"", ""};
    for (int i = 0; i < TRIALS; i++) {
        const char *source = make_shader(&trials[i], &random, i % 2 == 0);
        sources[i % 2] = bd_test_format("%s%s", sources[i % 2], source);
        write_shader(folder, bd_test_format("r%d.wgsl", i), source,
                     &(bd_header_desc){.emit = BD_EMIT_STRUCTS});
        add_filler(&program, &trials[i], i);
        calls = bd_test_format("%s    fill%d();\n", calls, i);
    }
    static const char *const covered[] = {"@align",    "@size",   "x2<f32>", "x2<f16>",
                                          "vec3<f16>", "array<S", ": S"};
    for (size_t i = 0; !seed && i < 2 * BD_COUNT(covered); i++)
        assert_contains(sources[i % 2], covered[i / 2]);
    bd_text_format(&program, "int main(void) {\n%s}\n", calls);
    bd_test_write(folder, "main.c", keep_output(&program));
    // GCC takes a constant index into a tail of vectors for an overrun.
    assert_string_equal(
        bd_test_finish(start_compiler(GCC_C, folder, BD_LIST("-O2", "-Wno-array-bounds", "-o", "fill"))).err,
        "");
    bd_test_succeed(
        &(bd_test_command){.arguments = BD_LIST(bd_test_format("%s/fill", folder)), .folder = folder});

    bd_device *device = bd_device_open(NULL);
    assert_non_null(device);
    if (!wgpuDeviceHasFeature(device->device, WGPUFeatureName_ShaderF16)) {
        bd_device_close(device);
        bd_test_skip("the device has no f16");
        return;
    }
    for (int i = 0; i < TRIALS; i++)
        assert_shader_reads(device->gpu, &trials[i],
                            bd_test_read(bd_test_format("%s/r%d.source", folder, i), NULL),
                            bd_test_read(bd_test_format("%s/r%d.data", folder, i), NULL));
    assert_int_equal(bd_gpu_error_count(device->gpu), 0);
    bd_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_shader_reads_every_scalar_that_was_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
