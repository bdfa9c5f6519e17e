// What the app layer's tests share. The program itself is probe.c.
#ifndef BD_TESTS_APP_PROBE_H
#define BD_TESTS_APP_PROBE_H

#include "support/support.h"

#include <bindery/app.h>
#include <stdio.h>
#include <string.h>

static const char probe[] = BINARY_DIR "/tests/bin/app_probe";

// AddressSanitizer holds freed memory back, which would look like growth.
#define WITHOUT_QUARANTINE "ASAN_OPTIONS=quarantine_size_mb=0"

static inline void expect_probe_frame(const char *path, int frame) {
    const bd_test_image image = bd_test_read_png(path);
    assert_pixel(&image, 0, 0, frame * 16 % 256, 76, 255);
    assert_pixel(&image, image.width - 1, image.height - 1, frame * 16 % 256, 76, 255);
}

static inline void expect_failure(bd_test_outcome outcome, int status, const char *message) {
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, status);
}

static inline int count_in(const char *text, const char *part) {
    int count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

typedef struct heard {
    bd_error_code code;
    char message[1024];
} heard;

// An `on_error` that keeps the last error in a `heard`.
static inline void hear(const bd_error *error, void *user) {
    heard *last = user;
    last->code = error->code;
    snprintf(last->message, sizeof last->message, "%s", error->message);
}

static inline void expect_heard(heard *last, bd_error_code code, const char *message) {
    assert_contains(last->message, message);
    assert_int_equal(last->code, code);
    *last = (heard){0};
}

#endif
