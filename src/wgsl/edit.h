// Rewriting a module's source: collect edits in any order, then apply them at once.
#ifndef BD_WGSL_EDIT_H
#define BD_WGSL_EDIT_H

#include "wgsl/front.h"

typedef struct bd_edit {
    bd_range bytes; // What it replaces in the source.
    bd_range text;  // With what, in the editor's `texts`.
    const char *reason;
} bd_edit;

// Once memory runs out it takes nothing more, and only applying reports that.
typedef struct bd_editor {
    const bd_front *front;
    BD_ARRAY(bd_edit) edits;
    bd_text texts;
    const char *reason; // What the next edit mends, for a review to warn of. An edit resets it to NULL.
} bd_editor;

bd_editor bd_editor_begin(const bd_front *front);

// The bytes of a range of tokens.
bd_range bd_bytes_of(const bd_front *front, bd_range tokens);

// Replaces bytes of the source; an empty range inserts. Insertions at one place keep their order, and
// come before a replacement that starts there. An edit that starts inside another is dropped. The line
// breaks of what is replaced are kept, so every line keeps its number if the new text has none.
void bd_edit_bytes(bd_editor *editor, bd_range bytes, const char *format, ...) BD_PRINTF(3, 4);

#define BD_EDIT_INSERT(editor, offset, ...) bd_edit_bytes(editor, (bd_range){offset, offset}, __VA_ARGS__)
#define BD_EDIT_TOKENS(editor, first, end, ...) \
    bd_edit_bytes(editor, bd_bytes_of((editor)->front, (bd_range){first, end}), __VA_ARGS__)

// Each applies the edits and frees the editor. The first appends to `out`, which may end up `failed`;
// the second returns what bd_source_destroy frees, or NULL.
void bd_editor_apply(bd_editor *editor, bd_text *out);
bd_source *bd_editor_finish(bd_editor *editor);

void bd_editor_free(bd_editor *editor);

// Adds the edits that bd_module_translate makes (translate.c), and the part of them that only
// wgpu-native 27 needs (wgpu_27.c).
void bd_edit_for_dialect(bd_editor *editor, bd_dialect dialect);
void bd_edit_for_wgpu_27(bd_editor *editor);

#endif
