"""Progress, in a terminal or a notebook."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.2
ERASE_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, wanted: bool | Callable[[int, int | None], object]) -> None:
        self._wanted = wanted
        self._started = monotonic()
        self._due = self._started + QUIET_SECONDS
        self._display: Any = None
        self._is_on_terminal = False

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
        elif self._is_on_terminal:
            self._is_on_terminal = False
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)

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
            self._is_on_terminal = True
            print(ERASE_LINE + text, end="", file=sys.stderr, flush=True)
