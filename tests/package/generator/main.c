#include "triangle.wgsl.h"

#include <stddef.h>
#include <stdio.h>

int main(void) {
    printf("%d bytes, offset at %d", (int)sizeof(triangle_Uniforms),
           (int)offsetof(triangle_Uniforms, offset));
    return 0;
}
