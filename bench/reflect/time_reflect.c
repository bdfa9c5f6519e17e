// Reflects the named files from memory, over and over, and prints the CPU seconds of the best pass.
#include <bindery/wgsl.h>

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 9 };
#define ROUND_SECONDS 0.05

static bool reflect_all(const bd_text *sources, char **paths, int count) {
    bool valid = true;
    for (int i = 0; i < count && valid; i++) {
        bd_module *module = bd_module_create(
            &(bd_module_desc){.path = paths[i], .source = sources[i].data, .source_size = sources[i].size});
        valid = module && module->valid;
        if (!valid)
            fputs(module ? module->diagnostics[0].text : "out of memory\n", stderr);
        bd_module_destroy(module);
    }
    return valid;
}

// Negative if a file does not reflect.
static double best_pass(const bd_text *sources, char **paths, int count) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const clock_t start = clock();
        double seconds = 0;
        int passes = 0;
        for (; seconds < ROUND_SECONDS; passes++) {
            if (!reflect_all(sources, paths, count))
                return -1;
            seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        }
        if (round == 0 || seconds / passes < best)
            best = seconds / passes;
    }
    return best;
}

int main(int argc, char **argv) {
    const int count = argc - 1;
    bd_text *sources = count > 0 ? calloc((size_t)count, sizeof *sources) : NULL;
    bool read = sources != NULL;
    for (int i = 0; i < count && read; i++)
        read = bd_file_read(argv[i + 1], SIZE_MAX, &sources[i]) == 0;
    const double seconds = read ? best_pass(sources, argv + 1, count) : -1;
    for (int i = 0; sources && i < count; i++)
        bd_text_free(&sources[i]);
    free(sources);
    if (seconds < 0) {
        fputs("usage: time_reflect FILE.wgsl..., all of them readable and valid\n", stderr);
        return 1;
    }
    printf("%.9f\n", seconds);
    return 0;
}
