import { useEffect, useState } from "preact/hooks";
import { sheet } from "../../state/current";
import { t } from "../../state/preferences";
import { toFragment } from "../../storage/link";
import { CopyButton } from "../common/CopyButton";
import { Dialog } from "../common/Dialog";

export function Share({ onClose }: { onClose(): void }) {
  const [fragment, setFragment] = useState<string | null>("");
  useEffect(() => void toFragment(sheet.value).then(setFragment), []);
  const link = fragment ? new URL(fragment, location.href).href : "";
  const words = t().share;
  return (
    <Dialog kind="sharing" title={words.title} onClose={onClose}>
      {() => (
        <>
          <p>{fragment === null ? words.huge : words.about}</p>
          {link && (
            <div class="row">
              <input
                type="text"
                readOnly
                aria-label={words.link}
                value={link}
                onFocus={(event) => event.currentTarget.select()}
              />
              <CopyButton text={link} label={t().copy} />
            </div>
          )}
        </>
      )}
    </Dialog>
  );
}
