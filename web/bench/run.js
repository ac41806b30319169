// Times the solver in Chromium beside the program on one thread: `node bench/run.js PROGRAM [NAME_OR_CLASS...]`.
//
// A ratio is the program's time over the browser's, each the best of alternating runs. Every run has
// a new browser, so it includes the engine's compiling of the solver and of the rules.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { launch } from "../tests/parity/browser.js";
import { question, run } from "../tests/parity/command.js";
import { ROOT } from "../tools/paths.js";

const RUNS = Number(process.env.RUNS ?? 3);
const FOLDER = join(ROOT, "bench");
const [program, ...chosen] = process.argv.slice(2);
const wanted = chosen.length > 0 ? chosen : ["compiled", "natural", "kernel"];

function check(json, expected) {
  const answer = JSON.parse(json);
  assert.deepEqual({ ...answer, ...expected }, answer);
}

async function natively({ args, expect }) {
  const start = performance.now();
  const { stdout } = await run(resolve(program), [...args, "--threads", "1"], FOLDER);
  check(stdout, expect);
  return (performance.now() - start) / 1000;
}

async function inBrowser({ args, expect }) {
  const solver = await launch();
  const { answer, failure, seconds } = await solver.ask(question(args, FOLDER));
  await solver.close();
  assert.ok(answer, failure?.text);
  check(answer.json, expect);
  return seconds;
}

const row = (name, ...cells) =>
  console.log(name.padEnd(22) + cells.map((cell) => cell.padStart(11)).join(""));
const ratios = {};
row("workload", "native s", "browser s", "ratio");
for (const workload of JSON.parse(await readFile(join(FOLDER, "suite.json"), "utf8"))) {
  if (!wanted.includes(workload.name) && !wanted.includes(workload.class)) continue;
  let [native, browser] = [Infinity, Infinity];
  for (let turn = 0; turn < RUNS; turn++) {
    native = Math.min(native, await natively(workload));
    browser = Math.min(browser, await inBrowser(workload));
  }
  ratios[workload.class] = [...(ratios[workload.class] ?? []), native / browser];
  row(workload.name, native.toFixed(3), browser.toFixed(3), (native / browser).toFixed(2));
}
for (const [name, all] of Object.entries(ratios)) {
  row(name, "", "", (all.reduce((a, b) => a * b) ** (1 / all.length)).toFixed(2));
}
