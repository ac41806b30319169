// The cell of the table that is being looked at, and its moves.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Cell, Failure } from "../solver/protocol";
import { table } from "./questions";

/** A cell has no Stop button, and a limit in the question would keep the solver from being reused. */
const PATIENCE_MS = 10_000;

export const hovered = signal<number | null>(null);
export const selected = signal<number | null>(null);
export const focus = computed(() => hovered.value ?? selected.value);

type Tabulated = NonNullable<typeof table.answer.value>;
const known = signal<{
  of: Tabulated;
  cell: number;
  result: Cell | Failure | { slow: true };
} | null>(null);

/** Null until the solver has replied about this very cell. */
export const inspected = computed(() => {
  const last = known.value;
  return last?.of === table.answer.value && last?.cell === focus.value ? last.result : null;
});

// One question at a time, so that a sweep of the pointer leaves no queue behind it.
const asking = signal(false);

async function inspect(of: Tabulated, cell: number) {
  asking.value = true;
  const options = { ...of.question.options, time: undefined };
  const timer = setTimeout(() => {
    known.value = { of, cell, result: { slow: true } };
    table.client.stop();
  }, PATIENCE_MS);
  const reply = await table.client.ask<"cell">({ ask: "cell", ...of.question, options, cell });
  clearTimeout(timer);
  if (reply) known.value = { of, cell, result: "answer" in reply ? reply.answer : reply.failure };
  asking.value = false;
}

effect(() => {
  table.answer.value;
  hovered.value = selected.value = null;
});

effect(() => {
  const [of, cell] = [table.answer.value, focus.value];
  if (!of || cell === null || of.table.values[cell] == null) return;
  if (!inspected.value && !asking.value && !table.running.value) untracked(() => inspect(of, cell));
});
