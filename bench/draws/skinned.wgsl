// Objects of 512 bytes, in which each vertex picks a bone.

#include "instanced.wgsl"

const BONES = 7u;
const COLORS = 4u;

struct Object {
    bones: array<mat4x4f, BONES>,
    colors: array<vec4f, COLORS>,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<storage> objects: array<Object>;

@vertex
fn vertex_main(@location(0) corner: vec2f, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return object.bones[vertex * 3 % BONES] * vec4f(corner, 0, 1);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return object.colors[COLORS - 1];
}

@vertex
fn vertex_instanced(
    @location(0) corner: vec2f,
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) index: u32,
) -> Colored {
    let position = objects[index].bones[vertex * 3 % BONES] * vec4f(corner, 0, 1);
    return Colored(position, objects[index].colors[COLORS - 1]);
}
