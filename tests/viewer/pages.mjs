// Exported pages in a real browser: node pages.mjs CHROMIUM BINDERY SCRATCH_FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Browser } from "./browser.mjs";

const [chromium, program, folder] = process.argv.slice(2);
const browser = new Browser(chromium);
after(() => browser.close());

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const shader = (name) => here(`shaders/${name}.wgsl`);
const example = (name) => here(`../../examples/${name}.wgsl`);
const bindery = (...words) => execFileSync(program, words, { stdio: "pipe" });

function write(name, source) {
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

// Opens the page of a shader and its options, for the length of one test.
let pageCount = 0;
async function open(context, words, settings) {
  const path = join(folder, `page ${pageCount++}.html`);
  bindery("export", ...words, "-o", path);
  const page = await browser.open(path, settings);
  context.after(() => page.close());
  return page;
}

const pixelAfterFrame = (page, x, y) =>
  page.run(
    async (x, y) => {
      const { data, width } = await step();
      return [...data.subarray(4 * (y * width + x)).subarray(0, 3)];
    },
    x,
    y,
  );

const enter = (page, selector, value) =>
  page.run(
    (selector, value) => {
      const input = document.querySelector(selector);
      input[input.type === "checkbox" ? "checked" : "value"] = value;
      input.dispatchEvent(new Event("input"));
    },
    selector,
    value,
  );

const click = (page, id) => page.run((id) => document.getElementById(id).click(), id);

// This runs in the page. An edge is where the native picture jumps between neighbours.
async function compareWithPicture(png, frames) {
  const blob = new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))]);
  const { data: native, width } = pixelsOf(await createImageBitmap(blob, { colorSpaceConversion: "none" }));
  const { data } = await step(frames);
  let [compared, worst] = [0, 0];
  native.forEach((value, i) => {
    if ([-4, 4, -4 * width, 4 * width].some((apart) => Math.abs(native[i + apart] - value) > 24)) return;
    compared++;
    worst = Math.max(worst, Math.abs(data[i] - value));
  });
  return { share: compared / data.length, worst };
}

const fourColors = join(folder, "four.png");
bindery("view", shader("compute_only"), "--size", "4x1", "-o", fourColors);
const triangle = [
  example("moving_triangle/triangle"),
  "--clear",
  "0.3,0.3,0.3",
  "--set",
  "uniforms.color=0.9,0.4,fract(t),1",
  "--set",
  "uniforms.offset=sin(t)*0.35,cos(t*0.8)*0.25",
];

for (const [name, frames, ...words] of [
  ["the triangle", 3, ...triangle, "--time", "1.5"],
  ["the quad", 1, example("shaders/pulsing_quad"), "--time", "2"],
  ["dusk", 1, example("shaders/dusk"), "--time", "5"],
  ["coral", 1, example("shaders/coral")],
  [
    "nested values",
    1,
    shader("nested"),
    "--set",
    "look.lamps[2].tint=0.2,1,0.6",
    "--set",
    "look.turn[2]=0,1,0",
    "--set",
    "look.count=77",
  ],
  ["fed names", 4, shader("fed"), "--time", "3"],
  ["a texture", 1, shader("textured"), "--texture", `picture=${fourColors}`],
  ["a simulation", 2, shader("counters"), "--count", "6", "--set", "cells=5", "--steps", "add=2"],
  ["feedback", 3, shader("shifting"), "--set", "earlier[0]=1", "--set", "later[2]=0.5+t"],
  ["a compute stage alone", 1, shader("compute_only")],
  [
    "overrides and an immediate",
    1,
    shader("constants"),
    "--entry",
    "colored",
    "--time",
    "0.2",
    "--set",
    "push.blue=0.4",
    "--set",
    "red=1",
  ],
  ["depth", 1, shader("layers"), "--depth", "greater"],
  ["blending", 1, shader("constants"), "--entry", "white", "--blend", "alpha", "--clear", "1,0,0"],
]) {
  test(`the page of ${name} matches the native picture`, async (context) => {
    const picture = join(folder, "native.png");
    bindery("view", ...words, "--size", "96x64", "--frames", String(frames), "-o", picture);
    const page = await open(context, words);
    const { share, worst } = await page.run(compareWithPicture, readFileSync(picture, "base64"), frames);
    assert.ok(share > 0.4, `only ${share} of the picture is away from edges`);
    assert.ok(worst <= 2, `a channel differs by ${worst}`);
  });
}

test("it runs on the browser's own frames", async (context) => {
  const page = await open(context, triangle, { stepped: false });
  const clock = await page.run(async () => {
    const [clock, message] = ["clock", "message"].map((id) => document.getElementById(id));
    while (!(parseFloat(clock.value) > 0.1) && message.hidden)
      await new Promise((resume) => setTimeout(resume, 20));
    return message.textContent || clock.value;
  });
  assert.match(clock, /^[\d.]+ s$/);
});

test("it animates, pauses and restarts", async (context) => {
  const page = await open(context, [shader("nested"), "--set", "look.level=t*12"]);
  const level = async () => (await pixelAfterFrame(page, 90, 5))[0];
  assert.deepEqual([await level(), await level(), await level()], [0, 51, 102]);
  await click(page, "pause");
  await page.run(() => step(3).then(() => null));
  await enter(page, "[type=number][aria-label='look.count']", 9);
  assert.deepEqual(await pixelAfterFrame(page, 90, 5), [102, 9, 0]);
  await click(page, "pause");
  assert.equal(await level(), 153);
  await click(page, "restart");
  assert.equal(await level(), 0);
});

test("a slider and a colour change the pixels and the bytes shown", async (context) => {
  const page = await open(context, [shader("nested"), "--set", "look.level=t"], { width: 800, height: 40 });
  await pixelAfterFrame(page, 0, 0);
  await enter(page, "[type=range][aria-label='look.level']", 0.8);
  assert.deepEqual(await pixelAfterFrame(page, 790, 5), [204, 0, 0]);
  await enter(page, "[type=color][aria-label='look.lamps[2].tint']", "#3380ff");
  assert.deepEqual(await pixelAfterFrame(page, 5, 5), [51, 128, 255]);
  const cell = (start) =>
    page.run((start) => document.querySelector(`.cell[title$='at byte ${start}']`).innerText, start);
  assert.equal(await cell(0), "level\n0.8\ncdcc4c3f");
  assert.equal(await cell(104), ".z\n1\n0000803f");
});

test("an override's control rebuilds the pipeline", async (context) => {
  const page = await open(context, [shader("constants"), "--entry", "colored", "--set", "push=0,1"]);
  assert.deepEqual(await pixelAfterFrame(page, 5, 5), [51, 51, 255]);
  await enter(page, "[type=number][aria-label=green]", 200);
  await enter(page, "[aria-label=flipped]", true);
  assert.deepEqual(await pixelAfterFrame(page, 5, 5), [255, 200, 51]);
});

test("it follows the window's size, its pixel ratio and the pointer", async (context) => {
  const page = await open(context, [shader("fed")], { width: 50, height: 120, ratio: 2 });
  assert.deepEqual(await pixelAfterFrame(page, 30, 5), [100, 240, 1]);
  await page.resize(80, 150, 1.5);
  assert.deepEqual(await pixelAfterFrame(page, 40, 5), [120, 225, 1]);
  await page.send("Input.dispatchMouseEvent", {
    type: "mousePressed",
    x: 20,
    y: 10,
    button: "left",
    buttons: 1,
  });
  assert.deepEqual(await pixelAfterFrame(page, 110, 5), [30, 15, 1]);
});

test("the panel fits a phone", async (context) => {
  const page = await open(context, [shader("nested")], { width: 320, height: 568 });
  await pixelAfterFrame(page, 0, 0);
  await click(page, "fold");
  const outside = await page.run(
    () =>
      [...document.querySelectorAll("#panel, input, .cell")]
        .map((part) => part.getBoundingClientRect())
        .filter(({ left, right, width }) => left < 0 || right > innerWidth || width < 24).length,
  );
  assert.equal(outside, 0);
});

test("markup stays text, and nothing is fetched", async (context) => {
  const markup = `</script><!--<script>"'\`\${x}&amp;{{scene}}<img src=x onerror=alert(1)>\\`;
  const name = `<b id="x">&lt;{{scene}}'é".wgsl`;
  const source = `@group(0) @binding(0) var<uniform> größe: f32; // ${markup} @default(0.2)
    /* ${markup} \u2028 */ @fragment fn paint() -> @location(0) vec4f { return vec4f(größe); }`;
  const page = await open(context, [write(name, source)]);
  assert.deepEqual(await pixelAfterFrame(page, 5, 5), [51, 51, 51]);
  const texts = await page.run(() =>
    ["title", "h1", ".note"].map((tag) => document.querySelector(tag).textContent.trim()),
  );
  assert.deepEqual(texts, [name, name, markup]);
  assert.equal(await page.run(() => document.querySelectorAll("script, img, b").length), 1);
  assert.deepEqual(
    page.events("Network.requestWillBeSent").map(({ params }) => params.type),
    ["Document"],
  );
});

test("a browser without WebGPU gets a message", async (context) => {
  const page = await open(context, triangle, { before: () => delete Navigator.prototype.gpu });
  assert.match(await page.run(() => awaitMessage()), /needs WebGPU/);
});

test("a compile error names the user's file and line", async (context) => {
  write("part.wgsl", "\nfn red() -> f32 { return vec2f(); }\n");
  const source = `\n\n#include "part.wgsl"\n@fragment fn paint() -> @location(0) vec4f { return vec4f(red()); }`;
  const page = await open(context, [write("faulty.wgsl", source)]);
  assert.match(await page.run(() => awaitMessage()), /does not compile[^]*part\.wgsl:2:19: error/);
});

test("a lost device gets a message", async (context) => {
  const page = await open(context, triangle);
  await pixelAfterFrame(page, 0, 0);
  await page.run(() =>
    document.getElementById("canvas").getContext("webgpu").getConfiguration().device.destroy(),
  );
  assert.match(await page.run(() => awaitMessage()), /device was lost/);
});
