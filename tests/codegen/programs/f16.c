// Every f16 survives the round trip, and each tie, and the floats on both sides of it, round rightly.
#include "a.wgsl.h"

int main(void) {
    float expected = 0, step = 1.0f / 16777216;
    for (bd_f16 half = 0; half < 0x7c00; half++, expected += step) {
        step *= half >= 0x800 && half % 0x400 == 0 ? 2.0f : 1.0f;
        assert(bd_f16_unpack(half) == expected && bd_f16_unpack(half | 0x8000) == -expected);
        assert(bd_f16_pack(expected) == half && bd_f16_pack(-expected) == (half | 0x8000));
        const float tie = expected + step / 2, hair = tie / 8388608;
        assert(bd_f16_pack(tie) == half + half % 2);
        assert(bd_f16_pack(tie - hair) == half && bd_f16_pack(tie + hair) == half + 1);
    }
    const float infinity = bd_f16_unpack(0x7c00), nan = bd_f16_unpack(0x7e00);
    assert(infinity > 3e38f && nan != nan && bd_f16_pack(nan) == 0x7e00);
    assert(bd_f16_pack(infinity) == 0x7c00 && bd_f16_pack(-1e9f) == 0xfc00 && bd_f16_pack(1e-40f) == 0);
}
