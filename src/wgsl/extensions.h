// What `enable` and `requires` can name.
#ifndef BD_WGSL_EXTENSIONS_H
#define BD_WGSL_EXTENSIONS_H

#include "wgsl/front.h"

typedef struct bd_extension {
    const char *name;
    bd_token_kind directive;
    uint32_t features;
    bool in_wgpu_27; // wgpu-native 27 accepts the name.
} bd_extension;

// NULL if Bindery does not know the name.
const bd_extension *bd_find_extension(const bd_front *front, bd_token_kind directive, uint32_t name);

// The bd_feature bits, read from the tokens: an included file may use what a later directive enables.
uint32_t bd_find_features(const bd_front *front);

// Lists the module's extensions, and warns of those that are unknown.
void bd_reflect_extensions(bd_front *front);

#endif
