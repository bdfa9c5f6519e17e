#include "docs/samples.h"

#include "base/memory.h"
#include "docs/markdown.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <toolchain.h>

// One who works through a page.
typedef struct reader {
    const char *page, *folder;
    const char *output;   // Of the last command or program, until a block has shown it.
    const char *executed; // The text of all commands and programs, in which files are named.
    int status;           // That the next command or program must end with.
    const piece *excused; // A block that a note has answered for.
} reader;

static const char *in_folder(const reader *self, const char *name) {
    return bd_test_format("%s/%s", self->folder, name);
}

// ---- Comparing text ----------------------------------------------------------------------------

// The next line that is not blank, without its indentation.
static const char *take_filled_line(const char **text) {
    *text += strspn(*text, " \t\r\n");
    return take_line(text);
}

// A shown line of `...`, alone or as a comment, stands for any number of lines.
static bool lines_match(const char *shown, const char *actual) {
    for (const char *line; (line = take_filled_line(&shown));) {
        if (strcmp(line, "...") == 0 || strcmp(line, "// ...") == 0) {
            while (!lines_match(shown, actual))
                if (!take_filled_line(&actual))
                    return false;
            return true;
        }
        const char *found = take_filled_line(&actual);
        if (!found || strcmp(found, line) != 0)
            return false;
    }
    return !take_filled_line(&actual);
}

// Only machines with no GPU print that line.
static const char *without_driver_notice(const char *output) {
    const char *kept = "";
    for (const char *line; (line = take_line(&output));)
        if (!starts_with(line, "bindery: drawing on the CPU"))
            kept = bd_test_format("%s%s\n", kept, line);
    return kept;
}

// ---- Running -----------------------------------------------------------------------------------

static const char *installed_tree(void) {
    static const char *prefix;
    if (!prefix) {
        prefix = bd_test_folder();
        BD_SUCCEED("cmake", "--install", BINARY_DIR, "--prefix", prefix);
    }
    return prefix;
}

static void run(reader *self, const piece *at, const char *commands) {
    const char *prefix = strstr(commands, "cmake") ? installed_tree() : "";
    const bd_test_outcome outcome = bd_test_run(&(bd_test_command){
        BD_LIST("sh", "-ec", bd_test_format("exec 2>&1 </dev/null\n%s", commands)),
        // Samples lack what keeps the leaks of a driver out of the report.
        BD_LIST(bd_test_format("PATH=%s/bin:%s", BINARY_DIR, getenv("PATH")),
                bd_test_format("CMAKE_PREFIX_PATH=%s:%s", prefix, DEPENDENCIES), ("CC=" COMPILER),
                bd_test_format("XDG_RUNTIME_DIR=%s", self->folder), // Without it, Mesa complains.
                ("CFLAGS=" COMPILER_FLAGS), ("LDFLAGS=" LINKER_FLAGS), "ASAN_OPTIONS=detect_leaks=0",
                "GCOV_ERROR_FILE=/dev/null", // A page may build one file twice, which libgcov remarks on.
                "DISPLAY", "WAYLAND_DISPLAY", "MAKEFLAGS"),
        .folder = self->folder});
    if (outcome.status != self->status)
        fail_msg("%s: the status is %d, not %d, of\n%s\n%s", at->place, outcome.status, self->status,
                 commands, outcome.out);
    self->output = without_driver_notice(outcome.out);
    self->executed = bd_test_format("%s\n%s", self->executed, commands);
    self->status = 0;
}

static void generate_missing_headers(const reader *self, const char *source) {
    for (const char *line; (line = take_line(&source));) {
        if (!starts_with(line, "#include \"") || !ends_with(line, ".wgsl.h\""))
            continue;
        const char *name = strchr(line, '"') + 1;
        const char *shader = in_folder(self, bd_test_format("%.*s", (int)strlen(name) - 3, name));
        const char *header = bd_test_format("%s.h", shader);
        if (!bd_test_exists(header))
            BD_SUCCEED((BD_PROGRAM("bindery")), "gen", shader, "-o", header);
    }
}

static void build_and_run(reader *self, const piece *at, const char *name) {
    const char *source = bd_test_read(in_folder(self, name), NULL);
    const char *program = bd_test_format("./%.*s", (int)strcspn(name, "."), name);
    generate_missing_headers(self, source);
    const bd_test_outcome outcome =
        bd_test_run(&(bd_test_command){BD_LIST(COMPILER, "-std=c11", "-Wall", "-Wextra", "-Wpedantic",
                                               "-Werror", "-o", program, name, COMPILER_ARGUMENTS),
                                       .folder = self->folder});
    if (outcome.status != 0)
        fail_msg("%s: %s does not build:\n%s", at->place, name, outcome.err);
    self->executed = bd_test_format("%s\n%s", self->executed, source);
    run(self, at, bd_test_format("%s --headless --size 64x48", program));
}

// ---- Notes -------------------------------------------------------------------------------------

static const piece *subject_of(const piece *note, piece_kind kind) {
    const piece *subject = note;
    while (subject->kind == PIECE_NOTE && subject->next)
        subject = subject->next;
    if (subject->kind != kind)
        fail_msg("%s: '%s' must come just before what it is about", note->place, note->word);
    return subject;
}

static void note_build(reader *self, const piece *note) {
    build_and_run(self, note, note->text);
}

static void note_run(reader *self, const piece *note) {
    run(self, note, note->text);
}

static void note_status(reader *self, const piece *note) {
    self->status = (int)strtol(note->text, NULL, 10);
}

static void note_needs(reader *, const piece *note) {
    bd_test_need(note->text);
}

static void note_untested(reader *self, const piece *note) {
    self->excused = subject_of(note, PIECE_BLOCK);
    if (!*note->text)
        fail_msg("%s: say why the block is not tested", note->place);
}

static void note_covered(reader *self, const piece *note) {
    self->excused = subject_of(note, PIECE_BLOCK);
    if (!*note->text || !bd_test_exists(note->text))
        fail_msg("%s: the checkout has no '%s'", note->place, note->text);
}

static void note_excerpt(reader *self, const piece *note) {
    const piece *block = subject_of(note, PIECE_BLOCK);
    self->excused = *block->name ? NULL : block; // A whole file is still saved and built.
    const char *local = in_folder(self, note->text);
    if (!lines_match(bd_test_format("...\n%s...", block->text),
                     bd_test_read(bd_test_exists(local) ? local : note->text, NULL)))
        fail_msg("%s: the block is not an excerpt of %s", note->place, note->text);
}

// Drivers differ in rounding, and in a few pixels along edges.
static void note_shows(reader *self, const piece *note) {
    const char *rest, *link = find_link(subject_of(note, PIECE_PROSE)->text, &rest);
    assert_non_null(link);
    const bd_test_image shown = bd_test_read_png(beside_page(self->page, link));
    const bd_test_image drawn = bd_test_read_png(in_folder(self, note->text));
    uint32_t different = 0;
    for (uint32_t y = 0; y < shown.height; y++) {
        for (uint32_t x = 0; x < shown.width; x++) {
            const uint8_t *pixel = bd_test_pixel(&shown, x, y);
            different += !bd_test_pixel_is(&drawn, x, y, (const int[3]){pixel[0], pixel[1], pixel[2]}, 3);
        }
    }
    if (different > shown.width * shown.height / 200)
        fail_msg("%s: %u pixels of %s are not those of %s", note->place, different, link, note->text);
}

static void follow_note(reader *self, const piece *note) {
    static const struct {
        const char *word;
        void (*follow)(reader *self, const piece *note);
    } notes[] = {
        {"build", note_build},     {"run", note_run},           {"status", note_status},
        {"needs", note_needs},     {"untested", note_untested}, {"covered-by", note_covered},
        {"excerpt", note_excerpt}, {"shows", note_shows},
    };
    for (size_t i = 0; i < BD_COUNT(notes); i++) {
        if (strcmp(note->word, notes[i].word) == 0) {
            notes[i].follow(self, note);
            return;
        }
    }
    fail_msg("%s: there is no note '%s'; see CONTRIBUTING.md", note->place, note->word);
}

// ---- Blocks ------------------------------------------------------------------------------------

static bool is_language(const piece *block, const char *language) {
    return strcmp(block->word, language) == 0;
}

static bool is_program(const piece *block) {
    return ends_with(block->name, ".c") && strstr(block->text, "int main(");
}

static void follow_block(reader *self, const piece *block) {
    if (is_language(block, "wgsl")) {
        const char *name = *block->name ? block->name : "sample.wgsl";
        remove(bd_test_format("%s.h", bd_test_write(self->folder, name, block->text)));
        run(self, block, bd_test_format("bindery check %s", name));
    } else if (*block->name) {
        bd_test_write(self->folder, block->name, block->text);
        if (is_program(block))
            build_and_run(self, block, block->name);
    } else if (is_language(block, "sh")) {
        run(self, block, block->text);
    } else if (is_language(block, "text") && self->output) {
        if (!lines_match(block->text, self->output))
            fail_msg("%s: the output is not as shown, but\n%s", block->place, self->output);
        self->output = NULL;
    } else {
        fail_msg("%s: nothing tests this block; see CONTRIBUTING.md", block->place);
    }
}

// A file that was only written has not been tested. Build tools find theirs without being told the name.
static void expect_use(const reader *self, const piece *block) {
    const char *sign = strcmp(block->name, "CMakeLists.txt") == 0 ? "cmake "
                       : strcmp(block->name, "Makefile") == 0     ? "make"
                                                                  : block->name;
    if (!is_program(block) && !strstr(self->executed, sign))
        fail_msg("%s: nothing uses %s; see CONTRIBUTING.md", block->place, block->name);
}

// It stands in for a checkout: there are `examples/` and `build/bin/`.
static reader begin_reading(const char *page) {
    reader self = {.page = page, .folder = bd_test_folder(), .executed = ""};
    BD_SUCCEED("cp", "-R", "examples", self.folder);
    BD_SUCCEED("mkdir", in_folder(&self, "build"));
    BD_SUCCEED("ln", "-s", (BINARY_DIR "/bin"), in_folder(&self, "build/bin"));

    const char *name = strrchr(page, '/') ? strrchr(page, '/') + 1 : page;
    const char *context = bd_test_format("tests/docs/contexts/%.*s/.", (int)strcspn(name, "."), name);
    if (bd_test_exists(context))
        BD_SUCCEED("cp", "-R", context, self.folder);
    return self;
}

void check_samples(const char *page) {
    reader self = begin_reading(page);
    const piece *first = read_page(page);
    for (const piece *next = first; next; next = next->next)
        if (next->kind == PIECE_NOTE)
            follow_note(&self, next);
        else if (next->kind == PIECE_BLOCK && next != self.excused)
            follow_block(&self, next);
    for (const piece *next = first; next; next = next->next)
        if (*next->name && bd_test_exists(in_folder(&self, next->name)))
            expect_use(&self, next);
}
