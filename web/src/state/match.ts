// A match against the solver. The page keeps the turns, and the solver replays them each time.

import { gameOf, optionsOf, type Sheet } from "../sheet/sheet";
import type { Match, Move } from "../solver/protocol";
import { type Ask, Task, wordsOf } from "./task";

export interface Turn extends Move {
  label: string;
  yours: boolean;
}

export interface Played {
  match: Match;
  turns: Turn[];
  yourTurn: boolean;
}

function inputOf(sheet: Sheet) {
  const { position, second } = sheet.play;
  return { game: gameOf(sheet), options: optionsOf(sheet, false), line: position.trim(), second };
}

async function advance(ask: Ask, input: ReturnType<typeof inputOf>, turns: Turn[]) {
  const { game, options, line, second } = input;
  const reply = turns.at(-1)?.yours ?? second;
  const history = turns.map(({ part, to }) => ({ part, to }));
  const position = await wordsOf(ask, line);
  const match = await ask({ ask: "play", game, options, position, history, reply });
  if (!match.reply) return { match, turns, yourTurn: !reply };
  return { match, turns: [...turns, { ...match.reply, yours: false }], yourTurn: true };
}

export const play = new Task(inputOf, (ask, input): Promise<Played> => advance(ask, input, []));

export function makeMove({ turns }: Played, move: Move & { label: string }) {
  return play.run((ask, input) => advance(ask, input, [...turns, { ...move, yours: true }]));
}

export function typeMove({ turns, match }: Played, part: number, line: string) {
  const label = `${match.parts[part]?.position} → ${line}`;
  return play.run(async (ask, input) => {
    const to = await wordsOf(ask, line);
    return advance(ask, input, [...turns, { part, to, label, yours: true }]);
  });
}

/** Takes back your last move, and the reply to it. */
export function undo({ turns }: Played) {
  const last = turns.findLastIndex((turn) => turn.yours);
  return play.run((ask, input) => advance(ask, input, turns.slice(0, last)));
}
