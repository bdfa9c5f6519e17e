#include "base/file.h"
#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void a_replaced_file_keeps_its_permissions(void **) {
    const char *folder = bd_test_folder();
    const char *path = bd_test_write(folder, "caf\xc3\xa9 1.txt", "earlier");
    assert_int_equal(chmod(path, 0640), 0);
    assert_int_equal(bd_file_replace(path, "new", 3), 0);
    assert_string_equal(bd_test_read(path, NULL), "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(bd_test_count_files(folder), 1);
}

static void a_failed_write_leaves_the_earlier_file_and_no_draft(void **) {
    const char *folder = bd_test_folder();
    const char *path = bd_test_write(folder, "out", "earlier");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 4, .rlim_max = limit.rlim_max});
    const int error = bd_file_replace(path, "too long", 8);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(error, EFBIG);
    assert_string_equal(bd_test_read(path, NULL), "earlier");
    assert_int_equal(bd_test_count_files(folder), 1);
}

static void two_drafts_of_one_file_do_not_meet(void **) {
    const char *folder = bd_test_folder();
    const char *path = bd_test_format("%s/out", folder);
    bd_draft first, second;
    assert_int_equal(bd_draft_begin(&first, path), 0);
    assert_int_equal(bd_draft_begin(&second, path), 0);
    assert_int_equal(bd_test_count_files(folder), 2);
    bd_draft_discard(&first);
    assert_false(bd_test_exists(path));
    assert_int_equal(bd_draft_commit(&second), 0);
    assert_true(bd_test_exists(path));
    assert_int_equal(bd_test_count_files(folder), 1);
}

static void links_stay_and_the_file_behind_them_is_written(void **) {
    const char *folder = bd_test_folder();
    const char *outer = bd_test_format("%s/outer", bd_test_folder());
    const char *inner = bd_test_format("%s/inner", folder);
    assert_int_equal(symlink(inner, outer), 0);
    assert_int_equal(symlink("real", inner), 0);
    assert_int_equal(bd_file_replace(outer, "made", 4), 0);
    assert_int_equal(bd_file_replace(outer, "replaced", 8), 0);
    assert_string_equal(bd_test_read(bd_test_format("%s/real", folder), NULL), "replaced");
    char target[8];
    assert_int_equal(readlink(inner, target, sizeof target), 4);
}

static void pipes_and_open_descriptors_are_written_in_place(void **) {
    const char *folder = bd_test_folder();
    const char *pipe_path = bd_test_format("%s/pipe", folder);
    assert_int_equal(mkfifo(pipe_path, 0600), 0);
    const int reader = open(pipe_path, O_RDONLY | O_NONBLOCK);
    assert_int_equal(bd_file_replace(pipe_path, "piped", 5), 0);
    char received[8] = {0};
    assert_int_equal(read(reader, received, sizeof received - 1), 5);
    assert_string_equal(received, "piped");
    close(reader);

    // As `-o /dev/stdout >> log`.
    const char *log = bd_test_write(folder, "log", "first ");
    const int descriptor = open(log, O_WRONLY | O_APPEND);
    const char *link = bd_test_format("%s/stdout", folder);
    assert_int_equal(symlink(bd_test_format("/dev/fd/%d", descriptor), link), 0);
    assert_int_equal(bd_file_replace(link, "second", 6), 0);
    close(descriptor);
    assert_string_equal(bd_test_read(log, NULL), "first second");
}

static void the_longest_name_can_be_written(void **) {
    const char *path = bd_test_write(bd_test_folder(), bd_test_format("%0255d", 1), "long");
    assert_string_equal(bd_test_read(path, NULL), "long");
}

static void what_cannot_be_written_gives_the_cause(void **) {
    const char *folder = bd_test_folder();
    const char *loop = bd_test_format("%s/loop", folder);
    assert_int_equal(symlink("loop", loop), 0);
    assert_int_equal(bd_file_replace(loop, "", 0), ELOOP);
    assert_int_equal(bd_file_replace(folder, "", 0), EISDIR);
    assert_int_equal(bd_file_replace("", "", 0), ENOENT);
    assert_int_equal(bd_file_replace(bd_test_format("%s/absent/out", folder), "", 0), ENOENT);
    assert_int_equal(bd_test_count_files(folder), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(a_failed_write_leaves_the_earlier_file_and_no_draft),
        cmocka_unit_test(two_drafts_of_one_file_do_not_meet),
        cmocka_unit_test(links_stay_and_the_file_behind_them_is_written),
        cmocka_unit_test(pipes_and_open_descriptors_are_written_in_place),
        cmocka_unit_test(the_longest_name_can_be_written),
        cmocka_unit_test(what_cannot_be_written_gives_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
