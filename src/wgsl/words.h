// Every word that WGSL gives a meaning. A word's number is also its symbol in every module, so
// nothing after the lexer compares strings. After a change here, test_words writes the new
// word_slots.inc.
#ifndef BD_WGSL_WORDS_H
#define BD_WGSL_WORDS_H

#include <bindery/wgsl.h>

// clang-format off
#define BD_KEYWORDS(X) \
    X(alias, ALIAS) X(break, BREAK) X(case, CASE) X(const, CONST) X(const_assert, CONST_ASSERT) \
    X(continue, CONTINUE) X(continuing, CONTINUING) X(default, DEFAULT) X(diagnostic, DIAGNOSTIC) \
    X(discard, DISCARD) X(else, ELSE) X(enable, ENABLE) X(false, FALSE) X(fn, FN) X(for, FOR) X(if, IF) \
    X(let, LET) X(loop, LOOP) X(override, OVERRIDE) X(requires, REQUIRES) X(return, RETURN) \
    X(struct, STRUCT) X(switch, SWITCH) X(true, TRUE) X(var, VAR) X(while, WHILE) X(_, UNDERSCORE)

// Scalar, columns and rows. Without a scalar it takes one from a template list or its arguments.
#define BD_SHAPED_TYPES(X, stem, columns, rows) \
    X(stem, NONE, columns, rows) X(stem##f, F32, columns, rows) X(stem##h, F16, columns, rows)
#define BD_NUMERIC_TYPES(X) \
    X(f32, F32, 1, 1) X(u32, U32, 1, 1) X(i32, I32, 1, 1) X(f16, F16, 1, 1) X(bool, BOOL, 1, 1) \
    BD_SHAPED_TYPES(X, vec2, 1, 2) X(vec2i, I32, 1, 2) X(vec2u, U32, 1, 2) \
    BD_SHAPED_TYPES(X, vec3, 1, 3) X(vec3i, I32, 1, 3) X(vec3u, U32, 1, 3) \
    BD_SHAPED_TYPES(X, vec4, 1, 4) X(vec4i, I32, 1, 4) X(vec4u, U32, 1, 4) \
    BD_SHAPED_TYPES(X, mat2x2, 2, 2) BD_SHAPED_TYPES(X, mat2x3, 2, 3) BD_SHAPED_TYPES(X, mat2x4, 2, 4) \
    BD_SHAPED_TYPES(X, mat3x2, 3, 2) BD_SHAPED_TYPES(X, mat3x3, 3, 3) BD_SHAPED_TYPES(X, mat3x4, 3, 4) \
    BD_SHAPED_TYPES(X, mat4x2, 4, 2) BD_SHAPED_TYPES(X, mat4x3, 4, 3) BD_SHAPED_TYPES(X, mat4x4, 4, 4)

#define BD_OTHER_TYPES(X) X(array) X(atomic) X(ptr) X(sampler) X(sampler_comparison) X(binding_array)

// Kind, dimension and whether it is multisampled.
#define BD_TEXTURE_TYPES(X) \
    X(texture_1d, SAMPLED, 1D, 0) X(texture_2d, SAMPLED, 2D, 0) X(texture_2d_array, SAMPLED, 2D_ARRAY, 0) \
    X(texture_3d, SAMPLED, 3D, 0) X(texture_cube, SAMPLED, CUBE, 0) \
    X(texture_cube_array, SAMPLED, CUBE_ARRAY, 0) X(texture_multisampled_2d, SAMPLED, 2D, 1) \
    X(texture_depth_2d, DEPTH, 2D, 0) X(texture_depth_2d_array, DEPTH, 2D_ARRAY, 0) \
    X(texture_depth_cube, DEPTH, CUBE, 0) X(texture_depth_cube_array, DEPTH, CUBE_ARRAY, 0) \
    X(texture_depth_multisampled_2d, DEPTH, 2D, 1) X(texture_external, EXTERNAL, 2D, 0) \
    X(texture_storage_1d, STORAGE, 1D, 0) X(texture_storage_2d, STORAGE, 2D, 0) \
    X(texture_storage_2d_array, STORAGE, 2D_ARRAY, 0) X(texture_storage_3d, STORAGE, 3D, 0)

#define BD_ADDRESS_SPACES(X) \
    X(function) X(private) X(workgroup) X(uniform) X(storage) X(immediate) X(push_constant)

#define BD_ACCESS_MODES(X) X(read, READ) X(write, WRITE) X(read_write, READ_WRITE)

// What the texels read as.
#define BD_TEXEL_FORMATS(X) \
    X(rgba8unorm, F32) X(rgba8snorm, F32) X(rgba8uint, U32) X(rgba8sint, I32) X(bgra8unorm, F32) \
    X(rgba16unorm, F32) X(rgba16snorm, F32) X(rgba16uint, U32) X(rgba16sint, I32) X(rgba16float, F32) \
    X(rgba32uint, U32) X(rgba32sint, I32) X(rgba32float, F32) X(rg32uint, U32) X(rg32sint, I32) \
    X(rg32float, F32) X(r32uint, U32) X(r32sint, I32) X(r32float, F32) X(rg8unorm, F32) X(rg8snorm, F32) \
    X(rg8uint, U32) X(rg8sint, I32) X(rg16unorm, F32) X(rg16snorm, F32) X(rg16uint, U32) X(rg16sint, I32) \
    X(rg16float, F32) X(r8unorm, F32) X(r8snorm, F32) X(r8uint, U32) X(r8sint, I32) X(r16unorm, F32) \
    X(r16snorm, F32) X(r16uint, U32) X(r16sint, I32) X(r16float, F32) X(rgb10a2unorm, F32) \
    X(rgb10a2uint, U32) X(rg11b10ufloat, F32)

// The functions that a constant expression may call, and whether naga 27 can evaluate them there.
#define BD_CONST_FUNCTIONS(X) \
    X(abs, 1) X(acos, 1) X(acosh, 1) X(all, 1) X(any, 1) X(asin, 1) X(asinh, 1) X(atan, 1) X(atan2, 1) \
    X(atanh, 1) X(bitcast, 0) X(ceil, 1) X(clamp, 1) X(cos, 1) X(cosh, 1) X(countLeadingZeros, 1) \
    X(countOneBits, 1) X(countTrailingZeros, 1) X(cross, 1) X(degrees, 1) X(determinant, 0) X(distance, 0) \
    X(dot, 0) X(dot4I8Packed, 1) X(dot4U8Packed, 1) X(exp, 1) X(exp2, 1) X(extractBits, 0) \
    X(faceForward, 0) X(firstLeadingBit, 1) X(firstTrailingBit, 1) X(floor, 1) X(fma, 1) X(fract, 1) \
    X(frexp, 0) X(insertBits, 0) X(inverseSqrt, 1) X(ldexp, 0) X(length, 0) X(log, 1) X(log2, 1) X(max, 1) \
    X(min, 1) X(mix, 0) X(modf, 0) X(normalize, 0) X(pack2x16float, 0) X(pack2x16snorm, 0) \
    X(pack2x16unorm, 0) X(pack4x8snorm, 0) X(pack4x8unorm, 0) X(pack4xI8, 0) X(pack4xI8Clamp, 0) \
    X(pack4xU8, 0) X(pack4xU8Clamp, 0) X(pow, 1) X(quantizeToF16, 0) X(radians, 1) X(reflect, 0) \
    X(refract, 0) X(reverseBits, 1) X(round, 1) X(saturate, 1) X(select, 1) X(sign, 1) X(sin, 1) X(sinh, 1) \
    X(smoothstep, 0) X(sqrt, 1) X(step, 1) X(tan, 1) X(tanh, 1) X(transpose, 0) X(trunc, 1) \
    X(unpack2x16float, 0) X(unpack2x16snorm, 0) X(unpack2x16unorm, 0) X(unpack4x8snorm, 0) \
    X(unpack4x8unorm, 0) X(unpack4xI8, 0) X(unpack4xU8, 0)

// The only stage that may call it, and whether it takes a sampler.
#define BD_RUNTIME_FUNCTIONS(X) \
    X(textureSample, FRAGMENT, 1) X(textureSampleBias, FRAGMENT, 1) X(textureSampleCompare, FRAGMENT, 1) \
    X(textureSampleCompareLevel, ANY, 1) X(textureSampleGrad, ANY, 1) X(textureSampleLevel, ANY, 1) \
    X(textureSampleBaseClampToEdge, ANY, 1) X(textureGather, ANY, 1) X(textureGatherCompare, ANY, 1) \
    X(textureDimensions, ANY, 0) X(textureLoad, ANY, 0) X(textureStore, ANY, 0) X(textureNumLayers, ANY, 0) \
    X(textureNumLevels, ANY, 0) X(textureNumSamples, ANY, 0) X(arrayLength, ANY, 0) \
    X(dpdx, FRAGMENT, 0) X(dpdxCoarse, FRAGMENT, 0) X(dpdxFine, FRAGMENT, 0) X(dpdy, FRAGMENT, 0) \
    X(dpdyCoarse, FRAGMENT, 0) X(dpdyFine, FRAGMENT, 0) X(fwidth, FRAGMENT, 0) X(fwidthCoarse, FRAGMENT, 0) \
    X(fwidthFine, FRAGMENT, 0) X(storageBarrier, COMPUTE, 0) X(textureBarrier, COMPUTE, 0) \
    X(workgroupBarrier, COMPUTE, 0) X(workgroupUniformLoad, COMPUTE, 0) X(atomicLoad, ANY, 0) \
    X(atomicStore, ANY, 0) X(atomicAdd, ANY, 0) X(atomicSub, ANY, 0) X(atomicMax, ANY, 0) \
    X(atomicMin, ANY, 0) X(atomicAnd, ANY, 0) X(atomicOr, ANY, 0) X(atomicXor, ANY, 0) \
    X(atomicExchange, ANY, 0) X(atomicCompareExchangeWeak, ANY, 0) X(atomicStoreMax, ANY, 0) \
    X(atomicStoreMin, ANY, 0) X(subgroupAdd, ANY, 0) X(subgroupExclusiveAdd, ANY, 0) \
    X(subgroupInclusiveAdd, ANY, 0) X(subgroupAll, ANY, 0) X(subgroupAnd, ANY, 0) X(subgroupAny, ANY, 0) \
    X(subgroupBallot, ANY, 0) X(subgroupBarrier, ANY, 0) X(subgroupBroadcast, ANY, 0) \
    X(subgroupBroadcastFirst, ANY, 0) X(subgroupElect, ANY, 0) X(subgroupMax, ANY, 0) X(subgroupMin, ANY, 0) \
    X(subgroupMul, ANY, 0) X(subgroupExclusiveMul, ANY, 0) X(subgroupInclusiveMul, ANY, 0) \
    X(subgroupOr, ANY, 0) X(subgroupShuffle, ANY, 0) X(subgroupShuffleDown, ANY, 0) \
    X(subgroupShuffleUp, ANY, 0) X(subgroupShuffleXor, ANY, 0) X(subgroupXor, ANY, 0) \
    X(quadBroadcast, ANY, 0) X(quadSwapDiagonal, ANY, 0) X(quadSwapX, ANY, 0) X(quadSwapY, ANY, 0)

// Attributes and their arguments, which mean nothing in an expression.
#define BD_CONTEXT_NAMES(X) \
    X(align) X(binding) X(blend_src) X(builtin) X(compute) X(fragment) X(group) X(id) X(interpolate) \
    X(invariant) X(location) X(must_use) X(size) X(subgroup_size) X(vertex) X(workgroup_size) X(position) \
    X(vertex_index) X(instance_index) X(clip_distances) X(front_facing) X(frag_depth) X(primitive_index) \
    X(sample_index) X(sample_mask) X(local_invocation_id) X(local_invocation_index) X(global_invocation_id) \
    X(global_invocation_index) X(workgroup_id) X(workgroup_index) X(num_workgroups) \
    X(subgroup_invocation_id) X(subgroup_id) X(num_subgroups) X(view_index) X(perspective) X(linear) X(flat) \
    X(center) X(centroid) X(sample) X(first) X(either) X(error) X(warning) X(info) X(off)

// Plain names in WGSL, which naga 27 reserves.
#define BD_NAGA_WORDS(X) \
    X(signed) X(handle) X(f64) X(i64) X(u64) X(CompileShader) X(ComputeShader) X(DomainShader) \
    X(GeometryShader) X(Hullshader)

#define BD_RESERVED_WORDS(X) \
    X(NULL) X(Self) X(abstract) X(active) X(alignas) X(alignof) X(as) X(asm) X(asm_fragment) X(async) \
    X(attribute) X(auto) X(await) X(become) X(cast) X(catch) X(class) X(co_await) X(co_return) X(co_yield) \
    X(coherent) X(column_major) X(common) X(compile) X(compile_fragment) X(concept) X(const_cast) \
    X(consteval) X(constexpr) X(constinit) X(crate) X(debugger) X(decltype) X(delete) X(demote) \
    X(demote_to_helper) X(do) X(dynamic_cast) X(enum) X(explicit) X(export) X(extends) X(extern) X(external) \
    X(fallthrough) X(filter) X(final) X(finally) X(friend) X(from) X(fxgroup) X(get) X(goto) X(groupshared) \
    X(highp) X(impl) X(implements) X(import) X(inline) X(instanceof) X(interface) X(layout) X(lowp) X(macro) \
    X(macro_rules) X(match) X(mediump) X(meta) X(mod) X(module) X(move) X(mut) X(mutable) X(namespace) \
    X(new) X(nil) X(noexcept) X(noinline) X(nointerpolation) X(non_coherent) X(noncoherent) X(noperspective) \
    X(null) X(nullptr) X(of) X(operator) X(package) X(packoffset) X(partition) X(pass) X(patch) \
    X(pixelfragment) X(precise) X(precision) X(premerge) X(priv) X(protected) X(pub) X(public) X(readonly) \
    X(ref) X(regardless) X(register) X(reinterpret_cast) X(require) X(resource) X(restrict) X(self) X(set) \
    X(shared) X(sizeof) X(smooth) X(snorm) X(static) X(static_assert) X(static_cast) X(std) X(subroutine) \
    X(super) X(target) X(template) X(this) X(thread_local) X(throw) X(trait) X(try) X(type) X(typedef) \
    X(typeid) X(typename) X(typeof) X(union) X(unless) X(unorm) X(unsafe) X(unsized) X(use) X(using) \
    X(varying) X(virtual) X(volatile) X(wgsl) X(where) X(with) X(writeonly) X(yield)

#define BD_WORD_ID(name) BD_WORD_##name,
#define BD_WORD_ROW_ID(name, ...) BD_WORD_##name,
enum {
    BD_KEYWORDS(BD_WORD_ROW_ID) BD_NUMERIC_TYPES(BD_WORD_ROW_ID) BD_OTHER_TYPES(BD_WORD_ID)
    BD_CONTEXT_NAMES(BD_WORD_ID) BD_ADDRESS_SPACES(BD_WORD_ID) BD_ACCESS_MODES(BD_WORD_ROW_ID)
    BD_CONST_FUNCTIONS(BD_WORD_ROW_ID) BD_RUNTIME_FUNCTIONS(BD_WORD_ROW_ID) BD_TEXTURE_TYPES(BD_WORD_ROW_ID)
    BD_TEXEL_FORMATS(BD_WORD_ROW_ID) BD_NAGA_WORDS(BD_WORD_ID) BD_RESERVED_WORDS(BD_WORD_ID)
    BD_WORD_COUNT
};
// clang-format on

// What a word means in an expression, unless the shader declares that name itself.
typedef enum bd_role {
    BD_ROLE_NONE,
    BD_ROLE_NAGA_WORD,
    BD_ROLE_RESERVED,
    BD_ROLE_NUMERIC_TYPE,
    BD_ROLE_TEXTURE_TYPE,
    BD_ROLE_OTHER_TYPE,
    BD_ROLE_ADDRESS_SPACE,
    BD_ROLE_ACCESS_MODE,
    BD_ROLE_TEXEL_FORMAT,
    BD_ROLE_CONST_FUNCTION,
    BD_ROLE_RUNTIME_FUNCTION,
} bd_role;

typedef struct bd_word {
    char text[32]; // Padded, so that the lexer can read it eight bytes at a time.
    uint8_t size;
    uint8_t role;
    uint8_t scalar; // Of a numeric type or a texel format.
    uint8_t stage;  // Of a function that only one stage may call.
    union {
        struct {
            uint8_t columns, rows;
        };
        struct {
            uint8_t texture_kind, dimension, multisampled;
        };
        uint8_t access;
        uint8_t takes_sampler;
        uint8_t naga_evaluates;
    };
} bd_word;

extern const bd_word bd_words[BD_WORD_COUNT];

static inline bd_role bd_symbol_role(uint32_t symbol) {
    return symbol < BD_WORD_COUNT ? (bd_role)bd_words[symbol].role : BD_ROLE_NONE;
}

// The lexer's hash table as it starts: every word's number plus one, placed by bd_name_hash.
enum { BD_WORD_SLOT_COUNT = 2048 };
extern const uint32_t bd_word_slots[BD_WORD_SLOT_COUNT];

#endif
