import { useEffect, useState } from "preact/hooks";
import {
  catalogueSheet,
  NEW_SHEET,
  namedSheet,
  type Recipe,
  recipeSheet,
} from "../../gallery/shelves";
import { type Sheet, titleOf } from "../../sheet/sheet";
import { catalogue, wantCatalogue } from "../../state/catalogue";
import { t } from "../../state/preferences";
import { openDraft, openSheet } from "../../state/session";
import { allDrafts, deleteDraft } from "../../storage/drafts";
import { zh } from "../../words/zh";
import { Dialog } from "../common/Dialog";
import { VERBATIM } from "../common/fields";
import { Icon } from "../common/Icon";

interface Card {
  key?: string | null;
  title: string;
  about: string;
  /** More for a search to match. */
  keywords?: string;
  open(): void;
  remove?(): void;
}

const card = (title: string, about: string, sheet: Sheet, keywords = ""): Card => ({
  title,
  about,
  keywords,
  open: () => openSheet(sheet),
});

/** A search finds a game by its Chinese name, whichever language is on show. */
const chinese = (key: string) => zh.gallery.titles[key] ?? "";

/** Chinese has two words for a game, and a name may end in either. */
const plain = (text: string) => text.toLowerCase().replace(/\s*(博弈|博奕|游戏)/g, "");

function recipeCards(shelf: Recipe["shelf"]) {
  return RECIPES.filter((recipe) => recipe.shelf === shelf).map((recipe) => {
    const title = t().gallery.titles[recipe.file] ?? recipe.title;
    const file = recipe.file.replace(/.*\//, "");
    const [first, second] = shelf === "recipes" ? [title, file] : [file, title];
    return card(first, second, recipeSheet(recipe), `${recipe.title} ${chinese(recipe.file)}`);
  });
}

export function Gallery({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [drafts, setDrafts] = useState(allDrafts);
  useEffect(() => void wantCatalogue(), []);
  const words = t().gallery;

  const shelves: Record<"drafts" | "start" | Recipe["shelf"] | "catalogue", Card[]> = {
    drafts: drafts.map((draft) => ({
      key: draft.id,
      title: titleOf(draft.sheet) || words.untitled,
      about: new Date(draft.saved).toLocaleString(t().locale),
      open: () => openDraft(draft),
      remove() {
        deleteDraft(draft);
        setDrafts(allDrafts());
      },
    })),
    start: [
      card(words.blank, words.blankAbout, NEW_SHEET),
      card(words.octal, "0.77", namedSheet("0.77")),
      card(words.subtraction, "sub:1,3,4", namedSheet("sub:1,3,4")),
    ],
    examples: recipeCards("examples"),
    recipes: recipeCards("recipes"),
    catalogue: catalogue.value.map((game) =>
      card(
        game.name,
        words.titles[game.name] ?? game.description,
        catalogueSheet(game),
        [game.description, chinese(game.name), ...game.problems].join(" "),
      ),
    ),
  };
  const sought = typed.trim();
  const matches = ({ title, about, keywords = "" }: Card) =>
    plain(`${title} ${about} ${keywords}`).includes(plain(sought));
  const found = Object.entries(shelves)
    .map(([shelf, cards]) => [words[shelf as keyof typeof shelves], cards.filter(matches)] as const)
    .filter(([, cards]) => cards.length > 0);
  if (sought && (found.length === 0 || /^(\d?\.|sub:)/.test(sought))) {
    found.unshift([words.name, [card(words.byName(sought), "", namedSheet(sought))]]);
  }

  return (
    <Dialog kind="gallery" title={words.title} onClose={onClose}>
      {(close) => {
        const choose = (card: Card | undefined) => {
          close();
          card?.open();
        };
        return (
          <>
            <form
              onSubmit={(event) => {
                event.preventDefault();
                if (sought) choose(found[0]?.[1][0]);
              }}
            >
              <input
                {...VERBATIM}
                autofocus={matchMedia("(pointer: fine)").matches}
                aria-label={words.search}
                placeholder={words.search}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            </form>
            <div class="shelves">
              {found.map(([title, cards]) => (
                <section key={title} aria-label={title}>
                  <h3>{title}</h3>
                  <ul>
                    {cards.map((card) => (
                      <Item
                        key={card.key ?? card.title}
                        card={card}
                        onChoose={() => choose(card)}
                      />
                    ))}
                  </ul>
                </section>
              ))}
            </div>
          </>
        );
      }}
    </Dialog>
  );
}

function Item({ card, onChoose }: { card: Card; onChoose(): void }) {
  const [confirming, setConfirming] = useState(false);
  return (
    <li>
      <button type="button" class="pick" onClick={onChoose}>
        <strong>{card.title}</strong> <span>{card.about}</span>
      </button>
      {card.remove && (
        <button
          type="button"
          class="button quiet remove"
          aria-label={confirming ? undefined : t().gallery.remove}
          onClick={confirming ? card.remove : () => setConfirming(true)}
          onBlur={() => setConfirming(false)}
        >
          {confirming ? t().gallery.confirm : <Icon name="trash" />}
        </button>
      )}
    </li>
  );
}
