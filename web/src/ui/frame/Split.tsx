import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../state/preferences";

const [LEAST, MOST] = [20, 65];
const STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

/** Two panes, with a border that can be dragged. On a phone they are stacked. */
export function Split({ left, right }: { left: ComponentChildren; right: ComponentChildren }) {
  const [percent, setPercent] = useState(40);
  const move = (to: number) => setPercent(Math.min(MOST, Math.max(LEAST, to)));
  return (
    <main class="split" style={{ "--left": `${percent}%` }}>
      {left}
      <hr
        tabIndex={0}
        aria-label={t().resize}
        aria-orientation="vertical"
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        aria-valuenow={Math.round(percent)}
        onKeyDown={({ key }) => move(percent + (STEPS[key] ?? 0))}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          if (currentTarget.hasPointerCapture(pointerId)) move((100 * clientX) / innerWidth);
        }}
      />
      {right}
    </main>
  );
}
