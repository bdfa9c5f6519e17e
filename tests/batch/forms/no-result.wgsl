@group(0) @binding(0) var<uniform> threshold: f32;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;

@fragment fn fs(@builtin(position) position: vec4f) {
    if position.x < threshold { return; }
    atomicAdd(&count, 1u);
}

@fragment fn depth_only() -> @builtin(frag_depth) f32 { return threshold; }
