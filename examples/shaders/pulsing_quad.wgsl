// The pulsing quad with its corners in the shader, so that it needs no program.

struct Pulse {
    time: f32,
    speed: f32, // @default(1) @range(0, 8)
    size: f32,  // @default(0.5) @range(0, 1)
}

@group(0) @binding(0) var<uniform> pulse: Pulse;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

// @vertices(6) @clear(0.3, 0.3, 0.3)
@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let corners = array(vec2f(-1, 1), vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1));
    let colors = array(vec3f(1, 0, 0), vec3f(0, 1, 0), vec3f(0, 0, 1), vec3f(1, 1, 1));
    let corner = array(0, 1, 2, 0, 2, 3)[index];
    return Varyings(vec4f(corners[corner] * pulse.size, 0, 1), colors[corner]);
}

@fragment
fn fragment_main(varyings: Varyings) -> @location(0) vec4f {
    let phases = vec3f(0, 2.094, 4.189);
    return vec4f(varyings.color * (0.5 + 0.5 * sin(pulse.time * pulse.speed + phases)), 1);
}
