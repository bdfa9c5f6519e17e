@group(0) @binding(0) var<uniform> color: vec3f;
@group(2) @binding(5) var<uniform> scale: f32;
override brightness = 1.0;
@id(7) override depth: f32;

@vertex fn vs(@location(0) corner: vec2f, @builtin(instance_index) instance: u32,)
        -> @invariant @builtin(position) vec4f {
    if instance > 3 { return vec4f(); }
    return vec4f(corner * scale, depth, 1);
}

@fragment fn fs(@builtin(front_facing) front: bool) -> @location(0) vec4f {
    if !front { discard; }
    return vec4f(color * brightness, scale);
} // The text ends in a comment.
