@group(0) @binding(0) var<uniform> small: f32;
@group(0) @binding(0) var<storage, read_write> large: vec4f;
@group(0) @binding(1) var<uniform> corner: vec4f;

@compute @workgroup_size(1) fn step() { large.x = 1; }
@vertex fn place() -> @builtin(position) vec4f { return corner; }
@fragment fn shade() { _ = small; }
