// Threads of light on a strange attractor (Aizawa's). A compute stage moves them, and the draw reads
// the same buffer through a read-only variable in the same slot.
#include "noise.wgsl"

struct Loom {
    resolution: vec2f,
    delta_time: f32,
    speed: f32,        // @default(0.4) @range(0, 1.5)
    turn: f32,         // @default(0.1 * t) @range(0, 6.283)
    tilt: f32,         // @default(0.45) @range(-1.5, 1.5)
    brightness: f32,   // @default(1) @range(0, 3)
    slow_color: vec3f, // @default(0.1, 0.3, 1)
    fast_color: vec3f, // @default(1, 0.4, 0.12)
}

const THREADS = 6000;
const POINTS = 40; // On each thread.

@group(0) @binding(0) var<uniform> loom: Loom;
@group(0) @binding(1) var<storage, read_write> moving: array<vec3f, THREADS>;
@group(0) @binding(1) var<storage, read> tails: array<vec3f, THREADS>;

fn flow(p: vec3f) -> vec3f {
    let swell = p.z - 0.7;
    let rise = 0.6 + 0.95 * p.z - p.z * p.z * p.z / 3 - dot(p.xy, p.xy) * (1 + 0.25 * p.z) +
               0.1 * p.z * p.x * p.x * p.x;
    return vec3(swell * p.x - 3.5 * p.y, 3.5 * p.x + swell * p.y, rise);
}

// One step of the midpoint method.
fn advance(point: vec3f, seconds: f32) -> vec3f {
    return point + flow(point + flow(point) * seconds / 2) * seconds;
}

// @once
@compute @workgroup_size(60)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    let seed = i32(id.x);
    var point = vec3(random(vec2(seed, 0)), random(vec2(seed, 1)), random(vec2(seed, 2))) - vec3(0.5, 0.5, 0);
    for (var i = 0; i < 300 + seed % 600; i++) {
        point = advance(point, 0.025);
    }
    moving[id.x] = point;
}

@compute @workgroup_size(60)
fn drift(@builtin(global_invocation_id) id: vec3u) {
    moving[id.x] = advance(moving[id.x], min(loom.delta_time, 0.05) * loom.speed);
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

// @vertices(POINTS) @instances(THREADS) @topology(line-strip) @blend(add) @clear(0.015, 0.015, 0.04)
@vertex
fn trace(@builtin(vertex_index) index: u32, @builtin(instance_index) thread: u32) -> Varyings {
    var point = tails[thread];
    for (var i = 0u; i < 4; i++) {
        point = advance(point, 0.003 * f32(index));
    }
    let turned = mat2x2(cos(loom.turn), sin(loom.turn), -sin(loom.turn), cos(loom.turn)) * point.xy;
    let seen = mat2x2(cos(loom.tilt), sin(loom.tilt), -sin(loom.tilt), cos(loom.tilt)) * vec2(point.z - 0.7, turned.y);
    let scale = min(loom.resolution.x, loom.resolution.y) / loom.resolution;
    let place = vec2(turned.x, seen.x) * scale * 3.6 / (6 + seen.y);

    let along = f32(index) / (POINTS - 1);
    let color = mix(loom.slow_color, loom.fast_color, smoothstep(1.5, 5.5, length(flow(point))));
    let fade = along * along * (1 - pow(along, 12.0)) * (0.6 - 0.3 * seen.y);
    return Varyings(vec4(place, 0, 1), color * fade * loom.brightness * loom.resolution.y / 1200);
}

@fragment
fn glow(varyings: Varyings) -> @location(0) vec4f {
    return vec4(varyings.color, 1);
}
