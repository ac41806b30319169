"""Progress, in a terminal or a notebook."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.2


class Progress:
    def __init__(self, wanted: bool | Callable[[int, int | None], object]) -> None:
        self._wanted = wanted
        self._started = monotonic()
        self._due = self._started + QUIET_SECONDS
        self._display: Any = None
        # Of the line on a terminal. It is erased with spaces, as not every console obeys escapes.
        self._width = 0

    def show(self, done: int, total: int | None, unit: str = "positions") -> None:
        if callable(self._wanted):
            self._wanted(done, total)
        elif self._wanted and (now := monotonic()) >= self._due:
            self._due = now + REDRAW_SECONDS
            counted = f"{done:,} of {total:,}" if total else f"{done:,}"
            self._draw(f"{now - self._started:.0f} s, {counted} {unit}", done, total)

    def clear(self) -> None:
        if self._display:
            self._display.update({"text/html": "", "text/plain": ""}, raw=True)
        elif self._width:
            width, self._width = self._width, 0
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)

    def _draw(self, text: str, done: int, total: int | None) -> None:
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            filled = f' value="{done}" max="{total}"' if total else ""
            shown = {"text/html": f"<progress{filled}></progress> {text}", "text/plain": text}
            if self._display:
                self._display.update(shown, raw=True)
            else:
                display = sys.modules["IPython.display"].display
                self._display = display(shown, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
