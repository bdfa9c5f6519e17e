@group(0) @binding(0) var<uniform> flag: u32;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

fn look(at: vec2f) -> vec4f { return textureSample(image, smooth_sampler, at); }

@fragment fn fs(@location(0) at: vec2f) -> @location(0) vec4f {
    if flag == 0 { return vec4f(dpdx(at), 0, 1); }
    return look(at);
}
