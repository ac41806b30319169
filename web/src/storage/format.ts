// Version 1 of a stored sheet, which links and drafts share. Its keys are frozen: a change to
// `Sheet` is absorbed here. A key that is left out has its default, so one may be added.

import { type Sheet, TABS } from "../sheet/sheet";
import { FIELDS } from "../sheet/suggested";

type Fields = Record<string, unknown>;

export function toStored(sheet: Sheet): Fields {
  const { source, set, misere, raw, proved, plain, time, tab, solve, table, law, play } = sheet;
  const fields = {
    set: set.length > 0 && set,
    misere,
    raw,
    proved,
    plain,
    time,
    tab,
    solve: solve.position,
    solveOutcome: solve.outcome,
    table: table.ranges,
    tableOutcome: table.outcome,
    fold: table.fold,
    law: law.ranges,
    lawOutcome: law.outcome,
    lawTime: law.time,
    play: play.position,
    second: play.second,
    suggested: sheet.suggested.join(" "),
  };
  return { ...source, ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) };
}

/** Throws unless `stored`, which anyone may have written, is a sheet. */
export function fromStored(stored: Fields): Sheet {
  function field<T>(key: string, otherwise: T, valid: (value: T) => boolean = () => true): T {
    const value = (stored[key] ?? otherwise) as T;
    if (typeof value !== typeof otherwise || !valid(value)) throw new TypeError(`bad ${key}`);
    return value;
  }
  // A field of one line must show all that the solver is given.
  const line = (key: string) => field(key, "").replace(/[\r\n]/g, " ");
  const flag = (key: string) => field<boolean>(key, false);
  const seconds = (key: string) => field<number>(key, 0, (s) => s >= 0 && Number.isFinite(s));
  const isPair = (pair: unknown) =>
    Array.isArray(pair) && pair.length === 2 && pair.every((item) => typeof item === "string");

  if ("name" in stored === "rules" in stored) throw new TypeError("no single game");
  // The editor counts a line's end as one character, and so must the places of errors.
  const rules = field("rules", "").replace(/\r\n?/g, "\n");
  return {
    source: "name" in stored ? { name: line("name") } : { rules },
    set: field<Sheet["set"]>("set", [], (set) => set.length <= 1000 && set.every(isPair)),
    misere: flag("misere"),
    raw: flag("raw"),
    proved: flag("proved"),
    plain: flag("plain"),
    time: seconds("time"),
    tab: field<Sheet["tab"]>("tab", "solve", (tab) => TABS.includes(tab)),
    solve: { position: line("solve"), outcome: flag("solveOutcome") },
    table: {
      ranges: line("table"),
      outcome: flag("tableOutcome"),
      fold: field<number>("fold", 20, (fold) => Number.isInteger(fold) && fold > 0),
    },
    law: { ranges: line("law"), outcome: flag("lawOutcome"), time: seconds("lawTime") },
    play: { position: line("play"), second: flag("second") },
    suggested: FIELDS.filter((name) => line("suggested").split(" ").includes(name)),
  };
}
