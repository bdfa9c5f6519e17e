// What every hand-instanced vertex stage hands on: the colour goes along as a flat varying.
struct Colored {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
}

@fragment
fn fragment_instanced(colored: Colored) -> @location(0) vec4f {
    return colored.color;
}
