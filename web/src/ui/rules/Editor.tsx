import { Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../state/preferences";
import { rulesError } from "../../state/reading";
import { editing } from "./editing";
import { errorMark, markError } from "./errorMark";

let view: EditorView | undefined;
const label = new Compartment();

export function goToError() {
  const from = rulesError.value?.span?.from;
  if (!view || from === undefined) return;
  const anchor = Math.min(from, view.state.doc.length);
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
}

interface Props {
  text: string;
  /** `whole` says that next to nothing is left of the text before. */
  onEdit(text: string, whole: boolean): void;
}

export function Editor({ text, onEdit }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const error = rulesError.value;
  const name = t().rules.editor;

  useLayoutEffect(() => {
    const created = new EditorView({ parent: parent.current ?? undefined });
    view = created;
    return () => created.destroy();
  }, []);

  // Text from elsewhere starts a new history, so that undo cannot bring in another game's.
  useLayoutEffect(() => {
    if (view?.state.field(errorMark, false) && view.state.doc.toString() === text) return;
    const listener = EditorView.updateListener.of(({ docChanged, changes, state }) => {
      if (!docChanged) return;
      const whole = changes.touchesRange(1, changes.length - 2) === "cover";
      onEdit(state.doc.toString(), whole);
    });
    const extensions = [editing(), errorMark, label.of([]), listener];
    view?.setState(EditorState.create({ doc: text, extensions }));
  }, [text]);

  useLayoutEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": name });
    view?.dispatch({ effects: [markError.of(error), label.reconfigure(attributes)] });
  }, [text, error, name]);

  return <div class="editor" ref={parent} />;
}
