// The meshes and textures, made from formulas.
#ifndef LIT_SCENE_SHAPES_H
#define LIT_SCENE_SHAPES_H

#include <bindery/gpu.h>

#define TAU 6.2831853f

typedef enum lit_shape { LIT_GROUND, LIT_COLUMN, LIT_GEM, LIT_BOX, LIT_BALL, LIT_SHAPES } lit_shape;
typedef enum lit_pattern { LIT_MARBLE, LIT_STRIPES, LIT_TILES, LIT_PATTERNS } lit_pattern;

// Every shape is in one pair of buffers, so a draw picks its mesh by range alone.
typedef struct lit_meshes {
    bd_range vertices, indices;
    bd_indexed_draw draws[LIT_SHAPES];
} lit_meshes;

lit_meshes lit_meshes_create(bd_gpu *gpu);

// One channel, which repeats seamlessly.
bd_texture lit_pattern_create(bd_gpu *gpu, lit_pattern pattern);

#endif
