// The sheet on show. Every change is saved at once.

import { batch, computed, signal } from "@preact/signals";
import { BLANK, differInText, type Sheet, type Tab } from "../sheet/sheet";
import { stillSuggested } from "../sheet/suggested";
import { type Draft, rememberInTab, saveDraft, someUnstored } from "../storage/drafts";

export const draft = signal<Draft>({ id: null, saved: 0, sheet: BLANK });
export const sheet = computed(() => draft.value.sheet);
/** Counts the sheets that have been opened, so that views can start afresh. */
export const openings = signal(0);
export const storageRefused = signal(false);

/** Once the page has moved on from a link, a reload must not go back to it. */
export function dropFragment() {
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
}

function show(next: Draft) {
  draft.value = next;
  rememberInTab(next);
  storageRefused.value = someUnstored();
}

export function replace(next: Draft) {
  batch(() => {
    show(next);
    openings.value++;
  });
}

/** An example or a link becomes a draft when something is first typed into it. */
export function change(changes: Partial<Sheet>) {
  const earlier = draft.value;
  const next = { ...earlier.sheet, ...changes };
  next.suggested = stillSuggested(earlier.sheet, next);
  const keep = earlier.id !== null || differInText(earlier.sheet, next);
  show(keep ? saveDraft(next, earlier) : { ...earlier, sheet: next });
  dropFragment();
}

/** A change that the page makes by itself, which starts no draft. */
export function amend(next: Sheet) {
  const earlier = draft.value;
  show(earlier.id === null ? { ...earlier, sheet: next } : saveDraft(next, earlier));
}

export function changeQuestion<T extends Tab>(tab: T, changes: Partial<Sheet[T]>) {
  change({ [tab]: { ...sheet.value[tab], ...changes } });
}
