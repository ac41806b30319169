// What only the page asks of the solver, and what only a browser lacks.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./browser.js";

let solver;
before(async () => {
  solver = await launch();
});
after(() => solver.close());

const gameOf = (rules) => ({ source: { rules } });
const wordsOf = async (line) => (await solver.ask({ ask: "words", line })).answer.words;
const solve = async (rules, line, options) =>
  solver.ask({
    ask: "solve",
    game: gameOf(rules),
    position: await wordsOf(line),
    moves: 1,
    options,
  });
const SHORTEN = "def moves(s):\n    if s: yield s[1:]";
const NIM = "def moves(n): return range(n)";

test("a line splits at the spaces between its words", async () => {
  assert.deepEqual(await wordsOf(" 3, 5  (1, (2, 3)) 'a b' "), ["3,5", "(1, (2, 3))", "'a b'"]);
  assert.deepEqual(await wordsOf("0..20, 1..5"), ["0..20", "1..5"]);
  assert.deepEqual(await wordsOf("X.., ..X"), ["X..,..X"]);
});

test("a plus adds positions, unless it might add numbers", async () => {
  assert.equal((await solve(SHORTEN, "'a' + 'b'")).answer.outcome, "P");
  assert.equal((await solve(NIM, "3 + 5")).answer.nimber, "6");
  assert.match((await solve(NIM, "2^3 + 5")).failure.message, /one number or a sum/);
  assert.match((await solve(SHORTEN, "+")).failure.message, /between two positions/);
});

test("an error's place counts as the editor does", async () => {
  const rules = "\ufeff# 石子 🪨\ndef moves(n):\n    yield n - missing";
  const { from, to } = (await solve(rules, "3")).failure.span;
  assert.equal(rules.slice(from, to), "missing");
});

test("a move leads to a cell only if `start` leaves that cell's position alone", async () => {
  const game = gameOf(`${NIM}\ndef start(n): return 3 if n == 1 else n`);
  const { answer } = await solver.ask({ ask: "cell", game, ranges: ["0..5"], cell: 3 });
  const moves = answer.moves.map(({ value, cells }) => [value, ...cells]);
  assert.deepEqual(moves, [["0", 0], ["1"], ["2", 2]]);
});

test("the readers of rules give up on a recursion before the stack ends", async () => {
  const climb = `def climb(k, x):
    for _ in range(1):
        if k < 900:
            return max([climb(k + 1, x)])
    return x
def moves(s):
    for i in range(len(s) - 1):
        if climb(0, s[i]) == s[i + 1] == "H":
            yield s[:i] + "TT" + s[i + 2:]`;
  assert.equal((await solve(climb, "H".repeat(70), { time: 1 })).failure.message, "out of time");
  const endless = "def f(n): return f(n + 1)\ndef moves(n): yield f(n)";
  const { failure } = await solve(endless, "1", { memory: 2 ** 26 });
  assert.ok(failure.span, failure.text);
});
