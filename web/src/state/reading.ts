// Reads the rules as they are typed, in a worker that no other question waits for.

import { computed, effect, signal, untracked } from "@preact/signals";
import { gameOf } from "../sheet/sheet";
import { MEMORY } from "../solver/memory";
import type { Answers } from "../solver/protocol";
import { openings, sheet } from "./current";
import { keepConstants, suitArguments } from "./following";
import { tasks } from "./questions";
import { Task } from "./task";

const PAUSE_MS = 300;
const SECONDS = 2;

/** From the last rules that could be read, so that controls stay put during an edit. */
export const outline = signal<Answers["load"] | null>(null);

export const reading = new Task(gameOf, async (ask, game) => {
  const load = (set: typeof game.set) =>
    ask({ ask: "load", game: { ...game, set }, options: { time: SECONDS, memory: MEMORY } });
  try {
    outline.value = await load(game.set);
  } catch (failure) {
    if (!game.set?.length) throw failure;
    // A constant that the rules no longer have is no error of theirs.
    const bare = await load([]);
    outline.value = bare;
    if (game.set.every(([name]) => bare.constants.includes(name))) throw failure;
    return { gone: true };
  }
  return { gone: false };
});

async function read() {
  await reading.run();
  const [answer, found] = [reading.answer.value, outline.value];
  if (!answer || !found || reading.running.value || reading.stale.value) return;
  if (answer.gone) keepConstants(found.constants);
  else await suitArguments(found.arguments);
}

/** The error to show at the rules: one in reading them, or else one with a place in playing them. */
export const rulesError = computed(() => {
  const current = (task: typeof tasks.solve) => (task.stale.value ? null : task.failure.value);
  const played = current(tasks[sheet.value.tab]);
  return current(reading) ?? (played?.span ? played : null);
});

export function keepReading() {
  const game = computed(() => JSON.stringify(gameOf(sheet.value)));
  let opened = -1;
  effect(() => {
    game.value;
    const fresh = opened !== openings.value;
    opened = openings.value;
    if (fresh) {
      outline.value = null;
      untracked(() => reading.reset());
    }
    const timer = setTimeout(read, fresh ? 0 : PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
