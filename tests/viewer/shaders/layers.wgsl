// Three layers over the whole target: red is the farthest, green the nearest, and blue is drawn last.

// @instances(3)
@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) layer: u32) -> @builtin(position) vec4f {
    return vec4(f32(corner & 1) * 4 - 1, f32(corner & 2) * 2 - 1, array(0.8, 0.2, 0.5)[layer], 1);
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(vec4(position.z > 0.7, position.z < 0.3, abs(position.z - 0.5) < 0.1, true));
}
