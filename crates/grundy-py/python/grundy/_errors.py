"""What the package raises."""

from typing import Any, Literal

from ._answers import Conjecture, conjectured

Limit = Literal["time", "memory", "reach"]


class GrundyError(Exception):
    """Why there is no answer."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class RuleError(GrundyError):
    """The game's rules are wrong, or are not in the subset of Python that is compiled."""


class InputError(GrundyError, ValueError):
    """A game's word, a position, a range, an option or a file is wrong."""


class LimitError(GrundyError):
    """The question may be right, but the work could not be finished."""

    def __init__(self, message: str, limit: Limit = "reach") -> None:
        super().__init__(message, limit)
        self.limit: Limit = limit
        """What ran out: `"time"`, `"memory"`, or `"reach"` for a fixed bound of the solver."""


class UnsettledError(LimitError):
    """Only an unproved law reaches so far. `unproved=True` takes its conjecture as the answer."""

    def __init__(self, message: str, conjecture: Conjecture | dict[str, Any]) -> None:
        super().__init__(message)
        self.conjecture = conjectured(conjecture) if isinstance(conjecture, dict) else conjecture
        """What the law predicts."""
        self.args = (message, self.conjecture)


class GrundyWarning(UserWarning):
    """A doubt about the input or the answer, such as that it rests on an unproved law."""
