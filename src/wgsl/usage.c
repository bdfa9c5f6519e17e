// Static use: what each entry point names, directly or through any chain of declarations.
#include "wgsl/types.h"

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// Sorts and drops repeats. Returns how many are left.
static size_t sort_keys(bd_front *front, uint64_t *keys, size_t count) {
    size_t sorted = 1;
    while (sorted < count && keys[sorted - 1] < keys[sorted])
        sorted++;
    if (sorted >= count)
        return count;
    if (count > 32) {
        bd_spend(front, count * 16);
        qsort(keys, count, sizeof *keys, compare_keys);
    }
    for (; sorted < count; sorted++) {
        const uint64_t key = keys[sorted];
        size_t i = sorted;
        for (; i > 0 && keys[i - 1] > key; i--)
            keys[i] = keys[i - 1];
        keys[i] = key;
    }
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (keys[i] != keys[kept - 1])
            keys[kept++] = keys[i];
    return kept;
}

// ---- Textures and their samplers ---------------------------------------------------------------

// The variable or parameter that an argument names, as half of a bd_pair, or 0.
static uint32_t handle_at(bd_front *front, uint32_t token) {
    const bd_token *tokens = front->tokens.items;
    for (;; bd_spend(front, 1)) {
        const bd_token found = tokens[token];
        if (found.kind == BD_TOKEN_OPEN_PAREN) {
            token++;
        } else if (found.kind == BD_TOKEN_LOCAL && front->locals[found.value].kind == BD_LOCAL_LET) {
            token = front->locals[found.value].initializer;
        } else if (found.kind == BD_TOKEN_LOCAL) {
            const bd_local *local = &front->locals[found.value];
            return local->kind == BD_LOCAL_PARAMETER ? BD_PARAMETER + local->position : 0;
        } else {
            return found.kind == BD_TOKEN_NAME ? front->meanings[found.value] : 0;
        }
    }
}

// The handle that a call passes at `position`, which it must have.
static uint32_t argument_handle(bd_front *front, const bd_use *call, uint32_t position) {
    if (position >= call->argument_count || front->tokens.items[call->token + 1].kind != BD_TOKEN_OPEN_PAREN)
        return 0;
    uint32_t token = call->token + 2u;
    for (; position > 0; position--)
        token = bd_argument_end(front, token) + 1;
    bd_spend(front, token - call->token);
    return handle_at(front, token);
}

static bool may_be(const bd_front *front, uint32_t handle, bd_type_kind kind) {
    if (handle == 0 || handle >= BD_PARAMETER)
        return handle != 0;
    const bd_declaration *variable = front->declarations[handle];
    return variable->kind == BD_DECLARATION_VAR && variable->definition->value.type->kind == kind;
}

static void add_pair(bd_front *front, uint32_t texture, uint32_t sampler) {
    bd_spend(front, 16);
    if (may_be(front, texture, BD_TYPE_TEXTURE) && may_be(front, sampler, BD_TYPE_SAMPLER))
        BD_PUSH(front, front->pairs, (bd_pair)texture << 32 | sampler);
}

static bool is_open(bd_pair pair) {
    return (pair >> 32 | pair) & BD_PARAMETER;
}

static uint32_t substitute(bd_front *front, const bd_use *call, uint32_t handle) {
    return handle >= BD_PARAMETER ? argument_handle(front, call, handle - BD_PARAMETER) : handle;
}

static bd_range pairs_of(const bd_front *front, uint32_t index) {
    const bd_declaration *declaration = front->declarations[index];
    return declaration->kind == BD_DECLARATION_FUNCTION ? declaration->routine->pairs : (bd_range){0};
}

// A function keeps the pairs of its own sampling calls, and those that its callees left open.
static void find_pairs(bd_front *front, bd_declaration *function) {
    const size_t first = front->pairs.count;
    for (const bd_use *use = front->uses + function->uses.first; use < front->uses + function->uses.end;
         use++) {
        if (!use->called)
            continue;
        const uint32_t symbol = front->tokens.items[use->token].value;
        if (use->declaration) {
            const bd_range pairs = pairs_of(front, use->declaration);
            bd_spend(front, pairs.end - pairs.first);
            for (uint32_t i = pairs.first; i < pairs.end; i++) {
                const bd_pair pair = front->pairs.items[i];
                if (is_open(pair))
                    add_pair(front, substitute(front, use, (uint32_t)(pair >> 32)),
                             substitute(front, use, (uint32_t)pair));
            }
        } else if (bd_symbol_role(symbol) == BD_ROLE_RUNTIME_FUNCTION && bd_words[symbol].takes_sampler) {
            // textureGather may take a component first. Of two parameters, the callers' arguments will tell.
            for (uint32_t at = 0; at <= (symbol == BD_WORD_textureGather); at++)
                add_pair(front, argument_handle(front, use, at), argument_handle(front, use, at + 1));
        }
    }
    if (front->pairs.count > first)
        front->pairs.count = first + sort_keys(front, front->pairs.items + first, front->pairs.count - first);
    function->routine->pairs = (bd_range){(uint32_t)first, (uint32_t)front->pairs.count};
}

static void list_samplings(bd_front *front, bd_entry_point *entry_point, const uint32_t *reached,
                           size_t reached_count) {
    const size_t first = front->pairs.count;
    for (size_t i = 0; i < reached_count; i++) {
        const bd_range pairs = pairs_of(front, reached[i]);
        bd_spend(front, 16 * (size_t)(pairs.end - pairs.first));
        for (uint32_t j = pairs.first; j < pairs.end; j++) {
            const bd_pair pair = front->pairs.items[j];
            if (!is_open(pair))
                BD_PUSH(front, front->pairs, pair);
        }
    }
    bd_pair *pairs = front->pairs.items + first;
    const size_t count = sort_keys(front, pairs, front->pairs.count - first);
    bd_sampling *samplings = BD_TAKE(front, bd_sampling, count);
    for (size_t i = 0; i < count; i++)
        samplings[i] = (bd_sampling){front->declarations[pairs[i] >> 32]->definition->binding,
                                     front->declarations[(uint32_t)pairs[i]]->definition->binding};
    front->pairs.count = first;
    entry_point->samplings = samplings;
    entry_point->sampling_count = count;
}

// ---- Variables and overrides -------------------------------------------------------------------

static uint64_t slot_of(const bd_binding *binding) {
    return (uint64_t)binding->group << 32 | binding->binding;
}

static void check_slots(bd_front *front, const bd_entry_point *entry_point, uint64_t *keys) {
    const bd_binding *const *bindings = entry_point->bindings;
    for (size_t i = 0; i < entry_point->binding_count; i++)
        keys[i] = slot_of(bindings[i]);
    if (sort_keys(front, keys, entry_point->binding_count) == entry_point->binding_count)
        return;
    for (size_t i = 1;; bd_spend(front, i++))
        for (size_t j = 0; j < i; j++)
            if (slot_of(bindings[i]) == slot_of(bindings[j]))
                bd_fail_offset(front, bindings[i]->place.offset,
                               "'%s' uses both '%s' and '%s', which share @group(%u) @binding(%u); give each "
                               "its own slot",
                               entry_point->name, bindings[j]->name, bindings[i]->name,
                               (unsigned)bindings[i]->group, (unsigned)bindings[i]->binding);
}

static void check_stage(bd_front *front, const bd_entry_point *entry_point, const bd_declaration *variable) {
    if (variable->space == BD_WORD_workgroup && entry_point->stage != BD_STAGE_COMPUTE)
        bd_fail(front, variable->name, "only a compute shader can use var<workgroup>, but '%s' uses '%.*s'",
                entry_point->name, BD_SPELL(front, variable->name));
    if (variable->definition->binding && variable->access != BD_ACCESS_READ &&
        entry_point->stage == BD_STAGE_VERTEX)
        bd_fail(front, variable->name,
                "the vertex shader '%s' cannot use '%.*s', which is writable; give it the access mode 'read'",
                entry_point->name, BD_SPELL(front, variable->name));
}

// `keys` holds the declarations of the variables and overrides that the entry point reaches.
static void list_resources(bd_front *front, bd_declaration *function, uint64_t *keys, size_t count,
                           size_t override_count) {
    bd_entry_point *entry_point = function->routine->entry_point;
    sort_keys(front, keys, count);
    const bd_binding **bindings = BD_TAKE(front, const bd_binding *, count - override_count);
    const bd_override **overrides = BD_TAKE(front, const bd_override *, override_count);
    entry_point->bindings = bindings;
    entry_point->overrides = overrides;
    for (size_t i = 0; i < count; i++) {
        const bd_declaration *declaration = front->declarations[keys[i]];
        if (declaration->kind == BD_DECLARATION_OVERRIDE) {
            overrides[entry_point->override_count++] = declaration->definition->override;
            continue;
        }
        check_stage(front, entry_point, declaration);
        if (declaration->space == BD_WORD_workgroup)
            function->routine->workgroup_bytes =
                (uint32_t)BD_MIN(function->routine->workgroup_bytes +
                                     bd_round_up(declaration->definition->value.type->size, 16),
                                 UINT32_MAX);
        bd_binding *binding = declaration->definition->binding;
        if (!binding)
            continue;
        binding->stages |= entry_point->stage;
        if (binding->space != BD_SPACE_IMMEDIATE)
            bindings[entry_point->binding_count++] = binding;
        else if (entry_point->immediate)
            bd_fail(front, declaration->name,
                    "'%s' uses both '%s' and '%s', but can have one immediate; join them in a struct",
                    entry_point->name, entry_point->immediate->name, binding->name);
        else
            entry_point->immediate = binding;
    }
    check_slots(front, entry_point, keys);
}

uint32_t bd_function_of(const bd_front *front, const bd_entry_point *entry_point) {
    uint32_t index = 1;
    while (front->tokens.items[front->declarations[index]->name].offset != entry_point->place.offset)
        index++;
    return index;
}

size_t bd_reach(const bd_front *front, uint32_t root, uint32_t *marks, uint32_t *reached, size_t *steps) {
    size_t count = 0;
    reached[count++] = root;
    for (size_t i = 0; i < count; i++) {
        const bd_range needs = front->declarations[reached[i]]->needs;
        *steps += 4 + needs.end - needs.first;
        for (uint32_t j = needs.first; j < needs.end; j++) {
            const uint32_t need = front->needs[j];
            if (marks[need] != root) {
                marks[need] = root;
                reached[count++] = need;
            }
        }
    }
    return count;
}

void bd_trace_usage(bd_front *front) {
    if (front->module.entry_point_count == 0)
        return;
    const uint32_t end = front->declaration_end;
    bool samples = false;
    for (size_t i = 0; i < front->module.binding_count; i++)
        samples |= front->module.bindings[i].type->kind == BD_TYPE_SAMPLER;
    for (uint32_t i = 0; samples && i + 1 < end; i++)
        if (front->declarations[front->order[i]]->kind == BD_DECLARATION_FUNCTION)
            find_pairs(front, front->declarations[front->order[i]]);

    uint32_t *marks = memset(BD_TAKE(front, uint32_t, end), 0, end * sizeof *marks),
             *reached = BD_TAKE(front, uint32_t, end);
    uint64_t *keys =
        BD_TAKE(front, uint64_t,
                front->kind_counts[BD_DECLARATION_VAR] + front->kind_counts[BD_DECLARATION_OVERRIDE]);
    for (uint32_t root = 1; root < end; root++) {
        if (!front->declarations[root]->stage)
            continue;
        size_t steps = 0, key_count = 0, override_count = 0;
        const size_t count = bd_reach(front, root, marks, reached, &steps);
        bd_spend(front, steps);
        for (size_t i = 0; i < count; i++) {
            const bd_declaration_kind kind = front->declarations[reached[i]]->kind;
            if (kind == BD_DECLARATION_VAR || kind == BD_DECLARATION_OVERRIDE)
                keys[key_count++] = reached[i];
            override_count += kind == BD_DECLARATION_OVERRIDE;
        }
        list_resources(front, front->declarations[root], keys, key_count, override_count);
        if (front->pairs.count > 0)
            list_samplings(front, front->declarations[root]->routine->entry_point, reached, count);
    }
}
