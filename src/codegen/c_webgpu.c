// What `--emit webgpu` adds: functions that make layouts and bind groups on bare webgpu.h.
//
// They clear a descriptor and then assign its fields. That is the one way to fill it that suits C,
// C++17, and each version of webgpu.h.
#include "codegen/writer.h"

#include "base/memory.h"

#include <bindery/vertex.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 8 }; // No WebGPU device has more.

// The stable webgpu.h defines this, and wgpu-native 27's does not.
#define STABLE_HEADER "WGPU_TRUE"

static const struct {
    const char *vertex_format, *sample_type;
} scalars[] = {
    [BD_SCALAR_I32] = {"Sint32", "Sint"},
    [BD_SCALAR_U32] = {"Uint32", "Uint"},
    [BD_SCALAR_F32] = {"Float32", "Float"},
    [BD_SCALAR_F16] = {"Float16", "Float"},
};

static const char *const dimension_names[] = {
    [BD_DIMENSION_1D] = "1D",
    [BD_DIMENSION_2D] = "2D",
    [BD_DIMENSION_2D_ARRAY] = "2DArray",
    [BD_DIMENSION_CUBE] = "Cube",
    [BD_DIMENSION_CUBE_ARRAY] = "CubeArray",
    [BD_DIMENSION_3D] = "3D",
};

static const char *const access_names[] = {
    [BD_ACCESS_READ] = "ReadOnly", [BD_ACCESS_WRITE] = "WriteOnly", [BD_ACCESS_READ_WRITE] = "ReadWrite"};

static void put_descriptor(bd_writer *writer, const char *type, const char *label) {
    BD_PUT(writer,
           "    %s descriptor;\n    memset(&descriptor, 0, sizeof descriptor);\n    descriptor.label.data = ",
           type);
    bd_add_c_string(writer->out, label);
    BD_PUT(writer, ";\n    descriptor.label.length = WGPU_STRLEN;\n");
}

void bd_put_module_function(bd_writer *writer, const char *source) {
    BD_PUT(writer, "\nstatic inline WGPUShaderModule %s(WGPUDevice device) {\n",
           bd_claim(writer, "create_module"));
    BD_PUT(writer,
           "    WGPUShaderSourceWGSL wgsl;\n"
           "    memset(&wgsl, 0, sizeof wgsl);\n"
           "    wgsl.chain.sType = WGPUSType_ShaderSourceWGSL;\n"
           "    wgsl.code.data = %s;\n"
           "    wgsl.code.length = sizeof %s - 1;\n",
           source, source);
    put_descriptor(writer, "WGPUShaderModuleDescriptor", bd_os_file_name(writer->module->name));
    BD_PUT(writer, "    descriptor.nextInChain = &wgsl.chain;\n    return "
                   "wgpuDeviceCreateShaderModule(device, &descriptor);\n}\n");
}

void bd_put_vertex_layout(bd_writer *writer, const bd_item *item) {
    const bd_entry_point *entry_point = item->entry_point;
    uint32_t *offsets =
        item->c_name ? bd_writer_take(writer, entry_point->input_count, sizeof *offsets) : NULL;
    if (!offsets)
        return;
    bd_vertex_pack(entry_point, offsets);
    size_t count = 0;
    for (size_t i = 0; i < entry_point->input_count; i++)
        count += !entry_point->inputs[i].builtin;

    const char *total = bd_claim(writer, "%s_ATTRIBUTES", item->name);
    BD_PUT(writer, "\n#define %s %zu\n", total, count);
    BD_PUT(writer, "\n// The layout of a buffer of %s. It points to `attributes`, which this fills.\n",
           item->c_name);
    BD_PUT(writer, "static inline WGPUVertexBufferLayout %s(\n    WGPUVertexAttribute attributes[%s]) {\n",
           bd_claim(writer, "%s_vertex_layout", item->name), total);
    BD_PUT(writer, "    memset(attributes, 0, %s * sizeof *attributes);\n", total);
    for (size_t i = 0, index = 0; i < entry_point->input_count; i++) {
        const bd_varying *input = &entry_point->inputs[i];
        if (input->builtin)
            continue;
        const bd_type *type = input->type;
        BD_PUT(writer, "    attributes[%zu].shaderLocation = %" PRIu32 "; // %s\n", index, input->location,
               input->name);
        BD_PUT(writer, "    attributes[%zu].offset = %" PRIu32 ";\n", index, offsets[i]);
        BD_PUT(writer, "    attributes[%zu].format = WGPUVertexFormat_%s", index,
               scalars[type->scalar].vertex_format);
        if (type->kind == BD_TYPE_VECTOR)
            BD_PUT(writer, "x%" PRIu32, type->scalar == BD_SCALAR_F16 && type->count == 3 ? 4 : type->count);
        BD_PUT(writer, ";\n");
        index++;
    }
    BD_PUT(writer,
           "    WGPUVertexBufferLayout layout;\n"
           "    memset(&layout, 0, sizeof layout);\n"
           "    layout.stepMode = WGPUVertexStepMode_Vertex;\n"
           "    layout.arrayStride = sizeof(%s);\n"
           "    layout.attributeCount = %s;\n"
           "    layout.attributes = attributes;\n"
           "    return layout;\n"
           "}\n",
           item->c_name, total);
}

// ---- What a pipeline uses ----------------------------------------------------------------------

// The binding comes first, so that bd_compare_slots can order these too.
typedef struct use {
    const bd_binding *binding;
    uint32_t stages;
    bool sampled;       // A texture that some call pairs with a sampler.
    bool cannot_filter; // A sampler that some call pairs with a depth or integer texture.
} use;

// The bindings that one pipeline layout serves.
typedef struct pipeline {
    const char *stem; // Starts its names after the prefix: "", or an entry point's name and `_`.
    BD_ARRAY(use) uses;
    uint32_t immediate_size;
} pipeline;

int bd_compare_slots(const void *first, const void *second) {
    const bd_binding *a = *(const bd_binding *const *)first, *b = *(const bd_binding *const *)second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->place.offset > b->place.offset) - (a->place.offset < b->place.offset);
}

static void add_use(bd_writer *writer, pipeline *layout, use used) {
    if (!BD_ARRAY_PUSH(&writer->arena.allocator, layout->uses, used))
        writer->out->failed = true;
}

static void add_entry_point(bd_writer *writer, pipeline *layout, const bd_entry_point *entry_point) {
    for (size_t i = 0; i < entry_point->binding_count; i++)
        add_use(writer, layout, (use){.binding = entry_point->bindings[i], .stages = entry_point->stage});
    for (size_t i = 0; i < entry_point->sampling_count; i++) {
        const bd_sampling *pair = &entry_point->samplings[i];
        const bd_type *texture = pair->texture->type;
        const bool filterable = texture->texture.kind != BD_TEXTURE_DEPTH &&
                                texture->scalar != BD_SCALAR_I32 && texture->scalar != BD_SCALAR_U32;
        add_use(writer, layout, (use){.binding = pair->texture, .sampled = true});
        add_use(writer, layout, (use){.binding = pair->sampler, .cannot_filter = !filterable});
    }
    if (entry_point->immediate)
        layout->immediate_size =
            BD_MAX(layout->immediate_size, (uint32_t)bd_round_up(entry_point->immediate->min_size, 4));
}

// Leaves one use for each variable, in the order of their slots. False if two of them share a slot.
static bool merge_uses(pipeline *layout) {
    use *uses = layout->uses.items;
    if (layout->uses.count == 0)
        return true;
    qsort(uses, layout->uses.count, sizeof *uses, bd_compare_slots);
    bool distinct = true;
    use *last = uses;
    for (size_t i = 1; i < layout->uses.count; i++) {
        if (uses[i].binding == last->binding) {
            last->stages |= uses[i].stages;
            last->sampled |= uses[i].sampled;
            last->cannot_filter |= uses[i].cannot_filter;
        } else {
            distinct &= uses[i].binding->group != last->binding->group ||
                        uses[i].binding->binding != last->binding->binding;
            *++last = uses[i];
        }
    }
    layout->uses.count = (size_t)(last - uses) + 1;
    return distinct;
}

// ---- Layouts and bind groups -------------------------------------------------------------------

// WGSL's `rg11b10ufloat` is RG11B10Ufloat: the channels in upper case, and then a word.
static void put_storage_format(bd_writer *writer, size_t index, const char *format) {
    const bool only_in_stable = strstr(format, "16unorm") || strstr(format, "16snorm");
    size_t word = strlen(format);
    while (word > 0 && !isdigit((unsigned char)format[word - 1]))
        word--;
    BD_PUT(writer, "%s    entries[%zu].storageTexture.format = WGPUTextureFormat_",
           only_in_stable ? "#ifdef " STABLE_HEADER " // Older headers lack this format.\n" : "", index);
    for (size_t i = 0; format[i]; i++)
        BD_PUT(writer, "%c", i <= word ? toupper((unsigned char)format[i]) : format[i]);
    BD_PUT(writer, ";\n%s", only_in_stable ? "#endif\n" : "");
}

static void put_texture_entry(bd_writer *writer, size_t index, const use *used) {
    const bd_type *type = used->binding->type;
    const char *dimension = dimension_names[type->texture.dimension];
    if (type->texture.kind == BD_TEXTURE_STORAGE) {
        BD_PUT(writer, "    entries[%zu].storageTexture.access = WGPUStorageTextureAccess_%s;\n", index,
               access_names[type->texture.access]);
        put_storage_format(writer, index, type->texture.format);
        BD_PUT(writer, "    entries[%zu].storageTexture.viewDimension = WGPUTextureViewDimension_%s;\n",
               index, dimension);
        return;
    }
    const char *sample_type = "Depth";
    if (type->texture.kind != BD_TEXTURE_DEPTH)
        sample_type = type->scalar == BD_SCALAR_F32 && (!used->sampled || type->texture.multisampled)
                          ? "UnfilterableFloat"
                          : scalars[type->scalar].sample_type;
    BD_PUT(writer, "    entries[%zu].texture.sampleType = WGPUTextureSampleType_%s;\n", index, sample_type);
    BD_PUT(writer, "    entries[%zu].texture.viewDimension = WGPUTextureViewDimension_%s;\n", index,
           dimension);
    if (type->texture.multisampled)
        BD_PUT(writer, "    entries[%zu].texture.multisampled = true;\n", index);
}

static void put_layout_entry(bd_writer *writer, size_t index, const use *used) {
    static const char *const stage_names[] = {"Vertex", "Fragment", "Compute"};
    const bd_binding *binding = used->binding;
    const bd_type *type = binding->type;
    BD_PUT(writer, "    entries[%zu].binding = %" PRIu32 "; // %s\n    entries[%zu].visibility =", index,
           binding->binding, binding->name, index);
    for (uint32_t bit = 0; bit < BD_COUNT(stage_names); bit++)
        if (used->stages >> bit & 1)
            BD_PUT(writer, "%s WGPUShaderStage_%s", used->stages & ((1U << bit) - 1) ? " |" : "",
                   stage_names[bit]);
    BD_PUT(writer, ";\n");

    if (binding->space != BD_SPACE_HANDLE) {
        BD_PUT(writer, "    entries[%zu].buffer.type = WGPUBufferBindingType_%s;\n", index,
               binding->space == BD_SPACE_UNIFORM  ? "Uniform"
               : binding->access == BD_ACCESS_READ ? "ReadOnlyStorage"
                                                   : "Storage");
        BD_PUT(writer, "    entries[%zu].buffer.minBindingSize = %" PRIu32 ";\n", index, binding->min_size);
    } else if (type->kind == BD_TYPE_SAMPLER) {
        BD_PUT(writer, "    entries[%zu].sampler.type = WGPUSamplerBindingType_%s;\n", index,
               type->comparison      ? "Comparison"
               : used->cannot_filter ? "NonFiltering"
                                     : "Filtering");
    } else if (type->kind == BD_TYPE_TEXTURE && type->texture.kind != BD_TEXTURE_EXTERNAL) {
        put_texture_entry(writer, index, used);
    } else {
        BD_PUT(writer, "    // Chain your implementation's description of %s here.\n", type->name);
    }
}

// Returns the name of the function that creates the layout.
static const char *put_group_layout(bd_writer *writer, const char *stem, uint32_t group, const use *uses,
                                    size_t count) {
    const char *describe = NULL, *total = NULL;
    if (count > 0) {
        total = bd_claim(writer, "%sGROUP%" PRIu32 "_ENTRIES", stem, group);
        describe = bd_claim(writer, "%sdescribe_group%" PRIu32, stem, group);
        BD_PUT(writer, "\n#define %s %zu\n", total, count);
        BD_PUT(writer, "\nstatic inline void %s(WGPUBindGroupLayoutEntry entries[%s]) {\n", describe, total);
        BD_PUT(writer, "    memset(entries, 0, %s * sizeof *entries);\n", total);
        for (size_t i = 0; i < count && !writer->out->failed; i++)
            put_layout_entry(writer, i, &uses[i]);
        BD_PUT(writer, "}\n\n");
    } else {
        BD_PUT(writer,
               "\n// No entry point uses @group(%" PRIu32 "), but a pass must still set an empty one.\n",
               group);
    }
    const char *create = bd_claim(writer, "%screate_group%" PRIu32 "_layout", stem, group);
    BD_PUT(writer, "static inline WGPUBindGroupLayout %s(WGPUDevice device) {\n", create);
    if (count > 0)
        BD_PUT(writer, "    WGPUBindGroupLayoutEntry entries[%s];\n    %s(entries);\n", total, describe);
    put_descriptor(writer, "WGPUBindGroupLayoutDescriptor",
                   bd_string(writer, "%s %sgroup %" PRIu32, writer->prefix, stem, group));
    if (count > 0)
        BD_PUT(writer, "    descriptor.entryCount = %s;\n    descriptor.entries = entries;\n", total);
    BD_PUT(writer, "    return wgpuDeviceCreateBindGroupLayout(device, &descriptor);\n}\n");
    return create;
}

static void put_resources(bd_writer *writer, const char *name, const use *uses, const char **members,
                          size_t count) {
    BD_PUT(writer, "\ntypedef struct %s {\n", name);
    for (size_t i = 0; i < count; i++) {
        const bd_binding *binding = uses[i].binding;
        BD_PUT(writer, "    %s %s;\n",
               binding->space != BD_SPACE_HANDLE        ? "bd_webgpu_range"
               : binding->type->kind == BD_TYPE_SAMPLER ? "WGPUSampler"
                                                        : "WGPUTextureView",
               members[i]);
    }
    BD_PUT(writer, "} %s;\n", name);
}

static void put_group_entry(bd_writer *writer, size_t index, const bd_binding *binding, const char *member) {
    BD_PUT(writer, "    entries[%zu].binding = %" PRIu32 ";\n", index, binding->binding);
    if (binding->space == BD_SPACE_HANDLE) {
        BD_PUT(writer, "    entries[%zu].%s = resources->%s;\n", index,
               binding->type->kind == BD_TYPE_SAMPLER ? "sampler" : "textureView", member);
        return;
    }
    BD_PUT(writer, "    entries[%zu].buffer = resources->%s.buffer;\n", index, member);
    BD_PUT(writer, "    entries[%zu].offset = resources->%s.offset;\n", index, member);
    BD_PUT(writer, "    entries[%zu].size = resources->%s.size ? resources->%s.size : ", index, member,
           member);
    if (binding->type->runtime_sized)
        BD_PUT(writer, "WGPU_WHOLE_SIZE;\n");
    else
        BD_PUT(writer, "%" PRIu64 ";\n",
               bd_round_up(binding->min_size, binding->space == BD_SPACE_STORAGE ? 4 : 1));
}

static void put_bind_group(bd_writer *writer, const char *stem, uint32_t group, const use *uses,
                           size_t count) {
    const char *resources = count > 0 ? bd_claim(writer, "%sgroup%" PRIu32 "_resources", stem, group) : NULL;
    const char **members = bd_writer_take(writer, count, sizeof *members);
    if (!members)
        return;
    for (size_t i = 0; i < count; i++)
        members[i] = uses[i].binding->name;
    if (count > 0) {
        bd_claim_members(writer, members, count);
        put_resources(writer, resources, uses, members, count);
    }
    BD_PUT(writer, "\nstatic inline WGPUBindGroup %s(\n    WGPUDevice device, WGPUBindGroupLayout layout",
           bd_claim(writer, "%screate_bind_group%" PRIu32, stem, group));
    if (count > 0)
        BD_PUT(writer,
               ", const %s *resources) {\n    WGPUBindGroupEntry entries[%zu];\n    memset(entries, 0, "
               "sizeof entries);\n",
               resources, count);
    else
        BD_PUT(writer, ") {\n");
    for (size_t i = 0; i < count && !writer->out->failed; i++)
        put_group_entry(writer, i, uses[i].binding, members[i]);
    put_descriptor(writer, "WGPUBindGroupDescriptor",
                   bd_string(writer, "%s %sgroup %" PRIu32, writer->prefix, stem, group));
    BD_PUT(writer, "    descriptor.layout = layout;\n");
    if (count > 0)
        BD_PUT(writer, "    descriptor.entryCount = %zu;\n    descriptor.entries = entries;\n", count);
    BD_PUT(writer, "    return wgpuDeviceCreateBindGroup(device, &descriptor);\n}\n");
}

static void put_pipeline_layout(bd_writer *writer, const pipeline *layout, const char *const *creators,
                                uint32_t count) {
    const bool immediates = layout->immediate_size > 0;
    BD_PUT(writer, "\n%sstatic inline WGPUPipelineLayout %s(WGPUDevice device%s) {\n",
           immediates ? "// For its immediates, wgpu-native 27 needs a WGPUPipelineLayoutExtras in `chain`. "
                        "Elsewhere pass NULL.\n"
                      : "",
           bd_claim(writer, "%screate_pipeline_layout", layout->stem),
           immediates ? ", WGPUChainedStruct *chain" : "");
    if (count > 0) {
        BD_PUT(writer, "    const WGPUBindGroupLayout groups[] = {\n");
        for (uint32_t group = 0; group < count; group++)
            BD_PUT(writer, "        %s(device),\n", creators[group]);
        BD_PUT(writer, "    };\n");
    }
    put_descriptor(writer, "WGPUPipelineLayoutDescriptor", writer->prefix);
    if (count > 0)
        BD_PUT(writer,
               "    descriptor.bindGroupLayoutCount = %" PRIu32
               ";\n    descriptor.bindGroupLayouts = groups;\n",
               count);
    if (immediates)
        BD_PUT(writer,
               "    descriptor.nextInChain = chain;\n#ifdef " STABLE_HEADER
               "\n    descriptor.immediateSize = %" PRIu32 ";\n#endif\n",
               layout->immediate_size);
    BD_PUT(writer, "    %s wgpuDeviceCreatePipelineLayout(device, &descriptor);\n",
           count > 0 ? "WGPUPipelineLayout layout =" : "return");
    for (uint32_t group = 0; group < count; group++)
        BD_PUT(writer, "    wgpuBindGroupLayoutRelease(groups[%" PRIu32 "]);\n", group);
    BD_PUT(writer, "%s}\n", count > 0 ? "    return layout;\n" : "");
}

static void put_pipeline(bd_writer *writer, const pipeline *layout) {
    const use *uses = layout->uses.items;
    const size_t count = layout->uses.count;
    const uint32_t last = count > 0 ? uses[count - 1].binding->group : 0;
    if (last >= MOST_GROUPS) {
        BD_PUT(writer, "\n// There are no layouts, because no device has a @group(%" PRIu32 ").\n", last);
        return;
    }
    const char *creators[MOST_GROUPS];
    uint32_t group = 0;
    for (size_t first = 0, end = 0; first < count; first = end, group++) {
        while (end < count && uses[end].binding->group == group)
            end++;
        creators[group] = put_group_layout(writer, layout->stem, group, uses + first, end - first);
        put_bind_group(writer, layout->stem, group, uses + first, end - first);
    }
    put_pipeline_layout(writer, layout, creators, group);
}

// The module's only vertex entry point, which is what each fragment entry point must go with.
static const bd_entry_point *only_vertex_stage(const bd_module *module) {
    const bd_entry_point *found = NULL;
    for (size_t i = 0; i < module->entry_point_count; i++) {
        if (module->entry_points[i].stage == BD_STAGE_VERTEX) {
            if (found)
                return NULL;
            found = &module->entry_points[i];
        }
    }
    return found;
}

// Starts again from one entry point and its partner, which may be NULL.
static bool gather(bd_writer *writer, pipeline *layout, const bd_entry_point *entry_point,
                   const bd_entry_point *partner) {
    layout->uses.count = layout->immediate_size = 0;
    add_entry_point(writer, layout, entry_point);
    if (partner)
        add_entry_point(writer, layout, partner);
    return merge_uses(layout);
}

static void put_pipeline_per_entry_point(bd_writer *writer, pipeline *layout) {
    const bd_module *module = writer->module;
    const bd_entry_point *vertex = only_vertex_stage(module);
    BD_PUT(writer,
           "\n// Entry points put different variables in one slot, so each has layouts of its own.\n");
    for (size_t i = 0; i < module->entry_point_count && !writer->out->failed; i++) {
        const bd_entry_point *entry_point = &module->entry_points[i];
        const bool paired =
            vertex && entry_point->stage == BD_STAGE_FRAGMENT && gather(writer, layout, entry_point, vertex);
        if (!paired)
            gather(writer, layout, entry_point, NULL);
        BD_PUT(writer, "\n// For `%s%s%s`.\n", paired ? vertex->name : "", paired ? "` with `" : "",
               entry_point->name);
        layout->stem = bd_string(writer, "%s_", entry_point->name);
        put_pipeline(writer, layout);
    }
}

void bd_put_layouts(bd_writer *writer) {
    const bd_module *module = writer->module;
    pipeline layout = {.stem = ""};
    for (size_t i = 0; i < module->entry_point_count && !writer->out->failed; i++) {
        add_entry_point(writer, &layout, &module->entry_points[i]);
        // Merging now and then keeps the list within a few times the number of variables.
        if (layout.uses.count > 4 * module->binding_count)
            merge_uses(&layout);
    }
    if (!merge_uses(&layout))
        put_pipeline_per_entry_point(writer, &layout);
    else if (module->entry_point_count > 0)
        put_pipeline(writer, &layout);
    BD_ARRAY_FREE(&writer->arena.allocator, layout.uses);
}

void bd_add_webgpu_range(bd_text *out) {
    bd_text_add(
        out, "\n#ifndef BD_WEBGPU_RANGE_DEFINED\n"
             "#define BD_WEBGPU_RANGE_DEFINED\n"
             "typedef struct bd_webgpu_range {\n"
             "    WGPUBuffer buffer;\n"
             "    uint64_t offset;\n"
             "    uint64_t size; // 0 means the variable's size, or for a runtime-sized one all the rest.\n"
             "} bd_webgpu_range;\n"
             "#endif\n");
}
