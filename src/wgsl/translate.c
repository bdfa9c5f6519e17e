// Source that a given compiler lays out as the specification says.
#include "wgsl/edit.h"

#include "wgsl/layout.h"
#include "wgsl/types.h"

// naga 27 forgets that a member's @align raises the alignment of its struct, so it misplaces that
// struct inside another. Writing the true alignment on the outer member mends it, and changes
// nothing for other compilers. A member is pinned only if its offset or its struct's size needs it.
static void pin_struct(bd_editor *editor, const bd_type *type) {
    const bd_front *front = editor->front;
    const bd_typed_name *fields = bd_fields_of(front, type);
    bd_struct_layout seen = BD_EMPTY_STRUCT;
    for (size_t i = 0; i < type->member_count; i++) {
        const bd_member *member = &type->members[i], *last = &type->members[type->member_count - 1];
        uint32_t align = bd_find_attribute(front, fields[i].attributes, BD_WORD_align)
                             ? member->align
                             : bd_facts(member->type)->natural_align;
        const bool sets_size =
            member->align == type->align &&
            bd_align_up(last->offset + last->size, BD_MAX(seen.align, align)) != type->size;
        if (bd_align_up(seen.end, align) != member->offset || sets_size) {
            align = member->align;
            BD_EDIT_INSERT(editor, front->tokens.items[fields[i].tokens.first].offset, "@align(%u) ",
                           (unsigned)align);
        }
        bd_place_member(&seen, member->size, align);
    }
}

static void spell_immediates(bd_editor *editor, uint32_t word) {
    const bd_front *front = editor->front;
    const uint32_t other = word == BD_WORD_immediate ? BD_WORD_push_constant : BD_WORD_immediate;
    for (uint32_t i = 0; i < front->declarations[front->declaration_end - 1]->uses.end; i++) {
        const bd_use *use = &front->uses[i];
        if (!use->declaration && front->tokens.items[use->token].value == other)
            BD_EDIT_TOKENS(editor, use->token, use->token + 1u, "%s", bd_words[word].text);
    }
}

void bd_edit_for_dialect(bd_editor *editor, bd_dialect dialect) {
    const bd_module *module = &editor->front->module;
    for (size_t i = 0; i < module->struct_count; i++) {
        const bd_type *type = module->structs[i];
        if (bd_facts(type)->natural_align != type->align && !bd_has_trait(type, BD_TRAIT_OPAQUE))
            pin_struct(editor, type);
    }
    if (dialect != BD_DIALECT_AS_WRITTEN && module->immediate_count > 0)
        spell_immediates(editor, dialect == BD_DIALECT_STANDARD ? BD_WORD_immediate : BD_WORD_push_constant);
}

bd_source *bd_module_translate(const bd_module *module, bd_dialect dialect) {
    bd_editor editor = bd_editor_begin(bd_front_of(module));
    bd_edit_for_dialect(&editor, dialect);
    return bd_editor_finish(&editor);
}
