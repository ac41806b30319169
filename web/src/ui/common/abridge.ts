const END = 120;

/** For one of many labels: a position may have 100,000 digits, and 200 of those would stall the page. */
export function abridge(text: string): string {
  return text.length > 3 * END ? `${text.slice(0, END)} … ${text.slice(-END)}` : text;
}
