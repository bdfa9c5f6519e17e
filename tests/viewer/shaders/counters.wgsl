// A simulation in a runtime-sized buffer, which the vertex stage reads as a stripe for each cell.
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;
@group(0) @binding(0) var<storage, read> shown: array<u32>;

// @once
@compute @workgroup_size(2)
fn sow(@builtin(global_invocation_id) id: vec3u) {
    cells[id.x] += 10 * id.x;
}

@compute @workgroup_size(2)
fn add(@builtin(global_invocation_id) id: vec3u) {
    cells[id.x] += 1;
}

@compute @workgroup_size(2)
fn twice(@builtin(global_invocation_id) id: vec3u) {
    cells[id.x] *= 2;
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

// @vertices(4) @topology(triangle-strip) @instances(4)
@vertex
fn stripe(@builtin(vertex_index) corner: u32, @builtin(instance_index) cell: u32) -> Varyings {
    let place = vec2(f32(cell + (corner & 1)) / 2 - 1, f32(corner & 2) - 1);
    return Varyings(vec4(place, 0, 1), vec3(f32(shown[cell]), f32(arrayLength(&shown)), 0) / 255);
}

@fragment
fn paint(varyings: Varyings) -> @location(0) vec4f {
    return vec4(varyings.color, 1);
}
