#include "cli/cover.h"

#include "base/memory.h"

void bd_add_cover_stage(bd_text *out, const bd_entry_point *fragment) {
    const bd_varying *inputs = fragment->inputs;
    const size_t count = fragment->input_count;
    bd_text_add(out, "\nstruct BinderyCover {\n    @builtin(position) position: vec4<f32>,\n");
    for (size_t i = 0; i < count; i++) {
        const bd_varying *input = &inputs[i];
        if (input->builtin)
            continue;
        bd_text_format(out, "    @location(%u) ", (unsigned)input->location);
        if (input->interpolation)
            bd_text_format(out, "@interpolate(%s, %s) ", input->interpolation,
                           input->sampling ? input->sampling : "");
        bd_text_format(out, "input%zu: %s,\n", i, input->type->name);
    }
    bd_text_add(out, "}\n\n@vertex\n"
                     "fn bindery_cover(@builtin(vertex_index) index: u32) -> BinderyCover {\n"
                     "    let uv = vec4<f32>(f32(index & 1u) * 2.0, f32(index & 2u), 0.0, 1.0);\n"
                     "    return BinderyCover(vec4<f32>(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0)");
    for (size_t i = 0; i < count; i++)
        if (!inputs[i].builtin)
            bd_text_format(out, ", %s(uv.%.*s)", inputs[i].type->name, (int)BD_MAX(inputs[i].type->count, 1),
                           "xyzw");
    bd_text_add(out, ");\n}\n");
}
