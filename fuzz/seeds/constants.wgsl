enable f16;
const v = vec3(1.5, -2, 0x1p3);
const m = transpose(mat2x3(v, cross(v, v.zxy))) * normalize(v);
const a = array(frexp(v).exp, vec3(extractBits(-5, 1u, 3u) << 2, sign(-2), firstLeadingBit(9)));
const b = bitcast<vec2h>(pack4x8snorm(unpack4x8unorm(dot4U8Packed(7u, 0xffu))));
const c = mix(refract(v, v, 0.5), smoothstep(vec3(0.0), v, v), 0.25) % ldexp(1.0, 3);
const d = determinant(mat2x2f(1, 2, 3, 4)) + modf(2.5).whole;
override o: u32;
@id(3) override p = select(1, 2, o / 0 > 1 || true);
const_assert any(v > vec3(0)) && insertBits(1u, 2u, 3, 4) != clamp(1u, 2, 3);
var<workgroup> w: array<f32, p * 2>;
@compute @workgroup_size(o, 2) fn main() { const k = length(v); w[0] = k; }
