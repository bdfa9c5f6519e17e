#include "cli/check_gpu.h"

#include "cli/cli.h"

bd_compiler *bd_compiler_open(void) {
    bd_cli_fail(NULL, "--gpu needs WebGPU, and this program was built without it");
    return NULL;
}

bool bd_compiler_check(bd_compiler *, const bd_module_desc *) {
    return false;
}

void bd_compiler_close(bd_compiler *) {
}
