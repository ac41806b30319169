// Times the solver in Chromium beside the program on one thread: `node bench/run.js PROGRAM [NAME_OR_CLASS...]`.
//
// A ratio is the program's time over the browser's, each the best of alternating runs. Every run has a
// new worker, and compiles its rules again. The first run is also shown apart: it has a new browser,
// whose engine has yet to optimise the solver.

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

async function inBrowser(solver, { args, expect }) {
  const { answer, failure, seconds } = await solver.ask(question(args, FOLDER));
  await solver.restart();
  assert.ok(answer, failure?.text);
  check(answer.json, expect);
  return seconds;
}

const row = (name, ...cells) =>
  console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(10)).join(""));
const mean = (all) => all.reduce((a, b) => a * b) ** (1 / all.length);
const classes = {};
row("workload", "native s", "best s", "first s", "ratio", "at first");
for (const workload of JSON.parse(await readFile(join(FOLDER, "suite.json"), "utf8"))) {
  if (!wanted.includes(workload.name) && !wanted.includes(workload.class)) continue;
  const [solver, native, browser] = [await launch(), [], []];
  for (let turn = 0; turn < RUNS; turn++) {
    native.push(await natively(workload));
    browser.push(await inBrowser(solver, workload));
  }
  await solver.close();
  const seconds = [Math.min(...native), Math.min(...browser), browser[0]];
  const ratios = [seconds[0] / seconds[1], seconds[0] / seconds[2]];
  classes[workload.class] = [...(classes[workload.class] ?? []), ratios];
  row(workload.name, ...seconds.map((it) => it.toFixed(3)), ...ratios.map((it) => it.toFixed(2)));
}
for (const [name, all] of Object.entries(classes)) {
  row(name, "", "", "", ...[0, 1].map((at) => mean(all.map((it) => it[at])).toFixed(2)));
}
