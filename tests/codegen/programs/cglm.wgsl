struct S { view: mat4x4f, vec3: vec3f, w: f32, tints: array<vec4f, 2>, points: array<vec3f, 2>, m: mat3x4f }
const ZERO = S();
@group(0) @binding(0) var<uniform> model: mat4x4f;

@vertex
fn main(@location(0) position: vec3f, @location(1) color: vec4f) -> @builtin(position) vec4f {
  return color;
}
