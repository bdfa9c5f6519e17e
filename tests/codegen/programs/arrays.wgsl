@group(0) @binding(0) var<uniform> model: mat4x4f;
@group(0) @binding(1) var<uniform> tint: vec4f;
@group(0) @binding(2) var<storage> points: array<vec3f>;
var<immediate> time: f32;
