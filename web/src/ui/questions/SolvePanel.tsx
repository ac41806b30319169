import { useState } from "preact/hooks";
import type { Solution } from "../../solver/protocol";
import { changeQuestion, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { MOST_WINNING_MOVES, solve } from "../../state/questions";
import { en } from "../../words/en";
import { Disclosure } from "../common/Disclosure";
import { FlagHelp } from "../common/FlagHelp";
import { ShowMore } from "../common/ShowMore";
import { Status } from "../common/Status";
import { Form, OutcomeOnly } from "./Form";
import { Result } from "./Result";

const FIRST_MOVES = 4;

export function SolvePanel() {
  const solution = solve.answer.value;
  const gist = solution ? `${t().status[solution.status]}. ${solution.verdict}` : undefined;
  return (
    <>
      <Form
        tab="solve"
        label={t().position}
        help={t().positionHelp}
        value={sheet.value.solve.position}
        onInput={(position) => changeQuestion("solve", { position })}
      >
        <OutcomeOnly tab="solve" />
      </Form>
      <Result tab="solve" gist={gist}>
        {solution && <Solved solution={solution} />}
      </Result>
    </>
  );
}

/** The solver's sentence, without the words that the headline has said. */
function afterHeadline({ verdict, outcome }: Solution) {
  const said = en.outcome[outcome];
  if (!verdict.startsWith(said)) return verdict;
  return verdict.slice(said.length).replace(/^[.:,]? ?(.?)/, (_, first) => first.toUpperCase());
}

function Solved({ solution }: { solution: Solution }) {
  const { status, outcome, nimber, moves, conjecture, working, methods } = solution;
  const words = t().solve;
  const [shown, setShown] = useState(FIRST_MOVES);
  const guessed = status === "conjecture";
  const headline = t().outcome[outcome];
  return (
    <>
      <div class={guessed ? "card conjecture" : "card answer"}>
        <div class="verdict">
          <div>
            <Status status={status} />
            <h3>{guessed ? words.predicted(headline) : headline}</h3>
            <p>{afterHeadline(solution)}</p>
          </div>
          {nimber !== null && (
            <dl class={nimber === "0" ? "nimber zero" : "nimber"}>
              <dt>{t().nimber}</dt>
              <dd>{conjecture === null ? nimber : `${nimber}?`}</dd>
            </dl>
          )}
        </div>
        {guessed && <p class="doubt">{t().caution}</p>}
        {guessed && <pre>{conjecture}</pre>}
      </div>
      {!guessed && conjecture !== null && (
        <div class="card conjecture">
          <Status status="conjecture" />
          <p class="doubt">{words.nimberConjecture}</p>
          <pre>{conjecture}</pre>
        </div>
      )}
      <FlagHelp report={conjecture ?? ""} />
      {moves.length > 0 && (
        <section>
          <h3 class="heading">
            {guessed ? words.predictedMoves : words.moves}
            {Math.min(shown, moves.length) === MOST_WINNING_MOVES && (
              <small>{words.first(moves.length)}</small>
            )}
          </h3>
          <Lines kind={guessed ? "winning predicted" : "winning"} lines={moves.slice(0, shown)} />
          <ShowMore hidden={moves.length - shown} onClick={() => setShown(MOST_WINNING_MOVES)} />
        </section>
      )}
      {working.length > 0 && (
        <Disclosure title={words.working} open>
          <Lines kind="working" lines={working} />
        </Disclosure>
      )}
      {methods.length > 0 && (
        <Disclosure title={words.methods}>
          <Lines kind="methods" lines={methods} />
        </Disclosure>
      )}
    </>
  );
}

function Lines({ kind, lines }: { kind: string; lines: string[] }) {
  return (
    <ul class={`lines ${kind}`}>
      {lines.map((line, i) => (
        <li key={i}>{line}</li>
      ))}
    </ul>
  );
}
