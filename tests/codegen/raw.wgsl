// wgpu-native puts `tint` at 4 unless the generated source pins it at 16. Group 1 is left empty.
struct Tint { @align(16) red: f32 }
struct Paint { green: f32, tint: Tint }

@group(0) @binding(0) var<uniform> shift: vec2f;
@group(2) @binding(0) var<storage> paint: Paint;
@group(2) @binding(4) var image: texture_2d<f32>;
@group(2) @binding(5) var nearest: sampler;
@id(3) override alpha: f32;

struct Corner { @builtin(position) position: vec4f, @location(0) gain: f32 }

@vertex
fn place(@location(1) gain: f32, @location(0) position: vec2f) -> Corner {
  return Corner(vec4f(position + shift, 0, 1), gain);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  return vec4f(paint.tint.red * corner.gain, paint.green, textureSample(image, nearest, vec2f()).b, alpha);
}
