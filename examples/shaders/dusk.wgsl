// Ridges and a lake at sunset. A fragment entry point alone fills the window.
#include "noise.wgsl"

struct Look {
    time: f32,
    sun_height: f32,  // @default(0.2) @range(0, 0.5)
    resolution: vec2f,
    sky: vec3f,       // @color @default(0.05, 0.09, 0.26)
    mist: f32,        // How much lies in the valleys @default(0.6) @range(0, 1)
    glow: vec3f,      // @color @default(1, 0.4, 0.2)
    ripples: f32,     // @default(0.35) @range(0, 1)
}

@group(0) @binding(0) var<uniform> look: Look;

const RIDGES = 6;

// Each octave is folded, so that its peaks are sharp.
fn skyline(x: f32, ridge: f32) -> f32 {
    var height = 0.0;
    var weight = 0.5;
    var along = x;
    for (var octave = 0; octave < 6; octave++) {
        let cell = vec2(i32(floor(along)), i32(ridge) * 8 + octave);
        let share = mix(fract(along), smoothstep(0.0, 1.0, fract(along)), 0.4);
        height += weight * mix(random(cell), random(cell + vec2(1, 0)), share);
        weight *= 0.46;
        along = along * 2.13 + 1.7;
    }
    return height;
}

fn clouds(point: vec2f) -> f32 {
    let drift = vec2(point.x * 1.4 + look.time * 0.02, point.y * 13 - point.x * 1.1);
    return 0.55 * noise(drift) + 0.3 * noise(drift * 2.3) + 0.15 * noise(drift * 5.9);
}

// The light in a direction, for a point whose height is 0 on the shore.
fn landscape(point: vec2f, pixel: f32) -> vec3f {
    let from_sun = distance(point, vec2(0.22, look.sun_height + 0.06));
    let halo = look.glow * (0.75 * exp(-from_sun * 3.4) + 0.5 * exp(-from_sun * 14));
    let air = mix(look.sky, look.glow * vec3(0.75, 0.55, 1.1), exp(-max(point.y - 0.12, 0) * 5.5));
    var light = air * 0.8 + halo;

    let cover = smoothstep(0.5, 0.85, clouds(point)) * smoothstep(0.2, 0.36, point.y);
    light = mix(light, look.glow * vec3(0.5, 0.42, 1.0) + halo * 1.6, cover * 0.6);
    light += vec3(2.4, 1.9, 1.1) * (1 - smoothstep(0.042, 0.046, from_sun));

    for (var i = 0; i < RIDGES; i++) {
        let near = f32(i) / (RIDGES - 1);
        let x = point.x * mix(3.6, 2.4, near) + look.time * mix(0.006, 0.05, near * near) + f32(i) * 7.3;
        let sides = 0.55 + 0.9 * abs(point.x - 0.18); // A valley opens toward the sun.
        let top = mix(0.13, -0.035, near) + skyline(x, f32(i)) * mix(0.27, 0.17, near) * sides;
        let haze = air * 0.62 + halo * 0.6;
        let valley = look.mist * smoothstep(0.0, 0.16, top - point.y) * (1 - 0.6 * near);
        let rock = mix(look.sky * 0.07, haze, mix(0.62 * pow(1.001 - near, 1.9), 0.85, valley * 0.55));
        light = mix(light, rock, smoothstep(-pixel, pixel, top - point.y));
    }
    return light;
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = 1 / look.resolution.y;
    var point = vec2(position.x - look.resolution.x / 2, look.resolution.y * 0.66 - position.y) * pixel;

    // The lake mirrors the land, and its waves shrink with distance.
    let depth = max(-point.y, 0);
    let water = vec2(point.x * 1.3, 1) / (depth + 0.05);
    let wave = noise(water * vec2(1, 7) + look.time * 0.5) + noise(water * vec2(2.3, 16) - look.time * 0.7) - 1;
    point = vec2(point.x, abs(point.y)) + wave * look.ripples * depth * vec2(0.16, 0.3);
    var light = landscape(point, pixel);
    if depth > 0 {
        light = light * mix(0.75, 0.3, sqrt(depth * 2.6)) + look.sky * 0.04;
    }

    let grain = (random(vec2i(position.xy)) - 0.5) / 255; // It hides the steps of a smooth sky.
    return vec4f(pow(1 - exp(-light * 1.15), vec3(0.62)) + grain, 1);
}
