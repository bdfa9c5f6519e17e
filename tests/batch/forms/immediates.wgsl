var<immediate> scale: f32;
@group(0) @binding(0) var<uniform> color: vec4f;

@vertex fn vs() -> @builtin(position) vec4f { return color * scale; }
