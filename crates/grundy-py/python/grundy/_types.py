"""Names for the values that the package takes and gives."""

from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex, TypeAlias

Position: TypeAlias = SupportsIndex | str | tuple[Any, ...] | frozenset[Any] | set[Any]
Sum: TypeAlias = Position | list[Any]
Range: TypeAlias = range | Position
Over: TypeAlias = Mapping[str, Range] | None
MoveCount: TypeAlias = int | Literal["all"]
Outcome: TypeAlias = Literal["N", "P", "D"]
Status: TypeAlias = Literal["computed", "proved", "checked"]
