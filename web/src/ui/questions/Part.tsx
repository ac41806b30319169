import { useState } from "preact/hooks";
import type { Move } from "../../solver/protocol";
import { makeMove, type Played, typeMove } from "../../state/match";
import { t } from "../../state/preferences";
import { abridge } from "../common/abridge";
import { VERBATIM } from "../common/fields";
import { Icon } from "../common/Icon";

const MOST_STONES = 40;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

interface Props {
  played: Played;
  index: number;
  hint: Move | null;
  act(action: () => void): void;
}

/** One part of the sum, with its moves. They are one stop for Tab, and the arrow keys choose. */
export function Part({ played, index, hint, act }: Props) {
  const [focused, setFocused] = useState(0);
  const [typed, setTyped] = useState("");
  const { parts } = played.match;
  const part = parts[index];
  if (!part) return null;
  const words = t().play;
  const isHint = ({ to }: Move) => hint?.part === index && hint.to.join(" ") === to.join(" ");

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = STEPS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[focused + step]?.focus();
  }

  return (
    <section class="part">
      <header>
        {parts.length > 1 && <span class="faint">{words.part(index + 1)}</span>}
        <h4>{part.position}</h4>
        <Stones position={part.position} />
      </header>
      <div class="moves" role="toolbar" aria-label={t().table.moves} onKeyDown={onKeyDown}>
        {part.moves.map((move, i) => (
          <button
            key={i}
            type="button"
            class={isHint(move) ? "chip wins" : "chip"}
            tabIndex={i === Math.min(focused, part.moves.length - 1) ? 0 : -1}
            aria-label={abridge(move.label)}
            onFocus={() => setFocused(i)}
            onClick={() => act(() => makeMove(played, move))}
          >
            {isHint(move) && <Icon name="hint" />}
            {abridge(move.label.replace(`${part.position} to `, "→ "))}
          </button>
        ))}
      </div>
      {!part.complete && (
        <form
          class="row"
          onSubmit={(event) => {
            event.preventDefault();
            act(() => typeMove(played, index, typed));
          }}
        >
          <span class="faint">{words.incomplete}</span>
          <input
            {...VERBATIM}
            required
            aria-label={words.typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button">
            {words.move}
          </button>
        </form>
      )}
    </section>
  );
}

/** A few small numbers, drawn as rows of stones. */
function Stones({ position }: { position: string }) {
  if (!/^\(?\d+(, \d+){0,7},?\)?$/.test(position)) return null;
  const heaps = position.match(/\d+/g)?.map(Number) ?? [];
  if (heaps.some((heap) => heap > MOST_STONES)) return null;
  return (
    <div class="stones" aria-hidden="true">
      {heaps.map((heap, i) => (
        <div key={i} style={{ "--stones": heap }} />
      ))}
    </div>
  );
}
