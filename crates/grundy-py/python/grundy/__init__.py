"""Solves impartial combinatorial games from their rules.

>>> import grundy
>>> kayles = grundy.Game("0.77")
>>> kayles.solve(11).nimber
6
>>> kayles.law().period
12

`game` makes a `Game` from a function that yields the moves, and `solve` adds different games.
"""

from ._answers import Check, Conjecture, Counterexample, Genus, Move, Solution, Summary
from ._errors import GrundyError, GrundyWarning, InputError, LimitError, RuleError, UnsettledError
from ._game import Game, expand, game, games, solve
from ._law import Law, law_of_program
from ._native import VERSION as _VERSION
from ._picture import Picture
from ._quotient import Quotient
from ._survey import survey
from ._work import Options

__version__ = _VERSION
__all__ = [
    "Check",
    "Conjecture",
    "Counterexample",
    "Game",
    "Genus",
    "GrundyError",
    "GrundyWarning",
    "InputError",
    "Law",
    "LimitError",
    "Move",
    "Options",
    "Picture",
    "Quotient",
    "RuleError",
    "Solution",
    "Summary",
    "UnsettledError",
    "expand",
    "game",
    "games",
    "law_of_program",
    "solve",
    "survey",
]

# Tracebacks and pickles then name no private module.
for _name in __all__:
    globals()[_name].__module__ = __name__
