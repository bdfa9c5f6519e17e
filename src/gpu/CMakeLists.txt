bindery_library(gpu
  SOURCES
    batcher.c belt.c bind.c buffer.c build.c build_needs.c build_output.c build_supplied.c build_vertex.c
    cache.c device.c draw.c encode.c exposed.c fetch.c formats.c frame.c geometry.c group.c hazard.c lane.c
    layout.c mailbox.c mips.c native.c object.c pass.c pipeline.c plan.c queries.c readback.c reload.c
    report.c run.c sampler.c set.c shader.c state.c stream.c table.c targets.c texture.c transfer.c upload.c
    variant.c
  LINK bindery::wgsl bindery::webgpu)
