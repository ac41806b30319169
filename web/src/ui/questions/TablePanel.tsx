import { changeQuestion, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { table } from "../../state/questions";
import { Explorer } from "../table/Explorer";
import { Form, OutcomeOnly } from "./Form";
import { Result } from "./Result";

export function TablePanel() {
  const answer = table.answer.value;
  return (
    <>
      <Form
        tab="table"
        label={t().ranges}
        help={t().rangesHelp}
        placeholder={(!table.stale.value && answer?.question.ranges.join(" ")) || t().automatic}
        value={sheet.value.table.ranges}
        onInput={(ranges) => changeQuestion("table", { ranges })}
      >
        <OutcomeOnly tab="table" />
      </Form>
      <Result tab="table" gist={answer ? t().table.picture : undefined}>
        {answer && (
          <Explorer
            key={answer.table.axes.map(({ labels }) => labels.length).join()}
            table={answer.table}
          />
        )}
      </Result>
    </>
  );
}
