// The small state of a pass: viewport, scissor, constants, occlusion queries and labels.
#include "gpu/record.h"

#include <string.h>

void bd_pass_set_viewport(bd_pass pass, const bd_viewport *viewport) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (!gpu || !bd_accepts(gpu, viewport, __func__))
        return;
    const float x = viewport->x, y = viewport->y, width = viewport->width, height = viewport->height;
    const float nearest = viewport->depths ? viewport->depths[0] : 0,
                farthest = viewport->depths ? viewport->depths[1] : 1;
    const float size = (float)gpu->limits.maxTextureDimension2D, reach = 2 * size;
    // Written so that a NaN fails.
    if (width >= 0 && height >= 0 && width <= size && height <= size && x >= -reach && y >= -reach &&
        x + width <= reach - 1 && y + height <= reach - 1 && nearest >= 0 && nearest <= farthest &&
        farthest <= 1)
        memcpy(bd_pass_record(gpu, BD_COMMAND_VIEWPORT)->reals,
               (float[]){x, y, width, height, nearest, farthest}, 6 * sizeof x);
    else
        bd_raise_in_pass(
            gpu, BD_ERROR_OUT_OF_RANGE,
            "the viewport is %g x %g at (%g, %g) with depths %g to %g; its size must be from 0 to %g, "
            "its edges within %g of the origin, and its depths in order from 0 to 1",
            (double)width, (double)height, (double)x, (double)y, (double)nearest, (double)farthest,
            (double)size, (double)reach);
}

void bd_pass_set_scissor(bd_pass pass, bd_rectangle scissor) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (!gpu)
        return;
    // The size of an adopted pass's target is not known.
    const uint32_t width = gpu->pass.adopted ? UINT32_MAX : gpu->pass.targets.width;
    const uint32_t height = gpu->pass.adopted ? UINT32_MAX : gpu->pass.targets.height;
    uint32_t *numbers = bd_pass_record(gpu, BD_COMMAND_SCISSOR)->numbers;
    numbers[0] = BD_MIN(scissor.x, width);
    numbers[1] = BD_MIN(scissor.y, height);
    numbers[2] = BD_MIN(scissor.width, width - numbers[0]);
    numbers[3] = BD_MIN(scissor.height, height - numbers[1]);
}

void bd_pass_set_blend_constant(bd_pass pass, WGPUColor color) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    const float channels[] = {(float)color.r, (float)color.g, (float)color.b, (float)color.a};
    if (gpu)
        memcpy(bd_pass_record(gpu, BD_COMMAND_BLEND_CONSTANT)->reals, channels, sizeof channels);
}

void bd_pass_set_stencil_reference(bd_pass pass, uint32_t reference) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (gpu)
        bd_pass_record(gpu, BD_COMMAND_STENCIL_REFERENCE)->numbers[0] = reference;
}

void bd_pass_begin_occlusion(bd_pass handle, uint32_t query) {
    bd_gpu *gpu = bd_pass_enter_render(handle, __func__);
    if (!gpu)
        return;
    bd_pass_state *pass = &gpu->pass;
    if (!pass->occlusion.object || pass->occlusion.object->id != pass->occlusion.id) {
        bd_raise_in_pass(gpu, BD_ERROR_QUERY,
                         "it has no query set for query %u; set .occlusion in bd_pass_desc", query);
    } else if (pass->in_query) {
        bd_raise_in_pass(gpu, BD_ERROR_UNBALANCED,
                         "query %u began inside another; call bd_pass_end_occlusion first", query);
    } else if (bd_queries_claim(gpu, (bd_queries_object *)pass->occlusion.object, WGPUQueryType_Occlusion,
                                query, 1)) {
        bd_pass_record(gpu, BD_COMMAND_BEGIN_OCCLUSION)->numbers[0] = query;
        pass->in_query = true;
    }
}

void bd_pass_end_occlusion(bd_pass pass) {
    bd_gpu *gpu = bd_pass_enter_render(pass, __func__);
    if (gpu && (gpu->pass.in_query || bd_raise_in_pass(gpu, BD_ERROR_UNBALANCED,
                                                       "bd_pass_end_occlusion came with no query open; call "
                                                       "bd_pass_begin_occlusion first"))) {
        bd_pass_record(gpu, BD_COMMAND_END_OCCLUSION);
        gpu->pass.in_query = false;
    }
}

void bd_pass_push_label(bd_pass pass, const char *label) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    if (!gpu)
        return;
    char copy[BD_LABEL_SIZE];
    bd_label_copy(copy, label);
    bd_pass_record(gpu, BD_COMMAND_PUSH_LABEL)->offset = bd_recording_store(gpu, copy, strlen(copy) + 1);
    gpu->pass.label_depth++;
}

void bd_pass_pop_label(bd_pass pass) {
    bd_gpu *gpu = bd_pass_enter(pass, __func__);
    if (gpu &&
        (gpu->pass.label_depth > 0 ||
         bd_raise_in_pass(gpu, BD_ERROR_UNBALANCED,
                          "bd_pass_pop_label came with no label pushed; call bd_pass_push_label first"))) {
        bd_pass_record(gpu, BD_COMMAND_POP_LABEL);
        gpu->pass.label_depth--;
    }
}
