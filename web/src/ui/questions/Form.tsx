import type { ComponentChildren } from "preact";
import type { Tab } from "../../sheet/sheet";
import { changeQuestion, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { run } from "../../state/questions";
import { outline } from "../../state/reading";
import { Check } from "../common/Check";
import { VERBATIM } from "../common/fields";
import { Icon } from "../common/Icon";
import { Prose } from "../common/Prose";

interface Props {
  tab: Tab;
  label: string;
  help: string;
  placeholder?: string;
  value: string;
  onInput(value: string): void;
  children: ComponentChildren;
}

/** A question's line of words, its other controls, and the button that asks it. */
export function Form({ tab, label, help, placeholder, value, onInput, children }: Props) {
  const names = tab !== "law" && outline.value?.arguments.join(tab === "table" ? " " : ",");
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        run(tab);
      }}
    >
      <div class="row">
        <div class="field">
          <label for="words">
            {label} {names && <code>{names}</code>}
          </label>
          <input
            {...VERBATIM}
            id="words"
            enterkeyhint="go"
            aria-describedby="words-help"
            placeholder={placeholder}
            value={value}
            onInput={(event) => onInput(event.currentTarget.value)}
          />
        </div>
        <button type="submit" id="run" class="button primary">
          <Icon name="run" />
          {t().run[tab]}
        </button>
      </div>
      <div class="row under">
        <p id="words-help">
          <Prose text={help} />
        </p>
        {children}
      </div>
    </form>
  );
}

export function OutcomeOnly({ tab }: { tab: Exclude<Tab, "play"> }) {
  return (
    <Check
      checked={sheet.value[tab].outcome}
      onChange={(outcome) => {
        changeQuestion(tab, { outcome });
        run(tab);
      }}
    >
      {t().outcomeOnly}
    </Check>
  );
}
