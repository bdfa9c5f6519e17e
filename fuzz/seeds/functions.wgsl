requires immediate_address_space;
struct In { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) signed: u32 }
@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
@group(1) @binding(0) var w: texture_storage_2d<rgba8unorm, write>;
var<immediate> k: vec4f;
fn tap(a: texture_2d<f32>, b: sampler) -> vec4f { return textureGather(0, a, b, k.xy) + textureSample(a, (b), k.zw); }
fn bump(p: ptr<function, u32>) { (*p)++; }
@fragment fn main(in: In) -> @location(0) vec4f {
  var x = in;
  let p = &x.signed;
  for (var i = 0; i < 2; i += 1) { bump(p); continue; }
  loop { switch x.signed { case 1, default: { break; } } continuing { break if true; } }
  if in.at.x > 1 { return tap(t, s); } else if false { discard; }
  return vec4f();
}
@vertex fn v(@location(1) a: vec3f) -> In { return In(); }
