#include "a.wgsl.h"

int main(void) {
    WGPUBindGroupLayoutEntry entries[a_GROUP0_ENTRIES];
    a_describe_group0(entries);
    assert(a_GROUP0_ENTRIES == 11 && entries[0].visibility == WGPUShaderStage_Fragment);
    assert(entries[0].texture.sampleType == WGPUTextureSampleType_Float);
    assert(entries[0].texture.viewDimension == WGPUTextureViewDimension_2DArray);
    assert(entries[1].sampler.type == WGPUSamplerBindingType_Filtering);
    assert(entries[2].texture.sampleType == WGPUTextureSampleType_UnfilterableFloat);
    assert(entries[3].texture.sampleType == WGPUTextureSampleType_UnfilterableFloat);
    assert(entries[3].texture.multisampled);
    assert(entries[4].texture.sampleType == WGPUTextureSampleType_Depth);
    assert(entries[5].sampler.type == WGPUSamplerBindingType_NonFiltering);
    assert(entries[6].sampler.type == WGPUSamplerBindingType_Comparison);
    assert(entries[7].texture.sampleType == WGPUTextureSampleType_Uint);
    assert(entries[7].visibility == (WGPUShaderStage_Vertex | WGPUShaderStage_Fragment));
    assert(entries[9].storageTexture.format == WGPUTextureFormat_RG11B10Ufloat);
    assert(entries[9].storageTexture.access == WGPUStorageTextureAccess_ReadOnly);
    assert(entries[10].buffer.type == WGPUBufferBindingType_Storage);
    assert(entries[10].buffer.minBindingSize == 4);

    WGPUVertexAttribute attributes[a_place_ATTRIBUTES];
    assert(a_place_vertex_layout(attributes).arrayStride == 8);
    assert(attributes[0].format == WGPUVertexFormat_Float16x4 && attributes[0].shaderLocation == 4);
}
