struct Entry {
    place: u32,
    value: u32,
}

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(1) @binding(0) var<uniform> entry: Entry;

@compute @workgroup_size(1)
fn store() {
    values[entry.place] = entry.value;
}
