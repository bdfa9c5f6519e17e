// When batching compiles variants of a pipeline, and what the statistics say when it does not batch.
#include "sprite.wgsl.h"

#include "base/memory.h"
#include "support/support.h"

#include <bindery/app.h>

enum { DRAWS = 100, SIDE = 8, KNOBS = 6 };

#define TRIANGLE "vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1)"

typedef struct fixture {
    bd_device *device;
    bd_gpu *gpu;
    bd_texture target;
    bd_buffer corners;
} fixture;

static int open_device(void **state) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    fixture *self = *state = bd_test_allocate(sizeof *self);
    self->device = bd_device_open(NULL);
    assert_non_null(self->device);
    self->gpu = self->device->gpu;
    self->target = bd_texture_create(self->gpu, &(bd_texture_desc){.width = SIDE, .height = SIDE});
    self->corners = bd_buffer_create(self->gpu, &(bd_buffer_desc){.size = sizeof corners, .data = corners});
    return 0;
}

static int close_device(void **state) {
    fixture *self = *state;
    bd_device_check(self->device);
    const bool had_errors = bd_gpu_error_count(self->gpu) > 0;
    bd_device_close(self->device);
    return had_errors;
}

static bd_pass begin(const fixture *self, bd_pipeline pipeline, bd_frame **frame) {
    *frame = bd_frame_begin(self->gpu, &(bd_frame_desc){.target = self->target});
    const bd_pass pass = bd_pass_begin(*frame, NULL);
    bd_pass_set_pipeline(pass, pipeline);
    return pass;
}

// Ends the frame, whose last draw must have covered the target with this much red.
static bd_stats finish(const fixture *self, bd_pass pass, bd_frame *frame, int red) {
    bd_pass_end(pass);
    assert_true(bd_frame_end(frame));
    const bd_stats stats = bd_gpu_stats(self->gpu);
    uint8_t pixels[SIDE * SIDE * 4];
    assert_true(bd_texture_read(self->gpu, &(bd_region){.texture = self->target}, pixels, sizeof pixels));
    assert_int_equal(pixels[0], red);
    return stats;
}

// The first draw and every `period`th after it have instances of their own; with 0, none has.
static bd_stats draw_sprites(const fixture *self, bd_pipeline pipeline, int period) {
    bd_frame *frame;
    const bd_pass pass = begin(self, pipeline, &frame);
    bd_pass_set_vertices(pass, 0, (bd_range){.buffer = self->corners});
    bd_pass_set_value(pass, &sprite_size_slot, &(float){4});
    for (int i = 1; i <= DRAWS; i++) {
        sprite_set_sprite(pass, &(sprite_Sprite){.color = {(float)i / 255, 0, 0, 1}});
        if (period > 0 && (i - 1) % period == 0)
            bd_pass_draw_instances(pass, &(bd_draw){.vertex_count = 3}, 2, 2);
        else
            bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    }
    return finish(self, pass, frame, DRAWS);
}

static bd_pipeline make_sprite_pipeline(const fixture *self) {
    return bd_pipeline_create(self->gpu, &(bd_pipeline_desc){.shader = &sprite_shader});
}

static void steady_scene_compiles_and_creates_nothing(void **state) {
    const fixture *self = *state;
    const bd_pipeline pipeline = make_sprite_pipeline(self);
    uint64_t compiled = 0;
    for (int frame = 0; frame < 4; frame++)
        compiled += draw_sprites(self, pipeline, 0).variants_compiled;
    assert_int_equal(compiled, 1);
    for (int frame = 0; frame < 4; frame++) {
        const bd_stats stats = draw_sprites(self, pipeline, 0);
        assert_int_equal(stats.variants_compiled + stats.groups_created + stats.buffers_created, 0);
        assert_int_equal(stats.draws_asked, DRAWS);
        assert_true(stats.draws_issued <= DRAWS / 10);
        assert_string_equal(stats.unbatched, "");
    }
}

// Every second draw, the last among them, has too few corners to cover anything.
static bd_stats draw_interleaved(const fixture *self, bd_pipeline pipeline, int count, bool indexed) {
    bd_frame *frame;
    const bd_pass pass = begin(self, pipeline, &frame);
    bd_pass_set_vertices(pass, 0, (bd_range){.buffer = self->corners});
    memcpy(bd_pass_stream_indices(pass, 4, WGPUIndexFormat_Uint16), (uint16_t[]){5, 5, 6, 7}, 8);
    sprite_set_size(pass, &(float){4});
    for (int i = 0; i < count; i++) {
        const uint32_t corners = i % 2 ? 2 : 3;
        sprite_set_sprite(pass, &(sprite_Sprite){.color = {(float)(i % 251) / 255, 0, 0, 1}});
        if (indexed)
            bd_pass_draw_indexed(pass, &(bd_indexed_draw){corners, .first_index = 1, .base_vertex = -5});
        else
            bd_pass_draw(pass, &(bd_draw){.vertex_count = corners});
    }
    return finish(self, pass, frame, (count - 2) % 251);
}

static void only_many_interleaved_meshes_become_a_multi_draw(void **state) {
    const fixture *self = *state;
    // Strips are never fetched by the shader.
    const bd_pipeline pipeline = bd_pipeline_create(
        self->gpu, &(bd_pipeline_desc){.shader = &sprite_shader,
                                       .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip,
                                                     .stripIndexFormat = WGPUIndexFormat_Uint16}});
    for (int indexed = 0; indexed < 2; indexed++) {
        draw_interleaved(self, pipeline, 1000, indexed);
        assert_int_equal(draw_interleaved(self, pipeline, 1000, indexed).draws_issued, 1);
        const bd_stats few = draw_interleaved(self, pipeline, DRAWS, indexed);
        assert_int_equal(few.draws_batched, DRAWS);
        assert_int_equal(few.draws_issued, DRAWS);
    }
}

static void many_small_meshes_become_one_draw_of_a_variant_compiled_once(void **state) {
    enum { MANY = 300 }; // Too few for a multi-draw.
    const fixture *self = *state;
    const bd_pipeline pipeline = make_sprite_pipeline(self);
    draw_interleaved(self, pipeline, DRAWS, false);
    for (int indexed = 0; indexed < 2; indexed++) {
        bd_gpu_set_batching(self->gpu, BD_BATCHING_PREPARED);
        bd_stats stats = draw_interleaved(self, pipeline, MANY, indexed);
        assert_int_equal(stats.variants_compiled, 0);
        assert_int_equal(stats.draws_issued, MANY);

        bd_gpu_set_batching(self->gpu, BD_BATCHING_ON);
        assert_int_equal(draw_interleaved(self, pipeline, MANY, indexed).variants_compiled, 1);
        stats = draw_interleaved(self, pipeline, MANY, indexed);
        assert_int_equal(stats.variants_compiled + stats.groups_created, 0);
        assert_int_equal(stats.draws_issued, 1);
        assert_int_equal(draw_interleaved(self, pipeline, DRAWS, indexed).draws_issued, DRAWS);
    }
}

static void passes_of_one_draw_are_left_alone(void **state) {
    const fixture *self = *state;
    const bd_pipeline pipeline = make_sprite_pipeline(self);
    bd_frame *frame;
    bd_pass pass = begin(self, pipeline, &frame);
    for (int i = 1; i <= DRAWS; i++) {
        bd_pass_end(pass);
        pass = bd_pass_begin(frame, NULL);
        bd_pass_set_pipeline(pass, pipeline);
        bd_pass_set_vertices(pass, 0, (bd_range){.buffer = self->corners});
        sprite_set_size(pass, &(float){4});
        sprite_set_sprite(pass, &(sprite_Sprite){.color = {(float)i / 255, 0, 0, 1}});
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    }
    const bd_stats stats = finish(self, pass, frame, DRAWS);
    assert_int_equal(stats.variants_compiled + stats.draws_batched, 0);
    assert_string_equal(stats.unbatched, "");
}

static void prepared_batching_compiles_nothing_in_a_frame(void **state) {
    const fixture *self = *state;
    const bd_pipeline pipeline = make_sprite_pipeline(self);
    bd_gpu_set_batching(self->gpu, BD_BATCHING_PREPARED);
    for (int period = 0; period <= 1; period++) {
        bd_stats stats = draw_sprites(self, pipeline, period);
        assert_int_equal(stats.variants_compiled, 0);
        assert_int_equal(stats.draws_issued, DRAWS);
        assert_contains(stats.unbatched, "bd_pipeline_prepare");

        const bd_slot *changing = &sprite_sprite_slot;
        assert_true(bd_pipeline_prepare(self->gpu, pipeline, &changing, 1, period > 0, NULL));
        stats = draw_sprites(self, pipeline, period);
        assert_int_equal(stats.variants_compiled, 0);
        assert_int_equal(stats.draws_batched, DRAWS);
    }
}

static void mixing_instanced_and_single_draws_keeps_one_pipeline(void **state) {
    const fixture *self = *state;
    const bd_pipeline pipeline = make_sprite_pipeline(self);
    draw_sprites(self, pipeline, 2);
    bd_stats stats = draw_sprites(self, pipeline, 2);
    assert_int_equal(stats.draws_batched, DRAWS);
    assert_int_equal(stats.pipelines_bound, 1);

    // Many single draws in a row still become one.
    stats = draw_sprites(self, pipeline, DRAWS);
    assert_int_equal(stats.pipelines_bound, 2);
    assert_true(stats.draws_issued < DRAWS / 4);
}

static void switching_batching_off_issues_every_draw(void **state) {
    const fixture *self = *state;
    bd_gpu_set_batching(self->gpu, BD_BATCHING_OFF);
    const bd_stats stats = draw_sprites(self, make_sprite_pipeline(self), 0);
    assert_int_equal(stats.draws_issued, DRAWS);
    assert_int_equal(stats.draws_batched + stats.variants_compiled, 0);
}

// Draws with the f32s `k0`, `k1` and so on all 0, but for those in `changing`. The shader shows their
// largest.
static bd_stats turn_knobs(const fixture *self, const bd_shader *shader, bd_pipeline pipeline,
                           uint32_t changing) {
    const bd_module *module = bd_shader_module(self->gpu, shader);
    bd_frame *frame;
    const bd_pass pass = begin(self, pipeline, &frame);
    for (int i = 1; i <= DRAWS; i++) {
        for (size_t knob = 0; knob < module->binding_count; knob++) {
            const bd_slot slot = bd_shader_slot(self->gpu, shader, module->bindings[knob].name);
            if (i == 1 || changing >> knob & 1)
                bd_pass_set_value(pass, &slot, &(float){changing >> knob & 1 ? (float)i / 255 : 0});
        }
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    }
    return finish(self, pass, frame, DRAWS);
}

// `around` stands before the block in which the fragment stage reads them.
static bd_shader load_knobs(const fixture *self, int count, const char *around) {
    bd_text text = {0};
    for (int knob = 0; knob < count; knob++)
        bd_text_format(&text, "@group(0) @binding(%d) var<uniform> k%d: f32; ", knob, knob);
    bd_text_format(
        &text,
        "\n@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return " TRIANGLE
        "; }\n"
        "@fragment fn fs() -> @location(0) vec4f { var red = 0.0; %s {",
        around);
    for (int knob = 0; knob < count; knob++)
        bd_text_format(&text, " red = max(red, k%d);", knob);
    bd_text_add(&text, " } return vec4f(red, 0, 0, 1); }");
    const bd_shader shader =
        bd_shader_load(self->gpu, &(bd_module_desc){.path = "knobs.wgsl", .source = text.data});
    bd_text_free(&text);
    return shader;
}

static void variants_are_bounded_whatever_changes(void **state) {
    const fixture *self = *state;
    const bd_shader shader = load_knobs(self, KNOBS, "");
    const bd_pipeline pipeline = bd_pipeline_create(self->gpu, &(bd_pipeline_desc){.shader = &shader});
    uint64_t compiled[2] = {0};
    for (size_t round = 0; round < BD_COUNT(compiled); round++)
        for (uint32_t changing = 1; changing < 1 << KNOBS; changing++)
            compiled[round] += turn_knobs(self, &shader, pipeline, changing).variants_compiled;
    assert_true(compiled[0] > 0 && compiled[0] <= 8);
    assert_int_equal(compiled[1], 0);
}

static void declined_shader_draws_right_and_says_why(void **state) {
    const fixture *self = *state;
    const bd_shader shader = load_knobs(self, 1, "for (var i = 0; i < 2; i++)");
    const bd_pipeline pipeline = bd_pipeline_create(self->gpu, &(bd_pipeline_desc){.shader = &shader});
    const char *reason =
        "knobs.wgsl:3: 'k0' is not batched, because the fragment stage reads it inside a loop";
    for (int frame = 0; frame < 2; frame++) {
        const bd_stats stats = turn_knobs(self, &shader, pipeline, 1);
        assert_int_equal(stats.draws_issued, DRAWS);
        assert_contains(stats.unbatched, reason);
    }
    const bd_slot slot = bd_shader_slot(self->gpu, &shader, "k0"), *changing = &slot;
    bd_message why;
    assert_false(bd_pipeline_prepare(self->gpu, pipeline, &changing, 1, false, &why));
    assert_contains(why.text, reason);
}

static void buffer_that_steps_by_instance_is_not_batched(void **state) {
    const fixture *self = *state;
    const bd_shader shader = bd_shader_load(
        self->gpu, &(bd_module_desc){
                       .source = "@group(0) @binding(0) var<uniform> red: f32;\n"
                                 "@vertex fn vs(@builtin(vertex_index) i: u32, @location(0) sign: f32)\n"
                                 "    -> @builtin(position) vec4f { return -sign * " TRIANGLE "; }\n"
                                 "@fragment fn fs() -> @location(0) vec4f { return vec4f(red, 0, 0, 1); }"});
    const bd_slot slot = bd_shader_slot(self->gpu, &shader, "red");
    bd_frame *frame;
    const bd_pass pass =
        begin(self,
              bd_pipeline_create(self->gpu,
                                 &(bd_pipeline_desc){.shader = &shader, .buffers[0].per_instance = true}),
              &frame);
    bd_pass_set_vertices(pass, 0, (bd_range){.buffer = self->corners});
    for (int i = 1; i <= DRAWS; i++) {
        bd_pass_set_value(pass, &slot, &(float){(float)i / 255});
        bd_pass_draw(pass, &(bd_draw){.vertex_count = 3});
    }
    assert_contains(finish(self, pass, frame, DRAWS).unbatched, "instance");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_device, close_device)
    const struct CMUnitTest tests[] = {
        TEST(steady_scene_compiles_and_creates_nothing),
        TEST(only_many_interleaved_meshes_become_a_multi_draw),
        TEST(many_small_meshes_become_one_draw_of_a_variant_compiled_once),
        TEST(passes_of_one_draw_are_left_alone),
        TEST(prepared_batching_compiles_nothing_in_a_frame),
        TEST(mixing_instanced_and_single_draws_keeps_one_pipeline),
        TEST(switching_batching_off_issues_every_draw),
        TEST(variants_are_bounded_whatever_changes),
        TEST(declined_shader_draws_right_and_says_why),
        TEST(buffer_that_steps_by_instance_is_not_batched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
