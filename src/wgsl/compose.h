// What the two halves of composition share.
#ifndef BD_WGSL_COMPOSE_H
#define BD_WGSL_COMPOSE_H

#include "wgsl/front.h"

// A directive's line, being read. It ends in '\n'.
typedef struct bd_line {
    bd_front *front;
    const bd_module_desc *desc;
    bd_spot spot; // Its offset is the next byte to read.
} bd_line;

// Each of these skips blanks and comments first.
bool bd_line_accept(bd_line *line, const char *symbol);
void bd_line_end(bd_line *line);

// Returns the size of the name that comes next, which may be 0, and leaves it to be read.
size_t bd_line_peek_name(bd_line *line);

// The last of the caller's defines that has this name, or NULL.
const bd_define *bd_find_define(bd_front *front, const bd_module_desc *desc, const char *name, size_t size);

// Reads a name, and tells whether it is defined.
bool bd_read_defined(bd_line *line);
bool bd_read_condition(bd_line *line);

#endif
