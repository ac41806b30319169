"""A game's law."""

from typing import Any, Literal

from . import _native
from ._answers import as_html
from ._errors import LimitError
from ._types import Outcome, Position


class Law:
    """What `Game.law` found. It is false if that is no law, and `str` then says what is known."""

    kind: str | None
    """`"period"`, `"formula"`, `"automaton"`, `"beatty"`, `"recurrence"` or `"fold"`, so far."""
    status: Literal["proved", "checked"] | None
    text: str
    """The law, for people."""
    checked: list[range | str]
    """For each argument, the values on which it was compared with the rules."""
    has_nimbers: bool
    """False for a law that says only who wins."""
    preperiod: int | None
    """For a period of one argument, the least position from which it holds."""
    period: int | None
    """Its least length."""
    saltus: int | None
    """What each repeat adds to every nimber."""

    def __init__(self, findings: dict[str, Any]) -> None:
        self._native: _native.Law | None = findings["native"]
        self._report: str = findings["report"]
        self.checked = [
            extent if isinstance(extent, str) else range(extent[0], extent[1] + 1)
            for extent in findings["checked"]
        ]
        for name in ("kind", "status", "text", "has_nimbers", "preperiod", "period", "saltus"):
            setattr(self, name, findings[name])

    def nimber(self, position: Position) -> int | None:
        """The nimber of a valid position of any size, or None where the law says nothing."""
        return self._found().nimber(position)

    def outcome(self, position: Position) -> Outcome | None:
        """As `nimber`, for who wins."""
        return self._found().outcome(position)

    def __bool__(self) -> bool:
        return self._native is not None

    def __str__(self) -> str:
        return self._report

    def __repr__(self) -> str:
        return f"<grundy.Law {self.kind}, {self.status}: {self.text}>" if self else f"<{self.text}>"

    def _repr_html_(self) -> str:
        return as_html(self._report)

    def _found(self) -> _native.Law:
        if self._native is None:
            raise LimitError(self._report)
        return self._native
