// Seeded uniforms and shaders of many forms, for the differential test.
#ifndef BD_TESTS_BATCH_RANDOM_SHADERS_H
#define BD_TESTS_BATCH_RANDOM_SHADERS_H

#include "base/hash.h"
#include "base/text.h"

#include <bindery/wgsl.h>

typedef struct dice {
    uint64_t seed, rolls;
} dice;

// From 0 up to, and without, `sides`.
static inline uint32_t roll(dice *self, size_t sides) {
    const uint64_t mixed = bd_hash_mix(bd_hash_mix(bd_hash_mix(0, self->seed), self->rolls++), 0);
    return (uint32_t)((mixed >> 32) % sides);
}

static inline bool one_in(dice *self, size_t sides) {
    return roll(self, sides) == 0;
}

// From 0 up to 1.
static inline float roll_real(dice *self) {
    return (float)roll(self, 1 << 20) / (1 << 20);
}

enum { VARIABLE_COUNT = 5, LARGEST_VARIABLE = 1024 };

// Declares `v0` to `v4` in groups 0 to 2, a line each, then `image` and `image_sampler`. Every word of
// a variable may hold any float from 0 to 1.
void write_declarations(dice *random, bd_text *out);

// Appends accesses that lead from `type` to a scalar, which it returns. With `index`, some are by that u32.
const bd_type *write_path(dice *random, const bd_type *type, const char *index, bd_text *out);

typedef struct random_shader {
    bd_text vertex, fragment; // With no `fragment`, one module has both stages.
    bool has_corners;         // It takes a vec2f `corner` from a vertex buffer,
    bool has_shifts;          // and a vec2f `shift`, which is meant to be one for each instance.
} random_shader;

// `declarations` is a module of what write_declarations wrote.
random_shader write_shader(dice *random, const bd_module *declarations);

#endif
