// Objects of 80 bytes. Entry points that end in `_instanced` are the rewrite that one would do by hand.

#include "instanced.wgsl"

struct Object {
    model: mat4x4f,
    color: vec4f,
}

struct Layer {
    offset: vec2f,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<storage> objects: array<Object>;

@group(1) @binding(0) var<uniform> tint: vec4f;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var picture_sampler: sampler;
@group(1) @binding(3) var<uniform> layer: Layer;

// It makes each pipeline of a scene another one.
override shade = 1.0;

@vertex
fn vertex_main(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return object.model * vec4f(corner, 0, 1);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return object.color * shade;
}

@vertex
fn vertex_instanced(@location(0) corner: vec2f, @builtin(instance_index) index: u32) -> Colored {
    return Colored(objects[index].model * vec4f(corner, 0, 1), objects[index].color);
}

@vertex
fn vertex_layered(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return object.model * vec4f(corner + layer.offset, 0, 1);
}

@fragment
fn fragment_textured(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return object.color * tint * shade * textureSample(picture, picture_sampler, position.xy / 512);
}

// Every product here is by a power of two, so that the order of operations cannot change a pixel.
fn fold(color: vec4f, column: vec4f) -> vec4f {
    return fract(color.yzwx * 0.5 + column);
}

@fragment
fn fragment_heavy(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var color = object.color + position.x / 512;
    for (var step = 0; step < 32; step++) {
        color = fold(color, object.model[step & 3]);
    }
    return color;
}

struct Indexed {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) index: u32,
}

@vertex
fn vertex_heavy_instanced(@location(0) corner: vec2f, @builtin(instance_index) index: u32) -> Indexed {
    return Indexed(objects[index].model * vec4f(corner, 0, 1), index);
}

@fragment
fn fragment_heavy_instanced(indexed: Indexed) -> @location(0) vec4f {
    var color = objects[indexed.index].color + indexed.position.x / 512;
    for (var step = 0; step < 32; step++) {
        color = fold(color, objects[indexed.index].model[step & 3]);
    }
    return color;
}
