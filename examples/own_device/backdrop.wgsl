struct Pond {
    color: vec3f,
    time: f32,
    size: vec2f,
}

@group(0) @binding(0) var<uniform> pond: Pond;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 2 - 1, f32(index >> 1) * 2 - 1, 0, 1);
}

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let distance = length(2 * pixel.xy - pond.size) / pond.size.y;
    let ripple = pow(0.5 + 0.5 * sin(26 * distance - 2 * pond.time), 6);
    return vec4f(pond.color * (1 + 0.3 * ripple / (1 + distance * distance)) / (0.6 + distance * distance), 1);
}
