// Keeps the manual true. With arguments it checks only those pages, named from the checkout's root.
#include "base/memory.h"
#include "docs/markdown.h"
#include "docs/references.h"
#include "docs/samples.h"

#include <string.h>
#include <unistd.h>

static void its_samples_do_what_it_says(void **state) {
    check_samples(*state);
}

static void what_it_refers_to_exists(void **state) {
    check_references(*state);
}

static int check_page(char *page) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(its_samples_do_what_it_says, page),
        cmocka_unit_test_prestate(what_it_refers_to_exists, page),
    };
    return cmocka_run_group_tests_name(page, tests, NULL, NULL);
}

static void the_readme_leads_to_every_page(void **) {
    const char *readme = bd_test_read("README.md", NULL), *pages = BD_SUCCEED("sh", "-c", "ls docs/*.md").out;
    for (const char *page; (page = take_line(&pages));)
        assert_contains(readme, bd_test_format("](%s)", page));
}

static void a_faulty_page_is_refused(void **) {
    static const struct {
        const char *text, *complaint;
    } pages[] = {
        {"```c\nint unmarked;\n```\n", "page.md:1: nothing tests this block"},
        {"Text.\n\n    int indented;\n", "page.md:3: indented code"},
        {"```c part.inc\nint unused;\n```\n", "nothing uses part.inc"},
        {"```c main.c\nint main(void) { return nothing; }\n```\n", "main.c does not build"},
        {"```wgsl\nvar<private> a: Nothing;\n```\n", "the status is 1, not 0"},
        {"```sh\nfalse\ntrue\n```\n", "the status is 1, not 0"},
        {"```sh\necho one; echo two\n```\n```text\none\n```\n", "the output is not as shown"},
        {"<!-- test: excerpt LICENSE -->\n```c\nint absent;\n```\n", "not an excerpt of LICENSE"},
        {"<!-- test: covered-by tests/absent.c -->\n```sh\nmake\n```\n", "has no 'tests/absent.c'"},
        {"<!-- test: run cp '" SOURCE_DIR "/docs/images/tutorial-ring.png' drawn.png -->\n"
         "<!-- test: shows drawn.png -->\n![](shown.png)\n",
         "pixels of shown.png are not those of drawn.png"},
        {"[A page](absent.md)\n", "absent.md leads nowhere"},
        {"# Here\n[A heading](#there)\n", "#there leads nowhere"},
        {"Call `bd_pass_dra`.\n", "Bindery has no bd_pass_dra"},
    };
    const char *folder = bd_test_folder();
    BD_SUCCEED("cp", "docs/images/tutorial-triangle.png", bd_test_format("%s/shown.png", folder));
    for (size_t i = 0; i < BD_COUNT(pages); i++) {
        const bd_test_outcome outcome =
            BD_RUN((BINARY_DIR "/tests/bin/test_docs"), bd_test_write(folder, "page.md", pages[i].text));
        assert_contains(bd_test_format("%s%s", outcome.out, outcome.err), pages[i].complaint);
        assert_int_not_equal(outcome.status, 0);
    }
}

int main(int argc, char **argv) {
    if (chdir(SOURCE_DIR) != 0)
        return 1;
    int failures = 0;
    for (int i = 1; i < argc; i++)
        failures += check_page(argv[i]);
    if (argc > 1)
        return failures != 0;

    const char *pages = BD_SUCCEED("sh", "-c", "ls *.md docs/*.md").out;
    for (char *page; (page = take_line(&pages));)
        failures += check_page(page);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_readme_leads_to_every_page),
        cmocka_unit_test(a_faulty_page_is_refused),
    };
    return failures + cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
