"""Answers, as plain data."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from ._types import Outcome, Status


def as_html(text: str) -> str:
    """In `pre`, where notebooks leave `$` and line ends alone."""
    return f'<pre style="white-space: pre-wrap">{escape(text)}</pre>'


@dataclass(frozen=True, kw_only=True)
class Move:
    """A winning move. `from_` and `to` are None if a catalogue game's are too large to write out."""

    part: int
    """Which part of the sum to move in, from 0, once each game's `start` has been applied."""
    from_: Any
    """That part before the move."""
    to: list[Any] | None
    """The independent parts that the move leaves in its place."""
    text: str | None
    """The move in a catalogue game's own terms."""


@dataclass(frozen=True, kw_only=True)
class Solution:
    """Who wins a position or a sum, and how. `str` says it in words."""

    outcome: Outcome
    """`"N"` if the player to move wins, `"P"` if that player loses, and `"D"` for a draw."""
    nimber: int | None
    """None if only the outcome was found, as in misère and loopy play."""
    status: Status
    """`"computed"` from the rules, `"proved"`, or from a law that was only `"checked"`."""
    moves: list[Move]
    """Winning moves, as many as were asked for."""
    moves_complete: bool
    """False if some of those may be missing."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        doubt = "\nThis rests on a law that is checked, and not proved."
        return as_html(self._text + (doubt if self.status == "checked" else ""))


def solution(moves: list[tuple[int, Any, Any, Any]], text: str, **rest: Any) -> Solution:
    winning = [Move(part=part, from_=old, to=new, text=words) for part, old, new, words in moves]
    return Solution(moves=winning, _text=text, **rest)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts and totals over a table's valid positions. Those of nimbers are None for outcomes."""

    count: int
    zeros: int
    """How many are P-positions."""
    draws: int
    max: int | None
    sum: int | None
    histogram: dict[int, int] | None = field(repr=False)
    """How often each nimber occurs."""
    status: Status


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A position at which a claim is wrong. Each value is a nimber or an outcome."""

    position: Any
    expected: int | Outcome
    """By the rules."""
    got: int | str
    """By the claim."""


@dataclass(frozen=True, kw_only=True)
class Check:
    """Whether a claim agrees with the rules. It is true if so, and `str` says it in words."""

    holds: bool
    count: int | None
    """How many positions were compared, or None if a prover decided."""
    counterexample: Counterexample | None
    _text: str = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return as_html(self._text)


def checked(count: int | None, counterexample: tuple[Any, Any, Any] | None, text: str) -> Check:
    wrong = None
    if counterexample:
        position, expected, got = counterexample
        wrong = Counterexample(position=position, expected=expected, got=got)
    return Check(holds=wrong is None, count=count, counterexample=wrong, _text=text)
