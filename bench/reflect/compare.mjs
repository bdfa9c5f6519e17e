// compare.mjs BIN FOLDER...: Bindery against warm wgsl_reflect on the shaders under the folders, and
// on large shaders made here. Each side gets its best of several passes over the same files.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { WgslReflect } from "wgsl_reflect/wgsl_reflect.module.js";

const [bin, ...folders] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bench-reflect-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
console.error = () => {}; // wgsl_reflect prints what it cannot evaluate.

const read = (file) => fs.readFileSync(file, "utf8");

function write(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

// The seconds of the fastest pass, after a second to warm up in. A pass counts its CPU time, or its
// real time if that is less, so that neither a busy machine nor Node's other threads count against it.
function timePeer(work) {
  let fastest = Infinity;
  for (let passes = 0, total = 0; passes < 5 || total < 1; passes++) {
    const start = performance.now(), before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    const seconds = Math.min((performance.now() - start) / 1e3, (user + system) / 1e6 || Infinity);
    fastest = Math.min(fastest, seconds);
    total += seconds;
  }
  return fastest;
}

// The CPU seconds of one run, from a shell's account of many.
function timeProcess(runs, program, ...args) {
  const loop = `for i in $(seq ${runs}); do "$@" 2>/dev/null || exit; done; times`;
  const children = execFileSync("sh", ["-c", loop, "sh", path.join(bin, program), ...args]).toString().split("\n")[1];
  return [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, minutes, seconds]) => sum + minutes * 60 + Number(seconds), 0) / runs;
}

function peerAccepts(file) {
  try {
    return Boolean(new WgslReflect(read(file)));
  } catch {
    return false;
  }
}

function report(name, files, peerSeconds, seconds) {
  const bytes = files.reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const cell = (number, unit, width) => (Number.isNaN(number) ? "-" : number.toFixed(1) + unit).padStart(width);
  const rate = (time) => cell(bytes / time / 1e6, " MB/s", 14);
  const size = `${files.length} files, ${Math.round(bytes / 1000)} kB`;
  console.log(name.padEnd(24) + size.padEnd(22) + rate(peerSeconds) + rate(seconds) + cell(peerSeconds / seconds, "", 8));
}

const timeInMemory = (files) => Number(execFileSync(path.join(bin, "time_reflect"), files));

function compareInMemory(name, files) {
  const sources = files.map(read);
  const peer = timePeer(() => sources.forEach((source) => new WgslReflect(source)));
  report(name, files, peer, timeInMemory(files));
}

// Seeded, and never the same twice in a row, so that a branch predictor cannot learn it.
function largeShader(bytes) {
  let seed = 1;
  const random = (count) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 12) % count);
  const pick = (choices) => choices[random(choices.length)];
  const list = (most, make) => Array.from({ length: 1 + random(most) }, (_, i) => make(i));
  const parts = [];
  for (let n = 0, size = 0; size < bytes; size += parts[n++].length) {
    const names = list(8, (i) => `${pick(["tint", "light_direction", "uv", "roughness", "k"])}${i}`);
    const value = (depth) => depth === 0 || random(4) === 0 ? pick([`data${n}.${pick(names)}`, "x", `vec4f(${random(999) / 8})`])
      : pick([() => `${pick(["min", "max", "pow", "step"])}(${value(depth - 1)}, ${value(depth - 1)})`,
              () => `(${value(depth - 1)} ${pick("+-*/")} ${value(depth - 1)})`])();
    const statement = (i) => pick([() => `let term${i} = ${value(3)};`, () => `x += ${value(2)}; // Adds a term.`,
      () => `if x.w > 0.5 {\n    x = ${value(2)};\n  }`, () => `for (var i = 0u; i < ${random(99)}u; i++) { x *= ${value(1)}; }`])();
    parts.push(`struct Data${n} {\n${names.map((name) => `  ${name}: ${pick(["vec4f", "vec4<f32>"])},\n`).join("")}}
@group(${n % 4}) @binding(${n >> 2}) var<uniform> data${n}: Data${n};
fn shade${n}(start: vec4f) -> vec4f {\n  var x = start;\n  ${list(10, statement).join("\n  ")}\n  return x;\n}
@fragment fn main${n}(@location(0) at: vec4f) -> @location(0) vec4f { return shade${n}(at); }\n\n`);
  }
  return parts.join("");
}

const found = folders.filter(fs.existsSync).flatMap((folder) =>
  fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".wgsl")).map((name) => path.join(folder, name)));
const files = found.filter(peerAccepts);
if (files.length === 0) {
  process.stderr.write("Usage: bench_reflect [FOLDER...], with valid .wgsl files under the folders\n");
  process.exit(2);
}
console.log(`wgsl_reflect parses ${files.length} of ${found.length} shaders; those are compared.\n`);
console.log(`${"".padEnd(46)}${"wgsl_reflect".padStart(14)}${"Bindery".padStart(14)}${"ratio".padStart(8)}`);
compareInMemory("reflect, all", files);
const small = files.filter((file) => fs.statSync(file).size < 1000);
if (small.length > 0) compareInMemory("reflect, under 1 kB", small);
compareInMemory("reflect, 30 kB", [write("30.wgsl", largeShader(3e4))]);
// wgsl_reflect's time grows with the square of these sizes, to many minutes, so they have no ratio.
for (const megabytes of [1, 10]) {
  const large = [write("large.wgsl", largeShader(megabytes * 1e6))];
  report(`reflect, ${megabytes} MB`, large, NaN, timeInMemory(large));
}

const many = Array.from({ length: 5000 }, (_, i) => write(`copy${i}.wgsl`, read(files[i % files.length])));
report("bindery check", many, timePeer(() => many.forEach((file) => new WgslReflect(read(file)))),
  timeProcess(20, "bindery", "check", ...many));

const ordinary = write("ordinary.wgsl", largeShader(4000));
const gen = timeProcess(300, "bindery", "gen", ordinary, "-o", `${ordinary}.h`), empty = timeProcess(300, "empty_process");
console.log(`\nbindery gen on ${fs.statSync(ordinary).size} bytes: ${(gen * 1000).toFixed(2)} ms, ` +
  `${(gen / empty).toFixed(2)} times an empty process (${(empty * 1000).toFixed(2)} ms)`);
