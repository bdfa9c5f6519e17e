// The `bindery` program: it picks a command.
#include "cli/cli.h"

#include "base/nearest.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"gen", "Turn a shader into a C header", bd_command_gen},
    {"layout", "Show where each member of each buffer lies", bd_command_layout},
    {"check", "Find errors and portability problems in shaders", bd_command_check},
    {"view", "Run a shader, and again whenever it is saved", bd_command_view},
    {"export", "Turn a shader into a web page with controls", bd_command_export},
};

static void print_help(FILE *stream) {
    fputs("Usage: bindery COMMAND [OPTION]... FILE...\n"
          "Carries data from C to WebGPU shaders.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < BD_COUNT(commands); i++)
        fprintf(stream, "  %-8s%s\n", commands[i].name, commands[i].summary);
    fputs("\nExamples:\n"
          "  bindery gen scene.wgsl -o scene.wgsl.h\n"
          "  bindery layout scene.wgsl\n"
          "  bindery check shaders/*.wgsl\n"
          "  bindery view waves.wgsl\n\n"
          "'bindery COMMAND --help' lists a command's options, and 'bindery --version' prints the version.\n"
          "Exit status: 0 fine, warnings included; 1 bad input or a failed write; 2 bad usage.\n",
          stream);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return BD_EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_help(stdout);
        return BD_EXIT_FINE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("bindery " BD_VERSION);
        return BD_EXIT_FINE;
    }
    bd_nearest nearest = {.wanted = name, .wanted_size = strlen(name)};
    for (size_t i = 0; i < BD_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        bd_nearest_offer(&nearest, commands[i].name);
    }
    if (nearest.best)
        bd_cli_fail(NULL, "there is no command '%s'; did you mean '%s'?", name, nearest.best);
    else
        bd_cli_fail(NULL, "there is no command '%s'; 'bindery --help' lists them", name);
    return BD_EXIT_USAGE;
}

int main(int argc, char **argv) {
    const int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    bd_cli_fail(NULL, "cannot write to standard output: %s", strerror(errno));
    return BD_EXIT_FAILED;
}
