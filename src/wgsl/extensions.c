#include "wgsl/extensions.h"

static const bd_extension extensions[] = {
    {"f16", BD_TOKEN_ENABLE, BD_FEATURE_F16, true},
    {"clip_distances", BD_TOKEN_ENABLE, BD_FEATURE_CLIP_DISTANCES, true},
    {"dual_source_blending", BD_TOKEN_ENABLE, BD_FEATURE_DUAL_SOURCE_BLENDING, true},
    {"primitive_index", BD_TOKEN_ENABLE, 0, false},
    {"subgroups", BD_TOKEN_ENABLE, 0, false},
    {"subgroup_size_control", BD_TOKEN_ENABLE, 0, false},
    {"atomic_vec2u_min_max", BD_TOKEN_ENABLE, BD_FEATURE_WIDE_ATOMICS, false},
    {"readonly_and_readwrite_storage_textures", BD_TOKEN_REQUIRES, 0, true},
    {"packed_4x8_integer_dot_product", BD_TOKEN_REQUIRES, 0, true},
    {"pointer_composite_access", BD_TOKEN_REQUIRES, 0, true},
    {"unrestricted_pointer_parameters", BD_TOKEN_REQUIRES, 0, false},
    {"uniform_buffer_standard_layout", BD_TOKEN_REQUIRES, 0, false},
    {"immediate_address_space", BD_TOKEN_REQUIRES, 0, false},
    {"subgroup_id", BD_TOKEN_REQUIRES, 0, false},
    {"subgroup_uniformity", BD_TOKEN_REQUIRES, 0, false},
    {"texture_and_sampler_let", BD_TOKEN_REQUIRES, 0, false},
    {"texture_formats_tier1", BD_TOKEN_REQUIRES, 0, false},
    {"linear_indexing", BD_TOKEN_REQUIRES, 0, false},
    {"swizzle_assignment", BD_TOKEN_REQUIRES, 0, false},
    {"fragment_depth", BD_TOKEN_REQUIRES, 0, false},
};

const bd_extension *bd_find_extension(const bd_front *front, bd_token_kind directive, uint32_t name) {
    for (size_t i = 0; i < BD_COUNT(extensions); i++)
        if (extensions[i].directive == directive && bd_token_is(front, name, extensions[i].name))
            return &extensions[i];
    return NULL;
}

uint32_t bd_find_features(const bd_front *front) {
    const bd_token *tokens = front->tokens.items;
    uint32_t features = 0,
             left = front->token_counts[BD_TOKEN_ENABLE] + front->token_counts[BD_TOKEN_REQUIRES];
    for (uint32_t token = 1; left > 0; token++) {
        const bd_token_kind directive = tokens[token].kind;
        if (directive != BD_TOKEN_ENABLE && directive != BD_TOKEN_REQUIRES)
            continue;
        left--;
        for (uint32_t name = token + 1; tokens[name].kind == BD_TOKEN_NAME; name += 2) {
            const bd_extension *extension = bd_find_extension(front, directive, name);
            features |= extension ? extension->features : BD_FEATURE_UNKNOWN;
            if (tokens[name + 1].kind != BD_TOKEN_COMMA)
                break;
        }
    }
    return features;
}

void bd_reflect_extensions(bd_front *front) {
    const bd_token *tokens = front->tokens.items;
    size_t most = 0, count = 0;
    for (uint32_t i = 0; i < front->directive_count; i++)
        most += (front->directives[i].tokens.end - front->directives[i].tokens.first) / 2;
    const char **names = BD_TAKE(front, const char *, most);
    uint32_t *symbols = BD_TAKE(front, uint32_t, most);
    for (uint32_t i = 0; i < front->directive_count; i++) {
        const bd_range range = front->directives[i].tokens;
        const bd_token_kind directive = tokens[range.first].kind;
        for (uint32_t name = range.first + 1; directive != BD_TOKEN_DIAGNOSTIC && name + 1 < range.end;
             name += 2) {
            if (!bd_find_extension(front, directive, name))
                bd_warn(front, name,
                        "Bindery does not know '%.*s', and passes what it adds through unchecked; check the "
                        "spelling",
                        BD_SPELL(front, name));
            size_t known = 0;
            while (known < count && symbols[known] != tokens[name].value)
                known++;
            bd_spend(front, known);
            if (directive == BD_TOKEN_ENABLE && known == count) {
                symbols[count] = tokens[name].value;
                names[count++] = bd_copy_token(front, name);
            }
        }
    }
    front->module.extensions = names;
    front->module.extension_count = count;
}
