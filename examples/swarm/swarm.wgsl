// A shader for one star at a time. Nothing in it knows about batching.
struct Star {
    position: vec2f,
    radius: f32,
    color: vec4f, // Premultiplied.
}

@group(0) @binding(0) var<uniform> scale: vec2f;
@group(1) @binding(0) var<uniform> star: Star;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = array(vec2f(0, 2), vec2f(-1.732, -1), vec2f(1.732, -1))[index];
    let tilted = mat2x2f(0.94, 0.34, -0.21, 0.58) * star.position;
    return Varyings(vec4f((tilted + corner * star.radius) * scale, 0, 1), corner);
}

@fragment
fn fragment_main(varyings: Varyings) -> @location(0) vec4f {
    let glow = max(1 - dot(varyings.corner, varyings.corner), 0);
    return star.color * glow * glow;
}
