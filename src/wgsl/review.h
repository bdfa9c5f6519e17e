// What the parts of a review share.
#ifndef BD_WGSL_REVIEW_H
#define BD_WGSL_REVIEW_H

#include "wgsl/types.h"

typedef struct bd_reviewer {
    bd_review review; // First, so that a review's address is its reviewer's.
    bd_arena arena;
    const bd_front *front;
    bd_cursor cursor;
    bool out_of_memory;
    BD_ARRAY(bd_diagnostic) warnings;
    uint32_t offsets[BD_MAX_WARNINGS]; // Of the warnings, which are kept in source order.
} bd_reviewer;

// A place gets one warning.
void bd_review_warn(bd_reviewer *reviewer, uint32_t offset, const char *format, ...) BD_PRINTF(3, 4);

// What passes a default limit of WebGPU (review_limits.c).
void bd_review_limits(bd_reviewer *reviewer);

// Derivatives in control flow that plainly differs between pixels (review_uniformity.c).
void bd_review_uniformity(bd_reviewer *reviewer);

#endif
