requires unrestricted_pointer_parameters;
struct Object { model: mat4x4f, color: vec4f }
alias Pointer = ptr<uniform, Object,>;
@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<uniform> tint: vec4f;

fn load(p: ptr<uniform, vec4f>) -> vec4f { return *p; }
fn ignore(p: Pointer) {}
fn shade(weight: f32, p: Pointer, q: ptr<uniform, vec4f>) -> vec4f {
    ignore(p);
    return load(&p.color) * weight * *q;
}

@vertex fn vs() -> @builtin(position) vec4f { return load(&object.model[3]); }
@fragment fn fs() -> @location(0) vec4f { let p = &object; return shade(1, p, &tint); }
@compute @workgroup_size(1) fn other() { _ = load(&tint) + load(&object.color); }
