import type { ComponentChildren } from "preact";
import type { Tab } from "../../sheet/sheet";
import type { Failure } from "../../solver/protocol";
import { t } from "../../state/preferences";
import { run, tasks } from "../../state/questions";
import { FlagHelp } from "../common/FlagHelp";
import { Icon } from "../common/Icon";
import { Progress } from "./Progress";

interface Props {
  tab: Tab;
  /** The answer in a sentence, for a screen reader. */
  gist: string | undefined;
  children: ComponentChildren;
}

/** For a button that is about to vanish, and would take the focus with it. */
const focusRunButton = () => document.getElementById("run")?.focus({ preventScroll: true });

/** The frame of any answer: progress, failures, warnings, and whether it is out of date. */
export function Result({ tab, gist, children }: Props) {
  const task = tasks[tab];
  const running = task.running.value;
  const stale = task.stale.value;
  const failure = task.failure.value;
  const words = t().task;
  const note = !running && (task.stopped.value ? words.stopped : stale && words.stale);
  const told = failure ? `${words[failure.kind]}: ${failure.message}` : gist;
  return (
    <div class="result">
      <p class="unseen" role="status">
        {running ? words.working : note || told}
      </p>
      {running && (
        <Progress
          run={running}
          searching={tab === "law"}
          overtaken={task.overtaken.value}
          onStop={() => {
            task.stop();
            focusRunButton();
          }}
        />
      )}
      {note && (
        <p class="strip note">
          <span>{task.stopped.value && stale ? `${words.stopped} ${words.stale}` : note}</span>
          <button
            type="button"
            class="button"
            onClick={() => {
              run(tab);
              focusRunButton();
            }}
          >
            {words.again}
          </button>
        </p>
      )}
      {task.untouched && <p class="empty">{t().empty[tab]}</p>}
      <div class={stale ? "outcome stale" : "outcome"} aria-busy={running !== null}>
        {failure && <Failed failure={failure} />}
        {task.warnings.value.map((warning) => (
          <p key={warning} class="caution">
            <Icon name="warning" />
            {warning}
          </p>
        ))}
        <FlagHelp report={task.warnings.value.join()} />
        {children}
      </div>
    </div>
  );
}

function Failed({ failure }: { failure: Failure }) {
  return (
    <div class="card failure">
      <h3>
        <Icon name="warning" />
        {t().task[failure.kind]}
      </h3>
      <pre>{failure.text}</pre>
      <FlagHelp report={failure.text} />
      {failure.kind === "crash" && <p>{t().task.crashHelp}</p>}
    </div>
  );
}
