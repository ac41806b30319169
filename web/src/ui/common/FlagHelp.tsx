import { sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { Prose } from "./Prose";

function meaningOf(flag: string) {
  const { flags, rules, law, outcomeOnly } = t();
  const option = (label: string) => flags.option(label, rules.more);
  const meanings: Record<string, string> = {
    "--outcome": flags.control(outcomeOnly),
    "--misere": flags.control(rules.misere),
    "--time": sheet.value.tab === "law" ? flags.control(law.limit) : option(rules.time),
    "--plain": option(rules.plain),
    "--proved": option(rules.proved),
    "--raw": option(rules.raw),
    "--set": flags.set,
    "@FILE": flags.file,
  };
  return meanings[flag] ?? flags.absent;
}

/** The solver's reports are the command line's. This says what each flag in one is on the page. */
export function FlagHelp({ report }: { report: string }) {
  const flags = new Set(report.match(/(?<=`)(--[a-z]{3,}|@FILE)/g));
  return (
    <>
      {[...flags].map((flag) => (
        <p key={flag} class="flag-help">
          <Prose text={`\`${flag}\` ${meaningOf(flag)}`} />
        </p>
      ))}
    </>
  );
}
