// The questions that the tabs ask.

import { computed } from "@preact/signals";
import { gameOf, lawSeconds, optionsOf, type Sheet, type Tab } from "../sheet/sheet";
import type { Questions } from "../solver/protocol";
import { change, sheet } from "./current";
import { play } from "./match";
import { sampleOf } from "./sample";
import { type AnyTask, type Ask, Task, wordsOf } from "./task";

export const MOST_WINNING_MOVES = 24;
const SKETCH_SECONDS = 2;

function inputOf(sheet: Sheet, line: string, outcome: boolean) {
  return { game: gameOf(sheet), options: optionsOf(sheet, outcome), line: line.trim() };
}

export const solve = new Task(
  (sheet) => inputOf(sheet, sheet.solve.position, sheet.solve.outcome),
  async (ask, { line, ...rest }) => {
    const position = await wordsOf(ask, line);
    return ask({ ask: "solve", ...rest, position, moves: MOST_WINNING_MOVES, working: true });
  },
);

export const law = new Task(
  (sheet) => inputOf({ ...sheet, time: lawSeconds(sheet) }, sheet.law.ranges, sheet.law.outcome),
  async (ask, { line, ...rest }) => ask({ ask: "law", ...rest, ranges: await wordsOf(ask, line) }),
);

/** The period of the law that was found, or else 0. */
export const period = computed(
  () => (!law.stale.value && Number(law.answer.value?.law?.period)) || 0,
);

const tableInput = (sheet: Sheet) => inputOf(sheet, sheet.table.ranges, sheet.table.outcome);

async function tabulate(ask: Ask, { line, ...rest }: ReturnType<typeof tableInput>) {
  const ranges = await wordsOf(ask, line || (await sampleOf(ask, rest.game)).ranges);
  const question: Questions["table"] = { ...rest, ranges };
  return { question, table: await ask({ ask: "table", ...question }) };
}

export const table = new Task(tableInput, tabulate);

/** The table again, as a picture beside the law. Nobody asked for it, so it soon gives up. */
export const sketch = new Task((sheet) => tableInput({ ...sheet, time: SKETCH_SECONDS }), tabulate);

export const tasks: Record<Tab, AnyTask> = { solve, table, law, play };

export function run(tab: Tab = sheet.value.tab) {
  tasks[tab].run();
  if (tab === "law") sketch.run();
}

/** Asks the question on show, if it is filled in and has not been asked. */
export function runIfNew() {
  const { tab, solve, play } = sheet.value;
  const filled = { solve: solve.position, table: true, law: true, play: play.position };
  if (filled[tab] && tasks[tab].untouched) run(tab);
}

export function showTab(tab: Tab) {
  change({ tab });
  runIfNew();
}

export function resetQuestions() {
  for (const task of [...Object.values(tasks), sketch]) task.reset();
}
