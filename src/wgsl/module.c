// Runs the steps that make a module.
#include "wgsl/extensions.h"

static void build(bd_front *front, const bd_module_desc *desc) {
    bd_compose(front, desc);
    bd_lex(front);
    bd_parse(front);
    if (bd_amend(front, desc)) {
        bd_lex(front);
        bd_parse(front);
    }
    bd_reflect_extensions(front);
    bd_bind(front);
    bd_resolve(front);
    bd_reflect(front);
    bd_trace_usage(front);
}

static bool try_build(bd_front *front, const bd_module_desc *desc) {
    if (setjmp(front->escape))
        return false;
    build(front, desc);
    return true;
}

bd_module *bd_module_create(const bd_module_desc *desc) {
    bd_front *front = bd_front_create(&desc->allocator, desc->source_size > 0 ? desc->source_size : 2048);
    if (!front)
        return NULL;
    bd_module *module = &front->module;
    module->valid = try_build(front, desc);
    if (front->out_of_memory) {
        bd_module_destroy(module);
        return NULL;
    }
    if (!module->valid)
        *module = (bd_module){
            .name = module->name, .files = module->files, .file_count = module->file_count, .source = ""};
    module->diagnostics = front->diagnostics.items;
    module->diagnostic_count = front->diagnostics.count;
    return module;
}
