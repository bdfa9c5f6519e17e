// Reading text eight bytes at a time. The text must be followed by BD_PADDING readable bytes.
#ifndef BD_WGSL_SCAN_H
#define BD_WGSL_SCAN_H

#include <bindery/base.h>

enum { BD_PADDING = 16 };

#define BD_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// The first byte is the lowest on every machine. Compilers make this one load.
static inline uint64_t bd_load_bytes(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

// Up to eight bytes, of which `size` count.
static inline uint64_t bd_load_head(const char *text, size_t size) {
    return bd_load_bytes(text) & ~(size < 8 ? UINT64_MAX << 8 * size : 0);
}

// Sets the top bit of each byte that equals `byte`, and no other bit.
static inline uint64_t bd_mark_equal(uint64_t bytes, unsigned char byte) {
    const uint64_t difference = bytes ^ BD_EACH_BYTE(byte);
    return ~(((difference & BD_EACH_BYTE(0x7f)) + BD_EACH_BYTE(0x7f)) | difference) & BD_EACH_BYTE(0x80);
}

static inline uint32_t bd_count_marks(uint64_t marks) {
    return (uint32_t)((marks >> 7) * BD_EACH_BYTE(1) >> 56);
}

static inline uint32_t bd_count_lines(const char *text, size_t size) {
    uint32_t count = 0;
    for (; size > 8; text += 8, size -= 8)
        count += bd_count_marks(bd_mark_equal(bd_load_bytes(text), '\n'));
    return count + bd_count_marks(bd_mark_equal(bd_load_head(text, size), '\n'));
}

static inline uint32_t bd_name_hash(const char *text, size_t size) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = bd_load_head(text, size) * odd;
    for (size_t done = 8; done < size; done += 8)
        hash = (hash ^ hash >> 32 ^ bd_load_head(text + done, size - done)) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

#endif
