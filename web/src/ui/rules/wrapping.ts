// A wrapped line goes on further in than it began, or it would read as the end of a Python block.

import { Decoration, EditorView, MatchDecorator, ViewPlugin } from "@codemirror/view";

const indents = new MatchDecorator({
  regexp: /^ *\S/g,
  decorate(add, from, to) {
    add(from, from, Decoration.line({ attributes: { style: `--hang: ${to - from + 1}ch` } }));
  },
});

export const wrapping = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      decorations: indents.createDeco(view),
      update({ view }) {
        this.decorations = indents.createDeco(view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  ),
];
