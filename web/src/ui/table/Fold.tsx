import { selected } from "../../state/cells";
import { changeQuestion } from "../../state/current";
import { t } from "../../state/preferences";
import { period as lawPeriod } from "../../state/questions";

/** Past this, a slider's steps are too fine to drag, and the width is typed. */
const WIDEST_DRAG = 120;

/** Sets how many values of a sequence of `count` go in a row. */
export function Fold({ width, count }: { width: number; count: number }) {
  const words = t().table;
  const period = lawPeriod.value;
  function set(fold: number) {
    // A selection fades the pattern that is being sought.
    selected.value = null;
    if (Number.isInteger(fold) && fold >= 1)
      changeQuestion("table", { fold: Math.min(fold, count) });
  }
  return (
    <div class="slider">
      <span>{words.fold}</span>
      <input
        type="range"
        aria-label={words.foldWidth}
        min="1"
        max={Math.min(count, Math.max(WIDEST_DRAG, width))}
        value={width}
        onInput={(event) => set(event.currentTarget.valueAsNumber)}
      />
      <input
        type="number"
        aria-label={words.foldWidth}
        min="1"
        max={count}
        value={width}
        onInput={(event) => set(event.currentTarget.valueAsNumber)}
      />
      {period > 1 && period <= count && (
        <button type="button" class="link" onClick={() => set(period)}>
          {words.usePeriod(period)}
        </button>
      )}
    </div>
  );
}
