#include "a.wgsl.h"

int main(void) {
    WGPUBindGroupLayoutEntry step[a_step_GROUP0_ENTRIES], shade[a_shade_GROUP0_ENTRIES];
    a_step_describe_group0(step);
    a_shade_describe_group0(shade);
    assert(step[0].buffer.minBindingSize == 16 && shade[0].buffer.minBindingSize == 4);
    assert(shade[1].visibility == WGPUShaderStage_Vertex);
}
