import { useMemo, useState } from "preact/hooks";
import type { Table } from "../../solver/protocol";
import { focus, hovered, inspected, selected } from "../../state/cells";
import { sheet } from "../../state/current";
import { dark, t } from "../../state/preferences";
import { Icon } from "../common/Icon";
import { Status } from "../common/Status";
import { Fold } from "./Fold";
import { gridOf, longAxes } from "./grid";
import { Inspector } from "./Inspector";
import { Legend } from "./Legend";
import { Picture } from "./Picture";
import { paletteOf } from "./palette";

export function Explorer({ table }: { table: Table }) {
  const [wanted, setZoom] = useState(0);
  const [[least, most], setZooms] = useState<[number, number]>([0, 0]);
  const zoom = Math.max(least, Math.min(most, wanted));
  const [slice, setSlice] = useState<number[]>([]);
  const palette = useMemo(() => paletteOf(table.values, dark.value), [table, dark.value]);
  const grid = gridOf(table, sheet.value.table.fold, slice);
  const sliced = longAxes(table).slice(2);
  const cell = inspected.value;

  const zoomButton = (step: number, icon: "minus" | "plus", label: string) => (
    <button
      type="button"
      class="button quiet"
      aria-label={label}
      title={label}
      disabled={zoom + step < least || zoom + step > most}
      onClick={() => setZoom(zoom + step)}
    >
      <Icon name={icon} />
    </button>
  );

  return (
    <div class="explorer">
      <div class="row">
        <Status status={table.status} />
        <Legend palette={palette} />
        <div class="zoom">
          {zoomButton(-1, "minus", t().table.zoomOut)}
          {zoomButton(1, "plus", t().table.zoomIn)}
        </div>
      </div>
      {grid.folded && table.values.length > 1 && (
        <Fold width={grid.columns} count={table.values.length} />
      )}
      {sliced.map(({ name, labels }, i) => (
        <label key={i} class="slider">
          <code>{name}</code>
          <input
            type="range"
            max={labels.length - 1}
            value={slice[i] ?? 0}
            aria-valuetext={labels[slice[i] ?? 0]}
            onInput={({ currentTarget }) => {
              setSlice(
                sliced.map((_, j) => (i === j ? currentTarget.valueAsNumber : (slice[j] ?? 0))),
              );
              selected.value = null;
            }}
          />
          <code>{labels[slice[i] ?? 0]}</code>
        </label>
      ))}
      <Picture
        values={table.values}
        grid={grid}
        palette={palette}
        zoom={zoom}
        onZooms={setZooms}
        focus={focus.value}
        targets={cell && "moves" in cell ? cell.moves : []}
        onHover={(cell) => {
          hovered.value = cell;
        }}
        onSelect={(cell) => {
          selected.value = cell;
        }}
      />
      <Inspector table={table} palette={palette} />
    </div>
  );
}
