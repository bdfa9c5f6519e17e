// Writing users' text so that it stays text, and words that several outputs share.
#ifndef BD_CODEGEN_OUTPUT_H
#define BD_CODEGEN_OUTPUT_H

#include "base/os.h"
#include "codegen/codegen.h"

// How many scalars are written out for the constants of one file that are not scalars themselves.
enum { BD_MOST_NUMBERS = 1 << 18 };

// How many code points a string has.
size_t bd_width(const char *string);
void bd_add_spaces(bd_text *out, size_t count);

// The inside of a C string literal, in ASCII and with no trigraph.
void bd_add_c_characters(bd_text *out, const char *text, size_t size);

// These two add the quotes as well. JSON's is also safe inside a page's <script>.
void bd_add_c_string(bd_text *out, const char *string);
void bd_add_json_string(bd_text *out, const char *string);

// Text for a terminal or a C comment: one line, with nothing that reorders it or joins it to the next.
// The string that `text` is part of must end in NUL.
void bd_add_plain(bd_text *out, const char *text, size_t size);

// A short decimal that reads back as the same float or double, and never as an integer.
void bd_add_real(bd_text *out, double value, bool single);

// A scalar of a constant or override, as JSON and WGSL spell it.
void bd_add_number(bd_text *out, bd_scalar scalar, bd_number number);
bd_number bd_override_default(const bd_override *override);

// The names of some bd_stage bits, with commas between them and `quote` around each.
void bd_add_stages(bd_text *out, uint32_t stages, const char *quote);

const char *bd_space_name(bd_space space);
const char *bd_access_name(bd_access access);

// As `@group(0) @binding(1) var<uniform> scene: Scene`.
void bd_add_declaration(bd_text *out, const bd_binding *binding);

#endif
