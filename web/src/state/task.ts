// One kind of question, with a worker of its own: its run, and what came of the last one.

import { batch, computed, signal } from "@preact/signals";
import type { Sheet } from "../sheet/sheet";
import { Client, crash } from "../solver/client";
import type { Answers, Failure, Progress, Question, Topic } from "../solver/protocol";
import { sheet } from "./current";

export type Ask = <T extends Topic>(question: Question<T> & { ask: T }) => Promise<Answers[T]>;

/** Ends a run's work early: with a failure, or with null if it was stopped. */
class Ended {
  constructor(readonly failure: Failure | null) {}
}

export interface Run {
  key: string;
  started: number;
  progress: Progress | null;
}

/** `Input` is all that the answer `A` depends on. */
export class Task<Input, A> {
  readonly client = new Client();
  readonly running = signal<Run | null>(null);
  readonly answer = signal<A | null>(null);
  readonly failure = signal<Failure | null>(null);
  readonly warnings = signal<string[]>([]);
  readonly stopped = signal(false);

  private readonly input = computed(() => this.inputOf(sheet.value));
  readonly key = computed(() => JSON.stringify(this.input.value));
  private readonly endedKey = signal<string | null>(null);
  private runs = 0;

  /** The answer or failure is about another sheet than the one on show. */
  readonly stale = computed(() => ![null, this.key.value].includes(this.endedKey.value));

  /** So is the run in hand. */
  readonly overtaken = computed(
    () => ![undefined, this.key.value].includes(this.running.value?.key),
  );

  constructor(
    private readonly inputOf: (sheet: Sheet) => Input,
    private readonly work: (ask: Ask, input: Input) => Promise<A>,
  ) {}

  get untouched() {
    return !this.running.value && !this.stopped.value && this.endedKey.value === null;
  }

  /** Takes the place of any run in hand. */
  async run(work = this.work) {
    this.client.interrupt();
    const run = ++this.runs;
    const key = this.key.value;
    const started = performance.now();
    const warnings = new Set<string>();
    const onProgress = (progress: Progress | null) => {
      this.running.value = { key, started, progress };
    };
    const ask: Ask = async (question) => {
      const reply = run === this.runs ? await this.client.ask(question, onProgress) : null;
      for (const warning of reply?.warnings ?? []) warnings.add(warning);
      if (!reply || "failure" in reply) throw new Ended(reply?.failure ?? null);
      return reply.answer;
    };
    this.stopped.value = false;
    onProgress(null);

    let answer: A | null = null;
    let failure: Failure | null = null;
    try {
      answer = await work(ask, this.input.value);
    } catch (error) {
      failure = error instanceof Ended ? error.failure : crash(error);
    }
    if (run !== this.runs) return;
    // A worker never gives back the memory that it once took.
    if (failure?.kind === "limit") this.client.stop();
    batch(() => {
      // An answer outlives a failure of the same question, as a match does an illegal move.
      if (!failure || key !== this.endedKey.value) this.answer.value = answer;
      this.failure.value = failure;
      this.warnings.value = [...warnings];
      this.endedKey.value = key;
      this.running.value = null;
    });
  }

  stop() {
    this.runs++;
    this.client.stop();
    this.running.value = null;
    this.stopped.value = true;
  }

  reset() {
    batch(() => {
      this.stop();
      this.stopped.value = false;
      this.answer.value = this.failure.value = this.endedKey.value = null;
      this.warnings.value = [];
    });
  }
}

/** What the frame around a result needs of any task. */
export type AnyTask = Pick<
  Task<unknown, unknown>,
  | "key"
  | "running"
  | "failure"
  | "warnings"
  | "stopped"
  | "stale"
  | "overtaken"
  | "untouched"
  | "stop"
  | "reset"
> & { run(): Promise<void> };

export async function wordsOf(ask: Ask, line: string): Promise<string[]> {
  return (await ask({ ask: "words", line })).words;
}
