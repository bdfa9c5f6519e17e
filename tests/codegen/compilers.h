// What the generator's tests share: making headers, and handing them to real compilers.
#ifndef BD_TESTS_CODEGEN_COMPILERS_H
#define BD_TESTS_CODEGEN_COMPILERS_H

#include "base/memory.h"
#include "codegen/codegen.h"
#include "support/support.h"

typedef struct compiler {
    const char *program, *language, *standard;
} compiler;

enum { GCC_C, GCC_CPP, CLANG_C, CLANG_CPP, NEWEST_C, NEWEST_CPP, COMPILER_COUNT };
extern const compiler compilers[COMPILER_COUNT];

// Fails the test unless the shader is valid.
bd_module *load_valid(const bd_module_desc *desc);

// The output of one of the generator's functions, which lasts until the program exits.
const char *keep_output(bd_text *output);
const char *header_of(const bd_module *module, const bd_header_desc *desc);

// Writes `name` in `folder`, and its header as `name.h`. Returns the header's text.
const char *write_shader(const char *folder, const char *name, const char *source,
                         const bd_header_desc *desc);

// Starts a compiler on `folder/main.c`, with every warning an error and `flags` after the rest.
bd_test_process *start_compiler(size_t which, const char *folder, const char *const *flags);

// Asserts that `main.c` compiles in silence with them all. `flag` may be NULL.
void assert_compiles(const char *folder, const char *main, const char *flag);

// The same, and that each program then exits with 0. It may use `assert`.
void assert_runs(const char *folder, const char *main);

// Asserts that GCC refuses `main.c`, with `message` among its errors.
void assert_compiler_refuses(const char *folder, const char *main, const char *flag, const char *message);

#endif
