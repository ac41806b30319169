// Opening sheets: at the start, and from a link, the gallery or the drafts.

import { batch, signal } from "@preact/signals";
import { WELCOME } from "../gallery/shelves";
import { differInText, type Sheet } from "../sheet/sheet";
import {
  allDrafts,
  type Draft,
  rememberedInEntry,
  rememberedInTab,
  rememberInTab,
  someUnstored,
} from "../storage/drafts";
import { fromFragment, type LinkFault } from "../storage/link";
import { draft, dropFragment, openings, replace } from "./current";
import { resetQuestions, runIfNew } from "./questions";
import { keepReading } from "./reading";
import { stopUnfinished, trackUnfinished } from "./unfinished";

export const notice = signal<{ fault: LinkFault } | { setAside: Draft } | null>(null);

const undrafted = (sheet: Sheet): Draft => ({ id: null, saved: 0, sheet });

function show(next: Draft, earlier: Draft | undefined) {
  const displaced = earlier?.id && differInText(earlier.sheet, next.sheet);
  const own = openings.value === 0 && rememberedInTab();
  batch(() => {
    resetQuestions();
    if (own && !differInText(own.sheet, next.sheet)) stopUnfinished();
    replace(next);
    notice.value = displaced ? { setAside: earlier } : null;
  });
  runIfNew();
}

export function openDraft(next: Draft) {
  dropFragment();
  show(next, draft.value);
}

export const openSheet = (sheet: Sheet) => openDraft(undrafted(sheet));

/** Opens the link in the address bar, or else says what is wrong with it and calls `otherwise`. */
async function followLink(earlier: Draft | undefined, otherwise: () => void) {
  const fragment = location.hash;
  const linked = fragment ? await fromFragment(fragment) : null;
  if (linked && typeof linked === "object") return show(undrafted(linked), earlier);
  otherwise();
  if (linked) notice.value = { fault: linked };
  dropFragment();
}

/** Follows a link that was opened in this tab, or Back or Forward. */
function navigate() {
  const earlier = draft.value;
  followLink(earlier, () => {
    if (location.hash) rememberInTab(earlier);
    else show(rememberedInEntry() ?? undrafted(allDrafts()[0]?.sheet ?? WELCOME), earlier);
  });
}

export async function begin() {
  const own = rememberedInTab();
  const [latest] = allDrafts();
  // A new tab takes a copy of the latest draft, which another tab may still have open.
  const resume = () => show(own ?? undrafted(latest?.sheet ?? WELCOME), undefined);
  await followLink(own?.id ? own : latest, resume);
  keepReading();
  trackUnfinished();
  addEventListener("popstate", navigate);
  addEventListener("beforeunload", (event) => someUnstored() && event.preventDefault());
}
