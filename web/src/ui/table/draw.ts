// Draws the part of a table that is scrolled into view, so the cost does not grow with the table.

import type { Grid, Value } from "./grid";
import { type Layout, LETTER, SMALLEST_RULED } from "./layout";
import { css, inkOn, type Palette } from "./palette";

export interface Scene {
  values: Value[];
  grid: Grid;
  palette: Palette;
  /** The cell being looked at, and the cells that its moves lead to. */
  focus?: number | null;
  targets?: { cells: number[]; wins: boolean }[];
}

export interface View {
  x: number;
  y: number;
  width: number;
  height: number;
}

const DOT = 3;

type Pen = CanvasRenderingContext2D;

/** What each step of the drawing needs. The ranges of rows and columns are those in view. */
interface Frame extends Scene, Layout {
  rows: [number, number];
  columns: [number, number];
  xOf(column: number): number;
  yOf(row: number): number;
  ground: string;
  ink: string;
  faint: string;
  font: string;
}

export function draw(canvas: HTMLCanvasElement, scene: Scene, layout: Layout, view: View) {
  const { cell, left, top } = layout;
  canvas.width = Math.round(view.width * devicePixelRatio);
  canvas.height = Math.round(view.height * devicePixelRatio);
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  canvas.style.height = `${canvas.height / devicePixelRatio}px`;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const style = getComputedStyle(canvas);
  const inView = (from: number, length: number, count: number): [number, number] => [
    Math.max(0, Math.floor(from / cell)),
    Math.min(count, Math.ceil((from + length) / cell)),
  ];
  const frame: Frame = {
    ...scene,
    ...layout,
    rows: inView(view.y, view.height - top, scene.grid.rows),
    columns: inView(view.x, view.width - left, scene.grid.columns),
    xOf: (column) => left + column * cell - view.x,
    yOf: (row) => top + row * cell - view.y,
    ground: style.getPropertyValue("--surface"),
    ink: style.getPropertyValue("--ink"),
    faint: style.getPropertyValue("--faint"),
    font: style.fontFamily,
  };
  if (frame.rows[0] >= frame.rows[1] || frame.columns[0] >= frame.columns[1]) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  pen.textAlign = "center";
  drawCells(pen, frame);
  if (cell < DOT && scene.palette.rareZeros) drawDots(pen, frame);
  if (cell >= SMALLEST_RULED) drawGaps(pen, frame);
  if (cell >= 15) drawValues(pen, frame);
  drawMarks(pen, frame);
  pen.clearRect(0, 0, left, view.height);
  pen.clearRect(0, 0, view.width, top);
  drawLabels(pen, frame, view);
}

function eachCell(frame: Frame, visit: (value: Value, row: number, column: number) => void) {
  for (let row = frame.rows[0]; row < frame.rows[1]; row++) {
    for (let column = frame.columns[0]; column < frame.columns[1]; column++) {
      const cell = frame.grid.cellAt(row, column);
      if (cell !== null) visit(frame.values[cell] ?? null, row, column);
    }
  }
}

/** A pixel for each cell, enlarged. */
function drawCells(pen: Pen, frame: Frame) {
  const { rows, columns, cell } = frame;
  const image = new ImageData(columns[1] - columns[0], rows[1] - rows[0]);
  const { data, width, height } = image;
  eachCell(frame, (value, row, column) => {
    const at = 4 * ((row - rows[0]) * width + column - columns[0]);
    const colour = frame.palette.colourOf(value);
    data[at] = colour[0];
    data[at + 1] = colour[1];
    data[at + 2] = colour[2];
    data[at + 3] = 255;
  });
  const small = new OffscreenCanvas(width, height);
  small.getContext("2d")?.putImageData(image, 0, 0);
  // Cells that share a pixel are blended, so that none is dropped.
  pen.imageSmoothingEnabled = cell * devicePixelRatio < 1;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(small, frame.xOf(columns[0]), frame.yOf(rows[0]), width * cell, height * cell);
}

/** Enlarges the P-positions, so that a thin ray of them shows. */
function drawDots(pen: Pen, frame: Frame) {
  pen.fillStyle = css(frame.palette.colourOf(0));
  eachCell(frame, (value, row, column) => {
    if (value !== 0 && value !== "P") return;
    pen.fillRect(frame.xOf(column + 0.5) - DOT / 2, frame.yOf(row + 0.5) - DOT / 2, DOT, DOT);
  });
}

function drawGaps(pen: Pen, { rows, columns, xOf, yOf }: Frame) {
  for (let row = rows[0]; row < rows[1]; row++) pen.clearRect(0, yOf(row), xOf(columns[1]), 1);
  for (let column = columns[0]; column < columns[1]; column++) {
    pen.clearRect(xOf(column), 0, 1, yOf(rows[1]));
  }
}

/** Writes the values only if the longest of them fits. */
function drawValues(pen: Pen, frame: Frame) {
  const { cell, palette } = frame;
  const size = Math.min(14, cell * 0.56, (cell - 3) / (0.61 * String(palette.largest).length));
  if (size < 8) return;
  pen.font = `${size}px ${frame.font}`;
  eachCell(frame, (value, row, column) => {
    pen.fillStyle = inkOn(palette.colourOf(value));
    pen.fillText(String(value ?? ""), frame.xOf(column + 0.5) + 0.5, frame.yOf(row + 0.5) + 1.5);
  });
}

/** Frames the focus and its targets, fades the rest, and rings the targets that win. */
function drawMarks(pen: Pen, frame: Frame) {
  const { grid, focus, targets = [], cell, xOf, yOf } = frame;
  const placesOf = (cells: number[]) => [...new Set(cells)].flatMap((at) => grid.placeOf(at) ?? []);
  const [own] = placesOf(focus == null ? [] : [focus]);
  if (!own || focus == null) return;

  const lit = placesOf([focus, ...targets.flatMap(({ cells }) => cells)]);
  if (frame.values[focus] !== null) {
    const holes = new Path2D();
    for (const { row, column } of lit) holes.rect(xOf(column) + 0.5, yOf(row) + 0.5, cell, cell);
    const veil = new Path2D(holes);
    veil.rect(0, 0, xOf(frame.columns[1]), yOf(frame.rows[1]));

    pen.globalAlpha = 0.55;
    pen.fillStyle = frame.ground;
    pen.fill(veil, "evenodd");
    pen.strokeStyle = frame.ink;
    pen.stroke(holes);
    pen.globalAlpha = 1;
  }

  const side = Math.max(cell, 7);
  const outline = (trace: (x: number, y: number) => void, { row, column }: typeof own) => {
    pen.beginPath();
    trace(xOf(column + 0.5) + 0.5, yOf(row + 0.5) + 0.5);
    for (const [colour, width] of [
      [frame.ground, 4],
      [frame.ink, 2],
    ] as const) {
      pen.strokeStyle = colour;
      pen.lineWidth = width;
      pen.stroke();
    }
  };
  for (const place of placesOf(targets.flatMap(({ cells, wins }) => (wins ? cells : [])))) {
    outline((x, y) => pen.arc(x, y, Math.max(3.5, cell / 2 - 2), 0, 2 * Math.PI), place);
  }
  outline((x, y) => pen.rect(x - side / 2, y - side / 2, side, side), own);
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
function roundStep(least: number) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

function drawLabels(pen: Pen, frame: Frame, view: View) {
  const { grid, rows, columns, cell, left, top } = frame;
  const clip = (label: string, room: number) => {
    const letters = Math.floor(room / LETTER);
    return label.length > letters ? `${label.slice(0, Math.max(0, letters - 1))}…` : label;
  };
  pen.font = `11px ${frame.font}`;
  pen.fillStyle = frame.faint;

  const widest = Math.min(14, grid.columnLabel(grid.columns - 1).length) * LETTER;
  const across = roundStep((widest + 5) / cell);
  for (
    let column = Math.ceil(columns[0] / across) * across;
    column < columns[1];
    column += across
  ) {
    const label = clip(grid.columnLabel(column), across * cell);
    const x = frame.xOf(column + 0.5);
    const half = (label.length * LETTER) / 2;
    if (x >= left && x + half <= view.width + 2) pen.fillText(label, x, top / 2);
  }

  pen.textAlign = "right";
  const down = roundStep(16 / cell);
  for (let row = Math.ceil(rows[0] / down) * down; row < rows[1]; row += down) {
    const y = frame.yOf(row + 0.5) + 1;
    if (y >= top) pen.fillText(clip(grid.rowLabel(row), left - 6), left - 6, y);
  }
  pen.fillStyle = frame.ink;
  pen.fillText(clip(grid.corner, left - 6), left - 6, top / 2);
}
