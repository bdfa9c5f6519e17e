#!/bin/sh
# Prints how many lines of each file in src/ have run, from the gcov counts in a build folder.
# A line of a header counts as run if it ran in any file that includes it.
set -eu
find "$1/src" -name '*.gcno' -exec gcov --stdout {} + 2>/dev/null | awk -F: -v root="$PWD/src/" '
    $3 == "Source" { file = index($4, root) == 1 ? substr($4, length(root) + 1) : "" }
    file == "" || $2 + 0 == 0 || $1 ~ /-/ { next }
    !((file, $2) in seen) { seen[file, $2]; lines[file]++; all_lines++ }
    $1 + 0 > 0 && !((file, $2) in ran) { ran[file, $2]; run[file]++; all_run++ }
    END {
        for (file in lines)
            printf "%5.1f%% of %5d  src/%s\n", 100 * run[file] / lines[file], lines[file], file | "sort -k4"
        close("sort -k4")
        printf "%5.1f%% of %5d  lines in all\n", 100 * all_run / all_lines, all_lines
    }'
