import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../state/preferences";
import type { Run } from "../../state/task";
import { Icon } from "../common/Icon";

/** A quick answer should not be preceded by a flash of progress. */
const QUIET_MS = 250;

const loading = signal(true);
const loaded = () => {
  loading.value = false;
};
window.grundySolver.then(loaded, loaded);

interface Props {
  run: Run;
  /** A search for a law, whose reports are only of the tables within it. */
  searching: boolean;
  overtaken: boolean;
  onStop(): void;
}

export function Progress({ run, searching, overtaken, onStop }: Props) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(performance.now()), QUIET_MS);
    return () => clearInterval(timer);
  }, []);
  const elapsed = performance.now() - run.started;
  if (elapsed < QUIET_MS) return null;

  const words = t().task;
  const progress = searching ? null : run.progress;
  const working = searching ? words.searching : words.working;
  const share = progress?.total ? Math.min(1, progress.done / progress.total) : null;
  const figures = [
    share === null ? progress?.done.toLocaleString(t().locale) : `${Math.floor(100 * share)}%`,
    words.seconds(Math.floor(elapsed / 1000)),
  ];
  return (
    <div class="strip progress">
      <span>{loading.value ? words.loading : overtaken ? words.workingOnOld : working}</span>
      <div
        class={share === null ? "meter endless" : "meter"}
        role="progressbar"
        aria-label={words.working}
        aria-valuenow={share === null ? undefined : Math.floor(100 * share)}
        style={{ "--share": share ?? 0.3 }}
      />
      <span class="figures">
        {figures.filter((figure) => figure && figure !== "0").join(" · ")}
      </span>
      <button type="button" class="button" onClick={onStop}>
        <Icon name="stop" />
        {words.stop}
      </button>
    </div>
  );
}
