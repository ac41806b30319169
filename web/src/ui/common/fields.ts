/** For a field of code, which a phone must not correct. */
export const VERBATIM = {
  type: "text",
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: false,
} as const;
