// Finding the name that someone most likely meant.
#ifndef BD_BASE_NEAREST_H
#define BD_BASE_NEAREST_H

#include <bindery/base.h>

// Set `wanted` and `wanted_size`, offer every candidate, then read `best`.
typedef struct bd_nearest {
    const char *wanted;
    size_t wanted_size;
    const char *best; // NULL while no candidate is close enough to suggest.
    size_t distance;
} bd_nearest;

void bd_nearest_offer(bd_nearest *nearest, const char *candidate);

#endif
