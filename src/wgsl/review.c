// Warnings about a valid module that will not run everywhere.
#include "wgsl/review.h"

#include "wgsl/edit.h"
#include "wgsl/hazards.h"
#include "wgsl/layout.h"

void bd_review_warn(bd_reviewer *reviewer, uint32_t offset, const char *format, ...) {
    size_t at = reviewer->warnings.count;
    while (at < BD_MAX_WARNINGS && at > 0 && reviewer->offsets[at - 1] > offset)
        at--;
    if (at == BD_MAX_WARNINGS || (at > 0 && reviewer->offsets[at - 1] == offset) || reviewer->out_of_memory)
        return;
    bd_diagnostic warning;
    va_list arguments;
    va_start(arguments, format);
    reviewer->out_of_memory =
        !bd_diagnose(&reviewer->arena, &warning, BD_SEVERITY_WARNING,
                     bd_spot_at(reviewer->front, &reviewer->cursor, offset), format, arguments) ||
        !BD_ARRAY_RESERVE(&reviewer->arena.allocator, reviewer->warnings, 1);
    va_end(arguments);
    if (reviewer->out_of_memory)
        return;
    for (size_t i = reviewer->warnings.count++; i > at; i--) {
        reviewer->warnings.items[i] = reviewer->warnings.items[i - 1];
        reviewer->offsets[i] = reviewer->offsets[i - 1];
    }
    reviewer->warnings.items[at] = warning;
    reviewer->offsets[at] = offset;
}

static uint32_t offset_of(const bd_reviewer *reviewer, uint32_t token) {
    return reviewer->front->tokens.items[token].offset;
}

// ---- Variables ---------------------------------------------------------------------------------

#define STRICT_UNIFORMS \
    "in a uniform, which wgpu-native 27 and any browser without uniform_buffer_standard_layout refuse"

// `seen` marks structs by their declarations, so that each is visited once.
static void review_uniform(bd_reviewer *reviewer, bool *seen, const bd_type *type, const char *name,
                           uint32_t offset) {
    for (; type->kind == BD_TYPE_ARRAY; type = type->element)
        if (type->stride % 16 != 0)
            bd_review_warn(reviewer, offset,
                           "'%s' has a stride of %u bytes " STRICT_UNIFORMS
                           "; use elements of a multiple of 16 bytes, such as vec4f, or var<storage>",
                           name, (unsigned)type->stride);
    if (type->kind != BD_TYPE_STRUCT || seen[bd_facts(type)->declaration])
        return;
    seen[bd_facts(type)->declaration] = true;
    for (const bd_member *member = type->members; member < type->members + type->member_count; member++) {
        const bd_member *before = member > type->members ? member - 1 : NULL;
        review_uniform(reviewer, seen, member->type, member->name, member->place.offset);
        if (member->offset % bd_uniform_align(member->type) != 0)
            bd_review_warn(reviewer, member->place.offset,
                           "'%s' starts at byte %u " STRICT_UNIFORMS "; give it @align(16)", member->name,
                           (unsigned)member->offset);
        else if (before && before->type->kind == BD_TYPE_STRUCT &&
                 member->offset - before->offset < bd_align_up(before->type->size, 16))
            bd_review_warn(
                reviewer, member->place.offset,
                "'%s' starts only %u bytes into the 16-byte rows of the struct '%s' " STRICT_UNIFORMS
                "; give it @align(16)",
                member->name, (unsigned)(member->offset - before->offset), before->name);
    }
}

static void review_variable(bd_reviewer *reviewer, bool *seen, const bd_declaration *variable) {
    const bd_type *type = variable->definition->value.type;
    const uint32_t offset = offset_of(reviewer, variable->name);
    if (variable->space == BD_WORD_uniform)
        review_uniform(reviewer, seen, type, variable->definition->binding->name, offset);
    if (type->size > 1 << 30)
        bd_review_warn(reviewer, offset,
                       "wgpu-native 27 refuses a type of more than 1 GiB; use an array without a count");
    if (type->kind == BD_TYPE_TEXTURE && type->texture.kind == BD_TEXTURE_EXTERNAL)
        bd_review_warn(reviewer, offset, "wgpu-native 27 has no texture_external; use texture_2d<f32>");
    if (bd_has_trait(type, BD_TRAIT_WIDE_ATOMIC))
        bd_review_warn(reviewer, offset, "wgpu-native 27 has no atomic<vec2u>; use two atomic<u32>");
    if (!variable->definition->binding || variable->definition->binding->space != BD_SPACE_IMMEDIATE)
        return;
    if (bd_has_trait(type, BD_TRAIT_F16))
        bd_review_warn(reviewer, offset,
                       "wgpu-native 27 refuses f16 in an immediate; use f32, or var<uniform>");
    bd_review_warn(reviewer, offset_of(reviewer, variable->tokens.first),
                   "browsers know only var<immediate>, and wgpu-native 27 only var<push_constant>; Bindery "
                   "writes the right one for each, but elsewhere use var<uniform>");
}

// ---- Functions ---------------------------------------------------------------------------------

// The word that a parameter's type, or the alias that it names, starts with; and that token.
static uint32_t type_word(const bd_front *front, uint32_t type, uint32_t *token) {
    for (int step = 0; step < 8; step++) {
        *token = front->nodes[type].token;
        const uint32_t symbol = front->tokens.items[*token].value, meaning = front->meanings[symbol];
        if (!meaning)
            return symbol;
        if (front->declarations[meaning]->kind != BD_DECLARATION_ALIAS)
            break;
        type = front->declarations[meaning]->type;
    }
    return 0;
}

static void review_function(bd_reviewer *reviewer, const bd_declaration *function) {
    const bd_front *front = reviewer->front;
    for (const bd_typed_name *parameter = front->typed_names + function->fields.first;
         parameter < front->typed_names + function->fields.end; parameter++) {
        uint32_t token;
        const uint32_t word = type_word(front, parameter->type, &token);
        const uint32_t space = word == BD_WORD_ptr ? front->tokens.items[token + 2].value : BD_WORD_function;
        if (space != BD_WORD_function && space != BD_WORD_private)
            bd_review_warn(reviewer, offset_of(reviewer, parameter->name),
                           "wgpu-native 27 takes pointer parameters only to 'function' and 'private'; use "
                           "the variable directly, or pass a copy");
    }
    for (uint32_t use = function->uses.first, token;
         (token = bd_next_inner_pointer(front, function, &use)) != 0;)
        bd_review_warn(reviewer, offset_of(reviewer, token), BD_INNER_POINTER_MESSAGE);
}

static void review_varyings(bd_reviewer *reviewer, const bd_varying *varyings, size_t count) {
    for (const bd_varying *varying = varyings; varying < varyings + count; varying++)
        if (!varying->builtin && !varying->interpolation && bd_is_integer(varying->type->scalar))
            bd_review_warn(reviewer, varying->place.offset,
                           "'%s' passes an integer between stages, which browsers refuse without "
                           "@interpolate(flat); add it",
                           varying->name);
}

static void review_entry_point(bd_reviewer *reviewer, const bd_entry_point *entry) {
    if (entry->stage == BD_STAGE_VERTEX)
        review_varyings(reviewer, entry->outputs, entry->output_count);
    if (entry->stage != BD_STAGE_FRAGMENT)
        return;
    review_varyings(reviewer, entry->inputs, entry->input_count);
    for (size_t i = 0; i < entry->output_count; i++)
        if (entry->outputs[i].type->scalar == BD_SCALAR_F16)
            bd_review_warn(reviewer, entry->outputs[i].place.offset,
                           "wgpu-native 27 draws f16 to no target; convert this output to f32");
}

// ---- The whole ---------------------------------------------------------------------------------

// What bd_module_translate mends is still wrong for whoever hands the file to wgpu-native as it is.
static void review_rewrites(bd_reviewer *reviewer) {
    bd_editor editor = bd_editor_begin(reviewer->front);
    bd_edit_for_dialect(&editor, BD_DIALECT_WGPU_27);
    reviewer->out_of_memory |= editor.texts.failed;
    for (size_t i = 0; i < editor.edits.count; i++)
        if (editor.edits.items[i].reason)
            bd_review_warn(reviewer, editor.edits.items[i].bytes.first,
                           "%s (Bindery does so in the source that it compiles)",
                           editor.edits.items[i].reason);
    bd_editor_free(&editor);
}

static void review_module(bd_reviewer *reviewer) {
    const bd_front *front = reviewer->front;
    bool *seen = BD_ARENA_NEW(&reviewer->arena, bool, front->declaration_end);
    reviewer->out_of_memory = !seen;
    for (uint32_t i = 1; seen && i < front->declaration_end; i++) {
        const bd_declaration *declaration = front->declarations[i];
        if (declaration->kind == BD_DECLARATION_VAR)
            review_variable(reviewer, seen, declaration);
        else if (declaration->kind == BD_DECLARATION_FUNCTION)
            review_function(reviewer, declaration);
        if (declaration->stage)
            review_entry_point(reviewer, declaration->routine->entry_point);
    }
    if (front->longest_chain > BD_LONGEST_NAGA_CHAIN)
        bd_review_warn(reviewer, offset_of(reviewer, front->longest_chain_token), BD_LONG_CHAIN_MESSAGE);
    bd_review_uniformity(reviewer);
    bd_review_limits(reviewer);
    review_rewrites(reviewer);
}

bd_review *bd_module_review(const bd_module *module) {
    const bd_front *front = bd_front_of(module);
    bd_arena arena = {.allocator = front->arena.allocator};
    bd_reviewer *reviewer = bd_arena_take(&arena, sizeof *reviewer);
    if (!reviewer)
        return NULL;
    *reviewer = (bd_reviewer){.arena = arena, .front = front};
    if (module->valid)
        review_module(reviewer);
    reviewer->review = (bd_review){reviewer->warnings.items, reviewer->warnings.count};
    if (!reviewer->out_of_memory)
        return &reviewer->review;
    bd_review_destroy(&reviewer->review);
    return NULL;
}

void bd_review_destroy(bd_review *review) {
    if (!review)
        return;
    bd_reviewer *reviewer = (bd_reviewer *)review;
    BD_ARRAY_FREE(&reviewer->arena.allocator, reviewer->warnings);
    bd_arena_free(&reviewer->arena);
}
