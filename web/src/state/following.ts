// Keeps the sheet in step with its rules: drops constants that are gone, and refills the questions
// that the user has not typed.

import { effect } from "@preact/signals";
import { gameOf, type Sheet, TABS } from "../sheet/sheet";
import { NO_SAMPLE, refilled } from "../sheet/suggested";
import { amend, openings, sheet } from "./current";
import { runIfNew, tasks } from "./questions";
import { sampleOf } from "./sample";
import { Task } from "./task";

const sampling = new Task(gameOf, sampleOf);

/** The rules as they were opened, which the questions are taken to suit. */
let opened: Sheet["source"] | null = null;
/** The arguments that the questions suit, where that is known. */
let suited: string | null = null;

effect(() => {
  openings.value;
  opened = sheet.peek().source;
  suited = null;
  sampling.reset();
});

/** For when all the text is replaced: that is another game, even if its arguments are the same. */
export function forgetArguments() {
  suited = null;
}

/** Forgets the results that `next` outdates. */
function adopt(next: Sheet) {
  const before = TABS.map((tab) => tasks[tab].key.value);
  amend(next);
  for (const [i, tab] of TABS.entries()) {
    if (tasks[tab].key.value !== before[i]) tasks[tab].reset();
  }
}

export function keepConstants(names: string[]) {
  const set = sheet.value.set.filter(([name]) => names.includes(name));
  adopt({ ...sheet.value, set });
  runIfNew();
}

export async function suitArguments(names: string[]) {
  const { source, suggested } = sheet.value;
  const signature = names.join();
  if (source === opened) suited ??= signature;
  if (signature === suited || suggested.length === 0) return;
  await sampling.run();
  const sample = sampling.answer.value;
  if (!sample || sampling.running.value || sampling.stale.value) return;
  sampling.reset();
  // Rules that take no sample may be half written, so the next edit tries again.
  suited = sample === NO_SAMPLE ? null : signature;
  opened = null;
  adopt(refilled(sheet.value, sample));
  if (sample !== NO_SAMPLE) runIfNew();
}
