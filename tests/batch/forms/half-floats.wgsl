enable f16;
struct Odd { a: f16, b: f16, c: f16 }
@group(0) @binding(0) var<uniform> one: f16;
@group(0) @binding(1) var<uniform> odd: Odd;
@group(0) @binding(2) var<uniform> three: vec3h;
@group(0) @binding(3) var<uniform> turn: mat3x2h;

@vertex fn vs(@builtin(instance_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(turn * three), f32(one), f32(i));
}
@fragment fn fs() -> @location(0) vec4f { return vec4f(vec4h(three, odd.c * one)); }
