@group(0) @binding(0) var picture: texture_storage_2d<rgba8unorm, write>; // @count(4, 1)

@compute @workgroup_size(1)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    textureStore(picture, id.xy, vec4(0.2 * f32(id.x), 0, 1, 1));
}
