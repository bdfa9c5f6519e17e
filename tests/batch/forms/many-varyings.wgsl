// The most that leave room for the record's index, which must find the gap among them.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: vec4f, @location(3) d: vec4f,
    @location(4) e: vec4f, @location(5) f: vec4f, @location(6) g: vec4f, @location(7) h: vec4f,
    @location(8) i: vec4f, @location(9) j: vec4f, @location(10) k: vec4f, @location(11) l: vec4f,
    @location(12) m: vec4f, @location(14) n: vec4f,
}
@group(0) @binding(0) var<uniform> color: vec4f;

@vertex fn vs() -> Varyings { return Varyings(); }
@fragment fn fs(inputs: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f { return color; }
