// One struct is an output, an input, a uniform and a buffer's element, and others use the same helpers.
struct Shared { @builtin(position) position: vec4f, @location(0) @size(32) color: vec4f }
struct Corner { @location(0) position: vec4f }
struct Counters { @builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32 }
alias Outputs = Shared;
alias Inputs = Counters;

@group(0) @binding(0) var<uniform> object: Shared;
@group(0) @binding(1) var<storage> table: array<Shared>;
@group(0) @binding(2) var<storage, read_write> results: array<Shared>;

@must_use fn look_up(counters: Counters) -> Shared {
    return Shared(object.position + table[counters.vertex].position, table[counters.instance].color);
}

@vertex fn vs(corner: Corner, counters: Inputs) -> Outputs {
    var outputs = look_up(counters);
    outputs.position += corner.position;
    return outputs;
}
@vertex fn other_vs() -> Shared { return object; }
@fragment fn fs(inputs: Shared) -> @location(0) vec4f { return inputs.color * look_up(Counters()).position; }

@compute @workgroup_size(1) fn fill() {
    if object.color.x > 0 { workgroupBarrier(); }
    results[0] = look_up(Counters());
}
