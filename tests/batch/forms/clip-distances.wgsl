enable clip_distances;
struct Outputs { @builtin(clip_distances) clips: array<f32, 5>, @builtin(position) position: vec4f }
@group(0) @binding(0) var<uniform> plane: vec4f;

@vertex fn vs(@location(0) position: vec4f) -> Outputs {
    return Outputs(array(dot(plane, position), 1, 1, 1, 1), position);
}
@fragment fn fs() -> @location(0) vec4f { return plane; }
