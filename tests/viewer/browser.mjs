// Drives headless Chromium through the DevTools protocol, over a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

// This runs in the page. It takes over the frame loop, so that frames come 1/60 s apart, and only when asked.
function takeOverFrames() {
  const realFrame = requestAnimationFrame.bind(window);
  let waiting = null;
  let stamp = 0;
  window.requestAnimationFrame = (callback) => (waiting = callback);
  const message = () =>
    document.getElementById("message").hidden ? null : document.getElementById("message").textContent;
  const until = async (ready) => {
    while (!ready()) await new Promise((resume) => setTimeout(resume, 5));
  };

  // Gives the canvas's pixels after the last frame.
  window.step = async (count = 1) => {
    await until(() => waiting || message());
    for (let i = 0; i < count; i++) {
      await new Promise(realFrame);
      if (message()) throw new Error(message());
      const callback = waiting;
      waiting = null;
      callback((stamp += 1000 / 60));
      for (let turn = 0; turn < 4; turn++) await null;
    }
    return window.pixelsOf(document.getElementById("canvas"));
  };

  window.pixelsOf = (source) => {
    const context = new OffscreenCanvas(source.width, source.height).getContext("2d");
    context.drawImage(source, 0, 0);
    return context.getImageData(0, 0, source.width, source.height);
  };

  window.awaitMessage = () => until(message).then(message);
}

export class Browser {
  #pending = new Map();
  #lastId = 0;
  events = [];

  constructor(program) {
    this.profile = mkdtempSync(join(tmpdir(), "bindery-browser-"));
    this.process = spawn(program, [...FLAGS, `--user-data-dir=${this.profile}`], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let text = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (more) => {
      const messages = (text + more).split("\0");
      text = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json))) {
        if (message.id) this.#pending.get(message.id)(message);
        else this.events.push(message);
      }
    });
  }

  async send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.process.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + "\0");
    const { result, error } = await new Promise((resolve) => this.#pending.set(id, resolve));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  // `before` is a function that runs ahead of the page's own script.
  async open(path, { width = 96, height = 64, ratio = 1, stepped = true, before = () => {} } = {}) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => this.send(method, params, sessionId);
    const page = {
      send,
      events: (method) =>
        this.events.filter((event) => event.sessionId === sessionId && event.method === method),
      resize: (width, height, deviceScaleFactor) =>
        send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false }),
      close: () => this.send("Target.closeTarget", { targetId }),

      // Calls a function in the page. Its arguments and result travel as JSON.
      async run(action, ...values) {
        const expression = `(${action})(...${JSON.stringify(values)})`;
        const { result, exceptionDetails } = await send("Runtime.evaluate", {
          expression,
          awaitPromise: true,
          returnByValue: true,
        });
        if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
        return result.value;
      },
    };
    await Promise.all([send("Page.enable"), send("Network.enable"), page.resize(width, height, ratio)]);
    if (stepped)
      await send("Page.addScriptToEvaluateOnNewDocument", {
        source: `(${takeOverFrames})(); (${before})();`,
      });
    await send("Page.navigate", { url: pathToFileURL(path).href });
    await page.run(
      () =>
        document.readyState === "complete" ||
        new Promise((loaded) => addEventListener("load", () => loaded())),
    );
    return page;
  }

  async close() {
    this.send("Browser.close");
    await once(this.process, "exit");
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
