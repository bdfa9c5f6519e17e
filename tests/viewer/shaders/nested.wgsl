// Four stripes, each showing one value.
struct Lamp {
    power: f32, // @default(0.6)
    tint: vec3f,
}

struct Look {
    level: f32, // How red the last stripe is @default(0.2) @range(0, 1)
    lamps: array<Lamp, 3>,
    turn: mat3x3f,
    count: u32,
}

@group(1) @binding(2) var<uniform> look: Look;

@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    let stripes = array(look.lamps[2].tint, look.turn[2], vec3(look.lamps[0].power, look.lamps[1].power, 0),
                        vec3(look.level, f32(look.count) / 255, 0));
    return vec4(stripes[u32(uv.x * 4)], 1);
}
