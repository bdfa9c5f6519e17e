#include "common.wgsl"

struct Material {
    color: vec3f,
    shininess: f32,
    vein_color: vec3f,
    metal: f32,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var pattern: texture_2d<f32>;
@group(2) @binding(2) var pattern_sampler: sampler;

const ZENITH = vec3f(0.20, 0.30, 0.55);
const HAZE = vec3f(0.85, 0.55, 0.42); // The pass is cleared to this, as the end of fragment_main maps it.
const BOUNCE = vec3f(0.22, 0.12, 0.09);

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vertex_main(vertex: Vertex) -> Surface {
    let position = object.model * vec4f(vertex.position, 1);
    let normal = object.model * vec4f(vertex.normal, 0);
    return Surface(camera.view_projection * position, position.xyz, normal.xyz, vertex.uv);
}

fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let texel = 1 / f32(textureDimensions(shadow_map).x);
    let seen = sun.view_projection * vec4f(position + normal * 6 * texel * sun.reach, 1);
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    var light = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = (vec2f(f32(tap & 1), f32(tap >> 1)) - 0.5) * 1.5 * texel;
        light += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, min(seen.z, 1));
    }
    return light / 4;
}

fn sky(direction: vec3f) -> vec3f {
    return mix(HAZE, select(BOUNCE, ZENITH, direction.y > 0), sqrt(min(abs(direction.y) * 1.5, 1)));
}

@fragment
fn fragment_main(surface: Surface) -> @location(0) vec4f {
    let vein = textureSample(pattern, pattern_sampler, surface.uv).r;
    let color = mix(material.color, material.vein_color, vein) * object.color;
    let normal = normalize(surface.normal);
    let view = normalize(camera.position - surface.position);

    let direct = sun.color * max(dot(normal, sun.direction), 0) * sunlight(surface.position, normal);
    let ambient = 0.8 * mix(BOUNCE, ZENITH, normal.y * 0.4 + 0.6);
    let glint = pow(max(dot(normal, normalize(view + sun.direction)), 0), material.shininess);
    let fresnel = 0.02 + 0.2 * pow(1 - saturate(dot(normal, view)), 5);
    let mirrored = 1.5 * sky(reflect(-view, normal)) + direct * glint * material.shininess / 12;
    var light = color * (1 - 0.7 * material.metal) * (direct + ambient);
    light += mix(vec3f(fresnel), color, material.metal) * mirrored;

    light = mix(light, HAZE, smoothstep(0.8, 4.5, length(surface.position.xz) / sun.reach));
    let filmic = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    return vec4f(pow(saturate(filmic), vec3f(1 / 1.8)), 1);
}
