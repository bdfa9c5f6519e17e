enable f16;

struct Light { on: u32, color: vec3f, power: f16 }
struct Flags { on: bool }
struct Tail { head: vec4f, count: u32, items: array<f32> }

const COUNT = 3;
const BIG = 1 << 40;
const MASK = 0xffffffffu;
const LOW = i32(-2147483648);
const LOWEST = -9223372036854775807 - 1;
const THIRD = 1.0 / 3.0;
const TENTH = -0.1f;
const WHOLE = 16777216f;
const TINY = 1e-30f;
const HALF = 0.5h;
const ON = true;

const UP = vec3(0.0, 1.0, 0.1);
const WHICH = vec2(true, false);
const STEPS = array(vec3(1, 2, 3), vec3(4, 5, 6));
const BASIS = mat3x3f(1, 2, 3, 4, 5, 6, 7, 8, 9);
const SUNS = array(Light(1, vec3(2, 3, 4), 5), Light());

const FLAGS = Flags();
const WIDE = vec2(1 << 40);
const VAST = vec2(1e300);
const PARTS = frexp(1.5f);

@id(7) override gain = -2.5;
override side: u32;
override lit = true;

@group(1) @binding(2) var<storage> tail: Tail;
@group(1) @binding(3) var<storage> halves: array<f16>;

@compute @workgroup_size(COUNT, side)
fn run() {}

@vertex
fn draw(@location(3) a: f16, @builtin(vertex_index) i: u32, @location(0) b: vec3h, @location(1) c: vec3f,
        @location(2) d: f16) -> @builtin(position) vec4f {
  return vec4f();
}
