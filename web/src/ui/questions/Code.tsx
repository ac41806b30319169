import { useState } from "preact/hooks";
import { t } from "../../state/preferences";
import { Choice } from "../common/Choice";
import { CopyButton } from "../common/CopyButton";
import { Disclosure } from "../common/Disclosure";

const LANGUAGES = { python: "Python", cpp: "C++", rust: "Rust" };
type Language = keyof typeof LANGUAGES;

// Enough colour for generated code, without two more grammars to download.
const TOKEN =
  /(^\s*(?:#(?= |$)|\/\/).*)|\b(\d\w*)|\b(const|def|elif|else|fn|for|from|if|import|in|let|mut|pub|return|static|while)\b/gm;
const KINDS = [undefined, "comment", "number", "keyword"];

function coloured(code: string) {
  return code.split(TOKEN).map((piece, i) => {
    const kind = KINDS[i % KINDS.length];
    return kind && piece ? (
      <span key={i} class={kind}>
        {piece}
      </span>
    ) : (
      piece
    );
  });
}

/** A law as source, in each language that has it. */
export function Code({ source }: { source: Record<Language, string | null> }) {
  const [chosen, choose] = useState<Language>("python");
  const languages = (Object.keys(LANGUAGES) as Language[]).filter((language) => source[language]);
  const shown = languages.includes(chosen) ? chosen : languages[0];
  if (!shown) return null;
  const code = source[shown] ?? "";
  return (
    <Disclosure title={t().law.code}>
      <div class="code">
        <div class="row">
          <Choice
            label={t().law.code}
            options={languages.map((language) => [language, LANGUAGES[language]])}
            value={shown}
            onChange={choose}
          />
          <CopyButton text={code} label={t().law.copy(LANGUAGES[shown])} />
        </div>
        <pre>{coloured(code)}</pre>
      </div>
    </Disclosure>
  );
}
