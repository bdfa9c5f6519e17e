#include "wgsl/unicode.h"

#include "base/memory.h"

// Runs of one class in ascending order, each as its first code point times 4 plus its bd_name_class.
static const uint32_t runs[] = {
#include "wgsl/name_classes.inc"
};

size_t bd_utf8_decode(const char *text, uint32_t *point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = *point = (unsigned char)*text;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead > 0xf4)
        return 0;
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *point &= 0x7fu >> size;
    for (size_t i = 1; i < size; i++) {
        if (!bd_utf8_continues(text[i]))
            return 0;
        *point = *point << 6 | ((unsigned char)text[i] & 0x3fu);
    }
    const bool surrogate = *point >= 0xd800 && *point <= 0xdfff;
    return *point >= smallest[size] && *point <= 0x10ffff && !surrogate ? size : 0;
}

bd_name_class bd_classify(uint32_t point) {
    size_t low = 0, high = BD_COUNT(runs);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(runs[middle] >> 2 <= point ? &low : &high) = middle;
    }
    return (bd_name_class)(runs[low] & 3);
}
