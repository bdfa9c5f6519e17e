#include "cli/cli.h"

int bd_command_view(int, char **) {
    bd_cli_fail(NULL,
                "view needs WebGPU, and this program was built without it; 'bindery export' makes a page "
                "that runs the shader in a browser");
    return BD_EXIT_FAILED;
}
