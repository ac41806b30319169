import { Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { CatalogueEntry } from "../../solver/protocol";
import { entry, wantCatalogue } from "../../state/catalogue";
import { change, sheet } from "../../state/current";
import { forgetArguments } from "../../state/following";
import { t } from "../../state/preferences";
import { outline, reading, rulesError } from "../../state/reading";
import { Disclosure } from "../common/Disclosure";
import { FlagHelp } from "../common/FlagHelp";
import { VERBATIM } from "../common/fields";
import { Icon } from "../common/Icon";
import { Prose } from "../common/Prose";
import { Editor, goToError } from "./Editor";
import { Settings } from "./Settings";

export function Rules() {
  const { source } = sheet.value;
  const named = "name" in source;
  const text = "rules" in source ? source.rules : entry.value?.rule_file;
  useEffect(() => void (named && wantCatalogue()), [named]);

  // Undoing the edits to a catalogue game's file gives its name, and so its theorem, back.
  const origin = useRef<CatalogueEntry | undefined>(undefined);
  if (named) origin.current = entry.value;
  function edit(rules: string, whole: boolean) {
    if (whole) forgetArguments();
    const game = origin.current;
    change({ source: game?.rule_file === rules ? { name: game.name } : { rules } });
  }

  return (
    <section class="rules" aria-label={t().rules.title}>
      <div class="bar">
        <h2>{t().rules.title}</h2>
        {named ? (
          <input
            {...VERBATIM}
            aria-label={t().rules.name}
            value={source.name}
            onInput={(event) => change({ source: { name: event.currentTarget.value } })}
          />
        ) : (
          <span class="keys">
            <Prose text={t().rules.keys} />
          </span>
        )}
      </div>
      {text !== undefined && <Editor text={text} onEdit={edit} />}
      {named && <About />}
      <div class="under-editor">
        <Verdict />
        {!named && <Guide />}
      </div>
      <Settings />
    </section>
  );
}

function About() {
  const game = entry.value;
  const words = t().rules;
  const paragraph = (text: string) => (
    <p key={text}>
      <Prose text={text} />
    </p>
  );
  if (!game) return <div class="about alone">{words.codes.map(paragraph)}</div>;
  return (
    <div class="about">
      {paragraph(game.rules)}
      <h3>{words.position}</h3>
      {paragraph(game.position)}
      <FlagHelp report={game.position} />
      <Disclosure title={words.theorem}>
        {paragraph(game.law)}
        <h3>{words.why}</h3>
        {paragraph(game.proof)}
      </Disclosure>
      <p class="faint">{words.named}</p>
    </div>
  );
}

const START = `def start(height, width):
    return (width,) * height`;

function Guide() {
  const { title, gist, terms, start } = t().guide;
  return (
    <div class="guide">
      <Disclosure title={title}>
        <p>
          <Prose text={gist} />
        </p>
        <dl>
          {terms.map(([term, meaning]) => (
            <Fragment key={term}>
              <dt>
                <Prose text={term} />
              </dt>
              <dd>
                <Prose text={meaning} />
              </dd>
            </Fragment>
          ))}
        </dl>
        <p>
          <Prose text={start} />
        </p>
        <pre>{START}</pre>
      </Disclosure>
    </div>
  );
}

/** Whether the rules could be read. */
function Verdict() {
  const error = rulesError.value;
  const words = t().rules;
  const read = outline.value && !reading.stale.value;
  return (
    <div class={error ? "reading failed" : "reading"}>
      <p role="status">
        {(error || read) && <Icon name={error ? "warning" : "check"} />}
        <span>
          {error && <Prose text={error.message} />}
          {!error && (read ? (outline.value?.loopy ? words.loopy : words.fine) : words.reading)}
        </span>
        {error?.span && (
          <button type="button" class="link" onClick={goToError}>
            {words.goToError}
          </button>
        )}
      </p>
      {error?.text.trim().includes("\n") && (
        <Disclosure title={words.details}>
          <pre>{error.text}</pre>
          <FlagHelp report={error.text} />
        </Disclosure>
      )}
    </div>
  );
}
