#include "shapes.h"

#include "lit.wgsl.h"

#include <math.h>

// An outline of radii and heights, from the top down, that is turned about the vertical axis.
typedef struct outline {
    uint32_t sides, count;
    float points[6][2];
    float uv_scale;
    bool smooth; // Only a ball is, so its normals are its positions.
} outline;

// clang-format off
static const outline outlines[LIT_SHAPES] = {
    [LIT_GROUND] = {6, 2, {{0, 0}, {1, 0}}, 24, false},
    [LIT_COLUMN] = {6, 4, {{0, 0}, {0.85f, 0}, {1, -0.15f}, {1, -5.5f}}, 0.2f, false},
    [LIT_GEM] = {5, 3, {{0, 1.5f}, {0.9f, 0}, {0, -1.5f}}, 0.3f, false},
    [LIT_BOX] = {4, 4, {{0, 0.7f}, {1, 0.7f}, {1, -0.7f}, {0, -0.7f}}, 0.5f, false},
    [LIT_BALL] = {8, 6, {{0, 1}, {0.59f, 0.81f}, {0.95f, 0.31f}, {0.95f, -0.31f}, {0.59f, -0.81f}, {0, -1}},
                  0.3f, true},
};
// clang-format on

typedef struct builder {
    lit_Vertex vertices[512];
    uint16_t indices[768];
    uint32_t vertex_count, index_count;
} builder;

static bool same(const lit_Vertex *a, const lit_Vertex *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->position[axis] != b->position[axis] || a->normal[axis] != b->normal[axis])
            return false;
    return true;
}

// Faces share the vertices that they have in common, so that the GPU shades each once.
static void add_index(builder *mesh, const lit_Vertex *vertex) {
    uint16_t index = 0;
    while (index < mesh->vertex_count && !same(&mesh->vertices[index], vertex))
        index++;
    if (index == mesh->vertex_count)
        mesh->vertices[mesh->vertex_count++] = *vertex;
    mesh->indices[mesh->index_count++] = index;
}

// The face between two points of the outline, on one side.
static void add_face(builder *mesh, const outline *shape, uint32_t point, uint32_t side) {
    const float *top = shape->points[point], *bottom = shape->points[point + 1];
    const float step = TAU / (float)shape->sides, facing = step * ((float)side + 0.5f);
    const float out = top[1] - bottom[1], up = (bottom[0] - top[0]) * cosf(step / 2);
    // A flat end is a fan from a corner of its rim, which takes two triangles fewer than one from its middle.
    const float *rim = out != 0 ? NULL : top[0] > 0 ? top : bottom;
    if (rim && (side == 0 || side == shape->sides - 1))
        return;
    // At a pole, one of the two triangles has no area.
    static const uint32_t corners[] = {0, 3, 1, 0, 2, 3};
    for (uint32_t i = top[0] > 0 ? 0 : 3; i < (bottom[0] > 0 ? 6 : 3); i++) {
        const float *at = corners[i] < 2 ? top : bottom;
        const float angle = step * (float)((side + corners[i] % 2) % shape->sides);
        const float x = at[0] * sinf(angle), y = at[1], z = rim && at != rim ? rim[0] : at[0] * cosf(angle);
        lit_Vertex vertex = {{x, y, z},
                             {out * sinf(facing), up, out * cosf(facing)},
                             {(x + 0.4f * y) * shape->uv_scale, (z + 0.7f * y) * shape->uv_scale}};
        if (shape->smooth)
            memcpy(vertex.normal, vertex.position, sizeof vertex.normal);
        add_index(mesh, &vertex);
    }
}

lit_meshes lit_meshes_create(bd_gpu *gpu) {
    builder mesh = {0};
    lit_meshes made = {0};
    for (uint32_t shape = 0; shape < LIT_SHAPES; shape++) {
        const uint32_t first = mesh.index_count;
        for (uint32_t point = 0; point + 1 < outlines[shape].count; point++)
            for (uint32_t side = 0; side < outlines[shape].sides; side++)
                add_face(&mesh, &outlines[shape], point, side);
        made.draws[shape] = (bd_indexed_draw){.index_count = mesh.index_count - first, .first_index = first};
    }
    made.vertices.buffer =
        bd_buffer_create(gpu, &(bd_buffer_desc){.data = mesh.vertices, .size = sizeof mesh.vertices});
    made.indices.buffer =
        bd_buffer_create(gpu, &(bd_buffer_desc){.data = mesh.indices, .size = sizeof mesh.indices});
    return made;
}

// From 0 to 1. Whole numbers of waves in each direction make it repeat.
static float pattern_at(lit_pattern pattern, float u, float v) {
    const float swirl = sinf(u + 2 * v) + 0.5f * sinf(3 * u - 2 * v + 1) + 0.25f * sinf(5 * u + 7 * v + 2) +
                        0.12f * sinf(13 * u - 9 * v);
    if (pattern == LIT_MARBLE)
        return powf(1 - fabsf(sinf(u + v + 1.3f * swirl)), 3);
    if (pattern == LIT_STRIPES)
        return 0.5f + 0.5f * tanhf(4 * sinf(3 * v + 0.6f * swirl));
    return powf(fmaxf(fabsf(cosf(u)), fabsf(cosf(v))), 400) * 0.85f + 0.04f * (swirl + 1.87f);
}

bd_texture lit_pattern_create(bd_gpu *gpu, lit_pattern pattern) {
    constexpr int SIDE = 128;
    uint8_t texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = (uint8_t)(255 * pattern_at(pattern, TAU * (float)x / SIDE, TAU * (float)y / SIDE));
    return bd_texture_create(gpu, &(bd_texture_desc){.width = SIDE,
                                                     .height = SIDE,
                                                     .format = WGPUTextureFormat_R8Unorm,
                                                     .mips = BD_ALL_MIPS,
                                                     .data = texels,
                                                     .data_size = sizeof texels});
}
