// The lexer's ready-made hash table matches the list of words.
#include "support.h"

#include "base/file.h"
#include "wgsl/scan.h"
#include "wgsl/words.h"

static void word_slots_match_the_words(void **) {
    static uint32_t slots[BD_WORD_SLOT_COUNT];
    for (uint32_t word = 0; word < BD_WORD_COUNT; word++) {
        uint32_t slot = bd_name_hash(bd_words[word].text, bd_words[word].size);
        while (slots[slot % BD_WORD_SLOT_COUNT])
            slot++;
        slots[slot % BD_WORD_SLOT_COUNT] = word + 1;
    }
    if (memcmp(slots, bd_word_slots, sizeof slots) == 0)
        return;
    bd_text table = {0};
    bd_text_add(&table, "// Written by test_words. See words.h.\n");
    for (int i = 0; i < BD_WORD_SLOT_COUNT; i++)
        bd_text_format(&table, "%u,%s", (unsigned)slots[i], i % 32 == 31 ? "\n" : "");
    assert_int_equal(bd_file_replace(BINARY_DIR "/word_slots.inc", table.data, table.size), 0);
    fail_msg("the words have changed; copy %s/word_slots.inc to src/wgsl", BINARY_DIR);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(word_slots_match_the_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
