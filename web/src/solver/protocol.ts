// What the page asks the solver, and what comes back. `crates/grundy-web` is the other end.
//
// Every question stands alone, so a worker can be replaced at any time. Positions and nimbers are
// text, since they may pass 2^53.

export interface Game {
  /** The text of a rule file, or a word such as `kayles`, `0.77` or `sub:1,3,4`. */
  source: { rules: string } | { name: string };
  /** Constants of the rule file, each with a Python literal. */
  set?: [string, string][];
  misere?: boolean;
  raw?: boolean;
}

/** The command line's flags of the same names. `time` is in seconds, and `memory` in bytes. */
export interface Options {
  outcome?: boolean;
  plain?: boolean;
  proved?: boolean;
  unproved?: boolean;
  time?: number;
  memory?: number;
}

/** Words as on the command line: `7`, `10^18`, `3,5`, `{1,2}`, `HTTH`, `0..20`. */
type Words = string[];

export interface Questions {
  /** Splits a line into words, at spaces that are outside brackets and quotes. */
  words: { line: string };
  catalogue: Record<never, never>;
  /** Reads the rules, for their errors and constants. */
  load: { game: Game; options?: Options };
  /** Several words are a sum. */
  solve: { game: Game; options?: Options; position: Words; moves: number; working?: boolean };
  /** At most 2^20 cells. */
  table: { game: Game; options?: Options; ranges: Words };
  summary: { game: Game; options?: Options; ranges: Words; working?: boolean };
  /** The moves from one cell of that table. */
  cell: { game: Game; options?: Options; ranges: Words; cell: number };
  /** With no ranges, the solver chooses where to look. */
  law: { game: Game; options?: Options; ranges: Words };
  /** The state of a match after `history`, and after the solver's own move if `reply` is set. */
  play: { game: Game; options?: Options; position: Words; history: Move[]; reply: boolean };
}

export interface Answers {
  words: { words: string[] };
  catalogue: { games: CatalogueEntry[] };
  load: { description: string | null; arguments: string[]; constants: string[]; loopy: boolean };
  solve: Solution;
  table: Table;
  summary: Printed & Pick<Solution, "methods">;
  cell: Cell;
  law: Law;
  play: Match;
}

export type Outcome = "N" | "P" | "D";

/** What the command line prints for the same question, without and with `--json`. */
export interface Printed {
  text: string;
  json: string;
}

export interface CatalogueEntry {
  name: string;
  description: string;
  problems: string[];
  rules: string;
  position: string;
  /** Words for `solve`, which may end in flags such as `--set K=3`. */
  example: string;
  law: string;
  proof: string;
  rule_file: string;
}

export interface Solution extends Printed {
  /** Only `computed` and `proved` are answers. Under `conjecture`, all else is a prediction. */
  status: "computed" | "proved" | "conjecture";
  outcome: Outcome;
  /** Null where there is none, or it is not settled. */
  nimber: string | null;
  /** The sentence that says who wins. */
  verdict: string;
  moves: string[];
  /** The grounds of a conjecture, about all of this or about the nimber alone. */
  conjecture: string | null;
  /** Each move with its value, the mex and the xor. */
  working: string[];
  /** Which methods were used, and why. */
  methods: string[];
}

export interface Table {
  status: string;
  /** The last axis varies fastest. */
  axes: { name: string; labels: string[] }[];
  /** A nimber, as text from 2^53; or else an outcome. Null is not a position. */
  values: (number | string | null)[];
}

export interface Cell {
  position: string;
  /** The position as a word for `solve` and `play`. */
  word: string;
  /** `cells` are those of the table to which the move leads. */
  moves: { to: string; value: string | null; wins: boolean; cells: number[] }[];
  /** Whether those are all the moves. */
  complete: boolean;
}

export interface Law extends Printed {
  /** Null if no law was found; `text` then says what was tried. */
  law: {
    proved: boolean;
    statement: string;
    proof: string | null;
    period: string | null;
    /** Null where this law has no source in that language. */
    source: Record<"python" | "cpp" | "rust", string | null>;
  } | null;
}

/** `to` is what the part becomes. Any words will do; an illegal move is a failure. */
export interface Move {
  part: number;
  to: Words;
}

export interface Match {
  /** Each part of the sum, with its first 200 moves. `label` is in the game's own terms. */
  parts: { position: string; moves: (Move & { label: string })[]; complete: boolean }[];
  /** The solver's move, if it was asked for and there was one. Add it to the history. */
  reply: (Move & { label: string }) | null;
  /** For the player who is now to move. */
  outcome: Outcome;
  hint: (Move & { label: string }) | null;
  /** That player has no move, so `outcome` is the result. */
  over: boolean;
}

export interface Failure {
  /** `crash` is a fault of the solver or the browser, after which the worker is of no use. */
  kind: "input" | "rules" | "limit" | "crash";
  message: string;
  /** The whole report as the command line prints it, for a fixed-width font. */
  text: string;
  /** The place in the rules, in UTF-16 units. */
  span: { from: number; to: number } | null;
}

export interface Progress {
  done: number;
  total: number | null;
}

export type Topic = keyof Questions;
export type Question<T extends Topic = Topic> = { [K in T]: { ask: K } & Questions[K] }[T];
export type Reply<T extends Topic = Topic> = ({ answer: Answers[T] } | { failure: Failure }) & {
  warnings: string[];
};
