// What the gallery holds: each game as a sheet, with its questions filled in.

import { BLANK, type Sheet, type Tab } from "../sheet/sheet";
import { FIELDS } from "../sheet/suggested";
import type { CatalogueEntry } from "../solver/protocol";
import { FOR_FILES, FOR_NAMES, HEAP, type Suggestion } from "./suggestions";

/** A rule file of docs/recipes.md or examples/, as tools/recipes.js reads it. */
export interface Recipe {
  shelf: "recipes" | "examples";
  file: string;
  title: string;
  rules: string;
  /** The command that the recipe shows, and what follows the file in it. */
  topic: "solve" | "table";
  words: string;
}

/** Reads the end of a documented command, such as `'(1,2),(2,3)' --set K=3`. */
function readCommand(line: string) {
  const [words = "", ...flags] = line.split(/ ?--/);
  return {
    words: words.replaceAll("'", ""),
    set: flags.flatMap((flag): Sheet["set"] => {
      const [, name, value] = flag.match(/^set '?(\w+)=(.*?)'?$/) ?? [];
      return name && value ? [[name, value]] : [];
    }),
    misere: flags.includes("misere"),
    outcome: flags.includes("outcome"),
  };
}

function sheetOf(source: Sheet["source"], tab: Tab, line: string, suggested: Suggestion = {}) {
  const { words, set, misere, outcome } = readCommand(line);
  const position = (tab === "solve" && words) || (suggested.position ?? "20");
  const onlyOutcome = outcome || suggested.outcome === true;
  return {
    ...BLANK,
    source,
    set,
    misere,
    tab: suggested.tab ?? tab,
    // A theorem gives what it can, so a game that is named needs no such limit.
    solve: { position, outcome: onlyOutcome && "rules" in source },
    table: { ranges: suggested.ranges ?? HEAP, outcome, fold: BLANK.table.fold },
    law: { ...BLANK.law, ranges: suggested.law ?? "", outcome: onlyOutcome },
    play: { position: suggested.position ?? position, second: false },
    suggested: FIELDS,
  } satisfies Sheet;
}

export function recipeSheet({ file, rules, topic, words }: Recipe): Sheet {
  return sheetOf({ rules }, topic, words, FOR_FILES[file]);
}

export function catalogueSheet({ name, example }: CatalogueEntry): Sheet {
  return sheetOf({ name }, "solve", example, FOR_NAMES[name]);
}

export function namedSheet(name: string): Sheet {
  return sheetOf({ name }, "table", "");
}

export const NEW_SHEET = sheetOf(
  { rules: "def moves(n):\n    if n >= 1:\n        yield n - 1\n" },
  "table",
  "",
);

const wythoff = RECIPES.find(({ file }) => file === "wythoff.py");
export const WELCOME = wythoff ? recipeSheet(wythoff) : NEW_SHEET;
