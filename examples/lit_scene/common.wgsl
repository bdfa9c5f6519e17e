// What both passes share. Groups go from the one that changes least to the one that changes most:
// 0 the scene, 1 the frame, 2 the material, 3 the object.

struct Sun {
    view_projection: mat4x4f,
    direction: vec3f, // Towards it.
    reach: f32,       // Half the width of what its shadow map covers.
    color: vec3f,
}

struct Camera {
    view_projection: mat4x4f,
    position: vec3f,
}

struct Object {
    model: mat4x4f,
    color: vec3f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@group(0) @binding(0) var<uniform> sun: Sun;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var<uniform> camera: Camera;
@group(3) @binding(0) var<uniform> object: Object;
