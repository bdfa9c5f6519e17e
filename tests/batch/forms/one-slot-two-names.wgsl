struct Parts { x: f32, y: f32, z: f32, w: f32 }
@group(0) @binding(0) var<uniform> parts: Parts;
@group(0) @binding(0) var<uniform> whole: vec4f;

@vertex fn vs() -> @builtin(position) vec4f { return vec4f(parts.x, parts.y, parts.z, parts.w); }
@fragment fn fs() -> @location(0) vec4f { return whole; }
