#include "bench.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_COUNT = 1000000, MAX_SECONDS = 3600 };

[[noreturn]] static void refuse(const char *program, const char *fault, const char *text) {
    fprintf(stderr, "%s: %s, not '%s'; see --help\n", program, fault, text);
    exit(2);
}

static double number_within(double lowest, double highest, const char *program, const char *fault) {
    char *end = NULL;
    const double number = strtod(optarg, &end);
    if (end == optarg || *end || !(number >= lowest && number <= highest))
        refuse(program, fault, optarg);
    return number;
}

bench_options bench_read_options(int argc, char **argv, const char *counted, size_t topic_count,
                                 const bench_topic *(*topic)(size_t index)) {
    static const struct option flags[] = {{"count", required_argument, NULL, 'c'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    bench_options options = {.seconds = 0.2};
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'c') {
            options.count = (uint32_t)number_within(1, MAX_COUNT, argv[0], "--count takes 1 to 1000000");
        } else if (flag == 's') {
            options.seconds = number_within(0, MAX_SECONDS, argv[0], "--seconds takes 0 to 3600");
        } else if (flag == 'h') {
            printf("Usage: %s [--count N] [--seconds S] [NAME...]\n\n"
                   "  --count N    This many %s, in place of each benchmark's own counts\n"
                   "  --seconds S  The time for each method (default %g). With 0, one frame is timed\n\n"
                   "Names (default: all):\n",
                   argv[0], counted, options.seconds);
            for (size_t i = 0; i < topic_count; i++)
                printf("  %-18s %s\n", topic(i)->name, topic(i)->title);
            exit(0);
        } else {
            exit(2);
        }
    }
    for (int argument = optind; argument < argc; argument++) {
        size_t i = 0;
        while (i < topic_count && strcmp(topic(i)->name, argv[argument]) != 0)
            i++;
        if (i == topic_count)
            refuse(argv[0], "expected the name of a benchmark", argv[argument]);
        options.topics |= UINT64_C(1) << i;
    }
    if (!options.topics)
        options.topics = UINT64_MAX;
    return options;
}
