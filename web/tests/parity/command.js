// One command line, put to the program and to the solver in a browser.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const SWITCHES = ["json", "summary", "outcome", "plain", "misere", "raw", "proved", "unproved"];
const VALUED = ["set", "time", "memory", "moves", "threads"];
const UNITS = { K: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

/** What the program prints. */
export function run(program, args, cwd, input = "") {
  return new Promise((done) => {
    const child = execFile(program, args, { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      done({ status: error ? error.code : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** The same question for the page's solver, or null if the page has no way to ask it. */
export function question([command, ...rest], cwd) {
  const flags = { set: [] };
  const words = [];
  while (rest.length > 0) {
    const word = rest.shift();
    const flag = word.slice(2);
    if (!word.startsWith("--")) words.push(word);
    else if (flag === "set") flags.set.push(rest.shift().split(/=(.*)/s, 2));
    else if (VALUED.includes(flag)) flags[flag] = rest.shift();
    else if (SWITCHES.includes(flag)) flags[flag] = true;
    else return null;
  }
  const name = words.shift();
  if (!name || words.some((word) => /^([-+]$|@)/.test(word))) return null;
  const { set, misere, raw, outcome, plain, proved, unproved } = flags;
  const source = name.endsWith(".py")
    ? { rules: readFileSync(resolve(cwd, name), "utf8") }
    : { name };
  const time = flags.time && Number(flags.time);
  const memory = flags.memory && Number.parseInt(flags.memory, 10) * UNITS[flags.memory.at(-1)];
  const subject = {
    game: { source, set, misere, raw },
    options: { outcome, plain, proved, unproved, time, memory },
  };
  const moves = flags.moves === "all" ? 2 ** 31 : Number(flags.moves ?? 1);
  if (command === "solve") return { ask: "solve", ...subject, position: words, moves };
  if (command === "law") return { ask: "law", ...subject, ranges: words };
  if (command !== "table") return null;
  return { ask: flags.summary ? "summary" : "table", ...subject, ranges: words };
}
