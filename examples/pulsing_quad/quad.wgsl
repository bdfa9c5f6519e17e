struct Pulse {
    time: f32,
    speed: f32,
}

@group(0) @binding(0) var<uniform> pulse: Pulse;

struct Vertex {
    @location(0) position: vec2f,
    @location(1) color: vec3f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex_main(corner: Vertex) -> Varyings {
    return Varyings(vec4f(corner.position, 0, 1), corner.color);
}

@fragment
fn fragment_main(varyings: Varyings) -> @location(0) vec4f {
    let phases = vec3f(0, 2.094, 4.189);
    return vec4f(varyings.color * (0.5 + 0.5 * sin(pulse.time * pulse.speed + phases)), 1);
}
