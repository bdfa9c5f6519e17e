// The classes of code points that WGSL's grammar names.
#ifndef BD_WGSL_UNICODE_H
#define BD_WGSL_UNICODE_H

#include "base/text.h"

// Unicode's XID_Start and XID_Continue, for code points past ASCII.
typedef enum bd_name_class { BD_NAME_NEVER, BD_NAME_CONTINUES, BD_NAME_STARTS } bd_name_class;
bd_name_class bd_classify(uint32_t point);

static inline bool bd_breaks_line(uint32_t point) {
    return (point >= '\n' && point <= '\r') || point == 0x85 || point == 0x2028 || point == 0x2029;
}

#endif
