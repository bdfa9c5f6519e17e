#include "particle.wgsl"

struct View {
    scale: vec2f,
    angle: f32,
}

@group(0) @binding(0) var<storage> particles: array<Particle>;
@group(0) @binding(1) var<uniform> view: View;

struct Spark {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    @location(1) color: vec3f,
}

// From the attractor's space, where z is up, to the screen and the nearness to it.
fn turn(p: vec3f) -> vec3f {
    let across = p.x * cos(view.angle) - p.y * sin(view.angle);
    let away = p.x * sin(view.angle) + p.y * cos(view.angle);
    return vec3f(across, 0.92 * p.z + 0.39 * away, 0.39 * p.z - 0.92 * away);
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Spark {
    let particle = particles[index];
    let center = turn(particle.position - vec3f(0, 0, 0.7));
    let along = turn(particle.velocity).xy + 1e-4;
    let side = 0.007 * normalize(along);
    let corner = vec2f(f32(vertex & 1), f32(vertex >> 1)) * 2 - 1;
    let position = center.xy + corner.x * (0.0095 * along + side) + corner.y * vec2f(-side.y, side.x);

    let warmth = smoothstep(0.5, 5.0, length(particle.velocity));
    let color = mix(vec3f(1, 0.42, 0.12), mix(vec3f(0.8, 0.15, 0.55), vec3f(0.1, 0.45, 1), warmth), sqrt(warmth));
    let glow = sqrt(particle.age) * (1 - particle.age * particle.age) * (0.42 + 0.22 * center.z);
    return Spark(vec4f(position * view.scale, 0, 1 - 0.12 * center.z), corner, color * glow);
}

@fragment
fn fragment_main(spark: Spark) -> @location(0) vec4f {
    return vec4f(spark.color * max(1 - dot(spark.corner, spark.corner), 0), 0);
}
