// Many small meshes become one draw, whose shader must fetch what the GPU would have. What it cannot fetch
// is left as separate draws.
#include "base/memory.h"
#include "support/support.h"

#include <bindery/app.h>

#include <stddef.h>
#include <string.h>

// Too few draws for a multi-draw. Each has a cell of the picture to itself.
enum { CELLS = 20, DRAWS = CELLS * CELLS, SIDE = CELLS * 8, PICTURE_SIZE = SIDE * SIDE * 4, POINTS = 128 };

// It hides names that the rewrite needs, and has a binding after the uniform's.
static const char SOURCE[] =
    "@group(1) @binding(0) var<uniform> cell: vec2f;\n"
    "@group(1) @binding(1) var<uniform> gain: vec4f;\n"
    "fn bitcast(x: vec4f) -> vec4f { return x * gain; }\n"
    "struct In { @location(3) shade: vec4f, @builtin(vertex_index) vertex: u32, @location(1) sign: i32 }\n"
    "struct Out { @builtin(position) at: vec4f, @location(0) color: vec4f }\n"
    "@vertex fn vs(@builtin(instance_index) instance: u32, in: In, @location(0) corner: vec2f,\n"
    "              @location(2) bits: vec2u) -> Out {\n"
    "    let blue = f32((in.vertex + instance * 7 + bits.x + u32(-in.sign)) % 64) / 64;\n"
    "    return Out(vec4f(cell + corner / 10 - 1, 0, 1), bitcast(in.shade) + vec4f(0, 0, blue, 0));\n"
    "}\n"
    "@fragment fn fs(in: Out) -> @location(0) vec4f { return in.color; }\n";

typedef struct point {
    uint32_t bits[3];
    float corner[2], shade[2];
    int32_t sign;
} point;

typedef struct setting {
    const char *name;
    uint64_t draws_issued;
    WGPUIndexFormat indices;
    WGPUVertexFormat shade;
    WGPUBufferUsage usage;
    uint32_t sign_buffer, largest, scissor_at;
    bool repeats; // Every fourth draw has the mesh of the one before.
} setting;

static bd_range make_points(bd_gpu *gpu, WGPUBufferUsage usage) {
    point points[POINTS + 1];
    for (uint32_t i = 0; i <= POINTS; i++)
        points[i] = (point){.bits = {i * i, 1, 2},
                            .corner = {(float)(i * i * 5 % 17) / 16, (float)(i * i * i % 13) / 12},
                            .shade = {(float)(i % 7) / 8, (float)(i % 5) / 4},
                            .sign = -(int32_t)(i % 11)};
    const bd_buffer_desc desc = {.size = sizeof points, .data = points, .usage = usage};
    return (bd_range){.buffer = bd_buffer_create(gpu, &desc), .offset = sizeof(point)};
}

// The range starts one index into its buffer, and each index is 3 too large.
static bd_range make_indices(bd_gpu *gpu, WGPUIndexFormat format) {
    const size_t size = format == WGPUIndexFormat_Uint16 ? 2 : 4;
    unsigned char bytes[POINTS * 4];
    for (size_t i = 0; i < POINTS; i++)
        memcpy(bytes + i * size, &(uint32_t){3 + (uint32_t)i * 37 % 101}, size);
    const bd_buffer_desc desc = {.size = POINTS * size, .data = bytes};
    return (bd_range){.buffer = bd_buffer_create(gpu, &desc), .offset = size};
}

static bd_pipeline make_pipeline(bd_gpu *gpu, const bd_shader *shader, const setting *self) {
    const bd_vertex_input inputs[] = {
        {.name = "bits", .format = WGPUVertexFormat_Uint32x3},
        {.name = "corner", .offset = offsetof(point, corner)},
        {.name = "shade",
         .offset = offsetof(point, shade),
         .format = self->shade ? self->shade : WGPUVertexFormat_Float32x2},
        {.name = "sign", .offset = offsetof(point, sign), .buffer = self->sign_buffer}};
    return bd_pipeline_create(
        gpu, &(bd_pipeline_desc){.shader = shader,
                                 .inputs = inputs,
                                 .input_count = BD_COUNT(inputs),
                                 .buffers = {{.stride = sizeof(point)}, {.stride = sizeof(point)}}});
}

static uint32_t largest_mesh(const setting *self) {
    return self->largest ? self->largest : 10;
}

static void draw_cell(bd_pass pass, const setting *self, uint32_t cell) {
    const uint32_t mesh = self->repeats && cell % 4 == 1 ? cell - 1 : cell;
    const uint32_t count = 2 + mesh % (largest_mesh(self) - 1), first = mesh % 23;
    if (self->indices)
        bd_pass_draw_indexed(pass, &(bd_indexed_draw){count, first, .base_vertex = -3});
    else
        bd_pass_draw(pass, &(bd_draw){count, first});
}

// Returns how many draws the second of two frames issued.
static uint64_t draw(bd_gpu *gpu, const setting *self, bd_batching batching, uint8_t *pixels) {
    const bd_shader shader = bd_shader_load(gpu, &(bd_module_desc){.source = SOURCE});
    const bd_slot cell = bd_shader_slot(gpu, &shader, "cell"), gain = bd_shader_slot(gpu, &shader, "gain");
    const bd_pipeline pipeline = make_pipeline(gpu, &shader, self);
    const bd_range points = make_points(gpu, self->usage), indices = make_indices(gpu, self->indices);
    const bd_texture target = bd_texture_create(gpu, &(bd_texture_desc){.width = SIDE, .height = SIDE});
    bd_gpu_set_batching(gpu, batching);
    for (int i = 0; i < 2; i++) {
        bd_frame *frame = bd_frame_begin(gpu, &(bd_frame_desc){.target = target});
        const bd_pass pass = bd_pass_begin(frame, NULL);
        bd_pass_set_pipeline(pass, pipeline);
        bd_pass_set_vertices(pass, 0, points);
        bd_pass_set_vertices(pass, 1, points);
        if (self->indices)
            bd_pass_set_indices(pass, indices, self->indices);
        bd_pass_set_value(pass, &gain, (float[]){1, 0.5F, 1, 0.75F});
        for (uint32_t j = 0; j < DRAWS; j++) {
            const uint32_t column = j % CELLS, row = j / CELLS;
            if (j > 0 && j == self->scissor_at)
                bd_pass_set_scissor(pass, (bd_rectangle){0, 0, SIDE / 2, SIDE});
            bd_pass_set_value(pass, &cell, (float[]){(float)column / 10, (float)row / 10});
            draw_cell(pass, self, j);
        }
        // None of these may reach the draws before them.
        bd_pass_set_value(pass, &gain, (float[4]){0});
        bd_pass_set_indices(pass, points, WGPUIndexFormat_Uint32);
        bd_pass_set_vertices(pass, 0, (bd_range){.buffer = points.buffer});
        bd_pass_end(pass);
        assert_true(bd_frame_end(frame));
    }
    const uint64_t issued = bd_gpu_stats(gpu).draws_issued;
    assert_true(bd_texture_read(gpu, &(bd_region){.texture = target}, pixels, PICTURE_SIZE));
    return issued;
}

static void compare(const setting *self) {
    static uint8_t on[PICTURE_SIZE], off[PICTURE_SIZE];
    bd_device *device = bd_device_open(NULL);
    assert_non_null(device);
    assert_int_equal(draw(device->gpu, self, BD_BATCHING_OFF, off), DRAWS);
    const uint64_t issued = draw(device->gpu, self, BD_BATCHING_ON, on);
    bd_device_check(device);
    assert_int_equal(bd_gpu_error_count(device->gpu), 0);
    bd_device_close(device);
    size_t drawn = 0;
    for (size_t i = 0; i < PICTURE_SIZE; i += 4)
        drawn += memcmp(off + i, off, 4) != 0;
    assert_true(drawn > DRAWS);
    if (issued != self->draws_issued || memcmp(on, off, PICTURE_SIZE) != 0)
        fail_msg("%s, up to %u vertices: the pixels differ, or %u draws were issued in place of %u",
                 self->name, largest_mesh(self), (unsigned)issued, (unsigned)self->draws_issued);
}

static void fetched_meshes_give_the_same_pixels(void **) {
    static const setting settings[] = {
        {"no indices", .draws_issued = 1},
        {"narrow indices", .draws_issued = 1, .indices = WGPUIndexFormat_Uint16},
        {"wide indices", .draws_issued = 1, .indices = WGPUIndexFormat_Uint32},
        {"a scissor after 300 draws", .draws_issued = 1 + DRAWS - 300, .scissor_at = 300},
        {"a format of bytes", .draws_issued = DRAWS, .shade = WGPUVertexFormat_Unorm8x4},
        {"two vertex buffers", .draws_issued = DRAWS, .sign_buffer = 1},
        {"a buffer that is not for storage", .draws_issued = DRAWS,
         .usage = WGPUBufferUsage_Vertex | WGPUBufferUsage_Index},
        {"meshes of 10 triangles on average", .draws_issued = 1, .largest = 60},
        {"large meshes", .draws_issued = DRAWS, .largest = 100},
        {"meshes that repeat", .draws_issued = 1, .repeats = true},
    };
    for (size_t i = 0; i < BD_COUNT(settings); i++)
        compare(&settings[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fetched_meshes_give_the_same_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
