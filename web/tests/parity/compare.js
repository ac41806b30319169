// The program's output against the browser's reply.

import assert from "node:assert/strict";
import { question, run } from "./command.js";

export const PROGRAM = process.env.GRUNDY;
const STATUSES = { input: 2, rules: 2, limit: 3 };

/** Every cell as text, since JavaScript would round a large one. */
function cells(json) {
  const values = json.slice(json.indexOf('"values":'));
  return values.match(/\d+|[NPD]|null/g) ?? [];
}

/** False if the page cannot ask this. A limit's report tells how far the work came, which may differ. */
export async function compare(solver, args, cwd) {
  const asked = question(args, cwd);
  if (!asked) return false;
  const isTable = asked.ask === "table";
  const words = isTable && !args.includes("--json") ? [...args, "--json"] : args;
  const [native, { answer, failure }] = await Promise.all([
    run(PROGRAM, words, cwd),
    solver.ask(asked),
  ]);
  if (failure) {
    // A page refuses a large table before it looks at memory.
    if (native.status === 3 && /at most \d+ cells/.test(failure.message)) return true;
    assert.equal(STATUSES[failure.kind], native.status, `${failure.text}\n${native.stderr}`);
    const report = native.stderr.replaceAll(args[1], asked.game.source.name ?? "rules.py");
    if (native.status === 2) assert.equal(failure.text, report.trimEnd());
  } else if (isTable) {
    assert.deepEqual(answer.values.map(String), cells(native.stdout), native.stderr);
  } else {
    assert.equal(args.includes("--json") ? answer.json : answer.text, native.stdout, native.stderr);
  }
  return true;
}
