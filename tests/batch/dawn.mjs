// Makes a render pipeline on Dawn from each line of a file that compilers.c wrote, and prints a line of
// JSON for each: Dawn's error, or null.
import { readFileSync } from 'node:fs';
import { create } from 'webgpu';

// The null backend validates as the others do, has every feature and needs no driver.
const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

const stage = ({ code, entryPoint, constants }) => ({ module: device.createShaderModule({ code }), entryPoint, constants });
const dualSource = { color: { srcFactor: 'src1' }, alpha: {} };

for (const line of readFileSync(process.argv[2], 'utf8').trimEnd().split('\n')) {
  const [vertex, fragment] = JSON.parse(line);
  const attributes = vertex.slots.map(({ location, format }) => ({ shaderLocation: location, format, offset: 0 }));
  const targets = [];
  for (const { location, format, second } of fragment.slots)
    targets[location] = { format, blend: second ? dualSource : targets[location]?.blend };

  device.pushErrorScope('validation');
  device.createRenderPipeline({
    layout: 'auto',
    vertex: { ...stage(vertex), buffers: [{ arrayStride: 4, attributes }] },
    fragment: { ...stage(fragment), targets: Array.from(targets, (target) => target ?? null) },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
  console.log(JSON.stringify((await device.popErrorScope())?.message ?? null));
}
device.destroy();
