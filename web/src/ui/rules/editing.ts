// How the editor behaves. Its colours are in styles/editor.css.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

import { wrapping } from "./wrapping";

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "keyword" },
  { tag: [tags.number, tags.bool, tags.null], class: "number" },
  { tag: tags.string, class: "string" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.function(tags.variableName), class: "function" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "function" },
]);

/** Tab indents only once the user has clicked or typed here, so passing through changes nothing. */
function tabIndents(): Extension {
  let atWork = false;
  return [
    EditorView.domEventObservers({
      mousedown() {
        atWork = true;
      },
      blur() {
        atWork = false;
      },
      keydown({ key }) {
        if (key !== "Tab" && key !== "Shift") atWork = key !== "Escape";
      },
    }),
    keymap.of([
      {
        key: "Tab",
        run: (view) => atWork && indentMore(view),
        shift: (view) => atWork && indentLess(view),
      },
    ]),
  ];
}

export function editing(): Extension {
  return [
    pythonLanguage,
    syntaxHighlighting(highlighter),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    lineNumbers(),
    highlightSpecialChars(),
    history(),
    wrapping,
    tabIndents(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ];
}
