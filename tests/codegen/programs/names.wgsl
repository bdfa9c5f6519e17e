struct Inner { x: f32 }
struct S {
  int: f32, int_: f32, errno: f32, uint32_t: u32, UINT32_MAX: u32, uint_fast8_t: u32, _WIN32: f32,
  a_Inner: Inner, a_N: f32, // A type and a macro of the header itself.
  _MainTex: f32, min: f32, intensity_t: f32, _pad0: f32,
  é: f32, eu0301: f32, ǃ: f32, // A combining accent, and a letter that looks like `!`.
  odd: f32, end: vec4f,
  contract_assert: f32, // A keyword of C++26.
}
struct shader { x: f32 }
const N = 1;
const source = 2;

@group(0) @binding(0) var<uniform> s: S;
@group(0) @binding(1) var<uniform> s_buffer: f32;
@group(0) @binding(2) var bd_texture: texture_2d<f32>;
@group(0) @binding(3) var WGPUSampler: sampler;

@vertex
fn float(@location(0) char: f32) -> @builtin(position) vec4f {
  _ = bd_texture;
  _ = WGPUSampler;
  return s.end;
}
