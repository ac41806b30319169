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
/** A long, thin grid is not shrunk to a line. */
const SHORTEST_SIDE = 20;
const ZOOM_STEP = 1.5;

export interface Layout {
  cell: number;
  /** The margins that hold the labels. */
  left: number;
  top: number;
  width: number;
  height: number;
  /** The least and the greatest zoom that change anything. */
  zooms: [number, number];
}

/**
 * `zoom` counts steps. At 0 the grid fits the room, unless its cells would be too small to tell
 * apart. Zooming out ends when all of it shows.
 */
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
  const all = Math.min((room.width - left) / columns, (room.height - top) / rows);
  const least = Math.min(fit, Math.max(all, Math.min(1, SHORTEST_SIDE / Math.min(rows, columns))));
  const most = Math.min(4 * LARGEST_FIT, LONGEST_SIDE / Math.max(rows, columns));
  const wanted = Math.min(most, Math.max(least, fit * ZOOM_STEP ** zoom));
  const stepsTo = (size: number) => Math.log(size / fit) / Math.log(ZOOM_STEP);
  // Whole pixels keep the lines between cells sharp. Small cells have none, and would lose too much.
  const whole = Math.floor(wanted * devicePixelRatio) / devicePixelRatio;
  const cell = wanted < SMALLEST_RULED ? wanted : whole;
  const zooms: Layout["zooms"] = [
    Math.floor(stepsTo(Math.min(least, most))),
    Math.ceil(stepsTo(most)),
  ];
  return { cell, left, top, width: left + columns * cell, height: top + rows * cell, zooms };
}
