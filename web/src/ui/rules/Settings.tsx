import { change, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { outline } from "../../state/reading";
import { Check } from "../common/Check";
import { Disclosure } from "../common/Disclosure";
import { VERBATIM } from "../common/fields";
import { Prose } from "../common/Prose";

const FLAGS = ["raw", "proved", "plain"] as const;

function setConstant(name: string, value: string) {
  const others = sheet.value.set.filter(([other]) => other !== name);
  const set = value.trim() ? [...others, [name, value] as [string, string]] : others;
  change({ set: set.sort() });
}

export function Settings() {
  const { set, misere, time } = sheet.value;
  const words = t().rules;
  const values = new Map(set);
  // A value keeps its field while the rules cannot be read, as it may be the cause.
  const names = [...new Set([...(outline.value?.constants ?? []), ...values.keys()])];
  const inUse = FLAGS.filter((flag) => sheet.value[flag]).length + Number(time > 0);
  return (
    <div class="settings">
      {names.length > 0 && (
        <div class="constants">
          {names.map((name) => (
            <label key={name}>
              <code>{name} =</code>
              <input
                {...VERBATIM}
                aria-label={words.constant(name)}
                placeholder={words.asInFile}
                value={values.get(name) ?? ""}
                onInput={(event) => setConstant(name, event.currentTarget.value)}
              />
            </label>
          ))}
        </div>
      )}
      <Check checked={misere} onChange={(misere) => change({ misere })}>
        {words.misere}
      </Check>
      <Disclosure title={inUse ? `${words.more} (${inUse})` : words.more}>
        {FLAGS.map((flag) => (
          <Check key={flag} checked={sheet.value[flag]} onChange={(on) => change({ [flag]: on })}>
            <Prose text={words[flag]} /> <code class="faint">--{flag}</code>
          </Check>
        ))}
        <label class="check">
          <input
            type="number"
            min="0"
            step="any"
            placeholder={words.none}
            defaultValue={time || ""}
            onInput={(event) =>
              change({ time: Math.max(0, event.currentTarget.valueAsNumber || 0) })
            }
          />
          <span>
            {words.time} <code class="faint">--time</code>
          </span>
        </label>
      </Disclosure>
    </div>
  );
}
