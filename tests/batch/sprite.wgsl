// The shader that the batching tests use through a generated header.
struct Sprite { color: vec4f, center: vec2f, depth: f32 }
@group(3) @binding(0) var<uniform> sprite: Sprite;
@group(3) @binding(1) var<uniform> size: f32;

@vertex fn vs(@location(0) corner: vec2f, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let center = fract(sprite.center + f32(instance) * vec2f(0.13, 0.29)) * 2 - 1;
    return vec4f(center + corner * size, sprite.depth, 1);
}

@fragment fn fs() -> @location(0) vec4f {
    return sprite.color;
}
