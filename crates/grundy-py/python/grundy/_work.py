"""One call's options, and its progress, warnings and errors as Python shows them."""

import math
import operator
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from time import monotonic
from types import TracebackType
from typing import Any, Self, TypedDict

from . import _native
from ._errors import GrundyError, GrundyWarning, InputError
from ._progress import Progress
from ._recipe import Recipe

# A function that Python runs is broken off so long after the time has run out.
GRACE_SECONDS = 0.2
# The solver's messages are worded for the command line.
KEYWORDS = {
    "`--time`": "`time=`",
    "`--memory`": "`memory=`",
    "`--outcome`": "`outcome=True`",
    "`--proved`": "`proved=True`",
    "`--unproved`": "`unproved=True`",
    "`--misere`": "`misere=True`",
    "`--python`": "`python=True`",
    "`--plain`": "`plain=True`",
    "`--raw`": "`raw=True`",
    "`--set`": "`set=`",
    "`--over`": "`over=`",
    "`grundy law --save`": "`Law.save`",
    "`grundy quotient --save`": "`Quotient.save`",
    "`grundy games`": "`grundy.games()`",
    "`grundy table`": "`table` or `plot`",
}
# "write a position as one word, `a,b`; separate words are a sum"
SEPARATE_WORDS = re.compile(r"write separate words: `(.*)`")
TUPLE_WORD = re.compile(r"write one word: `(.*)`")
ONE_WORD = re.compile(r"as one word, `(.*)`; separate words are a sum")


class Options(TypedDict, total=False):
    """The keyword arguments of every question."""

    outcome: bool
    """Find only who wins, which is often much faster."""
    genus: bool
    """Give each solution its misère genus."""
    remoteness: bool
    """For `solve`: find how many moves best play lasts, and give the quickest win first."""
    time: float | None
    """Give up after this many seconds."""
    memory: int | str | None
    """Give up rather than grow by more than this many bytes, or a size such as `"4G"`."""
    threads: int | None
    """Use at most this many threads. The default is one a core."""
    proved: bool
    """Seek no conjecture: use a law only if it is proved."""
    unproved: bool
    """Take a conjecture as the answer, with the status `"checked"`."""
    plain: bool
    """Use the definitions alone: slow, for cross-checks."""
    explain: bool
    """Say on standard error which method is used, and why."""
    progress: bool | Callable[[int, int | None], object]
    """False shows none. A function is given the positions done, and their total if it is known."""


class Work:
    """A call into the native module, which reads these attributes."""

    def __init__(
        self,
        options: Mapping[str, Any],
        recipes: Iterable[Recipe] = (),
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        for name in options.keys() - Options.__optional_keys__:
            raise TypeError(unknown_option(name))
        switches = ("outcome", "plain", "proved", "unproved", "explain")
        self.outcome, self.plain, self.proved, self.unproved, self.explain = (
            bool(options.get(name)) for name in switches
        )
        self.genus = bool(options.get("genus"))
        self.remoteness = bool(options.get("remoteness"))
        if self.proved and self.unproved:
            raise InputError(
                "`proved=True` seeks no conjecture, so `unproved=True` cannot take one"
            )
        time, memory, threads = map(options.get, ("time", "memory", "threads"))
        self.time = None if time is None else seconds(time)
        self.memory = None if memory is None else _native.parse_size(str(memory))
        self.threads = None if threads is None else count("threads", threads, least=1)
        self.checkpoint = checkpoint
        self._recipes = list(recipes)
        self._progress = Progress(options.get("progress", True))
        self._lives = [(it.name, it.live) for it in self._recipes if it.live]
        self._deadline = monotonic() + (self.time or math.inf)

    def on_progress(self, done: int, total: int | None, *unit: str) -> None:
        self._announce()
        if monotonic() > self._deadline + GRACE_SECONDS:
            self._interrupt()
        self._progress.show(done, total, *unit)

    def on_note(self, line: str) -> None:
        self._progress.clear()
        print("note:", self._reworded(line), file=sys.stderr)

    def on_warning(self, line: str) -> None:
        self._progress.clear()
        warnings.warn(self._reworded(line), GrundyWarning, stacklevel=callers_level())

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._progress.clear()
        if isinstance(error, GrundyError):
            error.args = (self._reworded(str(error)), *error.args[1:])
        elif error is None:
            self._announce()
        else:
            self._interrupt()

    def _announce(self) -> None:
        for name, live in self._lives:
            if live.is_used and not live.is_announced:
                live.is_announced = True
                line = f"`{name}` cannot be compiled, so Python itself runs it, which is far slower"
                self.on_warning(f"{line}\n{live.reason}".strip())

    def _interrupt(self) -> None:
        for _, live in self._lives:
            live.interrupt()

    def _reworded(self, text: str) -> str:
        for flag, keyword in KEYWORDS.items():
            text = text.replace(flag, keyword)
        text = ONE_WORD.sub(r"as a tuple, `(\1)`; a list is a sum", text)
        text = SEPARATE_WORDS.sub(lambda words: f"write `[{words[1].replace(' ', ', ')}]`", text)
        text = TUPLE_WORD.sub(r"write `(\1)`", text)
        recipes = {recipe.text: recipe for recipe in self._recipes}.values()
        names = [recipe.name for recipe in recipes]
        for recipe in recipes:
            if names.count(recipe.name) == 1:
                text = recipe.relocated(text)
        return text


def unknown_option(name: str) -> str:
    from difflib import get_close_matches

    if name in ("set", "misere", "raw"):
        return f"`{name}` is part of the game: write `game.replace({name}=...)`"
    near = get_close_matches(name, [*Options.__optional_keys__, "moves", "over", "wrap"], n=1)
    hint = f"; did you mean {near[0]!r}?" if near and near != [name] else ""
    return f"unexpected keyword argument {name!r}{hint}"


def seconds(value: Any, name: str = "time") -> float:
    if not isinstance(value, Real) or not float(value) > 0:
        raise InputError(f"`{name}` must be a positive number of seconds, not {value!r}")
    return float(value)


def count(name: str, value: Any, least: int) -> int:
    if not hasattr(value, "__index__") or operator.index(value) < least:
        raise InputError(f"`{name}` must be an integer from {least}, not {value!r}")
    return min(operator.index(value), sys.maxsize)


def callers_level() -> int:
    """The `stacklevel` at which this function's caller would blame the user's line."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level
