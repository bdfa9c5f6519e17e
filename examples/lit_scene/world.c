#include "world.h"

#include <math.h>
#include <stdlib.h>

// From 0 to 1, and the same for the same arguments.
static float chance(uint32_t number, uint32_t purpose) {
    uint32_t bits = (number * 8 + purpose + 1) * 0x9e3779b9;
    bits = (bits ^ bits >> 15) * 0x6a09e667;
    return (float)((bits ^ bits >> 13) >> 8) * 0x1p-24f;
}

// Cell `number` of a honeycomb, counted ring by ring from the middle.
static lit_thing column(uint32_t number, uint32_t rings) {
    uint32_t ring = 0;
    while (3 * ring * (ring + 1) < number)
        ring++;
    const uint32_t along = ring ? number - 1 - 3 * ring * (ring - 1) : 0, side = ring ? along / ring : 0;
    const float corner = TAU / 6 * (float)side, out = 1.8f * (float)ring,
                on = 1.8f * (float)(along - side * ring);
    const float x = out * cosf(corner) + on * cosf(corner + TAU / 3);
    const float z = out * sinf(corner) + on * sinf(corner + TAU / 3);
    const float share = hypotf(x, z) / (1.8f * fmaxf((float)rings, 1)), phase = 9 * share + chance(number, 0);
    const float peak = fminf(3 + 0.7f * (float)rings, 0.2f * (float)rings + 8);
    const float band = 4.2f * share + 0.7f * chance(number, 1) - 0.5f;
    return (lit_thing){.finish = (lit_finish)(LIT_IVORY + (int)fminf(fmaxf(band, 0), 3)),
                       .shape = LIT_COLUMN,
                       .position = {x, 1 + peak * expf(-5 * share * share) + 0.8f * chance(number, 2), z},
                       .size = 1,
                       .sway = {cosf(phase), sinf(phase)}};
}

static lit_thing stone(uint32_t number, float radius) {
    static const lit_finish finishes[] = {LIT_RUBY, LIT_IVORY, LIT_GOLD};
    const float angle = 2.399963f * (float)(number % 100000), phase = TAU * chance(number, 0);
    const float distance = radius * (0.72f + 0.3f * chance(number, 1)), size = chance(number, 3);
    const float height = 7.5f + radius * (0.1f + 0.05f * chance(number, 2)) + 3 * sinf(angle);
    return (lit_thing){.finish = finishes[number % 3],
                       .shape = (lit_shape)(LIT_GEM + number % 3),
                       .position = {distance * cosf(angle), height, distance * sinf(angle)},
                       .size = 0.22f + 0.55f * size * size * size,
                       .sway = {cosf(phase), sinf(phase)}};
}

static int by_finish_and_shape(const void *left, const void *right) {
    const lit_thing *a = left, *b = right;
    if (a->finish != b->finish)
        return a->finish < b->finish ? -1 : 1;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

float lit_world_arrange(lit_thing *things, uint32_t count) {
    const uint32_t rings = (uint32_t)sqrtf(0.22f * (float)count), columns = 1 + 3 * rings * (rings + 1);
    const float radius = 1.8f * fmaxf((float)rings, 8);
    for (uint32_t i = 0; i < count; i++) {
        things[i] = i < columns ? column(i, rings) : stone(i, radius);
        things[i].number = i;
        things[i].shade = 0.75f + 0.25f * chance(i, 4);
    }
    qsort(things, count, sizeof *things, by_finish_and_shape);
    return radius;
}

lit_moment lit_world_moment(float time) {
    return (lit_moment){{cosf(1.2f * time), sinf(1.2f * time)}, {cosf(0.2f * time), sinf(0.2f * time)}};
}

// A column bobs on a wave that spreads outwards. A stone tumbles as it orbits.
void lit_world_place(const lit_thing *thing, const lit_moment *now, common_Object *object) {
    const float c = thing->sway[0] * now->wave[0] + thing->sway[1] * now->wave[1];
    const float s = thing->sway[1] * now->wave[0] - thing->sway[0] * now->wave[1];
    const float x = thing->position[0], y = thing->position[1] + 0.7f * s, z = thing->position[2];
    const float size = thing->size, lean = 0.45f * size, upright = 0.893f * size, shade = thing->shade;
    if (thing->shape == LIT_COLUMN)
        *object = (common_Object){.model = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}},
                                  .color = {shade, shade, shade}};
    else
        *object = (common_Object){
            .model = {{size * c, 0, -size * s, 0},
                      {lean * s, upright, lean * c, 0},
                      {upright * s, -lean, upright * c, 0},
                      {x * now->orbit[0] - z * now->orbit[1], y, x * now->orbit[1] + z * now->orbit[0], 1}},
            .color = {shade, shade, shade}};
}

common_Object lit_world_ground(float radius) {
    const float size = 12 * radius;
    return (common_Object){.model = {{size, 0, 0, 0}, {0, size, 0, 0}, {0, 0, size, 0}, {0, 0, 0, 1}},
                           .color = {1, 1, 1}};
}

// ---- Points of view ----------------------------------------------------------------------------

// From `distance` away at a bearing and an elevation, towards the point at `height` over the middle.
typedef struct viewpoint {
    float bearing, elevation, distance, height;
} viewpoint;

// Writes `projection` times the view matrix, and the direction from the middle towards the eye.
static void look(viewpoint from, float projection[4][4], float matrix[4][4], float back[3]) {
    const float cb = cosf(from.bearing), sb = sinf(from.bearing);
    const float ce = cosf(from.elevation), se = sinf(from.elevation);
    const float view[4][4] = {{cb, -se * sb, ce * sb, 0},
                              {0, ce, se, 0},
                              {-sb, -se * cb, ce * cb, 0},
                              {0, -ce * from.height, -se * from.height - from.distance, 1}};
    memset(matrix, 0, sizeof view);
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int k = 0; k < 4; k++)
                matrix[column][row] += projection[k][row] * view[column][k];
    for (int axis = 0; axis < 3; axis++)
        back[axis] = view[axis][2];
}

common_Sun lit_world_sun(float radius) {
    common_Sun sun = {.reach = 1.3f * radius, .color = {2.5f, 1.75f, 1.05f}};
    float box[4][4] = {{1 / sun.reach}, {0, 1 / sun.reach}, {0, 0, -0.2f / radius}, {0, 0, 0, 1}};
    look((viewpoint){-1.45f, 0.42f, 2 * radius, 4}, box, sun.view_projection, sun.direction);
    return sun;
}

common_Camera lit_world_camera(float radius, float time, float aspect) {
    const viewpoint from = {0.1f * time, 0.46f, 3.1f * radius, 3.2f};
    const float zoom = 3.3f * fminf(aspect * 0.75f, 1), nearest = 0.5f * radius;
    float lens[4][4] = {{zoom / aspect}, {0, zoom}, {0, 0, -1, -1}, {0, 0, -nearest}};
    common_Camera camera = {0};
    look(from, lens, camera.view_projection, camera.position);
    for (int axis = 0; axis < 3; axis++)
        camera.position[axis] *= from.distance;
    camera.position[1] += from.height;
    return camera;
}
