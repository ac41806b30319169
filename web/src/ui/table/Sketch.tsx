import { useMemo } from "preact/hooks";
import { selected } from "../../state/cells";
import { change, sheet } from "../../state/current";
import { dark, t } from "../../state/preferences";
import { period as lawPeriod, sketch, table } from "../../state/questions";
import { gridOf } from "./grid";
import { Legend } from "./Legend";
import { Picture } from "./Picture";
import { paletteOf } from "./palette";

async function explore(cell: number | null) {
  change({ tab: "table" });
  document.getElementById("tab-table")?.focus();
  if (table.stale.value || !table.answer.value) await table.run();
  if (!table.stale.value && table.answer.value) selected.value = cell;
}

/** A picture of the values to go with the law, which leads to the table's own tab. */
export function Sketch() {
  const shown = [table, sketch].find((task) => !task.stale.value && task.answer.value);
  const values = shown?.answer.value?.table;
  const palette = useMemo(
    () => values && paletteOf(values.values, dark.value),
    [values, dark.value],
  );
  if (!values || !palette) return null;

  // Rows of whole periods make stripes.
  const { fold } = sheet.value.table;
  const period = lawPeriod.value;
  const width = period > 0 && period <= 60 ? period * Math.ceil(fold / period) : fold;
  return (
    <section class="sketch">
      <div class="row">
        <h3 class="heading">{t().law.values}</h3>
        <Legend palette={palette} />
        <button type="button" class="link" onClick={() => explore(null)}>
          {t().law.explore}
        </button>
      </div>
      <Picture
        values={values.values}
        grid={gridOf(values, width, [])}
        palette={palette}
        onSelect={explore}
      />
    </section>
  );
}
