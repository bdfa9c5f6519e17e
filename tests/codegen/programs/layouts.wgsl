enable f16;

@group(0) @binding(0) var color: texture_2d_array<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var loaded: texture_3d<f32>;
@group(0) @binding(3) var many: texture_multisampled_2d<f32>;
@group(0) @binding(4) var depth: texture_depth_cube;
@group(0) @binding(5) var point: sampler;
@group(0) @binding(6) var less: sampler_comparison;
@group(0) @binding(7) var ids: texture_2d<u32>;
@group(0) @binding(8) var wide: texture_storage_2d<rgba16unorm, write>;
@group(0) @binding(9) var packed: texture_storage_1d<rg11b10ufloat, read>;
@group(0) @binding(10) var<storage, read_write> sums: array<u32>;
@group(0) @binding(11) var<uniform> unused: f32;
var<immediate> time: f32;

@vertex
fn place(@location(4) position: vec3h) -> @builtin(position) vec4f {
  _ = ids;
  return vec4f(time);
}

@fragment
fn shade() {
  _ = textureSample(color, linear, vec2f(), 0);
  _ = textureSample(depth, point, vec3f());
  _ = textureSampleCompare(depth, less, vec3f(), 0);
  _ = loaded; _ = many; _ = ids; _ = wide; _ = packed;
  sums[0] = 1;
}
