// Uses of overrides that the compiler evaluates, and that extreme values could make it trip over.
override count = 4u;
override whole = 4;
override real = 4.0;
override flag = true;
override derived = whole / -1;
@id(65535) override required: u32;

@group(0) @binding(0) var<storage, read_write> out: array<u32>;
var<workgroup> cells: array<u32, count>;
var<workgroup> pairs: array<vec4u, whole * 2>;
var<private> start = vec2(whole, 10 / whole);
const table = array(1u, 2u, 3u);

@compute @workgroup_size(count, count, count) fn cubic_group() { out[0] = 1; }
@compute @workgroup_size(whole - 1, 2) fn signed_group() { out[0] = 1; }
@compute @workgroup_size(1) fn sized_array() { out[0] = cells[out[1]] + workgroupUniformLoad(&cells[0]); }
@compute @workgroup_size(1) fn doubled_array() { out[0] = pairs[2].x; }
@compute @workgroup_size(1) fn divide() { out[0] = u32(100 / whole + 100 % whole + derived + start.y); }
@compute @workgroup_size(1) fn negate() { out[0] = u32(-whole) + u32(abs(whole)); }
@compute @workgroup_size(1) fn shift() { out[0] = (1u << count) + (out[1] >> count); }
@compute @workgroup_size(1) fn multiply() { out[0] = count * count + required - 9; }
@compute @workgroup_size(1) fn convert() { out[0] = u32(real * real) + u32(i32(real)) + u32(1 / real); }
@compute @workgroup_size(1) fn domains() { out[0] = u32(sqrt(real) + log(real) + clamp(2.0, real, 2.0)); }
@compute @workgroup_size(1) fn index() { out[0] = table[whole] + vec3u(1, 2, 3)[whole] + out[whole]; }
@compute @workgroup_size(1) fn choose() { out[0] = 4 / select(0u, 1u, flag); }
