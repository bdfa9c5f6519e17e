// The arena, growing text and suggestions of the base layer.
#include "wgsl/support.h"

#include "base/arena.h"
#include "base/file.h"
#include "base/nearest.h"

#include <errno.h>

static void arena_pieces_are_aligned_and_apart(void **) {
    enum { COUNT = 200 };
    bd_arena arena = {0};
    unsigned char *pieces[COUNT];
    size_t sizes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        sizes[i] = i % 50 == 49 ? 100000 + i : i * i % 3001;
        pieces[i] = bd_arena_take(&arena, sizes[i]);
        assert_true(pieces[i] && (uintptr_t)pieces[i] % 8 == 0);
        memset(pieces[i], (int)i, sizes[i]);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_true(sizes[i] == 0 || (pieces[i][0] == i && pieces[i][sizes[i] - 1] == i));
    bd_arena_free(&arena);
}

static void arena_strings_share_blocks_with_pieces(void **) {
    enum { COUNT = 5000 };
    static const char LETTERS[] = "abcdefghijklmnopqrstuvw";
    bd_arena arena = {0};
    static const char *strings[COUNT];
    static unsigned char *pieces[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        strings[i] = bd_arena_string(&arena, LETTERS, i % 23);
        pieces[i] = bd_arena_take(&arena, 1 + i % 17);
        assert_int_equal((uintptr_t)pieces[i] % 8, 0);
        memset(pieces[i], 0xff, 1 + i % 17);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(strlen(strings[i]), i % 23);
        assert_memory_equal(strings[i], LETTERS, i % 23);
        assert_true(pieces[i][0] == 0xff && pieces[i][i % 17] == 0xff);
    }
    bd_arena_free(&arena);
}

static void sizes_that_would_overflow_are_refused(void **) {
    bd_arena arena = {0};
    assert_null(bd_arena_take(&arena, SIZE_MAX - 3));
    assert_null(bd_arena_zeroed(&arena, SIZE_MAX / 2, 4));
    assert_false(bd_arena_reserve(&arena, SIZE_MAX));
    bd_text text = {0};
    assert_false(bd_text_reserve(&text, SIZE_MAX));
    bd_text_add(&text, "more");
    assert_true(text.failed && text.size == 0);
}

static void formatted_text_grows_to_fit(void **) {
    bd_text text = {0};
    bd_text_add(&text, "a");
    bd_text_format(&text, "%1000d", 7);
    assert_int_equal(text.size, 1001);
    assert_string_equal(text.data + 999, " 7");
    text.size = 0;
    bd_text_format(&text, "%s%s, 100%% %s %d %s", "%d", "", "b", 7, "c");
    assert_string_equal(text.data, "%d, 100% b 7 c");
    bd_text_free(&text);
}

static void file_past_its_limit_is_refused(void **) {
    assert_int_equal(bd_file_replace(BINARY_DIR "/five bytes", "12345", 5), 0);
    bd_text text = {0};
    assert_int_equal(bd_file_read(BINARY_DIR "/five bytes", 5, &text), 0);
    assert_string_equal(text.data, "12345");
    assert_int_equal(bd_file_read(BINARY_DIR "/five bytes", 4, &text), EFBIG);
    bd_text_free(&text);
}

static const char *suggest(const char *wanted) {
    const char *const names[] = {"lever", "level", "color"};
    bd_nearest nearest = {.wanted = wanted, .wanted_size = strlen(wanted)};
    for (size_t i = 0; i < BD_COUNT(names); i++)
        bd_nearest_offer(&nearest, names[i]);
    return nearest.best;
}

static void only_a_close_name_is_suggested(void **) {
    assert_string_equal(suggest("leevl"), "level");
    assert_string_equal(suggest("COLOUR"), "color");
    assert_null(suggest("speed"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_pieces_are_aligned_and_apart),
        cmocka_unit_test(arena_strings_share_blocks_with_pieces),
        cmocka_unit_test(sizes_that_would_overflow_are_refused),
        cmocka_unit_test(formatted_text_grows_to_fit),
        cmocka_unit_test(file_past_its_limit_is_refused),
        cmocka_unit_test(only_a_close_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
