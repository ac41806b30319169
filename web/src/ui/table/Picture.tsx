import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../state/preferences";
import { draw, type Scene } from "./draw";
import { type Layout, layoutOf } from "./layout";

interface Props extends Scene {
  zoom?: number;
  onZooms?(zooms: Layout["zooms"]): void;
  onHover?(cell: number | null): void;
  onSelect(cell: number | null): void;
}

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** A scrolling box as large as the whole grid, with a canvas that stays in view. */
export function Picture({ zoom = 0, onZooms, onHover, onSelect, ...scene }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0, shown: 0 });
  const { grid, focus } = scene;
  const layout = layoutOf(grid, room, zoom);
  const { cell, left, top } = layout;
  useLayoutEffect(() => onZooms?.(layout.zooms), layout.zooms);

  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const measure = () => {
      const height = Number.parseFloat(getComputedStyle(element).maxHeight);
      setRoom({ width: element.clientWidth, height, shown: element.clientHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    addEventListener("resize", measure);
    measure();
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, []);

  function paint() {
    if (!box.current || !canvas.current) return;
    const { scrollLeft: x, scrollTop: y, clientWidth, clientHeight } = box.current;
    const width = Math.min(clientWidth, layout.width);
    draw(canvas.current, scene, layout, {
      x,
      y,
      width,
      height: Math.min(clientHeight, layout.height),
    });
  }
  useLayoutEffect(paint);

  function cellUnder({ offsetX, offsetY, target }: MouseEvent) {
    if (!box.current || target !== canvas.current || offsetX < left || offsetY < top) return null;
    const row = Math.floor((offsetY + box.current.scrollTop - top) / cell);
    return grid.cellAt(row, Math.floor((offsetX + box.current.scrollLeft - left) / cell));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && focus != null) onSelect(null);
    const step = STEPS[event.key];
    if (!step || event.altKey || !box.current) return;
    event.preventDefault();
    const from = focus == null ? null : grid.placeOf(focus);
    const within = (at: number, count: number) => Math.max(0, Math.min(count - 1, at));
    const row = from ? within(from.row + step[0], grid.rows) : 0;
    const column = from ? within(from.column + step[1], grid.columns) : 0;
    const next = grid.cellAt(row, column);
    if (next === null) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = box.current;
    const reveal = (scroll: number, at: number, length: number) =>
      Math.min(at * cell, Math.max(scroll, (at + 1) * cell - length));
    box.current.scrollTo(
      reveal(scrollLeft, column, clientWidth - left),
      reveal(scrollTop, row, clientHeight - top),
    );
    onHover?.(null);
    onSelect(next);
  }

  return (
    <div
      ref={box}
      class="picture"
      role="application"
      aria-label={t().table.picture}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
      tabIndex={0}
      onScroll={paint}
      onKeyDown={onKeyDown}
      onPointerMove={(event) => event.pointerType === "mouse" && onHover?.(cellUnder(event))}
      onPointerLeave={() => onHover?.(null)}
      onClick={(event) => onSelect(cellUnder(event))}
    >
      <div style={{ width: `${layout.width}px`, height: `${layout.height}px` }}>
        <canvas ref={canvas} />
      </div>
    </div>
  );
}
