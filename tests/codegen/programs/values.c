#include "a.wgsl.h"

static_assert(sizeof(char[a_COUNT]) == 3 && sizeof(a_Tail) == 32, "");
static_assert(offsetof(a_draw_vertex, b) == 4 && offsetof(a_draw_vertex, c) == 12, "");
static_assert(offsetof(a_draw_vertex, d) == 24 && sizeof(a_draw_vertex) == 28, "");

int main(void) {
    assert(a_BIG == 1099511627776 && a_MASK == UINT32_MAX && a_LOW == INT32_MIN && a_LOWEST == INT64_MIN);
    assert(a_THIRD == 1.0 / 3.0 && -a_TENTH == 0.1f && a_WHOLE == 16777216 && a_TINY == 1e-30f);
    assert(a_HALF == 0.5f && a_ON);

    assert(a_UP[2] == 0.1f && a_WHICH[0] && !a_WHICH[1] && a_STEPS[1][2] == 6);
    assert(a_BASIS[2][1] == 8 && sizeof a_BASIS == 48);
    assert(a_SUNS[0].color[2] == 4 && bd_f16_unpack(a_SUNS[0].power) == 5 && a_SUNS[1].on == 0);

    assert(strcmp(a_gain_KEY, "7") == 0 && strcmp(a_side_KEY, "side") == 0);
    assert(a_gain_DEFAULT == -2.5f && a_lit_DEFAULT);

    assert(a_tail_GROUP == 1 && a_tail_BINDING == 2 && a_run_WORKGROUP_X == 3 && a_run_WORKGROUP_Z == 1);
    assert(a_tail_size(0) == 32 && a_tail_size(3) == 32 && a_tail_size(4) == 36);
    assert(a_halves_size(1) == 4 && a_halves_size(3) == 8 && a_halves_size(4) == 8);
}
