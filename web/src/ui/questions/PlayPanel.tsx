import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { changeQuestion, sheet } from "../../state/current";
import { type Played, play, undo } from "../../state/match";
import { t } from "../../state/preferences";
import { run } from "../../state/questions";
import { abridge } from "../common/abridge";
import { Choice } from "../common/Choice";
import { Icon } from "../common/Icon";
import { ShowMore } from "../common/ShowMore";
import { Form } from "./Form";
import { Part } from "./Part";
import { Result } from "./Result";

const PARTS_AT_ONCE = 12;

function headline({ match, yourTurn }: Played) {
  if (!match.over) return t().play.yourMove;
  return (match.outcome === "N") === yourTurn ? t().play.youWin : t().play.youLose;
}

function lastReply({ turns }: Played) {
  const last = turns.at(-1);
  return last && !last.yours ? `${t().play.solver}: ${last.label}` : "";
}

export function PlayPanel() {
  const played = play.answer.value;
  const words = t().play;
  return (
    <>
      <Form
        tab="play"
        label={t().position}
        help={t().positionHelp}
        value={sheet.value.play.position}
        onInput={(position) => changeQuestion("play", { position })}
      >
        <div class="check">
          {words.starts}
          <Choice
            label={words.starts}
            options={[
              [false, words.you],
              [true, words.solver],
            ]}
            value={sheet.value.play.second}
            onChange={(second) => {
              changeQuestion("play", { second });
              run("play");
            }}
          />
        </div>
      </Form>
      <Result tab="play" gist={played ? `${lastReply(played)} ${headline(played)}` : undefined}>
        {played && <Board played={played} />}
      </Result>
    </>
  );
}

function Board({ played }: { played: Played }) {
  const { match, turns } = played;
  const words = t().play;
  const [hintFor, setHintFor] = useState<Played | null>(null);
  const [shown, setShown] = useState(PARTS_AT_ONCE);
  const hinted = hintFor === played;

  // The button that made the move is gone, so the focus goes to the top of the new position.
  const heading = useRef<HTMLHeadingElement>(null);
  const moved = useRef(false);
  useLayoutEffect(() => {
    if (moved.current) heading.current?.focus();
    moved.current = false;
  }, [played]);
  function act(action: () => void) {
    if (play.running.value) return;
    moved.current = true;
    action();
  }

  const advice = match.outcome !== "P" && match.hint;
  const isFinished = ({ moves, complete }: (typeof match.parts)[number]) =>
    complete && moves.length === 0;
  const finished = match.parts.filter(isFinished).map(({ position }) => position);
  const live = match.parts.flatMap((part, i) => (isFinished(part) ? [] : i));
  return (
    <fieldset class="board" disabled={play.stale.value}>
      <div class={match.over ? "card turn over" : "card turn"}>
        <div>
          <h3 ref={heading} tabIndex={-1}>
            {headline(played)}
          </h3>
          <p>{lastReply(played)}</p>
          <p class="advice" role="status">
            {hinted &&
              advice &&
              `${match.outcome === "N" ? words.canWin : words.canDraw} ${advice.label}`}
            {hinted && !advice && words.noHint[match.outcome]}
          </p>
        </div>
        <button
          type="button"
          class="button"
          disabled={match.over}
          onClick={() => setHintFor(played)}
        >
          <Icon name="hint" />
          {words.hint}
        </button>
        <button
          type="button"
          class="button"
          disabled={!turns.some((turn) => turn.yours)}
          onClick={() => act(() => undo(played))}
        >
          <Icon name="undo" />
          {words.undo}
        </button>
      </div>
      {live.map(
        (i, place) =>
          (place < shown || (hinted && advice && advice.part === i)) && (
            <Part
              key={`${turns.length} ${i}`}
              played={played}
              index={i}
              hint={(hinted && advice) || null}
              act={act}
            />
          ),
      )}
      <ShowMore hidden={live.length - shown} onClick={() => setShown(shown + PARTS_AT_ONCE)} />
      {finished.length > 0 && (
        <p class="finished">
          {words.finished(finished.length)} <code>{abridge(finished.join(" + "))}</code>
        </p>
      )}
      {turns.length > 0 && (
        <section>
          <h3 class="heading">{words.history}</h3>
          <ol class="history">
            {turns.map(({ yours, label }, i) => (
              <li key={i}>
                <b>{yours ? words.you : words.solver}</b> <span>{label}</span>
              </li>
            ))}
          </ol>
        </section>
      )}
    </fieldset>
  );
}
