#include "a.wgsl.h"

#include <cglm/mat4.h>

static_assert(offsetof(a_S, w) == 76 && offsetof(a_main_vertex, color) == 12, "");

void use(bd_pass pass, a_S *s) {
    glm_mat4_identity(s->view);
    a_set_model(pass, &s->view);
}
