// Overrides, an immediate, and a choice of entry points.
override red: f32 = 0.2;
@id(7) override green: u32; // @default(51)
override flipped = false;

struct Push {
    time: f32,
    blue: f32,
}

var<immediate> push: Push;

@fragment
fn colored() -> @location(0) vec4f {
    let color = vec3(red, f32(green) / 255, push.blue + push.time);
    return vec4(select(color, color.bgr, flipped), 1);
}

@fragment
fn white() -> @location(0) vec4f {
    return vec4(1, 1, 1, 0.5);
}
