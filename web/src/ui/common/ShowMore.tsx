import { t } from "../../state/preferences";

export function ShowMore({ hidden, onClick }: { hidden: number; onClick(): void }) {
  if (hidden <= 0) return null;
  return (
    <button type="button" class="link more" onClick={onClick}>
      {t().showMore(hidden)}
    </button>
  );
}
