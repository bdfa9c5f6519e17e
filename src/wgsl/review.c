// Warnings about a valid module: what wgpu-native 27 cannot run, and what passes WebGPU's default limits.
#include "wgsl/extensions.h"
#include "wgsl/hazards.h"
#include "wgsl/layout.h"
#include "wgsl/types.h"

#include <string.h>

typedef struct reviewer {
    bd_review review; // First, so that a review's address is its reviewer's.
    bd_arena arena;
    const bd_front *front;
    bd_cursor cursor;
    bool out_of_memory;
    uint32_t *marks, *reached; // One item for each declaration.
    bd_diagnostic warnings[BD_MAX_WARNINGS];
} reviewer;

BD_PRINTF(3, 4)
static void warn(reviewer *self, uint32_t offset, const char *format, ...) {
    if (self->review.warning_count == BD_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    self->out_of_memory |=
        !bd_diagnose(&self->arena, &self->warnings[self->review.warning_count++], BD_SEVERITY_WARNING,
                     bd_spot_at(self->front, &self->cursor, offset), format, arguments);
    va_end(arguments);
}

static uint32_t offset_of(const reviewer *self, uint32_t token) {
    return self->front->tokens.items[token].offset;
}

// ---- Uniform layout ----------------------------------------------------------------------------

#define NEEDS_FEATURE "wgpu-native 27 lacks the language feature uniform_buffer_standard_layout, "

// Each struct is visited once, however many uniforms hold it.
static void review_uniform(reviewer *self, const bd_type *type, const char *name, uint32_t offset) {
    for (; type->kind == BD_TYPE_ARRAY; type = type->element)
        if (type->stride % 16 != 0)
            warn(self, offset,
                 "'%s' has a stride of %u in a uniform; " NEEDS_FEATURE
                 "so use elements of a multiple of 16 bytes, such as vec4f, or var<storage>",
                 name, (unsigned)type->stride);
    if (type->kind != BD_TYPE_STRUCT || self->marks[bd_facts(type)->declaration])
        return;
    self->marks[bd_facts(type)->declaration] = UINT32_MAX;
    for (const bd_member *member = type->members; member < type->members + type->member_count; member++) {
        const bd_member *before = member > type->members ? member - 1 : NULL;
        if (member->offset % bd_uniform_align(member->type) % 16 != 0)
            warn(self, member->place.offset,
                 "'%s' starts at byte %u in a uniform; " NEEDS_FEATURE "so give it @align(16)", member->name,
                 (unsigned)member->offset);
        else if (before && before->type->kind == BD_TYPE_STRUCT &&
                 member->offset - before->offset < bd_align_up(before->type->size, 16))
            warn(self, member->place.offset,
                 "'%s' starts only %u bytes after the struct '%s' in a uniform; " NEEDS_FEATURE
                 "so give it @align(16)",
                 member->name, (unsigned)(member->offset - before->offset), before->name);
        review_uniform(self, member->type, member->name, member->place.offset);
    }
}

static void review_module(reviewer *self) {
    const bd_front *front = self->front;
    const bd_module *module = &front->module;
    for (const bd_binding *binding = module->bindings; binding < module->bindings + module->binding_count;
         binding++)
        if (binding->space == BD_SPACE_UNIFORM)
            review_uniform(self, binding->type, binding->name, binding->place.offset);
    for (uint32_t i = 1; i < front->declaration_end; i++) {
        const char *message;
        for (uint32_t use = front->declarations[i]->uses.first, token;
             (token = bd_next_hazard(front, front->declarations[i], &use, &message)) != 0;)
            warn(self, offset_of(self, token), "%s", message);
    }
}

bd_review *bd_module_review(const bd_module *module) {
    const bd_front *front = bd_front_of(module);
    bd_arena arena = {.allocator = front->arena.allocator};
    reviewer *self = bd_arena_take(&arena, sizeof *self);
    if (!self)
        return NULL;
    memset(self, 0, offsetof(reviewer, warnings));
    self->review.warnings = self->warnings;
    self->arena = arena;
    self->front = front;
    self->marks = BD_ARENA_NEW(&self->arena, uint32_t, front->declaration_end);
    if (self->marks && module->valid)
        review_module(self);
    if (self->marks && !self->out_of_memory)
        return &self->review;
    bd_review_destroy(&self->review);
    return NULL;
}

void bd_review_destroy(bd_review *review) {
    if (review)
        bd_arena_free(&((reviewer *)review)->arena);
}
