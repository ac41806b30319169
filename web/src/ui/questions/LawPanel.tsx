import { lawSeconds } from "../../sheet/sheet";
import type { Law } from "../../solver/protocol";
import { changeQuestion, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { law } from "../../state/questions";
import { Disclosure } from "../common/Disclosure";
import { FlagHelp } from "../common/FlagHelp";
import { Status } from "../common/Status";
import { Sketch } from "../table/Sketch";
import { Code } from "./Code";
import { Form, OutcomeOnly } from "./Form";
import { Result } from "./Result";

export function LawPanel() {
  const answer = law.answer.value;
  const found = answer?.law;
  return (
    <>
      <Form
        tab="law"
        label={t().whereToLook}
        help={t().lawHelp}
        placeholder={t().automatic}
        value={sheet.value.law.ranges}
        onInput={(ranges) => changeQuestion("law", { ranges })}
      >
        <label class="check limit">
          {t().law.limit}
          <input
            type="number"
            min="0"
            step="any"
            placeholder={String(lawSeconds(sheet.value))}
            defaultValue={sheet.value.law.time || ""}
            onInput={({ currentTarget }) =>
              changeQuestion("law", { time: Math.max(0, currentTarget.valueAsNumber || 0) })
            }
          />
        </label>
        <OutcomeOnly tab="law" />
      </Form>
      <Result tab="law" gist={answer?.text}>
        {answer && <Statement answer={answer} />}
        {found?.proof && (
          <Disclosure title={t().law.proof}>
            <pre class="proof">{found.proof}</pre>
          </Disclosure>
        )}
        {found && <Code source={found.source} />}
        <Sketch />
      </Result>
    </>
  );
}

/** The ranges over which a law was sought, as they would be typed. */
function checkedIn(json: string): string {
  // Numbers are read as text, since they may pass 2^53.
  const exact = json.replace(/"(?:[^"\\]|\\.)*"|(-?\d+)/g, (all, n) => (n ? `"${n}"` : all));
  const checked: (string | string[])[] = JSON.parse(exact).checked;
  return checked.map((range) => [range].flat().join("..")).join(" ");
}

function Statement({ answer: { law, text, json } }: { answer: Law }) {
  if (!law) {
    return (
      <div class="card">
        <h3>{t().law.none}</h3>
        <pre>{text}</pre>
        <FlagHelp report={text} />
      </div>
    );
  }
  const checked = checkedIn(json);
  const grounds = text.startsWith(law.statement) ? text.slice(law.statement.length) : text;
  return (
    <div class={law.proved ? "card answer" : "card conjecture"}>
      <Status status={law.proved ? "proved" : "conjecture"} />
      <pre class="statement">{law.statement}</pre>
      {!law.proved && <p class="doubt">{t().law.caution}</p>}
      <p class="grounds">{grounds.trim()}</p>
      {checked && (
        <p class="sought">
          {t().law.sought} <code>{checked}</code>
        </p>
      )}
      <FlagHelp report={grounds} />
    </div>
  );
}
