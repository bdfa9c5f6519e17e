// The second step: adopt only the stream. The pipeline, the pass and the draws are still the
// renderer's, and each draw gets its own values with no buffer or bind group to manage.
#include "flower.h"

#include "flower.wgsl.h"
#include "renderer.h"

#include <math.h>

static constexpr int PETALS = 144;

flower flower_create(bd_gpu *gpu, WGPUTextureFormat format) {
    flower self = {.bindings = bd_pipeline_create(
                       gpu, &(bd_pipeline_desc){.shader = &flower_shader, .layout_only = true})};
    if (self.bindings.id)
        self.pipeline = create_pipeline(bd_gpu_device(gpu), bd_shader_raw(gpu, &flower_shader),
                                        bd_pipeline_raw_layout(gpu, self.bindings), format);
    return self;
}

// Each petal is a golden angle on from the last.
static flower_Petal petal_at(int number, float time, float aspect) {
    const float share = (float)number / PETALS, angle = 2.399963f * (float)number + 0.1f * time;
    const float length = 0.9f * powf(share, 0.75f) * (1 + 0.04f * sinf(1.5f * time - 6 * share));
    const float width = length * (0.24f - 0.11f * share), c = cosf(angle), s = sinf(angle);
    return (flower_Petal){
        .transform = {{length * c / aspect, length * s}, {-width * s / aspect, width * c}, {0, 0, 1}},
        .base_color = {0.95f - 0.3f * share, 0.4f * (1 - share) * (1 - share), 0.08f + 0.25f * share},
        .tip_color = {1, 0.85f - 0.1f * share, 0.35f + 0.45f * sqrtf(share)}};
}

void flower_draw(const flower *self, bd_frame *frame, WGPURenderPassEncoder encoder, float time,
                 float aspect) {
    const bd_pass pass = bd_pass_adopt(frame, encoder);
    bd_pass_set_pipeline(pass, self->bindings);
    wgpuRenderPassEncoderSetPipeline(encoder, self->pipeline);
    for (int number = PETALS; number > 0; number--) {
        const flower_Petal petal = petal_at(number, time, aspect);
        flower_set_petal(pass, &petal);
        if (bd_pass_bind(pass))
            wgpuRenderPassEncoderDraw(encoder, 4, 1, 0, 0);
    }
    bd_pass_end(pass);
}
