struct Petal {
    transform: mat3x3f,
    base_color: vec3f,
    tip_color: vec3f,
}

@group(0) @binding(0) var<uniform> petal: Petal;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f, // Along the petal from 0 to 1, and across it from -1 to 1.
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Varyings {
    let place = vec2f(f32(index & 1) * 1.1, f32(index >> 1) * 3 - 1.5);
    return Varyings(vec4f((petal.transform * vec3f(place, 1)).xy, 0, 1), place);
}

@fragment
fn fragment_main(varyings: Varyings) -> @location(0) vec4f {
    let along = varyings.place.x;
    let across = abs(varyings.place.y);
    let inside = 3.9 * along * along * (1 - along * along) - across;
    let cover = saturate(inside / max(fwidth(inside), 1e-5) + 0.5);
    let shadow = 0.3 * smoothstep(-0.5, 0.0, inside) * along;
    let rib = 0.9 + 0.1 * smoothstep(0.0, 0.2, across) + 0.12 * (1 - smoothstep(0.0, 0.2, inside));
    let color = mix(petal.base_color, petal.tip_color, smoothstep(0.45, 1.0, along)) * rib;
    return vec4f(color * cover, max(cover, shadow));
}
