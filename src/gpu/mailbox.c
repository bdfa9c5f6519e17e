#include "gpu/mailbox.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ABANDONED = BD_ANSWER_PENDING + 1 };

struct bd_mailbox {
    atomic_int state;
    size_t text_size;
    char text[];
};

bd_mailbox *bd_mailbox_create(size_t text_size) {
    bd_mailbox *mailbox = malloc(sizeof *mailbox + text_size + 1);
    if (mailbox) {
        atomic_init(&mailbox->state, BD_ANSWER_YES);
        mailbox->text_size = text_size;
        mailbox->text[0] = '\0';
    }
    return mailbox;
}

void bd_mailbox_destroy(bd_mailbox *mailbox) {
    if (mailbox && atomic_exchange(&mailbox->state, ABANDONED) != BD_ANSWER_PENDING)
        free(mailbox);
}

bd_answer bd_mailbox_answer(bd_mailbox *mailbox) {
    return (bd_answer)atomic_load(&mailbox->state);
}

const char *bd_mailbox_text(const bd_mailbox *mailbox) {
    return mailbox->text;
}

static void deliver(bd_mailbox *mailbox, bool yes, WGPUStringView message) {
    size_t size = 0;
    if (!yes && message.data) {
        size = message.length == WGPU_STRLEN ? strlen(message.data) : message.length;
        size = BD_MIN(size, mailbox->text_size);
        memcpy(mailbox->text, message.data, size);
    }
    mailbox->text[size] = '\0';
    if (atomic_exchange(&mailbox->state, yes ? BD_ANSWER_YES : BD_ANSWER_NO) == ABANDONED)
        free(mailbox);
}

static void on_map(WGPUMapAsyncStatus status, WGPUStringView message, void *mailbox, void *) {
    deliver(mailbox, status == WGPUMapAsyncStatus_Success, message);
}

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void *mailbox, void *) {
    deliver(mailbox, status != WGPUPopErrorScopeStatus_Success || type == WGPUErrorType_NoError, message);
}

void bd_mailbox_map(bd_mailbox *mailbox, WGPUBuffer buffer, WGPUMapMode mode, uint64_t size) {
    atomic_store(&mailbox->state, BD_ANSWER_PENDING);
    wgpuBufferMapAsync(buffer, mode, 0, (size_t)size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_map,
                                                   .userdata1 = mailbox});
}

void bd_mailbox_pop_scope(bd_mailbox *mailbox, WGPUDevice device) {
    atomic_store(&mailbox->state, BD_ANSWER_PENDING);
    wgpuDevicePopErrorScope(device, (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                                    .callback = on_scope,
                                                                    .userdata1 = mailbox});
}
