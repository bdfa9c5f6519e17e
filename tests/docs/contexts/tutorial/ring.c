#include "triangle.wgsl.h"

#include <bindery/app.h>
#include <math.h>

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    (void)user;
    const bd_pass pass = bd_pass_begin(frame, &(bd_pass_desc){.clear = {0.3, 0.3, 0.3, 1}});
    bd_pass_set_pipeline(
        pass, bd_pipeline_create(bd_frame_gpu(frame), &(bd_pipeline_desc){.shader = &triangle_shader}));
#include "ring.inc"
    bd_pass_end(pass);
}

int main(int argc, char **argv) {
    return bd_app_run(&(bd_app_desc){.draw = draw, .argc = argc, .argv = argv});
}
