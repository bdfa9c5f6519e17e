struct Object {
    model: mat4x4f,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<storage> corners: array<vec2f>;

// It makes each pipeline another one, which no cache has seen.
override shade = 1.0;

@vertex
fn vertex_object(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return object.model * vec4f(f32(index & 1), f32(index >> 1), 0, 1);
}

@fragment
fn fragment_object() -> @location(0) vec4f {
    return object.color * shade;
}

@vertex
fn vertex_fetched(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return vec4f(corner, 0, 1);
}

@vertex
fn vertex_stored(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corners[index], 0, 1);
}

@fragment
fn fragment_white() -> @location(0) vec4f {
    return vec4f(1);
}
