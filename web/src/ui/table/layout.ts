// The sizes of a picture, in CSS pixels.

import type { Grid } from "./grid";

export const LETTER = 6.7;
/** Smaller cells have no lines between them. */
export const SMALLEST_RULED = 8;
const LARGEST_FIT = 40;
/** A folded sequence scrolls before its cells get too small for their numbers. */
const SMALLEST_FOLDED = 22;
/** Browsers lay out nothing much larger. */
const LONGEST_SIDE = 8e6;

export interface Layout {
  cell: number;
  /** The margins that hold the labels. */
  left: number;
  top: number;
  width: number;
  height: number;
}

/** At zoom 1 the grid fits the room, unless a cell would be under a pixel and could be lost. */
export function layoutOf(
  grid: Grid,
  room: { width: number; height: number },
  zoom: number,
): Layout {
  const { rows, columns } = grid;
  const letters = Math.max(
    grid.corner.length,
    grid.rowLabel(0).length,
    grid.rowLabel(rows - 1).length,
  );
  const left = Math.ceil(Math.min(letters * LETTER + 10, room.width / 3));
  const top = 20;
  const byHeight = Math.max((room.height - top) / rows, grid.folded ? SMALLEST_FOLDED : 0);
  const fit = Math.max(1, Math.min(LARGEST_FIT, (room.width - left) / columns, byHeight));
  const wanted = Math.min(fit * zoom, 4 * LARGEST_FIT, LONGEST_SIDE / Math.max(rows, columns));
  // Whole pixels keep the lines between cells sharp. Small cells have none, and would lose too much.
  const whole = Math.floor(wanted * devicePixelRatio) / devicePixelRatio;
  const cell = wanted < SMALLEST_RULED ? Math.max(1, wanted) : whole;
  return { cell, left, top, width: left + columns * cell, height: top + rows * cell };
}
