// Random numbers that are the same on every GPU, because they are made from integers.

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16)) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x85ebca77u;
    return bits ^ (bits >> 13);
}

// From 0 to 1.
fn random(cell: vec2i) -> f32 {
    return f32(scramble(u32(cell.x) + scramble(u32(cell.y) + 1)) >> 8) / 16777216.0;
}

// From 0 to 1, and smooth, with features about one unit across.
fn noise(point: vec2f) -> f32 {
    let cell = vec2i(floor(point));
    let share = smoothstep(vec2f(0), vec2f(1), fract(point));
    return mix(mix(random(cell), random(cell + vec2(1, 0)), share.x),
               mix(random(cell + vec2(0, 1)), random(cell + vec2(1, 1)), share.x), share.y);
}
