// Objects of 16 bytes.

#include "instanced.wgsl"

struct Object {
    center: vec2f,
    radius: f32,
    color: u32,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<storage> objects: array<Object>;

@vertex
fn vertex_main(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return vec4f(object.center + corner * object.radius, 0, 1);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return unpack4x8unorm(object.color);
}

@vertex
fn vertex_instanced(@location(0) corner: vec2f, @builtin(instance_index) index: u32) -> Colored {
    let own = objects[index];
    return Colored(vec4f(own.center + corner * own.radius, 0, 1), unpack4x8unorm(own.color));
}
