diagnostic(error, derivative_uniformity);
@group(0) @binding(0) var<uniform> flag: u32;

@diagnostic(error, derivative_uniformity) fn slope(x: f32) -> f32 { return dpdx(x); }

@fragment @diagnostic(error, derivative_uniformity,) fn fs(@location(0) x: f32) -> @location(0) vec4f {
    if flag == 0 { return vec4f(dpdy(x) + slope(x)); }
    return vec4f();
}
