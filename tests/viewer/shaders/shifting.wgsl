// Two feedback loops. In each frame a buffer's cells move one to the right, and a texture grows redder.
@group(0) @binding(0) var<storage, read> earlier: array<f32, 4>; // @link(later)
@group(0) @binding(1) var<storage, read_write> later: array<f32, 4>;
@group(0) @binding(2) var before: texture_2d<f32>;
@group(0) @binding(3) var after: texture_storage_2d<r32float, write>;
@group(0) @binding(4) var any_way: sampler;

@compute @workgroup_size(4)
fn shift(@builtin(local_invocation_index) i: u32) {
    later[(i + 1) % 4] = earlier[i];
}

@compute @workgroup_size(8, 8)
fn redden(@builtin(global_invocation_id) id: vec3u) {
    textureStore(after, id.xy, textureLoad(before, id.xy, 0) + 0.2);
}

@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4(textureSample(before, any_way, uv).r, earlier[u32(uv.x * 4)], 0, 1);
}
