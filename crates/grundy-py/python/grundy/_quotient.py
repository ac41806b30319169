"""A game's misère quotient."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._answers import as_html
from ._files import words
from ._recipe import Recipe
from ._types import Outcome, Sum


@dataclass(frozen=True, kw_only=True, eq=False)
class Quotient:
    """What stands for nimbers in misère play. `str` writes all of it.

    Each position has an image in a commutative monoid, and a sum's image is the product of its
    parts'. Elements go by names such as `"ab^2"`.
    """

    order: int
    status: Literal["proved", "checked", "partial"]
    """`"checked"` if the period is a conjecture, and `"partial"` if a limit was met."""
    period: int | None
    preperiod: int | None
    generators: list[str] = field(repr=False)
    relations: list[tuple[str, str]] = field(repr=False)
    p_portion: list[str] = field(repr=False)
    """The images of the sums that the player to move loses."""
    images: dict[Any, str] = field(repr=False)
    """Of each valid position that it covers. A proved period ends them after one lap."""
    growth: list[tuple[Any, int]] = field(repr=False)
    """Each part at which the order rose, with the new order."""
    _native: "_native.Quotient" = field(repr=False)
    _recipe: Recipe = field(repr=False)

    def image(self, position: Sum) -> str | None:
        """Of a position, or of a list as a sum. It is None if some part is not covered."""
        return self._native.image(position if isinstance(position, list) else [position])

    def outcome(self, position: Sum) -> Outcome | None:
        """As `image`, for who wins in misère play."""
        image = self.image(position)
        return None if image is None else "P" if image in self.p_portion else "N"

    def source(self, language: Literal["python", "cpp", "rust"] = "python") -> str:
        """Code that stands alone and defines `first_wins`, over a list of heaps."""
        return self._native.source(language)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that serves as a `checkpoint`, or for `grundy solve --quotient`.

        It replaces only a saved quotient or an empty file.
        """
        _native.save_quotient(path, self._native.saved(), words(self._recipe))

    def __str__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return as_html(str(self))
