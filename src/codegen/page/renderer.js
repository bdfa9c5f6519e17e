// Runs a scene's steps on WebGPU.

const DEPTH_FORMAT = "depth32float";

const blendFactors = (color, alpha, under) => ({
  color: { srcFactor: color, dstFactor: under },
  alpha: { srcFactor: alpha, dstFactor: under },
});

const blendStates = {
  alpha: blendFactors("src-alpha", "one", "one-minus-src-alpha"),
  premultiplied: blendFactors("one", "one", "one-minus-src-alpha"),
  add: blendFactors("one", "one", "one"),
};

async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) {
    throw new Error(
      navigator.gpu
        ? "This browser has WebGPU, but found no graphics device to run it on."
        : "This page needs WebGPU, which this browser does not offer here.\n" +
          "Open it in a recent Chrome, Edge, Firefox or Safari, from a file or over HTTPS.",
    );
  }
  const requiredLimits = {};
  for (const name in adapter.limits) requiredLimits[name] = adapter.limits[name];
  return adapter.requestDevice({ requiredFeatures: adapter.features, requiredLimits });
}

async function compile(device, scene) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ label: scene.name, code: scene.source.join("\n") });
  if (!(await device.popErrorScope())) return module;
  const { messages } = await module.getCompilationInfo();
  const located = messages.map(({ lineNum, linePos, type, message }) => {
    const origin = scene.origins.findLast(({ line }) => line <= lineNum);
    if (!origin) return `${type}: ${message}`;
    const place = `${origin.file}:${origin.fileLine + lineNum - origin.line}:${linePos}`;
    return `${place}: ${type}: ${message}\n${scene.source[lineNum - 1]}`;
  });
  throw new Error(["The shader does not compile in this browser.", ...located].join("\n\n"));
}

async function loadPicture(device, { name, png }) {
  const source = await createImageBitmap(new Blob([decode(png)]), {
    colorSpaceConversion: "none",
    premultiplyAlpha: "none",
  });
  const size = [source.width, source.height];
  const usage =
    GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({ label: name, size, format: "rgba8unorm", usage });
  device.queue.copyExternalImageToTexture({ source }, { texture }, size);
  return texture;
}

class Renderer {
  static async create(device, canvas, scene, values) {
    const renderer = Object.assign(new Renderer(), { device, canvas, scene, values });
    renderer.format = navigator.gpu.getPreferredCanvasFormat();
    renderer.context = canvas.getContext("webgpu");
    renderer.context.configure({ device, format: renderer.format });
    renderer.module = await compile(device, scene);
    renderer.objects = await Promise.all(
      scene.resources.map((resource) => resource.png && loadPicture(device, resource)),
    );
    renderer.buildPipelines();
    return renderer;
  }

  // Again whenever an override changes.
  buildPipelines() {
    const { device, scene, module } = this;
    const stage = ({ name, overrides }) => {
      const given = overrides.map((index) => scene.overrides[index]).filter((override) => override.given);
      return {
        module,
        entryPoint: name,
        constants: Object.fromEntries(given.map(({ key, value }) => [key, value])),
      };
    };
    this.pipelines = scene.steps.map((step) => {
      const groups = [];
      for (const { resource, visibility } of step.uses) {
        const { group, binding, layout } = scene.resources[resource];
        if (layout) (groups[group] ??= []).push({ binding, visibility, ...layout });
      }
      const layouts = Array.from(groups, (entries = []) => device.createBindGroupLayout({ entries }));
      const immediateSize = this.immediateOf(step)?.length;
      const layout = device.createPipelineLayout({ bindGroupLayouts: layouts, immediateSize });
      const [first, second] = step.entries.map(stage);
      const pipeline = second
        ? device.createRenderPipeline({
            layout,
            vertex: first,
            fragment: { ...second, targets: [{ format: this.format, blend: blendStates[scene.blend] }] },
            primitive: { topology: scene.topology },
            depthStencil: scene.depth && {
              format: DEPTH_FORMAT,
              depthCompare: scene.depth,
              depthWriteEnabled: true,
            },
          })
        : device.createComputePipeline({ layout, compute: first });
      return { pipeline, layouts };
    });
  }

  immediateOf(step) {
    const use = step.uses.find(({ resource }) => this.scene.resources[resource].space === "immediate");
    return use && this.values.bytes[use.resource];
  }

  get followsTarget() {
    return this.scene.resources.some(({ used, format, extent }) => used && format && !extent);
  }

  // Makes every buffer and storage texture anew, as they are before the first frame.
  restart() {
    const { scene, objects } = this;
    scene.resources.forEach((resource, index) => {
      if (!resource.used || resource.png || (resource.owner !== undefined && !resource.copied)) return;
      objects[index]?.destroy?.();
      objects[index] = this.createObject(resource);
    });
    scene.resources.forEach(({ owner, copied }, index) => {
      if (owner !== undefined && !copied) objects[index] = objects[owner];
    });
    for (const { resource, offset, data } of scene.patches)
      this.upload(resource, offset, decode(data).length);
    for (const made of this.pipelines) made.groups = null;
  }

  createObject({ name: label, space, size, format, extent, sampler }) {
    if (sampler) return this.device.createSampler({ label, ...sampler });
    if (format) {
      const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
      const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST;
      return this.device.createTexture({
        label,
        format,
        usage,
        size: extent ?? [this.canvas.width, this.canvas.height],
      });
    }
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = (space === "uniform" ? UNIFORM : STORAGE) | COPY_SRC | COPY_DST;
    return space === "immediate" ? null : this.device.createBuffer({ label, size, usage });
  }

  copiesOf(index) {
    return this.objects.filter(
      (_, other) => this.scene.resources[other].copied && this.scene.resources[other].owner === index,
    );
  }

  upload(index, offset, size) {
    for (const buffer of [this.objects[index], ...this.copiesOf(index)]) {
      if (buffer) this.device.queue.writeBuffer(buffer, offset, this.values.bytes[index], offset, size);
    }
  }

  bind(pass, step, made) {
    made.groups ??= made.layouts.map((layout, group) => {
      const entries = step.uses.flatMap(({ resource }) => {
        const object = this.objects[resource];
        const { binding, group: own } = this.scene.resources[resource];
        if (!object || own !== group) return [];
        return {
          binding,
          resource: object instanceof GPUBuffer ? { buffer: object } : (object.createView?.() ?? object),
        };
      });
      return this.device.createBindGroup({ layout, entries });
    });
    pass.setPipeline(made.pipeline);
    made.groups.forEach((group, index) => pass.setBindGroup(index, group));
    const immediate = this.immediateOf(step);
    if (immediate) pass.setImmediates(0, immediate);
  }

  dispatch(encoder, step, made) {
    const [width, height] = step.workgroupSize;
    const pass = encoder.beginComputePass();
    this.bind(pass, step, made);
    pass.dispatchWorkgroups(
      ...(step.workgroups ?? [Math.ceil(this.canvas.width / width), Math.ceil(this.canvas.height / height)]),
    );
    pass.end();
  }

  depthAttachment() {
    const { width, height } = this.canvas;
    if (this.depth?.width !== width || this.depth.height !== height) {
      this.depth?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      this.depth = this.device.createTexture({ size: [width, height], format: DEPTH_FORMAT, usage });
    }
    const depthClearValue = this.scene.depth === "greater" ? 0 : 1;
    return { view: this.depth.createView(), depthClearValue, depthLoadOp: "clear", depthStoreOp: "discard" };
  }

  draw(encoder, step, made) {
    const view = this.context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, clearValue: [...this.scene.clear, 1], loadOp: "clear", storeOp: "store" }],
      depthStencilAttachment: this.scene.depth && this.depthAttachment(),
    });
    this.bind(pass, step, made);
    pass.draw(this.scene.vertices, this.scene.instances);
    pass.end();
  }

  refreshCopies(encoder, step) {
    for (const { resource } of step.uses) {
      const from = this.objects[resource];
      for (const to of this.copiesOf(resource)) {
        if (from instanceof GPUBuffer) encoder.copyBufferToBuffer(from, 0, to, 0, from.size);
        else encoder.copyTextureToTexture({ texture: from }, { texture: to }, [from.width, from.height]);
      }
    }
  }

  render(first) {
    const { device, scene } = this;
    scene.resources.forEach(({ space, size }, index) => space === "uniform" && this.upload(index, 0, size));
    for (const { resource, offset } of this.values.drivers) {
      if (scene.resources[resource].space === "storage") this.upload(resource, offset - (offset % 4), 4);
    }
    const encoder = device.createCommandEncoder();
    scene.steps.forEach((step, index) => {
      for (let i = 0; i < step.repeats && (first || !step.once); i++) {
        if (step.workgroupSize) this.dispatch(encoder, step, this.pipelines[index]);
        else this.draw(encoder, step, this.pipelines[index]);
        this.refreshCopies(encoder, step);
      }
    });
    device.queue.submit([encoder.finish()]);
  }
}
