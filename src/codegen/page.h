// Web pages that run a shader. Their HTML, CSS and JavaScript are the files in page/.
#ifndef BD_CODEGEN_PAGE_H
#define BD_CODEGEN_PAGE_H

#include "codegen/codegen.h"

#include <bindery/expression.h>

// `scene` is a JavaScript object that page/renderer.js can run, safe to stand inside a <script>.
void bd_page_write(const char *title, const bd_text *scene, bd_text *out);

// An expression as JavaScript in `t`, which calls the functions of page/wgsl.js.
void bd_add_script_term(bd_text *out, const bd_term *term);

// The name that page/wgsl.js has for a scalar type.
const char *bd_script_scalar(bd_scalar scalar);

// Bytes as a string in base 64, with its quotes.
void bd_add_base64(bd_text *out, const void *data, size_t size);

#endif
