"""Games, and the questions that they answer."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from . import _native
from ._answers import Check, Solution, Summary, as_html, checked, solution, summed
from ._errors import InputError
from ._graph import Graph, rule_file
from ._law import Law
from ._picture import Picture
from ._quotient import Quotient
from ._recipe import Recipe
from ._types import MoveCount, Over, Range, Sum
from ._work import Options, Work, count

if TYPE_CHECKING:
    from numpy.typing import NDArray

Function = Callable[..., Any]
Constants = Mapping[str, Any] | None

PICKLE_VERSION = 1
MAX_LAW_BYTES = 2**30


class Game:
    """The rules of an impartial game. It never changes, and threads may share it.

    `game` is the path of a rule file, a name from `games()`, an octal or hexadecimal code such as
    `"0.77"`, a subtraction set such as `"sub:1,3,4"`, `"graph:edges.txt"`, or a networkx `DiGraph`.
    `set` replaces constants of the rules, `misere` makes the player with no move win, and `raw`
    bypasses `start`, `valid` and defaults. With `python`, a process of this Python runs whatever is
    outside the subset.

    Each question takes the keyword arguments of `Options`. A range is a `range`, one value, or a
    word such as `"seq:1..4:0..8"`; `over={"K": range(1, 9)}` makes a constant a last argument.
    """

    def __init__(
        self,
        game: str | os.PathLike[str] | Graph,
        /,
        *,
        set: Constants = None,
        misere: bool = False,
        raw: bool = False,
        python: bool = False,
    ) -> None:
        if isinstance(game, Graph):
            self._load(Recipe("source", rule_file(game), "<graph>").varied(set, misere, raw))
            return
        if not isinstance(game, str | os.PathLike):
            hint = "; for a function, write `grundy.game(function)`" if callable(game) else ""
            raise TypeError(f"a game is a str or a path, not {type(game).__name__}{hint}")
        word = os.fspath(game)
        recipe = Recipe(
            "word" if isinstance(game, str) else "file", word, word, python=bool(python)
        )
        self._load(recipe.varied(set, misere, raw))

    @classmethod
    def from_source(
        cls,
        source: str,
        /,
        *,
        name: str = "<source>",
        set: Constants = None,
        misere: bool = False,
        raw: bool = False,
        python: bool = False,
    ) -> Self:
        """The game whose rule file is the text `source`."""
        return cls._of(Recipe("source", source, name, python=bool(python)).varied(set, misere, raw))

    def replace(
        self, *, set: Constants = None, misere: bool | None = None, raw: bool | None = None
    ) -> Self:
        """The same rules with further constants replaced, or played another way."""
        old = self._recipe
        misere, raw = old.misere if misere is None else misere, old.raw if raw is None else raw
        return self._of(old.varied(set, misere, raw))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Calls the function that the game was made from."""
        if self._recipe.live is None:
            raise TypeError(f"{self.name} was not made from a function: write `game.solve(...)`")
        return self._recipe.live.moves(*arguments, **keywords)

    @property
    def name(self) -> str:
        """The word, path or function that the game was made from."""
        return self._recipe.name

    @property
    def description(self) -> str | None:
        """The docstring of the rules."""
        return self._native.description

    @property
    def source(self) -> str | None:
        """The rule file, before `set`. For a decorated function, the one written from it."""
        return self._native.rule_file or None

    @property
    def constants(self) -> list[str]:
        """The names that `set` and `over` accept."""
        return self._native.constants

    @property
    def misere(self) -> bool:
        """Whether the player with no move wins."""
        return self._native.is_misere

    @property
    def loopy(self) -> bool:
        """Whether play may repeat a position, and endless play is a draw."""
        return self._native.is_loopy

    def solve(
        self, position: Sum, /, *, moves: MoveCount = 1, **options: Unpack[Options]
    ) -> Solution:
        """Who wins, the nimber, and up to `moves` winning moves.

        A game of several arguments takes their tuple, and a list is a sum. Where only an unproved
        law reaches, it raises `UnsettledError`, which carries the conjecture.
        """
        return solve([(self, position)], moves=moves, **options)

    def solve_each(
        self, positions: Iterable[Sum], /, *, moves: MoveCount = 1, **options: Unpack[Options]
    ) -> list[Solution]:
        """As `solve`, for separate questions that share their work and their limits."""
        sums = [self._parts(position) for position in positions]
        with Work(options, [self._recipe]) as work:
            answers = _native.solve_each(sums, move_count(moves), work)
        return [solution(**answer) for answer in answers]

    def table(
        self,
        *ranges: Range,
        over: Over = None,
        checkpoint: str | os.PathLike[str] | None = None,
        narrow: bool = False,
        **options: Unpack[Options],
    ) -> "NDArray[Any]":
        """The nimbers as a NumPy array with an axis for each range, masked if any is not valid.

        Its type is `int64`. With `narrow` it is the solver's own memory, unsigned and often a byte
        a cell, in which sums wrap. Where only outcomes are found, it holds 0 for P, 1 for N and 2
        for a draw. `checkpoint` is a file that keeps the work.
        """
        from ._array import array

        with Work(options, [self._recipe], checkpoint) as work:
            return array(_native.table(self._native, box(ranges, over), bool(narrow), work), narrow)

    def summary(
        self,
        *ranges: Range,
        over: Over = None,
        checkpoint: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> Summary:
        """Counts and totals over the positions of `table`, which need not fit in memory."""
        with Work(options, [self._recipe], checkpoint) as work:
            return summed(**_native.summary(self._native, box(ranges, over), work))

    def plot(
        self, *ranges: Range, over: Over = None, wrap: int | None = None, **options: Unpack[Options]
    ) -> Picture:
        """Draws `table`: a scatter for one range, folded after `wrap` values, or else heat maps."""
        wrap = None if wrap is None else count("wrap", wrap, least=1)
        with Work(options, [self._recipe]) as work:
            return Picture(_native.plot(self._native, box(ranges, over), wrap, work), self._recipe)

    def law(
        self,
        *ranges: Range,
        formula: str | None = None,
        over: Over = None,
        **options: Unpack[Options],
    ) -> Law:
        """Looks for the pattern in the values, within `ranges` if any, for 30 s or `time`.

        With a `formula`, that is judged as a law, and no other is sought.
        """
        with Work(options, [self._recipe]) as work:
            findings = _native.find_law(self._native, box(ranges, over), formula, work)
        return Law(self, findings, list(over or {}))

    def load_law(self, path: str | os.PathLike[str], /, **options: Unpack[Options]) -> Law:
        """Reads what `Law.save` wrote for these rules, and proves or probes it again."""
        try:
            with open(path, "rb") as file:
                saved = file.read(MAX_LAW_BYTES + 1)
        except OSError as cause:
            raise InputError(f"cannot read {os.fspath(path)}: {cause.strerror}") from None
        return Law(self, self._read_law(os.fspath(path), saved, options), [])

    def quotient(
        self,
        *ranges: Range,
        checkpoint: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> Quotient:
        """The misère quotient of the positions in `ranges`, or else of all heaps.

        That may grow for ever, so with no ranges it works for 30 s or `time`. At a limit it gives
        the quotient so far. `checkpoint` is a file that keeps the work.
        """
        with Work(options, [self._recipe], checkpoint) as work:
            facts = _native.find_quotient(self._native, box(ranges, None), work)
        images, native = dict(facts.pop("images")), facts.pop("native")
        return Quotient(images=images, _native=native, _recipe=self._recipe, **facts)

    def check(
        self,
        *ranges: Range,
        formula: str | None = None,
        program: str | None = None,
        over: Over = None,
        **options: Unpack[Options],
    ) -> Check:
        """Compares a claim with the rules at each valid position of `table`.

        `formula` is a Python expression over the arguments: an int claims the nimber, and a bool
        that the player to move wins. `program` is a shell command that answers one position a line.
        """
        claim = program if formula is None else formula
        if not isinstance(claim, str) or None not in (formula, program):
            raise TypeError("give either `formula` or `program`, as a str")
        with Work(options, [self._recipe]) as work:
            found = _native.check(self._native, claim, formula is None, box(ranges, over), work)
        return checked(**found)

    def prove(self, formula: str, /, **options: Unpack[Options]) -> Check:
        """Decides a formula, as `check` takes it, for every position, or raises `LimitError`."""
        with Work(options, [self._recipe]) as work:
            return checked(**_native.prove(self._native, formula, work))

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value}" for name, value in self._recipe.settings)
        return f"<grundy.Game {self.name}{settings}{', misère' if self.misere else ''}>"

    def _repr_html_(self) -> str:
        return as_html("\n".join(filter(None, [repr(self)[1:-1], self.description])))

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return PICKLE_VERSION, self._recipe._asdict()

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        if state[0] != PICKLE_VERSION:
            raise InputError("this game was pickled by a later version of grundy")
        self._load(Recipe(**state[1]))

    @classmethod
    def _of(cls, recipe: Recipe) -> Self:
        game = cls.__new__(cls)
        game._load(recipe)
        return game

    def _load(self, recipe: Recipe) -> None:
        with Work({}, [recipe]) as work:
            self._native = _native.Game(recipe, work)
        # Variants and pickles must not depend on a rule file staying as it is, or on the folder.
        if recipe.origin == "word" and recipe.text.startswith("graph:"):
            path = os.path.abspath(recipe.text.removeprefix("graph:"))
            recipe = recipe._replace(text=f"graph:{path}")
        elif self.source is not None and not (recipe.origin == "word" and recipe.text in games()):
            # Python finds a file's siblings by its name.
            name = (
                os.path.abspath(recipe.name)
                if recipe.python and recipe.origin != "source"
                else None
            )
            recipe = recipe._replace(origin="source", text=self.source, name=name or recipe.name)
        self._recipe = recipe

    def _read_law(self, name: str, saved: bytes, options: Mapping[str, Any]) -> dict[str, Any]:
        with Work(options, [self._recipe]) as work:
            return _native.load_law(self._native, name, saved, work)

    def _parts(self, position: Sum) -> list[tuple[_native.Game, Any]]:
        parts = position if isinstance(position, list) else [position]
        if not parts and self.misere:
            raise InputError("a misère sum needs at least one part")
        return [(self._native, part) for part in parts]


def solve(
    terms: Iterable[tuple[Game, Sum]], /, *, moves: MoveCount = 1, **options: Unpack[Options]
) -> Solution:
    """Solves a sum of different games, given as `[(wythoff, (3, 5)), (nim, 7)]`."""
    terms = list(terms)
    if not all(
        isinstance(t, tuple | list) and len(t) == 2 and isinstance(t[0], Game) for t in terms
    ):
        raise TypeError("a sum is a list of pairs of a Game and a position: [(nim, 7), (nim, 9)]")
    parts = [part for game, position in terms for part in game._parts(position)]
    with Work(options, [game._recipe for game, _ in terms]) as work:
        return solution(**_native.solve(parts, move_count(moves), work))


@overload
def game(
    moves: Function,
    /,
    *,
    start: Function | None = None,
    valid: Function | None = None,
    canonical: Function | None = None,
    misere: bool = False,
    loopy: bool = False,
) -> Game: ...
@overload
def game(
    *,
    start: Function | None = None,
    valid: Function | None = None,
    canonical: Function | None = None,
    misere: bool = False,
    loopy: bool = False,
) -> Callable[[Function], Game]: ...
def game(
    moves: Function | None = None,
    /,
    *,
    start: Function | None = None,
    valid: Function | None = None,
    canonical: Function | None = None,
    misere: bool = False,
    loopy: bool = False,
) -> Game | Callable[[Function], Game]:
    """Makes a `Game` from a function that yields the positions one move away.

    The function is compiled with the helpers and constants that it names, as they are now. One that
    cannot be compiled is called as it is, with a warning. `start` turns what is asked into a position,
    `valid` says what may be asked, and `canonical` picks one of a position's mirror images. In a
    `loopy` game, endless play is a draw. The game can still be called, as the function could.
    """

    def compile(moves: Function) -> Game:
        from ._capture import capture
        from ._capture.values import function_of

        hooks = {"start": start, "valid": valid, "canonical": canonical, "moves": moves}
        given = {name: function_of(hook) for name, hook in hooks.items() if hook is not None}
        return Game._of(capture(given, loopy).varied(None, misere, False))

    return compile if moves is None else compile(moves)


def games() -> dict[str, str]:
    """The catalogue: each name that `Game` takes, with a line about the game."""
    return dict(_native.catalogue())


def expand(range: Range, /) -> list[Any]:
    """The values along a table's axis for a range such as `"str:0..2:HT"`, in order."""
    return _native.expand(range)


def box(ranges: Iterable[Range], over: Over) -> tuple[list[Range], list[tuple[str, Range]]]:
    return list(ranges), list((over or {}).items())


def move_count(moves: MoveCount) -> int:
    return sys.maxsize if moves == "all" else count("moves", moves, least=0)
