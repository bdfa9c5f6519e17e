// Warnings about what passes the limits that a WebGPU device has by default.
#include "wgsl/review.h"

typedef enum limit_id {
    UNIFORM_BUFFERS,
    STORAGE_BUFFERS,
    SAMPLED_TEXTURES,
    STORAGE_TEXTURES,
    SAMPLERS,
    BINDING_KIND_COUNT,
    GROUPS = BINDING_KIND_COUNT,
    BINDINGS,
    UNIFORM_SIZE,
    STORAGE_SIZE,
    IMMEDIATE_SIZE,
    VERTEX_ATTRIBUTES,
    VARYINGS,
    COLOR_ATTACHMENTS,
    WORKGROUP_X,
    WORKGROUP_Y,
    WORKGROUP_Z,
    INVOCATIONS,
    WORKGROUP_STORAGE,
} limit_id;

static const struct {
    const char *name;
    uint32_t most;
    const char *unit, *mend;
} limits[] = {
    [UNIFORM_BUFFERS] = {"maxUniformBuffersPerShaderStage", 12, "uniforms", "join some in a struct"},
    [STORAGE_BUFFERS] = {"maxStorageBuffersPerShaderStage", 8, "storage buffers", "join some"},
    [SAMPLED_TEXTURES] = {"maxSampledTexturesPerShaderStage", 16, "sampled textures", "use a texture array"},
    [STORAGE_TEXTURES] = {"maxStorageTexturesPerShaderStage", 4, "storage textures", "use a texture array"},
    [SAMPLERS] = {"maxSamplersPerShaderStage", 16, "samplers", "share some"},
    [GROUPS] = {"maxBindGroups", 4, "groups", "use @group(0) to @group(3)"},
    [BINDINGS] = {"maxBindingsPerBindGroup", 1000, "binding numbers", "use a lower @binding"},
    [UNIFORM_SIZE] = {"maxUniformBufferBindingSize", 65536, "bytes", "use var<storage>"},
    [STORAGE_SIZE] = {"maxStorageBufferBindingSize", 128 << 20, "bytes", "split it"},
    [IMMEDIATE_SIZE] = {"maxImmediateSize", 64, "bytes", "use var<uniform>"},
    [VERTEX_ATTRIBUTES] = {"maxVertexAttributes", 16, "locations", "use a lower @location"},
    [VARYINGS] = {"maxInterStageShaderVariables", 16, "locations", "use a lower @location"},
    [COLOR_ATTACHMENTS] = {"maxColorAttachments", 8, "locations", "use a lower @location"},
    [WORKGROUP_X] = {"maxComputeWorkgroupSizeX", 256, "invocations in x", "use a smaller @workgroup_size"},
    [WORKGROUP_Y] = {"maxComputeWorkgroupSizeY", 256, "invocations in y", "use a smaller @workgroup_size"},
    [WORKGROUP_Z] = {"maxComputeWorkgroupSizeZ", 64, "invocations in z", "use a smaller @workgroup_size"},
    [INVOCATIONS] = {"maxComputeInvocationsPerWorkgroup", 256, "invocations",
                     "use a smaller @workgroup_size"},
    [WORKGROUP_STORAGE] = {"maxComputeWorkgroupStorageSize", 16384, "bytes of var<workgroup>", "use less"},
};

static void check(bd_reviewer *reviewer, limit_id limit, uint64_t needed, const char *name, bd_place place) {
    if (needed > limits[limit].most)
        bd_review_warn(reviewer, place.offset,
                       "'%s' needs %llu %s, but the default limit %s is %u; %s, or ask the device for more",
                       name, (unsigned long long)needed, limits[limit].unit, limits[limit].name,
                       (unsigned)limits[limit].most, limits[limit].mend);
}

static limit_id kind_of(const bd_binding *binding) {
    if (binding->space != BD_SPACE_HANDLE)
        return binding->space == BD_SPACE_UNIFORM ? UNIFORM_BUFFERS : STORAGE_BUFFERS;
    if (binding->type->kind == BD_TYPE_SAMPLER)
        return SAMPLERS;
    return binding->type->texture.kind == BD_TEXTURE_STORAGE ? STORAGE_TEXTURES : SAMPLED_TEXTURES;
}

static void check_locations(bd_reviewer *reviewer, limit_id limit, const bd_entry_point *entry_point,
                            const bd_varying *varyings, size_t count) {
    for (const bd_varying *varying = varyings; varying < varyings + count; varying++)
        check(reviewer, limit, varying->location + UINT64_C(1),
              *varying->name ? varying->name : entry_point->name, varying->place);
}

static void check_entry_point(bd_reviewer *reviewer, const bd_declaration *function) {
    const bd_entry_point *entry_point = function->routine->entry_point;
    uint64_t counts[BINDING_KIND_COUNT] = {0}, invocations = 1;
    for (size_t i = 0; i < entry_point->binding_count; i++)
        counts[kind_of(entry_point->bindings[i])]++;
    for (limit_id kind = 0; kind < BINDING_KIND_COUNT; kind++)
        check(reviewer, kind, counts[kind], entry_point->name, entry_point->place);
    const bool vertex = entry_point->stage == BD_STAGE_VERTEX;
    check_locations(reviewer, vertex ? VERTEX_ATTRIBUTES : VARYINGS, entry_point, entry_point->inputs,
                    entry_point->input_count);
    check_locations(reviewer, vertex ? VARYINGS : COLOR_ATTACHMENTS, entry_point, entry_point->outputs,
                    entry_point->output_count);
    for (limit_id axis = WORKGROUP_X; axis <= WORKGROUP_Z; axis++) {
        check(reviewer, axis, entry_point->workgroup_size[axis - WORKGROUP_X], entry_point->name,
              entry_point->place);
        invocations *= entry_point->workgroup_size[axis - WORKGROUP_X];
    }
    check(reviewer, INVOCATIONS, invocations, entry_point->name, entry_point->place);
    check(reviewer, WORKGROUP_STORAGE, function->routine->workgroup_bytes, entry_point->name,
          entry_point->place);
}

void bd_review_limits(bd_reviewer *reviewer) {
    static const limit_id sizes[] = {[BD_SPACE_UNIFORM] = UNIFORM_SIZE,
                                     [BD_SPACE_STORAGE] = STORAGE_SIZE,
                                     [BD_SPACE_HANDLE] = STORAGE_SIZE,
                                     [BD_SPACE_IMMEDIATE] = IMMEDIATE_SIZE};
    const bd_front *front = reviewer->front;
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        const bd_declaration *declaration = front->declarations[i];
        const bd_binding *binding =
            declaration->kind == BD_DECLARATION_VAR ? declaration->definition->binding : NULL;
        if (binding) {
            check(reviewer, GROUPS, binding->group + UINT64_C(1), binding->name, binding->place);
            check(reviewer, BINDINGS, binding->binding + UINT64_C(1), binding->name, binding->place);
            check(reviewer, sizes[binding->space], binding->min_size, binding->name, binding->place);
        } else if (declaration->stage) {
            check_entry_point(reviewer, declaration);
        }
    }
}
