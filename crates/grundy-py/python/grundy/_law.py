"""A game's law."""

import os
from typing import TYPE_CHECKING, Any, Literal, Unpack

from . import _native
from ._answers import as_html
from ._errors import InputError, LimitError
from ._files import words
from ._types import Outcome, Position, Range
from ._work import Options, Work

if TYPE_CHECKING:
    from ._game import Game

PICKLE_VERSION = 1


class Law:
    """What a search found. It is false if that is no law, and `str` then says what is known."""

    kind: str | None
    """Its finder, such as `"period"`, `"formula"`, `"automaton"` or `"numeration"`."""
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

    def __init__(self, game: "Game | None", findings: dict[str, Any], over: list[str]) -> None:
        self._game, self._over = game, over
        self._native: _native.Law | None = findings.pop("native")
        self._findings = findings
        self._pickled: str | None = None
        # A law that is read back speaks of one choice of constants, so it is read for each.
        self._choices: dict[tuple[Any, ...], _native.Law] | None = None
        self.checked = [
            extent if isinstance(extent, str) else range(extent[0], extent[1] + 1)
            for extent in findings["checked"]
        ]
        for name in ("kind", "status", "text", "has_nimbers", "preperiod", "period", "saltus"):
            setattr(self, name, findings[name])

    def nimber(self, position: Position) -> int | None:
        """The nimber of a valid position of any size, or None where the law says nothing.

        Constants that the law ranges over follow the arguments, in one tuple.
        """
        return self._about(position).nimber(position)

    def outcome(self, position: Position) -> Outcome | None:
        """As `nimber`, for who wins."""
        return self._about(position).outcome(position)

    @property
    def proof(self) -> str | None:
        """The argument, written out for a person, if the law is proved."""
        return self._native.proof() if self._native else None

    @property
    def condition(self) -> str | None:
        """What the proof asks of a position, such as "k >= 1", if it asks anything."""
        return self._native.condition() if self._native else None

    @property
    def smtlib(self) -> str | None:
        """For a proof in linear arithmetic, its conditions as SMT-LIB. Each should be `unsat`."""
        return self._native.smtlib() if self._native else None

    def source(self, language: Literal["python", "cpp", "rust"] = "python") -> str:
        """Code that stands alone and defines `grundy`, or for a law of outcomes `first_wins`."""
        return self._found().source(language)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `Game.load_law`, or for `grundy solve --law`.

        It replaces only a saved law or an empty file.
        """
        _native.save_law(path, self._saved(), words(self._rules()._recipe))

    def __bool__(self) -> bool:
        return self._native is not None

    def __str__(self) -> str:
        return str(self._findings["report"])

    def __repr__(self) -> str:
        return f"<grundy.Law {self.kind}, {self.status}: {self.text}>" if self else f"<{self.text}>"

    def _repr_html_(self) -> str:
        return as_html(str(self))

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        state = {"game": self._game, "findings": self._findings, "over": self._over}
        return PICKLE_VERSION, state | {"saved": self._saved() if self else None}

    def __setstate__(self, pickled: tuple[int, dict[str, Any]]) -> None:
        version, state = pickled
        if version != PICKLE_VERSION:
            raise InputError("this law was pickled by a later version of grundy")
        game, over, saved = state["game"], state["over"], state["saved"]
        findings = state["findings"] | {"native": None}
        if saved is not None:
            lows = [low for low, _ in findings["checked"][len(findings["checked"]) - len(over) :]]
            fresh = read(game, dict(zip(over, lows)), saved)
            # No proof is taken on trust: it was made again, and may have gone otherwise.
            is_as_sure = fresh["status"] == findings["status"]
            findings = findings | {"native": fresh["native"]} if is_as_sure else fresh
        Law.__init__(self, game, findings, over)
        self._pickled = saved
        self._choices = {} if over else None

    def _saved(self) -> str:
        return self._pickled or self._found().saved()

    def _rules(self) -> "Game":
        if self._game is None:
            raise InputError("a law of given values has no rules")
        return self._game

    def _found(self) -> _native.Law:
        if self._native is None:
            raise LimitError(str(self))
        return self._native

    def _about(self, position: Position) -> _native.Law:
        found, count = self._found(), len(self._over)
        if self._choices is None or not isinstance(position, tuple) or len(position) <= count:
            return found
        choice = position[-count:]
        spans = self._findings["checked"][-count:]
        if not all(hasattr(n, "__index__") and a <= n for n, (a, _) in zip(choice, spans)):
            return found
        is_checked = all(n <= b for n, (_, b) in zip(choice, spans))
        if not is_checked and self.status != "proved":
            return found
        if choice not in self._choices:
            fresh = read(self._rules(), dict(zip(self._over, choice)), self._saved())
            # Past the constants that were checked, only a proof speaks.
            speaks = is_checked or fresh["status"] == "proved"
            self._choices[choice] = fresh["native"] if speaks else found
        return self._choices[choice]


def law_of_program(program: str, /, *ranges: Range, **options: Unpack[Options]) -> Law:
    """Looks for the pattern in what a shell command answers, one position of `ranges` a line.

    With no rules behind it, such a law is never proved, and cannot be saved or pickled.
    """
    if not isinstance(program, str) or not ranges:
        raise TypeError("give a shell command as a str, and then a range for each argument")
    with Work(options) as work:
        return Law(None, _native.law_of_program(program, list(ranges), work), [])


def read(game: "Game", constants: dict[str, Any], saved: str) -> dict[str, Any]:
    game = game.replace(set=constants) if constants else game
    return game._read_law("the pickle", saved.encode(), {"progress": False})
