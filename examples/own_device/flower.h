#ifndef OWN_DEVICE_FLOWER_H
#define OWN_DEVICE_FLOWER_H

#include <bindery/gpu.h>

typedef struct flower {
    bd_pipeline bindings;
    WGPURenderPipeline pipeline; // NULL after an error.
} flower;

flower flower_create(bd_gpu *gpu, WGPUTextureFormat format);
void flower_draw(const flower *self, bd_frame *frame, WGPURenderPassEncoder encoder, float time,
                 float aspect);

#endif
