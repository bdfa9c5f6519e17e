// The options that `view` and `export` share, as the user gave them.
#ifndef BD_CLI_REQUEST_H
#define BD_CLI_REQUEST_H

#include "cli/cli.h"

typedef enum bd_option_kind {
    BD_OPTION_SET,
    BD_OPTION_TEXTURE,
    BD_OPTION_ENTRY,
    BD_OPTION_VERTICES,
    BD_OPTION_INSTANCES,
    BD_OPTION_TOPOLOGY,
    BD_OPTION_BLEND,
    BD_OPTION_DEPTH,
    BD_OPTION_CLEAR,
    BD_OPTION_DISPATCH,
    BD_OPTION_STEPS,
    BD_OPTION_ONCE,
    BD_OPTION_COUNT,
    BD_OPTION_LINK,
    BD_OPTION_KINDS
} bd_option_kind;

typedef struct bd_option {
    const char *flag;  // Without its dashes, it is also the tag that stands for it in a comment.
    const char *value; // For --help. It says too whether `NAME=` must or may come first.
    const char *help;
} bd_option;

extern const bd_option bd_options_table[BD_OPTION_KINDS];

// One use of an option.
typedef struct bd_choice {
    bd_option_kind kind;
    char *name; // What stood before `=`, or "". It owns the memory of both.
    const char *value;
} bd_choice;

typedef struct bd_request {
    bd_module_desc shader;
    BD_ARRAY(bd_choice) choices;
} bd_request;

// Takes the next argument if it is one of these options.
bool bd_request_read(bd_request *request, bd_arguments *arguments);

// Adds `text`, which is an option's value, as the last choice.
bool bd_request_add(bd_request *request, bd_option_kind kind, const char *text, bd_message *why);
void bd_request_remove(bd_request *request, size_t index);
void bd_request_free(bd_request *request);

#endif
