// Source that a given compiler accepts, and lays out as the specification says.
#include "wgsl/edit.h"

#include "wgsl/layout.h"
#include "wgsl/types.h"

static uint32_t naga_align(const bd_front *front, const bd_type *type, size_t i) {
    const bd_member *member = &type->members[i];
    const bool written = bd_find_attribute(front, bd_fields_of(front, type)[i].attributes, BD_WORD_align);
    return written ? member->align : bd_facts(member->type)->natural_align;
}

static void pin_member(bd_editor *editor, const bd_type *type, size_t i) {
    const uint32_t token = bd_fields_of(editor->front, type)[i].tokens.first;
    editor->reason =
        "wgpu-native 27 lays this out wrongly, because it overlooks an @align inside the member's type; "
        "repeat that @align on this member";
    BD_EDIT_INSERT(editor, editor->front->tokens.items[token].offset, "@align(%u) ",
                   (unsigned)type->members[i].align);
}

// naga 27 forgets that a member's @align raises the alignment of its struct, so it misplaces that
// struct inside another. Writing the true alignment on the outer member mends it, and changes
// nothing for other compilers. A member is pinned only if its offset or its struct's size needs it.
static void pin_struct(bd_editor *editor, const bd_type *type) {
    bd_struct_layout seen = BD_EMPTY_STRUCT;
    size_t most_aligned = 0;
    for (size_t i = 0; i < type->member_count; i++) {
        const bd_member *member = &type->members[i];
        uint32_t align = naga_align(editor->front, type, i);
        if (bd_align_up(seen.end, align) != member->offset) {
            pin_member(editor, type, i);
            align = member->align;
        }
        bd_place_member(&seen, member->size, align);
        most_aligned = member->align == type->align ? i : most_aligned;
    }
    if (bd_struct_size(seen) != type->size)
        pin_member(editor, type, most_aligned);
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
    for (size_t i = 0; i < module->struct_count; i++)
        if (!bd_has_trait(module->structs[i], BD_TRAIT_OPAQUE))
            pin_struct(editor, module->structs[i]);
    if (dialect != BD_DIALECT_AS_WRITTEN && module->immediate_count > 0)
        spell_immediates(editor, dialect == BD_DIALECT_STANDARD ? BD_WORD_immediate : BD_WORD_push_constant);
    if (dialect == BD_DIALECT_WGPU_27 && module->valid)
        bd_edit_for_wgpu_27(editor);
}

bd_source *bd_module_translate(const bd_module *module, bd_dialect dialect) {
    bd_editor editor = bd_editor_begin(bd_front_of(module));
    bd_edit_for_dialect(&editor, dialect);
    return bd_editor_finish(&editor);
}
