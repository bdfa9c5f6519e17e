// 64-bit hashes for tables and fingerprints. They are the same on every machine, and not cryptographic.
#ifndef BD_BASE_HASH_H
#define BD_BASE_HASH_H

#include <bindery/base.h>

static inline uint64_t bd_hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ (hash >> 29);
}

// With the same bytes, different values of `hash` give different results.
static inline uint64_t bd_hash_bytes(uint64_t hash, const void *data, size_t size) {
    const unsigned char *at = data;
    for (size_t words = size / 4; words > 0; words--, at += 4)
        hash =
            bd_hash_mix(hash, at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24);
    for (size_t i = 0; i < size % 4; i++)
        hash = bd_hash_mix(hash, at[i]);
    return bd_hash_mix(hash, size);
}

#endif
