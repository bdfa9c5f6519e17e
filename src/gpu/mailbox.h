// Where a WebGPU callback leaves its answer. A callback can fire on any thread, and after its
// bd_gpu has gone, so a mailbox comes from malloc and whichever side comes last frees it.
#ifndef BD_GPU_MAILBOX_H
#define BD_GPU_MAILBOX_H

#include <bindery/gpu.h>

typedef enum bd_answer { BD_ANSWER_YES, BD_ANSWER_NO, BD_ANSWER_PENDING } bd_answer;

typedef struct bd_mailbox bd_mailbox;

// With room for a message of `text_size` bytes. It starts out answered yes.
bd_mailbox *bd_mailbox_create(size_t text_size);
void bd_mailbox_destroy(bd_mailbox *mailbox);
bd_answer bd_mailbox_answer(bd_mailbox *mailbox);
const char *bd_mailbox_text(const bd_mailbox *mailbox);

// Each asks a question, which must wait until the last one is answered.
void bd_mailbox_map(bd_mailbox *mailbox, WGPUBuffer buffer, WGPUMapMode mode, uint64_t size);
void bd_mailbox_pop_scope(bd_mailbox *mailbox, WGPUDevice device);

#endif
