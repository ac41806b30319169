import { useEffect, useState } from "preact/hooks";
import { t } from "../../state/preferences";
import { Icon } from "./Icon";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [done, setDone] = useState<"copied" | "notCopied" | null>(null);
  useEffect(() => setDone(null), [text]);
  useEffect(() => {
    const timer = setTimeout(() => setDone(null), 2500);
    return () => clearTimeout(timer);
  }, [done]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setDone("copied");
    } catch {
      setDone("notCopied");
    }
  }

  return (
    <button type="button" class="button" onClick={copy}>
      <Icon name={done === "copied" ? "check" : "copy"} />
      <span aria-live="polite">{done ? t()[done] : label}</span>
    </button>
  );
}
