// Where each object is in each frame. Every method of every benchmark does this same arithmetic.
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include <math.h>
#include <stdint.h>

#define BENCH_INLINE static inline __attribute__((always_inline))

// A circumradius of three pixels, and of 80, in clip space.
#define SMALL_RADIUS 0.012f
#define LARGE_RADIUS 0.3125f

typedef struct motion {
    float cosine, sine; // Of the frame's angle, times the objects' radius.
} motion;

static inline motion motion_at(uint32_t tick, float radius) {
    const float angle = (float)(tick % 4096) * 0.05f;
    return (motion){radius * cosf(angle), radius * sinf(angle)};
}

// A number from 0 to 1. With an irrational `step` / 2^32, successive objects spread evenly.
BENCH_INLINE float spread(uint32_t object, uint32_t step) {
    return (float)(int32_t)((object + 1) * step >> 8) * 0x1p-24f;
}

BENCH_INLINE float motion_x(motion now, uint32_t object) {
    return spread(object, 0xc13fa9a9) * 1.9f - 0.95f + now.sine;
}

BENCH_INLINE float motion_y(motion now, uint32_t object) {
    return spread(object, 0x91e10da5) * 1.9f - 0.95f + now.cosine;
}

// The initialisers of a mat4x4f and a vec4f.
// clang-format off
#define MOTION_MATRIX(now, object) \
    {{(now).cosine, (now).sine, 0, 0}, {-(now).sine, (now).cosine, 0, 0}, {0, 0, 1, 0}, \
     {motion_x(now, object), motion_y(now, object), 0, 1}}
#define MOTION_COLOR(object) {spread(object, 0x9e3779b9), spread(object, 0x6a09e667), 0.75f, 1}
// clang-format on

#endif
