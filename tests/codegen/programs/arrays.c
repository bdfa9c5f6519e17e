#include "a.wgsl.h"

#ifndef COMPONENTS
#define COMPONENTS 4
#endif

void use(bd_pass pass, const float fixed[4][4], a_group0 *group) {
    static float model[4][4], points[9][COMPONENTS], time;
    a_set_model(pass, model);
    a_set_model(pass, fixed);
    a_set_tint(pass, model[0]);
    a_set_points(pass, points, 9);
    a_set_time(pass, &time);
    group->model = model;
    group->tint = fixed[0];
}
