// Random scenes give the same pixels with batching on and off.
//
//     test_batch_differential [SCENES [FIRST_SEED]]
#include "random_shaders.h"
#include "sprite.wgsl.h"

#include "base/memory.h"
#include "support/support.h"

#include <bindery/app.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 192,
    PICTURE_SIZE = SIDE * SIDE * 4,
    FRAME_COUNT = 3,
    PIPELINE_COUNT = 4, // The first has the generated shader.
    MESH_COUNT = 6,
    POINT_COUNT = 8192, // In each vertex buffer, which also serves for instances.
    INDEX_COUNT = 64,
    LONG_RUN = 4500, // Longer than a page of the stream holds, and than 12 bits count.
};

typedef struct mesh {
    bool indexed;
    uint32_t count, first, base_vertex;
    uint32_t buffer; // Which of the two vertex and index buffers.
} mesh;

typedef struct scene {
    bd_gpu *gpu;
    bd_shader declarations, shaders[PIPELINE_COUNT][2];
    random_shader sources[PIPELINE_COUNT];
    bd_pipeline pipelines[PIPELINE_COUNT];
    bd_slot slots[VARIABLE_COUNT], image, image_sampler;
    bd_buffer owned[VARIABLE_COUNT], points[2], indices[2], arguments;
    bd_group group;
    bd_texture images[2], target, samples, depth;
    bd_sampler sampler;
    mesh meshes[MESH_COUNT];
} scene;

typedef struct session {
    uint64_t scene_count, first_seed;
    bd_device *device;
    uint8_t pictures[2][FRAME_COUNT][PICTURE_SIZE];
} session;

static void roll_reals(dice *random, float *reals, size_t count) {
    for (size_t i = 0; i < count; i++)
        reals[i] = roll_real(random);
}

// ---- Making a scene ----------------------------------------------------------------------------

static bd_buffer make_reals(scene *self, dice *random, size_t count) {
    const bd_buffer buffer =
        bd_buffer_create(self->gpu, &(bd_buffer_desc){.size = count * 4, .mapped = true});
    roll_reals(random, bd_buffer_mapping(self->gpu, buffer), count);
    bd_buffer_unmap(self->gpu, buffer);
    return buffer;
}

static bd_shader load(scene *self, const char *source) {
    const bd_shader shader = bd_shader_load(self->gpu, &(bd_module_desc){.source = source});
    if (!shader.id)
        fail_msg("this does not load:\n%s", source);
    return shader;
}

static void make_variables(scene *self, dice *random) {
    bd_text text = {0};
    write_declarations(random, &text);
    self->declarations = load(self, text.data);
    bd_text_free(&text);
    const bd_module *module = bd_shader_module(self->gpu, &self->declarations);
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        self->slots[i] = bd_shader_slot(self->gpu, &self->declarations, module->bindings[i].name);
        self->owned[i] = make_reals(self, random, (256 + LARGEST_VARIABLE) / 4);
    }
    self->image = bd_shader_slot(self->gpu, &self->declarations, "image");
    self->image_sampler = bd_shader_slot(self->gpu, &self->declarations, "image_sampler");
    self->sampler = bd_sampler_create(self->gpu, &(bd_sampler_desc){.address = WGPUAddressMode_Repeat});
    float reals[LARGEST_VARIABLE / 4];
    for (size_t i = 0; i < 2; i++) {
        roll_reals(random, reals, BD_COUNT(reals));
        self->images[i] = bd_texture_create(
            self->gpu,
            &(bd_texture_desc){
                .width = 16, .height = 16, .mips = BD_ALL_MIPS, .data = reals, .data_size = sizeof reals});
    }
    self->group = bd_group_create(
        self->gpu, "owned",
        &(bd_group_entry){.slot = &self->slots[roll(random, VARIABLE_COUNT)], .value = reals}, 1);
}

static void make_meshes(scene *self, dice *random) {
    uint16_t narrow[INDEX_COUNT];
    uint32_t wide[INDEX_COUNT];
    for (size_t i = 0; i < INDEX_COUNT; i++) {
        narrow[i] = (uint16_t)roll(random, 100);
        wide[i] = roll(random, 100);
    }
    self->indices[0] = bd_buffer_create(self->gpu, &(bd_buffer_desc){.size = sizeof narrow, .data = narrow});
    self->indices[1] = bd_buffer_create(self->gpu, &(bd_buffer_desc){.size = sizeof wide, .data = wide});
    for (size_t i = 0; i < 2; i++)
        self->points[i] = make_reals(self, random, 2 * POINT_COUNT);
    self->arguments =
        bd_buffer_create(self->gpu, &(bd_buffer_desc){.size = 16, .data = (uint32_t[]){6, 2, 3, 0}});
    const uint32_t buffer_count = 1 + roll(random, 2), indexing = roll(random, 3);
    for (mesh *made = self->meshes; made < self->meshes + MESH_COUNT; made++) {
        made->indexed = indexing < 2 ? indexing : one_in(random, 2);
        made->count = 3 + 3 * roll(random, 2);
        made->first = roll(random, INDEX_COUNT - 6);
        made->base_vertex = roll(random, 3) * 10;
        made->buffer = roll(random, buffer_count);
    }
}

static void make_pipeline(scene *self, dice *random, size_t index, uint32_t samples) {
    static const bd_vertex_input inputs[] = {{.name = "corner"}, {.name = "shift", .buffer = 1}};
    static const WGPUBlendComponent by_constant = {WGPUBlendOperation_Add, WGPUBlendFactor_Constant,
                                                   WGPUBlendFactor_OneMinusConstant};
    const WGPUBlendState constant_blend = {by_constant, by_constant};
    bd_pipeline_desc desc = {
        .shader = &sprite_shader, .samples = samples, .depth.format = WGPUTextureFormat_Depth32Float};
    desc.depth.compare = one_in(random, 2) ? WGPUCompareFunction_LessEqual : WGPUCompareFunction_Always;
    desc.depth.read_only = one_in(random, 2);
    desc.primitive.topology =
        one_in(random, 6) ? WGPUPrimitiveTopology_LineList : WGPUPrimitiveTopology_TriangleList;
    if (one_in(random, 4))
        desc.targets[0].custom_blend = &constant_blend;
    else
        desc.targets[0].blend = (bd_blend)roll(random, BD_BLEND_ADD);
    if (index > 0) {
        const random_shader *source = &self->sources[index];
        self->sources[index] = write_shader(random, bd_shader_module(self->gpu, &self->declarations));
        self->shaders[index][0] = load(self, source->vertex.data);
        desc.shader = &self->shaders[index][0];
        if (source->fragment.data) {
            self->shaders[index][1] = load(self, source->fragment.data);
            desc.fragment.shader = &self->shaders[index][1];
        }
        if (source->has_shifts) {
            desc.inputs = inputs;
            desc.input_count = BD_COUNT(inputs);
            desc.buffers[1].per_instance = true;
        }
    }
    self->pipelines[index] = bd_pipeline_create(self->gpu, &desc);
}

// A scene has a bd_gpu to itself, so that a seed means the same whatever ran before it.
static scene make_scene(const bd_device *device, dice *random) {
    scene self = {.gpu = bd_gpu_create(&(bd_gpu_desc){
                      .device = device->device, .instance = device->instance, .adapter = device->adapter})};
    assert_non_null(self.gpu);
    const uint32_t samples = one_in(random, 6) ? 4 : 1;
    self.target = bd_texture_create(self.gpu, &(bd_texture_desc){.width = SIDE, .height = SIDE});
    if (samples > 1)
        self.samples = bd_texture_create(
            self.gpu, &(bd_texture_desc){.width = SIDE, .height = SIDE, .samples = samples});
    self.depth = bd_texture_create(self.gpu, &(bd_texture_desc){.width = SIDE,
                                                                .height = SIDE,
                                                                .samples = samples,
                                                                .format = WGPUTextureFormat_Depth32Float});
    make_variables(&self, random);
    make_meshes(&self, random);
    for (size_t i = 0; i < PIPELINE_COUNT; i++)
        make_pipeline(&self, random, i, samples);
    return self;
}

static void destroy_scene(scene *self) {
    for (size_t i = 0; i < PIPELINE_COUNT; i++) {
        bd_text_free(&self->sources[i].vertex);
        bd_text_free(&self->sources[i].fragment);
    }
    bd_gpu_destroy(self->gpu);
}

// ---- Drawing it --------------------------------------------------------------------------------

typedef struct player {
    const scene *scene;
    dice random;
    bd_pass pass;
    uint32_t pipeline, buffer;
} player;

static void set_pipeline(player *self, uint32_t index) {
    self->pipeline = index;
    bd_pass_set_pipeline(self->pass, self->scene->pipelines[index]);
}

static void set_buffers(player *self, uint32_t index) {
    self->buffer = index;
    bd_pass_set_vertices(self->pass, 0, (bd_range){.buffer = self->scene->points[index]});
    bd_pass_set_indices(self->pass, (bd_range){.buffer = self->scene->indices[index]},
                        index == 0 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32);
}

static void set_value(player *self, uint32_t variable) {
    const bd_slot *slot = &self->scene->slots[variable];
    float reals[LARGEST_VARIABLE / 4];
    roll_reals(&self->random, reals, slot->min_size / 4);
    bd_pass_set_value(self->pass, slot, reals);
}

static void set_part(player *self, uint32_t variable) {
    const bd_binding *binding =
        &bd_shader_module(self->scene->gpu, &self->scene->declarations)->bindings[variable];
    bd_text path = {0};
    bd_text_add(&path, binding->name);
    const bd_type *scalar = write_path(&self->random, binding->type, NULL, &path);
    const double number =
        scalar->scalar == BD_SCALAR_F32 ? (double)roll_real(&self->random) : roll(&self->random, 1 << 16);
    bd_pass_set_path(self->pass, &self->scene->declarations, path.data, &number, 1);
    bd_text_free(&path);
}

static void set_sprite(player *self) {
    sprite_Sprite sprite = {.depth = roll_real(&self->random)};
    roll_reals(&self->random, sprite.color, 4);
    roll_reals(&self->random, sprite.center, 2);
    sprite_set_sprite(self->pass, &sprite);
}

static void set_size(player *self) {
    const float size = 0.02F + roll_real(&self->random) * 0.1F;
    bd_pass_set_value(self->pass, &sprite_size_slot, &size);
}

// Anything that a program may do between two draws.
static void interrupt(player *self) {
    const scene *world = self->scene;
    const bd_pass pass = self->pass;
    dice *random = &self->random;
    const uint32_t variable = roll(random, VARIABLE_COUNT), inset = roll(random, SIDE / 8);
    const double shade = 0.2 + 0.6 * roll_real(random);
    switch (roll(random, 14)) {
    case 0: set_pipeline(self, roll(random, PIPELINE_COUNT)); break;
    case 1: bd_pass_set_scissor(pass, (bd_rectangle){inset, inset / 2, SIDE - inset * 2, SIDE}); break;
    case 2:
        bd_pass_set_viewport(
            pass, &(bd_viewport){.x = (float)inset, .width = (float)(SIDE - inset), .height = SIDE});
        break;
    case 3: bd_pass_set_blend_constant(pass, (WGPUColor){shade, 1 - shade, shade, shade}); break;
    case 4: bd_pass_set_texture(pass, &world->image, world->images[inset % 2]); break;
    case 5:
        bd_pass_set_buffer(pass, &world->slots[variable],
                           (bd_range){world->owned[variable], inset % 2 * 256, 0});
        break;
    case 6: bd_pass_set_group(pass, world->group); break;
    case 7: set_part(self, variable); break;
    case 8: set_value(self, variable); break;
    case 9: set_size(self); break;
    case 10: bd_pass_draw_indirect(pass, world->arguments, 0); break;
    case 11: bd_pass_draw(pass, &(bd_draw){.vertex_count = 0}); break;
    case 12: roll_reals(random, bd_pass_stream_vertices(pass, 0, 256 * sizeof(float)), 256); break;
    default:
        wgpuRenderPassEncoderSetVertexBuffer(bd_pass_enter_raw(pass), 0,
                                             bd_buffer_raw(world->gpu, world->arguments), 0, 16);
        bd_pass_leave_raw(pass);
        break;
    }
}

static void draw(player *self, const mesh *drawn, bool instanced) {
    if (drawn->buffer != self->buffer)
        set_buffers(self, drawn->buffer);
    const bd_draw plain = {drawn->count, drawn->first};
    const bd_indexed_draw indexed = {drawn->count, drawn->first, (int32_t)drawn->base_vertex};
    if (!instanced) {
        if (drawn->indexed)
            bd_pass_draw_indexed(self->pass, &indexed);
        else
            bd_pass_draw(self->pass, &plain);
        return;
    }
    const uint32_t count = one_in(&self->random, 300) ? LONG_RUN : roll(&self->random, 5);
    const bool far = !self->scene->sources[self->pipeline].has_shifts && one_in(&self->random, 10);
    const uint32_t first = roll(&self->random, far ? 100000 : 3);
    if (drawn->indexed)
        bd_pass_draw_indexed_instances(self->pass, &indexed, count, first);
    else
        bd_pass_draw_instances(self->pass, &plain, count, first);
}

// How often something happens in a run: once in so many draws, or for 0 never.
static uint32_t roll_rate(player *self) {
    static const uint32_t rates[] = {0, 0, 0, 1, 1, 1, 2, 7, 40};
    return rates[roll(&self->random, BD_COUNT(rates))];
}

static bool is_due(player *self, uint32_t rate) {
    return rate > 0 && one_in(&self->random, rate);
}

static void play_run(player *self, uint32_t length) {
    uint32_t rates[VARIABLE_COUNT];
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        rates[i] = roll_rate(self);
    const uint32_t mesh_rate = roll_rate(self), size_rate = roll_rate(self);
    const uint32_t instance_rate = one_in(&self->random, 2) ? roll_rate(self) : 0;
    const uint32_t calm = length / 4 + roll(&self->random, 60) + 1,
                   by_path = roll(&self->random, 3 * VARIABLE_COUNT);
    const mesh *drawn = &self->scene->meshes[roll(&self->random, MESH_COUNT)];
    for (uint32_t i = 0; i < length; i++) {
        if (is_due(self, calm))
            interrupt(self);
        if (self->pipeline == 0)
            set_sprite(self);
        if (self->pipeline == 0 && is_due(self, size_rate))
            set_size(self);
        for (uint32_t variable = 0; variable < VARIABLE_COUNT; variable++)
            if (is_due(self, rates[variable]))
                (variable == by_path ? set_part : set_value)(self, variable);
        if (is_due(self, mesh_rate))
            drawn = &self->scene->meshes[roll(&self->random, MESH_COUNT)];
        draw(self, drawn, is_due(self, instance_rate));
    }
}

// Enough small meshes of one buffer in a row for the shader to fetch them, and then a change of state.
static void play_shapes(player *self) {
    mesh shape = self->scene->meshes[roll(&self->random, MESH_COUNT)];
    const uint32_t variable = roll(&self->random, VARIABLE_COUNT);
    set_pipeline(self, roll(&self->random, PIPELINE_COUNT));
    for (int stretch = 0; stretch < 2; stretch++) {
        for (int i = 0; i < 300; i++) {
            if (self->pipeline == 0)
                set_sprite(self);
            set_value(self, variable);
            shape.count = 1 + roll(&self->random, 9);
            shape.first = roll(&self->random, INDEX_COUNT - 9);
            draw(self, &shape, false);
        }
        interrupt(self);
    }
}

static void play_pass(player *self, bd_frame *frame, bool keep) {
    const scene *world = self->scene;
    bd_pass_desc desc = {.targets[0] = {.texture = world->target, .keep = keep},
                         .depth = {.texture = world->depth, .keep = keep}};
    if (world->samples.id)
        desc.targets[0] = (bd_attachment){.texture = world->samples, .resolve = world->target, .keep = keep};
    self->pass = bd_pass_begin(frame, &desc);
    for (uint32_t variable = 0; variable < VARIABLE_COUNT; variable++)
        set_value(self, variable);
    set_size(self);
    set_buffers(self, 0);
    bd_pass_set_vertices(self->pass, 1, (bd_range){.buffer = world->points[1]});
    bd_pass_set_texture(self->pass, &world->image, world->images[0]);
    bd_pass_set_sampler(self->pass, &world->image_sampler, world->sampler);
    bd_pass_set_blend_constant(self->pass, (WGPUColor){0.5, 0.5, 0.5, 0.5});

    // One run that any scene must batch.
    set_pipeline(self, 0);
    for (int i = 0; i < 50; i++) {
        set_sprite(self);
        draw(self, &world->meshes[0], false);
    }
    if (one_in(&self->random, 3))
        play_shapes(self);
    for (uint32_t runs = 2 + roll(&self->random, 5); runs > 0; runs--) {
        set_pipeline(self, roll(&self->random, PIPELINE_COUNT));
        const uint32_t longest = one_in(&self->random, 4) ? 6 : 150;
        play_run(self, one_in(&self->random, 40) ? LONG_RUN : 1 + roll(&self->random, longest));
    }
    bd_pass_end(self->pass);
}

// Returns the frames' draws, summed. Pictures are taken without waiting, so that frames overlap.
static bd_stats play(const scene *world, dice random, bd_batching batching,
                     uint8_t (*pictures)[PICTURE_SIZE]) {
    player self = {.scene = world, .random = random};
    bd_stats total = {0};
    bd_readback readbacks[FRAME_COUNT];
    bd_gpu_set_batching(world->gpu, batching);
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        bd_frame *frame = bd_frame_begin(world->gpu, NULL);
        play_pass(&self, frame, false);
        if (one_in(&self.random, 4))
            bd_frame_flush(frame);
        if (one_in(&self.random, 2))
            play_pass(&self, frame, true);
        readbacks[i] = bd_frame_read_texture(frame, &(bd_region){.texture = world->target});
        assert_true(bd_frame_end(frame));
        const bd_stats stats = bd_gpu_stats(world->gpu);
        total.draws_asked += stats.draws_asked;
        total.draws_issued += stats.draws_issued;
        total.draws_batched += stats.draws_batched;
    }
    for (size_t i = 0; i < FRAME_COUNT; i++)
        assert_true(bd_readback_take(world->gpu, readbacks[i], pictures[i], PICTURE_SIZE));
    return total;
}

// ---- Comparing ---------------------------------------------------------------------------------

static size_t count_differences(const uint8_t *a, const uint8_t *b) {
    size_t count = 0;
    for (size_t i = 0; i < PICTURE_SIZE; i += 4)
        count += memcmp(a + i, b + i, 4) != 0;
    return count;
}

static bd_stats check_scene(session *self, uint64_t seed) {
    dice random = {.seed = seed};
    scene world = make_scene(self->device, &random);
    // Batching goes first, while the stream's pages are still small enough for runs to cross them.
    const bd_stats on = play(&world, random, BD_BATCHING_ON, self->pictures[1]);
    const bd_stats off = play(&world, random, BD_BATCHING_OFF, self->pictures[0]);
    bd_device_check(self->device);
    const uint64_t errors = bd_gpu_error_count(world.gpu) + bd_gpu_error_count(self->device->gpu);
    destroy_scene(&world);
    if (errors > 0)
        fail_msg("seed %" PRIu64 " had errors", seed);
    for (size_t frame = 0; frame < FRAME_COUNT; frame++) {
        const size_t differences = count_differences(self->pictures[0][frame], self->pictures[1][frame]);
        if (differences > 0)
            fail_msg("seed %" PRIu64 ", frame %zu: %zu pixels differ", seed, frame, differences);
    }
    assert_true(count_differences(self->pictures[0][0], self->pictures[0][1]) > 100);
    assert_int_equal(on.draws_asked, off.draws_asked);
    assert_int_equal(off.draws_batched, 0);
    assert_true(on.draws_batched > 0 && on.draws_issued < on.draws_asked);
    return on;
}

static void batching_never_changes_a_pixel(void **state) {
    session *self = *state;
    bd_stats total = {0};
    for (uint64_t i = 0; i < self->scene_count; i++) {
        const bd_stats stats = check_scene(self, self->first_seed + i);
        total.draws_asked += stats.draws_asked;
        total.draws_issued += stats.draws_issued;
        total.draws_batched += stats.draws_batched;
    }
    printf("%" PRIu64 " scenes on %s: %" PRIu64 " draws asked for, %" PRIu64 " batched, %" PRIu64
           " issued.\n",
           self->scene_count, self->device->name, total.draws_asked, total.draws_batched, total.draws_issued);
    // The run that opens each pass is a far smaller share, so the random shaders were batched too.
    if (self->scene_count >= 5)
        assert_true(total.draws_batched > total.draws_asked / 4);
}

int main(int argc, char **argv) {
    static session self;
    self.scene_count = argc > 1 ? strtoull(argv[1], NULL, 10) : 8;
    self.first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    if (argc > 3 || self.scene_count == 0) {
        fprintf(stderr, "usage: %s [SCENES [FIRST_SEED]]\n", argv[0]);
        return 2;
    }
    self.device = bd_device_open(NULL);
    if (!self.device)
        return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(batching_never_changes_a_pixel, &self)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bd_device_close(self.device);
    return failures;
}
