// Two chemicals that react and spread (the Gray-Scott model), lit as a relief. Drag to sow more.
// `before` is linked to `after`, the only storage texture, so each step reads what the last one wrote.
#include "noise.wgsl"

struct Reef {
    resolution: vec2f,
    feed: f32,    // @default(0.0545) @range(0.02, 0.07)
    decay: f32,   // @default(0.062) @range(0.055, 0.068)
    mouse: vec4f,
    inner: vec3f, // @color @default(1, 0.72, 0.4)
    outer: vec3f, // @color @default(0.95, 0.2, 0.35)
    water: vec3f, // @color @default(0.01, 0.09, 0.16)
}

const SIZE = 256;

@group(0) @binding(0) var<uniform> reef: Reef;
@group(0) @binding(1) var before: texture_2d<f32>;
@group(0) @binding(2) var after: texture_storage_2d<rgba32float, write>; // @count(SIZE, SIZE)

// The dish wraps around, and covers the window.
fn chemicals(cell: vec2i) -> vec2f {
    return textureLoad(before, cell & vec2(SIZE - 1), 0).xy;
}

fn to_dish(pixel: vec2f) -> vec2f {
    return ((pixel - reef.resolution / 2) / max(reef.resolution.x, reef.resolution.y) + 0.5) * SIZE;
}

// @once
@compute @workgroup_size(8, 8)
fn sow(@builtin(global_invocation_id) id: vec3u) {
    let sown = noise(vec2f(id.xy) / 6) > 0.78;
    textureStore(after, id.xy, select(vec4f(1, 0, 0, 0), vec4f(0.5, 0.3, 0, 0), sown));
}

// @steps(12)
@compute @workgroup_size(8, 8)
fn grow(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let own = chemicals(cell);
    var spread = -own;
    var side = vec2(1, 0);
    for (var i = 0; i < 4; i++) {
        let next = vec2(-side.y, side.x);
        spread += 0.2 * chemicals(cell + side) + 0.05 * chemicals(cell + side + next);
        side = next;
    }
    let reaction = own.x * own.y * own.y;
    var grown = own + spread * vec2(1, 0.5) +
                vec2(reef.feed * (1 - own.x) - reaction, reaction - (reef.feed + reef.decay) * own.y);
    if reef.mouse.z > 0 && distance(vec2f(cell), to_dish(reef.mouse.xy)) < 4 {
        grown = vec2(0.5, 0.3);
    }
    textureStore(after, cell, vec4(grown, 0, 0));
}

// The height and its two slopes, from a quadratic spline through the nine nearest cells.
fn relief(point: vec2f) -> vec3f {
    let part = fract(point);
    let weights = array(0.5 * (1 - part) * (1 - part), 0.5 + part * (1 - part), 0.5 * part * part);
    let slopes = array(part - 1, 1 - 2 * part, part);
    var sum = vec3f(0);
    for (var y = 0; y < 3; y++) {
        for (var x = 0; x < 3; x++) {
            sum += chemicals(vec2i(floor(point)) + vec2(x - 1, y - 1)).y *
                   vec3(slopes[x].x * weights[y].y, weights[x].x * slopes[y].y, weights[x].x * weights[y].y);
        }
    }
    return sum;
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let point = to_dish(position.xy);
    let ground = relief(point);
    let normal = normalize(vec3(-ground.xy * 11, 1));
    let lamp = normalize(vec3(-0.5, -0.6, 0.7));
    let from_centre = length(point / SIZE - 0.5);

    let body = mix(reef.inner, reef.outer, smoothstep(0.0, 0.5, from_centre + 0.3 * (noise(point / 40) - 0.5)));
    let shine = pow(saturate(dot(normal, normalize(lamp + vec3(0, 0, 1)))), 50.0);
    let lit = body * body * (0.08 + saturate(dot(normal, lamp))) * smoothstep(0.1, 0.36, ground.z) + 0.35 * shine;
    let shadow = 1 - 0.8 * smoothstep(0.08, 0.3, relief(point + lamp.xy * 3).z);
    let light = mix(reef.water * 0.5 * shadow, lit, smoothstep(0.17, 0.195, ground.z));
    return vec4f(sqrt(light * (1 - 1.6 * from_centre * from_centre)), 1);
}
