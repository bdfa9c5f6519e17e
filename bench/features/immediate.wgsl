struct Object {
    model: mat4x4f,
    color: vec4f,
}

var<push_constant> object: Object;

@vertex
fn vertex_object(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return object.model * vec4f(f32(index & 1), f32(index >> 1), 0, 1);
}

@fragment
fn fragment_object() -> @location(0) vec4f {
    return object.color;
}
