// A sheet is all that the user has typed or chosen: a game, and a question of each kind.

import { MEMORY } from "../solver/memory";
import type { Game, Options } from "../solver/protocol";
import type { Field } from "./suggested";

export const TABS = ["solve", "table", "law", "play"] as const;
export type Tab = (typeof TABS)[number];

export interface Sheet {
  source: Game["source"];
  set: [string, string][];
  misere: boolean;
  raw: boolean;
  proved: boolean;
  plain: boolean;
  /** Seconds, or 0 for no limit. */
  time: number;
  tab: Tab;
  solve: { position: string; outcome: boolean };
  table: { ranges: string; outcome: boolean; fold: number };
  /** `time` is in seconds, or 0 for the default. */
  law: { ranges: string; outcome: boolean; time: number };
  play: { position: string; second: boolean };
  /** The fields that the page filled in, and the user has not changed. */
  suggested: Field[];
}

export const BLANK: Sheet = {
  source: { rules: "" },
  set: [],
  misere: false,
  raw: false,
  proved: false,
  plain: false,
  time: 0,
  tab: "solve",
  solve: { position: "", outcome: false },
  table: { ranges: "", outcome: false, fold: 20 },
  law: { ranges: "", outcome: false, time: 0 },
  play: { position: "", second: false },
  suggested: [],
};

/** A search for a law may take minutes to find nothing, so it always has a limit. */
export const lawSeconds = ({ law, time }: Sheet) => law.time || time || 30;

export function gameOf({ source, set, misere, raw }: Sheet): Game {
  return { source, set, misere, raw };
}

export function optionsOf({ proved, plain, time }: Sheet, outcome: boolean): Options {
  return { outcome, proved, plain, memory: MEMORY, ...(time > 0 && { time }) };
}

/** Whether the two differ in anything that was typed, and so could be missed. */
export function differInText(a: Sheet, b: Sheet): boolean {
  const text = ({ source, set, solve, table, law, play }: Sheet) =>
    JSON.stringify([source, set, solve.position, table.ranges, law.ranges, play.position]);
  return text(a) !== text(b);
}

/** The game's name, or the comment or docstring that opens its rules, or else their gist. */
export function titleOf({ source }: Sheet): string {
  if ("name" in source) return source.name;
  const { rules } = source;
  if (/^\s*["'#]/.test(rules)) {
    return rules.match(/[^\s"'#].{0,100}/)?.[0].replace(/("""|''')$/, "") ?? "";
  }
  // Most files begin alike, so the title runs on into the moves.
  const code = rules.replace(/^(import |from |@).*|^def /gm, "");
  return code.replace(/\s+/g, " ").trim().slice(0, 100);
}
