// Lays a table out in rows and columns. A cell is known by its index in the table's values.

import type { Table } from "../../solver/protocol";

export type Value = Table["values"][number];
export type Axis = Table["axes"][number] & { stride: number };

export interface Grid {
  rows: number;
  columns: number;
  folded: boolean;
  corner: string;
  rowLabel(row: number): string;
  columnLabel(column: number): string;
  /** Null outside the grid. */
  cellAt(row: number, column: number): number | null;
  /** Null for a cell of another slice. */
  placeOf(cell: number): { row: number; column: number } | null;
}

function axesOf({ axes }: Table): Axis[] {
  const strideOf = (i: number) => axes.slice(i + 1).reduce((n, axis) => n * axis.labels.length, 1);
  return axes.map((axis, i) => ({ ...axis, stride: strideOf(i) }));
}

/** The axes of more than one value. One alone is folded, and any after the second are sliced. */
export const longAxes = (table: Table) => axesOf(table).filter((axis) => axis.labels.length > 1);

/** A cell's labels along all the axes. */
export function labelOf(table: Table, cell: number): string {
  const all = axesOf(table).map(
    ({ labels, stride }) => labels[Math.floor(cell / stride) % labels.length],
  );
  return all.length > 1 ? `(${all.join(", ")})` : all.join();
}

/** `slice` holds a place along each axis after the second. */
export function gridOf(table: Table, fold: number, slice: number[]): Grid {
  const [down, across, ...rest] = longAxes(table);
  const count = table.values.length;
  if (!down || !across) {
    const axis = down ?? table.axes[0];
    const columns = Math.max(1, Math.min(fold, count));
    const rows = Math.ceil(count / columns);
    // Only to an integer can a column's number be added.
    const counted = /^-?\d+$/.test(axis?.labels[0] ?? "");
    return {
      rows,
      columns,
      folded: true,
      corner: axis?.name ?? "",
      rowLabel: (row) => axis?.labels[row * columns] ?? "",
      columnLabel: (column) => (counted ? `+${column}` : ""),
      ...addressing(rows, columns, count, 1, 0),
    };
  }
  const [rows, columns] = [down.labels.length, across.labels.length];
  const offset = rest.reduce((sum, axis, i) => sum + axis.stride * (slice[i] ?? 0), 0);
  return {
    rows,
    columns,
    folded: false,
    corner: `${down.name}\\${across.name}`,
    rowLabel: (row) => down.labels[row] ?? "",
    columnLabel: (column) => across.labels[column] ?? "",
    ...addressing(rows, columns, count, across.stride, offset),
  };
}

function addressing(rows: number, columns: number, count: number, stride: number, offset: number) {
  return {
    cellAt(row: number, column: number) {
      const cell = (row * columns + column) * stride + offset;
      const inside = row >= 0 && row < rows && column >= 0 && column < columns && cell < count;
      return inside ? cell : null;
    },
    placeOf(cell: number) {
      const place = Math.floor(cell / stride);
      if (cell % stride !== offset) return null;
      return { row: Math.floor(place / columns), column: place % columns };
    },
  };
}
