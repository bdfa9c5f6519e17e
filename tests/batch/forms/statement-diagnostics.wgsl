@group(0) @binding(0) var<uniform> flag: u32;

@fragment fn fs(@location(0) x: f32) -> @location(0) vec4f @diagnostic(error, derivative_uniformity) {
    @diagnostic(error, derivative_uniformity) if flag == 0 { return vec4f(dpdy(x)); }
    return vec4f(fwidth(x));
}
