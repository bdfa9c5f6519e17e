// The part of `bindery check` that asks a real WebGPU. check_no_gpu.c stands in where there is none.
#ifndef BD_CLI_CHECK_GPU_H
#define BD_CLI_CHECK_GPU_H

#include <bindery/wgsl.h>

typedef struct bd_compiler bd_compiler;

// NULL after printing why there is no device.
bd_compiler *bd_compiler_open(void);

// Compiles a shader that Bindery found valid, and a pipeline for each entry point. Prints what fails.
bool bd_compiler_check(bd_compiler *compiler, const bd_module_desc *desc);

// It takes NULL.
void bd_compiler_close(bd_compiler *compiler);

#endif
