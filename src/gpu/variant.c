// Compiling a variant: the rewritten shader, with the records in place of the uniforms that they hold.
#include "gpu/device.h"

#include <string.h>

// The last of the chosen uniforms gives its slot to the records, so that earlier groups keep their layouts.
static size_t list_keys(const bd_batcher *batcher, uint32_t candidates, uint64_t *keys) {
    size_t count = 0;
    for (size_t i = batcher->candidate_count; i-- > 0;)
        if (candidates >> i & 1)
            keys[count++] = batcher->candidates[i].lane->slot.key;
    return count;
}

// A fetching variant's buffers follow all that the pipeline has in the records' group.
static const bd_need *last_beside_records(const bd_build *build, uint64_t key) {
    const bd_need *need = build->needs;
    while (need->binding->key != key)
        need++;
    while (need + 1 < build->needs + build->need_count && need[1].binding->group == need->binding->group)
        need++;
    return need;
}

static bd_need fetched_need(bd_gpu *gpu, const bd_need *last, uint32_t index) {
    bd_need need = *last;
    need.entry = (bd_layout_entry){.lane = &gpu->pass.fetched[index],
                                   .kind = BD_KIND_BUFFER,
                                   .use = BD_USE_READ,
                                   .raw = {.binding = last->binding->binding + 1 + index,
                                           .visibility = WGPUShaderStage_Vertex,
                                           .buffer.type = WGPUBufferBindingType_ReadOnlyStorage}};
    return need;
}

static size_t list_needs(bd_gpu *gpu, const bd_build *build, const bd_batch *batch, const uint64_t *keys,
                         size_t key_count, bool fetches, bd_need *needs) {
    const bd_need *last = fetches ? last_beside_records(build, keys[0]) : NULL;
    size_t count = 0;
    for (const bd_need *need = build->needs; need < build->needs + build->need_count; need++) {
        size_t key = 0;
        while (key < key_count && keys[key] != need->binding->key)
            key++;
        if (key == 0 || key == key_count)
            needs[count++] = *need;
        if (key == 0) {
            bd_layout_entry *entry = &needs[count - 1].entry;
            entry->lane = &gpu->pass.records;
            entry->raw.buffer = (WGPUBufferBindingLayout){.type = WGPUBufferBindingType_ReadOnlyStorage,
                                                          .minBindingSize = batch->stride};
            entry->raw.visibility = (batch->stages & BD_STAGE_VERTEX ? WGPUShaderStage_Vertex : 0) |
                                    (batch->stages & BD_STAGE_FRAGMENT ? WGPUShaderStage_Fragment : 0);
        }
        for (uint32_t i = 0; need == last && i < BD_BATCH_FETCH_BUFFERS; i++)
            needs[count++] = fetched_need(gpu, last, i);
    }
    return count;
}

static bool compile(bd_gpu *gpu, bd_build *build, const bd_batch *batch, const uint64_t *keys,
                    size_t key_count, bd_variant *variant) {
    bd_need *needs = BD_BUILD_NEW(gpu, build, bd_need, build->need_count + BD_BATCH_FETCH_BUFFERS);
    if (!needs)
        return false;
    const bool two_modules = batch->fragment_source && batch->fragment_source != batch->vertex_source;
    WGPUShaderModule modules[BD_STAGE_COUNT];
    bd_guard_begin(gpu);
    modules[BD_FIRST_STAGE] = bd_create_wgsl_module(gpu->device, build->label, batch->vertex_source);
    modules[BD_FRAGMENT_STAGE] =
        two_modules ? bd_create_wgsl_module(gpu->device, build->label, batch->fragment_source)
                    : modules[BD_FIRST_STAGE];
    const bool compiled =
        bd_guard_passed(gpu, "the batched shader of", build->label) &&
        bd_plan_create(gpu, build, needs,
                       list_needs(gpu, build, batch, keys, key_count, variant->plan.fetches, needs), modules,
                       &variant->plan);
    gpu->stats.variants_compiled++;
    wgpuShaderModuleRelease(modules[BD_FIRST_STAGE]);
    if (two_modules)
        wgpuShaderModuleRelease(modules[BD_FRAGMENT_STAGE]);

    variant->stride = batch->stride;
    variant->has_first_instance = batch->has_first_instance;
    variant->first_instance_offset = batch->first_instance_offset;
    for (size_t i = build->batcher.candidate_count, key = 0; i-- > 0;)
        if (variant->candidates >> i & 1)
            variant->offsets[i] = batch->offsets[key++];
    return compiled;
}

static bool describe_fetch(bd_gpu *gpu, bd_build *build, bd_variant_kind kind, uint64_t key,
                           bd_batch_fetch *fetch, bd_message *why) {
    bd_batch_attribute *attributes =
        BD_ARENA_NEW(&build->arena, bd_batch_attribute, build->entry_points[BD_FIRST_STAGE]->input_count + 1);
    const WGPUVertexState *vertex = &build->render.vertex;
    *fetch = (bd_batch_fetch){.binding = last_beside_records(build, key)->binding->binding + 1,
                              .stride = vertex->bufferCount ? (uint32_t)vertex->buffers->arrayStride : 0,
                              .index_size = (kind - BD_VARIANT_FETCHING) * 2,
                              .attributes = attributes};
    return (attributes && bd_fetch_describe(build, attributes) &&
            fetch->binding + BD_BATCH_FETCH_BUFFERS <= gpu->limits.maxBindingsPerBindGroup) ||
           bd_explain(why, "there is no room to fetch its vertices");
}

static bool rewrite(bd_gpu *gpu, bd_build *build, bd_variant *variant, bd_message *why) {
    for (size_t i = 0; i < build->vertex_buffer_count; i++)
        if (build->vertex_buffers[i].per_instance)
            return bd_explain(why, "input '%s' is read per instance, and batching renumbers the instances",
                              build->vertex_buffers[i].input);
    uint64_t keys[BD_MOST_CANDIDATES] = {0};
    const size_t key_count = list_keys(&build->batcher, variant->candidates, keys);
    bd_batch_fetch fetch;
    if (variant->plan.fetches && !describe_fetch(gpu, build, variant->kind, keys[0], &fetch, why))
        return false;
    const bd_program *fragment = build->programs[BD_FRAGMENT_STAGE];
    bd_batch *batch = bd_batch_create(&(bd_batch_desc){
        .vertex = {build->programs[BD_FIRST_STAGE]->module, build->entry_points[BD_FIRST_STAGE]},
        .fragment = {fragment ? fragment->module : NULL, build->entry_points[BD_FRAGMENT_STAGE]},
        .keys = keys,
        .key_count = key_count,
        .instance_bits = variant->kind == BD_VARIANT_INSTANCED ? BD_INSTANCE_BITS : 0,
        .fetch = variant->plan.fetches ? &fetch : NULL,
        .max_inter_stage_variables = gpu->limits.maxInterStageShaderVariables,
        .max_storage_buffers = gpu->limits.maxStorageBuffersPerShaderStage,
        .helpers_read_zeros = gpu->helpers_read_zeros,
        .dialect = bd_native_dialect(),
        .allocator = gpu->allocator,
    });
    // The draws go on unbatched whatever goes wrong here, so it is a reason and not an error.
    gpu->reporter.capture = why;
    const bool made = batch ? batch->declined ? bd_explain(why, "%s", batch->declined)
                                              : compile(gpu, build, batch, keys, key_count, variant)
                            : bd_raise_memory(gpu);
    gpu->reporter.capture = NULL;
    bd_batch_destroy(batch);
    return made;
}

bd_variant *bd_variant_create(bd_gpu *gpu, bd_build *build, uint32_t candidates, bd_variant_kind kind) {
    bd_variant *variant = BD_ARENA_NEW(&build->arena, bd_variant, 1);
    if (!variant)
        return NULL;
    variant->candidates = candidates;
    variant->kind = kind;
    variant->plan.fetches = kind >= BD_VARIANT_FETCHING;
    bd_message why = {"the device is lost"};
    if (!rewrite(gpu, build, variant, &why)) {
        bd_plan_free(gpu, &variant->plan);
        if (!(variant->declined = bd_arena_string(&build->arena, why.text, strlen(why.text))))
            return NULL;
    }
    return build->batcher.variants[build->batcher.variant_count++] = variant;
}
