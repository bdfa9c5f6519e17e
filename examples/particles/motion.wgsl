#include "particle.wgsl"

const TAU = 6.2831853;
const PERIOD = 4 * LIFE; // After this many steps, all is as it was.

struct Steps {
    first: u32,
    count: u32,
}

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> steps: Steps;

// The Aizawa attractor: round a sphere, and up through its middle.
fn flow(p: vec3f) -> vec3f {
    let lift = 0.6 + 0.95 * p.z - p.z * p.z * p.z / 3 - dot(p.xy, p.xy) * (1 + 0.25 * p.z);
    return vec3f((p.z - 0.7) * p.xy + 3.5 * vec2f(-p.y, p.x), lift + 0.1 * p.z * p.x * p.x * p.x);
}

// Each emitter draws one thread, by letting a particle go at every step. It wanders, so the thread sways.
fn emitter(number: u32, step: u32) -> vec3f {
    let share = f32(number) / f32(COUNT / LIFE);
    let wander = f32(step % PERIOD) * TAU / f32(PERIOD);
    let angle = f32(number * 55 % 144) * TAU / 144 + wander;
    let height = 1.75 - 2.1 * fract(share * 7) + 0.08 * sin(4 * wander + f32(number % 6));
    return vec3f((0.04 + 0.5 * share * share) * vec2f(cos(angle), sin(angle)), height);
}

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    var particle = particles[id.x];
    for (var step = steps.first; step < steps.first + steps.count; step++) {
        let age = (step + id.x) % LIFE;
        if age == 0 {
            particle.position = emitter(id.x / LIFE, step);
        }
        particle.velocity = flow(particle.position + 0.006 * flow(particle.position));
        particle.position += 0.012 * particle.velocity;
        particle.age = f32(age) / f32(LIFE);
    }
    particles[id.x] = particle;
}
