// Reporting errors, and catching WebGPU's.
#ifndef BD_GPU_REPORT_H
#define BD_GPU_REPORT_H

#include "base/memory.h"
#include "base/text.h"
#include "gpu/mailbox.h"

enum { BD_DISTINCT_ERRORS = 256, BD_ERROR_SIZE = 4096 };

typedef struct bd_reporter {
    void (*on_error)(const bd_error *error, void *user);
    void *user;
    uint64_t count;
    bd_message *capture; // While set, errors are expected: they go here, and are not counted.
    uint64_t printed[BD_DISTINCT_ERRORS];
    size_t printed_count;

    unsigned guards; // How many are open.
    bd_mailbox *scope;
    BD_ARRAY(bd_mailbox *) late_scopes; // Those that an asynchronous WebGPU has yet to answer.
    char refusal[BD_ERROR_SIZE];
} bd_reporter;

// Each reports an error and returns false. The second names the open pass, and the third the draw.
[[gnu::cold]] bool bd_raise(bd_gpu *gpu, bd_error_code code, const char *format, ...) BD_PRINTF(3, 4);
[[gnu::cold]] bool bd_raise_in_pass(bd_gpu *gpu, bd_error_code code, const char *format, ...) BD_PRINTF(3, 4);
[[gnu::cold]] bool bd_raise_in_draw(bd_gpu *gpu, bd_error_code code, const char *format, ...) BD_PRINTF(3, 4);
bool bd_raise_memory(bd_gpu *gpu);

// For a call that has no bd_gpu to report to.
void bd_raise_alone(bd_error_code code, const char *message);

// Whether the bd_gpu can do work, and `argument` is not NULL.
bool bd_accepts(bd_gpu *gpu, const void *argument, const char *call);

// wgpu-native aborts on a number that is not in its enum. This checks one, for which 0 is the default.
bool bd_check_enum(bd_gpu *gpu, uint64_t value, uint64_t last, const char *label, const char *field);

// Between these two, WebGPU's errors stay out of the user's callback. The end gives WebGPU's words,
// which last until the next guard, or NULL if all went well.
void bd_guard_begin(bd_gpu *gpu);
const char *bd_guard_end(bd_gpu *gpu);
const char *bd_guard_end_in_one_line(bd_gpu *gpu);

// Ends a guard, and reports what it caught as a failure to make that thing.
bool bd_guard_passed(bd_gpu *gpu, const char *thing, const char *label);

// Reports the errors that came after their guard had ended.
void bd_reporter_poll(bd_gpu *gpu);
void bd_reporter_free(bd_gpu *gpu);

#endif
