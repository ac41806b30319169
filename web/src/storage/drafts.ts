// Drafts in the browser's storage, one to a key. None is ever dropped but by the user.
//
// A tab writes only over what it wrote itself, so two tabs never lose each other's text. Each also
// keeps a copy of its own sheet, which is what a reload shows, and one for each entry of its history,
// which is what Back shows.

import type { Sheet } from "../sheet/sheet";
import { fromStored, toStored } from "./format";
import { local, session } from "./store";

const PREFIX = "grundy.draft.";
const TAB_KEY = "grundy.tab";

export interface Draft {
  /** Null for a sheet that is not among the drafts, such as an untouched example. */
  id: string | null;
  /** In milliseconds since 1970. */
  saved: number;
  sheet: Sheet;
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** What storage refused. It lasts as long as the page. */
const unstored = new Map<string, string>();

const textOf = (id: string) => unstored.get(id) ?? local.get(PREFIX + id);

function write({ id, saved, sheet }: Draft): string {
  return JSON.stringify({ version: 1, id, saved, sheet: toStored(sheet) });
}

/** A draft that is damaged, or of a later version, is passed over and left as it is. */
function read(text: string | null): Draft | null {
  try {
    const { version, id, saved, sheet } = JSON.parse(text ?? "");
    const known =
      version === 1 && Number.isFinite(saved) && (id === null || typeof id === "string");
    return known ? { id, saved, sheet: fromStored(sheet) } : null;
  } catch {
    return null;
  }
}

/** The newest first. */
export function allDrafts(): Draft[] {
  const keys = local.keys().filter((key) => key.startsWith(PREFIX));
  const ids = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unstored.keys()]);
  return [...ids].flatMap((id) => read(textOf(id)) ?? []).sort((a, b) => b.saved - a.saved);
}

/** Saves `sheet` in the place of `earlier`, unless another tab has changed that since. */
export function saveDraft(sheet: Sheet, earlier: Draft): Draft {
  const stored = earlier.id === null ? null : read(textOf(earlier.id));
  const untouched = stored && write(stored) === write(earlier);
  const id = (untouched && earlier.id) || newId();
  const draft = { id, saved: Date.now(), sheet };
  const text = write(draft);
  if (local.set(PREFIX + id, text)) unstored.delete(id);
  else unstored.set(id, text);
  return draft;
}

export function deleteDraft({ id }: Draft) {
  if (id === null) return;
  unstored.delete(id);
  local.remove(PREFIX + id);
}

/** Whether closing the page would lose a draft. */
export const someUnstored = () => unstored.size > 0;

function entryKey() {
  if (!history.state) history.replaceState(newId(), "");
  return `${TAB_KEY}.${history.state}`;
}

export function rememberInTab(draft: Draft) {
  const text = write(draft);
  // An older copy must not come back in the place of the text that did not fit.
  for (const key of [TAB_KEY, entryKey()]) if (!session.set(key, text)) session.remove(key);
}

export const rememberedInEntry = () => read(session.get(entryKey()));
export const rememberedInTab = () => rememberedInEntry() ?? read(session.get(TAB_KEY));
