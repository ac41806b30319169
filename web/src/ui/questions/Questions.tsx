import { useLayoutEffect, useRef } from "preact/hooks";
import { TABS, type Tab } from "../../sheet/sheet";
import { openings, sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { showTab, tasks } from "../../state/questions";
import { LawPanel } from "./LawPanel";
import { PlayPanel } from "./PlayPanel";
import { SolvePanel } from "./SolvePanel";
import { TablePanel } from "./TablePanel";

const PANELS = { solve: SolvePanel, table: TablePanel, law: LawPanel, play: PlayPanel };

function onKeyDown(event: KeyboardEvent) {
  const at = TABS.indexOf(sheet.value.tab);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  const tab = TABS.at(to) as Tab;
  showTab(tab);
  document.getElementById(`tab-${tab}`)?.focus();
}

export function Questions() {
  const shown = sheet.value.tab;
  const Panel = PANELS[shown];

  // On a phone the rules come first, and would leave another tab's results below the screen.
  const section = useRef<HTMLElement>(null);
  const last = useRef({ shown, opening: openings.value });
  useLayoutEffect(() => {
    const earlier = last.current;
    last.current = { shown, opening: openings.value };
    if (earlier.shown !== shown && earlier.opening === openings.value)
      section.current?.scrollIntoView();
  });

  return (
    <section ref={section} class="questions" aria-label={t().questions}>
      <div class="tabs" role="tablist" aria-label={t().questions} onKeyDown={onKeyDown}>
        {TABS.map((tab) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            type="button"
            role="tab"
            class={tasks[tab].running.value ? "busy" : ""}
            aria-selected={tab === shown}
            aria-controls="panel"
            tabIndex={tab === shown ? 0 : -1}
            onClick={() => showTab(tab)}
          >
            {t().tabs[tab]}
          </button>
        ))}
      </div>
      <div id="panel" class="panel" role="tabpanel" aria-labelledby={`tab-${shown}`}>
        <Panel key={openings.value} />
      </div>
    </section>
  );
}
