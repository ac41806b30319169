// Orange against blues, as in the command line's pictures (grundy-report's picture/colour.rs).

import type { Value } from "./grid";

export type Colour = readonly [number, number, number];

const ZERO: Colour = [230, 97, 0];

// In either theme, small nimbers are near the page's own shade, so that the orange stands out.
const LIGHT = {
  ramp: [
    [226, 238, 248],
    [150, 202, 228],
    [66, 146, 200],
    [22, 82, 160],
    [8, 20, 66],
  ] as Colour[],
  drawn: [12, 52, 120] as Colour,
  invalid: [170, 170, 170] as Colour,
};
const DARK: typeof LIGHT = {
  ramp: [
    [27, 42, 68],
    [26, 76, 140],
    [56, 130, 190],
    [140, 194, 226],
    [226, 238, 248],
  ],
  drawn: [150, 202, 228],
  invalid: [84, 84, 84],
};

export const css = (colour: Colour) => `rgb(${colour.join(" ")})`;
export const inkOn = (ground: Colour) => (ground[1] < 140 ? "#fff" : "#141414");

export interface Palette {
  colourOf(value: Value): Colour;
  ramp: Colour[];
  /** The largest nimber, or 0 if there is none. */
  largest: number | string;
  /** Which of 0, the outcomes and null occur. */
  kinds: Set<Value>;
  /** Whether under 1% of the cells are P-positions. */
  rareZeros: boolean;
}

export function paletteOf(values: Value[], dark: boolean): Palette {
  const { ramp, drawn, invalid } = dark ? DARK : LIGHT;
  const shades = Array.from({ length: 256 }, (_, i) => shade(ramp, i / 255));
  const fixed = new Map<Value, Colour | undefined>([
    [0, ZERO],
    ["P", ZERO],
    ["N", ramp[0]],
    ["D", drawn],
    [null, invalid],
  ]);
  const kinds = new Set<Value>();
  let largest: number | string = 0;
  let zeros = 0;
  for (const value of values) {
    if (value === 0 || value === "P") zeros++;
    if (fixed.has(value)) kinds.add(value);
    else if (value !== null && Number(value) > Number(largest)) largest = value;
  }
  const scale = 255 / Math.max(1, Number(largest) - 1);
  const colourOf = (value: Value) =>
    fixed.get(value) ?? shades[Math.round((Number(value) - 1) * scale)] ?? drawn;
  return { colourOf, ramp, largest, kinds, rareZeros: zeros < values.length / 100 };
}

function shade(ramp: Colour[], share: number): Colour {
  const place = share * (ramp.length - 1);
  const below = Math.min(Math.floor(place), ramp.length - 2);
  const [from, to] = [ramp[below], ramp[below + 1]] as [Colour, Colour];
  const mix = (i: 0 | 1 | 2) => Math.round(from[i] + (to[i] - from[i]) * (place - below));
  return [mix(0), mix(1), mix(2)];
}
