#include "common.wgsl"

@vertex
fn vertex_main(vertex: Vertex) -> @builtin(position) vec4f {
    return sun.view_projection * (object.model * vec4f(vertex.position, 1));
}
