// A short program that uses most of the GPU layer, and goes on whatever fails.
#ifndef BD_TESTS_SAFETY_TOUR_H
#define BD_TESTS_SAFETY_TOUR_H

#include "gpu/rig.h"

typedef struct test_tour {
    bd_gpu *gpu;
    int step; // Counts from 0.
    bool (*before)(
        struct test_tour *tour); // Optional. It comes before each step, and false ends the tour there.
    void *user;
} test_tour;

// Whether it read back the right pixel and the right number. What it makes is left to bd_gpu_destroy.
bool tour_run(test_tour *tour);

#endif
