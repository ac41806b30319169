// Marks an error's place in the editor, until the text changes.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Failure } from "../../solver/protocol";

export const markError = StateEffect.define<Failure | null>();

function decorate(failure: Failure | null, doc: Text): DecorationSet {
  if (!failure?.span) return Decoration.none;
  const start = Math.min(failure.span.from, doc.length);
  const line = doc.lineAt(start);
  // An error at the end of a line is shown on its last character.
  const from = Math.max(line.from, Math.min(start, line.to - 1));
  const to = Math.min(Math.max(failure.span.to, from + 1), doc.length);
  const mark = Decoration.mark({ class: "error-mark", attributes: { title: failure.message } });
  const marks = [Decoration.line({ class: "error-line" }).range(line.from)];
  return Decoration.set(from < to ? [...marks, mark.range(from, to)] : marks, true);
}

export const errorMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    for (const effect of effects) if (effect.is(markError)) return decorate(effect.value, newDoc);
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
