// The frame loop, the pointer and the keys.

const byId = (id) => document.getElementById(id);
let failed = false;

// The first failure is the cause, so it stays.
function fail(text) {
  if (failed) return;
  failed = true;
  Object.assign(byId("message"), { textContent: text, hidden: false });
  byId("panel").hidden = true;
}

// True if the size changed.
function fitCanvas(canvas, largest) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    clamp(Math.round(size * devicePixelRatio), 1, largest),
  );
  if (canvas.width === width && canvas.height === height) return false;
  Object.assign(canvas, { width, height });
  return true;
}

// Gives the pointer's place in the canvas's pixels, and whether its left and right buttons are down.
function followPointer(canvas) {
  const mouse = [0, 0, 0, 0];
  canvas.onpointerdown =
    canvas.onpointermove =
    canvas.onpointerup =
      (event) => {
        const scale = canvas.width / canvas.clientWidth;
        mouse.splice(
          0,
          4,
          event.offsetX * scale,
          event.offsetY * scale,
          event.buttons & 1,
          (event.buttons >> 1) & 1,
        );
      };
  return mouse;
}

async function run() {
  const device = await openDevice();
  device.lost.then(({ message }) =>
    fail(`The graphics device was lost. Reload the page to start again.\n\n${message}`),
  );
  device.onuncapturederror = ({ error }) => fail(`WebGPU cannot run this shader.\n\n${error.message}`);

  const canvas = byId("canvas");
  const values = new Values(scene);
  const renderer = await Renderer.create(device, canvas, scene, values);
  const mouse = followPointer(canvas);
  let [time, frame, lastStamp, paused, changed] = [scene.time, 0, 0, false, true];

  const panel = new Panel(scene, values, {
    onValue: () => (changed = true),
    onOverride() {
      renderer.buildPipelines();
      changed = true;
    },
  });
  byId("pause").onclick = () => (byId("pause").ariaPressed = paused = !paused);
  byId("restart").onclick = () => ([time, frame, changed] = [scene.time, 0, true]);
  onkeydown = (event) => {
    if (event.target !== document.body || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "Space") byId("pause").click();
    if (event.code === "KeyR") byId("restart").click();
  };

  // While it is paused, only a change runs a frame, in which no time passes.
  function drawFrame(stamp) {
    // A hidden tab gets no frames, and the time that it spends so does not count.
    const elapsed = frame === 0 ? 1 / 60 : Math.min((stamp - lastStamp) / 1000, 1);
    lastStamp = stamp;
    if (fitCanvas(canvas, device.limits.maxTextureDimension2D)) {
      changed = true;
      if (renderer.followsTarget) frame = 0;
    }
    if (paused && !changed) return;
    changed = false;
    if (frame === 0) renderer.restart();
    else if (!paused) time += elapsed;
    const resolution = [canvas.width, canvas.height, 1, 1];
    values.drive({ time: [time], delta_time: [paused ? 0 : elapsed], frame: [frame], resolution, mouse });
    renderer.render(frame++ === 0);
    byId("clock").value = `${time.toFixed(1)} s`;
    panel.refresh();
  }

  byId("panel").hidden = failed;
  while (!failed) drawFrame(await new Promise(requestAnimationFrame));
}

run().catch((error) => fail(error.message));
