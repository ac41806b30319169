import { t } from "../../state/preferences";
import { Icon } from "./Icon";

/** Whatever the solver does not call computed or proved is a conjecture. */
export function Status({ status }: { status: string }) {
  const kind = status === "computed" || status === "proved" ? status : "conjecture";
  return (
    <span class={`status ${kind}`}>
      <Icon name={kind === "conjecture" ? "question" : "check"} />
      {t().status[kind]}
    </span>
  );
}
