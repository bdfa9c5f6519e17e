struct Object { model: mat4x4f, colors: array<vec4f, 4>, mask: u32 }
alias Pointer = ptr<uniform, Object>;
@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<uniform> other: Object;

fn color(i: u32) -> vec4f {
    let storage = i & object.mask;
    let p: Pointer = &(object);
    let q: ptr<uniform, array<vec4f, 4>> = (&(*p).colors);
    let r = q;
    let value: vec4f = *&(*r)[storage];
    let s: Pointer = &other;
    return value * (&object).colors[1] * s.colors[0];
}

@vertex fn vs() -> @builtin(position) vec4f { let p = &object.model; return *p * color(0); }
@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return color(u32(at.x)); }
