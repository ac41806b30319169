// A question that was running or stopped may have no end, so a reload does not ask it again.

import { effect } from "@preact/signals";
import { TABS } from "../sheet/sheet";
import { session } from "../storage/store";
import { tasks } from "./questions";

const KEY = "grundy.unfinished";
const beforeReload = session.get(KEY)?.split(",") ?? [];

export function stopUnfinished() {
  for (const tab of TABS) if (beforeReload.includes(tab)) tasks[tab].stop();
}

export function trackUnfinished() {
  const track = () => {
    const tabs = TABS.filter((tab) => tasks[tab].running.value || tasks[tab].stopped.value);
    session.set(KEY, tabs.join());
  };
  // Until the solver has come, a question only waits.
  window.grundySolver.then(
    () => effect(track),
    () => {},
  );
}
