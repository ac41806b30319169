import type { Law } from "../../solver/protocol";
import { changeQuestion, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { law } from "../../state/questions";
import { Disclosure } from "../common/Disclosure";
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

function Statement({ answer: { law, text } }: { answer: Law }) {
  if (!law) {
    return (
      <div class="card">
        <h3>{t().law.none}</h3>
        <pre>{text}</pre>
      </div>
    );
  }
  const grounds = text.startsWith(law.statement) ? text.slice(law.statement.length) : text;
  return (
    <div class={law.proved ? "card answer" : "card conjecture"}>
      <Status status={law.proved ? "proved" : "conjecture"} />
      <pre class="statement">{law.statement}</pre>
      {!law.proved && <p class="doubt">{t().law.caution}</p>}
      <p class="grounds">{grounds.trim()}</p>
    </div>
  );
}
