struct Inner { a: f32, @align(64) b: f32 }
struct Outer { a: vec4f, inner: Inner, last: vec4f }
@group(0) @binding(0) var<uniform> small: vec2f;
@group(0) @binding(1) var<uniform> outer: Outer;

@vertex fn vs() -> @builtin(position) vec4f { return vec4f(small, outer.inner.b, 1); }
@fragment fn fs() -> @location(0) vec4f { let inner = outer.inner; return outer.last * inner.b; }
