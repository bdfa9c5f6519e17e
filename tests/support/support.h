// What tests share: cmocka, other programs, scratch files and pictures. Link `test_support`.
//
// A call that cannot do its job fails the test. All that these calls return lasts until the test
// program exits, when its scratch folders are removed and the programs it started are ended.
#ifndef BD_TESTS_SUPPORT_H
#define BD_TESTS_SUPPORT_H

#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define BD_PROGRAM(name) BINARY_DIR "/bin/" name

// A list of strings that ends in NULL.
#define BD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// ---- Text, files and skipping ------------------------------------------------------------------

void *bd_test_allocate(size_t size); // Zeroed.
char *bd_test_format(const char *format, ...) BD_PRINTF(1, 2);

#define assert_contains(text, part) bd_test_contains(text, part, __FILE__, __LINE__)
void bd_test_contains(const char *text, const char *part, const char *file, int line);

// A new, empty folder outside the checkout.
const char *bd_test_folder(void);

// Returns the file's path.
const char *bd_test_write(const char *folder, const char *name, const char *text);
char *bd_test_read(const char *path, size_t *size); // `size` may be NULL.
bool bd_test_exists(const char *path);
size_t bd_test_count_files(const char *folder);

// Ends the test as skipped. `make test` repeats the reason, and `.ci/run` fails on it.
void bd_test_skip(const char *format, ...) BD_PRINTF(1, 2);

// Skips the test unless the program is on PATH, and returns where it is.
const char *bd_test_need(const char *program);

// ---- Other programs ----------------------------------------------------------------------------

typedef struct bd_test_command {
    const char *const *arguments;   // The first is the program, looked for on PATH. No shell reads them.
    const char *const *environment; // Changes: "NAME=value" sets a variable, and "NAME" unsets it.
    const char *folder;             // Default: the test's own.
    const char *input;              // Written to its standard input.
} bd_test_command;

typedef struct bd_test_outcome {
    int status; // The exit status, or 128 and the signal's number.
    char *out, *err;
    size_t out_size;
    long peak_kilobytes;
} bd_test_outcome;

bd_test_outcome bd_test_run(const bd_test_command *command);

// As bd_test_run, but any status other than 0 fails the test and shows the output.
bd_test_outcome bd_test_succeed(const bd_test_command *command);

#define BD_RUN(...) bd_test_run(&(bd_test_command){.arguments = BD_LIST(__VA_ARGS__)})
#define BD_SUCCEED(...) bd_test_succeed(&(bd_test_command){.arguments = BD_LIST(__VA_ARGS__)})

// A program that runs beside the test, with its standard input open.
typedef struct bd_test_process bd_test_process;

bd_test_process *bd_test_start(const bd_test_command *command);
void bd_test_send(bd_test_process *process, const char *text);
const char *bd_test_output(const bd_test_process *process); // Its standard output so far.

// Waits until its output, on either stream, has the text. Each match is used up by the call that finds it.
void bd_test_await(bd_test_process *process, const char *text);

// Closes its standard input and waits for its end. bd_test_stop asks it to end first.
bd_test_outcome bd_test_finish(bd_test_process *process);
bd_test_outcome bd_test_stop(bd_test_process *process);

// For `for (int tries = 0; !ready(); ) bd_test_retry(&tries, "what")`: sleeps a moment, and fails
// the test when it has waited for a minute.
void bd_test_retry(int *tries, const char *awaited);

// ---- Pictures ----------------------------------------------------------------------------------

typedef struct bd_test_image {
    uint32_t width, height;
    uint8_t *pixels; // RGBA.
} bd_test_image;

bd_test_image bd_test_read_png(const char *path);
const uint8_t *bd_test_pixel(const bd_test_image *image, uint32_t x, uint32_t y);

// Whether red, green and blue are each within `tolerance` of 255.
bool bd_test_pixel_is(const bd_test_image *image, uint32_t x, uint32_t y, const int color[3], int tolerance);

// Within 1 of 255, which is the rounding that WebGPU allows.
#define assert_pixel(image, x, y, red, green, blue) \
    bd_test_expect_pixel(image, x, y, (const int[3]){red, green, blue}, __FILE__, __LINE__)
void bd_test_expect_pixel(const bd_test_image *image, uint32_t x, uint32_t y, const int color[3],
                          const char *file, int line);

// ---- Windows on a screen -----------------------------------------------------------------------

// Starts an Xvfb of this program's own, once, and points DISPLAY at it. Without Xvfb and xdotool it
// skips the test. No window manager runs there, so `xdotool windowfocus` comes before typing.
void bd_test_need_display(void);

// Waits for a window with this title to be shown, and returns its number as xdotool takes it.
const char *bd_test_find_window(const char *title);

// What the window shows now.
bd_test_image bd_test_capture_window(const char *window);

// As a click on its close button.
void bd_test_close_window(const char *window);

#endif
