// Questions that suit each game of the gallery. A game that is not here is taken to have one heap.

import type { Tab } from "../sheet/sheet";

export interface Suggestion {
  /** Small enough to play by clicking. */
  position?: string;
  /** For the table. */
  ranges?: string;
  /** Where to look for a law, if the solver cannot guess or would look further than it need. */
  law?: string;
  /** Only who wins has a law. */
  outcome?: boolean;
  tab?: Tab;
}

export const HEAP = "0..239";
export const GRID = "0..20 0..35";
const GRID_FROM_1 = "1..20 1..35";
export const TUPLES = "seq:1..3:0..5";

export const FOR_FILES: Record<string, Suggestion> = {
  "bash.py": { tab: "law" },
  "chomp.py": { position: "3,4", ranges: "1..6 1..9", tab: "play" },
  "coins.py": { position: "THHTH", ranges: "str:1..6:HT", law: "THHTH", tab: "solve" },
  "cram.py": { position: "3,4", ranges: "1..4 1..5" },
  "grundys_game.py": { ranges: "0..599" },
  "notakto.py": { position: "0 0", ranges: "0", tab: "solve" },
  "take.py": { tab: "law" },
  "wythoff.py": { position: "9,12", ranges: GRID, outcome: true, tab: "law" },

  "count.py": { ranges: "0..20" },
  "flip.py": { ranges: "str:1..7:01", law: "1111011" },
  "prune.py": { ranges: "((),((),()))", law: "((),((),()))" },
  "stairs.py": { ranges: TUPLES },
  "two.py": { ranges: GRID },
};

export const FOR_NAMES: Record<string, Suggestion> = {
  bash: { position: "21" },
  "bean-splitting": { position: "1,0,1,2", ranges: TUPLES },
  "candy-piles": { ranges: "seq:1..3:1..6" },
  chomp: { ranges: "1..6 1..9" },
  colouring: { ranges: "1..4 1..4" },
  cram: { position: "3,4", ranges: "1..4 1..5" },
  "cutting-game": { position: "6,9", ranges: "2..21 2..36" },
  "dag-tokens": { ranges: "1..6" },
  darkraft: { ranges: "RLX,XRL,LLR" },
  dawson: { position: "14", ranges: "0..407" },
  "digital-nim": { position: "47" },
  "e-and-d": { position: "6,9", ranges: "1..64 1..128" },

  "election-promises": { ranges: "seq:4..4:0..3" },
  euclid: { ranges: GRID_FROM_1, outcome: true },
  "fibonacci-nim": { position: "20", ranges: "2..241", outcome: true },
  "game-on-tree": { ranges: "((),((),))" },
  gra: { ranges: "10..20 3,4,9" },
  grundy: { position: "13" },
  gurdurr: { ranges: "III,II.,III,.I." },
  kayles: { position: "11" },
  "mock-turtles": { ranges: "0..59" },
  moore: { position: "3,5,6,2", ranges: TUPLES, outcome: true },
  northcott: { ranges: "1..8 9..16" },
  pebbles: { ranges: TUPLES },
  "power-chain": { position: "8", ranges: "1..20" },
  powers: { position: "10", ranges: "1..12" },
  "powers-of-two": { position: "20" },
  sharti: { position: "3,4", ranges: GRID_FROM_1 },
  "split-game": { position: "18 7", ranges: "1..240" },
  "staircase-nim": { ranges: TUPLES },
  "strange-nim": { position: "20,3 5,2", ranges: GRID_FROM_1 },
  "take-half": { position: "20 9", ranges: "1..240" },
  tricolore: { position: "20 17" },
  wythoff: { position: "9,12", ranges: GRID, outcome: true },
  "yet-another-number-game": { ranges: TUPLES, outcome: true },
};
