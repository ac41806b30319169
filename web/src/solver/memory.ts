const GIB = 2 ** 30;

// Only Chromium tells. Elsewhere, a touch screen is taken for a phone.
const { deviceMemory = matchMedia("(pointer: coarse)").matches ? 2 : 8 } = navigator as {
  deviceMemory?: number;
};

/** The bytes that a question may take. A browser kills the whole page if it takes too many. */
export const MEMORY = Math.floor(Math.min(1.5, deviceMemory / 5) * GIB);
