enable f16;

@group(0) @binding(0) var<uniform> value: f16;
