struct Uniforms {
    color: vec4f,
    offset: vec2f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corners = array(vec2f(0, 0.5), vec2f(-0.5, -0.5), vec2f(0.5, -0.5));
    return vec4f(corners[index] + uniforms.offset, 0, 1);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return uniforms.color;
}
