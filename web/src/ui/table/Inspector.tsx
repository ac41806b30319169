import { useEffect, useRef } from "preact/hooks";
import type { Cell, Table } from "../../solver/protocol";
import { focus, inspected, selected } from "../../state/cells";
import { change, changeQuestion } from "../../state/current";
import { t } from "../../state/preferences";
import { run } from "../../state/questions";
import { abridge } from "../common/abridge";
import { Icon } from "../common/Icon";
import { Prose } from "../common/Prose";
import { labelOf } from "./grid";
import { css, inkOn, type Palette } from "./palette";

const MOST_MOVES = 100;

function ask(tab: "solve" | "play", position: string) {
  changeQuestion(tab, { position });
  change({ tab });
  run(tab);
  document.getElementById(`tab-${tab}`)?.focus();
}

/** The value and the moves of the cell that is being looked at. */
export function Inspector({ table, palette }: { table: Table; palette: Palette }) {
  const words = t().table;
  const value = focus.value === null ? undefined : table.values[focus.value];
  const result = inspected.value;
  const cell = result && "moves" in result ? result : null;
  const outcome = value === 0 ? "P" : value === "P" || value === "D" ? value : "N";
  const colour = palette.colourOf(value ?? null);

  // On a phone, what a tap shows may lie below the screen.
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (selected.value !== null && matchMedia("(pointer: coarse)").matches)
      box.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }, [selected.value]);

  return (
    <div class="inspector" ref={box}>
      <div class="row">
        <p role="status">
          {value === undefined && <span class="faint">{words.hint}</span>}
          {value === null && words.invalid}
          {value != null && (
            <>
              <b style={{ background: css(colour), color: inkOn(colour) }}>{value}</b>{" "}
              <code>{cell?.position ?? labelOf(table, focus.value ?? 0)}</code>{" "}
              <span>{t().outcome[outcome]}</span>
            </>
          )}
        </p>
        {cell &&
          (["solve", "play"] as const).map((tab) => (
            <button key={tab} type="button" class="link" onClick={() => ask(tab, cell.word)}>
              {words[tab]}
            </button>
          ))}
      </div>
      {cell && <Moves cell={cell} />}
      {result && "slow" in result && words.slow}
      {result && "message" in result && (
        <div>
          <Prose text={result.message} />
        </div>
      )}
    </div>
  );
}

function Moves({ cell: { moves, complete } }: { cell: Cell }) {
  const words = t().table;
  const winningFirst = moves.toSorted((a, b) => Number(b.wins) - Number(a.wins));
  return (
    <ul class="moves" aria-label={words.moves}>
      {winningFirst.slice(0, MOST_MOVES).map(({ to, value, wins }, i) => (
        <li key={i} class={wins ? "chip wins" : "chip"}>
          {wins && <Icon name="check" />}
          {wins && <span class="unseen">{words.wins}</span>}
          {abridge(to)} {value !== null && <small title={words.value}>{value}</small>}
        </li>
      ))}
      {(!complete || moves.length > MOST_MOVES) && <li class="faint">{words.more}</li>}
      {complete && moves.length === 0 && <li class="faint">{words.noMoves}</li>}
    </ul>
  );
}
