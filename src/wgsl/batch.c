// Plans the batching rewrite: lays out the record, and keeps the result within the device's limits.
#include "wgsl/batch.h"

#include "wgsl/layout.h"

#include <stdio.h>

enum {
    DEFAULT_INTER_STAGE_VARIABLES = 16,
    DEFAULT_STORAGE_BUFFERS = 8,
    LARGEST_RECORD = 1 << 20,
};

typedef struct owned_batch {
    bd_batch batch;
    bd_arena arena;
    bd_source *vertex_source, *fragment_source;
} owned_batch;

bool bd_batch_decline(bd_batch_plan *plan, const bd_front *front, uint32_t offset, const char *variable,
                      const char *format, ...) {
    bd_message cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    const bd_spot spot = bd_spot_at(front, &(bd_cursor){0}, offset);
    return bd_explain(&plan->why, "%s:%u: '%s' is not batched, because %s", spot.file, (unsigned)spot.line,
                      variable, cause.text);
}

#define DECLINE_STAGE(plan, trace, ...)                                                             \
    bd_batch_decline(plan, (trace)->front, (trace)->entry_point->place.offset, (plan)->first->name, \
                     __VA_ARGS__)

static bool is_stage(bd_batch_stage stage, bd_stage wanted) {
    for (size_t i = 0; stage.module && i < stage.module->entry_point_count; i++)
        if (stage.entry_point == &stage.module->entry_points[i])
            return stage.entry_point->stage == wanted;
    return false;
}

static bool check_desc(bd_batch_plan *plan) {
    const bd_batch_desc *desc = plan->desc;
    if (!is_stage(desc->vertex, BD_STAGE_VERTEX))
        return bd_explain(&plan->why, "`vertex` needs a module and one of its vertex entry points");
    if ((desc->fragment.module || desc->fragment.entry_point) && !is_stage(desc->fragment, BD_STAGE_FRAGMENT))
        return bd_explain(&plan->why,
                          "`fragment` needs a module and one of its fragment entry points, or neither");
    if (!desc->keys || desc->key_count == 0)
        return bd_explain(&plan->why, "no variable is chosen; list at least one uniform in `keys`");
    if (desc->instance_bits > 31)
        return bd_explain(&plan->why, "`instance_bits` is %u, but must be at most 31",
                          (unsigned)desc->instance_bits);
    if (desc->fetch && (desc->instance_bits > 0 || !desc->fetch->attributes || desc->fetch->index_size > 4 ||
                        desc->fetch->index_size % 2 != 0))
        return bd_explain(
            &plan->why, "`fetch` needs `attributes`, an `index_size` of 0, 2 or 4, and `instance_bits` of 0");
    for (size_t i = 0; i < desc->key_count; i++)
        for (size_t j = 0; j < i; j++)
            if (desc->keys[i] == desc->keys[j])
                return bd_explain(&plan->why, "keys %zu and %zu are the same; list each uniform once", j, i);
    return true;
}

// ---- The record --------------------------------------------------------------------------------

// Variables with one key agree in size, but an @align can make one stricter. `found` is the strictest so far.
static const bd_binding *find_strictest(const bd_module *module, uint64_t key, const bd_binding *found) {
    for (size_t i = 0; module && i < module->binding_count; i++) {
        const bd_binding *binding = &module->bindings[i];
        if (binding->key == key && binding->space == BD_SPACE_UNIFORM &&
            (!found || binding->type->align > found->type->align))
            found = binding;
    }
    return found;
}

// The values follow each other in the keys' order, as members of a struct would, on multiples of 4.
static bool lay_out_record(bd_batch_plan *plan, uint32_t *offsets) {
    const bd_batch_desc *desc = plan->desc;
    bd_batch *batch = plan->batch;
    bd_struct_layout layout = BD_EMPTY_STRUCT;
    for (size_t i = 0; i < desc->key_count; i++) {
        const bd_binding *binding = find_strictest(desc->fragment.module, desc->keys[i],
                                                   find_strictest(desc->vertex.module, desc->keys[i], NULL));
        if (!binding)
            return bd_explain(&plan->why, "key %zu is not that of a var<uniform> in either stage's module",
                              i);
        if (i == 0)
            plan->first = binding;
        if (bd_has_trait(binding->type, BD_TRAIT_OPAQUE))
            return bd_explain(&plan->why,
                              "'%s' is not batched, because an unknown extension decides its layout",
                              binding->name);
        offsets[i] = (uint32_t)bd_place_member(&layout, binding->type->size, BD_MAX(binding->type->align, 4));
        if (bd_struct_size(layout) > LARGEST_RECORD)
            return bd_explain(&plan->why,
                              "'%s' is not batched, because a record would pass the limit of %d bytes; keep "
                              "large data in a storage buffer",
                              binding->name, LARGEST_RECORD);
    }
    const bd_entry_point *vertex = desc->vertex.entry_point;
    batch->has_first_instance = desc->instance_bits > 0 &&
                                bd_find_builtin(vertex->inputs, vertex->input_count, BD_WORD_instance_index);
    if (batch->has_first_instance)
        batch->first_instance_offset = (uint32_t)bd_place_member(&layout, 4, 4);
    batch->offsets = offsets;
    batch->stride = (uint32_t)bd_struct_size(layout);
    return true;
}

// ---- Limits ------------------------------------------------------------------------------------

static bool check_slot(bd_batch_plan *plan, const bd_batch_trace *trace) {
    for (size_t i = 0; trace->entry_point && i < trace->entry_point->binding_count; i++) {
        const bd_binding *binding = trace->entry_point->bindings[i], *first = plan->first;
        if (binding->group == first->group && binding->binding == first->binding &&
            binding->key != first->key)
            return bd_batch_decline(plan, trace->front, binding->place.offset, first->name,
                                    "'%s' has the same slot; give each its own", binding->name);
    }
    return true;
}

static bool make_room(bd_batch_plan *plan, const bd_batch_trace *trace, uint32_t added) {
    const bd_entry_point *entry_point = trace->entry_point;
    const uint32_t limit =
        plan->desc->max_storage_buffers ? plan->desc->max_storage_buffers : DEFAULT_STORAGE_BUFFERS;
    uint32_t storage_buffers = 0;
    for (size_t i = 0; i < entry_point->binding_count; i++)
        storage_buffers += entry_point->bindings[i]->space == BD_SPACE_STORAGE;
    if (storage_buffers >= limit)
        return DECLINE_STAGE(
            plan, trace, "'%s' already uses the %u storage buffers that a stage may have; join two of them",
            entry_point->name, (unsigned)limit);
    return storage_buffers + added <= limit ||
           DECLINE_STAGE(plan, trace, "'%s' would need %u storage buffers, and a stage may have %u",
                         entry_point->name, (unsigned)(storage_buffers + added), (unsigned)limit);
}

static bool make_room_for_records(bd_batch_plan *plan, const bd_batch_trace *trace) {
    plan->batch->stages |= trace->entry_point->stage;
    return make_room(plan, trace, 1);
}

static bool check_fetching(bd_batch_plan *plan) {
    const bd_entry_point *vertex = plan->vertex.entry_point;
    for (const bd_varying *input = vertex->inputs; input < vertex->inputs + vertex->input_count; input++)
        if (input->builtin ? input->builtin != bd_words[BD_WORD_vertex_index].text &&
                                 input->builtin != bd_words[BD_WORD_instance_index].text
                           : input->type->scalar == BD_SCALAR_F16)
            return DECLINE_STAGE(plan, &plan->vertex, "input '%s' cannot be fetched from a storage buffer",
                                 input->name);
    const bd_entry_point *fragment = plan->fragment.entry_point;
    if (fragment && bd_find_builtin(fragment->inputs, fragment->input_count, BD_WORD_primitive_index))
        return DECLINE_STAGE(plan, &plan->fragment, "fetching renumbers the primitives");
    return make_room(plan, &plan->vertex, plan->vertex.reads + BD_BATCH_FETCH_BUFFERS);
}

static bool has_location(const bd_varying *varyings, size_t count, uint32_t location) {
    for (size_t i = 0; i < count; i++)
        if (!varyings[i].builtin && varyings[i].location == location)
            return true;
    return false;
}

// WebGPU counts against maxInterStageShaderVariables every location, each four clip distances, the
// fragment stage's built-in inputs other than the position, and a point's size. The topology is not
// known here, so one is always kept for the last.
static bool choose_location(bd_batch_plan *plan) {
    const bd_entry_point *vertex = plan->vertex.entry_point, *fragment = plan->fragment.entry_point;
    const size_t limit = plan->desc->max_inter_stage_variables ? plan->desc->max_inter_stage_variables
                                                               : DEFAULT_INTER_STAGE_VARIABLES;
    const bd_varying *clips = bd_find_builtin(vertex->outputs, vertex->output_count, BD_WORD_clip_distances);
    const size_t clip_slots = clips ? (clips->type->count + 3) / 4 : 0;
    // The position, which does not count, stands in for the point's size.
    const size_t outputs = vertex->output_count - (clips != NULL) + clip_slots;
    const size_t inputs = fragment->input_count - (bd_find_builtin(fragment->inputs, fragment->input_count,
                                                                   BD_WORD_position) != NULL);
    if (outputs < limit && inputs < limit)
        for (plan->location = 0; plan->location + clip_slots < limit; plan->location++)
            if (!has_location(vertex->outputs, vertex->output_count, plan->location) &&
                !has_location(fragment->inputs, fragment->input_count, plan->location))
                return true;
    return DECLINE_STAGE(plan, &plan->fragment,
                         "the record's index needs one more inter-stage variable, and the limit is %zu; pack "
                         "two of those that '%s' gives '%s' into one vector",
                         limit, vertex->name, fragment->name);
}

// ---- The whole ---------------------------------------------------------------------------------

static bool make_plan(bd_batch_plan *plan, bd_arena *arena) {
    const bd_batch_desc *desc = plan->desc;
    if (!check_desc(plan))
        return false;
    uint32_t *offsets = BD_ARENA_NEW(arena, uint32_t, desc->key_count);
    if (!offsets || !lay_out_record(plan, offsets) ||
        !bd_batch_trace_stage(plan, desc->vertex, &plan->vertex) ||
        (desc->fragment.module && !bd_batch_trace_stage(plan, desc->fragment, &plan->fragment)))
        return false;
    if (!check_slot(plan, &plan->vertex) || !check_slot(plan, &plan->fragment))
        return false;
    if (!plan->vertex.reads && !plan->fragment.reads)
        return DECLINE_STAGE(plan, &plan->vertex, "neither stage reads it");
    if ((plan->vertex.reads || plan->batch->has_first_instance) &&
        !make_room_for_records(plan, &plan->vertex))
        return false;
    if (plan->fragment.reads && !(make_room_for_records(plan, &plan->fragment) && choose_location(plan) &&
                                  bd_batch_check_names(plan, plan->fragment.front)))
        return false;
    return (!desc->fetch || check_fetching(plan)) && bd_batch_check_names(plan, plan->vertex.front);
}

// The new text goes through the front end, so that it is fitted to the dialect as any other source is.
static bd_source *rewrite(bd_batch_plan *plan, const bd_batch_trace *trace) {
    const bd_allocator allocator = plan->desc->allocator;
    bd_text text = {.allocator = allocator};
    bd_batch_write(plan, trace->front, &text);
    bd_module *module = text.failed
                            ? NULL
                            : bd_module_create(&(bd_module_desc){
                                  .source = text.data, .source_size = text.size, .allocator = allocator});
    bd_source *source = module && module->valid ? bd_module_translate(module, plan->desc->dialect) : NULL;
    if (module && !module->valid)
        DECLINE_STAGE(plan, trace, "the rewritten shader is refused: %s",
                      module->diagnostics[module->diagnostic_count - 1].message);
    bd_module_destroy(module);
    bd_text_free(&text);
    return source;
}

static bool write_sources(bd_batch_plan *plan, owned_batch *owned) {
    owned->vertex_source = rewrite(plan, &plan->vertex);
    if (!owned->vertex_source)
        return false;
    owned->batch.vertex_source = owned->vertex_source->text;
    if (plan->fragment.front == plan->vertex.front) {
        owned->batch.fragment_source = owned->batch.vertex_source;
    } else if (plan->fragment.front) {
        owned->fragment_source = rewrite(plan, &plan->fragment);
        if (!owned->fragment_source)
            return false;
        owned->batch.fragment_source = owned->fragment_source->text;
    }
    return true;
}

bd_batch *bd_batch_create(const bd_batch_desc *desc) {
    bd_arena arena = {.allocator = desc->allocator};
    owned_batch *owned = BD_ARENA_NEW(&arena, owned_batch, 1);
    if (!owned)
        return NULL;
    owned->arena = arena;

    bd_batch_plan plan = {.desc = desc, .batch = &owned->batch, .scratch.allocator = desc->allocator};
    bool done = make_plan(&plan, &owned->arena) && write_sources(&plan, owned);
    if (plan.why.text[0]) {
        owned->batch = (bd_batch){.declined = bd_arena_copy(&owned->arena, &plan.why, sizeof plan.why)};
        done = owned->batch.declined != NULL;
    }
    bd_arena_free(&plan.scratch);
    if (done)
        return &owned->batch;
    bd_batch_destroy(&owned->batch);
    return NULL;
}

void bd_batch_destroy(bd_batch *batch) {
    if (!batch)
        return;
    owned_batch *owned = (owned_batch *)batch;
    bd_source_destroy(owned->vertex_source);
    bd_source_destroy(owned->fragment_source);
    bd_arena_free(&owned->arena);
}
