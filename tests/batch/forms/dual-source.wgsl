enable dual_source_blending;
struct Outputs { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) weight: vec4f }
@group(0) @binding(0) var<uniform> colors: mat2x4f;

@fragment fn fs() -> Outputs { return Outputs(colors[0], colors[1]); }
