import { storageRefused } from "../../state/current";
import { t } from "../../state/preferences";
import { notice, openDraft } from "../../state/session";
import { Icon } from "../common/Icon";

export function Notices() {
  const shown = notice.value;
  const words = t().notice;
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <div class="notices" role="status">
      {storageRefused.value && (
        <p class="notice warning">
          <Icon name="warning" />
          {words.storage}
        </p>
      )}
      {shown && (
        <p class={"fault" in shown ? "notice warning" : "notice"}>
          {"fault" in shown ? (
            <span>{words[shown.fault]}</span>
          ) : (
            <>
              <span>{words.setAside}</span>
              <button type="button" class="link" onClick={() => openDraft(shown.setAside)}>
                {words.goBack}
              </button>
            </>
          )}
          <button type="button" class="button quiet" aria-label={t().close} onClick={dismiss}>
            <Icon name="close" />
          </button>
        </p>
      )}
    </div>
  );
}
