// The theme and the language, which follow the system until the user chooses.

import { computed, effect, signal } from "@preact/signals";
import { LANGUAGE_KEY, local, THEME_KEY } from "../storage/store";
import { en } from "../words/en";
import { zh } from "../words/zh";

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", ({ matches }) => {
  systemDark.value = matches;
});

const chosenTheme = signal(local.get(THEME_KEY));
export const dark = computed(() =>
  chosenTheme.value ? chosenTheme.value === "dark" : systemDark.value,
);

/** A switch to the system's own theme follows the system again. */
export function toggleTheme() {
  const other = dark.value ? "light" : "dark";
  chosenTheme.value = dark.value === systemDark.value ? other : "";
  local.set(THEME_KEY, chosenTheme.value);
}

const chinese = signal((local.get(LANGUAGE_KEY) ?? navigator.language).startsWith("zh"));

/** The page's own words, in the user's language. */
export const t = () => (chinese.value ? zh : en);

export function toggleLanguage() {
  chinese.value = !chinese.value;
  local.set(LANGUAGE_KEY, t().locale);
}

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  document.documentElement.lang = t().locale;
  document.title = `grundy ${t().playground}`;
});
