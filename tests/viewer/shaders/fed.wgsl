// Every kind of fed name, in three groups.
struct Inputs {
    iResolution: vec3f,
    iFrame: i32,
    iMouse: vec4f,
    timer: f32,
}

@group(0) @binding(0) var<uniform> u_time: f32;
@group(0) @binding(1) var<uniform> resolution: vec2u;
@group(2) @binding(0) var<uniform> inputs: Inputs;
@group(3) @binding(5) var<uniform> deltaTime: f32;

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let stripes = array(vec3(u_time * 10, deltaTime * 600, f32(inputs.iFrame)), inputs.iResolution,
                        vec3(vec2f(resolution), inputs.timer), inputs.iMouse.xyz);
    return vec4(stripes[u32(position.x) * 4 / resolution.x] / 255, 1);
}
