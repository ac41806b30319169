// Rules that are compiled to WebAssembly give what the interpreter gives.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./browser.js";

const SEEDS = Number(process.env.SEEDS ?? 40);
const NAMES = ["a", "b", "c", "d"];
const INTS = [
  "1",
  "-1",
  "3",
  "7",
  "10",
  "-13",
  "255",
  "2**31",
  "2**32 + 1",
  "10**9 + 7",
  "3037000500",
  "2**61 - 1",
];

/** A rule file whose nimbers show a checksum of random arithmetic under random control flow. */
function rules(seed) {
  let state = seed + 1;
  const pick = (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[Math.floor(state / 64) % choices.length];
  };
  const int = (depth) => {
    if (depth === 0) return pick([pick(NAMES), pick(NAMES), "n", `(${pick(INTS)})`]);
    const [x, y] = [int(depth - 1), int(pick([0, depth - 1]))];
    return pick([
      `(${x} ${pick(["+", "-", "*", "&", "|", "^"])} ${y})`,
      `(${x} * ${y} % (2**61 - 1))`,
      `(${x} ${pick(["//", "%"])} (${pick(INTS)}))`,
      `(${x} ${pick(["//", "%"])} (${y} | 1))`,
      `((${x} & 65535) // (1 + (${y} & 255)))`,
      `(${x} ${pick(["<<", ">>"])} (${y} & 15))`,
      `${pick(["min", "max", "gcd"])}(${x}, ${y})`,
      `(${x}).${pick(["bit_length", "bit_count"])}()`,
      `(${x} if ${condition(depth - 1)} else ${y})`,
      `${pick(["floor", "ceil", "round", "int"])}(sqrt(${x} & 2**40 - 1) * 1.5 - ${y} % 99 / 4 + 0.5)`,
      `${pick(["BYTES", "SHORTS", "SIGNED", "WORDS"])}[${x} % 300]`,
      `digits(${x} & 2**30 - 1)`,
      `sum(sorted([${x} % 97, ${y} % 89, n])[1:])`,
    ]);
  };
  const condition = (depth) =>
    pick([
      `${int(depth)} ${pick(["<", "<=", "==", "!=", ">"])} ${int(0)}`,
      `${int(depth)} % 3`,
      `${int(depth)} % 50 / 8 ${pick(["<", "<=", "=="])} 3.0`,
    ]);
  const indented = (lines) => lines.map((line) => `    ${line}`);
  const block = (depth, isInLoop) => indented([0, 1].flatMap(() => statement(depth, isInLoop)));
  const statement = (depth, isInLoop) => {
    const jump = pick(isInLoop ? ["break", "continue", "return a ^ b"] : ["pass"]);
    const simple = [
      () => [`${pick(NAMES)} = ${int(2)} % 2**${pick([8, 31, 33, 62])} - 5`],
      () => ["a, b, c = b, c, a"],
      () => [`seen.append(${int(1)} % 1000)`],
      () => [`if ${condition(1)}:`, `    ${jump}`],
    ];
    const nested = [
      () => [
        `if ${condition(1)}:`,
        ...block(depth - 1, isInLoop),
        "else:",
        ...block(depth - 1, isInLoop),
      ],
      () => [`for d in range(${int(0)} % 5):`, ...block(depth - 1, true)],
      () => [
        `for d in range(1, n % 7):`,
        "    c ^= n // d",
        ...block(depth - 1, true),
        "else:",
        "    a ^= 1",
      ],
    ];
    return pick(depth > 0 ? nested : simple)();
  };
  return `from math import ceil, floor, gcd, sqrt
BYTES, SHORTS = [k * 7 % 256 for k in range(300)], [k * 211 for k in range(300)]
SIGNED, WORDS = [k * 70001 - 10**7 for k in range(300)], [k**7 - 2**50 for k in range(300)]
def digits(k):
    return k % 10 + digits(k // 10) if k else 0
def checksum(n):
    a, b, c, d, seen = n, n * 2654435761, 3 - n, 0, []
${[...block(0, false), ...block(2 + (seed % 2), false)].join("\n")}
    return (a % 61) + (b % 61) * 3 + (c % 61) * 5 + d + sum(seen)
def moves(n):
    return range(n) if n < 61 else range(checksum(n) % 61)
`;
}

let solver;
before(async () => {
  solver = await launch();
});
after(() => solver.close());

test("random arithmetic and control flow", async () => {
  let compiled = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const game = { source: { rules: rules(seed) } };
    const ask = (plain) =>
      solver.ask({ ask: "summary", game, options: { plain }, ranges: ["0..1500"], working: true });
    const [slow, fast] = [await ask(true), await ask(false)];
    assert.ok(slow.answer, `${slow.failure?.text}\n${rules(seed)}`);
    assert.equal(fast.answer?.json, slow.answer.json, `${fast.failure?.text}\n${rules(seed)}`);
    if (fast.answer.methods.some((line) => /^the rules were compiled/.test(line))) compiled++;
  }
  // The longest programs would not repay compiling.
  assert.ok(compiled > 0.6 * SEEDS, `only ${compiled} of ${SEEDS} were compiled`);
});
