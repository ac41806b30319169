"""All that a game is made from, as plain data."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ._errors import InputError
from ._live import Live

# The margin of a line of source in an error's report.
LINE_NUMBER = re.compile(r"^ *\d+(?= \|)", re.MULTILINE)


class Recipe(NamedTuple):
    origin: Literal["word", "file", "source"]
    text: str
    name: str
    settings: tuple[tuple[str, str], ...] = ()
    """Constants, and the Python literals that replace them."""
    misere: bool = False
    raw: bool = False
    places: tuple[str, ...] = ()
    """Where each line of `text` came from, if it was written from functions."""
    python: bool = False
    """Another process of this Python may run the text."""
    live: Live | None = None
    """The functions themselves."""

    def varied(self, constants: Mapping[str, Any] | None, misere: bool, raw: bool) -> "Recipe":
        given = {name: literal(name, value) for name, value in (constants or {}).items()}
        settings = tuple((dict(self.settings) | given).items())
        return self._replace(settings=settings, misere=bool(misere), raw=bool(raw))

    def relocated(self, report: str) -> str:
        """`report`, pointing at the user's functions and not at the text written from them."""

        def place(found: re.Match[str]) -> str:
            return dict(enumerate(self.places, 1)).get(int(found[1])) or found[0]

        moved = re.sub(rf"(?<![\w./]){re.escape(self.name)}:(\d+)(:\d+)?", place, report)
        return report if moved == report else LINE_NUMBER.sub(lambda n: " " * len(n[0]), moved)


def literal(name: str, value: Any) -> str:
    """`value` as the Python literal that replaces the constant `name`."""

    def each(items: Any) -> list[str]:
        return [literal(name, item) for item in items]

    if value is None or type(value) in (bool, float, str):
        return repr(value)
    if isinstance(value, tuple | range):
        return f"({''.join(f'{item}, ' for item in each(value))})"
    if isinstance(value, list):
        return f"[{', '.join(each(value))}]"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(each(value)))}}}" if value else "set()"
    if type(value) is dict:
        return f"{{{', '.join(map('{}: {}'.format, each(value), each(value.values())))}}}"
    if getattr(value, "shape", None) == ():
        return literal(name, value.item())
    if isinstance(value, int):
        return str(int(value))
    raise InputError(
        f"`{name}` cannot be set to a value of type `{type(value).__name__}`\n"
        "help: use numbers, strings and None, or tuples, lists, sets and dicts of them"
    )
