// One worker, which answers questions in turn. It starts when needed, and again after a stop or crash.

import type { Failure, Progress, Question, Reply, Topic } from "./protocol";
import { scriptUrl } from "./scripts";
import type { Report } from "./worker";

const WORKER_URL = scriptUrl(WORKER_SOURCE);

interface Pending {
  question: Question;
  resolve(reply: Reply | null): void;
  onProgress?: (progress: Progress) => void;
}

export function crash(error: unknown): Failure {
  return { kind: "crash", message: String(error), text: String(error), span: null };
}

export class Client {
  private worker: Worker | null = null;
  /** The first is with the worker. */
  private queue: Pending[] = [];

  /** Gives null if the question was stopped. */
  ask<T extends Topic>(question: Question<T>, onProgress?: Pending["onProgress"]) {
    return new Promise<Reply<T> | null>((resolve) => {
      if (this.queue.push({ question, resolve, onProgress } as Pending) === 1) this.send();
    });
  }

  /** Drops every question, and gives the worker's memory back. */
  stop() {
    this.discardWorker();
    for (const { resolve } of this.queue.splice(0)) resolve(null);
  }

  /** Drops every question, but keeps an idle worker, which remembers its last game. */
  interrupt() {
    if (this.queue.length > 0) this.stop();
  }

  private async send() {
    const pending = this.queue[0];
    if (!pending) return;
    try {
      const module = await window.grundySolver;
      if (pending !== this.queue[0]) return;
      this.worker ??= this.spawn(module);
      this.worker.postMessage(pending.question);
    } catch (error) {
      if (pending === this.queue[0]) this.receive({ crash: String(error) });
    }
  }

  private spawn(module: WebAssembly.Module) {
    const worker = new Worker(WORKER_URL);
    const receive = (report: Report) => worker === this.worker && this.receive(report);
    worker.onmessage = ({ data }) => receive(data);
    worker.onmessageerror = () => receive({ crash: "The reply could not be read." });
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ crash: event.message ?? "The worker could not start." });
    };
    worker.postMessage(module);
    return worker;
  }

  private receive(report: Report) {
    if ("progress" in report) return this.queue[0]?.onProgress?.(report.progress);
    const reply = "reply" in report ? report.reply : { failure: crash(report.crash), warnings: [] };
    if ("failure" in reply && reply.failure.kind === "crash") this.discardWorker();
    this.queue.shift()?.resolve(reply);
    this.send();
  }

  private discardWorker() {
    this.worker?.terminate();
    this.worker = null;
  }
}
