#include "compilers.h"

#include <string.h>

const compiler compilers[COMPILER_COUNT] = {
    [GCC_C] = {"gcc", "-xc", "-std=c11"},        [GCC_CPP] = {"g++", "-xc++", "-std=c++17"},
    [CLANG_C] = {"clang-22", "-xc", "-std=c11"}, [CLANG_CPP] = {"clang++-22", "-xc++", "-std=c++17"},
    [NEWEST_C] = {"gcc", "-xc", "-std=c23"},     [NEWEST_CPP] = {"g++", "-xc++", "-std=c++23"},
};

bd_module *load_valid(const bd_module_desc *desc) {
    bd_module *module = bd_module_create(desc);
    assert_non_null(module);
    if (!module->valid)
        fail_msg("%s", module->diagnostics[module->diagnostic_count - 1].text);
    return module;
}

const char *keep_output(bd_text *output) {
    assert_false(output->failed);
    const char *text = bd_test_format("%s", output->data);
    bd_text_free(output);
    return text;
}

const char *header_of(const bd_module *module, const bd_header_desc *desc) {
    bd_text output = bd_output_create();
    assert_true(bd_header_check(desc, NULL));
    bd_header_write(module, desc, &output);
    return keep_output(&output);
}

const char *write_shader(const char *folder, const char *name, const char *source,
                         const bd_header_desc *desc) {
    bd_module *module = load_valid(&(bd_module_desc){.path = bd_test_write(folder, name, source)});
    const char *header = header_of(module, desc);
    bd_module_destroy(module);
    bd_test_write(folder, bd_test_format("%s.h", name), header);
    return header;
}

bd_test_process *start_compiler(size_t which, const char *folder, const char *const *flags) {
    static const char *const standing[] = {
        "-Wall",       "-Wextra",          "-Wpedantic", "-Wshadow", "-Wconversion",
        "-Wcast-qual", "-Wundef",          "-Werror",    "-I",       (SOURCE_DIR "/include"),
        "-isystem",    WEBGPU_INCLUDE_DIR, "main.c"};
    const char *arguments[32] = {bd_test_need(compilers[which].program), compilers[which].language,
                                 compilers[which].standard};
    memcpy(arguments + 3, standing, sizeof standing);
    for (size_t count = 3 + BD_COUNT(standing); *flags; flags++)
        arguments[count++] = *flags;
    return bd_test_start(&(bd_test_command){.arguments = arguments, .folder = folder});
}

static void compile_with_all(const char *folder, const char *main, bool link, const char *flag) {
    bd_test_write(folder, "main.c", main);
    bd_test_process *running[COMPILER_COUNT];
    for (size_t i = 0; i < COMPILER_COUNT; i++)
        running[i] = start_compiler(i, folder,
                                    link ? BD_LIST("-O2", "-o", bd_test_format("main%zu", i))
                                         : BD_LIST("-fsyntax-only", flag));
    for (size_t i = 0; i < COMPILER_COUNT; i++) {
        const bd_test_outcome outcome = bd_test_finish(running[i]);
        if (outcome.status != 0 || *outcome.err)
            fail_msg("%s %s says:\n%.3000s", compilers[i].program, compilers[i].standard, outcome.err);
    }
}

void assert_compiles(const char *folder, const char *main, const char *flag) {
    compile_with_all(folder, main, false, flag);
}

void assert_runs(const char *folder, const char *main) {
    compile_with_all(folder, main, true, NULL);
    for (size_t i = 0; i < COMPILER_COUNT; i++)
        BD_SUCCEED(bd_test_format("%s/main%zu", folder, i));
}

void assert_compiler_refuses(const char *folder, const char *main, const char *flag, const char *message) {
    bd_test_write(folder, "main.c", main);
    const bd_test_outcome outcome =
        bd_test_finish(start_compiler(GCC_C, folder, BD_LIST("-fsyntax-only", flag)));
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, message);
}
