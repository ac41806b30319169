import { useState } from "preact/hooks";
import { dark, t, toggleLanguage, toggleTheme } from "../../state/preferences";
import { Icon } from "../common/Icon";
import { Gallery } from "./Gallery";
import { Share } from "./Share";

export function Header() {
  const [dialog, setDialog] = useState<"gallery" | "share" | null>(null);
  const theme = dark.value ? t().toLight : t().toDark;
  return (
    <header class="header">
      <h1>
        <img src="icon.svg" alt="" width="22" height="22" />
        grundy <span>{t().playground}</span>
      </h1>
      <p>{t().tagline}</p>
      <button type="button" class="button" onClick={() => setDialog("gallery")}>
        <Icon name="gallery" />
        {t().gallery.title}
      </button>
      <button type="button" class="button share" onClick={() => setDialog("share")}>
        <Icon name="link" />
        <span>{t().share.title}</span>
      </button>
      <button type="button" class="button quiet" onClick={toggleLanguage}>
        {t().otherLanguage}
      </button>
      <button
        type="button"
        class="button quiet"
        aria-label={theme}
        title={theme}
        onClick={toggleTheme}
      >
        <Icon name={dark.value ? "sun" : "moon"} />
      </button>
      {dialog === "gallery" && <Gallery onClose={() => setDialog(null)} />}
      {dialog === "share" && <Share onClose={() => setDialog(null)} />}
    </header>
  );
}
