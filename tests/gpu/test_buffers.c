// Writes, the staging belt, copies and readback: each lands in recording order.
#include "gpu/patch.h"

#include <string.h>

static bd_buffer zeros(test_rig *rig, uint64_t size) {
    return bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = size});
}

static uint32_t read_word(test_rig *rig, bd_buffer buffer, uint64_t offset) {
    uint32_t word = 0;
    assert_true(bd_buffer_read(rig->gpu, buffer, offset, &word, sizeof word));
    return word;
}

static void a_write_between_passes_is_seen_by_the_later_one_only(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    for (int exposed = 0; exposed < 2; exposed++) { // A buffer with a mirror, and one without.
        const bd_buffer buffer = zeros(rig, sizeof(patch));
        if (exposed)
            assert_non_null(bd_buffer_raw(rig->gpu, buffer));
        const patch patches[] = {{.box = {0, 0, 8, 8}, .color = RED},
                                 {.box = {8, 0, 8, 8}, .color = GREEN},
                                 {.box = {16, 0, 8, 8}, .color = BLUE}};
        bd_buffer_write(rig->gpu, buffer, 0, &patches[0], sizeof(patch));
        bd_frame *frame = rig_frame(rig);
        for (size_t i = 0; i < 3; i++) {
            if (i == 1)
                bd_buffer_write(rig->gpu, buffer, 0, &patches[1], sizeof(patch));
            const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.keep = i > 0});
            bd_pass_set_pipeline(pass, brush.pipeline);
            bd_pass_set_buffer(pass, brush.slot, (bd_range){.buffer = buffer});
            if (i == 2) // This pass is open, but has not used the buffer yet.
                bd_buffer_write(rig->gpu, buffer, 0, &patches[2], sizeof(patch));
            bd_pass_draw(pass, &(bd_draw){.vertex_count = 6});
            bd_pass_end(pass);
        }
        bd_frame_end(frame);
        const bd_test_image *image = rig_read(rig, rig->target);
        assert_pixel(image, 4, 4, 255, 0, 0);
        assert_pixel(image, 12, 4, 0, 255, 0);
        assert_pixel(image, 20, 4, 0, 0, 255);
    }
}

static void scattered_writes_travel_together_and_leave_the_rest_alone(void **state) {
    test_rig *rig = *state;
    enum { WORDS = 64000 };
    uint32_t *words = bd_test_allocate(WORDS * sizeof *words),
             *read = bd_test_allocate(WORDS * sizeof *words);
    memset(words, 0xab, WORDS * sizeof *words);
    const bd_buffer buffer =
        bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = WORDS * sizeof *words, .data = words});
    bd_frame *frame = rig_frame(rig);
    for (uint32_t i = 0; i < 1000; i++) {
        const uint32_t at = i * 7919 % WORDS;
        words[at] = i;
        bd_buffer_write(rig->gpu, buffer, at * sizeof i, &i, sizeof i);
    }
    bd_frame_end(frame);
    assert_int_equal(bd_gpu_stats(rig->gpu).copies, 1);
    assert_true(bd_buffer_read(rig->gpu, buffer, 0, read, WORDS * sizeof *read));
    assert_memory_equal(read, words, WORDS * sizeof *read);
}

static void writes_do_not_undo_what_a_shader_wrote_between_them(void **state) {
    test_rig *rig = *state;
    probe run = probe_begin(rig, PROBE("", "out[1] = out[0] + 1;"), (bd_pipeline_desc){0});
    bd_buffer_write(rig->gpu, run.out, 0, &(uint32_t){5}, 4);
    assert_words(probe_end(rig, &run), 5, 6);
    bd_buffer_write(rig->gpu, run.out, 0, &(uint32_t){1}, 4);
    bd_buffer_write(rig->gpu, run.out, 8, &(uint32_t){3}, 4);
    assert_true(bd_buffer_read(rig->gpu, run.out, 0, run.results, 12));
    assert_words(run.results, 1, 6, 3);
}

// Writes, staging, copies and clears at random, against the same done to plain memory.
static void random_transfers_match_a_model(void **state) {
    test_rig *rig = *state;
    enum { BUFFERS = 3, WORDS = 40000 };
    uint32_t *model = bd_test_allocate(sizeof(uint32_t[BUFFERS][WORDS])),
             *data = bd_test_allocate(sizeof(uint32_t[WORDS]));
    bd_buffer buffers[BUFFERS] = {0};
    bd_frame *frame = NULL;
    uint64_t seed = 1;
    for (uint32_t step = 0; step < 6000; step++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        const uint32_t action = (uint32_t)(seed >> 59), which = (uint32_t)(seed >> 50) % BUFFERS,
                       other = (which + 1) % BUFFERS;
        const size_t count = 1 + (seed >> 32) % (step % 97 ? 8 : 20000),
                     first = (seed >> 12) % (WORDS - count);
        uint32_t *words = model + which * WORDS + first;
        const bd_range range = {buffers[which], first * 4, count * 4};
        if (!buffers[which].id || (action == 0 && step % 3 == 0)) {
            bd_buffer_destroy(rig->gpu, buffers[which]);
            buffers[which] = zeros(rig, sizeof(uint32_t[WORDS]));
            memset(words - first, 0, sizeof(uint32_t[WORDS]));
        } else if (action == 1) {
            frame = frame ? (bd_frame_end(frame), NULL) : rig_frame(rig);
        } else if (action == 2) {
            assert_true(bd_buffer_read(rig->gpu, buffers[which], 0, data, sizeof(uint32_t[WORDS])));
            assert_memory_equal(data, words - first, sizeof(uint32_t[WORDS]));
        } else if (action == 3 && frame && step % 4 == 0) {
            bd_frame_clear_buffer(frame, range);
            memset(words, 0, count * 4);
        } else if (action == 4 && frame && buffers[other].id) {
            bd_frame_copy_buffer(frame, range, buffers[other], 0);
            memcpy(model + other * WORDS, words, count * 4);
        } else {
            for (size_t i = 0; i < count; i++)
                words[i] = step + (uint32_t)i;
            if (action == 5 && frame && step % 4 == 0)
                memcpy(bd_frame_stage(frame, range.buffer, range.offset, count * 4), words, count * 4);
            else
                bd_buffer_write(rig->gpu, range.buffer, range.offset, words, count * 4);
        }
    }
}

static void a_buffer_whose_size_is_not_a_multiple_of_four_is_written_and_read_whole(void **state) {
    test_rig *rig = *state;
    const bd_buffer buffer = bd_buffer_create(
        rig->gpu, &(bd_buffer_desc){.size = 6,
                                    .data = "abcdef",
                                    .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst});
    char text[7] = "";
    assert_true(bd_buffer_write(rig->gpu, buffer, 4, "XY", 2));
    assert_true(bd_buffer_read(rig->gpu, buffer, 0, text, 6));
    assert_string_equal(text, "abcdXY");
}

static void a_write_of_many_megabytes_from_an_odd_address_arrives_whole(void **state) {
    test_rig *rig = *state;
    enum { SIZE = (9 << 20) + 5001 };
    uint8_t *written = bd_test_allocate(SIZE + 1), *read = bd_test_allocate(SIZE);
    for (uint32_t i = 0; i <= SIZE; i++)
        written[i] = (uint8_t)(i * 2654435761U >> 24);
    const bd_buffer buffer = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = SIZE});
    bd_frame *frame = bd_frame_begin(rig->gpu, NULL);
    assert_true(bd_buffer_write(rig->gpu, buffer, 0, written + 1, SIZE));
    assert_true(bd_frame_end(frame));
    assert_true(bd_buffer_read(rig->gpu, buffer, 0, read, SIZE));
    assert_true(memcmp(read, written + 1, SIZE) == 0);
}

static void a_buffer_made_mapped_holds_what_was_put_in_it(void **state) {
    test_rig *rig = *state;
    const bd_buffer buffer = bd_buffer_create(rig->gpu, &(bd_buffer_desc){.size = 8, .mapped = true});
    memcpy(bd_buffer_mapping(rig->gpu, buffer), (uint32_t[]){1, 2}, 8);
    assert_true(bd_buffer_unmap(rig->gpu, buffer));
    bd_buffer_write(rig->gpu, buffer, 0, &(uint32_t){9}, 4);
    assert_int_equal(read_word(rig, buffer, 0), 9);
    assert_int_equal(read_word(rig, buffer, 4), 2);
}

static void a_readback_holds_the_data_of_its_place_in_the_frame(void **state) {
    test_rig *rig = *state;
    const bd_buffer buffer = zeros(rig, 4);
    bd_readback readbacks[2];
    bd_frame *frame = rig_frame(rig);
    for (uint32_t i = 0; i < 2; i++) {
        bd_buffer_write(rig->gpu, buffer, 0, &(uint32_t){i + 10}, 4);
        readbacks[i] = bd_frame_read_buffer(frame, (bd_range){.buffer = buffer});
    }
    assert_false(bd_readback_ready(rig->gpu, readbacks[0]));
    bd_buffer_destroy(rig->gpu, buffer);
    bd_frame_end(frame);
    for (int tries = 0; !bd_readback_ready(rig->gpu, readbacks[1]);)
        bd_test_retry(&tries, "the readback");
    for (uint32_t i = 0, word; i < 2; i++) {
        assert_true(bd_readback_take(rig->gpu, readbacks[i], &word, sizeof word));
        assert_int_equal(word, i + 10);
    }
}

static void frames_in_flight_keep_their_own_streamed_values(void **state) {
    test_rig *rig = *state;
    const painter brush = painter_create(rig, (bd_pipeline_desc){0});
    bd_readback readbacks[20];
    for (int i = 0; i < 20; i++) {
        bd_frame *frame = rig_frame(rig);
        const bd_pass pass = bd_pass_begin(frame, NULL);
        paint(pass, &brush, (patch){.box = WHOLE, .color = {(float)i / 255, 0, 0, 1}});
        bd_pass_end(pass);
        readbacks[i] =
            bd_frame_read_texture(frame, &(bd_region){.texture = rig->target, .width = 1, .height = 1});
        bd_frame_end(frame);
    }
    for (int i = 0; i < 20; i++) {
        uint8_t texel[4];
        assert_true(bd_readback_take(rig->gpu, readbacks[i], texel, sizeof texel));
        assert_int_equal(texel[0], i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_write_between_passes_is_seen_by_the_later_one_only),
        RIG_TEST(scattered_writes_travel_together_and_leave_the_rest_alone),
        RIG_TEST(writes_do_not_undo_what_a_shader_wrote_between_them),
        RIG_TEST(random_transfers_match_a_model),
        RIG_TEST(a_buffer_whose_size_is_not_a_multiple_of_four_is_written_and_read_whole),
        RIG_TEST(a_write_of_many_megabytes_from_an_odd_address_arrives_whole),
        RIG_TEST(a_buffer_made_mapped_holds_what_was_put_in_it),
        RIG_TEST(a_readback_holds_the_data_of_its_place_in_the_frame),
        RIG_TEST(frames_in_flight_keep_their_own_streamed_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
