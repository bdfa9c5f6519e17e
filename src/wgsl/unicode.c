#include "wgsl/unicode.h"

#include "base/memory.h"

// Runs of one class in ascending order, each as its first code point times 4 plus its bd_name_class.
static const uint32_t runs[] = {
#include "wgsl/name_classes.inc"
};

bd_name_class bd_classify(uint32_t point) {
    size_t low = 0, high = BD_COUNT(runs);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(runs[middle] >> 2 <= point ? &low : &high) = middle;
    }
    return (bd_name_class)(runs[low] & 3);
}
