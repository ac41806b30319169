// The fields that the page fills in. Each follows the rules until the user changes it.

import type { Sheet } from "./sheet";

const fieldsOf = ({ set, misere, solve, table, law, play }: Sheet) => ({
  set,
  misere,
  solve: solve.position,
  solveOutcome: solve.outcome,
  table: table.ranges,
  tableOutcome: table.outcome,
  law: law.ranges,
  lawOutcome: law.outcome,
  play: play.position,
});

type Fields = ReturnType<typeof fieldsOf>;
export type Field = keyof Fields;

/** A position to solve or play, and ranges for the table. */
export interface Sample {
  position: string;
  ranges: string;
}

const fieldsFor = ({ position, ranges }: Sample): Fields => ({
  set: [],
  misere: false,
  solve: position,
  solveOutcome: false,
  table: ranges,
  tableOutcome: false,
  law: "",
  lawOutcome: false,
  play: position,
});

export const NO_SAMPLE: Sample = { position: "", ranges: "" };
export const FIELDS = Object.keys(fieldsFor(NO_SAMPLE)) as Field[];

/** The suggested fields that the user's change from `earlier` to `next` leaves alone. */
export function stillSuggested(earlier: Sheet, next: Sheet): Field[] {
  const [before, after] = [fieldsOf(earlier), fieldsOf(next)];
  return earlier.suggested.filter((field) => before[field] === after[field]);
}

/** The sheet with `sample` in the place of all that was suggested. */
export function refilled(sheet: Sheet, sample: Sample): Sheet {
  const [own, fresh] = [fieldsOf(sheet), fieldsFor(sample)];
  const pick = <F extends Field>(field: F) =>
    (sheet.suggested.includes(field) ? fresh : own)[field];
  return {
    ...sheet,
    set: pick("set"),
    misere: pick("misere"),
    solve: { position: pick("solve"), outcome: pick("solveOutcome") },
    table: { ...sheet.table, ranges: pick("table"), outcome: pick("tableOutcome") },
    law: { ...sheet.law, ranges: pick("law"), outcome: pick("lawOutcome") },
    play: { ...sheet.play, position: pick("play") },
  };
}
