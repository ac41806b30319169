// The solver itself. It runs on the thread that calls it, so only a worker should.

import { ask, initSync } from "../../build/grundy.js";
import type { Failure, Progress, Question, Reply, Topic } from "./protocol";

const MILLISECONDS_BETWEEN_REPORTS = 100;

export interface Instance {
  ask<T extends Topic>(question: Question<T>): Reply<T>;
}

/** A thread can start only one. After a crash, it takes a new thread to start another. */
export async function start(
  module: WebAssembly.Module,
  onProgress: (progress: Progress) => void,
): Promise<Instance> {
  let lastReport = 0;
  const grundyProgress = (done: number, total?: number) => {
    if (performance.now() - lastReport >= MILLISECONDS_BETWEEN_REPORTS) {
      lastReport = performance.now();
      onProgress({ done, total: total ?? null });
    }
  };
  Object.assign(globalThis, { grundyProgress });
  initSync({ module });
  return {
    ask(question) {
      lastReport = performance.now();
      try {
        return JSON.parse(ask(JSON.stringify(question)));
      } catch (thrown) {
        return { failure: crash(thrown), warnings: [] };
      }
    },
  };
}

function crash(thrown: unknown): Failure {
  // Engines name a full stack in different ways.
  const isTooDeep = /call stack|recursion/i.test(String(thrown));
  const message = isTooDeep
    ? "this needs a deeper stack than the browser has"
    : `the solver stopped: ${thrown instanceof Error ? thrown.message : thrown}`;
  const text = `error: ${message}\nhelp: the command line has more stack and memory`;
  return { kind: "crash", message, text, span: null };
}
