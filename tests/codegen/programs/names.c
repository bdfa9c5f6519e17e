#include <errno.h>

#include "a.wgsl.h"

#define AT(member, offset) static_assert(offsetof(a_S, member) == (offset), "")

AT(int__, 0);
AT(int_, 4);
AT(errno_, 8);
AT(uint32_t_, 12);
AT(UINT32_MAX_, 16);
AT(uint_fast8_t_, 20);
AT(_WIN32_, 24);
AT(a_Inner_, 28);
AT(a_N_, 32);
AT(_MainTex, 36);
AT(min, 40);
AT(intensity_t, 44);
AT(_pad0, 48);
AT(eu0301_, 52);
AT(eu0301, 56);
AT(u01C3, 60);
AT(_pad1, 68);
AT(contract_assert_, 96);
static_assert(offsetof(a_float_vertex, char_) == 0, "");
static_assert(a_source == 2 && sizeof(a_shader_) == 4 && sizeof a_shader == sizeof(bd_shader), "");

void (*by_value)(bd_pass, const float *) = a_set_s_buffer;
void (*by_range)(bd_pass, bd_range) = a_set_s_buffer_;
