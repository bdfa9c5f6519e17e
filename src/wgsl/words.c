#include "wgsl/words.h"

enum { BD_STAGE_ANY };

// Each macro quotes its own argument: passed on, `bool` or `NULL` would be expanded first.
#define ROW(spelling, meaning) .text = {spelling}, .size = sizeof(spelling) - 1, .role = BD_ROLE_##meaning
#define KEYWORD(name, token) [BD_WORD_##name] = {ROW(#name, NONE)},
#define CONTEXT_NAME(name) [BD_WORD_##name] = {ROW(#name, NONE)},
#define RESERVED(name) [BD_WORD_##name] = {ROW(#name, RESERVED)},
#define OTHER_TYPE(name) [BD_WORD_##name] = {ROW(#name, OTHER_TYPE)},
#define ADDRESS_SPACE(name) [BD_WORD_##name] = {ROW(#name, ADDRESS_SPACE)},
#define NAGA_WORD(name) [BD_WORD_##name] = {ROW(#name, NAGA_WORD)},
#define CONST_FUNCTION(name, naga) [BD_WORD_##name] = {ROW(#name, CONST_FUNCTION), .naga_evaluates = (naga)},
#define ACCESS_MODE(name, mode) [BD_WORD_##name] = {ROW(#name, ACCESS_MODE), .access = BD_ACCESS_##mode},
#define TEXEL_FORMAT(name, texel) [BD_WORD_##name] = {ROW(#name, TEXEL_FORMAT), .scalar = BD_SCALAR_##texel},
#define NUMERIC_TYPE(name, component, width, height)                                                   \
    [BD_WORD_##name] = {ROW(#name, NUMERIC_TYPE), .scalar = BD_SCALAR_##component, .columns = (width), \
                        .rows = (height)},
#define TEXTURE_TYPE(name, kind, shape, samples)                                     \
    [BD_WORD_##name] = {ROW(#name, TEXTURE_TYPE), .texture_kind = BD_TEXTURE_##kind, \
                        .dimension = BD_DIMENSION_##shape, .multisampled = (samples)},
#define RUNTIME_FUNCTION(name, only, samples) \
    [BD_WORD_##name] = {ROW(#name, RUNTIME_FUNCTION), .stage = BD_STAGE_##only, .takes_sampler = (samples)},

// clang-format off
const bd_word bd_words[BD_WORD_COUNT] = {
    BD_KEYWORDS(KEYWORD) BD_CONTEXT_NAMES(CONTEXT_NAME) BD_RESERVED_WORDS(RESERVED) BD_NAGA_WORDS(NAGA_WORD)
    BD_NUMERIC_TYPES(NUMERIC_TYPE) BD_TEXTURE_TYPES(TEXTURE_TYPE) BD_OTHER_TYPES(OTHER_TYPE)
    BD_ADDRESS_SPACES(ADDRESS_SPACE) BD_ACCESS_MODES(ACCESS_MODE) BD_TEXEL_FORMATS(TEXEL_FORMAT)
    BD_CONST_FUNCTIONS(CONST_FUNCTION) BD_RUNTIME_FUNCTIONS(RUNTIME_FUNCTION)
};
// clang-format on

const uint32_t bd_word_slots[BD_WORD_SLOT_COUNT] = {
#include "wgsl/word_slots.inc"
};
