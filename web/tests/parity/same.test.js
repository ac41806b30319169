// The browser gives the program's answers, in the program's words.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { ROOT, WEB } from "../../tools/paths.js";
import { launch } from "./browser.js";
import { question, run } from "./command.js";
import { compare, PROGRAM } from "./compare.js";

const scratch = mkdtempSync(join(tmpdir(), "grundy-"));
let solver;
before(async () => {
  solver = await launch();
});
after(async () => {
  await solver.close();
  rmSync(scratch, { recursive: true });
});

function files(folder, ending) {
  const names = readdirSync(join(ROOT, "testdata", folder), { recursive: true });
  return names
    .filter((name) => name.endsWith(ending))
    .map((name) => join(ROOT, "testdata", folder, name));
}

function python(program, path) {
  return JSON.parse(execFileSync("python3", ["-c", program, path], { maxBuffer: 2 ** 26 }));
}

const READ_CASES = `import json, sys, tomllib
print(json.dumps(tomllib.load(open(sys.argv[1], "rb"))["case"]))`;
const READ_PROBLEMS = `import json, pathlib, sys
problems = ((path, json.loads(path.read_text())) for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.json")))
print(json.dumps([{
    "rules": str(path.with_suffix(".py")),
    "ask": problem["ask"],
    "set": [f"--set {name}={value!r}".split(" ", 1) for name, value in (problem.get("set") or {}).items()],
    "small": [[word, str(value)] for word, value in problem["small"]],
} for path, problem in problems]))`;

test("conformance cases, and sizes past 32 bits", async (suite) => {
  const paths = [...files("conformance", ".toml"), join(WEB, "tests/parity/wide.toml")];
  const cases = paths.flatMap((path) => python(READ_CASES, path));
  let compared = 0;
  // An editor holds text, however a file was saved.
  for (const { name, rules, args } of cases.filter((it) => !it.encoding && !it.newline)) {
    await suite.test(name, async () => {
      writeFileSync(join(scratch, "rules.py"), rules ?? "");
      const words = args.map((word) => (word === "{}" ? "rules.py" : word));
      const isAsked = rules !== undefined || !words.some((word) => word.endsWith(".py"));
      if (isAsked && (await compare(solver, words, scratch))) compared++;
    });
  }
  assert.ok(compared > 0.9 * cases.length, `only ${compared} of ${cases.length} were compared`);
});

test("the corpus at small positions", async (suite) => {
  for (const { rules, ask, set, small } of python(READ_PROBLEMS, join(ROOT, "testdata/corpus"))) {
    await suite.test(basename(rules), async () => {
      const flags = [...set.flat(), ...(ask === "outcome" ? ["--outcome"] : [])];
      const input = small.map(([word]) => `${word}\n`).join("");
      const native = run(PROGRAM, ["solve", rules, "-", "--each", "--json", ...flags], ROOT, input);
      const lines = [];
      for (const [word, value] of small) {
        const asked = { ...question(["solve", rules, ...flags], dirname(rules)), position: [word] };
        const { answer, failure } = await solver.ask(asked);
        assert.equal(answer?.[ask], value, `${word}: ${failure?.text}`);
        assert.notEqual(answer.status, "conjecture");
        lines.push(answer.json);
      }
      // Whether a law comes in time to serve depends on what else was asked.
      const bare = (text) => text.replace(/"status":"\w+",|"moves":.*/g, "");
      assert.equal(bare(lines.join("")), bare((await native).stdout));
    });
  }
});

test("laws, and answers from them", async (suite) => {
  const commands = [
    "law examples/wythoff.py --outcome",
    "law examples/take.py",
    "law examples/bash.py --json",
    "law 0.77",
    "law testdata/corpus/mark.py --outcome",
    "solve examples/wythoff.py 10^18,2e18 --outcome",
    "solve examples/bash.py 10^30 7 --moves all",
    "solve wythoff 10^30,10^30+7",
    "solve kayles 11 12 13 --misere",
    "solve sub:2,5,7 10^100",
    "table examples/take.py 0..10^18 --summary",
  ];
  for (const command of commands) {
    await suite.test(command, async () =>
      assert.ok(await compare(solver, command.split(" "), ROOT)),
    );
  }
});
