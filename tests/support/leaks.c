// Goes into every program of a build with AddressSanitizer, so that the leaks it reports are ours.
#include <bindery/base.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's runtime looks for these names.
BD_API const char *__lsan_default_suppressions(void);
BD_API const char *__lsan_default_options(void);
BD_API int dlclose(void *library);

const char *__lsan_default_suppressions(void) {
    // The last two belong to the library that draws title bars on Wayland.
    return "leak:libLLVM\nleak:libfontconfig\nleak:libdbus-1\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
// NOLINTEND(bugprone-reserved-identifier)

// Drivers stay loaded: once one is unloaded, what its globals point to looks leaked.
int dlclose(void *) {
    return 0;
}
