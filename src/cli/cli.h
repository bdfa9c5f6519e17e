// What the commands of the `bindery` program share.
#ifndef BD_CLI_CLI_H
#define BD_CLI_CLI_H

#include "base/memory.h"
#include "base/text.h"

#include <bindery/wgsl.h>

enum { BD_EXIT_FINE, BD_EXIT_FAILED, BD_EXIT_USAGE };

// Each command gets the arguments from its own name on, and returns the exit status.
int bd_command_gen(int argc, char **argv);
int bd_command_layout(int argc, char **argv);
int bd_command_check(int argc, char **argv);
int bd_command_view(int argc, char **argv);
int bd_command_export(int argc, char **argv);

// A command line that is being read:
//
//     while (bd_arguments_left(&arguments))
//         if (bd_arguments_flag(&arguments, "--json")) json = true;
//         else bd_arguments_common(&arguments, help);
typedef struct bd_arguments {
    int argc;
    char **argv;
    int read;     // How many arguments after the command's name have been taken.
    bool stopped; // After a mistake or --help. The command should return `status`.
    int status;
    BD_ARRAY(const char *) files;
    BD_ARRAY(const char *) include_paths;
    BD_ARRAY(bd_define) defines;
} bd_arguments;

// The lines of --help for what bd_arguments_common takes.
#define BD_COMMON_HELP                                                                         \
    "  -I DIR              Search DIR for #include files, after the including file's folder\n" \
    "  -D NAME[=VALUE]     Define NAME for #if, and give VALUE to the const of that name\n"    \
    "  -h, --help          Print this help\n"

bool bd_arguments_left(const bd_arguments *arguments);

// These take the next argument if it is that option. A value may be joined to it: -oX, --emit=X.
bool bd_arguments_flag(bd_arguments *arguments, const char *name);
bool bd_arguments_value(bd_arguments *arguments, const char *name, char **value);

// Takes a file, -I, -D, --help or `--`, and refuses any other option.
void bd_arguments_common(bd_arguments *arguments, const char *help);

// Whether the command can go on: nothing stopped it, and it has a file, or several if it takes `many`.
bool bd_arguments_complete(bd_arguments *arguments, bool many);

// Prints a mistake in the command line, unless there was one already, and stops.
void bd_arguments_refuse(bd_arguments *arguments, const char *format, ...) BD_PRINTF(2, 3);

// Stops if `stored`, the result of BD_ARRAY_PUSH, is false.
void bd_arguments_stored(bd_arguments *arguments, bool stored);

// Frees the lists, and returns the exit status: that of a stop, else whether the command `succeeded`.
int bd_arguments_finish(bd_arguments *arguments, bool succeeded);

// Cuts NAME=VALUE at its first `=`, and returns the value. NULL if there is none.
char *bd_split_pair(char *pair);

// Describes a file with the -I and -D of the command line.
bd_module_desc bd_arguments_module(const bd_arguments *arguments, const char *path);

void bd_cli_print(const bd_diagnostic *diagnostics, size_t count);

// Prints the module's diagnostics. NULL unless it is valid.
bd_module *bd_cli_load(const bd_module_desc *desc);

// Prints `file: error: message`, with the program's name if `file` is NULL, and returns false.
bool bd_cli_fail(const char *file, const char *format, ...) BD_PRINTF(2, 3);

#endif
