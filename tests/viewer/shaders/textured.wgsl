@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var tiled: sampler; // @repeat @nearest

// The upper half stretches the picture's upper half; the lower half repeats the picture.
@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    let stretched = textureSample(picture, smoothly, uv);
    return select(stretched, textureSample(picture, tiled, uv * 2), uv.y > 0.5);
}
