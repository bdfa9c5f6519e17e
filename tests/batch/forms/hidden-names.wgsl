// Everything that the rewrite wants to say, or to call something, is taken.
alias u32 = f32;
struct array { storage: vec4f, u32: u32 }
const read = 1;
fn storage(a: array) -> vec4f { return a.storage * a.u32; }
@group(0) @binding(read) var<uniform> private: array;
const bd0_vertex_index = 1.0;
struct bd1_vertex_Outputs { @builtin(position) position: vec4f, @location(read) bd2_vertex_record: u32 }

@vertex fn vs(@location(0) array: u32) -> bd1_vertex_Outputs {
    let bd3_vertex_records = bd0_vertex_index;
    return bd1_vertex_Outputs(storage(private) * bd3_vertex_records, array);
}
@fragment fn fs(inputs: bd1_vertex_Outputs) -> @location(0) vec4f {
    let color = private.storage;
    let private = inputs.bd2_vertex_record;
    return color * private;
}
