// Runs inside the page's head, so that the solver arrives and compiles while the script loads.

import { scriptUrl } from "./solver/scripts";
import type { Unpacked } from "./solver/unpacker";
import { local, THEME_KEY } from "./storage/store";

window.grundySolver = new Promise((resolve, reject) => {
  const worker = new Worker(scriptUrl(UNPACKER_SOURCE));
  worker.onerror = ({ message }) => reject(message);
  worker.onmessage = ({ data }: MessageEvent<Unpacked>) => {
    if ("module" in data) resolve(data.module);
    else reject(data.error);
    worker.terminate();
  };
  worker.postMessage(new URL(SOLVER_URL, location.href).href);
});
// Each question reports the failure.
window.grundySolver.catch(() => {});

// Set before the first paint, or the other theme would flash.
const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
document.documentElement.dataset.theme = local.get(THEME_KEY) || system;
