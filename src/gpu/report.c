#include "gpu/report.h"

#include "base/hash.h"
#include "gpu/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *bd_error_name(bd_error_code code) {
#define NAME(code, fault, mend) "BD_ERROR_" #code,
    static const char *const NAMES[] = {"BD_OK", BD_ERRORS(NAME)};
#undef NAME
    return (size_t)code < BD_COUNT(NAMES) ? NAMES[code] : "an unknown code";
}

void bd_raise_alone(bd_error_code code, const char *message) {
    fprintf(stderr, "bindery: error: %s [%s]\n", message, bd_error_name(code));
}

static void print_once(bd_reporter *reporter, const bd_error *error, const char *identity) {
    const uint64_t hash = bd_hash_bytes(error->code, identity, strlen(identity));
    for (size_t i = 0; i < reporter->printed_count; i++)
        if (reporter->printed[i] == hash)
            return;
    if (reporter->printed_count == BD_DISTINCT_ERRORS)
        return;
    reporter->printed[reporter->printed_count++] = hash;
    bd_raise_alone(error->code, error->message);
    if (reporter->printed_count == BD_DISTINCT_ERRORS)
        fputs("bindery: further errors are counted but not printed\n", stderr);
}

// The first `ordinal` bytes of the message number a draw. The same fault in another draw is the same error.
static void deliver(bd_gpu *gpu, bd_error_code code, const char *message, size_t ordinal) {
    bd_reporter *reporter = &gpu->reporter;
    if (gpu->lost)
        return;
    gpu->lost = code == BD_ERROR_DEVICE_LOST;
    if (gpu->lost) // The inline calls must stop writing to mapped memory.
        gpu->recorder.id = BD_NO_PASS;
    if (reporter->capture && !gpu->lost) {
        bd_explain(reporter->capture, "%s", message);
        return;
    }
    reporter->count++;
    const bd_error error = {.code = code, .message = message};
    if (reporter->on_error)
        reporter->on_error(&error, reporter->user);
    else
        print_once(reporter, &error, message + ordinal);
}

typedef enum context { ANYWHERE, IN_PASS, IN_DRAW } context;

BD_PRINTF(4, 0)
static void compose(bd_gpu *gpu, bd_error_code code, context where, const char *format, va_list arguments) {
    const bd_pass_state *pass = &gpu->pass;
    char message[BD_ERROR_SIZE];
    size_t size = 0;
    if (where == IN_DRAW)
        size = (size_t)snprintf(message, sizeof message, "%s %" PRIu64 " of ",
                                pass->compute ? "dispatch" : "draw", pass->draws);
    const size_t ordinal = size;
    if (where != ANYWHERE && pass->id)
        size += (size_t)snprintf(message + size, sizeof message - size, "pass \"%s\": ", pass->label);
    vsnprintf(message + size, sizeof message - size, format, arguments);
    deliver(gpu, code, message, ordinal);
}

#define DEFINE_RAISE(name, where)                                         \
    bool name(bd_gpu *gpu, bd_error_code code, const char *format, ...) { \
        va_list arguments;                                                \
        va_start(arguments, format);                                      \
        compose(gpu, code, where, format, arguments);                     \
        va_end(arguments);                                                \
        return false;                                                     \
    }
DEFINE_RAISE(bd_raise, ANYWHERE)
DEFINE_RAISE(bd_raise_in_pass, IN_PASS)
DEFINE_RAISE(bd_raise_in_draw, IN_DRAW)

bool bd_raise_memory(bd_gpu *gpu) {
    return bd_raise(gpu, BD_ERROR_OUT_OF_MEMORY, "the allocator has no memory left");
}

void bd_gpu_report(bd_gpu *gpu, bd_error_code code, const char *message) {
    if (bd_accepts(gpu, message, __func__))
        deliver(gpu, code, message, 0);
}

uint64_t bd_gpu_error_count(const bd_gpu *gpu) {
    return gpu ? gpu->reporter.count : 0;
}

bool bd_accepts(bd_gpu *gpu, const void *argument, const char *call) {
    if (!gpu) {
        bd_message message;
        bd_explain(&message, "%s was given a NULL bd_gpu", call);
        bd_raise_alone(BD_ERROR_BAD_ARGUMENT, message.text);
        return false;
    }
    return !gpu->lost &&
           (argument || bd_raise_in_pass(gpu, BD_ERROR_BAD_ARGUMENT, "%s was given a NULL pointer", call));
}

bool bd_check_enum(bd_gpu *gpu, uint64_t value, uint64_t last, const char *label, const char *field) {
    return value <= last || bd_raise(gpu, BD_ERROR_BAD_ARGUMENT,
                                     "the .%s of \"%s\" is %" PRIu64
                                     ", which is none of its values; use an enumerator, or 0 for the default",
                                     field, label, value);
}

// ---- Guards ------------------------------------------------------------------------------------

void bd_guard_begin(bd_gpu *gpu) {
    if (gpu->reporter.guards++ == 0)
        bd_native_lock_scopes(gpu->device);
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_OutOfMemory);
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
}

// wgpu-native spreads one sentence over several indented lines.
static void keep_refusal(bd_reporter *reporter, const char *text) {
    static const char PREAMBLE[] = "Caused by:";
    const char *cause = strstr(text, PREAMBLE);
    text = cause ? cause + strlen(PREAMBLE) : text;
    text += strspn(text, " \n");
    size_t size = BD_MIN(strlen(text), sizeof reporter->refusal - 1);
    while (size > 0 && (text[size - 1] == '\n' || text[size - 1] == ' '))
        size--;
    memcpy(reporter->refusal, text, size);
    reporter->refusal[size] = '\0';
}

static bool pop_scope(bd_gpu *gpu) {
    bd_reporter *reporter = &gpu->reporter;
    bd_mailbox_pop_scope(reporter->scope, gpu->device);
    const bd_answer answer = bd_mailbox_answer(reporter->scope);
    if (answer == BD_ANSWER_NO)
        keep_refusal(reporter, bd_mailbox_text(reporter->scope));
    if (answer == BD_ANSWER_PENDING) {
        // A WebGPU that answers later does not abort on invalid objects, so the work can go on.
        bd_mailbox *fresh = bd_mailbox_create(BD_ERROR_SIZE);
        if (fresh && BD_ARRAY_PUSH(&gpu->allocator, reporter->late_scopes, reporter->scope))
            reporter->scope = fresh;
        else {
            bd_mailbox_destroy(fresh);
            while (bd_mailbox_answer(reporter->scope) == BD_ANSWER_PENDING &&
                   bd_native_wait(gpu->device, gpu->instance))
                continue;
        }
    }
    return answer != BD_ANSWER_NO;
}

const char *bd_guard_end(bd_gpu *gpu) {
    const bool valid = pop_scope(gpu);
    gpu->out_of_device_memory = !pop_scope(gpu);
    if (--gpu->reporter.guards == 0)
        bd_native_unlock_scopes(gpu->device);
    if (valid && !gpu->out_of_device_memory)
        return NULL;
    // The lost callback is the user's, so these words are the only sign.
    if (strstr(gpu->reporter.refusal, "Parent device is lost"))
        bd_raise(gpu, BD_ERROR_DEVICE_LOST,
                 "the device is lost; destroy this bd_gpu and make another on a new device");
    return gpu->reporter.refusal;
}

const char *bd_guard_end_in_one_line(bd_gpu *gpu) {
    const char *from = bd_guard_end(gpu);
    if (!from)
        return NULL;
    if (strncmp(from, "In wgpu", 7) == 0 && strchr(from, '\n')) // It names a call that the user never made.
        from = strchr(from, '\n');
    char *line = gpu->reporter.refusal, *to = line;
    for (from += strspn(from, " \n"); *from;) {
        const size_t gap = *from == '\n' ? strspn(from, " \n") : 0;
        if (gap > 1 && to[-1] != ':')
            *to++ = ':';
        *to++ = (char)(gap ? ' ' : *from);
        from += BD_MAX(gap, 1);
    }
    *to = '\0';
    return line;
}

bool bd_guard_passed(bd_gpu *gpu, const char *thing, const char *label) {
    const char *refusal = bd_guard_end_in_one_line(gpu);
    return !refusal || bd_raise(gpu, gpu->out_of_device_memory ? BD_ERROR_OUT_OF_MEMORY : BD_ERROR_WEBGPU,
                                "WebGPU refused %s \"%s\": %s", thing, label, refusal);
}

void bd_reporter_poll(bd_gpu *gpu) {
    bd_reporter *reporter = &gpu->reporter;
    size_t kept = 0;
    for (size_t i = 0; i < reporter->late_scopes.count; i++) {
        bd_mailbox *scope = reporter->late_scopes.items[i];
        const bd_answer answer = bd_mailbox_answer(scope);
        if (answer == BD_ANSWER_NO)
            bd_raise(gpu, BD_ERROR_WEBGPU, "WebGPU refused an earlier call: %s", bd_mailbox_text(scope));
        if (answer == BD_ANSWER_PENDING)
            reporter->late_scopes.items[kept++] = scope;
        else
            bd_mailbox_destroy(scope);
    }
    reporter->late_scopes.count = kept;
}

void bd_reporter_free(bd_gpu *gpu) {
    bd_reporter *reporter = &gpu->reporter;
    for (size_t i = 0; i < reporter->late_scopes.count; i++)
        bd_mailbox_destroy(reporter->late_scopes.items[i]);
    BD_ARRAY_FREE(&gpu->allocator, reporter->late_scopes);
    bd_mailbox_destroy(reporter->scope);
}
