// Finds questions that suit any rules. An argument's name does not tell its type, so the solver is
// tried on a position of each kind.

import { GRID, HEAP, TUPLES } from "../gallery/suggestions";
import { NO_SAMPLE, type Sample } from "../sheet/suggested";
import { MEMORY } from "../solver/memory";
import type { Game } from "../solver/protocol";
import type { Ask } from "./task";

const OPTIONS = { time: 2, memory: MEMORY };

function integers(count: number): Sample[] {
  if (count === 1) return [{ position: "20", ranges: HEAP }];
  const each = (word: (i: number) => string | number) =>
    Array.from({ length: count }, (_, i) => word(i));
  const small = {
    position: each((i) => 3 + (i % 3)).join(),
    ranges: each(() => (count > 4 ? "0..2" : "0..5")).join(" "),
  };
  return count === 2 ? [{ position: "9,12", ranges: GRID }, small] : [small];
}

/** Strings of two letters, taken from the shortest strings that the rules mention. */
function strings({ source }: Game): Sample[] {
  const quoted = "rules" in source ? source.rules.match(/(["'])[\w.+-]{1,20}\1/g) : null;
  quoted?.sort((x, y) => x.length - y.length);
  const [a, other] = new Set(quoted?.join("").replace(/["']/g, ""));
  if (!a) return [];
  const b = other ?? (/\d/.test(a) ? "01" : "ab").replace(a, "").charAt(0);
  return [{ position: `'${a + a + b + a + b + b + a}'`, ranges: `str:1..6:${a}${b}` }];
}

function candidates(game: Game, names: string[]): Sample[] {
  const tuples = { position: "3,1,4,2", ranges: TUPLES };
  if (names.length !== 1) return integers(names.length);
  if (names[0]?.startsWith("*")) return [tuples];
  return [...integers(1), ...strings(game), tuples, { position: "{2,3,4,6}", ranges: "set:1..7" }];
}

/** The first sample whose position has a move and is soon solved, or else `NO_SAMPLE`. */
export async function sampleOf(ask: Ask, game: Game): Promise<Sample> {
  const outline = await ask({ ask: "load", game, options: OPTIONS });
  for (const sample of candidates(game, outline.arguments)) {
    const question = { game, options: OPTIONS, position: [sample.position], history: [] };
    const match = await ask({ ask: "play", ...question, reply: false }).catch(() => null);
    if (match && !match.over) return sample;
  }
  return NO_SAMPLE;
}
