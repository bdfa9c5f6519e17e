// Reading a program's command line.
#ifndef BD_APP_FLAGS_H
#define BD_APP_FLAGS_H

#include <bindery/app.h>

typedef struct bd_options {
    const char *name; // The program's.
    bool headless;
    uint32_t width, height;
    uint32_t frames; // 0 means until the window closes.
    double time, fps;
    bool fps_given;
    const char *output; // Or NULL.
} bd_options;

// False if the program is to end now with `status`: after --help, or after saying what is wrong.
bool bd_flags_read(const bd_app_desc *desc, bd_options *options, int *status);

#endif
