// Copies one number from each kind of variable.
#include "scene.wgsl"

struct Trail { length: f32, points: array<vec3f> }

@group(0) @binding(1) var<uniform> turn: mat3x3f;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var nearest: sampler;
@group(0) @binding(4) var<storage, read_write> copies: array<f32, 6>;
@group(1) @binding(0) var<storage> trail: Trail;
var<immediate> level: f32;

@compute @workgroup_size(1)
fn main() {
  let texel = textureSampleLevel(image, nearest, vec2f(), 0);
  let count = arrayLength(&trail.points);
  copies = array(scene.time, turn[2].y, texel.g, f32(count), trail.points[count - 1].z, level);
}
