"""Live values as expressions of a rule file."""

import functools
import math
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable
from types import FunctionType, ModuleType
from typing import Any

from .._game import Game

Refer = Callable[[str, Any], str]
"""Binds a value at the top level, under the given name if it can, and returns the name."""

# `functools` comes last, as it imports a name from `collections`.
LIBRARY = [
    "builtins",
    "math",
    "itertools",
    "bisect",
    "operator",
    "copy",
    "heapq",
    "collections",
    "functools",
]
# From this length on, a sieve is written as a string, so that a large one fits in a rule file.
LONG = 1000


class NotCapturable(Exception):
    """What the value is, and what to use instead."""


def library_home(value: Any) -> str | None:
    """The standard module of which `value` is a function or a type."""
    name = getattr(value, "__name__", None) if callable(value) else None
    homes = (home for home in LIBRARY if getattr(sys.modules.get(home), name or "", None) is value)
    return next(homes, None) if isinstance(name, str) else None


def function_of(value: Any) -> Any:
    """The function that a game was made from, or any other value as it is."""
    live = value._recipe.live if isinstance(value, Game) else None
    return live.moves if live else value


def expression(value: Any, refer: Refer) -> str:
    def each(items: Iterable[Any]) -> list[str]:
        return [expression(item, refer) for item in items]

    def call(function: Any, *arguments: Any, **keywords: Any) -> str:
        named = map("{}={}".format, keywords, each(keywords.values()))
        return f"{expression(function, refer)}({', '.join([*each(arguments), *named])})"

    value = function_of(value)
    kind = type(value)
    if kind is int:
        # Python refuses to write more than 4,300 decimal digits.
        return repr(value) if value.bit_length() < 10_000 else hex(value)
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or kind in (bool, float, str, bytes, range):
        return repr(value)
    if kind is list and len(value) >= LONG and all(type(item) is bool for item in value):
        return f"[bit == '1' for bit in '{''.join('01'[item] for item in value)}']"
    if kind is list:
        return f"[{', '.join(each(value))}]"
    if kind is tuple:
        return f"({', '.join(each(value))}{',' * (len(value) == 1)})"
    if kind is set:
        return f"{{{', '.join(sorted(each(value)))}}}" if value else "set()"
    if kind is dict:
        return f"{{{', '.join(map('{}: {}'.format, each(value), each(value.values())))}}}"
    if kind in (frozenset, bytearray, Counter, OrderedDict):
        plain = {frozenset: set, bytearray: bytes, Counter: dict, OrderedDict: dict}[kind]
        return call(kind, plain(value))
    if kind is defaultdict:
        return call(kind, value.default_factory, dict(value))
    if kind is deque:
        return call(kind, list(value), value.maxlen)
    if kind is functools.partial:
        return call(kind, value.func, *value.args, **value.keywords)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return call(kind, *value)
    if library_home(value) == "builtins":
        return str(value.__name__)
    if library_home(value) or isinstance(value, FunctionType | ModuleType | type):
        return refer(value.__name__, value)
    if kind is type(functools.cache(abs)) and isinstance(value.__wrapped__, FunctionType):
        return refer(value.__name__, value)
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return expression(value.item(), refer)
    raise NotCapturable(
        f"a value of type `{kind.__name__}`, which rules cannot use\n{advice(value)}"
    )


def advice(value: Any) -> str:
    if hasattr(value, "tolist"):
        return "help: make a list of it with `.tolist()`"
    return "help: use numbers, strings, tuples, lists, sets, dicts and functions"


def named_tuple(kind: Any, refer: Refer) -> str:
    """The call that makes the class `kind`, if it is a named tuple and no more."""
    fields = getattr(kind, "_fields", None) if kind.__bases__ == (tuple,) else None
    usual = vars(namedtuple("Usual", fields or ()))
    added = [name for name, member in vars(kind).items() if name not in usual and callable(member)]
    if fields is None or added:
        raise NotCapturable("a class, which rules cannot use\nhelp: use tuples and functions")
    defaults = tuple(kind._field_defaults.values())
    rest = f", defaults={expression(defaults, refer)}" if defaults else ""
    return f"{refer('namedtuple', namedtuple)}({kind.__name__!r}, {list(fields)}{rest})"
