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
class Genus:
    """How a position plays in misère sums with Nim heaps. `str` writes it as Winning Ways does."""

    nimber: int
    exponents: list[int]
    """The misère nimber beside 0, 1, 2, ... Nim heaps of two. The last two repeat for ever."""
    tame: bool
    """Whether it plays like a position of Nim in every misère sum of tame games."""
    canonical_form: str | None
    """The simplest game that equals it in every misère sum, unless that is too large."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True)
class Solution:
    """Who wins a position or a sum, and how. `str` says it in words."""

    outcome: Outcome
    """`"N"` if the player to move wins, `"P"` if that player loses, and `"D"` for a draw."""
    nimber: int | None
    """None if only the outcome was found, as in misère play, or if there are `exits`."""
    exits: list[int] | None = field(default=None, repr=False)
    """For a loopy game whose value is infinite, the nimbers among its options, ascending."""
    remoteness: int | None = field(default=None, repr=False)
    """With `remoteness=True`, how many moves best play lasts. None for a draw."""
    status: Status
    """`"computed"` from the rules, `"proved"`, or with `unproved=True` only `"checked"`."""
    moves: list[Move]
    """Winning moves, as many as were asked for."""
    moves_complete: bool
    """False if some of those may be missing."""
    genus: Genus | None = field(default=None, repr=False)
    """Given with `genus=True`."""
    conjecture: "Conjecture | None" = field(default=None, repr=False)
    """The nimber that an unproved law predicts, where only the outcome is settled."""
    _text: str = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        raise TypeError(
            'a Solution is neither true nor false; to ask who wins, test `.outcome == "N"`'
        )

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        doubt = "\nThis rests on a law that is checked, and not proved."
        return as_html(self._text + (doubt if self.status == "checked" else ""))


def solution(
    moves: list[tuple[int, Any, Any, Any]],
    text: str,
    conjectures: list[dict[str, Any]],
    genus: dict[str, Any] | None,
    **rest: Any,
) -> Solution:
    winning = [Move(part=part, from_=old, to=new, text=words) for part, old, new, words in moves]
    guess = conjectured(conjectures[0]) if conjectures else None
    rest["genus"] = Genus(**genus) if genus else None
    return Solution(moves=winning, conjecture=guess, _text=text, **rest)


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


def summed(histogram: list[tuple[int, int]] | None, **rest: Any) -> Summary:
    return Summary(histogram=None if histogram is None else dict(histogram), **rest)


@dataclass(frozen=True, kw_only=True)
class Conjecture:
    """What an unproved law predicts. It may be wrong. `str` says it in words, with its grounds."""

    outcome: Outcome | None = None
    """This and the next two are as in a `Solution`, where a position was asked about."""
    nimber: int | None = None
    moves: list[Move] = field(default_factory=list)
    summary: Summary | None = None
    """The totals, where those were asked for."""
    law: str
    checked: list[range | str]
    """For each argument, the values on which the law was compared with the rules."""
    test: str
    """How it was tested at the very position asked."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return as_html(self._text)


def conjectured(found: dict[str, Any]) -> Conjecture:
    predicted: Solution | Summary
    if found["solution"]:
        predicted = solution(**found["solution"])
        claims = {name: getattr(predicted, name) for name in ("outcome", "nimber", "moves")}
    else:
        predicted = summed(**found["summary"])
        claims = {"summary": predicted}
    return Conjecture(
        law=found["law"],
        checked=[range(ends[0], ends[1] + 1) if ends else word for word, ends in found["checked"]],
        test=found["test"],
        _text=f"Not settled. An unproved law predicts:\n{predicted}\n{found['grounds']}",
        **claims,
    )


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
