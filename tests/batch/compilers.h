// Asks wgpu-native and Dawn whether two sources make a render pipeline.
#ifndef BD_TESTS_BATCH_COMPILERS_H
#define BD_TESTS_BATCH_COMPILERS_H

#include <bindery/batch.h>

// The sources have the interfaces of the two stages, from which the rest of the pipeline is made up.
typedef struct trial {
    bd_batch_stage vertex, fragment;
    const char *vertex_source, *fragment_source;
    const char *refusal; // The compiler's answer: NULL if it made the pipeline.
} trial;

void try_on_wgpu(trial *trials, size_t count);

// Skips the test if Node or its package `webgpu` is missing.
void need_dawn(void);
void try_on_dawn(trial *trials, size_t count);

#endif
