// Where a command's output goes: a file that is replaced in one step, or standard output.
#ifndef BD_CLI_DESTINATION_H
#define BD_CLI_DESTINATION_H

#include "base/file.h"

#include <stdio.h>

typedef struct bd_cli_output {
    bd_text text; // Write here. It is first, so that its sink finds the rest.
    const char *path;
    bd_draft draft;
    FILE *file; // NULL until some of the text has gone out.
    int error;
} bd_cli_output;

// "-" is standard output. Nothing is opened yet.
bd_cli_output bd_cli_output_create(const char *path);

// Finishes what was made from `source`, or says why not. A file that holds those bytes already is left
// alone, so that what depends on it is not rebuilt.
bool bd_cli_output_commit(bd_cli_output *output, const char *source);

// Unless it was committed, an earlier file stays as it was.
void bd_cli_output_free(bd_cli_output *output);

#endif
