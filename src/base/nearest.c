#include "base/nearest.h"

#include "base/memory.h"

#include <string.h>

enum { LONGEST_NAME = 63 };

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Insertions, deletions, substitutions and swaps of neighbours each cost 1; case costs nothing.
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            const size_t replace = above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            row[j] = BD_MIN(replace, BD_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = BD_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

void bd_nearest_offer(bd_nearest *nearest, const char *candidate) {
    const size_t size = strlen(candidate), wanted = nearest->wanted_size;
    const size_t allowed = (wanted + 2) / 3;
    if (size > LONGEST_NAME || wanted > LONGEST_NAME || size > wanted + allowed || wanted > size + allowed)
        return;
    const size_t distance = edit_distance(nearest->wanted, wanted, candidate, size);
    if (distance <= allowed && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
