// The triangle in C++11, which has neither compound literals nor designated initialisers.
#include "triangle.wgsl.h"

#include <bindery/app.h>
#include <bindery/batch.h>
#include <cmath>

int main(int argc, char **argv) {
    static bd_pipeline pipeline;
    bd_app_desc app{};
    app.argc = argc;
    app.argv = argv;
    app.start = [](bd_gpu *gpu, void *) {
        bd_pipeline_desc desc{};
        desc.shader = &triangle_shader;
        pipeline = bd_pipeline_create(gpu, &desc);
        return pipeline.id != 0;
    };
    app.draw = [](bd_frame *frame, const bd_input *input, void *) {
        bd_pass_desc desc{};
        desc.clear = {0.3, 0.3, 0.3, 1};
        const triangle_Uniforms uniforms{
            {0.9f, 0.4f, 0.2f, 1}, {float(std::sin(input->time)) * 0.35f, 0}, {}};
        const bd_draw corners{3, 0};
        const bd_pass pass = bd_pass_begin(frame, &desc);
        bd_pass_set_pipeline(pass, pipeline);
        triangle_set_uniforms(pass, &uniforms);
        bd_pass_draw(pass, &corners);
        bd_pass_end(pass);
    };
    return bd_app_run(&app);
}
