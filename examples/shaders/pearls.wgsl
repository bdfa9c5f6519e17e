// Drops of pearl that merge, under three lamps. Try --set 'studio.lamps[1].tint=0.2,1,0.6'.

struct Lamp {
    direction: vec3f,
    tint: vec3f,
}

struct Studio {
    time: f32,
    melt: f32, // How far the drops reach for each other @default(0.45) @range(0.01, 1)
    resolution: vec2f,
    film: f32, // The thickness that makes the colours @default(1.1) @range(0, 3)

    // @default(-0.7, 0.8, 0.5,  1, 0.9, 0.8,    1, 0.1, 0.2,  1, 0.3, 0.45,    -0.6, -0.7, -0.1,  0.15, 0.55, 1)
    lamps: array<Lamp, 3>,
}

@group(0) @binding(0) var<uniform> studio: Studio;

const DROPS = 9;
var<private> drops: array<vec4f, DROPS>; // Centres and radii.

fn distance_to_drops(point: vec3f) -> f32 {
    var nearest = 10.0;
    for (var i = 0; i < DROPS; i++) {
        let own = distance(point, drops[i].xyz) - drops[i].w;
        let shared_reach = max(studio.melt - abs(nearest - own), 0) / studio.melt;
        nearest = min(nearest, own) - shared_reach * shared_reach * shared_reach * studio.melt / 6;
    }
    return nearest;
}

fn normal_at(point: vec3f) -> vec3f {
    let step = vec2f(0.002, 0);
    return normalize(vec3(distance_to_drops(point + step.xyy), distance_to_drops(point + step.yxy),
                          distance_to_drops(point + step.yyx)) - distance_to_drops(point));
}

// Each lamp is a soft box inside a wide glow.
fn room(direction: vec3f) -> vec3f {
    var light = vec3(0.012, 0.014, 0.03);
    for (var i = 0; i < 3; i++) {
        let facing = dot(direction, normalize(studio.lamps[i].direction));
        light += studio.lamps[i].tint * (3.2 * smoothstep(0.86, 0.93, facing) + 0.55 * exp(3.2 * (facing - 1)));
    }
    return light;
}

fn shade(point: vec3f, ray: vec3f) -> vec3f {
    let normal = normal_at(point);
    let facing = saturate(-dot(ray, normal));
    let film = 0.62 + 0.38 * cos(6.283 * (studio.film * facing + vec3(0, 0.25, 0.5)));
    var body = vec3(0.02, 0.02, 0.04);
    for (var i = 0; i < 3; i++) {
        let wrapped = 0.5 + 0.5 * dot(normal, normalize(studio.lamps[i].direction));
        body += studio.lamps[i].tint * 0.42 * wrapped * wrapped * wrapped;
    }
    let open = saturate(0.25 + distance_to_drops(point + normal * 0.35) / 0.45);
    return open * (body * mix(vec3(1), film, 0.6) + room(reflect(ray, normal)) * film * mix(1, 0.3, sqrt(facing)));
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    for (var i = 0; i < DROPS; i++) {
        let phase = studio.time * vec3(0.31, 0.43, 0.37) * (1 + 0.09 * f32(i)) + f32(i) * vec3(2.4, 4.1, 1.3);
        drops[i] = vec4(sin(phase) * vec3(1.25, 0.62, 0.6), 0.52 - 0.045 * f32(i));
    }
    let pixel = 0.55 / min(studio.resolution.y, studio.resolution.x * 0.7);
    let screen = (position.xy - studio.resolution / 2) * vec2(1, -1) * pixel;
    let eye = vec3f(0, 0, 5);
    let ray = normalize(vec3(screen, -1));

    // The closest approach, in pixels, smooths the outline.
    var travelled = 3.5;
    var closest = vec2f(1e3, 0);
    for (var i = 0; i < 64 && travelled < 6.5 && closest.x > 0.1; i++) {
        let gap = distance_to_drops(eye + ray * travelled);
        if gap / (travelled * pixel) < closest.x {
            closest = vec2(gap / (travelled * pixel), travelled);
        }
        travelled += gap;
    }
    var light = room(normalize(vec3(screen * 2.2, -1))) * 0.22;
    if closest.x < 1.5 {
        light = mix(shade(eye + ray * closest.y, ray), light, smoothstep(0.1, 1.5, closest.x));
    }
    return vec4f(pow(1 - exp(-light * 1.5), vec3(0.55)), 1);
}
